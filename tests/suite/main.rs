//! One set of tests for every cipher, on every backend that this processor has. A cipher joins
//! with a line at the end of this file, which names the crate that it must agree with.

mod bcrypt;
mod block;
mod glue;
mod key_sizes;
mod models;
mod rng;
mod salsa;
mod sosemanuk_keys;
mod stream;
mod wake_cfb;

use cipher::consts;
use cipher_glue::InitError;
use cipher_lanes::Backend;
use std::io::Write;

/// Checks that `build` fails for exactly the backends that are missing, and else uses the one asked for.
fn check_backends(build: impl Fn(Backend) -> Result<Backend, InitError>, default: Backend) {
    for &backend in Backend::ALL {
        let present = Backend::available().any(|available| available == backend);
        assert_eq!(
            build(backend),
            if present { Ok(backend) } else { Err(InitError::Unavailable(backend)) }
        );
    }
    assert_eq!(Some(default), Backend::available().last());
}

/// Emulated runs set `EXPECT_BACKEND`, so that one which falls back cannot pass.
#[test]
fn backends() {
    let (ran, skipped): (Vec<Backend>, Vec<Backend>) =
        Backend::ALL.iter().partition(|&&backend| Backend::available().any(|b| b == backend));
    // Straight to the stream, since the harness hides what a passing test prints.
    writeln!(std::io::stderr(), "backends run: {ran:?}; not on this processor: {skipped:?}")
        .unwrap();
    let sha = cipher_lanes::Sha::detect(cipher_lanes::Cpu::best()).is_some();
    writeln!(std::io::stderr(), "SHA instructions run: {sha}").unwrap();
    assert_eq!(ran[0], Backend::Soft);
    if let Ok(expected) = std::env::var("EXPECT_BACKEND")
        && !expected.is_empty()
    {
        assert_eq!(ran[ran.len() - 1].to_string(), expected);
    }
}

/// Makes a module of tests for each line: our type, its reference, and its key lengths. The
/// `variants` differ from another line only in a round count or a key size, so emulated runs leave them out.
macro_rules! suite {
    ($kind:ident $tests:tt $($(#[$only:meta])? $name:ident: $ours:ty, $reference:ty, $lengths:expr;)+) => {
        $($(#[$only])? suite!(@one $kind $tests $name, $ours, $reference, $lengths);)+
    };
    (@one $kind:ident [$($test:ident)+] $name:ident, $ours:ty, $reference:ty, $lengths:expr) => {
        mod $name {
            #[allow(unused_imports)]
            use super::*;
            $(
                #[test]
                fn $test() {
                    $kind::Suite::<$ours, $reference>::new(Vec::from_iter($lengths)).$test();
                }
            )+

            #[test]
            #[cfg(not(target_family = "wasm"))]
            #[cfg_attr(debug_assertions, ignore = "slow without --release")]
            fn page_edges() {
                $kind::Suite::<$ours, $reference>::new(Vec::from_iter($lengths)).page_edges();
            }
        }
    };
}

suite! {
    stream [random_calls every_length long_stream keyed packets pieces bad_lengths backends debug wiped]
    #[cfg(feature = "variants")] salsa8: salsa2012_simd::Salsa8, ::salsa20::Salsa8, [32];
    salsa12: salsa2012_simd::Salsa12, ::salsa20::Salsa12, [32];
    #[cfg(feature = "variants")] salsa20: salsa2012_simd::Salsa20, ::salsa20::Salsa20, [32];
    #[cfg(feature = "variants")] xsalsa8: salsa2012_simd::XSalsa8, ::salsa20::XSalsa8, [32];
    #[cfg(feature = "variants")] xsalsa12: salsa2012_simd::XSalsa12, ::salsa20::XSalsa12, [32];
    xsalsa20: salsa2012_simd::XSalsa20, ::salsa20::XSalsa20, [32];
    #[cfg(feature = "variants")] salsa8_key128: salsa2012_simd::Salsa8Key128, models::SalsaKey128<consts::U4>, [16];
    #[cfg(feature = "variants")] salsa12_key128: salsa2012_simd::Salsa12Key128, models::SalsaKey128<consts::U6>, [16];
    salsa20_key128: salsa2012_simd::Salsa20Key128, models::SalsaKey128<consts::U10>, [16];
    rabbit: rabbit_simd::Rabbit, ::rabbit::Rabbit, [16];
    rabbit_key_only: rabbit_simd::RabbitKeyOnly, ::rabbit::RabbitKeyOnly, [16];
    hc128: hc128_simd::Hc128, rand_hc::Hc128Rng, [16];
    sosemanuk: sosemanuk_simd::Sosemanuk, models::sosemanuk::Sosemanuk, 16..=32;
    wake_ofb4: wake_simd::WakeOfb4, models::wake::Resynchronised<'O', 4>, [16];
    wake_ofb5: wake_simd::WakeOfb5, models::wake::Resynchronised<'O', 5>, [16];
    wake_rofb4: wake_simd::WakeRofb4, models::wake::Resynchronised<'R', 4>, [16];
    wake_rofb5: wake_simd::WakeRofb5, models::wake::Resynchronised<'R', 5>, [16];
    wider_wake41: wake_simd::WiderWake41, models::wake::Resynchronised<'W', 5>, [16];
    wider_wake43: wake_simd::WiderWake43, models::wake::Resynchronised<'W', 7>, [16];
    wake_legacy: wake_simd::legacy::WakeOfb, models::wake::LegacyOfb<true>, [32];
    wake_legacy_le: wake_simd::legacy::WakeOfbLe, models::wake::LegacyOfb<false>, [32];
}

suite! {
    block [random_calls every_length stock_modes bad_lengths backends surface wiped]
    idea: idea_simd::Idea, ::idea::Idea, [16];
    twofish: twofish_simd::Twofish, ::twofish::Twofish, [16, 24, 32];
    #[cfg(feature = "variants")] twofish128: twofish_simd::Twofish128, ::twofish::Twofish, [16];
    #[cfg(feature = "variants")] twofish192: twofish_simd::Twofish192, ::twofish::Twofish, [24];
    #[cfg(feature = "variants")] twofish256: twofish_simd::Twofish256, ::twofish::Twofish, [32];
    twofish_vartime: twofish_simd::TwofishVartime, ::twofish::Twofish, [16, 24, 32];
    serpent: serpent_simd::Serpent, ::serpent::Serpent, 16..=32;
    #[cfg(feature = "variants")] serpent128: serpent_simd::Serpent128, ::serpent::Serpent, [16];
    #[cfg(feature = "variants")] serpent192: serpent_simd::Serpent192, ::serpent::Serpent, [24];
    #[cfg(feature = "variants")] serpent256: serpent_simd::Serpent256, ::serpent::Serpent, [32];
    blowfish: blowfish_simd::Blowfish, ::blowfish::Blowfish, 4..=56;
    blowfish_le: blowfish_simd::BlowfishLE, ::blowfish::BlowfishLE, 4..=56;
    cast5: cast5_simd::Cast5, ::cast5::Cast5, 5..=16;
    cast6: cast6_simd::Cast6, ::cast6::Cast6, [16, 20, 24, 28, 32];
    cast6_le: cast6_simd::Cast6LE, models::cast6::Cast6LE, [16, 20, 24, 28, 32];
}
