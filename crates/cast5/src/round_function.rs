//! The three round functions (RFC 2144, section 2.2), on scalars or vectors.

use crate::round_sboxes::ROUND_SBOXES;
use cipher_lanes::Word;
use cipher_tables::{Combine, Lookup, PlaneTables};

/// `ROUND_SBOXES` for a backend with byte permutations.
pub static ROUND_PLANES: PlaneTables = PlaneTables::of_constant(&ROUND_SBOXES);

/// The subkeys of one round.
#[derive(Clone, Copy, Default)]
pub struct Subkey {
    /// The specification's Km.
    mask: u32,
    /// The specification's Kr, plus 16. That brings the two bytes that the sum needs first to the
    /// low end, where they are quickest to extract.
    rotation: u32,
}

impl Subkey {
    /// Takes Km, and Kr in the low five bits of `rotation`.
    #[inline(always)]
    pub fn new(mask: u32, rotation: u32) -> Self {
        Self { mask, rotation: (rotation ^ 16) % 32 }
    }
}

/// The three operations take turns through a round function, which starts at number `kind`.
#[inline(always)]
fn operation<W: Word>(number: usize, a: W, b: W) -> W {
    match number % 3 {
        0 => a.add32(b),
        1 => a ^ b,
        _ => a.sub32(b),
    }
}

impl Combine for F {
    #[inline(always)]
    fn combine<W: Word>(self, [c, d, a, b]: [W; 4]) -> W {
        operation(self.kind, operation(self.kind + 2, operation(self.kind + 1, a, b), c), d)
    }
}

/// The round function of type `kind + 1`, with its subkeys.
#[derive(Clone, Copy)]
pub struct F {
    /// From 0 to 2.
    pub kind: usize,
    /// The subkeys.
    pub subkey: Subkey,
}

impl F {
    /// The first part: the specification's I, rotated by 16 more.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn indices<W: Word>(self, x: W) -> W {
        operation(self.kind, x.filled(self.subkey.mask), x).rotl32(self.subkey.rotation % 32)
    }

    /// The second part, given a form of `ROUND_SBOXES`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lookup<W: Word>(self, indices: &W, tables: &impl Lookup<W>) -> W {
        tables.lookup(indices, self)
    }
}
