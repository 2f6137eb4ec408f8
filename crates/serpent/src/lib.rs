#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod rounds;
mod sbox;
mod schedule;
mod simd;
mod soft;
mod ternary;

pub use cipher;
pub use cipher_glue::{Backend, InitError, OnBackend, zeroize_stack_after};

/// The rounds and the key schedule, which Sosemanuk shares. They are no cipher on their own.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    pub use crate::rounds::{Lanewise, Layout, Words, add_subkey, round};
    pub use crate::sbox::sbox;
    pub use crate::schedule::{expand, expand_simd, owed_after};
}

use cipher::Array;
use cipher::consts::{U16, U24, U32};
use cipher_glue::block::{BlockEngine, Blocks, Leftovers};
use cipher_glue::{block_cipher, memory::Secret};
use cipher_lanes::{Cpu, HAS_VECTORS, kernel};

/// Serpent. `new` takes a 128-bit key, and `new_from_slice` any of 16 to 32 bytes.
pub struct Serpent(Secret<Engine>);

/// [`Serpent`] with a 128-bit key and no other.
pub struct Serpent128(Secret<Engine>);

/// [`Serpent`] with a 192-bit key, for modes that take only a type's `KeySize`.
pub struct Serpent192(Secret<Engine>);

/// [`Serpent`] with a 256-bit key, for modes that take only a type's `KeySize`.
pub struct Serpent256(Secret<Engine>);

block_cipher! {
    engine: Engine, block_size: U16, batch: U16, wide_batch: U32, name: "Serpent";
    impl for Serpent { key_size: U16, key_lengths: 16..=32 }
    impl for Serpent128 { key_size: U16, key_lengths: 16 }
    impl for Serpent192 { key_size: U24, key_lengths: 24 }
    impl for Serpent256 { key_size: U32, key_lengths: 32 }
}

#[derive(Clone)]
struct Engine {
    subkeys: [[u32; 4]; rounds::ROUNDS + 1],
    /// The subkeys again, on a backend that slices its batches.
    plane_keys: [Option<simd::PlaneKeys>; HAS_VECTORS as usize],
    cpu: Cpu,
}

kernel! {
    fn expand(cpu, engine: &mut Engine, key: &[u8]) { soft: soft::expand, widest: simd::expand }

    fn encrypt_one(cpu, engine: &Engine, block: [u8; 16]) -> [u8; 16] {
        soft: soft::crypt::<false>, simd: simd::one::<_, false>
    }

    fn decrypt_one(cpu, engine: &Engine, block: [u8; 16]) -> [u8; 16] {
        soft: soft::crypt::<true>, simd: simd::one::<_, true>
    }

    fn encrypt_batch(cpu, engine: &Engine, blocks: Blocks<'_, U16>) {
        soft: Engine::one_by_one::<false>, widest: simd::batch::<_, false>
    }

    fn decrypt_batch(cpu, engine: &Engine, blocks: Blocks<'_, U16>) {
        soft: Engine::one_by_one::<true>, widest: simd::batch::<_, true>
    }
}

impl BlockEngine for Engine {
    type BlockSize = U16;

    #[inline]
    fn blank(cpu: Cpu) -> Self {
        Self { subkeys: [[0; 4]; _], plane_keys: [const { None }; _], cpu }
    }

    #[inline]
    fn expand(&mut self, key: &[u8]) {
        expand(self.cpu, self, key);
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline]
    fn block<const DECRYPT: bool>(&self, block: Array<u8, U16>) -> Array<u8, U16> {
        Array((if DECRYPT { decrypt_one } else { encrypt_one })(self.cpu, self, block.0))
    }

    #[inline]
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, U16>) {
        let step = (self.cpu.backend().vector_bytes() / 2).clamp(1, 16);
        Leftovers { step, singles: 1 }.split(
            blocks,
            |blocks| (if DECRYPT { decrypt_batch } else { encrypt_batch })(self.cpu, self, blocks),
            |blocks| self.one_by_one::<DECRYPT>(blocks),
        );
    }
}
