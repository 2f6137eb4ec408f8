#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod q;
mod rounds;
mod schedule;
mod simd;
mod simd_setup;
mod soft;
mod vartime;

pub use cipher;
pub use cipher_glue::{Backend, InitError, OnBackend, zeroize_stack_after};

use cipher::Array;
use cipher::consts::{U16, U24, U32};
use cipher_glue::block::{BlockEngine, Blocks, Leftovers};
use cipher_glue::{block_cipher, memory::Secret};
use cipher_lanes::{ByteTables, Cpu, HAS_VECTORS, kernel};
use schedule::{KeyWords, Subkeys};

/// Constant-time Twofish. `new` takes a 256-bit key, and `new_from_slice` one of 128, 192 or 256 bits.
pub struct Twofish(Secret<Engine>);

/// [`Twofish`] with a 128-bit key, for modes that take only a type's `KeySize`.
pub struct Twofish128(Secret<Engine>);

/// [`Twofish`] with a 192-bit key, for modes that take only a type's `KeySize`.
pub struct Twofish192(Secret<Engine>);

/// [`Twofish`] with a 256-bit key and no other.
pub struct Twofish256(Secret<Engine>);

/// Twofish that does single blocks with 4 KiB of key-dependent tables, about three times as fast as
/// [`Twofish`]. Batches are the same as that type's.
///
/// **It is not constant-time.** Its addresses depend on key and data, so code that shares a cache
/// with it may learn the key. Choose it only for serial modes, where that is no threat.
pub struct TwofishVartime(Secret<vartime::Engine>);

block_cipher! {
    engine: Engine, block_size: U16, batch: U16, wide_batch: U32, name: "Twofish";
    impl for Twofish { key_size: U32, key_lengths: 16 | 24 | 32 }
    impl for Twofish128 { key_size: U16, key_lengths: 16 }
    impl for Twofish192 { key_size: U24, key_lengths: 24 }
    impl for Twofish256 { key_size: U32, key_lengths: 32 }
}

block_cipher! {
    engine: vartime::Engine, block_size: U16, batch: U16, wide_batch: U32, name: "TwofishVartime";
    impl for TwofishVartime { key_size: U32, key_lengths: 16 | 24 | 32 }
}

#[derive(Clone)]
struct Engine {
    subkeys: Subkeys,
    /// The specification's vector S, which keys the S-boxes.
    sbox_key: KeyWords,
    /// The S-boxes in full, on a vector backend.
    tables: [ByteTables; HAS_VECTORS as usize],
    cpu: Cpu,
}

kernel! {
    fn expand(cpu, engine: &mut Engine, halves: &[KeyWords; 2]) {
        soft: soft::expand, widest: simd_setup::expand
    }

    fn encrypt_few(cpu, engine: &Engine, blocks: Blocks<'_, U16>) {
        soft: soft::crypt::<false>, widest: simd::few::<_, false>
    }

    fn decrypt_few(cpu, engine: &Engine, blocks: Blocks<'_, U16>) {
        soft: soft::crypt::<true>, widest: simd::few::<_, true>
    }

    fn encrypt_batch(cpu, engine: &Engine, blocks: Blocks<'_, U16>) {
        soft: soft::crypt::<false>, widest: simd::batch::<_, false>
    }

    fn decrypt_batch(cpu, engine: &Engine, blocks: Blocks<'_, U16>) {
        soft: soft::crypt::<true>, widest: simd::batch::<_, true>
    }
}

impl Engine {
    /// Runs whole batches, and leaves up to `singles` blocks to `single`.
    #[inline]
    fn batches<const DECRYPT: bool>(
        &self,
        blocks: Blocks<'_, U16>,
        singles: usize,
        single: impl Fn(Blocks<'_, U16>),
    ) {
        let step = (self.cpu.backend().vector_bytes() / 2).max(1);
        let batch = if DECRYPT { decrypt_batch } else { encrypt_batch };
        Leftovers { step, singles: singles.min(step / 2) }.split(
            blocks,
            |blocks| batch(self.cpu, self, blocks),
            single,
        );
    }

    #[inline]
    fn few<const DECRYPT: bool>(&self, blocks: Blocks<'_, U16>) {
        (if DECRYPT { decrypt_few } else { encrypt_few })(self.cpu, self, blocks);
    }
}

impl BlockEngine for Engine {
    type BlockSize = U16;

    #[inline]
    fn blank(cpu: Cpu) -> Self {
        Self {
            subkeys: [0; _],
            sbox_key: KeyWords::default(),
            tables: [ByteTables::default(); _],
            cpu,
        }
    }

    #[inline]
    fn expand(&mut self, key: &[u8]) {
        let halves;
        (halves, self.sbox_key) = schedule::split(key);
        expand(self.cpu, self, &halves);
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline]
    fn block<const DECRYPT: bool>(&self, block: Array<u8, U16>) -> Array<u8, U16> {
        let mut blocks = [block];
        self.few::<DECRYPT>((&mut blocks[..]).into());
        blocks[0]
    }

    #[inline]
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, U16>) {
        self.batches::<DECRYPT>(blocks, simd::FEW, |blocks| self.few::<DECRYPT>(blocks));
    }
}
