//! `modes-simd` under the name `cfb-mode`, for `[patch.crates-io]`.
#![no_std]

pub use modes_simd::{cfb::*, cipher};
