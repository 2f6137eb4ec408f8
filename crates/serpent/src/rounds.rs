//! The rounds, for any way of holding a 32-bit word of many blocks.

use crate::sbox;
use crate::ternary;
use cipher_lanes::{Bits, Simd, Vector, Word, unroll};

pub(crate) const ROUNDS: usize = 32;

/// The subkeys, and the operations that depend on where a word's bits lie in a `W`, or on its gates.
pub trait Layout<W: Bits>: Sized {
    /// Subkey number `round`, for every block.
    fn subkey(&self, round: usize) -> [W; 4];
    /// Rotates left by `N`.
    fn rotl<const N: u32>(word: W) -> W;
    /// Shifts left by `N`.
    fn shl<const N: u32>(word: W) -> W;

    /// Adds subkey `round` and applies the circuit of S-box `SBOX`, or undoes both. Were that a run-time
    /// value, each round would inline all eight circuits, and LLVM would take minutes to discard seven.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn substitute<const INVERSE: bool, const SBOX: usize>(
        &self,
        round: usize,
        x: [W; 4],
    ) -> [W; 4] {
        in_binary_gates::<W, INVERSE, SBOX>(self, round, x)
    }
}

/// The plain layout: a word in an integer, or in each lane of a vector.
pub struct Words<F>(
    /// Gives the subkeys.
    pub F,
);

impl<W: Word, F: Fn(usize) -> [W; 4]> Layout<W> for Words<F> {
    #[inline(always)]
    fn subkey(&self, round: usize) -> [W; 4] {
        self.0(round)
    }

    #[inline(always)]
    fn rotl<const N: u32>(word: W) -> W {
        word.rotl32(N)
    }

    #[inline(always)]
    fn shl<const N: u32>(word: W) -> W {
        word.shl32(N)
    }
}

/// The plain layout in vectors, with the circuits that suit the backend.
pub struct Lanewise<F>(
    /// Gives the subkeys.
    pub F,
);

impl<V: Vector, F: Fn(usize) -> [V; 4]> Layout<V> for Lanewise<F> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn subkey(&self, round: usize) -> [V; 4] {
        self.0(round)
    }

    #[inline(always)]
    fn rotl<const N: u32>(word: V) -> V {
        word.rotl32(N)
    }

    #[inline(always)]
    fn shl<const N: u32>(word: V) -> V {
        word.shl32(N)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn substitute<const INVERSE: bool, const SBOX: usize>(
        &self,
        round: usize,
        x: [V; 4],
    ) -> [V; 4] {
        if const { !<V::Simd as Simd>::HAS.ternary_logic } {
            in_binary_gates::<V, INVERSE, SBOX>(self, round, x)
        } else if INVERSE {
            ternary::inverse::<_, SBOX>(x, self.subkey(round))
        } else {
            ternary::forward::<_, SBOX>(x, self.subkey(round))
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn in_binary_gates<W: Bits, const INVERSE: bool, const SBOX: usize>(
    layout: &impl Layout<W>,
    round: usize,
    x: [W; 4],
) -> [W; 4] {
    if INVERSE {
        add_subkey(layout, round, sbox::inverse::<_, SBOX>(x))
    } else {
        sbox::forward::<_, SBOX>(add_subkey(layout, round, x))
    }
}

/// The linear transformation.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn linear<W: Bits, L: Layout<W>>([x0, x1, x2, x3]: [W; 4]) -> [W; 4] {
    let (x0, x2) = (L::rotl::<13>(x0), L::rotl::<3>(x2));
    let (x1, x3) = (L::rotl::<1>(x1 ^ x0 ^ x2), L::rotl::<7>(x3 ^ x2 ^ L::shl::<3>(x0)));
    [L::rotl::<5>(x0 ^ x1 ^ x3), x1, L::rotl::<22>(x2 ^ x3 ^ L::shl::<7>(x1)), x3]
}

#[cfg_attr(not(unoptimised), inline(always))]
fn linear_inverse<W: Bits, L: Layout<W>>([x0, x1, x2, x3]: [W; 4]) -> [W; 4] {
    let (x0, x2) = (L::rotl::<27>(x0) ^ x1 ^ x3, L::rotl::<10>(x2) ^ x3 ^ L::shl::<7>(x1));
    let (x1, x3) = (L::rotl::<31>(x1) ^ x0 ^ x2, L::rotl::<25>(x3) ^ x2 ^ L::shl::<3>(x0));
    [L::rotl::<19>(x0), x1, L::rotl::<29>(x2), x3]
}

/// XORs in subkey number `round`.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn add_subkey<W: Bits>(layout: &impl Layout<W>, round: usize, x: [W; 4]) -> [W; 4] {
    let k = layout.subkey(round);
    [x[0] ^ k[0], x[1] ^ k[1], x[2] ^ k[2], x[3] ^ k[3]]
}

/// Round number `8 * pass + SBOX`. The last round has no linear transformation.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn round<W: Bits, L: Layout<W>, const SBOX: usize>(layout: &L, pass: usize, x: &mut [W; 4]) {
    *x = layout.substitute::<false, SBOX>(8 * pass + SBOX, *x);
    if SBOX < 7 || pass < ROUNDS / 8 - 1 {
        *x = linear::<W, L>(*x);
    }
}

/// Undoes the S-box of round `8 * pass + SBOX`, and the linear transformation of the round before.
#[cfg_attr(not(unoptimised), inline(always))]
fn inverse_round<W: Bits, L: Layout<W>, const SBOX: usize>(
    layout: &L,
    pass: usize,
    x: &mut [W; 4],
) {
    *x = layout.substitute::<true, SBOX>(8 * pass + SBOX, *x);
    if SBOX > 0 || pass > 0 {
        *x = linear_inverse::<W, L>(*x);
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn encrypt<W: Bits, L: Layout<W>>(layout: &L, mut x: [W; 4]) -> [W; 4] {
    for pass in 0..ROUNDS / 8 {
        unroll!(for const SBOX in 0..8 {
            round::<W, L, SBOX>(layout, pass, &mut x);
        });
    }
    add_subkey(layout, ROUNDS, x)
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn decrypt<W: Bits, L: Layout<W>>(layout: &L, x: [W; 4]) -> [W; 4] {
    let mut x = add_subkey(layout, ROUNDS, x);
    for pass in (0..ROUNDS / 8).rev() {
        unroll!(for const INDEX in 0..8 {
            inverse_round::<W, L, { 7 - INDEX }>(layout, pass, &mut x);
        });
    }
    x
}
