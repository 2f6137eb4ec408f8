//! `serpent-simd` under the name `serpent`, for `[patch.crates-io]`.
#![no_std]

pub use serpent_simd::*;
