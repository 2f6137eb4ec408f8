//! Looking the bytes of words up in tables of words, by their addresses.

use cipher_lanes::{Register, Simd, Vector, Word, repeat, unroll};

/// Four tables, one for each byte of a word, highest first.
pub type WordTables = [[u32; 256]; 4];

/// How a cipher makes one word of the four entries.
pub trait Combine: Copy {
    /// Takes the entries in the order of the tables.
    fn combine<W: Word>(self, entries: [W; 4]) -> W;
}

/// The tables of a cipher, in a form that the words `W` can index.
pub trait Lookup<W: Word> {
    /// Puts `indices` in the `slot` from which [`lookup`](Self::lookup) will read them. That may be
    /// memory, so other work should come between the two calls.
    #[inline(always)]
    fn queue(indices: W, slot: &mut W) {
        *slot = indices;
    }

    /// Looks each byte of each word up in its table, and combines the entries.
    fn lookup(&self, slot: &W, function: impl Combine) -> W;
}

impl Lookup<u32> for WordTables {
    #[inline(always)]
    fn lookup(&self, slot: &u32, function: impl Combine) -> u32 {
        // In a build with gathers, LLVM would put several blocks in a vector, at under half the speed.
        let scalar = |word: u32| if cfg!(target_feature = "avx2") { word.opaque() } else { word };
        let indices = scalar(*slot);
        let entry = |i: usize| self[i][usize::from((indices >> (24 - 8 * i)) as u8)];
        scalar(function.combine([entry(0), entry(1), entry(2), entry(3)]))
    }
}

/// Look-ups for a vector: scalar code reads the indices back from memory, and loads each entry straight
/// into its lane. On Zen 3 that takes about 2.4 cycles a word, where gathers take 5.
pub(crate) struct IntoLanes<'a>(pub &'a WordTables);

impl<V: Register> Lookup<V> for IntoLanes<'_> {
    #[inline(always)]
    fn queue(indices: V, slot: &mut V) {
        indices.spill(slot);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn lookup(&self, slot: &V, function: impl Combine) -> V {
        let (s, tables) = (slot.simd(), self.0);
        let entry = |i: usize, index: u32| tables[i][usize::from(index as u8)];
        let load = <V::Simd as Simd>::V128::load;
        let mut results: [_; 4] = repeat(load(s, &[0u32; 4]));
        unroll!(for segment in 0..4 {
            if segment < V::SEGMENTS {
                let [mut a, mut b, mut c, mut d] = [[0; 4]; 4];
                unroll!(for lane in 0..4 {
                    let word = V::reload_word(slot, 4 * segment + lane);
                    (c[lane], d[lane]) = (entry(2, word >> 8), entry(3, word));
                    // One shift for both bytes is an operation less.
                    let high = (word >> 16).opaque();
                    (a[lane], b[lane]) = (entry(0, high >> 8), entry(1, high));
                });
                results[segment] =
                    function.combine([load(s, &a), load(s, &b), load(s, &c), load(s, &d)]).opaque();
            }
        });
        V::join(&results)
    }
}
