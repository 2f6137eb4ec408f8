//! The interface of the `xts-mode` crate.

use super::unit;
use crate::backend::{Choice, ChooseBackend, backend_methods};
use crate::disk::group_len;
use crate::engine::{Decrypting, Direction, Encrypting};
use cipher::consts::U16;
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockSizeUser, InOutBuf};
use cipher_glue::memory::with_scratch;
use cipher_lanes::ct::barrier_on_avr;

/// XTS with the methods, bytes and panics of the `xts-mode` crate's type of this name.
///
/// Unlike [`Xts`](super::Xts) it takes sectors of any length, and a function for their tweaks.
///
/// ```
/// use modes_simd::cipher::KeyInit;
/// use modes_simd::xts::{Xts128, get_tweak_default};
/// use twofish_simd::Twofish;
///
/// let xts = Xts128::new(Twofish::new(&[1; 32].into()), Twofish::new(&[2; 32].into()));
/// let mut area = vec![7; 4 * 520];
/// xts.encrypt_area(&mut area, 520, 10, get_tweak_default);
/// xts.decrypt_sector(&mut area[520..1040], get_tweak_default(11));
/// assert_eq!(area[520..1040], [7; 520]);
/// ```
pub struct Xts128<C> {
    data: C,
    tweak: C,
    choice: Choice,
}

/// The usual tweak of a sector: its number, little-endian.
#[inline]
pub fn get_tweak_default(sector_index: u128) -> Array<u8, U16> {
    Array(sector_index.to_le_bytes())
}

#[inline(always)]
fn get_sector_index(first_sector_index: u128, offset: usize) -> u128 {
    barrier_on_avr(first_sector_index) + barrier_on_avr(offset as u128)
}

impl<C: BlockSizeUser<BlockSize = U16>> Xts128<C> {
    /// Takes the cipher for the data and then that for the tweaks. Their keys should be independent.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(mut cipher_1: C, mut cipher_2: C) -> Self {
        cipher_glue::consume!(construct, cipher_1, cipher_2 => {
            Self { data: cipher_1, tweak: cipher_2, choice: Choice::default() }
        })
    }
}

impl<C> ChooseBackend for Xts128<C> {
    backend_methods!(choice);
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> Xts128<C> {
    /// Encrypts one sector in place.
    ///
    /// # Panics
    ///
    /// If it has under 16 bytes.
    #[inline]
    pub fn encrypt_sector(&self, sector: &mut [u8], tweak: Array<u8, U16>) {
        self.sector(Encrypting(&self.data), sector, tweak);
    }

    /// Encrypts consecutive sectors in place, of which the last may be short. `get_tweak_fn` turns
    /// each one's number into its tweak, as [`get_tweak_default`] does.
    ///
    /// # Panics
    ///
    /// If `sector_size` is zero, or on reaching a sector of under 16 bytes.
    pub fn encrypt_area(
        &self,
        area: &mut [u8],
        sector_size: usize,
        first_sector_index: u128,
        get_tweak_fn: impl Fn(u128) -> Array<u8, U16>,
    ) {
        let tweak = |sector: usize| get_tweak_fn(get_sector_index(first_sector_index, sector));
        self.area(Encrypting(&self.data), area, sector_size, tweak);
    }

    #[inline]
    fn sector(&self, cipher: impl Direction<U16>, sector: &mut [u8], tweak: Array<u8, U16>) {
        assert!(sector.len() >= 16, "AES-XTS needs at least one complete block in each sector");
        unit::unit(self.choice, cipher, &self.tweak, &tweak.0, sector.into());
    }

    /// Sectors of whole blocks share batches, and so do their tweaks. The others go one at a time.
    #[inline]
    fn area(
        &self,
        cipher: impl Direction<U16>,
        mut area: &mut [u8],
        sector_size: usize,
        tweak: impl Fn(usize) -> Array<u8, U16>,
    ) {
        /// With fewer blocks than this, hardware AES has finished before a batch is set up.
        const FEWEST_BLOCKS: usize = 32;

        assert!(sector_size != 0, "chunk size must be non-zero");
        let mut done = 0;
        if sector_size.is_multiple_of(16) && area.len() >= 16 * FEWEST_BLOCKS {
            while area.len() / 2 >= sector_size {
                let count = group_len::<U16>(area.len() / sector_size);
                let group;
                (group, area) = area.split_at_mut(count * sector_size);
                with_scratch(count, |masks| {
                    (done..).zip(&mut *masks).for_each(|(sector, mask)| *mask = tweak(sector));
                    self.tweak.encrypt_blocks(masks);
                    let blocks = InOutBuf::from(group).into_chunks().0;
                    unit::sectors(
                        self.choice.cpu(),
                        &|blocks| cipher.blocks(blocks),
                        masks,
                        blocks,
                    );
                });
                done += count;
            }
        }
        while !area.is_empty() {
            let sector;
            (sector, area) = area.split_at_mut(sector_size.min(area.len()));
            self.sector(cipher, sector, tweak(done));
            done += 1;
        }
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Xts128<C> {
    /// Decrypts one sector in place.
    ///
    /// # Panics
    ///
    /// If it has under 16 bytes.
    #[inline]
    pub fn decrypt_sector(&self, sector: &mut [u8], tweak: Array<u8, U16>) {
        self.sector(Decrypting(&self.data), sector, tweak);
    }

    /// Decrypts consecutive sectors in place, of which the last may be short. `get_tweak_fn` turns
    /// each one's number into its tweak, as [`get_tweak_default`] does.
    ///
    /// # Panics
    ///
    /// If `sector_size` is zero, or on reaching a sector of under 16 bytes.
    pub fn decrypt_area(
        &self,
        area: &mut [u8],
        sector_size: usize,
        first_sector_index: u128,
        get_tweak_fn: impl Fn(u128) -> Array<u8, U16>,
    ) {
        let tweak = |sector: usize| get_tweak_fn(get_sector_index(first_sector_index, sector));
        self.area(Decrypting(&self.data), area, sector_size, tweak);
    }
}
