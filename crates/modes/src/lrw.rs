//! The tweakable mode of Liskov, Rivest and Wagner, as in Linux and TrueCrypt 4.

use crate::backend::{Choice, ChooseBackend, backend_methods};
use crate::batch::{Sectors, for_each_batch};
use crate::disk::sealed::Sectors as _;
use crate::disk::{SectorMode, sealed};
use crate::engine::{Ecb, ecb};
use crate::xor::xor_blocks;
use crate::{Error, gf128};
use cipher::consts::U16;
use cipher::{
    Array, Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockSizeUser, InOutBuf, KeyInit,
};
use cipher_glue::block::Blocks;
use cipher_glue::memory::{Secret, construct, try_construct};
use cipher_lanes::Cpu;
use cipher_lanes::ct::barrier_on_avr;
use core::{array, fmt};

/// How many consecutive indices share all but their low bits.
const GROUP: usize = 16;

/// LRW over a cipher with 128-bit blocks. It is for existing disks: XTS has replaced it.
///
/// Each block is masked with the tweak key times its index. A call takes the index of its first
/// block, and the indices wrap at 2^128, as in Linux.
pub struct Lrw<C> {
    cipher: C,
    /// The masks of the first indices. The second is the tweak key itself.
    low_masks: Secret<[[u8; 16]; GROUP]>,
    choice: Choice,
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Lrw<C> {
    /// Takes the cipher and the tweak key, which is big-endian.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(mut cipher: C, tweak_key: &[u8; 16]) -> Self {
        cipher_glue::consume!(construct, cipher => construct(|| {
            let key = u128::from_be_bytes(*tweak_key);
            let low_masks = array::from_fn(|i| gf128::multiply(key, i as u128).to_be_bytes());
            Self { cipher, low_masks: Secret::new(low_masks), choice: Choice::default() }
        }))
    }

    /// Takes the cipher's key followed by the 16 bytes of the tweak key.
    ///
    /// # Errors
    ///
    /// If the cipher takes no key of that length, less 16.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_from_slice(key: &[u8]) -> Result<Self, Error>
    where
        C: KeyInit,
    {
        let error = Error::KeyLength(key.len());
        let (key, tweak_key) = key.split_last_chunk().ok_or(error)?;
        try_construct(|| Ok(Self::new(C::new_from_slice(key).map_err(|_| error)?, tweak_key)))
    }

    /// Encrypts blocks in place.
    ///
    /// # Errors
    ///
    /// If `data` is not whole blocks.
    pub fn encrypt(&self, first_index: u128, data: &mut [u8]) -> Result<(), Error> {
        self.run::<false>(first_index, data.into())
    }

    /// Decrypts blocks in place.
    ///
    /// # Errors
    ///
    /// If `data` is not whole blocks.
    pub fn decrypt(&self, first_index: u128, data: &mut [u8]) -> Result<(), Error> {
        self.run::<true>(first_index, data.into())
    }

    /// Encrypts blocks, in place or from one buffer to another.
    ///
    /// # Errors
    ///
    /// If `data` is not whole blocks.
    pub fn encrypt_inout(
        &self,
        first_index: u128,
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), Error> {
        self.run::<false>(first_index, data)
    }

    /// Decrypts blocks, in place or from one buffer to another.
    ///
    /// # Errors
    ///
    /// If `data` is not whole blocks.
    pub fn decrypt_inout(
        &self,
        first_index: u128,
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), Error> {
        self.run::<true>(first_index, data)
    }

    fn run<const DECRYPT: bool>(
        &self,
        first_index: u128,
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), Error> {
        if !data.len().is_multiple_of(16) {
            return Err(Error::Partial { len: data.len(), unit: 16 });
        }
        self.sectors::<DECRYPT>(&mut [Array(first_index.to_be_bytes())], data.into_chunks().0);
        Ok(())
    }
}

impl<C: Clone> Clone for Lrw<C> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clone(&self) -> Self {
        construct(|| Self {
            cipher: self.cipher.clone(),
            low_masks: self.low_masks.clone(),
            choice: self.choice,
        })
    }
}

impl<C> BlockSizeUser for Lrw<C> {
    type BlockSize = U16;
}

impl<C> ChooseBackend for Lrw<C> {
    backend_methods!(choice);
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> SectorMode for Lrw<C> {}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> sealed::Sectors for Lrw<C> {
    fn sectors<const DECRYPT: bool>(&self, ivs: &mut [Block<Self>], data: Blocks<'_, U16>) {
        let (cpu, ecb) = (self.choice.cpu(), &ecb::<DECRYPT, C>(&self.cipher));
        crypt_sectors(cpu, ecb, &self.low_masks, ivs, data);
    }
}

/// Processes one sector for each of `indices`, which is the index of its first block, big-endian.
#[cfg_attr(not(target_os = "none"), inline(never))]
fn crypt_sectors(
    cpu: Cpu,
    ecb: Ecb<'_, U16>,
    low_masks: &[[u8; 16]; GROUP],
    indices: &mut [Array<u8, U16>],
    data: Blocks<'_, U16>,
) {
    let mut sectors = Sectors::new(indices, data.len());
    let mut group = Secret::new(Group { number: 0, mask: 0 });
    for_each_batch(cpu, data, |mut batch, masks| {
        fill_masks(low_masks, &mut group, &mut sectors, masks);
        xor_blocks(cpu, batch.reborrow(), masks);
        ecb(batch.get_out().into());
        xor_blocks(cpu, batch.get_out().into(), masks);
    });
}

/// The indices from `GROUP * number` on, and the mask of the first.
struct Group {
    number: u128,
    mask: u128,
}

/// Makes the masks of the next batch. The product is linear, so it needs no full multiplication:
///
/// ```text
/// mask(index)     = mask(first index of its group) ^ low_masks[index % GROUP]
/// mask(new group) = mask(old group) ^ key * (the few bits in which their first indices differ)
/// ```
#[inline(always)]
fn fill_masks(
    low_masks: &[[u8; 16]; GROUP],
    group: &mut Group,
    sectors: &mut Sectors<'_, U16>,
    masks: &mut [Array<u8, U16>],
) {
    let group_key = gf128::double(u128::from_be_bytes(low_masks[GROUP / 2]));
    let mut unvisited = 0..masks.len();
    while let Some((iv, piece)) = sectors.next_piece(&mut unvisited) {
        let (mut index, mut masks) = (u128::from_be_bytes(iv.0), &mut masks[piece]);
        while !masks.is_empty() {
            let (number, low) = (index / GROUP as u128, index as usize % GROUP);
            group.mask ^= gf128::multiply(group_key, group.number ^ number);
            group.number = number;
            let shared = u128::from_ne_bytes(group.mask.to_be_bytes());
            let (now, later) = masks.split_at_mut(masks.len().min(GROUP - low));
            for (mask, own) in now.iter_mut().zip(&low_masks[low..]) {
                mask.0 = (shared ^ u128::from_ne_bytes(*own)).to_ne_bytes();
            }
            let step = barrier_on_avr(now.len() as u128);
            (index, masks) = (barrier_on_avr(index).wrapping_add(step), later);
        }
        iv.0 = index.to_be_bytes();
    }
}

impl<C> fmt::Debug for Lrw<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Lrw { ... }")
    }
}

#[cfg(feature = "zeroize")]
impl<C: cipher::zeroize::ZeroizeOnDrop> cipher::zeroize::ZeroizeOnDrop for Lrw<C> {}
