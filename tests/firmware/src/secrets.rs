//! Work on keys and data that only QEMU's loader knows, for comparing traces.

use cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, IvSizeUser,
    KeyInit, KeyIvInit, StreamCipher,
};
use core::hint::black_box;
use modes_simd::ctr::{Ctr32LE, Ctr128BE};
use modes_simd::disk::{Cbc, Disk, Essiv};
use modes_simd::{Keyable, Keyed, Lrw, Packet, Xts, cbc, cfb, xts::Xts128};
use serpent_simd::Serpent;

/// The last page of flash.
const LOADED_AT: usize = 0x3fc00;

fn secret<const N: usize>() -> [u8; N] {
    // SAFETY: flash can always be read.
    core::array::from_fn(|i| unsafe { ((LOADED_AT + i % 64) as *const u8).read_volatile() })
}

#[inline(never)]
fn block<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt>(key_lengths: &[usize]) -> bool {
    key_lengths.iter().all(|&len| {
        let Ok(cipher) = C::new_from_slice(&secret::<32>()[..len]) else { return false };
        let mut data = secret::<48>();
        let (blocks, _) = Array::slice_as_chunks_mut(&mut data);
        cipher.encrypt_blocks(blocks);
        cipher.decrypt_block(&mut blocks[1]);
        black_box(data);
        true
    })
}

#[inline(never)]
fn stream<C: KeyIvInit + StreamCipher>() -> bool {
    let (key, iv) = (secret::<32>(), secret::<64>());
    let Ok(mut cipher) = C::new_from_slices(&key[..C::key_size()], &iv[64 - C::iv_size()..]) else {
        return false;
    };
    for len in [3, 200, 61] {
        cipher.apply_keystream(&mut black_box(&mut secret::<200>())[..len]);
    }
    true
}

/// Batches under one key and under two, with secret IVs.
#[inline(never)]
fn encrypt_packets<S: Keyable>(key_len: usize) -> Option<()> {
    let (key, iv, data) = (secret::<32>(), secret::<64>(), &mut secret::<100>());
    let keyed = &Keyed::<S>::new_from_slice(&key[..key_len]).ok()?;
    let other = &keyed.clone();
    let iv = &iv[64 - S::Core::iv_size()..];
    let (short, long) = data.split_at_mut(7);
    keyed.apply_packets(&mut [Packet::new(iv, short), Packet::new(iv, long)]).ok()?;
    Keyed::apply_mixed(&mut [(keyed, Packet::new(iv, short)), (other, Packet::new(iv, long))])
        .ok()?;
    black_box(data);
    Some(())
}

/// CTR, CBC and CFB in both directions, with a secret IV.
#[inline(never)]
fn apply_iv_modes() -> Option<()> {
    let (key, iv, data) = (&secret::<32>(), &secret::<48>()[32..], &mut secret::<70>());
    Ctr128BE::<Serpent>::new_from_slices(key, iv).ok()?.apply_keystream(data);
    Ctr32LE::<Serpent>::new_from_slices(key, iv).ok()?.apply_keystream(data);
    cfb::Encryptor::<Serpent>::new_from_slices(key, iv).ok()?.encrypt(data);
    cfb::Decryptor::<Serpent>::new_from_slices(key, iv).ok()?.decrypt(black_box(data));
    cfb::BufEncryptor::<Serpent>::new_from_slices(key, iv).ok()?.encrypt(data);
    cfb::BufDecryptor::<Serpent>::new_from_slices(key, iv).ok()?.decrypt(black_box(data));
    let (blocks, _) = Array::slice_as_chunks_mut(data);
    cbc::Encryptor::<Serpent>::new_from_slices(key, iv).ok()?.encrypt_blocks(blocks);
    cbc::Decryptor::<Serpent>::new_from_slices(key, iv).ok()?.decrypt_blocks(black_box(blocks));
    black_box(data);
    Some(())
}

/// XTS, with a secret tweak and with ciphertext stealing, and LRW, in both directions.
#[inline(never)]
fn apply_tweakable_modes() -> Option<()> {
    let (key, tweak, data) = (&secret::<32>(), black_box(secret::<16>()), &mut secret::<550>());
    let xts = Xts::<Serpent>::new_from_slice(key).ok()?;
    xts.encrypt(&tweak, &mut data[..70]).ok()?;
    xts.decrypt(&tweak, black_box(&mut data[..70])).ok()?;
    let lrw = Lrw::<Serpent>::new_from_slice(key).ok()?;
    lrw.encrypt(14, &mut data[..64]).ok()?;
    lrw.decrypt(14, black_box(&mut data[..64])).ok()?;
    let xts = Xts128::new(Serpent::new_from_slice(key).ok()?, Serpent::new(&tweak.into()));
    // Four whole sectors share a batch, and the fifth is short.
    xts.encrypt_area(data, 128, 5, |_| tweak.into());
    xts.decrypt_area(black_box(data), 128, 5, |_| tweak.into());
    black_box(data);
    Some(())
}

#[inline(never)]
fn apply_disk() -> Option<()> {
    let (key, data) = (&secret::<32>(), &mut secret::<1024>());
    let essiv = Essiv::<Serpent>::from_digest(key).ok()?;
    let disk = Disk::new(Cbc::<Serpent>::new_from_slice(key).ok()?, essiv, 512).ok()?;
    disk.encrypt(5, data).ok()?;
    disk.decrypt(5, black_box(&mut data[..512])).ok()?;
    black_box(data);
    Some(())
}

pub fn ours() -> bool {
    stream::<salsa2012_simd::XSalsa12>()
        && stream::<rabbit_simd::Rabbit>()
        && stream::<hc128_simd::Hc128>()
        && stream::<sosemanuk_simd::Sosemanuk>()
        && stream::<wake_simd::WiderWake41>()
        && block::<idea_simd::Idea>(&[16])
        && block::<twofish_simd::Twofish>(&[16, 24, 32])
        && block::<Serpent>(&[17, 32])
        && block::<blowfish_simd::Blowfish>(&[7])
        && block::<cast5_simd::Cast5>(&[10, 16])
        && block::<cast6_simd::Cast6>(&[32])
        && encrypt_packets::<salsa2012_simd::XSalsa12>(32).is_some()
        && encrypt_packets::<rabbit_simd::Rabbit>(16).is_some()
        && encrypt_packets::<hc128_simd::Hc128>(16).is_some()
        && encrypt_packets::<sosemanuk_simd::Sosemanuk>(32).is_some()
        && encrypt_packets::<wake_simd::WiderWake41>(16).is_some()
        && encrypt_packets::<Ctr128BE<Serpent>>(16).is_some()
        && apply_iv_modes().is_some()
        && apply_tweakable_modes().is_some()
        && apply_disk().is_some()
}

/// A cipher that is known to branch on its secrets.
pub fn control() -> bool {
    block::<idea::Idea>(&[16])
}
