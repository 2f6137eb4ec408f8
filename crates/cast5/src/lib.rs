#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod key_sboxes;
mod round_function;
mod round_sboxes;
mod schedule;

pub use cipher;
pub use cipher_glue::{Backend, InitError, OnBackend, zeroize_stack_after};

/// The round functions, which CAST6 shares. They are no cipher on their own.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::round_function::{F, ROUND_PLANES, Subkey};
    pub use crate::round_sboxes::ROUND_SBOXES;
}

use cipher::Array;
use cipher::consts::{U8, U16, U24, U64};
use cipher_glue::block::{BlockEngine, Blocks};
use cipher_glue::{block_cipher, memory::Secret};
use cipher_lanes::{Cpu, Word, unroll};
use cipher_tables::{Lookup, Pipeline, PlaneTables, Round, WordCipher, WordTables};
use round_function::{F, ROUND_PLANES, Subkey};
use round_sboxes::ROUND_SBOXES;

/// CAST5, or CAST-128. `new` takes a 16-byte key, and `new_from_slice` any of 5 to 16 bytes.
pub struct Cast5(Secret<Engine>);

block_cipher! {
    engine: Engine, block_size: U8, batch: U24, wide_batch: U64, name: "Cast5";
    impl for Cast5 { key_size: U16, key_lengths: 5..=16 }
}

#[derive(Clone)]
struct Engine {
    subkeys: [Subkey; 16],
    /// Keys of more than 80 bits have 16 rounds, and the others 12.
    long_key: bool,
    cpu: Cpu,
}

#[derive(Clone, Copy)]
struct Direction<'a, const DECRYPT: bool>(&'a Engine);

#[derive(Clone, Copy)]
struct Feistel(F);

impl Round<2> for Feistel {
    #[inline(always)]
    fn indices<W: Word>(self, x: &[W; 2]) -> W {
        self.0.indices(x[1])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish<W: Word>(self, x: &mut [W; 2], indices: &W, tables: &impl Lookup<W>) {
        *x = [x[1], x[0] ^ self.0.lookup(indices, tables)];
    }
}

impl<const DECRYPT: bool> WordCipher<2> for Direction<'_, DECRYPT> {
    #[inline(always)]
    fn tables(&self) -> &WordTables {
        &ROUND_SBOXES
    }

    #[inline(always)]
    fn planes(&self) -> &PlaneTables {
        &ROUND_PLANES
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn crypt<W: Word, const WAYS: usize>(
        &self,
        states: &mut [[W; 2]; WAYS],
        tables: &impl Lookup<W>,
    ) {
        // Twelve rounds are four triples of the three functions. Sixteen are five, and one round more.
        let round = |triple: usize, kind| {
            Feistel(F {
                kind,
                subkey: self.0.subkeys[triple.wrapping_mul(3).wrapping_add(kind) % 16],
            })
        };
        let mut pipeline = Pipeline::new(states, tables);
        // The odd round shares the loop's code, which then fits Zen 3's cache of decoded instructions.
        let triples = 4 + 2 * (u32::from(self.0.long_key).opaque() as usize).min(1);
        let whole = |triple: usize| (triple as u32).opaque() < 5;
        if DECRYPT {
            pipeline.begin(states, if self.0.long_key { round(5, 0) } else { round(3, 2) });
            for triple in (0..triples).rev() {
                if whole(triple) {
                    pipeline.advance(states, round(triple, 2), round(triple, 1));
                    pipeline.advance(states, round(triple, 1), round(triple, 0));
                }
                pipeline.advance(states, round(triple, 0), round(triple.wrapping_sub(1), 2));
            }
        } else {
            pipeline.begin(states, round(0, 0));
            for triple in 0..triples {
                pipeline.advance(states, round(triple, 0), round(triple, 1));
                if whole(triple) {
                    pipeline.advance(states, round(triple, 1), round(triple, 2));
                    pipeline.advance(states, round(triple, 2), round(triple + 1, 0));
                }
            }
        }
        unroll!(for way in 0..WAYS {
            states[way] = [states[way][1], states[way][0]];
        });
    }
}

impl BlockEngine for Engine {
    type BlockSize = U8;

    #[inline]
    fn blank(cpu: Cpu) -> Self {
        Self { subkeys: Default::default(), long_key: false, cpu }
    }

    #[inline]
    fn expand(&mut self, key: &[u8]) {
        self.long_key = key.len() > 10;
        schedule::expand(&mut self.subkeys, key);
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline(always)]
    fn block<const DECRYPT: bool>(&self, block: Array<u8, U8>) -> Array<u8, U8> {
        cipher_tables::block(Direction::<DECRYPT>(self), block)
    }

    #[inline]
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, U8>) {
        match blocks.len() {
            1 => self.one_by_one::<DECRYPT>(blocks),
            _ if DECRYPT => decrypt(self.cpu, Direction(self), blocks),
            _ => encrypt(self.cpu, Direction(self), blocks),
        }
    }
}

#[inline(never)]
fn encrypt(cpu: Cpu, cipher: Direction<false>, blocks: Blocks<'_, U8>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}

#[inline(never)]
fn decrypt(cpu: Cpu, cipher: Direction<true>, blocks: Blocks<'_, U8>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}
