//! Batches of whole messages, under one key or many: what users call, and the checks on it.

use crate::stream::IvCore;
use crate::{BatchError, Keyable, Keyed, Stream};
use cipher::StreamCipher;
use cipher_lanes::{Cpu, scrubbed, scrubbed_moving};
use core::fmt;

/// A whole message and its IV, for [`Keyed::apply_packets`] and [`Keyed::apply_mixed`].
///
/// ```
/// use rabbit_simd::{Keyed, Packet, Rabbit};
///
/// let keyed = Keyed::<Rabbit>::new(&[0x42; 16].into());
/// let (mut a, mut b) = (*b"one packet", *b"and a longer one");
/// keyed.apply_packets(&mut [Packet::new(&[1; 8], &mut a), Packet::new(&[2; 8], &mut b)])?;
/// # Ok::<(), rabbit_simd::BatchError>(())
/// ```
pub struct Packet<'a> {
    iv: &'a [u8],
    data: &'a mut [u8],
}

impl<'a> Packet<'a> {
    /// A packet that will be encrypted or decrypted in place.
    #[inline]
    pub fn new(iv: &'a [u8], data: &'a mut [u8]) -> Self {
        Self { iv, data }
    }

    #[inline(always)]
    fn under<'b, S: Keyable>(&'b mut self, keyed: &'b Keyed<S>) -> Message<'b, S::Core> {
        Message { cpu: keyed.key.cpu, schedule: &keyed.key.schedule, iv: self.iv, data: self.data }
    }
}

impl fmt::Debug for Packet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Packet { ... }")
    }
}

impl<S: Keyable> Keyed<S> {
    /// Encrypts or decrypts each packet from the start of its IV's keystream, several at a time where
    /// that is quicker.
    ///
    /// Never use an IV twice under one key, in one batch or in two. In CTR mode an IV is the first
    /// counter block, so the packets' ranges of counters must not overlap either.
    ///
    /// # Errors
    ///
    /// If an IV has a wrong length, or a packet is longer than a keystream. No packet has then changed.
    #[inline]
    pub fn apply_packets(&self, packets: &mut [Packet<'_>]) -> Result<(), BatchError> {
        apply(OneKey { keyed: self, packets })
    }

    /// Does what [`apply_packets`](Self::apply_packets) does, with a key for each packet.
    ///
    /// ```
    /// use rabbit_simd::{Keyed, Packet, Rabbit};
    ///
    /// let first = Keyed::<Rabbit>::new(&[1; 16].into());
    /// let second = Keyed::<Rabbit>::new(&[2; 16].into());
    /// let (mut a, mut b) = (*b"to one peer", *b"and to another");
    /// Keyed::apply_mixed(&mut [
    ///     (&first, Packet::new(&[7; 8], &mut a)),
    ///     (&second, Packet::new(&[9; 8], &mut b)),
    /// ])?;
    /// # Ok::<(), rabbit_simd::BatchError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an IV has a wrong length, or a packet is longer than a keystream. No packet has then changed.
    #[inline]
    pub fn apply_mixed(batch: &mut [(&Self, Packet<'_>)]) -> Result<(), BatchError> {
        apply(batch)
    }
}

#[inline]
fn apply<C: IvCore>(mut batch: impl Batch<C>) -> Result<(), BatchError> {
    for (index, Message { iv, data, .. }) in batch.messages().enumerate() {
        if iv.len() != C::iv_size() {
            return Err(BatchError::IvLength { index, len: iv.len() });
        }
        if data.len() as u64 > C::LONGEST_PACKET {
            return Err(BatchError::EndOfKeystream { index });
        }
    }
    scrubbed(|| C::apply_packets(batch));
    Ok(())
}

/// A packet together with its key.
pub struct Message<'a, C: IvCore> {
    /// The backend that the key was expanded on.
    pub cpu: Cpu,
    /// The expanded key.
    pub schedule: &'a C::Schedule,
    /// The IV.
    pub iv: &'a [u8],
    /// The data, to be encrypted in place.
    pub data: &'a mut [u8],
}

impl<C: IvCore> Message<'_, C> {
    /// Encrypts the message in the single-stream code. Panics if the IV has a wrong length.
    #[inline(always)]
    pub fn alone(self) {
        if !self.data.is_empty() {
            let iv = self.iv.try_into().expect("the IV's length is checked");
            scrubbed_moving::<C, _>(|| {
                Stream::wrap_core(C::start(self.cpu, self.schedule, iv))
                    .unchecked_apply_keystream_inout(self.data.into());
            });
        }
    }
}

/// The packets of one call of `apply_packets` or `apply_mixed`.
pub trait Batch<C: IvCore> {
    /// Whether all messages have the same schedule.
    const ONE_KEY: bool;

    /// Goes through the messages, from the first.
    fn messages<'a>(&'a mut self) -> impl ExactSizeIterator<Item = Message<'a, C>>
    where
        C: 'a;
}

struct OneKey<'a, 'p, S: Keyable> {
    keyed: &'a Keyed<S>,
    packets: &'a mut [Packet<'p>],
}

impl<S: Keyable<Core = C>, C: IvCore> Batch<C> for OneKey<'_, '_, S> {
    const ONE_KEY: bool = true;

    #[inline(always)]
    fn messages<'a>(&'a mut self) -> impl ExactSizeIterator<Item = Message<'a, C>>
    where
        C: 'a,
    {
        let keyed = self.keyed;
        self.packets.iter_mut().map(move |packet| packet.under(keyed))
    }
}

impl<S: Keyable<Core = C>, C: IvCore> Batch<C> for &mut [(&Keyed<S>, Packet<'_>)] {
    const ONE_KEY: bool = false;

    #[inline(always)]
    fn messages<'a>(&'a mut self) -> impl ExactSizeIterator<Item = Message<'a, C>>
    where
        C: 'a,
    {
        self.iter_mut().map(|(keyed, packet)| packet.under(keyed))
    }
}
