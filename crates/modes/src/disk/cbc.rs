//! CBC over sectors, each a chain of its own.

use super::transpose::{LINE, Queue, ROW, ROW_PITCH, load_tile, store_tile};
use super::{SectorMode, sealed};
use crate::Error;
use crate::backend::{Choice, ChooseBackend, backend_methods};
use crate::cbc::decrypt_sectors;
use crate::engine::{Direction, Ecb, Encrypting, Engine, Job, ecb};
use crate::xor::xor_blocks;
use cipher::array::{Array, ArraySize};
use cipher::typenum::Unsigned;
use cipher::{Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockSizeUser, KeyInit};
use cipher_glue::block::{Blocks, BlocksExt};
use cipher_glue::memory::{Secret, try_construct};
use cipher_lanes::{Aligned, Cpu};
use core::{fmt, slice};

/// CBC for a [`Disk`](super::Disk), in which each sector is a message of its own.
///
/// Encryption runs sectors side by side, so it is fastest on 128 or more in a call, or 256 with a
/// cipher that has 64-bit blocks.
#[derive(Clone)]
pub struct Cbc<C> {
    cipher: C,
    choice: Choice,
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> Cbc<C> {
    /// Takes a cipher that already has its key.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(mut cipher: C) -> Self {
        cipher_glue::consume!(construct, cipher => Self { cipher, choice: Choice::default() })
    }

    /// Sets the cipher up with `key`.
    ///
    /// # Errors
    ///
    /// If the cipher takes no key of that length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_from_slice(key: &[u8]) -> Result<Self, Error>
    where
        C: KeyInit,
    {
        try_construct(|| {
            C::new_from_slice(key).map(Self::new).map_err(|_| Error::KeyLength(key.len()))
        })
    }
}

/// Encrypts one sector for each of `chains`, which start as the IVs, `width` sectors side by side.
///
/// The sectors wait in a queue. Those at its front have one line of 64 bytes encrypted, and go to
/// the back. So every call of the cipher but the last few is full, whatever the number of sectors.
///
/// ```text
/// while lines are left:
///     tile = the next line of each of the first `width` sectors, a sector to a column
///     previous = those sectors' chains
///     for each row of the tile:
///         row = E(row ^ previous)
///         previous = row
///     their chains = previous
///     write the tile back, and move those sectors and their chains to the back
/// ```
#[inline(never)]
fn encrypt_sectors<N: ArraySize, const TILE: usize>(
    cpu: Cpu,
    ecb: Ecb<'_, N>,
    width: usize,
    chains: &mut [Array<u8, N>],
    mut data: Blocks<'_, N>,
) {
    let total = data.input().len();
    let mut queue =
        Queue { block_len: N::USIZE, sector_len: total / chains.len(), total, offset: 0 };
    let mut tile = Secret::new(Aligned([0; TILE]));
    let (tile, mut lines_left) = (&mut tile.0, total / LINE);
    while lines_left > 0 {
        let count = width.min(lines_left);
        load_tile(cpu, &queue, count, data.input(), tile);
        let mut previous = &chains[..count];
        for row in tile.as_chunks_mut::<ROW_PITCH>().0 {
            let row = &mut Array::slice_as_chunks_mut(row).0[..count];
            xor_blocks(cpu, row.into(), previous);
            ecb(row.into());
            previous = row;
        }
        let last_row = &Array::slice_as_chunks(&tile[TILE - ROW_PITCH..]).0[..count];
        let waiting = chains.len() - count;
        Array::slice_as_flattened_mut(chains).copy_within(count * N::USIZE.., 0);
        chains[waiting..].clone_from_slice(last_row);
        store_tile(cpu, &mut queue, count, tile, data.output());
        lines_left -= count;
    }
}

/// Encrypts one sector for each of `ivs`, a block at a time. On a microcontroller the cipher gains
/// nothing from blocks side by side, and the tile would only cost flash and stack.
fn encrypt_serially<N: ArraySize>(
    cpu: Cpu,
    ecb: Ecb<'_, N>,
    ivs: &mut [Array<u8, N>],
    mut data: Blocks<'_, N>,
) {
    let sector_len = data.len() / ivs.len();
    for iv in ivs {
        for _ in 0..sector_len {
            let mut block = data.take_up_to(1);
            xor_blocks(cpu, block.reborrow(), slice::from_ref(iv));
            ecb(block.get_out().into());
            iv.copy_from_slice(block.output());
        }
    }
}

/// Rounds a number of blocks down to whole groups of the cipher's backend, if that leaves at least two.
struct WholeGroups<'a>(&'a mut usize);

impl<N: ArraySize> Job<N> for WholeGroups<'_> {
    #[inline(always)]
    fn run<E: Engine<N>>(self, _: &E) {
        let group = E::ParBlocksSize::USIZE;
        if *self.0 >= 2 * group {
            *self.0 -= *self.0 % group;
        }
    }
}

impl<C> ChooseBackend for Cbc<C> {
    backend_methods!(choice);
}

impl<C: BlockSizeUser> BlockSizeUser for Cbc<C> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> SectorMode for Cbc<C> {}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> sealed::Sectors for Cbc<C> {
    fn sectors<const DECRYPT: bool>(&self, ivs: &mut [Block<C>], data: Blocks<'_, C::BlockSize>) {
        let (cpu, ecb) = (self.choice.cpu(), &ecb::<DECRYPT, C>(&self.cipher));
        if DECRYPT {
            return decrypt_sectors(cpu, ecb, ivs, data);
        }
        if cfg!(all(target_os = "none", target_arch = "arm")) {
            return encrypt_serially(cpu, ecb, ivs, data);
        }
        let mut width = ivs.len().min(ROW / C::block_size());
        Encrypting(&self.cipher).run(WholeGroups(&mut width));
        // The tile has a row for each block of a line.
        if C::block_size() == 8 {
            encrypt_sectors::<_, { 8 * ROW_PITCH }>(cpu, ecb, width, ivs, data);
        } else {
            encrypt_sectors::<_, { 4 * ROW_PITCH }>(cpu, ecb, width, ivs, data);
        }
    }
}

impl<C> fmt::Debug for Cbc<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cbc { ... }")
    }
}

#[cfg(feature = "zeroize")]
impl<C: cipher::zeroize::ZeroizeOnDrop> cipher::zeroize::ZeroizeOnDrop for Cbc<C> {}
