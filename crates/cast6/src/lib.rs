#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod schedule;

pub use cipher;
pub use cipher_glue::{Backend, InitError, OnBackend, zeroize_stack_after};

use cast5_simd::hazmat::{F, ROUND_PLANES, ROUND_SBOXES};
use cipher::Array;
use cipher::consts::{U16, U32, U64};
use cipher_glue::block::{BlockEngine, Blocks};
use cipher_glue::{block_cipher, memory::Secret};
use cipher_lanes::{Cpu, Word, unroll};
use cipher_tables::{Lookup, Pipeline, PlaneTables, Round, WordCipher, WordTables};
use schedule::Subkeys;

/// CAST6, or CAST-256. `new` takes a 32-byte key, and `new_from_slice` one of 16, 20, 24, 28 or 32 bytes.
pub struct Cast6(Secret<Engine<true>>);

/// CAST6 with little-endian words in both the key and the blocks, which is libmcrypt's `cast-256`.
/// It takes the same key lengths as [`Cast6`].
pub struct Cast6LE(Secret<Engine<false>>);

block_cipher! {
    engine: Engine<true>, block_size: U16, batch: U16, wide_batch: U64, name: "Cast6";
    impl for Cast6 { key_size: U32, key_lengths: 16 | 20 | 24 | 28 | 32 }
}

block_cipher! {
    engine: Engine<false>, block_size: U16, batch: U16, wide_batch: U64, name: "Cast6LE";
    impl for Cast6LE { key_size: U32, key_lengths: 16 | 20 | 24 | 28 | 32 }
}

/// The byte order is a constant, so that neither type tests it at run time.
#[derive(Clone)]
struct Engine<const BIG_ENDIAN: bool> {
    subkeys: Subkeys,
    cpu: Cpu,
}

#[derive(Clone, Copy)]
struct Direction<'a, const DECRYPT: bool, const BIG_ENDIAN: bool>(&'a Subkeys);

impl<const DECRYPT: bool, const BIG_ENDIAN: bool> Direction<'_, DECRYPT, BIG_ENDIAN> {
    /// Six quad-rounds: forward ones, or with `REVERSE` the same steps in reverse order.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn half<W: Word, const WAYS: usize, const REVERSE: bool>(
        self,
        states: &mut [[W; 4]; WAYS],
        tables: &impl Lookup<W>,
    ) {
        let (first, mut pipeline) = (if REVERSE { 6 } else { 0 }, Pipeline::new(states, tables));
        pipeline.begin(states, self.step::<REVERSE>(first, 0));
        for quad in first..first + 6 {
            unroll!(for i in 0..4 {
                let next = self.step::<REVERSE>((quad + (i + 1) / 4).min(11), (i + 1) % 4);
                pipeline.advance(states, self.step::<REVERSE>(quad, i), next);
            });
        }
    }

    #[inline(always)]
    fn step<const REVERSE: bool>(self, quad: usize, i: usize) -> Step {
        let line = if REVERSE { 3 - i } else { i };
        let subkey = self.0[if DECRYPT { 11 - quad } else { quad }][line];
        Step { source: 3 - line, f: F { kind: line % 3, subkey } }
    }
}

/// One line of a quad-round: the word before `source` takes the function of it.
#[derive(Clone, Copy)]
struct Step {
    source: usize,
    f: F,
}

impl Round<4> for Step {
    #[inline(always)]
    fn indices<W: Word>(self, x: &[W; 4]) -> W {
        self.f.indices(x[self.source])
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish<W: Word>(self, x: &mut [W; 4], indices: &W, tables: &impl Lookup<W>) {
        x[(self.source + 3) % 4] ^= self.f.lookup(indices, tables);
    }
}

impl<const DECRYPT: bool, const BIG_ENDIAN: bool> WordCipher<4>
    for Direction<'_, DECRYPT, BIG_ENDIAN>
{
    #[inline(always)]
    fn big_endian(&self) -> bool {
        BIG_ENDIAN
    }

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
        states: &mut [[W; 4]; WAYS],
        tables: &impl Lookup<W>,
    ) {
        self.half::<W, WAYS, false>(states, tables);
        self.half::<W, WAYS, true>(states, tables);
    }
}

impl<const BIG_ENDIAN: bool> BlockEngine for Engine<BIG_ENDIAN> {
    type BlockSize = U16;

    #[inline]
    fn blank(cpu: Cpu) -> Self {
        Self { subkeys: Default::default(), cpu }
    }

    #[inline]
    fn expand(&mut self, key: &[u8]) {
        let expand = if BIG_ENDIAN { schedule::expand_be } else { schedule::expand_le };
        expand(&mut self.subkeys, key);
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline(always)]
    fn block<const DECRYPT: bool>(&self, block: Array<u8, U16>) -> Array<u8, U16> {
        cipher_tables::block(Direction::<DECRYPT, BIG_ENDIAN>(&self.subkeys), block)
    }

    #[inline]
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, U16>) {
        match (blocks.len(), DECRYPT, BIG_ENDIAN) {
            (1, _, _) => self.one_by_one::<DECRYPT>(blocks),
            (_, false, true) => encrypt_be(self.cpu, Direction(&self.subkeys), blocks),
            (_, true, true) => decrypt_be(self.cpu, Direction(&self.subkeys), blocks),
            (_, false, false) => encrypt_le(self.cpu, Direction(&self.subkeys), blocks),
            (_, true, false) => decrypt_le(self.cpu, Direction(&self.subkeys), blocks),
        }
    }
}

// These are not generic, so that the kernels are compiled once, in this crate.
#[inline(never)]
fn encrypt_be(cpu: Cpu, cipher: Direction<false, true>, blocks: Blocks<'_, U16>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}

#[inline(never)]
fn decrypt_be(cpu: Cpu, cipher: Direction<true, true>, blocks: Blocks<'_, U16>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}

#[inline(never)]
fn encrypt_le(cpu: Cpu, cipher: Direction<false, false>, blocks: Blocks<'_, U16>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}

#[inline(never)]
fn decrypt_le(cpu: Cpu, cipher: Direction<true, false>, blocks: Blocks<'_, U16>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}
