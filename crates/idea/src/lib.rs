#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod field;
mod schedule;
mod simd;
mod soft;

pub use cipher;
pub use cipher_glue::{Backend, InitError, OnBackend, zeroize_stack_after};

use cipher::Array;
use cipher::consts::{U8, U16, U32, U64};
use cipher_glue::block::{BlockEngine, Blocks, Leftovers};
use cipher_glue::{block_cipher, memory::Secret};
use cipher_lanes::{Cpu, HAS_VECTORS, kernel};
use simd::LaneKeys;
use soft::ScalarKeys;

/// The IDEA block cipher: 64-bit blocks and a 128-bit key.
pub struct Idea(Secret<Engine>);

block_cipher! {
    engine: Engine, block_size: U8, batch: U32, wide_batch: U64, name: "Idea";
    impl for Idea { key_size: U16, key_lengths: 16 }
}

/// Each pair has encryption first, then decryption.
#[derive(Clone)]
struct Engine {
    scalar_keys: [ScalarKeys; 2],
    lane_keys: [[LaneKeys; 2]; HAS_VECTORS as usize],
    cpu: Cpu,
}

kernel! {
    fn expand(cpu, engine: &mut Engine, key: &[u8; 16]) { soft: soft::expand, simd: simd::expand }

    fn batch(cpu, engine: &Engine, direction: usize, blocks: Blocks<'_, U8>) {
        soft: soft::batch, widest: simd::batch
    }
}

impl BlockEngine for Engine {
    type BlockSize = U8;
    const WIDENS_MODES: bool = true;

    #[inline]
    fn blank(cpu: Cpu) -> Self {
        Self { scalar_keys: Default::default(), lane_keys: [[LaneKeys::default(); 2]; _], cpu }
    }

    #[inline]
    fn expand(&mut self, key: &[u8]) {
        expand(self.cpu, self, key.try_into().expect("the key's length is checked"));
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline]
    fn block<const DECRYPT: bool>(&self, block: Array<u8, U8>) -> Array<u8, U8> {
        Array(self.scalar_keys[usize::from(DECRYPT)].crypt(block.0))
    }

    #[inline]
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, U8>) {
        // A comparison into a mask register is slow, and three 256-bit vectors do not wait for it.
        let cpu = if blocks.len() <= 48 { self.cpu.narrowed() } else { self.cpu };
        let step = (cpu.has().vector_bytes / 2).max(1);
        // Beside up to three other vectors, one more costs less than a single block. A lone vector is
        // one long chain, and takes as long as two blocks.
        let singles =
            if blocks.len() == 2 { 2 } else { usize::from(blocks.len() & (4 * step - 1) == 1) };
        Leftovers { step, singles }.split(
            blocks,
            |blocks| batch(cpu, self, DECRYPT.into(), blocks),
            |blocks| self.one_by_one::<DECRYPT>(blocks),
        );
    }
}
