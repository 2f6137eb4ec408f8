#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod alpha;
mod lfsr;
mod long;
mod packets;
mod simd;
mod soft;
mod state;

pub use cipher;
pub use cipher_glue::stream::Core;
pub use cipher_glue::{
    Backend, BatchError, InitError, Keyable, Keyed, Packet, Piece, Stream, zeroize_stack_after,
};

use cipher::consts::{U4, U16, U32, U64};
use cipher_glue::memory::{Secret, in_place};
use cipher_glue::stream::{AnyLengthCore, Sink, StreamEngine};
use cipher_glue::stream_cipher;
use cipher_lanes::{Cpu, kernel};
use serpent_simd::hazmat;
use state::{State, Subkeys};

/// Sosemanuk, with a 128-bit IV. `new` takes a 256-bit key, and `new_from_slices` any of 16 to 32 bytes.
/// [`new_any_length`](Stream::new_any_length) also takes shorter ones.
pub type Sosemanuk = Stream<SosemanukCore>;

/// The block-level core of [`Sosemanuk`].
pub struct SosemanukCore(Secret<Engine>);

stream_cipher! {
    impl for SosemanukCore {
        engine: Engine, block_size: U64, buffer: U4, name: "Sosemanuk", lanes: packets::States,
        key_size: U32, key_lengths: 16..=32, iv_size: U16,
    }
}

impl AnyLengthCore for SosemanukCore {
    #[inline]
    fn schedule_any_length(cpu: Cpu, key: &[u8]) -> Option<Subkeys> {
        matches!(key.len(), 1..=32).then(|| Engine::schedule(cpu, key))
    }
}

#[doc(hidden)]
pub struct Engine {
    state: State,
    cpu: Cpu,
}

kernel! {
    fn expand(cpu, subkeys: &mut Subkeys, key: &[u8]) { soft: hazmat::expand, simd: hazmat::expand_simd }

    fn start(cpu, state: &mut State, subkeys: &Subkeys, iv: &[u8; 16]) {
        soft: state::start, simd: start_on_vector_backend
    }

    fn generate(cpu, state: &mut State, sink: Sink<'_, U64>) { soft: soft::generate, simd: simd::generate }
}

/// The scalar code, with the backend's scalar instructions.
#[inline(always)]
fn start_on_vector_backend<S>(_: S, state: &mut State, subkeys: &Subkeys, iv: &[u8; 16]) {
    state::start(state, subkeys, iv);
}

impl StreamEngine for Engine {
    type BlockSize = U64;
    type Schedule = Subkeys;

    #[inline]
    fn schedule(cpu: Cpu, key: &[u8]) -> Subkeys {
        in_place(|| [[0; 4]; _], |subkeys| expand(cpu, subkeys, key))
    }

    #[inline]
    fn start(cpu: Cpu, subkeys: &Subkeys, iv: &[u8]) -> Self {
        let mut engine = Self { state: State::default(), cpu };
        start(cpu, &mut engine.state, subkeys, iv.try_into().expect("the IV's length is checked"));
        engine
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline]
    fn generate(&mut self, sink: Sink<'_, U64>) {
        if long::suits(self.cpu, sink.wanted()) {
            long::generate(self.cpu, &mut self.state, sink)
        } else {
            generate(self.cpu, &mut self.state, sink)
        }
    }
}
