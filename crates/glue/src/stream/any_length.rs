//! Explicit constructors for key lengths that a cipher defines but its ordinary constructors refuse.

use super::keyed::Expanded;
use super::{IvCore, WithIv};
use crate::memory::{Secret, try_construct};
use crate::{InitError, Keyed, Stream};
use cipher_lanes::Cpu;

/// An [`IvCore`] whose key schedule is also defined for lengths that [`IvCore::schedule`] refuses.
/// It gives [`Stream`] and [`Keyed`] a `new_any_length` constructor.
pub trait AnyLengthCore: IvCore<Init = WithIv> {
    /// Expands `key`, or returns `None` if the key schedule is not defined for its length.
    fn schedule_any_length(cpu: Cpu, key: &[u8]) -> Option<Self::Schedule>;
}

impl<C: AnyLengthCore> Stream<C, WithIv> {
    /// Like `new_from_slices`, but also takes a `key` that is too short to be secure: for Sosemanuk,
    /// any of 1 to 32 bytes. Use it to read existing data.
    ///
    /// # Errors
    ///
    /// If the cipher is not defined for the length of `key`, or `iv` has a wrong length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_any_length(key: &[u8], iv: &[u8]) -> Result<Self, InitError> {
        let (cpu, iv) = (Cpu::best(), iv.try_into().map_err(|_| InitError::IvLength(iv.len()))?);
        try_construct(|| match &C::schedule_any_length(cpu, key) {
            Some(schedule) => Ok(Self::wrap_core(C::start(cpu, schedule, iv))),
            None => Err(InitError::KeyLength(key.len())),
        })
    }
}

impl<C: AnyLengthCore> Keyed<Stream<C, WithIv>> {
    /// Like `new_from_slice`, but also takes a `key` that is too short to be secure: for Sosemanuk,
    /// any of 1 to 32 bytes. Use it to read existing data.
    ///
    /// # Errors
    ///
    /// If the cipher is not defined for the length of `key`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_any_length(key: &[u8]) -> Result<Self, InitError> {
        let cpu = Cpu::best();
        try_construct(|| match C::schedule_any_length(cpu, key) {
            Some(schedule) => Ok(Self { key: Secret::new(Expanded { cpu, schedule }) }),
            None => Err(InitError::KeyLength(key.len())),
        })
    }
}
