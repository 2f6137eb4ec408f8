//! A known answer for every cipher and mode: those of `tests/roster`, with RFC 2612's for CAST6. The
//! modes' are from Linux's test manager.

use cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, KeyInit, KeyIvInit,
    StreamCipher,
};
use core::hint::black_box;
use hex_literal::hex;
use modes_simd::disk::{Cbc, Disk, Plain64};
use modes_simd::{Lrw, Xts, cbc, cfb, ctr::Ctr128BE};
use twofish_simd::Twofish;

pub const ZEROS: [u8; 32] = [0; 32];
pub const FIRST_BIT: [u8; 32] =
    hex!("8000000000000000000000000000000000000000000000000000000000000000");

pub const SALSA: [u8; 16] = hex!("afe411ed1c4e07e4d0cde3b33e31ec19");
pub const RABBIT: [u8; 16] = hex!("dcdcb614f738a20ce103637e58091766");
pub const HC128: [u8; 16] = hex!("378602b98f32a74847515654ae0de7ed");
pub const SOSEMANUK: [u8; 16] = hex!("1782fabff497a0e89e16e1bcf22f0fe8");
pub const WAKE_KEY: [u8; 16] = hex!("1234567898765432abcdef0110fedcba");
pub const WAKE_IV: [u8; 8] = hex!("babefacef0e1d2c3");
pub const WAKE: [u8; 16] = hex!("1fc3373843fdaf1e1fbd90a08264dd51");
pub const IDEA: [u8; 8] = hex!("b1f5f7f87901370f");
pub const TWOFISH: [u8; 16] = hex!("57ff739d4dc92c1bd7fc01700cc8216f");
pub const SERPENT: [u8; 16] = hex!("a223aa1288463c0e2be38ebd825616c0");
pub const BLOWFISH: [u8; 8] = hex!("4ef997456198dd78");
pub const CAST5: [u8; 8] = hex!("ef854de5d7d1895b");
pub const CAST6_KEY: [u8; 16] = hex!("2342bb9efa38542c0af75647f29f615d");
pub const CAST6: [u8; 16] = hex!("c842a08972b43d20836c91d1b7530f6b");

/// Encrypts a block of zeros, and decrypts it again.
#[inline(never)]
pub fn block<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt>(
    key: &[u8],
    expected: &[u8],
) -> bool {
    let Ok(cipher) = &C::new_from_slice(black_box(key)) else { return false };
    let mut block = black_box(Array::default());
    cipher.encrypt_block(&mut block);
    let right = block[..] == *expected;
    cipher.decrypt_block(&mut block);
    right && block == Array::default()
}

#[inline(never)]
pub fn stream<C: KeyIvInit + StreamCipher>(key: &[u8], iv: &[u8], expected: [u8; 16]) -> bool {
    let (Ok(key), Ok(iv)) = (black_box(key).try_into(), black_box(iv).try_into()) else {
        return false;
    };
    let mut data = [0; 16];
    C::new(key, iv).try_apply_keystream(black_box(&mut data[..])).is_ok() && data == expected
}

#[inline(never)]
pub fn modes() -> Option<bool> {
    let mut data = hex!("4444444444444444444444444444444444444444444444444444444444444444");
    let xts = Xts::<Twofish>::new_from_slice(&hex!(
        "1111111111111111111111111111111122222222222222222222222222222222"
    ))
    .ok()?;
    xts.encrypt(&hex!("33333333330000000000000000000000"), &mut data).ok()?;
    let mut right =
        data == hex!("570e8fe52a35614f32d3bd360515442c5806f7f800a8b6d5c62892dbd834a2e9");

    let mut data = hex!("30313233343536373839414243444546");
    Lrw::<Twofish>::new_from_slice(&hex!(
        "4562ac25f828176d4c268414b5680185258e2a05e73e9d03ee5a830ccc094c87"
    ))
    .ok()?
    .encrypt(0x1, &mut data)
    .ok()?;
    right &= data == hex!("a16c506926a4ef7b7cc691eb72dd9bee");

    // From zeros, CBC and CFB both chain the cipher on its own output, and CTR begins as they do.
    let chain = hex!(
        "9f589f5cf6122c32b6bfec2f2ae8c35a d491db16e7b1c39e86cb086b789f5419 05ef8c61a811582634ba5cb7106aa641"
    );
    let zeros = &ZEROS[..16];
    let mut data = chain;
    cbc::Decryptor::<Twofish>::new_from_slices(zeros, zeros)
        .ok()?
        .decrypt_blocks(Array::slice_as_chunks_mut(&mut data).0);
    right &= data == [0; 48];
    cfb::Encryptor::<Twofish>::new_from_slices(zeros, zeros).ok()?.encrypt(&mut data);
    right &= data == chain;
    cfb::BufDecryptor::<Twofish>::new_from_slices(zeros, zeros).ok()?.decrypt(&mut data);
    Ctr128BE::<Twofish>::new_from_slices(zeros, zeros).ok()?.apply_keystream(&mut data[..16]);
    right &= data[..16] == chain[..16] && data[16..] == ZEROS;

    let mut sectors = [0; 5 * 512];
    let disk = Disk::new(Cbc::<Twofish>::new_from_slice(zeros).ok()?, Plain64, 512).ok()?;
    disk.encrypt(0, &mut sectors).ok()?;
    right &= sectors[..48] == chain;
    disk.decrypt(0, &mut sectors).ok()?;
    Some(right && sectors.iter().all(|&byte| byte == 0))
}
