//! Why a cipher could not be built, or a batch was refused.

use cipher_lanes::{Backend, Cpu, Unavailable};
use core::fmt;

/// The error of the `new_on` constructors, and of a stream cipher's `new_any_length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InitError {
    /// The processor, or this build, lacks the backend.
    Unavailable(Backend),
    /// The cipher takes no key of this many bytes.
    KeyLength(usize),
    /// The cipher takes no IV of this many bytes.
    IvLength(usize),
}

impl From<Unavailable> for InitError {
    fn from(Unavailable(backend): Unavailable) -> Self {
        Self::Unavailable(backend)
    }
}

impl fmt::Display for InitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unavailable(backend) => Unavailable(backend).fmt(f),
            Self::KeyLength(len) => write!(f, "the cipher takes no key of {len} bytes"),
            Self::IvLength(len) => write!(f, "the cipher takes no IV of {len} bytes"),
        }
    }
}

impl core::error::Error for InitError {}

impl InitError {
    /// Checks that the processor has `backend`, and then that `key` has a `valid` length.
    #[doc(hidden)]
    #[inline]
    pub fn check(backend: Backend, key: &[u8], valid: bool) -> Result<Cpu, Self> {
        let cpu = Cpu::new(backend)?;
        if valid { Ok(cpu) } else { Err(Self::KeyLength(key.len())) }
    }
}

/// Why a batch was refused. No buffer and no stream has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchError {
    /// A packet's IV has a length that the cipher does not take.
    IvLength {
        /// The packet's place in the batch.
        index: usize,
        /// The bytes in its IV.
        len: usize,
    },
    /// A packet or a piece is longer than what is left of its keystream.
    EndOfKeystream {
        /// Its place in the batch.
        index: usize,
    },
}

impl fmt::Display for BatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IvLength { index, len } => {
                write!(f, "packet {index}: the cipher takes no IV of {len} bytes")
            }
            Self::EndOfKeystream { index } => {
                write!(f, "packet or piece {index} runs past the end of its keystream")
            }
        }
    }
}

impl core::error::Error for BatchError {}
