//! The eight S-boxes as Boolean circuits, on scalars or vectors. The first word holds each nibble's
//! lowest bit.
//!
//! A circuit computes `S(x ^ m) ^ S(m)` for a constant `m`. That maps zero to zero, so it needs no
//! NOT gate, and the subkeys absorb both constants. The circuits come from a randomised search for
//! few gates and little depth. Each line of one is a level of gates.

use cipher_lanes::{Bits, unroll};

/// Calls `function::<_, SBOX>(arguments..)` for the number `sbox`.
///
/// An unoptimised build gives every gate stack of its own. With all eight circuits in one function, that
/// came to 57 KiB on 512-bit vectors.
macro_rules! circuit {
    ($($function:ident)::+, $sbox:expr, $($argument:expr),+) => {
        match $sbox {
            0 => $($function)::+::<_, 0>($($argument),+),
            1 => $($function)::+::<_, 1>($($argument),+),
            2 => $($function)::+::<_, 2>($($argument),+),
            3 => $($function)::+::<_, 3>($($argument),+),
            4 => $($function)::+::<_, 4>($($argument),+),
            5 => $($function)::+::<_, 5>($($argument),+),
            6 => $($function)::+::<_, 6>($($argument),+),
            _ => $($function)::+::<_, 7>($($argument),+),
        }
    };
}

/// The specification's tables, with entry 0 in the top digit.
const TABLES: [u64; 8] = [
    0x38f1a65bed42709c,
    0xfc27905a1be86d34,
    0x86793cafd1e40b52,
    0x0fb8c963d124a75e,
    0x1f83c0b6254a9e7d,
    0xf52b4a9c03e8d671,
    0x72c5846be91fd3a0,
    0x1df0e82b74ca9356,
];

/// The constant `m` of each circuit.
const INPUT_MASKS: [u32; 8] = [13, 6, 8, 9, 5, 13, 6, 0];

#[inline(always)]
const fn entry(sbox: usize, nibble: u32) -> u32 {
    (TABLES[sbox] >> (60 - 4 * nibble)) as u32 & 15
}

/// The words that complement the input of circuit `sbox`, and those that complement its output.
#[inline(always)]
pub(crate) const fn complements(sbox: usize) -> [[u32; 4]; 2] {
    #[inline(always)]
    const fn words(nibble: u32) -> [u32; 4] {
        [(nibble & 1) * !0, (nibble >> 1 & 1) * !0, (nibble >> 2 & 1) * !0, (nibble >> 3) * !0]
    }
    [words(INPUT_MASKS[sbox]), words(entry(sbox, INPUT_MASKS[sbox]))]
}

/// S-box number `sbox`, exactly as the specification has it.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn sbox<W: Bits>(sbox: usize, mut x: [W; 4]) -> [W; 4] {
    let [before, after] = complements(sbox);
    unroll!(for i in 0..4 {
        x[i] = if before[i] == 0 { x[i] } else { !x[i] };
    });
    x = circuit!(forward, sbox, x);
    unroll!(for i in 0..4 {
        x[i] = if after[i] == 0 { x[i] } else { !x[i] };
    });
    x
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn forward<W: Bits, const SBOX: usize>([a, b, c, d]: [W; 4]) -> [W; 4] {
    match SBOX {
        0 => {
            let (t0, t1, t2) = (d & a, d ^ c, a ^ d);
            let (t3, t4, t5) = (t0 ^ b, t2 & b, t2 ^ c);
            let (t6, t7) = (t3 ^ c, t1 ^ t4);
            let (t8, t9) = (t6 & t7, t7 | t5);
            let (t10, t11) = (t8 ^ t5, t9 ^ t3);
            let t12 = t10 ^ t7;
            [t12, t10, t11, t6]
        }
        1 => {
            let (t0, t1) = (a | b, a ^ b);
            let (t2, t3) = (t0 ^ c, t1 | d);
            let (t4, t5) = (t2 ^ d, b ^ t3);
            let (t6, t7, t8) = (t4 ^ t1, t2 ^ t5, t5 & t2);
            let (t9, t10) = (t6 & t7, t6 ^ t8);
            let (t11, t12) = (t9 ^ t5, t7 ^ t10);
            [t11, t10, t4, t12]
        }
        2 => {
            let (t0, t1, t2) = (c & a, c ^ b, d | a);
            let (t3, t4, t5) = (d ^ t0, t2 ^ c, t1 ^ a);
            let (t6, t7, t8) = (t3 ^ t1, !t3 & b, t5 & t4);
            let (t9, t10, t11) = (t7 ^ t4, t8 ^ t3, t7 ^ t5);
            let t12 = t9 ^ t10;
            [t6, t12, t10, t11]
        }
        3 => {
            let (t0, t1, t2) = (a ^ b, d & b, !d & a);
            let (t3, t4, t5, t6) = (t1 ^ c, t2 ^ c, t0 ^ d, t0 & b);
            let (t7, t8) = (!t3 & t4, !t6 & t3);
            let (t9, t10, t11) = (t0 ^ t7, t5 ^ t8, t4 ^ t8);
            let t12 = !t9 & t10;
            let (t13, t14) = (t12 ^ t11, t12 ^ t3);
            [t9, t13, t10, t14]
        }
        4 => {
            let (t0, t1) = (d ^ a, a & d);
            let (t2, t3, t4) = (t0 & b, t1 ^ c, t0 ^ b);
            let (t5, t6, t7, t8) = (t2 ^ t3, t4 & t3, t3 ^ d, t3 | t0);
            let (t9, t10, t11) = (!t6 & t7, t7 & t5, t8 ^ t6);
            let (t12, t13) = (t9 ^ b, t10 ^ t4);
            [t5, t12, t13, t11]
        }
        5 => {
            let (t0, t1) = (b | a, b ^ a);
            let (t2, t3, t4) = (t0 ^ c, t1 & d, t1 ^ d);
            let (t5, t6, t7) = (t2 ^ t3, t2 ^ b, t4 | a);
            let (t8, t9, t10) = (t5 & d, t6 & t5, t6 & t7);
            let (t11, t12, t13) = (t8 ^ t1, t9 ^ t4, t10 ^ d);
            [t5, t11, t12, t13]
        }
        6 => {
            let (t0, t1) = (d & a, d ^ a);
            let (t2, t3) = (t0 ^ c, t1 ^ b);
            let (t4, t5) = (t2 ^ a, t2 ^ b);
            let t6 = t5 | t1;
            let t7 = t4 ^ t6;
            let (t8, t9) = (t2 & t7, t3 | t7);
            let (t10, t11) = (t8 ^ t3, t2 ^ t9);
            let t12 = t10 ^ t7;
            [t12, t5, t10, t11]
        }
        _ => {
            let (t0, t1, t2) = (!b & c, c ^ b, d | c);
            let (t3, t4) = (t0 ^ d, t1 | d);
            let (t5, t6) = (!t3 & a, t4 & a);
            let (t7, t8, t9) = (t5 ^ t1, t6 ^ t2, t6 ^ t3);
            let (t10, t11, t12) = (!t7 & t8, t9 ^ b, !t8 & t7);
            let (t13, t14) = (t10 ^ t3, t12 ^ t3);
            [t13, t11, t14, t7]
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn inverse<W: Bits, const SBOX: usize>([a, b, c, d]: [W; 4]) -> [W; 4] {
    match SBOX {
        0 => {
            let (t0, t1) = (b | a, b ^ a);
            let (t2, t3) = (c ^ t0, t1 | d);
            let (t4, t5) = (t3 ^ a, t2 ^ d);
            let (t6, t7, t8) = (!t2 & t4, t5 ^ t1, t4 ^ t2);
            let (t9, t10) = (t6 ^ t7, t8 | t7);
            let (t11, t12) = (t10 ^ t4, t8 ^ t9);
            [t9, t11, t5, t12]
        }
        1 => {
            let (t0, t1, t2) = (!b & d, b ^ d, d ^ c);
            let (t3, t4, t5) = (t0 ^ a, t1 | a, t1 ^ c);
            let (t6, t7) = (t3 ^ c, t4 ^ t2);
            let (t8, t9) = (t6 & t7, t5 | t7);
            let (t10, t11) = (t8 ^ t5, t9 ^ t3);
            let t12 = t10 ^ t7;
            [t10, t12, t11, t6]
        }
        2 => {
            let (t0, t1) = (c ^ a, d ^ b);
            let t2 = c ^ t1;
            let (t3, t4) = (t2 & b, d | t2);
            let (t5, t6, t7) = (t0 ^ t3, t4 ^ t1, t4 ^ t0);
            let (t8, t9) = (!t5 & t6, t7 & t5);
            let (t10, t11, t12) = (t8 ^ t2, t7 ^ t8, t6 ^ t9);
            [t5, t10, t11, t12]
        }
        3 => {
            let (t0, t1, t2) = (!c & b, c ^ b, !b & a);
            let (t3, t4, t5) = (t0 ^ a, t2 ^ d, t1 ^ d);
            let (t6, t7, t8) = (!d & t3, t5 & t4, b ^ t3);
            let (t9, t10, t11) = (t6 ^ t1, t7 ^ t3, t5 | t6);
            let (t12, t13) = (t4 & t10, t8 ^ t11);
            let t14 = t12 ^ t11;
            [t9, t14, t13, t10]
        }
        4 => {
            let (t0, t1) = (!b & a, !c & a);
            let (t2, t3) = (c ^ t0, t1 | d);
            let (t4, t5, t6) = (t2 ^ b, t3 ^ t2, !t2 & d);
            let (t7, t8) = (a ^ t6, t4 ^ d);
            let (t9, t10) = (t5 & t7, t8 ^ t7);
            let t11 = t4 ^ t9;
            let t12 = t10 & t11;
            let t13 = t12 ^ t7;
            [t11, t5, t13, t10]
        }
        5 => {
            let (t0, t1) = (d & a, c & a);
            let (t2, t3) = (t0 ^ c, t1 | b);
            let (t4, t5, t6) = (t2 ^ d, t2 & b, t3 ^ t2);
            let t7 = t5 ^ a;
            let (t8, t9) = (t4 ^ t7, t6 & t7);
            let (t10, t11) = (t8 ^ b, t9 ^ t8);
            let t12 = t11 & t10;
            let t13 = t12 ^ t7;
            [t10, t11, t13, t6]
        }
        6 => {
            let (t0, t1) = (c ^ a, c & a);
            let (t2, t3) = (t0 & d, t1 ^ b);
            let (t4, t5) = (t2 ^ c, t3 ^ d);
            let (t6, t7) = (t4 ^ t5, t0 ^ t5);
            let (t8, t9) = (t6 & b, t7 | t4);
            let (t10, t11, t12) = (t8 ^ t4, t3 ^ t9, t8 ^ t5);
            [t10, t7, t11, t12]
        }
        _ => {
            let (t0, t1) = (d ^ c, b ^ a);
            let (t2, t3, t4) = (t0 & a, t0 | b, t1 ^ c);
            let (t5, t6) = (t3 & c, t4 ^ t3);
            let (t7, t8) = (t2 | t5, !t6 & t1);
            let (t9, t10, t11) = (!t7 & t4, t7 ^ t6, t8 ^ t0);
            let (t12, t13, t14) = (t9 | t2, t10 ^ d, t10 ^ t9);
            [t12, t13, t14, t11]
        }
    }
}

#[test]
fn circuits_match_the_tables() {
    let every_nibble = [0xaaaa, 0xcccc, 0xf0f0, 0xff00u32];
    for number in 0..8 {
        let output = sbox(number, every_nibble);
        for nibble in 0..16 {
            let got = (0..4).map(|bit| (output[bit] >> nibble & 1) << bit).sum::<u32>();
            assert_eq!(got, entry(number, nibble));
        }
        assert_eq!(
            circuit!(inverse, number, circuit!(forward, number, every_nibble)),
            every_nibble
        );
    }
}
