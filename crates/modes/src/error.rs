//! Why a mode refused a request.

use core::fmt;

/// A refused request. The data is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The mode and its cipher take no key of this many bytes.
    KeyLength(usize),
    /// ESSIV's cipher takes no key as long as the digest, which has this many bytes.
    DigestLength(usize),
    /// A sector of this many bytes is not a power of two from 512 to 65536.
    SectorSize(usize),
    /// The data is not a whole number of sectors or, for LRW, of blocks.
    Partial {
        /// The bytes of data.
        len: usize,
        /// The bytes in a sector or block.
        unit: usize,
    },
    /// An XTS data unit of this many bytes is under one block, or over 2^20 blocks.
    UnitLength(usize),
    /// The number from which a sector's IV is made would not fit 64 bits.
    SectorNumber,
    /// dm-crypt's `iv_offset` is not a whole number of sectors.
    IvOffset {
        /// The offset, in units of 512 bytes.
        offset: u64,
        /// The bytes in a sector.
        sector_size: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::KeyLength(len) => write!(f, "this cipher and mode take no key of {len} bytes"),
            Self::DigestLength(len) => write!(
                f,
                "ESSIV's digest has {len} bytes, and the cipher takes no key of that length"
            ),
            Self::SectorSize(size) => {
                write!(f, "the sector size must be a power of two from 512 to 65536, not {size}")
            }
            Self::Partial { len, unit } => {
                write!(f, "{len} bytes of data are not a multiple of {unit}")
            }
            Self::UnitLength(len) => {
                write!(f, "an XTS data unit has 16 bytes to 16 MiB, not {len} bytes")
            }
            Self::SectorNumber => f.write_str("the sector number runs past 64 bits"),
            Self::IvOffset { offset, sector_size } => write!(
                f,
                "an IV offset of {offset} times 512 bytes is not whole sectors of {sector_size}"
            ),
        }
    }
}

impl core::error::Error for Error {}
