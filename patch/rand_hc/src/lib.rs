//! `hc128-simd` under the name `rand_hc`, for `[patch.crates-io]`.
#![no_std]

pub use hc128_simd::{Hc128Core, Hc128Rng};
