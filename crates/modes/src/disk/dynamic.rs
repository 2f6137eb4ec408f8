//! One trait object for every cipher, mode and IV generator.

use super::{Disk, SectorIv, SectorMode};
use crate::Error;
use cipher::InOutBuf;

/// A [`Disk`] whose cipher, mode and IV generator are chosen at run time, as from a header.
///
/// A call is dispatched once, and then runs the same code as the `Disk` itself. The methods and
/// their errors are those of `Disk`, which is the only type that implements this trait.
///
/// ```
/// use modes_simd::disk::{Cbc, Disk, DiskCipher, Plain64};
/// use modes_simd::{Error, Xts, zeroize_stack_after};
/// use {idea_simd::Idea, twofish_simd::Twofish};
///
/// fn open(name: &str, key: &[u8]) -> Result<Option<Box<dyn DiskCipher>>, Error> {
///     zeroize_stack_after(|| {
///         let disk: Box<dyn DiskCipher> = match name {
///             "twofish-xts-plain64" => {
///                 Box::new(Disk::new(Xts::<Twofish>::new_from_slice(key)?, Plain64, 512)?)
///             }
///             "idea-cbc-plain64" => {
///                 Box::new(Disk::new(Cbc::<Idea>::new_from_slice(key)?, Plain64, 512)?)
///             }
///             _ => return Ok(None),
///         };
///         Ok(Some(disk))
///     })
/// }
///
/// let disk = open("idea-cbc-plain64", &[7; 16])?.expect("a known name");
/// let mut sectors = vec![0; 8 * disk.sector_size()];
/// disk.decrypt(0, &mut sectors)?;
/// # Ok::<(), Error>(())
/// ```
pub trait DiskCipher: Send + Sync + sealed::IsDisk {
    /// The bytes in a sector.
    fn sector_size(&self) -> usize;

    /// Encrypts consecutive sectors, in place or from one buffer to another.
    fn encrypt_inout(&self, first_sector: u64, data: InOutBuf<'_, '_, u8>) -> Result<(), Error>;

    /// Decrypts consecutive sectors, in place or from one buffer to another.
    fn decrypt_inout(&self, first_sector: u64, data: InOutBuf<'_, '_, u8>) -> Result<(), Error>;

    /// Encrypts consecutive sectors in place.
    fn encrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        self.encrypt_inout(first_sector, data.into())
    }

    /// Decrypts consecutive sectors in place.
    fn decrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_inout(first_sector, data.into())
    }

    /// Encrypts consecutive sectors in place, on rayon's threads from 512 KiB up. Needs the
    /// `rayon` feature.
    #[cfg(feature = "rayon")]
    fn par_encrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error>;

    /// Decrypts consecutive sectors in place, on rayon's threads from 512 KiB up. Needs the
    /// `rayon` feature.
    #[cfg(feature = "rayon")]
    fn par_decrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error>;
}

mod sealed {
    pub trait IsDisk {}

    impl<M, I> IsDisk for super::Disk<M, I> {}
}

impl<M, I> DiskCipher for Disk<M, I>
where
    M: SectorMode + Send + Sync,
    I: SectorIv<M::BlockSize> + Send + Sync,
{
    fn sector_size(&self) -> usize {
        Disk::sector_size(self)
    }

    fn encrypt_inout(&self, first_sector: u64, data: InOutBuf<'_, '_, u8>) -> Result<(), Error> {
        Disk::encrypt_inout(self, first_sector, data)
    }

    fn decrypt_inout(&self, first_sector: u64, data: InOutBuf<'_, '_, u8>) -> Result<(), Error> {
        Disk::decrypt_inout(self, first_sector, data)
    }

    #[cfg(feature = "rayon")]
    fn par_encrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        Disk::par_encrypt(self, first_sector, data)
    }

    #[cfg(feature = "rayon")]
    fn par_decrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        Disk::par_decrypt(self, first_sector, data)
    }
}
