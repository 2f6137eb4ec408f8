#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "bcrypt")]
mod bcrypt;
mod pi;
mod state;

pub use cipher;
pub use cipher_glue::{Backend, InitError, OnBackend, zeroize_stack_after};

use byteorder::{BE, ByteOrder, LE};
use cipher::Array;
use cipher::consts::{U8, U24, U56, U64};
use cipher_glue::block::{BlockEngine, Blocks};
use cipher_glue::{block_cipher, memory::Secret, memory::scrubbed};
use cipher_lanes::{Cpu, MAX_VECTOR_BYTES, Word};
use cipher_tables::{Lookup, PlaneTables, WordCipher, WordTables};
use core::marker::PhantomData;
use state::State;

/// Blowfish. `new` takes a 56-byte key, and `new_from_slice` any of 4 to 56 bytes. For others
/// there is [`new_any_length`](Self::new_any_length).
///
/// `T` is the byte order of the two words of a block. It does not affect the key.
pub struct Blowfish<T: ByteOrder = BE>(Secret<Engine<T>>);

/// Blowfish with little-endian blocks, as some file formats and TrueCrypt have it.
pub type BlowfishLE = Blowfish<LE>;

block_cipher! {
    engine: Engine<T>, block_size: U8, batch: U24, wide_batch: U64,
    name: if Engine::<T>::big_endian() { "Blowfish<BE>" } else { "Blowfish<LE>" };
    impl<T: ByteOrder> for Blowfish<T> { key_size: U56, key_lengths: 4..=56 }
}

impl<T: ByteOrder> Blowfish<T> {
    /// Expands a key of 1 to 72 bytes, as OpenSSL and Botan do.
    ///
    /// The specification allows 4 to 56, and so does `new_from_slice`. Use this for old data whose
    /// key is shorter or longer. For the lengths that both take, they agree.
    ///
    /// ```
    /// use blowfish_simd::{Blowfish, cipher::BlockCipherEncrypt, zeroize_stack_after};
    ///
    /// let mut block = [0; 8].into();
    /// zeroize_stack_after(|| {
    ///     <Blowfish>::new_any_length(&[1, 2, 3]).map(|cipher| cipher.encrypt_block(&mut block))
    /// })?;
    /// assert_eq!(block, 0x986e_27aa_94c4_e65f_u64.to_be_bytes());
    /// # Ok::<(), blowfish_simd::cipher::InvalidLength>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the key is empty, or so long that its end would be ignored.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_any_length(key: &[u8]) -> Result<Self, cipher::InvalidLength> {
        match key.len() {
            1..=72 => Ok(Self::expand(Cpu::best(), key)),
            _ => Err(cipher::InvalidLength),
        }
    }
}

#[derive(Clone)]
struct Engine<T> {
    tables: Tables,
    cpu: Cpu,
    order: PhantomData<T>,
}

#[derive(Clone)]
struct Tables {
    state: State,
    /// The S-boxes again, for a backend with byte permutations. Splitting them for each call would
    /// take half as long as 64 blocks do.
    planes: [Option<PlaneTables>; MAX_VECTOR_BYTES / 64],
}

impl Tables {
    /// Runs the key schedule on the present state.
    fn expand(&mut self, cpu: Cpu, key: &[u8]) {
        self.expand_salted(cpu, key, || 0);
    }

    #[inline(always)]
    fn expand_salted(&mut self, cpu: Cpu, key: &[u8], salt: impl FnMut() -> u32) {
        scrubbed(|| self.state.expand(key, salt));
        self.split(cpu);
    }

    /// Brings the planes up to date with the S-boxes.
    fn split(&mut self, cpu: Cpu) {
        for planes in &mut self.planes {
            PlaneTables::update(planes, cpu, &self.state.s);
        }
    }
}

impl<T: ByteOrder> Engine<T> {
    #[inline(always)]
    fn big_endian() -> bool {
        T::read_u16(&[0, 1]) == 1
    }
}

#[derive(Clone, Copy)]
struct Direction<'a, const DECRYPT: bool> {
    tables: &'a Tables,
    big_endian: bool,
}

impl<'a, const DECRYPT: bool> Direction<'a, DECRYPT> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new<T: ByteOrder>(engine: &'a Engine<T>) -> Self {
        Self { tables: &engine.tables, big_endian: Engine::<T>::big_endian() }
    }
}

impl<const DECRYPT: bool> WordCipher<2> for Direction<'_, DECRYPT> {
    #[inline(always)]
    fn big_endian(&self) -> bool {
        self.big_endian
    }

    #[inline(always)]
    fn tables(&self) -> &WordTables {
        &self.tables.state.s
    }

    #[inline(always)]
    fn planes(&self) -> &PlaneTables {
        self.tables.planes.iter().flatten().next().expect("the key schedule has split the S-boxes")
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn crypt<W: Word, const WAYS: usize>(
        &self,
        states: &mut [[W; 2]; WAYS],
        tables: &impl Lookup<W>,
    ) {
        self.tables.state.crypt::<W, WAYS, DECRYPT>(states, tables);
    }
}

impl<T: ByteOrder> BlockEngine for Engine<T> {
    type BlockSize = U8;

    #[inline]
    fn blank(cpu: Cpu) -> Self {
        let tables = Tables { state: pi::PI.clone(), planes: [const { None }; _] };
        Self { tables, cpu, order: PhantomData }
    }

    #[inline]
    fn expand(&mut self, key: &[u8]) {
        self.tables.expand(self.cpu, key);
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline(always)]
    fn block<const DECRYPT: bool>(&self, block: Array<u8, U8>) -> Array<u8, U8> {
        cipher_tables::block(Direction::<DECRYPT>::new(self), block)
    }

    #[inline]
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, U8>) {
        match blocks.len() {
            1 => self.one_by_one::<DECRYPT>(blocks),
            _ if DECRYPT => decrypt(self.cpu, Direction::new(self), blocks),
            _ => encrypt(self.cpu, Direction::new(self), blocks),
        }
    }
}

#[inline(never)]
fn encrypt(cpu: Cpu, cipher: Direction<false>, blocks: Blocks<'_, U8>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}

#[inline(never)]
fn decrypt(cpu: Cpu, cipher: Direction<true>, blocks: Blocks<'_, U8>) {
    cipher_tables::blocks(cpu, cipher, blocks);
}
