//! From key and nonce to the input block.

use crate::{Key, rounds};
use cipher::array::{Array, ArraySize};
use cipher::consts::{U8, U16, U24, U32};
use cipher::typenum::Unsigned;
use cipher_glue::bytes::{le_words, put_le_words};
use cipher_glue::memory::construct;
use cipher_lanes::Word;

/// How a member of the family loads key and nonce: [`Key256`], [`Key128`] or [`Extended`].
pub trait Variant: sealed::Variant {}

impl<V: sealed::Variant> Variant for V {}

mod sealed {
    pub trait Variant {
        type KeySize: super::ArraySize;
        type NonceSize: super::ArraySize;
        const NAME: &str = "Salsa";
        /// The four words on the diagonal.
        const CONSTANTS: &[u8; 16] = b"expand 32-byte k";
    }
}

/// Salsa20 with a 256-bit key.
pub enum Key256 {}

/// Salsa20 with a 128-bit key. It has constants of its own, so it differs from writing that key twice.
pub enum Key128 {}

/// XSalsa20: a 256-bit key, and a 192-bit nonce whose first 128 bits derive a key with [`hsalsa`].
pub enum Extended {}

impl sealed::Variant for Key256 {
    type KeySize = U32;
    type NonceSize = U8;
}

impl sealed::Variant for Key128 {
    type KeySize = U16;
    type NonceSize = U8;
    const CONSTANTS: &[u8; 16] = b"expand 16-byte k";
}

impl sealed::Variant for Extended {
    type KeySize = U32;
    type NonceSize = U24;
    const NAME: &str = "XSalsa";
}

/// The key's two halves. A 128-bit key is both.
#[derive(Clone)]
pub struct KeyWords(pub(crate) [[u32; 4]; 2]);

impl KeyWords {
    #[inline]
    pub(crate) fn new(key: &[u8]) -> Self {
        Self([le_words(key), le_words(&key[key.len() - 16..])])
    }

    /// The input block, with `n` where nonce and counter go.
    #[inline]
    fn expand<V: Variant>(&self, n: [u32; 4]) -> [u32; 16] {
        input_block(le_words(V::CONSTANTS), self.0, n)
    }

    #[inline]
    fn hsalsa(&self, input: &[u8], double_rounds: usize) -> Self {
        Self(derive_key(self.expand::<Key256>(le_words(input)), double_rounds))
    }
}

/// Lays out the constants, the key's halves, and nonce and counter.
#[inline(always)]
#[rustfmt::skip]
pub(crate) fn input_block<W: Word>(c: [W; 4], [k, l]: [[W; 4]; 2], n: [W; 4]) -> [W; 16] {
    [
        c[0], k[0], k[1], k[2],
        k[3], c[1], n[0], n[1],
        n[2], n[3], c[2], l[0],
        l[1], l[2], l[3], c[3],
    ]
}

/// HSalsa20 on an input block.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn derive_key<W: Word>(input: [W; 16], double_rounds: usize) -> [[W; 4]; 2] {
    let mut states = [input];
    rounds::permute_in_registers(&mut states, double_rounds);
    let [x] = states;
    [[x[0], x[5], x[10], x[15]], [x[6], x[7], x[8], x[9]]]
}

/// HSalsa20 with `R` double rounds: derives a 256-bit key from `key` and a 128-bit input.
#[inline(always)]
pub fn hsalsa<R: Unsigned>(key: &Key, input: &Array<u8, U16>) -> Array<u8, U32> {
    construct(|| {
        let (KeyWords([low, high]), mut derived) =
            (KeyWords::new(key).hsalsa(input, R::USIZE), Key::default());
        put_le_words(&mut derived, low);
        put_le_words(&mut derived[16..], high);
        derived
    })
}

/// The input block of the next keystream block.
pub(crate) struct State(pub(crate) [u32; 16]);

impl State {
    #[inline]
    pub(crate) fn new<V: Variant>(key: &KeyWords, nonce: &[u8], double_rounds: usize) -> Self {
        let (extension, nonce) = nonce.split_at(nonce.len() - 8);
        let [n0, n1] = le_words(nonce);
        Self(match extension {
            [] => key.expand::<V>([n0, n1, 0, 0]),
            _ => key.hsalsa(extension, double_rounds).expand::<V>([n0, n1, 0, 0]),
        })
    }

    #[inline]
    pub(crate) fn position(&self) -> u64 {
        u64::from(self.0[8]) | u64::from(self.0[9]) << 32
    }

    #[inline]
    pub(crate) fn set_position(&mut self, position: u64) {
        [self.0[8], self.0[9]] = [position as u32, (position >> 32) as u32];
    }

    /// The input block at another position.
    #[inline(always)]
    pub(crate) fn at(&self, position: u64) -> [u32; 16] {
        let mut words = self.0;
        [words[8], words[9]] = [position as u32, (position >> 32) as u32];
        words
    }
}
