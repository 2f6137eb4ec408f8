//! One block at a time with no table. A `u64` holds both inputs of a round, and Boolean algebra does
//! the 4-bit tables of its 16 nibbles at once.

use crate::Engine;
use crate::q::{MDS_POLYNOMIAL, ORDER, STAGES, t};
use crate::rounds::{self, G};
use crate::schedule::{KeyWords, subkey_pair};
use cipher::consts::U16;
use cipher_glue::block::Blocks;
use cipher_glue::bytes::{le_words, put_le_words};
use cipher_lanes::{ct::barrier64, unroll};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const EACH_NIBBLE: u64 = 0x11 * EACH_BYTE;

/// For each stage and each of its two layers, the tables' algebraic normal form: entry `m` is the
/// coefficient of the product of the input bits set in `m`. Byte `j` of each half serves S-box `j`, with t0 or t2
/// in its low nibble.
static COEFFICIENTS: [[[u64; 16]; 2]; STAGES] = {
    let (mut coefficients, mut i) = ([[[0; 16]; 2]; STAGES], 0);
    while i < STAGES * 2 * 16 * 4 * 16 {
        let (x, sbox, m, layer, stage) = (i % 16, i / 16 % 4, i / 64 % 16, i / 1024 % 2, i / 2048);
        if x & m == x {
            let q = ORDER[stage][sbox];
            let entry = t(q, 2 * layer, x as u8) | t(q, 2 * layer + 1, x as u8) << 4;
            coefficients[stage][layer][m] ^= (entry as u64 * 0x1_0000_0001) << (8 * sbox);
        }
        i += 1;
    }
    coefficients
};

/// The mix and one pair of tables, on the specification's `a` and `b` in the low nibbles.
#[inline(always)]
fn layer(a: u64, b: u64, coefficients: &[u64; 16]) -> u64 {
    let x = a ^ b | (a ^ b >> 1 & (7 * EACH_BYTE) ^ ((a ^ b) & EACH_BYTE) << 3) << 4;
    let mut terms = *coefficients;
    unroll!(for bit in 0..4 {
        let ones = x >> bit & EACH_NIBBLE;
        // Without the barriers LLVM finds a multiplication and some vectors, and both are slower.
        let mask = barrier64(ones << 4).wrapping_sub(ones);
        unroll!(for m in 0..8 {
            if m < 8 >> bit {
                terms[m] = barrier64(terms[2 * m] ^ terms[2 * m + 1] & mask);
            }
        });
    });
    terms[0]
}

/// The S-boxes on two words, each with its own key.
pub(crate) fn sboxes(mut x: u64, [low_key, high_key]: [&KeyWords; 2]) -> u64 {
    const LOW: u64 = 15 * EACH_BYTE;
    for (stage, layers) in COEFFICIENTS.iter().enumerate().skip(low_key.first_stage.into()) {
        let (mut a, mut b) = (x >> 4 & LOW, x & LOW);
        for coefficients in layers {
            x = layer(a, b, coefficients);
            (a, b) = (x & LOW, x >> 4 & LOW);
        }
        if stage < STAGES - 1 {
            x ^= u64::from(low_key.words[stage]) | u64::from(high_key.words[stage]) << 32;
        }
    }
    x
}

/// The MDS matrix on two words. Its entries 5B and EF are 1 + 1/x^2 and 1 + 1/x + 1/x^2.
#[inline]
pub(crate) fn mds(y: u64) -> [u32; 2] {
    let over_x = |y: u64| {
        let odd = y & EACH_BYTE;
        (y ^ odd) >> 1
            ^ barrier64(odd << 8).wrapping_sub(odd)
                & (u64::from(MDS_POLYNOMIAL >> 1 | 0x80) * EACH_BYTE)
    };
    let (once, twice) = (over_x(y), over_x(over_x(y)));
    [0, 32].map(|shift| {
        let [y, once, twice] = [y, once, twice].map(|part| (part >> shift) as u32);
        (0..4).fold(0, |z, diagonal| {
            z ^ (y ^ once & TERMS[diagonal][0] ^ twice & TERMS[diagonal][1])
                .rotate_left(8 * diagonal as u32)
        })
    })
}

/// For each diagonal of the MDS matrix, a mask of the columns whose entry has the term 1/x, and one
/// for the term 1/x^2.
const TERMS: [[u32; 2]; 4] = {
    const MDS: [[u8; 4]; 4] = [
        [1, 0xef, 0x5b, 0x5b],
        [0x5b, 0xef, 0xef, 1],
        [0xef, 0x5b, 1, 0xef],
        [0xef, 1, 0xef, 0x5b],
    ];
    let (mut terms, mut i) = ([[0; 2]; 4], 0);
    while i < 16 {
        let (diagonal, column) = (i / 4, i % 4);
        let (entry, mask) = (MDS[(column + diagonal) % 4][column], 0xff << (8 * column));
        terms[diagonal][0] |= mask * (entry == 0xef) as u32;
        terms[diagonal][1] |= mask * (entry != 1) as u32;
        i += 1;
    }
    terms
};

/// The function h on two words.
fn h(low: u32, high: u32, keys: [&KeyWords; 2]) -> [u32; 2] {
    mds(sboxes(u64::from(low) | u64::from(high) << 32, keys))
}

impl G<u32> for KeyWords {
    #[inline]
    fn g(&self, r0: u32, r1: u32) -> [u32; 2] {
        h(r0, r1.rotate_left(8), [self, self])
    }
}

#[inline(always)]
pub(crate) fn expand(engine: &mut Engine, [even, odd]: &[KeyWords; 2]) {
    for (pair, i) in engine.subkeys.as_chunks_mut().0.iter_mut().zip((0..).step_by(2)) {
        let [a, b] = h(i * 0x0101_0101, (i + 1) * 0x0101_0101, [even, odd]);
        *pair = subkey_pair(a, b);
    }
}

#[inline(always)]
pub(crate) fn crypt<const DECRYPT: bool>(engine: &Engine, blocks: Blocks<'_, U16>) {
    for mut block in blocks {
        let words = rounds::crypt::<_, DECRYPT>(
            &engine.sbox_key,
            &engine.subkeys,
            le_words(block.get_in()),
        );
        put_le_words(block.get_out(), words);
    }
}
