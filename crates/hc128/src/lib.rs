#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod planes;
#[cfg(feature = "rand_core")]
mod rng;
mod setup;
mod simd;
mod soft;
mod state;

pub use cipher;
pub use cipher_glue::stream::Core;
pub use cipher_glue::{
    Backend, BatchError, InitError, Keyable, Keyed, Packet, Piece, Stream, zeroize_stack_after,
};
#[cfg(feature = "rand_core")]
pub use rng::{Hc128Core, Hc128Rng};

use cipher::consts::{U4, U16, U64};
use cipher_glue::memory::{Secret, in_place};
use cipher_glue::stream::{Sink, StreamEngine};
use cipher_glue::{block::BlocksExt, bytes::le_words, stream_cipher};
use cipher_lanes::{Aligned, Cpu, Sha, kernel};
use setup::Seed;
use state::State;

/// HC-128, with a 128-bit key and a 128-bit IV.
pub type Hc128 = Stream<Hc128CipherCore>;

/// The block-level core of [`Hc128`].
pub struct Hc128CipherCore(Secret<Engine>);

stream_cipher! {
    impl for Hc128CipherCore {
        engine: Engine, block_size: U64, buffer: U4, name: "Hc128", key_size: U16, iv_size: U16,
    }
}

#[doc(hidden)]
#[derive(Clone)]
#[repr(C)]
pub struct Engine {
    state: State,
    cpu: Cpu,
    /// Starts the tables on a cache line, which makes long runs up to 8% faster with AVX-512. Aligning
    /// them alone would pad both this type and the state.
    _alignment: Aligned<()>,
}

kernel! {
    fn expand(cpu, state: &mut State, seed: &Seed) {
        soft: setup::expand_by_scalars, simd: setup::expand_by_vectors
    }
}

impl Engine {
    #[inline]
    fn blank(cpu: Cpu) -> Self {
        Self { state: State { tables: [[0; _]; 2], step: 0 }, cpu, _alignment: Aligned(()) }
    }

    fn set_up(&mut self, sha: Option<Sha>, seed: &Seed) {
        match sha {
            Some(sha) => sha.run(setup::Expansion(&mut self.state, seed)),
            None => expand(self.cpu, &mut self.state, seed),
        }
        simd::mix(self.cpu, &mut self.state);
    }
}

impl StreamEngine for Engine {
    type BlockSize = U64;
    /// All of the set-up depends on the IV, so the schedule is only the key.
    type Schedule = [u32; 4];
    /// From two blocks on, going through the buffer costs more than a short run of the kernel.
    const DIRECT_FROM: usize = 128;

    #[inline]
    fn schedule(_: Cpu, key: &[u8]) -> [u32; 4] {
        le_words(key)
    }

    #[inline]
    fn start(cpu: Cpu, key: &[u32; 4], iv: &[u8]) -> Self {
        in_place(
            || Self::blank(cpu),
            |engine| engine.set_up(Sha::detect(cpu), &[*key, le_words(iv)]),
        )
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline]
    fn generate(&mut self, sink: Sink<'_, U64>) {
        for run in sink.into_runs().into_iter().filter(|run| !run.is_empty()) {
            let data = run.into_bytes();
            if planes::suit(self.cpu, data.len()) {
                planes::apply(self.cpu, &mut self.state, data);
            } else {
                simd::apply(self.cpu, &mut self.state, data);
            }
        }
    }
}

#[test]
fn set_up_agrees_with_and_without_the_sha_instructions() {
    let state = |cpu, sha| {
        let mut core = Engine::blank(cpu);
        core.set_up(sha, &[[1, 0xffff_ffff, 3 << 30, 4], [5, 6 << 9, 7, 0x8765_4321]]);
        core.state.clone()
    };
    for cpu in Backend::available().map(|backend| Cpu::new(backend).unwrap()) {
        assert!(state(cpu, None) == state(Cpu::SOFT, None));
        assert!(state(cpu, Sha::detect(cpu)) == state(Cpu::SOFT, None));
    }
}
