//! XTS, as in IEEE 1619 and NIST SP 800-38E.
//!
//! [`Xts`] returns errors, and works in a [`Disk`](crate::disk::Disk). [`Xts128`] has the interface
//! of the `xts-mode` crate. They run the same code.

mod area;
mod masks;
mod unit;

pub use area::{Xts128, get_tweak_default};

use crate::Error;
use crate::backend::{Choice, ChooseBackend, backend_methods};
use crate::disk::{SectorMode, sealed};
use crate::engine::{Decrypting, Direction, Encrypting, ecb};
use cipher::consts::U16;
use cipher::{Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockSizeUser, InOutBuf, KeyInit};
use cipher_glue::block::Blocks;
use cipher_glue::memory::{construct, try_construct};
use core::fmt;

/// XTS with ciphertext stealing, over a cipher with 128-bit blocks.
///
/// Each call takes one data unit, of 16 bytes to 16 MiB, and its tweak before encryption: by
/// convention the unit's number, little-endian. The data has to wait while the tweak is encrypted,
/// which for one short unit doubles the time. A [`Disk`](crate::disk::Disk) encrypts many sectors'
/// tweaks at once.
///
/// ```
/// use modes_simd::{Xts, cipher::KeyInit};
/// use serpent_simd::Serpent256;
///
/// let xts = Xts::new(Serpent256::new(&[1; 32].into()), Serpent256::new(&[2; 32].into()));
/// let tweak = 5u128.to_le_bytes();
/// let mut unit = *b"sixteen bytes, or more";
/// xts.encrypt(&tweak, &mut unit)?;
/// xts.decrypt(&tweak, &mut unit)?;
/// assert_eq!(&unit, b"sixteen bytes, or more");
/// # Ok::<(), modes_simd::Error>(())
/// ```
pub struct Xts<C> {
    data: C,
    tweak: C,
    choice: Choice,
}

/// The standard's limit of 2^20 blocks.
const LONGEST_UNIT: u64 = 16 << 20;

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Xts<C> {
    /// Takes the cipher for the data and then that for the tweak. Their keys should be independent.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(mut data: C, mut tweak: C) -> Self {
        cipher_glue::consume!(construct, data, tweak => Self { data, tweak, choice: Choice::default() })
    }

    /// Takes the data key followed by a tweak key of the same length.
    ///
    /// # Errors
    ///
    /// If the cipher takes no key of half that length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_from_slice(key: &[u8]) -> Result<Self, Error>
    where
        C: KeyInit,
    {
        let (data, tweak) = key.split_at(key.len() / 2);
        try_construct(|| match (C::new_from_slice(data), C::new_from_slice(tweak)) {
            (Ok(data), Ok(tweak)) if key.len().is_multiple_of(2) => {
                Ok(Self { data, tweak, choice: Choice::default() })
            }
            _ => Err(Error::KeyLength(key.len())),
        })
    }

    /// Encrypts a data unit in place.
    ///
    /// # Errors
    ///
    /// If it has under 16 bytes or over 16 MiB.
    pub fn encrypt(&self, tweak: &[u8; 16], data: &mut [u8]) -> Result<(), Error> {
        self.encrypt_inout(tweak, data.into())
    }

    /// Decrypts a data unit in place.
    ///
    /// # Errors
    ///
    /// If it has under 16 bytes or over 16 MiB.
    pub fn decrypt(&self, tweak: &[u8; 16], data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_inout(tweak, data.into())
    }

    /// Encrypts a data unit, in place or from one buffer to another.
    ///
    /// # Errors
    ///
    /// If it has under 16 bytes or over 16 MiB.
    #[inline]
    pub fn encrypt_inout(&self, tweak: &[u8; 16], data: InOutBuf<'_, '_, u8>) -> Result<(), Error> {
        self.unit(Encrypting(&self.data), tweak, data)
    }

    /// Decrypts a data unit, in place or from one buffer to another.
    ///
    /// # Errors
    ///
    /// If it has under 16 bytes or over 16 MiB.
    #[inline]
    pub fn decrypt_inout(&self, tweak: &[u8; 16], data: InOutBuf<'_, '_, u8>) -> Result<(), Error> {
        self.unit(Decrypting(&self.data), tweak, data)
    }

    #[inline]
    fn unit(
        &self,
        cipher: impl Direction<U16>,
        tweak: &[u8; 16],
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), Error> {
        if !(16..=LONGEST_UNIT).contains(&(data.len() as u64)) {
            return Err(Error::UnitLength(data.len()));
        }
        unit::unit(self.choice, cipher, &self.tweak, tweak, data);
        Ok(())
    }
}

impl<C: Clone> Clone for Xts<C> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clone(&self) -> Self {
        construct(|| Self {
            data: self.data.clone(),
            tweak: self.tweak.clone(),
            choice: self.choice,
        })
    }
}

impl<C> BlockSizeUser for Xts<C> {
    type BlockSize = U16;
}

impl<C> ChooseBackend for Xts<C> {
    backend_methods!(choice);
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> SectorMode for Xts<C> {}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> sealed::Sectors for Xts<C> {
    fn sectors<const DECRYPT: bool>(&self, ivs: &mut [Block<Self>], data: Blocks<'_, U16>) {
        self.tweak.encrypt_blocks(ivs);
        unit::sectors(self.choice.cpu(), &ecb::<DECRYPT, C>(&self.data), ivs, data);
    }
}

impl<C> fmt::Debug for Xts<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Xts { ... }")
    }
}

#[cfg(feature = "zeroize")]
impl<C: cipher::zeroize::ZeroizeOnDrop> cipher::zeroize::ZeroizeOnDrop for Xts<C> {}
