//! dm-crypt's IV generators.

use crate::Error;
use cipher::array::{Array, ArraySize};
use cipher::{BlockCipherEncrypt, KeyInit};
use cipher_glue::memory::{Secret, try_construct};
use core::fmt;
use digest::Digest;

/// Makes a sector's IV, of `N` bytes, from a number. To choose one at run time, use `&dyn SectorIv<N>`.
pub trait SectorIv<N: ArraySize> {
    /// Writes the IVs for `first`, `first + step` and so on, which all fit 64 bits.
    fn fill(&self, first: u64, step: u64, ivs: &mut [Array<u8, N>]);
}

impl<N: ArraySize, I: SectorIv<N> + ?Sized> SectorIv<N> for &I {
    fn fill(&self, first: u64, step: u64, ivs: &mut [Array<u8, N>]) {
        I::fill(self, first, step, ivs);
    }
}

/// Zeros each IV but for eight bytes at `offset`, which `field` makes from the number.
#[inline]
fn number<N: ArraySize>(
    first: u64,
    step: u64,
    ivs: &mut [Array<u8, N>],
    offset: usize,
    field: impl Fn(u64) -> [u8; 8],
) {
    for (i, iv) in (0..).zip(ivs) {
        iv.fill(0);
        iv[offset..][..8].copy_from_slice(&field(first + i * step));
    }
}

/// `null`: every IV is zeros. It is also the choice for [`Ecb`](super::Ecb), which uses none.
#[derive(Clone, Copy, Debug)]
pub struct Null;

impl<N: ArraySize> SectorIv<N> for Null {
    fn fill(&self, _: u64, _: u64, ivs: &mut [Array<u8, N>]) {
        ivs.fill(Array::default());
    }
}

/// `plain`: the low 32 bits of the number, little-endian. The IVs repeat after 2 TiB.
#[derive(Clone, Copy, Debug)]
pub struct Plain;

impl<N: ArraySize> SectorIv<N> for Plain {
    fn fill(&self, first: u64, step: u64, ivs: &mut [Array<u8, N>]) {
        number(first, step, ivs, 0, |sector| (sector & 0xffff_ffff).to_le_bytes());
    }
}

/// `plain64`: the number, little-endian.
#[derive(Clone, Copy, Debug)]
pub struct Plain64;

impl<N: ArraySize> SectorIv<N> for Plain64 {
    fn fill(&self, first: u64, step: u64, ivs: &mut [Array<u8, N>]) {
        number(first, step, ivs, 0, u64::to_le_bytes);
    }
}

/// `benbi`, for LRW: the number times the blocks in 512 bytes, plus one, modulo 2^64 and big-endian.
#[derive(Clone, Copy, Debug)]
pub struct Benbi;

impl<N: ArraySize> SectorIv<N> for Benbi {
    fn fill(&self, first: u64, step: u64, ivs: &mut [Array<u8, N>]) {
        number(first, step, ivs, N::USIZE - 8, |sector| {
            (sector.wrapping_mul(512 / N::U64) + 1).to_be_bytes()
        });
    }
}

/// `essiv:<hash>`: [`Plain64`], encrypted under a digest of the disk's key.
///
/// `C` is the disk's cipher, with the digest's key size: `Aes256` for SHA-256, even on an `Aes128` disk.
#[derive(Clone)]
pub struct Essiv<C>(C);

impl<C: KeyInit> Essiv<C> {
    /// Keys the cipher with the whole digest of `key`, which is the disk's whole key.
    ///
    /// # Errors
    ///
    /// If the cipher takes no key of the digest's length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new<H: Digest>(key: &[u8]) -> Result<Self, Error> {
        try_construct(|| Self::from_digest(&Secret::new(H::digest(key))))
    }

    /// Keys the cipher with a digest of the disk's key, for a hash that is chosen at run time.
    ///
    /// # Errors
    ///
    /// If the cipher takes no key of the digest's length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_digest(digest: &[u8]) -> Result<Self, Error> {
        try_construct(|| {
            C::new_from_slice(digest).map(Self).map_err(|_| Error::DigestLength(digest.len()))
        })
    }

    /// Takes a cipher that already has the digest as its key, and so can be on a chosen backend.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_cipher(mut cipher: C) -> Self {
        cipher_glue::consume!(construct, cipher => Self(cipher))
    }
}

impl<C: BlockCipherEncrypt> SectorIv<C::BlockSize> for Essiv<C> {
    fn fill(&self, first: u64, step: u64, ivs: &mut [Array<u8, C::BlockSize>]) {
        Plain64.fill(first, step, ivs);
        self.0.encrypt_blocks(ivs);
    }
}

impl<C> fmt::Debug for Essiv<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Essiv { ... }")
    }
}

#[cfg(feature = "zeroize")]
mod wiping {
    use cipher::zeroize::ZeroizeOnDrop;

    impl ZeroizeOnDrop for super::Null {}
    impl ZeroizeOnDrop for super::Plain {}
    impl ZeroizeOnDrop for super::Plain64 {}
    impl ZeroizeOnDrop for super::Benbi {}
    impl<C: ZeroizeOnDrop> ZeroizeOnDrop for super::Essiv<C> {}
}
