//! `cast6-simd` under the name `cast6`, for `[patch.crates-io]`.
#![no_std]

pub use cast6_simd::*;
