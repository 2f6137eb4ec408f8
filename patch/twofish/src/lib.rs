//! `twofish-simd` under the name `twofish`, for `[patch.crates-io]`.
#![no_std]

pub use twofish_simd::*;
