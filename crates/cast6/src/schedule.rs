//! The key schedule (RFC 2612, section 2.4).

use cast5_simd::hazmat::{F, ROUND_SBOXES, Subkey};
use cipher_glue::bytes::padded_words;
use cipher_lanes::unroll;

/// The subkeys of the twelve quad-rounds.
pub(crate) type Subkeys = [[Subkey; 4]; 12];

/// Fills `subkeys` from a `key` of big-endian words.
pub(crate) fn expand_be(subkeys: &mut Subkeys, key: &[u8]) {
    expand(subkeys, padded_words(key, 0).map(u32::swap_bytes));
}

/// Fills `subkeys` from a `key` of little-endian words.
pub(crate) fn expand_le(subkeys: &mut Subkeys, key: &[u8]) {
    expand(subkeys, padded_words(key, 0));
}

#[cfg_attr(not(unoptimised), inline(always))]
fn expand(subkeys: &mut Subkeys, mut k: [u32; 8]) {
    let (mut mask, mut rotation) = (0x5a82_7999u32, 19);
    for quad in subkeys {
        for _ in 0..2 {
            // One of the specification's "octaves".
            unroll!(for i in 0..8 {
                let f = F { kind: i % 3, subkey: Subkey::new(mask, rotation) };
                k[(14 - i) % 8] ^= f.lookup(&f.indices(k[7 - i]), &ROUND_SBOXES);
                (mask, rotation) = (mask.wrapping_add(0x6ed9_eba1), rotation + 17);
            });
        }
        unroll!(for i in 0..4 {
            quad[i] = Subkey::new(k[7 - 2 * i], k[2 * i]);
        });
    }
}
