//! Runs of disk sectors, with the conventions of Linux's dm-crypt.
//!
//! A cipher specification such as `serpent-cbc-essiv:sha256` names a cipher, a mode and an IV:
//!
//! ```
//! use modes_simd::disk::{Cbc, Disk, Essiv};
//! use {serpent_simd::Serpent, sha2::Sha256};
//!
//! let (key, mut sectors) = ([9; 16], vec![0; 100 * 4096]);
//! modes_simd::zeroize_stack_after(|| {
//!     let iv = Essiv::<Serpent>::new::<Sha256>(&key)?;
//!     let disk = Disk::new(Cbc::<Serpent>::new_from_slice(&key)?, iv, 4096)?;
//!     disk.encrypt(0, &mut sectors)
//! })?;
//! # Ok::<(), modes_simd::Error>(())
//! ```

mod cbc;
mod dynamic;
mod ecb;
mod iv;
mod transpose;

pub use cbc::Cbc;
pub use dynamic::DiskCipher;
pub use ecb::Ecb;
pub use iv::{Benbi, Essiv, Null, Plain, Plain64, SectorIv};

use crate::{Backend, ChooseBackend, Error, InitError};
use cipher::array::ArraySize;
use cipher::{Block, BlockSizeUser, InOutBuf};
use cipher_glue::block::BlocksExt;
use cipher_glue::memory::{SCRATCH_BYTES, Secret, with_scratch};
use core::fmt;

/// A mode that a [`Disk`] can run: [`Xts`](crate::Xts), [`Lrw`](crate::Lrw), [`Cbc`] or [`Ecb`]. No
/// other type can implement this trait.
pub trait SectorMode: BlockSizeUser + sealed::Sectors {}

pub(crate) mod sealed {
    use cipher::{Block, BlockSizeUser};
    use cipher_glue::block::Blocks;

    /// What a [`SectorMode`](super::SectorMode) does, out of other crates' reach.
    pub trait Sectors: BlockSizeUser {
        /// Processes a sector of equal length for each of `ivs`, which it may overwrite.
        fn sectors<const DECRYPT: bool>(
            &self,
            ivs: &mut [Block<Self>],
            data: Blocks<'_, Self::BlockSize>,
        );
    }
}

/// How many of the `left` sectors to take as one group, whose IVs are made together.
///
/// A group fills the cipher's widest kernel with one block from each sector. Leftovers join the
/// last full group, where they leave no lane of CBC encryption empty.
#[inline]
pub(crate) fn group_len<N: ArraySize>(left: usize) -> usize {
    const { assert!(2 * transpose::ROW <= SCRATCH_BYTES) };
    let full = transpose::ROW / N::USIZE;
    if left < 2 * full { left } else { full }
}

/// An encrypted disk: a mode, the source of its IVs, and a sector size.
///
/// Sector numbers count sectors of that size, from the start of the encrypted data. To choose the
/// cipher or the mode at run time, hold the disk as a [`DiskCipher`].
#[derive(Clone)]
pub struct Disk<M, I>(Secret<Parts<M, I>>);

#[derive(Clone)]
struct Parts<M, I> {
    mode: M,
    iv: I,
    sector_size: usize,
    /// How far the number in the IV moves from one sector to the next.
    iv_step: u64,
    /// dm-crypt's `iv_offset`, in whole sectors.
    skipped_sectors: u64,
}

impl<M: SectorMode, I: SectorIv<M::BlockSize>> Disk<M, I> {
    /// A disk whose IVs count 512-byte units whatever the sector size, as dm-crypt's do by default.
    ///
    /// # Errors
    ///
    /// If `sector_size` is not a power of two from 512 to 65536.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(mut mode: M, mut iv: I, sector_size: usize) -> Result<Self, Error> {
        const {
            assert!(
                matches!(size_of::<Block<M>>(), 8 | 16),
                "sectors need blocks of 64 or 128 bits"
            )
        };
        if !sector_size.is_power_of_two() || !(512..=65536).contains(&(sector_size as u64)) {
            return Err(Error::SectorSize(sector_size));
        }
        let iv_step = sector_size as u64 / 512;
        Ok(cipher_glue::consume!(construct, mode, iv => {
            Self(Secret::new(Parts { mode, iv, sector_size, iv_step, skipped_sectors: 0 }))
        }))
    }

    /// The bytes in a sector.
    pub fn sector_size(&self) -> usize {
        self.0.sector_size
    }

    /// Makes the IVs count whole sectors: dm-crypt's option of the same name. LUKS2 never sets it,
    /// whatever its sector size.
    #[must_use]
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn iv_large_sectors(mut self) -> Self {
        self.0.iv_step = 1;
        cipher_glue::consume!(self)
    }

    /// Sets dm-crypt's `iv_offset`, which cryptsetup calls `--skip`: sector 0 then gets the IV of the
    /// sector that lies `offset` units of **512 bytes** into a disk. The unit is the same for every
    /// sector size, and with [`iv_large_sectors`](Self::iv_large_sectors).
    ///
    /// # Errors
    ///
    /// If that is not a whole number of sectors, which dm-crypt refuses too.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn iv_offset(mut self, offset: u64) -> Result<Self, Error> {
        let units_per_sector = self.0.sector_size as u64 / 512;
        if !offset.is_multiple_of(units_per_sector) {
            return Err(Error::IvOffset { offset, sector_size: self.0.sector_size });
        }
        self.0.skipped_sectors = offset / units_per_sector;
        Ok(cipher_glue::consume!(self))
    }

    /// Encrypts consecutive sectors in place.
    ///
    /// # Errors
    ///
    /// If `data` is not whole sectors, or the number in the last IV would not fit 64 bits.
    pub fn encrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        self.run::<false>(first_sector, data.into())
    }

    /// Decrypts consecutive sectors in place.
    ///
    /// # Errors
    ///
    /// If `data` is not whole sectors, or the number in the last IV would not fit 64 bits.
    pub fn decrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        self.run::<true>(first_sector, data.into())
    }

    /// Encrypts consecutive sectors, in place or from one buffer to another.
    ///
    /// # Errors
    ///
    /// If `data` is not whole sectors, or the number in the last IV would not fit 64 bits.
    pub fn encrypt_inout(
        &self,
        first_sector: u64,
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), Error> {
        self.run::<false>(first_sector, data)
    }

    /// Decrypts consecutive sectors, in place or from one buffer to another.
    ///
    /// # Errors
    ///
    /// If `data` is not whole sectors, or the number in the last IV would not fit 64 bits.
    pub fn decrypt_inout(
        &self,
        first_sector: u64,
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), Error> {
        self.run::<true>(first_sector, data)
    }

    pub(crate) fn check(&self, first_sector: u64, len: usize) -> Result<(), Error> {
        if !len.is_multiple_of(self.0.sector_size) {
            return Err(Error::Partial { len, unit: self.0.sector_size });
        }
        let last = first_sector.checked_add((len / self.0.sector_size).saturating_sub(1) as u64);
        last.and_then(|last| last.checked_add(self.0.skipped_sectors)?.checked_mul(self.0.iv_step))
            .map(drop)
            .ok_or(Error::SectorNumber)
    }

    pub(crate) fn run<const DECRYPT: bool>(
        &self,
        first_sector: u64,
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), Error> {
        self.check(first_sector, data.len())?;
        let first_sector = first_sector + self.0.skipped_sectors;
        let (sectors, mut done) = (data.len() / self.0.sector_size, 0);
        let (mut blocks, _) = data.into_chunks();
        while done < sectors {
            let count = group_len::<M::BlockSize>(sectors - done);
            with_scratch(count, |ivs| {
                self.0.iv.fill((first_sector + done as u64) * self.0.iv_step, self.0.iv_step, ivs);
                self.0.mode.sectors::<DECRYPT>(
                    ivs,
                    blocks.take_up_to(count * self.0.sector_size / M::block_size()),
                );
            });
            done += count;
        }
        Ok(())
    }
}

impl<M: fmt::Debug, I: fmt::Debug> fmt::Debug for Disk<M, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { mode, iv, sector_size, .. } = &*self.0;
        write!(f, "Disk {{ {mode:?}, {iv:?}, {sector_size} bytes a sector }}")
    }
}

impl<M: ChooseBackend, I> ChooseBackend for Disk<M, I> {
    fn backend(&self) -> Backend {
        self.0.mode.backend()
    }

    fn set_backend(&mut self, backend: Backend) -> Result<(), InitError> {
        self.0.mode.set_backend(backend)
    }
}

#[cfg(feature = "zeroize")]
impl<M: cipher::zeroize::ZeroizeOnDrop, I: cipher::zeroize::ZeroizeOnDrop>
    cipher::zeroize::ZeroizeOnDrop for Disk<M, I>
{
}
