#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod packets;
mod setup;
mod simd;
mod soft;
mod state;

pub use cipher;
pub use cipher_glue::stream::Core;
pub use cipher_glue::{
    Backend, BatchError, InitError, Keyable, Keyed, Packet, Piece, Stream, zeroize_stack_after,
};

use cipher::InnerIvInit;
use cipher::common::InnerUser;
use cipher::consts::{U8, U16};
use cipher_glue::memory::Secret;
use cipher_glue::stream::{Sink, StreamEngine};
use cipher_glue::stream_cipher;
use cipher_lanes::{Cpu, kernel};
use state::State;

/// Rabbit with a 128-bit key and a 64-bit IV.
pub type Rabbit = Stream<RabbitCore>;

/// Rabbit with no IV set-up, which is not the same as an IV of zeros. A key then serves one message.
pub type RabbitKeyOnly = Stream<RabbitKeyOnlyCore>;

/// A key.
pub type Key = cipher::Key<RabbitCore>;

/// An IV.
pub type Iv = cipher::Iv<RabbitCore>;

kernel! {
    fn set_up(cpu, state: &mut State, key: Option<&[u8; 16]>, iv: Option<&[u8; 8]>) {
        soft: soft::set_up, simd: simd::set_up
    }

    fn generate(cpu, state: &mut State, sink: Sink<'_, U16>) {
        soft: soft::generate, simd: simd::generate
    }
}

/// The block-level core of [`RabbitKeyOnly`].
pub struct RabbitKeyOnlyCore(Secret<Engine>);

stream_cipher! {
    impl for RabbitKeyOnlyCore {
        engine: Engine, block_size: U16, buffer: U8, name: "RabbitKeyOnly", lanes: packets::States,
        key_size: U16,
    }
}

/// The block-level core of [`Rabbit`].
pub struct RabbitCore(Secret<Engine>);

stream_cipher! {
    impl for RabbitCore {
        engine: Engine, block_size: U16, buffer: U8, name: "Rabbit", lanes: packets::States,
        iv_size: U8,
    }
}

impl InnerUser for RabbitCore {
    type Inner = RabbitKeyOnlyCore;
}

impl InnerIvInit for RabbitCore {
    cipher_glue::inner_iv_init!(|inner, iv| Self(Secret::new(Engine::start(
        inner.0.cpu,
        &inner.0.state,
        iv
    ))));
}

#[doc(hidden)]
pub struct Engine {
    state: State,
    cpu: Cpu,
}

impl Engine {
    /// Runs key set-up on `state` unless `key` is empty, and then IV set-up unless `iv` is.
    #[inline]
    fn set_up(cpu: Cpu, mut state: State, key: &[u8], iv: &[u8]) -> Self {
        set_up(cpu, &mut state, key.first_chunk(), iv.first_chunk());
        Self { state, cpu }
    }
}

impl StreamEngine for Engine {
    type BlockSize = U16;
    /// The specification's master state.
    type Schedule = State;

    #[inline]
    fn schedule(cpu: Cpu, key: &[u8]) -> State {
        Self::new(cpu, key, &[]).state
    }

    #[inline]
    fn start(cpu: Cpu, master: &State, iv: &[u8]) -> Self {
        Self::set_up(cpu, master.clone(), &[], iv)
    }

    #[inline]
    fn new(cpu: Cpu, key: &[u8], iv: &[u8]) -> Self {
        Self::set_up(cpu, State::default(), key, iv)
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline]
    fn generate(&mut self, sink: Sink<'_, U16>) {
        generate(self.cpu, &mut self.state, sink);
    }
}
