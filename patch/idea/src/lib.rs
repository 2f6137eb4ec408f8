//! `idea-simd` under the name `idea`, for `[patch.crates-io]`.
#![no_std]

pub use idea_simd::*;
