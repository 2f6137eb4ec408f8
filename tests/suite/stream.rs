//! The tests of every stream cipher.

use crate::check_backends;
use crate::models::Reference;
use cipher_glue::{BatchError, InitError, Packet, Piece};
use cipher_lanes::Backend;
use harness::{sample, subject::OurStream};
use proptest::prelude::*;
use std::marker::PhantomData;
use test_support::guards::Guarded;
use test_support::random::{bytes, check, keys};
use test_support::wiping;

pub struct Suite<C, R> {
    key_lengths: Vec<usize>,
    types: PhantomData<(C, R)>,
}

#[derive(Clone, Copy, Debug)]
enum Call {
    InPlace,
    BufferToBuffer,
    WriteKeystream,
}

fn call(cipher: &mut impl OurStream, how: Call, input: &[u8], offset: usize) -> Vec<u8> {
    let mut input = Guarded::new(input, offset);
    let mut output = Guarded::new(&vec![0x3c; input.data().len()], offset / 64);
    match how {
        Call::InPlace => {
            cipher.apply_keystream(input.data());
            return input.finish();
        }
        Call::BufferToBuffer => cipher.apply_keystream_b2b(input.data(), output.data()),
        Call::WriteKeystream => {
            cipher.write_keystream(output.data());
            output.data().iter_mut().zip(input.data()).for_each(|(key, byte)| *key ^= *byte);
        }
    }
    output.finish()
}

/// The lengths of a batch's messages: all equal, all short, or any mix.
fn batch_lengths() -> impl Strategy<Value = Vec<usize>> {
    let len = || prop_oneof![1 => Just(0), 4 => 0..70usize, 3 => 250..700usize, 1 => 0..1700usize];
    prop_oneof![
        1 => (len(), 0..36usize).prop_map(|(len, count)| vec![len; count]),
        1 => prop::collection::vec(0..260usize, 0..50),
        2 => prop::collection::vec(len(), 0..40),
    ]
}

impl<C: OurStream, R: Reference<C::Init>> Suite<C, R> {
    pub fn new(key_lengths: Vec<usize>) -> Self {
        Self { key_lengths, types: PhantomData }
    }

    fn key_and_iv(&self) -> (Vec<u8>, Vec<u8>) {
        (sample(self.key_lengths[0]), sample(C::IV_LEN + 1).split_off(1))
    }

    fn expected(key: &[u8], iv: &[u8], len: usize) -> Vec<u8> {
        let mut data = sample(len);
        R::encrypt(key, iv, &mut data);
        data
    }

    /// A different IV or key for each number.
    fn varied(bytes: &[u8], number: usize) -> Vec<u8> {
        bytes.iter().zip(1..).map(|(byte, i)| byte ^ (i * number) as u8).collect()
    }

    /// A batch of packets gives the bytes of one packet after another, or changes nothing.
    pub fn packets(self) {
        check(
            16,
            (keys(&self.key_lengths), bytes(C::IV_LEN), batch_lengths()),
            |(key, iv, lengths)| {
                let ivs = Vec::from_iter((0..lengths.len()).map(|i| Self::varied(&iv, i)));
                for backend in Backend::available() {
                    let Some(apply) = C::packets(backend, &key) else {
                        return assert_eq!(C::IV_LEN, 0);
                    };
                    let mut buffers =
                        Vec::from_iter(lengths.iter().map(|&len| Guarded::new(&sample(len), len)));
                    let mut packets = Vec::from_iter(
                        ivs.iter().zip(&mut buffers).map(|(iv, data)| Packet::new(iv, data.data())),
                    );
                    packets.push(Packet::new(&iv[1..], &mut []));
                    assert_eq!(
                        apply(&mut packets),
                        Err(BatchError::IvLength { index: ivs.len(), len: C::IV_LEN - 1 })
                    );
                    apply(&mut packets[..ivs.len()]).unwrap();
                    let start = C::keyed(backend, &key);
                    for ((iv, data), &len) in ivs.iter().zip(buffers).zip(&lengths) {
                        assert!(
                            data.finish() == call(&mut start(iv), Call::InPlace, &sample(len), 0),
                            "{backend}"
                        );
                    }
                }
            },
        );
    }

    /// Streams under different keys, at different positions, carry on after a batch as after a call.
    pub fn pieces(self) {
        check(
            12,
            (keys(&self.key_lengths), bytes(C::IV_LEN), batch_lengths()),
            |(key, iv, lengths)| {
                for backend in Backend::available() {
                    let new = |i| {
                        C::on(
                            if i == 9 { Backend::Soft } else { backend },
                            &Self::varied(&key, i),
                            &iv,
                        )
                        .unwrap()
                    };
                    let [mut together, mut alone] =
                        [(); 2].map(|()| Vec::from_iter((0..lengths.len()).map(new)));
                    for round in 0..3 {
                        let mut buffers = Vec::from_iter(
                            lengths
                                .iter()
                                .cycle()
                                .skip(round)
                                .take(lengths.len())
                                .map(|&len| sample(len + 130 * round)),
                        );
                        let expected = Vec::from_iter(
                            alone
                                .iter_mut()
                                .zip(&buffers)
                                .map(|(stream, data)| call(stream, Call::InPlace, data, 0)),
                        );
                        let pieces = together
                            .iter_mut()
                            .zip(&mut buffers)
                            .map(|(stream, data)| Piece::new(stream, data));
                        C::pieces(&mut Vec::from_iter(pieces)).unwrap();
                        assert!(buffers == expected, "{backend}");
                    }
                }
            },
        );
    }

    /// Random keys, and a message in random pieces, at any alignment and through every kind of call.
    pub fn random_calls(self) {
        let len = prop_oneof![0..20usize, 0..300usize, 0..2500usize];
        let how = prop_oneof![
            Just(Call::InPlace),
            Just(Call::BufferToBuffer),
            Just(Call::WriteKeystream)
        ];
        let calls = prop::collection::vec((len, how, 0..64 * 64usize), 1..10);
        check(48, (keys(&self.key_lengths), bytes(C::IV_LEN), calls), |(key, iv, calls)| {
            let message = sample(calls.iter().map(|(len, ..)| len).sum());
            let expected = Self::expected(&key, &iv, message.len());
            for backend in Backend::available() {
                let (mut cipher, mut output) = (C::on(backend, &key, &iv).unwrap(), vec![]);
                for &(len, how, offset) in &calls {
                    output.extend(call(&mut cipher, how, &message[output.len()..][..len], offset));
                }
                assert!(output == expected, "on {backend}");
            }
        });
    }

    /// Each count of blocks up to beyond two of the widest batches, whole and with a partial block.
    /// The bytes that follow show that the state was left in the right place.
    pub fn every_length(self) {
        let (key, iv) = self.key_and_iv();
        let (message, expected) = (sample(2400), Self::expected(&key, &iv, 2400));
        for backend in Backend::available() {
            for len in (0..130).chain((130..2300).filter(|len| len % 64 == 0 || len % 16 == 15)) {
                let mut cipher = C::on(backend, &key, &iv).unwrap();
                let mut output = call(&mut cipher, Call::InPlace, &message[..len], len);
                output.extend(call(&mut cipher, Call::BufferToBuffer, &message[len..][..70], 0));
                assert!(output == expected[..len + 70], "{len} bytes on {backend}");
            }
        }
    }

    /// Keys, IVs, and every length up to two of the widest batches, against unmapped pages.
    #[cfg(not(target_family = "wasm"))]
    pub fn page_edges(self) {
        use test_support::{backends_under_test, guards::at_page_edges};
        let (key, iv) = self.key_and_iv();
        let (message, expected) = (sample(2112), Self::expected(&key, &iv, 2112));
        for backend in backends_under_test() {
            at_page_edges(&message, self.key_lengths.clone(), |key, _| {
                at_page_edges(&iv, [iv.len()], |iv, _| assert!(C::on(backend, key, iv).is_ok()));
            });
            let (start, longest) =
                (C::keyed(backend, &key), 32 * backend.vector_bytes().max(8) + 64);
            at_page_edges(&message, 0..=longest, |input, output| {
                start(&iv).apply_keystream_b2b(input, output);
                assert!(*output == expected[..input.len()], "{backend}");
            });
            // Enough short packets to fill the lanes, of which two are at the edge.
            let Some(apply) = C::packets(backend, &key) else { continue };
            let mut others = [[0; 130]; 16];
            at_page_edges(&message, 0..=130, |first, last| {
                let len = first.len();
                last.copy_from_slice(first);
                let others = others.iter_mut().map(|data| &mut data[..len]);
                let batch = [&mut *first].into_iter().chain(others).chain([&mut *last]);
                apply(&mut Vec::from_iter(batch.map(|data| Packet::new(&iv, data)))).unwrap();
                assert!(*first == expected[..len] && first == last, "{backend}");
            });
        }
    }

    /// Far enough for every table to wrap many times.
    pub fn long_stream(self) {
        check(
            2,
            (keys(&self.key_lengths), bytes(C::IV_LEN), 0..40_000usize),
            |(key, iv, split)| {
                let expected = Self::expected(&key, &iv, 70_000);
                for backend in Backend::available() {
                    let (mut cipher, mut data) =
                        (C::on(backend, &key, &iv).unwrap(), sample(70_000));
                    cipher.apply_keystream(&mut data[..split]);
                    cipher.apply_keystream(&mut data[split..]);
                    assert!(data == expected, "on {backend}");
                }
            },
        );
    }

    /// One key schedule serves many IVs, and the plain constructors agree with it.
    pub fn keyed(self) {
        check(
            8,
            (keys(&self.key_lengths), prop::collection::vec(bytes(C::IV_LEN), 3)),
            |(key, ivs)| {
                for backend in Backend::available() {
                    let start = C::keyed(backend, &key);
                    for iv in &ivs {
                        assert_eq!(start(iv).runs_on(), backend);
                        for mut cipher in [start(iv), C::from_slices(&key, iv).unwrap()] {
                            assert!(
                                call(&mut cipher, Call::InPlace, &sample(200), 0)
                                    == Self::expected(&key, iv, 200)
                            );
                        }
                    }
                }
            },
        );
    }

    pub fn bad_lengths(self) {
        let (key, iv) = self.key_and_iv();
        for len in 0..=80 {
            let error = (!self.key_lengths.contains(&len)).then_some(InitError::KeyLength(len));
            assert_eq!(C::on(Backend::Soft, &sample(len), &iv).err(), error);
            assert_eq!(C::from_slices(&sample(len), &iv).is_err(), error.is_some());
            if C::IV_LEN > 0 {
                let error = (len != C::IV_LEN).then_some(InitError::IvLength(len));
                assert_eq!(C::on(Backend::Soft, &key, &sample(len)).err(), error);
                assert_eq!(C::from_slices(&key, &sample(len)).is_err(), error.is_some());
            }
        }
        // Buffers of different lengths are refused, and use up no keystream.
        let (mut cipher, mut output) = (C::from_slices(&key, &iv).unwrap(), [0; 9]);
        assert!(cipher.try_apply_keystream_b2b(&[1; 10], &mut output).is_err());
        assert_eq!(output, [0; 9]);
        assert_eq!(call(&mut cipher, Call::InPlace, &sample(9), 0), Self::expected(&key, &iv, 9));
    }

    pub fn backends(self) {
        let (key, iv) = self.key_and_iv();
        let default = C::from_slices(&key, &iv).unwrap().runs_on();
        check_backends(|backend| C::on(backend, &key, &iv).map(|cipher| cipher.runs_on()), default);
    }

    pub fn debug(self) {
        let (key, iv) = self.key_and_iv();
        let printed = format!("{:#?}", C::from_slices(&key, &iv).unwrap());
        assert!(
            printed.strip_suffix(" { ... }").unwrap().chars().all(char::is_alphanumeric),
            "{printed}"
        );
    }

    pub fn wiped(self) {
        for backend in Backend::available() {
            wiping::check(cfg!(feature = "zeroize"), |secret| {
                let (key, iv) = (&secret[..self.key_lengths[0]], &secret[32..][..C::IV_LEN]);
                let mut cipher = C::on(backend, key, iv).unwrap();
                // The second call fills the whole buffer.
                cipher.apply_keystream(&mut [0; 64]);
                cipher.apply_keystream(&mut [0; 1]);
                cipher
            });
        }
    }
}
