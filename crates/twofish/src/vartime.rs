//! Single blocks with four key-dependent tables, each an S-box and a column of the MDS matrix.

use crate::rounds::{G, ROUNDS, finish_round, whiten};
use crate::schedule::KeyWords;
use crate::{simd, simd_setup, soft};
use cipher::{Array, consts::U16};
use cipher_glue::block::{BlockEngine, Blocks};
use cipher_glue::bytes::{le_words, put_le_words};
use cipher_lanes::{
    Cpu, Interleaved, Simd, Vector, Word, from_byte_planes, kernel, repeat, unroll,
};

type Tables = [[u32; 256]; 4];

#[derive(Clone)]
pub(crate) struct Engine {
    constant_time: crate::Engine,
    tables: Tables,
}

impl G<u32> for Tables {
    #[inline(always)]
    fn g(&self, r0: u32, r1: u32) -> [u32; 2] {
        let entry =
            |sbox: usize, word: u32, byte: u32| self[sbox][usize::from((word >> (8 * byte)) as u8)];
        // In the order in which the bytes are ready.
        let sum = |[a, b, c, d]: [u32; 4]| ((a ^ d).opaque() ^ b).opaque() ^ c;
        [
            sum([entry(0, r0, 0), entry(1, r0, 1), entry(2, r0, 2), entry(3, r0, 3)]),
            sum([entry(1, r1, 0), entry(2, r1, 1), entry(3, r1, 2), entry(0, r1, 3)]),
        ]
    }
}

fn fill_by_scalars(tables: &mut Tables, key: &KeyWords) {
    for x in (0..256).step_by(2) {
        let entries =
            soft::sboxes(x as u64 * 0x0101_0101_0101_0101 + 0x0101_0101_0000_0000, [key, key]);
        for (sbox, table) in tables.iter_mut().enumerate() {
            [table[x], table[x + 1]] = soft::mds(entries & 0xff_0000_00ff << (8 * sbox));
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn fill_by_vectors<S: Simd>(s: S, tables: &mut Tables, key: &KeyWords) {
    unroll!(for sbox in 0..4 {
        let entries = simd_setup::sbox_table(s, sbox, key);
        let rows = tables[sbox].as_chunks_mut::<16>().0;
        for (words, entries) in rows.iter_mut().zip(entries.as_chunks::<16>().0) {
            let mut planes = repeat(S::V128::splat32(s, 0));
            planes[sbox] = S::V128::load(s, entries);
            Interleaved(from_byte_planes(simd::mds(planes))).store(words);
        }
    });
}

kernel! {
    fn fill(cpu, tables: &mut Tables, key: &KeyWords) { soft: fill_by_scalars, simd: fill_by_vectors }
}

impl BlockEngine for Engine {
    type BlockSize = U16;

    #[inline]
    fn blank(cpu: Cpu) -> Self {
        Self { constant_time: crate::Engine::blank(cpu), tables: [[0; _]; _] }
    }

    #[inline]
    fn expand(&mut self, key: &[u8]) {
        self.constant_time.expand(key);
        fill(self.cpu(), &mut self.tables, &self.constant_time.sbox_key);
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.constant_time.cpu
    }

    #[inline]
    fn block<const DECRYPT: bool>(&self, mut block: Array<u8, U16>) -> Array<u8, U16> {
        let subkeys = &self.constant_time.subkeys;
        let tables = &self.tables;

        // Opaque, or LLVM keeps the state in a vector.
        let mut x = Interleaved(whiten::<_, DECRYPT, false>(subkeys, le_words(&block))).opaque().0;
        for round in 0..ROUNDS {
            x = finish_round::<_, DECRYPT>(subkeys, round, x, tables.g(x[0], x[1]));
        }
        let words = whiten::<_, DECRYPT, true>(subkeys, Interleaved(x).opaque().0);
        put_le_words(&mut block, words);
        block
    }

    #[inline]
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, U16>) {
        // The batch kernel is made of byte shuffles, and beats the tables only where those are cheap.
        if !self.cpu().has().byte_shuffles {
            return self.one_by_one::<DECRYPT>(blocks);
        }
        self.constant_time
            .batches::<DECRYPT>(blocks, 5, |blocks| self.one_by_one::<DECRYPT>(blocks));
    }
}
