//! The checks on Cortex-M, of which `CHECK` selects one at build time.

use crate::answers::*;
use core::hint::black_box;
use rand_core::{Rng, SeedableRng};
use twofish_simd::Twofish;

#[inline(never)]
fn rand_hc(expected: [u8; 16]) -> bool {
    let mut data = [0; 16];
    rand_hc::Hc128Rng::from_seed(black_box(FIRST_BIT)).fill_bytes(black_box(&mut data[..]));
    data == expected
}

/// Runs the line that `CHECK` names, or with no name every line that is not another crate's. A name
/// that no line has is a compile error.
macro_rules! chosen {
    ($($name:literal => $check:expr,)+) => {{
        const { assert!($(is_chosen($name))||+, "CHECK names no check") };
        $((const { !is_chosen($name) } || $check))&+
    }};
}

const fn is_chosen(name: &str) -> bool {
    match option_env!("CHECK") {
        Some(chosen) => chosen.eq_ignore_ascii_case(name),
        None => !matches!(name.as_bytes(), [b't', b'h', b'e', b'i', b'r', ..]),
    }
}

#[inline(never)]
#[rustfmt::skip]
pub fn run() -> bool {
    chosen! {
        "nothing" => true,
        "Salsa20/12" => stream::<salsa2012_simd::Salsa12>(&FIRST_BIT, &ZEROS[..8], SALSA),
        "their Salsa20/12" => stream::<salsa20::Salsa12>(&FIRST_BIT, &ZEROS[..8], SALSA),
        "Rabbit" => stream::<rabbit_simd::Rabbit>(&FIRST_BIT[..16], &ZEROS[..8], RABBIT),
        "their Rabbit" => stream::<rabbit::Rabbit>(&FIRST_BIT[..16], &ZEROS[..8], RABBIT),
        "HC-128" => stream::<hc128_simd::Hc128>(&FIRST_BIT[..16], &ZEROS[..16], HC128),
        "their HC-128" => rand_hc(HC128),
        "Sosemanuk" => stream::<sosemanuk_simd::Sosemanuk>(&FIRST_BIT, &ZEROS[..16], SOSEMANUK),
        "WAKE" => stream::<wake_simd::WiderWake41>(&WAKE_KEY, &WAKE_IV, WAKE),
        "IDEA" => block::<idea_simd::Idea>(&FIRST_BIT[..16], &IDEA),
        "their IDEA" => block::<idea::Idea>(&FIRST_BIT[..16], &IDEA),
        "Twofish" => block::<Twofish>(&ZEROS, &TWOFISH),
        "their Twofish" => block::<twofish::Twofish>(&ZEROS, &TWOFISH),
        "Serpent" => block::<serpent_simd::Serpent>(&FIRST_BIT, &SERPENT),
        "their Serpent" => block::<serpent::Serpent>(&FIRST_BIT, &SERPENT),
        "Blowfish" => block::<blowfish_simd::Blowfish>(&ZEROS[..8], &BLOWFISH),
        "their Blowfish" => block::<blowfish::Blowfish>(&ZEROS[..8], &BLOWFISH),
        "CAST5" => block::<cast5_simd::Cast5>(&FIRST_BIT[..16], &CAST5),
        "their CAST5" => block::<cast5::Cast5>(&FIRST_BIT[..16], &CAST5),
        "CAST6" => block::<cast6_simd::Cast6>(&CAST6_KEY, &CAST6),
        "their CAST6" => block::<cast6::Cast6>(&CAST6_KEY, &CAST6),
        "modes" => modes() == Some(true),
        "secrets" => crate::secrets::ours(),
        "their secrets" => crate::secrets::control(),
    }
}
