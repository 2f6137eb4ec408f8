//! `Hc128Rng` and `Hc128Core` against `rand_hc`.

use cipher_lanes::Backend;
use hc128_simd::{Hc128Core, Hc128Rng};
use proptest::prelude::*;
use rand_core::{CryptoRng, SeedableRng, block::Generator};
use test_support::random::check;
use test_support::wiping;

#[derive(Clone, Copy, Debug)]
enum Call {
    U32,
    U64,
    Bytes(usize),
}

fn draw(rng: &mut impl CryptoRng, call: Call) -> Vec<u8> {
    match call {
        Call::U32 => rng.next_u32().to_le_bytes().into(),
        Call::U64 => rng.next_u64().to_le_bytes().into(),
        Call::Bytes(len) => {
            let mut bytes = vec![0x55; len];
            rng.fill_bytes(&mut bytes);
            bytes
        }
    }
}

#[test]
fn random_calls() {
    let len = prop_oneof![0..10usize, 240..280usize, 0..3000usize];
    let call = prop_oneof![Just(Call::U32), Just(Call::U64), len.prop_map(Call::Bytes)];
    check(32, (any::<[u8; 32]>(), prop::collection::vec(call, 0..80)), |(seed, calls)| {
        for backend in Backend::available() {
            let (mut ours, mut theirs) =
                (Hc128Rng::new_on(backend, seed).unwrap(), rand_hc::Hc128Rng::from_seed(seed));
            assert_eq!(ours.backend(), backend);
            let mut words = 0;
            for &call in &calls {
                let bytes = draw(&mut ours, call);
                assert_eq!(bytes, draw(&mut theirs, call));
                words += bytes.len().div_ceil(4);
            }
            // Equality is of the position, however it was reached.
            let mut other = Hc128Rng::from_seed(seed);
            (0..words).for_each(|_| _ = draw(&mut other, Call::U32));
            assert_eq!(other, ours.clone());
            draw(&mut other, Call::U32);
            assert_ne!(other, ours);
        }
    });
}

#[test]
fn core() {
    let (mut ours, mut theirs) =
        (Hc128Core::seed_from_u64(7), rand_hc::Hc128Core::seed_from_u64(7));
    for _ in 0..200 {
        let (before, [mut a, mut b]) = (ours.clone(), [[1; 16]; 2]);
        assert_eq!(ours, before);
        ours.generate(&mut a);
        theirs.generate(&mut b);
        assert_eq!(a, b);
        assert_ne!(ours, before);
    }
}

#[test]
fn debug_and_drop() {
    assert_eq!(
        format!("{:?}", Hc128Rng::seed_from_u64(1)),
        format!("{:?}", rand_hc::Hc128Rng::seed_from_u64(1))
    );
    wiping::check(cfg!(feature = "zeroize"), |secret| {
        let mut rng = Hc128Rng::from_seed(secret[..32].try_into().unwrap());
        draw(&mut rng, Call::U32);
        rng
    });
    // With `zeroize`, the stream and its core each have a header of up to 64 bytes.
    let limit = 4500 + if cfg!(feature = "zeroize") { 128 } else { 0 };
    assert!(size_of::<Hc128Rng>() < limit && size_of::<hc128_simd::Hc128>() < limit);
}
