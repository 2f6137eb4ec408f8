//! No cipher leaves a key, a schedule or keystream on the stack.

use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipher};
use cipher_glue::stream::{Core, IvCore, KeyCore, KeyOnly, WithIv};
use cipher_glue::zeroize_stack_after;
use cipher_glue::{Backend, Keyed, OnBackend, Packet, Piece, Stream};
use rand_core::{Rng, SeedableRng};
use std::hint::black_box;
use test_support::backends_under_test;
use zeroization::{Scans, borrow_ok, find_residue};

/// The control.
#[test]
fn the_scan_finds_a_copy() {
    assert!(find_residue(&mut |secret| _ = black_box(&{ *secret })).len() >= 64);
}

fn check_block_cipher<C: KeyInit + OnBackend + Clone + BlockCipherEncrypt + BlockCipherDecrypt>(
    scans: &mut Scans,
) {
    let (len, mut blocks) = (C::key_size(), vec![Array::default(); 300]);
    scans.check("new", |secret| _ = black_box(&C::new(secret[..len].try_into().unwrap())));
    scans.check("new_from_slice", |secret| _ = borrow_ok(&mut C::new_from_slice(&secret[..16])));
    for backend in backends_under_test() {
        scans.check(&format!("a clone on {backend}"), |secret| {
            black_box(&borrow_ok(&mut C::new_on(backend, &secret[..len])).clone());
        });
        for count in [0, 1, 2, 3, 7, 16, 33, 70, 300] {
            scans.check(&format!("{count} blocks on {backend}"), |secret| {
                let cipher = &mut C::new_on(backend, &secret[..len]);
                borrow_ok(cipher).encrypt_blocks(&mut blocks[..count]);
                borrow_ok(cipher).decrypt_blocks(&mut blocks[..count]);
            });
        }
        scans.check(&format!("one block on {backend}"), |secret| {
            let cipher = &mut C::new_on(backend, &secret[..len]);
            borrow_ok(cipher).encrypt_block(&mut blocks[0]);
            borrow_ok(cipher).decrypt_block(&mut blocks[0]);
        });
    }
}

/// `new` makes a stream on a backend from the secret.
fn check_running_streams<C: Core, E>(
    scans: &mut Scans,
    new: impl Fn(Backend, &[u8]) -> Result<Stream<C>, E>,
) {
    let mut data = vec![0; 40_000];
    for backend in backends_under_test() {
        for len in [0, 1, 40, 64, 300, 1088, 1500, 20_000] {
            scans.check(&format!("{len} bytes on {backend}"), |secret| {
                let stream = &mut new(backend, secret);
                for part in data.chunks_mut(len.max(1)).take(2 * len.min(1)) {
                    borrow_ok(stream).apply_keystream(part);
                    // This also displaces the ciphertext from the registers, which any callee may push.
                    black_box(part).fill(0);
                }
            });
        }
        let mut streams = Vec::with_capacity(20);
        scans.check(&format!("pieces on {backend}"), |secret| {
            data.fill(0);
            // Putting a stream in a vector moves it, and that copy is the caller's to wipe.
            (0..20).for_each(|_| zeroize_stack_after(|| streams.push(new(backend, secret))));
            let pieces = streams.iter_mut().zip(data.chunks_mut(2000)).enumerate();
            let pieces = pieces.map(|(i, (stream, data))| {
                Piece::new(borrow_ok(stream), &mut data[..256 + 90 * i])
            });
            Stream::apply_pieces(&mut Vec::from_iter(pieces)).unwrap();
            streams.clear();
        });
    }
}

fn check_stream_with_iv<C: IvCore + KeyCore<Init = WithIv>>(scans: &mut Scans) {
    let (len, iv, mut data) = (C::key_size(), &[7; 24][..C::iv_size()], vec![0; 60_000]);
    scans.check("new", |secret| {
        black_box(&Stream::<C>::new(secret[..len].try_into().unwrap(), iv.try_into().unwrap()));
    });
    scans.check("new_from_slices", |secret| {
        _ = borrow_ok(&mut Stream::<C>::new_from_slices(&secret[..len], iv))
    });
    check_running_streams(scans, |backend, secret| {
        Stream::<C, WithIv>::new_on(backend, &secret[..len], iv)
    });
    for backend in backends_under_test() {
        let new = |secret: &[u8]| Keyed::<Stream<C>>::new_on(backend, &secret[..len]);
        scans.check(&format!("a keyed stream on {backend}"), |secret| {
            black_box(&borrow_ok(&mut new(secret)).clone()).stream(iv.try_into().unwrap());
        });
        for (count, mixed) in [(1, false), (40, false), (40, true)] {
            scans.check(&format!("{count} packets on {backend}"), |secret| {
                data.fill(0);
                let (keyed, other) = (&mut new(secret), &mut new(&secret[32..]));
                let (keyed, other) = (&*borrow_ok(keyed), &*borrow_ok(other));
                let packets =
                    data.chunks_mut(1500).zip([40, 200, 1500, 576].repeat(10)).take(count);
                let packets = packets.map(|(data, len)| Packet::new(iv, &mut data[..len]));
                if mixed {
                    let keys = [keyed, other].into_iter().cycle();
                    Keyed::apply_mixed(&mut Vec::from_iter(keys.zip(packets))).unwrap();
                } else {
                    keyed.apply_packets(&mut Vec::from_iter(packets)).unwrap();
                }
            });
        }
    }
}

fn check_stream_without_iv<C: KeyCore<Init = KeyOnly>>(scans: &mut Scans) {
    let len = C::key_size();
    scans.check("new", |secret| {
        _ = black_box(&Stream::<C, KeyOnly>::new(secret[..len].try_into().unwrap()))
    });
    scans.check("new_from_slice", |secret| {
        _ = borrow_ok(&mut Stream::<C, KeyOnly>::new_from_slice(&secret[..len]))
    });
    check_running_streams(scans, |backend, secret| {
        Stream::<C, KeyOnly>::new_on(backend, &secret[..len])
    });
}

macro_rules! tests {
    ($($name:ident: $test:expr;)+) => {$(
        #[test]
        fn $name() {
            $test(&mut Scans::default());
        }
    )+};
}

tests! {
    idea: check_block_cipher::<idea_simd::Idea>;
    twofish: check_block_cipher::<twofish_simd::Twofish>;
    twofish_vartime: check_block_cipher::<twofish_simd::TwofishVartime>;
    serpent: check_block_cipher::<serpent_simd::Serpent>;
    blowfish: check_block_cipher::<blowfish_simd::Blowfish>;
    cast5: check_block_cipher::<cast5_simd::Cast5>;
    cast6: check_block_cipher::<cast6_simd::Cast6>;
    cast6_le: check_block_cipher::<cast6_simd::Cast6LE>;
    salsa12: check_stream_with_iv::<salsa2012_simd::SalsaCore<cipher::consts::U6>>;
    salsa8_key128: check_stream_with_iv::<salsa2012_simd::SalsaCore<cipher::consts::U4, salsa2012_simd::Key128>>;
    xsalsa20: check_stream_with_iv::<salsa2012_simd::XSalsaCore<cipher::consts::U10>>;
    rabbit: check_stream_with_iv::<rabbit_simd::RabbitCore>;
    rabbit_key_only: check_stream_without_iv::<rabbit_simd::RabbitKeyOnlyCore>;
    hc128: check_stream_with_iv::<hc128_simd::Hc128CipherCore>;
    sosemanuk: check_stream_with_iv::<sosemanuk_simd::SosemanukCore>;
    wake_ofb4: check_stream_with_iv::<wake_simd::WakeCore<wake_simd::Ofb<4>>>;
    wake_rofb4: check_stream_with_iv::<wake_simd::WakeCore<wake_simd::Rofb<4>>>;
    wake_rofb5: check_stream_with_iv::<wake_simd::WakeCore<wake_simd::Rofb<5>>>;
    wider_wake43: check_stream_with_iv::<wake_simd::WakeCore<wake_simd::Wider<3>>>;
    wake_ofb5: check_stream_with_iv::<wake_simd::WakeCore<wake_simd::Ofb<5>>>;
    wider_wake41: check_stream_with_iv::<wake_simd::WakeCore<wake_simd::Wider<1>>>;
    wake_legacy: check_stream_without_iv::<wake_simd::legacy::WakeOfbCore<true>>;
}

#[test]
fn other_interfaces() {
    use cipher::consts::U10;
    use cipher::{StreamCipherCore, StreamCipherSeek, zeroize::Zeroize};
    use wake_simd::legacy::{WakeCfbDecryptor, WakeCfbEncryptor};

    let scans = &mut Scans::default();
    let (mut data, mut block) = (vec![0; 5000], Box::<Array<u8, _>>::default());
    scans.check("WAKE-CFB", |secret| {
        data.fill(0);
        borrow_ok(&mut WakeCfbEncryptor::new_from_slice(&secret[..32])).encrypt(&mut data[..4999]);
        borrow_ok(&mut WakeCfbDecryptor::new_from_slice(&secret[..32])).decrypt(&mut data[..4999]);
    });
    scans.check("bcrypt", |secret| {
        let mut state = blowfish_simd::Blowfish::bc_init_state();
        state.salted_expand_key(&[1; 16], secret);
        black_box(&mut state).bc_expand_key(secret);
    });
    scans.check("new_any_length", |secret| {
        borrow_ok(&mut <blowfish_simd::Blowfish>::new_any_length(secret));
    });
    scans.check("Sosemanuk with a short key", |secret| {
        borrow_ok(&mut sosemanuk_simd::Sosemanuk::new_any_length(&secret[..15], &[7; 16]));
        borrow_ok(&mut Keyed::<sosemanuk_simd::Sosemanuk>::new_any_length(&secret[..15]));
    });
    scans.check("hsalsa", |secret| {
        let derive =
            || salsa2012_simd::hsalsa::<U10>(secret[..32].try_into().unwrap(), &[0; 16].into());
        black_box(&mut derive()).zeroize();
    });
    scans.check("seek", |secret| {
        let stream = &mut salsa2012_simd::Salsa20::new_from_slices(&secret[..32], &[0; 8]);
        borrow_ok(stream).seek(1000u32);
    });
    scans.check("a Salsa20 core", |secret| {
        let mut core = salsa2012_simd::XSalsaCore::<U10>::new(
            secret[..32].try_into().unwrap(),
            &[0; 24].into(),
        );
        core.write_keystream_block(&mut block);
        core.apply_keystream_block_inout((&mut *block).into());
    });
    scans.check("Hc128Rng", |secret| {
        // The seed goes by value, so the caller wipes its copy.
        let mut rng = zeroize_stack_after(|| {
            hc128_simd::Hc128Rng::from_seed(secret[..32].try_into().unwrap())
        });
        [4, 600, 5000].into_iter().for_each(|len| rng.fill_bytes(&mut data[..len]));
    });
}
