//! `rabbit-simd` under the name `rabbit`, for `[patch.crates-io]`.
#![no_std]

pub use rabbit_simd::*;
