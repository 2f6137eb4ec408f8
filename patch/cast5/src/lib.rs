//! `cast5-simd` under the name `cast5`, for `[patch.crates-io]`.
#![no_std]

pub use cast5_simd::*;
