//! One key schedule, many streams.

use super::{IvCore, WithInner, WithIv};
use crate::memory::{Secret, construct, try_construct};
use crate::{InitError, Stream};
use cipher::{InvalidLength, Iv, Key, KeySizeUser, StreamCipher};
use cipher_lanes::{Backend, Cpu};
use core::fmt;

/// A stream cipher with an IV, which [`Keyed`] can therefore start many times.
///
/// It is the bound for code that takes any of them:
///
/// ```
/// use rabbit_simd::{Keyable, Keyed, Rabbit, cipher::Iv};
///
/// fn seal<S: Keyable>(keyed: &Keyed<S>, iv: &Iv<S::Core>, message: &mut [u8]) {
///     keyed.stream(iv).apply_keystream(message);
/// }
///
/// seal(&Keyed::<Rabbit>::new(&[0x42; 16].into()), &[0x24; 8].into(), &mut vec![0; 100]);
/// ```
pub trait Keyable: StreamCipher + Sized {
    /// The cipher's core.
    type Core: IvCore;

    /// Makes the stream cipher of its core.
    #[doc(hidden)]
    fn wrap(core: Self::Core) -> Self;
}

impl<C: IvCore> Keyable for Stream<C> {
    type Core = C;

    #[inline(always)]
    fn wrap(core: C) -> Self {
        Self::wrap_core(core)
    }
}

/// The key schedule of the stream cipher `S`.
///
/// It makes no keystream itself. It starts a stream for each IV, without expanding the key again.
/// It also takes [batches of packets](Self::apply_packets). Never give it the same IV twice.
///
/// ```
/// use rabbit_simd::{Keyed, Rabbit, cipher::StreamCipher};
///
/// let keyed = Keyed::<Rabbit>::new(&[0x42; 16].into());
/// let (mut first, mut second) = (*b"a message", *b"a message");
/// keyed.stream(&[1; 8].into()).apply_keystream(&mut first);
/// keyed.stream(&[2; 8].into()).apply_keystream(&mut second);
/// assert_ne!(first, second);
/// ```
pub struct Keyed<S: Keyable> {
    pub(crate) key: Secret<Expanded<<S::Core as IvCore>::Schedule>>,
}

#[derive(Clone)]
pub(crate) struct Expanded<Schedule> {
    pub cpu: Cpu,
    pub schedule: Schedule,
}

impl<S: Keyable<Core = C>, C: IvCore> Keyed<S> {
    /// Expands `key`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(key: &Key<C>) -> Self {
        construct(|| Self::expand(Cpu::best(), key).expect("every cipher takes its own key size"))
    }

    /// Expands a key of any length that the cipher takes.
    ///
    /// # Errors
    ///
    /// If the key has a wrong length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        try_construct(|| Self::expand(Cpu::best(), key).ok_or(InvalidLength))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn expand(cpu: Cpu, key: &[u8]) -> Option<Self> {
        C::schedule(cpu, key).map(|schedule| Self { key: Secret::new(Expanded { cpu, schedule }) })
    }

    /// Starts the stream for `iv`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn stream(&self, iv: &Iv<C>) -> S {
        construct(|| S::wrap(C::start(self.key.cpu, &self.key.schedule, iv)))
    }

    /// Starts the stream for `iv`.
    ///
    /// # Errors
    ///
    /// If the IV has a wrong length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn stream_from_slice(&self, iv: &[u8]) -> Result<S, InvalidLength> {
        Ok(self.stream(iv.try_into().map_err(|_| InvalidLength)?))
    }

    /// The backend that runs the streams.
    #[inline]
    pub fn backend(&self) -> Backend {
        self.key.cpu.backend()
    }
}

impl<S: Keyable<Core: IvCore<Init = WithIv>>> Keyed<S> {
    /// Expands `key` on `backend`, which then runs every stream.
    ///
    /// # Errors
    ///
    /// If the processor lacks the backend, or the key has a wrong length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_on(backend: Backend, key: &[u8]) -> Result<Self, InitError> {
        let cpu = Cpu::new(backend)?;
        try_construct(|| Self::expand(cpu, key).ok_or(InitError::KeyLength(key.len())))
    }
}

impl<C: IvCore<Init = WithInner>> Keyed<Stream<C, WithInner>> {
    /// For a mode: takes a block cipher that already has its key. The mode's own work runs on `backend`.
    ///
    /// # Errors
    ///
    /// If the processor lacks the backend.
    #[cfg_attr(not(unoptimised), inline(always))]
    #[allow(unsafe_code, reason = "in `consume!`")]
    pub fn from_cipher_on(backend: Backend, mut cipher: C::Schedule) -> Result<Self, InitError> {
        crate::consume!(try_construct, cipher => match Cpu::new(backend) {
            Ok(cpu) => Ok(Self { key: Secret::new(Expanded { cpu, schedule: cipher }) }),
            Err(error) => Err(error.into()),
        })
    }
}

impl<S: Keyable> KeySizeUser for Keyed<S> {
    type KeySize = <S::Core as KeySizeUser>::KeySize;
}

impl<S: Keyable> Clone for Keyed<S> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clone(&self) -> Self {
        Self { key: self.key.clone() }
    }
}

impl<S: Keyable<Core = C>, C: IvCore> fmt::Debug for Keyed<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Keyed<{}> {{ ... }}", C::NAME)
    }
}

#[cfg(feature = "zeroize")]
impl<S: Keyable> cipher::zeroize::ZeroizeOnDrop for Keyed<S> {}
