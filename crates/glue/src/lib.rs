#![doc = include_str!("../README.md")]
#![no_std]

pub mod block;
pub mod bytes;
mod error;
pub mod memory;
pub mod packets;
pub mod stream;

pub use block::engine::OnBackend;
pub use cipher_lanes::{Backend, zeroize_stack_after};
pub use error::{BatchError, InitError};
pub use packets::{keyed::Packet, pieces::Piece};
pub use stream::buffered::Stream;
pub use stream::keyed::{Keyable, Keyed};

/// What the macros expand to.
#[doc(hidden)]
pub mod reexports {
    pub use {cipher, cipher_lanes};
}
