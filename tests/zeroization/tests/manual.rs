//! No example of the manual leaves a key schedule on the stack.
//!
//! Their keys are fixed, so this cannot compare two runs. It looks for pseudo-random bytes instead, and for
//! Salsa20's state, whose key may be anything. An example therefore keeps long ciphertext on the heap.

use cipher::{KeyInit, KeyIvInit};
use std::collections::HashSet;
use std::hint::black_box;
use std::mem::ManuallyDrop;
use std::process::{ExitCode, Termination};
use zeroization::capture_stack;
use {salsa2012_simd::Salsa20, twofish_simd::Twofish};

/// Each one's location, source and code.
#[allow(clippy::all, unused, reason = "they are linted as doctests")]
const EXAMPLES: &[(&str, &str, fn())] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// The bytes in the shortest fragment that is found. The smallest state, Sosemanuk's, has as many.
const WINDOW_LEN: usize = 48;

/// Addresses have zeros and repeated bytes, and a key such as 0, 1, 2 has repeated differences.
fn is_pseudo_random(window: &[u8]) -> bool {
    let differences = || window.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]));
    window.iter().filter(|&&byte| byte == 0).count() <= 2
        && HashSet::<u8>::from_iter(window.iter().copied()).len() >= 38
        && HashSet::<u8>::from_iter(differences()).len() >= 36
}

fn is_salsa20_state(window: &[u8]) -> bool {
    window.starts_with(b"expa") && window[20..].starts_with(b"nd ") && window[4..20] != [0; 16]
}

/// The number of windows that `example` leaves and that are not literals of its `source`.
fn count_fragments(example: fn(), source: &str) -> usize {
    let is_literal = |bytes: &[u8]| source.contains(&hex::encode(bytes));
    let stack = capture_stack(example);
    let windows = stack.windows(WINDOW_LEN).filter(|window| window[..4] != [0; 4]);
    windows
        .filter(|window| is_salsa20_state(window) || is_pseudo_random(window))
        .filter(|window| !window.chunks(4).any(is_literal))
        .count()
}

#[test]
fn no_example_leaves_a_schedule() {
    assert!(EXAMPLES.len() >= 46, "only {} examples were found", EXAMPLES.len());
    let counts = EXAMPLES.iter().map(|&(name, source, code)| (name, count_fragments(code, source)));
    let failures = Vec::from_iter(counts.filter(|&(_, count)| count > 0));
    assert!(failures.is_empty(), "stack residue: {failures:?}");
}

/// The control: a cipher that is never dropped stays on the stack, as the source of a move does.
#[test]
fn the_scan_finds_a_cipher() {
    let leak_twofish = || _ = black_box(&ManuallyDrop::new(Twofish::new(&[0x42; 32].into())));
    let leak_salsa20 =
        || _ = black_box(&ManuallyDrop::new(Salsa20::new(&[0x42; 32].into(), &[0; 8].into())));
    assert_ne!(count_fragments(leak_twofish, ""), 0);
    assert_ne!(count_fragments(leak_salsa20, ""), 0);
}
