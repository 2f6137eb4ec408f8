#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod packets;
mod rounds;
mod setup;
mod simd;
mod soft;

pub use cipher;
pub use cipher_glue::stream::Core;
pub use cipher_glue::{
    Backend, BatchError, InitError, Keyable, Keyed, Packet, Piece, Stream, zeroize_stack_after,
};
pub use setup::{Extended, Key128, Key256, Variant, hsalsa};

use cipher::consts::{U4, U6, U8, U10, U24, U32, U64};
use cipher::typenum::Unsigned;
use cipher::{Array, StreamCipherSeekCore};
use cipher_glue::block::Blocks;
use cipher_glue::memory::{Secret, scrubbed};
use cipher_glue::stream::{RandomAccess, Sink, StreamEngine};
use cipher_glue::stream_cipher;
use cipher_lanes::{Cpu, HAS_VECTORS, kernel};
use core::marker::PhantomData;
use setup::{KeyWords, State};

/// Salsa20/8: 8 rounds, a 256-bit key and a 64-bit nonce. It has no security margin.
pub type Salsa8 = Stream<SalsaCore<U4>>;
/// Salsa20/12, of the eSTREAM portfolio: 12 rounds, a 256-bit key and a 64-bit nonce.
pub type Salsa12 = Stream<SalsaCore<U6>>;
/// Salsa20/20: 20 rounds, a 256-bit key and a 64-bit nonce.
pub type Salsa20 = Stream<SalsaCore<U10>>;

/// [`Salsa8`] with a 128-bit key.
pub type Salsa8Key128 = Stream<SalsaCore<U4, Key128>>;
/// [`Salsa12`] with a 128-bit key.
pub type Salsa12Key128 = Stream<SalsaCore<U6, Key128>>;
/// [`Salsa20`] with a 128-bit key.
pub type Salsa20Key128 = Stream<SalsaCore<U10, Key128>>;

/// [`Salsa8`] with a 192-bit nonce, which is long enough to pick at random.
pub type XSalsa8 = Stream<XSalsaCore<U4>>;
/// [`Salsa12`] with a 192-bit nonce, which is long enough to pick at random.
pub type XSalsa12 = Stream<XSalsaCore<U6>>;
/// [`Salsa20`] with a 192-bit nonce, which is long enough to pick at random.
pub type XSalsa20 = Stream<XSalsaCore<U10>>;

/// A 256-bit key.
pub type Key = Array<u8, U32>;
/// A nonce for Salsa20.
pub type Nonce = Array<u8, U8>;
/// A nonce for XSalsa20.
pub type XNonce = Array<u8, U24>;

/// The block-level core of XSalsa20 with `R` double rounds.
pub type XSalsaCore<R> = SalsaCore<R, Extended>;

/// The block-level core of Salsa20 with `R` double rounds. `V` says how key and nonce are loaded.
pub struct SalsaCore<R: Unsigned, V: Variant = Key256>(Secret<Engine<R, V>>);

stream_cipher! {
    impl<R: Unsigned, V: Variant> for SalsaCore<R, V> {
        engine: Engine<R, V>, block_size: U64, buffer: U4, name: V::NAME, lanes: packets::Inputs,
        key_size: V::KeySize, iv_size: V::NonceSize,
    }
}

kernel! {
    fn any_length(cpu, state: &State, double_rounds: usize, sink: Sink<'_, U64>) {
        soft: soft::generate, widest: simd::generate
    }

    // It has a small frame, which matters when that is wiped.
    fn few_blocks(cpu, state: &State, double_rounds: usize, sink: Sink<'_, U64>) {
        widest: simd::few_blocks
    }

    fn in_pairs(cpu, state: &State, double_rounds: usize, data: Blocks<'_, U64>) {
        widest: simd::in_pairs
    }
}

/// Makes the keystream that `sink` wants, and moves `state` past it.
#[inline(always)]
fn generate<R: Unsigned>(cpu: Cpu, state: &mut State, mut sink: Sink<'_, U64>) {
    let end = state.position().wrapping_add(sink.wanted() as u64);
    if HAS_VECTORS && sink.data_left() >= simd::FEWEST_FOR_PAIRS && R::USIZE > 0 {
        whole_pairs(cpu, state, R::USIZE, &mut sink);
    }
    match sink.wanted() {
        0 => {}
        // One block is one chain of steps, and scalar steps are the quickest. It is compiled with
        // the caller, as scrypt keeps its state in registers from one call to the next.
        1 if usize::BITS == 64 => scrubbed(|| soft::one_block(&state.0, R::USIZE, &mut sink)),
        count if HAS_VECTORS && count <= cpu.has().vector_bytes / 8 => {
            few_blocks(cpu, state, R::USIZE, sink)
        }
        _ => any_length(cpu, state, R::USIZE, sink),
    }
    state.set_position(end);
}

/// Does as many pairs of batches as the data has, if the backend has a kernel for those.
#[inline(always)]
fn whole_pairs(cpu: Cpu, state: &mut State, double_rounds: usize, sink: &mut Sink<'_, U64>) {
    if simd::likes_pairs(cpu.has()) {
        let (pair, before_carry) =
            (cpu.has().vector_bytes / 2, !(state.position() as u32) as usize);
        // The blocks in a pair are a power of two.
        let count = sink.data_left().min(before_carry) & !(pair - 1);
        in_pairs(cpu, state, double_rounds, sink.take_data(count));
        state.set_position(state.position() + count as u64);
    }
}

impl<R: Unsigned> SalsaCore<R> {
    /// A core whose input block is `state`, in the specification's word order, as scrypt needs.
    /// Words 8 and 9 are the block counter, which wraps.
    #[inline]
    pub fn from_raw_state(state: [u32; 16]) -> Self {
        Self(Secret::new(Engine::at(Cpu::best(), State(state))))
    }
}

impl<R: Unsigned, V: Variant> RandomAccess for SalsaCore<R, V> {
    fn generate_after(&self, skipped: usize, sink: Sink<'_, U64>) {
        let position = self.get_block_pos().wrapping_add(skipped as u64);
        scrubbed(|| generate::<R>(self.0.cpu, &mut State(self.0.state.at(position)), sink));
    }
}

impl<R: Unsigned, V: Variant> StreamCipherSeekCore for SalsaCore<R, V> {
    type Counter = u64;

    #[inline]
    fn get_block_pos(&self) -> u64 {
        self.0.state.position()
    }

    #[inline]
    fn set_block_pos(&mut self, position: u64) {
        self.0.state.set_position(position);
    }
}

#[doc(hidden)]
pub struct Engine<R, V> {
    state: State,
    cpu: Cpu,
    variant: PhantomData<(R, V)>,
}

impl<R, V> Engine<R, V> {
    #[inline(always)]
    fn at(cpu: Cpu, state: State) -> Self {
        Self { state, cpu, variant: PhantomData }
    }
}

impl<R: Unsigned, V: Variant> StreamEngine for Engine<R, V> {
    type BlockSize = U64;
    type Schedule = KeyWords;

    #[inline]
    fn schedule(_: Cpu, key: &[u8]) -> KeyWords {
        KeyWords::new(key)
    }

    #[inline]
    fn start(cpu: Cpu, key: &KeyWords, nonce: &[u8]) -> Self {
        Self::at(cpu, State::new::<V>(key, nonce, R::USIZE))
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline(always)]
    fn generate(&mut self, sink: Sink<'_, U64>) {
        generate::<R>(self.cpu, &mut self.state, sink);
    }

    #[inline]
    fn remaining_blocks(&self) -> Option<usize> {
        (u64::MAX - self.state.position()).try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;

    #[test]
    fn the_kernel_for_pairs_matches_the_soft_backend_or_panics_where_it_cannot_run() {
        let (state, plaintext) = (&State([1; 16]), [Array([7; 64]); simd::FEWEST_FOR_PAIRS]);
        let mut expected = plaintext;
        any_length(Cpu::SOFT, state, 4, Sink::new(expected.as_mut_slice().into(), &mut []));
        for cpu in Backend::available().map(|backend| Cpu::new(backend).unwrap()) {
            let outcome = std::panic::catch_unwind(|| {
                let mut data = plaintext;
                in_pairs(cpu, state, 4, data.as_mut_slice().into());
                data
            });
            let has_kernel = cpu.backend() != Backend::Soft && simd::likes_pairs(cpu.has());
            assert_eq!(outcome.ok(), has_kernel.then_some(expected), "{}", cpu.backend());
        }
    }
}
