//! `salsa2012-simd` under the name `salsa20`, for `[patch.crates-io]`.
#![no_std]

pub use salsa2012_simd::*;
