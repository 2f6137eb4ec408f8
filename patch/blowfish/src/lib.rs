//! `blowfish-simd` under the name `blowfish`, for `[patch.crates-io]`.
#![no_std]

pub use blowfish_simd::*;
