//! ECB over sectors.

use super::{SectorMode, sealed};
use crate::Error;
use crate::engine::ecb;
use cipher::{Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockSizeUser, KeyInit};
use cipher_glue::block::Blocks;
use cipher_glue::memory::try_construct;
use core::fmt;

/// ECB for a [`Disk`](super::Disk). It ignores the IVs, so pair it with [`Null`](super::Null).
///
/// Equal blocks of plaintext give equal blocks of ciphertext, all over the disk. Use it only to
/// read disks that already exist.
#[derive(Clone)]
pub struct Ecb<C>(C);

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> Ecb<C> {
    /// Takes a cipher that already has its key.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(mut cipher: C) -> Self {
        cipher_glue::consume!(construct, cipher => Self(cipher))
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
        try_construct(|| C::new_from_slice(key).map(Self).map_err(|_| Error::KeyLength(key.len())))
    }
}

impl<C: BlockSizeUser> BlockSizeUser for Ecb<C> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> SectorMode for Ecb<C> {}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> sealed::Sectors for Ecb<C> {
    fn sectors<const DECRYPT: bool>(&self, _: &mut [Block<C>], data: Blocks<'_, C::BlockSize>) {
        ecb::<DECRYPT, C>(&self.0)(data);
    }
}

impl<C> fmt::Debug for Ecb<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ecb { ... }")
    }
}

#[cfg(feature = "zeroize")]
impl<C: cipher::zeroize::ZeroizeOnDrop> cipher::zeroize::ZeroizeOnDrop for Ecb<C> {}
