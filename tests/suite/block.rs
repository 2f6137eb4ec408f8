//! The tests of every block cipher.

use crate::check_backends;
use cipher::{AlgorithmName, Array, BlockCipherDecBackend, BlockCipherEncBackend};
use cipher_glue::{InitError, OnBackend};
use cipher_lanes::Backend;
use harness::sample;
use harness::subject::{AnyBlock, as_blocks};
use harness::workload::{Workload, block_job};
use proptest::prelude::*;
use std::{fmt::Debug, marker::PhantomData};
use test_support::guards::Guarded;
use test_support::random::{bytes, check, keys};
use test_support::wiping;

/// More than two of the widest batches of any backend.
const MANY_BLOCKS: usize = 300;

pub struct Suite<C, R> {
    key_lengths: Vec<usize>,
    types: PhantomData<(C, R)>,
}

#[derive(Clone, Copy, Debug)]
enum Call {
    InPlace,
    BufferToBuffer,
    OneByOne,
    /// Through `&C`, which has the traits' default methods.
    ByReference,
}

fn call<C: AnyBlock>(cipher: &C, decrypt: bool, how: Call, input: &[u8], offset: usize) -> Vec<u8> {
    use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
    let (mut input, mut output) = (Guarded::new(input, offset), Guarded::new(input, offset / 64));
    let (from, to) = (as_blocks(input.data()), as_blocks(output.data()));
    if matches!(how, Call::BufferToBuffer | Call::OneByOne) {
        to.fill(Array::default());
    }
    match (how, decrypt) {
        (Call::InPlace, false) => cipher.encrypt_blocks(to),
        (Call::InPlace, true) => cipher.decrypt_blocks(to),
        (Call::BufferToBuffer, false) => cipher.encrypt_blocks_b2b(from, to).unwrap(),
        (Call::BufferToBuffer, true) => cipher.decrypt_blocks_b2b(from, to).unwrap(),
        (Call::OneByOne, false) => {
            from.iter().zip(to).for_each(|(from, to)| cipher.encrypt_block_b2b(from, to))
        }
        (Call::OneByOne, true) => {
            from.iter().zip(to).for_each(|(from, to)| cipher.decrypt_block_b2b(from, to))
        }
        (Call::ByReference, false) => BlockCipherEncrypt::encrypt_blocks(&cipher, to),
        (Call::ByReference, true) => BlockCipherDecrypt::decrypt_blocks(&cipher, to),
    }
    output.finish()
}

impl<C, R> Suite<C, R>
where
    C: AnyBlock + OnBackend + Clone + Debug + AlgorithmName + Send + Sync,
    C: BlockCipherEncBackend + BlockCipherDecBackend,
    R: AnyBlock + Debug,
{
    pub fn new(key_lengths: Vec<usize>) -> Self {
        Self { key_lengths, types: PhantomData }
    }

    fn key(&self) -> Vec<u8> {
        sample(self.key_lengths[self.key_lengths.len() - 1])
    }

    pub fn random_calls(self) {
        let data =
            prop_oneof![0..4usize, 0..MANY_BLOCKS].prop_flat_map(|n| bytes(n * C::block_size()));
        let how = prop::sample::select(vec![
            Call::InPlace,
            Call::BufferToBuffer,
            Call::OneByOne,
            Call::ByReference,
        ]);
        check(
            40,
            (keys(&self.key_lengths), data, how, 0..64 * 64usize),
            |(key, plain, how, offset)| {
                let encrypted =
                    call(&R::new_from_slice(&key).unwrap(), false, Call::InPlace, &plain, 0);
                for backend in Backend::available() {
                    let cipher = C::new_on(backend, &key).unwrap().clone();
                    assert!(call(&cipher, false, how, &plain, offset) == encrypted, "on {backend}");
                    assert!(
                        call(&cipher, true, how, &encrypted, offset) == plain,
                        "decrypting on {backend}"
                    );
                }
            },
        );
    }

    /// Every count of blocks on the vector backends, and every key length with a few counts.
    pub fn every_length(self) {
        let plain = sample(MANY_BLOCKS * C::block_size());
        for &key_len in &self.key_lengths {
            let key = sample(key_len);
            let every = key == self.key();
            let counts = if every {
                Vec::from_iter((0..140).chain([191, 257, MANY_BLOCKS]))
            } else {
                vec![1, 7, 67]
            };
            let plain = &plain[..counts[counts.len() - 1] * C::block_size()];
            let encrypted = call(&R::new_from_slice(&key).unwrap(), false, Call::InPlace, plain, 0);
            for backend in Backend::available() {
                let cipher = C::new_on(backend, &key).unwrap();
                for &count in counts.iter().filter(|&&count| backend != Backend::Soft || count < 70)
                {
                    let len = count * C::block_size();
                    let (plain, encrypted) = (&plain[..len], &encrypted[..len]);
                    let context = format!("{count} blocks, {key_len}-byte key, {backend}");
                    assert!(
                        call(&cipher, false, Call::InPlace, plain, count) == encrypted,
                        "{context}"
                    );
                    assert!(
                        call(&cipher, true, Call::BufferToBuffer, encrypted, count) == plain,
                        "{context}"
                    );
                }
            }
        }
    }

    /// Keys, and every count up to two of the widest batches, against unmapped pages.
    #[cfg(not(target_family = "wasm"))]
    pub fn page_edges(self) {
        use test_support::{backends_under_test, guards::at_page_edges};
        let plain = sample(3200);
        for backend in backends_under_test() {
            at_page_edges(&plain, self.key_lengths.clone(), |key, _| {
                assert!(C::new_on(backend, key).is_ok());
            });
            let (cipher, mut expected) = (C::new_on(backend, &self.key()).unwrap(), plain.clone());
            cipher.encrypt_blocks(as_blocks(&mut expected));
            let lengths = (0..=48 * backend.vector_bytes() + 128).step_by(C::block_size());
            at_page_edges(&plain, lengths, |input, output| {
                cipher.encrypt_blocks_b2b(as_blocks(input), as_blocks(output)).unwrap();
                assert!(*output == expected[..input.len()], "{backend}");
                cipher.decrypt_blocks(as_blocks(output));
                assert!(input == output, "{backend}");
            });
        }
    }

    pub fn stock_modes(self) {
        let modes =
            [Workload::Ctr(0), Workload::CbcEncrypt, Workload::CbcDecrypt, Workload::CfbDecrypt];
        check(4, (keys(&self.key_lengths), 0..150usize), |(key, count)| {
            for mode in modes {
                let mut expected = sample(count * C::block_size());
                block_job(mode, &key, R::new_from_slice)(&mut expected);
                for backend in Backend::available() {
                    let mut data = sample(expected.len());
                    block_job(mode, &key, move |key| C::new_on(backend, key))(&mut data);
                    assert!(data == expected, "{mode} on {backend}");
                }
            }
        });
    }

    pub fn bad_lengths(self) {
        for len in 0..=80 {
            let error = (!self.key_lengths.contains(&len)).then_some(InitError::KeyLength(len));
            assert_eq!(C::new_on(Backend::Soft, &sample(len)).err(), error);
            assert_eq!(C::new_from_slice(&sample(len)).is_err(), error.is_some());
            if self.key_lengths.len() > 1 {
                assert_eq!(R::new_from_slice(&sample(len)).is_err(), error.is_some());
            }
        }
        let (cipher, mut output) = (C::new_from_slice(&self.key()).unwrap(), [Array::default()]);
        let input = [Array::default(), Array::default()];
        assert!(cipher.encrypt_blocks_b2b(&input, &mut output).is_err());
        assert!(cipher.decrypt_blocks_b2b(&input, &mut output).is_err());
        assert_eq!(output[0], input[0]);
    }

    pub fn backends(self) {
        let default = C::new_from_slice(&self.key()).unwrap().backend();
        check_backends(
            |backend| C::new_on(backend, &self.key()).map(|cipher| cipher.backend()),
            default,
        );
    }

    /// The traits are checked by this block's bounds.
    pub fn surface(self) {
        let key = sample(C::key_size());
        let (ours, theirs) =
            (C::new(key[..].try_into().unwrap()), R::new_from_slice(&key).unwrap());
        let block = sample(C::block_size());
        assert_eq!(
            call(&ours, false, Call::OneByOne, &block, 0),
            call(&theirs, false, Call::OneByOne, &block, 0)
        );
        // The one type that is not constant-time says so.
        let vartime = std::any::type_name::<C>().ends_with("Vartime");
        let name = format!("{theirs:?}").replace(" {", if vartime { "Vartime {" } else { " {" });
        assert_eq!(format!("{ours:?}"), name);
        if self.key_lengths.len() > 1 {
            assert_eq!(C::key_size(), R::key_size());
        }
    }

    pub fn wiped(self) {
        for backend in Backend::available() {
            wiping::check(cfg!(feature = "zeroize"), |secret| {
                C::new_on(backend, &secret[..self.key().len()]).unwrap()
            });
        }
    }
}
