//! The P-array and the S-boxes, the rounds on them, and the key schedule, which is made of rounds.

use cipher_lanes::{Word, unroll};
use cipher_tables::{Combine, Lookup, Pipeline, Round, WordTables};

#[derive(Clone)]
pub(crate) struct State {
    pub(crate) s: WordTables,
    pub(crate) p: [u32; 18],
}

#[derive(Clone, Copy)]
struct F;

impl Combine for F {
    #[inline(always)]
    fn combine<W: Word>(self, [a, b, c, d]: [W; 4]) -> W {
        (a.add32(b) ^ c).add32(d)
    }
}

/// A round whose function takes word `source`, and the subkey of the round after it. That goes into
/// the other word while it waits for the look-ups.
#[derive(Clone, Copy)]
struct Step {
    source: usize,
    next_subkey: u32,
}

impl Round<2> for Step {
    #[inline(always)]
    fn indices<W: Word>(self, x: &[W; 2]) -> W {
        x[self.source]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish<W: Word>(self, x: &mut [W; 2], indices: &W, tables: &impl Lookup<W>) {
        let target = &mut x[1 - self.source];
        *target = (*target ^ target.filled(self.next_subkey)).opaque() ^ tables.lookup(indices, F);
    }
}

impl State {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn crypt<W: Word, const WAYS: usize, const DECRYPT: bool>(
        &self,
        states: &mut [[W; 2]; WAYS],
        tables: &impl Lookup<W>,
    ) {
        let p = |i: usize| self.p[if DECRYPT { 17 - i } else { i }];
        let step = |source, round: usize| Step { source, next_subkey: p(round + 1) };
        unroll!(for way in 0..WAYS {
            states[way][0] ^= states[way][0].filled(p(0));
        });
        let mut pipeline = Pipeline::new(states, tables);
        pipeline.begin(states, step(0, 0));
        for pair in 0..8 {
            pipeline.advance(states, step(0, 2 * pair), step(1, 2 * pair + 1));
            pipeline.advance(states, step(1, 2 * pair + 1), step(0, 2 * pair + 2));
        }
        unroll!(for way in 0..WAYS {
            let [left, right] = states[way];
            states[way] = [right ^ right.filled(p(17)), left];
        });
    }

    #[inline(always)]
    pub(crate) fn encrypt(&self, block: [u32; 2]) -> [u32; 2] {
        let mut states = [block];
        self.crypt::<_, 1, false>(&mut states, &self.s);
        states[0]
    }

    /// XORs `key` into the P-array, then replaces the whole state by a chain of encryptions. `salt`
    /// gives a word to XOR into each half of their inputs.
    #[inline(always)]
    pub(crate) fn expand(&mut self, key: &[u8], mut salt: impl FnMut() -> u32) {
        let mut key = words(key);
        self.p.iter_mut().for_each(|subkey| *subkey ^= key());
        let mut block = [0; 2];
        let mut next = |state: &Self| {
            block = state.encrypt([block[0] ^ salt(), block[1] ^ salt()]);
            block
        };
        for i in 0..9 {
            self.p.as_chunks_mut().0[i] = next(self);
        }
        for i in 0..512 {
            self.s.as_flattened_mut().as_chunks_mut().0[i] = next(self);
        }
    }
}

/// The big-endian words of `bytes` repeated without end. Panics if there are none.
#[inline(always)]
pub(crate) fn words(bytes: &[u8]) -> impl FnMut() -> u32 {
    assert!(!bytes.is_empty(), "an empty key or salt");
    let mut rest = bytes;
    move || {
        if let Some((word, after)) = rest.split_first_chunk() {
            rest = if after.is_empty() { bytes } else { after };
            return u32::from_be_bytes(*word);
        }
        (0..4).fold(0, |word, _| {
            let byte = rest[0];
            rest = if rest.len() == 1 { bytes } else { &rest[1..] };
            word << 8 | u32::from(byte)
        })
    }
}
