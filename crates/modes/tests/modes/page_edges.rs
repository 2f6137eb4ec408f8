//! Every length up to a batch and a little more, against unmapped pages.

use crate::AnyBlock;
use aes::Aes128;
use cipher::consts::U16;
use cipher::{BlockModeDecrypt, BlockModeEncrypt, InOutBuf, KeyIvInit, StreamCipher};
use modes_simd::disk::{Cbc, Disk, Plain64};
use modes_simd::{Lrw, Xts, cbc, cfb, ctr::Ctr128BE};
use serpent_simd::Serpent;
use test_support::guards::at_page_edges;
use test_support::{as_blocks, sample};

const LARGEST_BATCH: usize = 10 << 10;

/// Every length. An emulated run, which is slow, takes those around zero and around each size of batch.
fn get_lengths() -> impl Iterator<Item = usize> {
    let is_emulated = std::env::var_os("EMULATED").is_some();
    let is_near_edge = |len: usize| {
        len < 320 || [3 << 10, LARGEST_BATCH].iter().any(|&edge| len.abs_diff(edge) <= 16)
    };
    (0..=LARGEST_BATCH + 300).filter(move |&len| !is_emulated || is_near_edge(len))
}

/// Encrypts from one buffer to the other, and decrypts that in place.
fn round_trips(
    lengths: impl Iterator<Item = usize>,
    encrypt: impl Fn(InOutBuf<'_, '_, u8>),
    decrypt: impl Fn(&mut [u8]),
) {
    let plain = sample(130 * 512);
    at_page_edges(&plain, lengths, |input, output| {
        encrypt(InOutBuf::new(input, output).unwrap());
        assert!(input.len() < 4 || input != output);
        decrypt(output);
        assert!(input == output, "{} bytes", input.len());
    });
}

fn new<M: KeyIvInit>() -> M {
    M::new_from_slices(&[1; 16], &[2; 16]).unwrap()
}

/// Another crate's cipher takes the modes' inline path.
#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn page_edges_with_aes() {
    check_every_mode::<Aes128>();
}

/// One of this project's ciphers takes the batched path.
#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn page_edges_with_serpent() {
    check_every_mode::<Serpent>();
}

fn check_every_mode<C: AnyBlock<BlockSize = U16>>() {
    let (bytes, key) = (get_lengths, sample(32));
    round_trips(
        bytes(),
        |data| new::<Ctr128BE<C>>().apply_keystream_inout(data),
        |data| new::<Ctr128BE<C>>().apply_keystream(data),
    );
    for decrypt in [
        |data: &mut [u8]| new::<cfb::Decryptor<C>>().decrypt(data),
        |data: &mut [u8]| new::<cfb::BufDecryptor<C>>().decrypt(data),
    ] {
        round_trips(bytes(), |data| new::<cfb::Encryptor<C>>().encrypt_inout(data), decrypt);
    }
    round_trips(
        bytes().filter(|len| len % 16 == 0),
        |data| new::<cbc::Encryptor<C>>().encrypt_blocks_inout(data.into_chunks().0),
        |data| new::<cbc::Decryptor<C>>().decrypt_blocks(as_blocks(data)),
    );
    let xts = Xts::<C>::new_from_slice(&key).unwrap();
    round_trips(
        bytes().skip(16),
        |data| xts.encrypt_inout(&[3; 16], data).unwrap(),
        |data| xts.decrypt(&[3; 16], data).unwrap(),
    );
    let lrw = Lrw::<C>::new_from_slice(&key).unwrap();
    round_trips(
        bytes().filter(|len| len % 16 == 0),
        |data| lrw.encrypt_inout(7, data).unwrap(),
        |data| lrw.decrypt(7, data).unwrap(),
    );
    let disk = Disk::new(Cbc::<C>::new_from_slice(&key[..16]).unwrap(), Plain64, 512).unwrap();
    round_trips(
        (0..=130)
            .filter(|&count| !(10..=126).contains(&count) || std::env::var_os("EMULATED").is_none())
            .map(|count| 512 * count),
        |data| disk.encrypt_inout(7, data).unwrap(),
        |data| disk.decrypt(7, data).unwrap(),
    );
}
