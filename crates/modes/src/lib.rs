#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod backend;
mod batch;
pub mod cbc;
pub mod cfb;
mod chained;
pub mod ctr;
pub mod disk;
mod engine;
mod error;
mod gf128;
mod lrw;
#[cfg(feature = "rayon")]
mod threads;
mod xor;
pub mod xts;

pub use backend::ChooseBackend;
pub use cipher;
pub use cipher_glue::stream::Core;
pub use cipher_glue::{
    BatchError, InitError, Keyable, Keyed, OnBackend, Packet, Piece, Stream, zeroize_stack_after,
};
pub use cipher_lanes::Backend;
pub use error::Error;
pub use lrw::Lrw;
#[cfg(feature = "rayon")]
pub use threads::ParKeystream;
pub use xts::Xts;
