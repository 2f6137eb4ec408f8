//! The eSTREAM ciphers, also at positions that a 16-bit `usize` cannot hold.
#![no_std]
#![no_main]

use cipher::{KeyIvInit, StreamCipher};
use core::hint::black_box;
use firmware_avr::answers::*;
use hex_literal::hex;
use rand_core::{Rng, SeedableRng};
use salsa2012_simd::Salsa12;

// eSTREAM's set 6, vector 3. Each cipher takes a prefix of the key and of the IV.
const KEY: [u8; 32] = hex!("0f62b5085bae0154a7fa4da0f34699ec3f92e5388bde3184d72a7dd02376c91c");
const IV: [u8; 16] = hex!("288ff65dc42b92f960c72e95fc63ca31");
const POSITION: u32 = 131_008;

/// Generates the keystream up to `POSITION`, and compares the next bytes with `expected`.
fn check_long_stream<C: KeyIvInit + StreamCipher>(expected: [u8; 16]) -> bool {
    /// A divisor of `POSITION` that is no multiple of a block size.
    const CHUNK_LEN: u32 = 356;
    let key = black_box(&KEY[..C::key_size()]);
    let Ok(cipher) = &mut C::new_from_slices(key, &IV[..C::iv_size()]) else { return false };
    let mut chunk = [0; CHUNK_LEN as usize];
    for _ in 0..=POSITION / CHUNK_LEN {
        cipher.write_keystream(&mut chunk);
    }
    chunk[..16] == expected
}

fn check_rng() -> bool {
    let mut data = [0; 16];
    hc128_simd::Hc128Rng::from_seed(black_box(FIRST_BIT)).fill_bytes(&mut data);
    data == HC128
}

firmware_avr::checks! {
    "Salsa20/12" => check_long_stream::<Salsa12>(hex!("0ebf6cc3cbcbe74e6ee807471b492a67")),
    "Rabbit" => check_long_stream::<rabbit_simd::Rabbit>(hex!("79037775e485c71704f308611ad1fe54")),
    "HC-128" => check_long_stream::<hc128_simd::Hc128>(hex!("43ef1adfe8265c46ff7fba43b78f899f")),
    "Hc128Rng" => check_rng(),
    "Sosemanuk" => check_long_stream::<sosemanuk_simd::Sosemanuk>(hex!("bb05cd11cb6fedbe32f46cf8d27f8b88")),
}
