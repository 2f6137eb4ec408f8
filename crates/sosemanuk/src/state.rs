//! The state, its set-up from an IV, and the steps that every backend shares.

use cipher_glue::bytes::le_words;
use cipher_lanes::{Word, unroll};
use serpent_simd::hazmat::{Layout, Words, add_subkey, owed_after, round, sbox};

/// The 25 subkeys of Serpent24.
pub(crate) type Subkeys = [[u32; 4]; 25];

#[derive(Default)]
pub(crate) struct State {
    /// The LFSR, oldest word first.
    pub(crate) s: [u32; 10],
    pub(crate) fsm: Fsm,
}

/// The finite state machine's registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fsm<W = u32> {
    pub(crate) r1: W,
    pub(crate) r2: W,
}

/// The specification's `Trans` multiplies, and then rotates left.
pub(crate) const TRANS_FACTOR: u32 = 0x5465_5307;
pub(crate) const TRANS_ROTATION: u32 = 7;

#[inline(always)]
pub(crate) fn trans<W: Word>(r1: W) -> W {
    let product = r1.mul32(r1.filled(TRANS_FACTOR));
    // On a vector, LLVM would make the rotation's left shift a second multiplication.
    if size_of::<W>() > 4 { product.opaque() } else { product }.rotl32(TRANS_ROTATION)
}

impl<W: Word> Fsm<W> {
    /// One step, given the LFSR's words 1 and 8.
    #[inline(always)]
    pub(crate) fn step(&mut self, s1: W, s8: W) {
        self.step_choosing(s1 ^ s8, s1);
    }

    /// One step, given the word that it adds if R1 is odd, and the one if it is even.
    #[inline(always)]
    pub(crate) fn step_choosing(&mut self, odd: W, even: W) {
        let Self { r1, r2 } = *self;
        self.r1 = r2.add32(r1.select_by_low_bit(odd, even));
        self.r2 = trans(r1);
    }
}

/// The FSM's output, given the LFSR's word 9.
#[inline(always)]
pub(crate) fn fsm_output<W: Word>(s9: W, r1: W, r2: W) -> W {
    s9.add32(r1) ^ r2
}

/// The specification's `Serpent1`, on four outputs of the FSM.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn serpent1<W: Word>(f: [W; 4]) -> [W; 4] {
    sbox(2, f)
}

/// Serpent24's results after rounds 12, 18 and 24, arranged as the LFSR's words and R1 and R2.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn inject<W: Word>(layout: &impl Layout<W>, mut x: [W; 4]) -> ([W; 10], [W; 2]) {
    let (mut y12, mut y18) = (x, x);
    for pass in 0..3 {
        unroll!(for const SBOX in 0..8 {
            round::<_, _, SBOX>(layout, pass, &mut x);
            if SBOX == 3 && pass == 1 {
                y12 = x;
            } else if SBOX == 1 {
                y18 = x;
            }
        });
    }
    unroll!(for i in 0..4 {
        y12[i] ^= x[i].filled(owed_after(11)[i]);
        y18[i] ^= x[i].filled(owed_after(17)[i]);
    });
    let y24 = add_subkey(layout, 24, x);
    (
        [y24[3], y24[2], y24[1], y24[0], y18[1], y18[3], y12[3], y12[2], y12[1], y12[0]],
        [y18[0], y18[2]],
    )
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn start(state: &mut State, subkeys: &Subkeys, iv: &[u8; 16]) {
    let (s, [r1, r2]) = inject(&Words(|round: usize| subkeys[round]), le_words(iv));
    (state.s, state.fsm) = (s, Fsm { r1, r2 });
}
