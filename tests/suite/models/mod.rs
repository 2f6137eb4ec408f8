//! References: the RustCrypto crates, and models of the ciphers that those lack.

pub mod cast6;
pub mod sosemanuk;
pub mod wake;

use cipher::typenum::Unsigned;
use cipher::{StreamCipher, StreamCipherCore, StreamCipherCoreWrapper};
use harness::subject::FromSlices;
use rand_core::{Rng, SeedableRng};
use std::marker::PhantomData;

/// Another implementation of a stream cipher, which does a whole message at once.
pub trait Reference<Init> {
    fn encrypt(key: &[u8], iv: &[u8], data: &mut [u8]);
}

impl<C, Init> Reference<Init> for StreamCipherCoreWrapper<C>
where
    C: StreamCipherCore<BlockSize: block_buffer::BlockSizes>,
    Self: FromSlices<Init>,
{
    fn encrypt(key: &[u8], iv: &[u8], data: &mut [u8]) {
        Self::from_slices(key, iv).unwrap().apply_keystream(data);
    }
}

pub fn le_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The specification's expansion of a 16-byte key, on RustCrypto's rounds.
pub struct SalsaKey128<R>(PhantomData<R>);

impl<R: Unsigned, Init> Reference<Init> for SalsaKey128<R> {
    fn encrypt(key: &[u8], iv: &[u8], data: &mut [u8]) {
        let block = [b"expa", key, b"nd 1", iv, &[0; 8], b"6-by", key, b"te k"].concat();
        let core = salsa20::SalsaCore::<R>::from_raw_state(le_words(&block).try_into().unwrap());
        StreamCipherCoreWrapper::from_core(core).apply_keystream(data);
    }
}

fn xor_words(data: &mut [u8], words: impl Iterator<Item = [u8; 4]>) {
    data.iter_mut().zip(words.flatten()).for_each(|(byte, key)| *byte ^= key);
}

impl<Init> Reference<Init> for rand_hc::Hc128Rng {
    fn encrypt(key: &[u8], iv: &[u8], data: &mut [u8]) {
        let mut rng = Self::from_seed([key, iv].concat().try_into().unwrap());
        xor_words(data, std::iter::repeat_with(|| rng.next_u32().to_le_bytes()));
    }
}
