//! From whole blocks of keystream to any number of bytes.

use super::{Core, InnerCore, KeyCore, KeyOnly, Sink, WithInner, WithIv};
use crate::InitError;
use crate::bytes::xor;
use crate::memory::{Secret, construct};
use cipher::common::InnerUser;
use cipher::typenum::Unsigned;
use cipher::{
    Array, Block, InOutBuf, InnerIvInit, InvalidLength, Iv, IvSizeUser, Key, KeyInit, KeyIvInit,
    KeySizeUser, OverflowError, SeekNum, SetIvState, StreamCipher, StreamCipherError,
    StreamCipherSeek, StreamCipherSeekCore,
};
use cipher_lanes::ct::barrier_on_avr;
use cipher_lanes::{Backend, Cpu};
use core::fmt;

/// A stream cipher: a [`Core`], and the keystream that it has made but not yet used.
///
/// It is not `Clone`, since two copies would repeat a keystream. To encrypt many messages under one
/// key, use [`Keyed`](crate::Keyed).
//
// `I` is a parameter of its own so that the compiler can see that the constructors never overlap.
pub struct Stream<C: Core<Init = I>, I = <C as Core>::Init> {
    state: Secret<State<C>>,
}

struct State<C: Core> {
    core: C,
    /// The unused keystream is its last `unused` bytes.
    buffer: Buffer<C>,
    unused: u16,
    /// Whether a call has used the keystream just before this position. The first call may be the
    /// only one, so it makes no more than it needs.
    running: bool,
}

/// Room for keystream. It grows as needed, so that a packet does not pay to clear all of it.
enum Buffer<C: Core> {
    Empty,
    One(Block<C>),
    Full(Array<Block<C>, C::BufferBlocks>),
}

impl<C: Core> Buffer<C> {
    #[inline(always)]
    fn blocks(&mut self) -> &mut [Block<C>] {
        match self {
            Self::Empty => &mut [],
            Self::One(block) => core::slice::from_mut(block),
            Self::Full(blocks) => blocks,
        }
    }

    /// The last `count` blocks, after growing to have them. `count` is 0, 1 or the full size.
    #[inline(always)]
    fn last(&mut self, count: usize) -> &mut [Block<C>] {
        if count > self.blocks().len() {
            *self =
                if count == 1 { Self::One(Array::default()) } else { Self::Full(Array::default()) };
        }
        let blocks = self.blocks();
        let start = blocks.len() - count;
        &mut blocks[start..]
    }
}

impl<C: Core> Stream<C> {
    /// Continues the keystream of `core`.
    #[cfg_attr(not(unoptimised), inline(always))]
    #[allow(unsafe_code, reason = "in `consume!`")]
    pub fn from_core(mut core: C) -> Self {
        crate::consume!(construct, core => Self::wrap_core(core))
    }

    /// [`from_core`](Self::from_core), for a caller whose frame is zeroized.
    #[inline]
    pub(crate) fn wrap_core(core: C) -> Self {
        const { assert!(State::<C>::BUFFER <= u16::MAX as usize) };
        Self {
            state: Secret::new(State { core, buffer: Buffer::Empty, unused: 0, running: false }),
        }
    }

    /// The core. After short requests it may be a few blocks ahead of the stream.
    #[inline]
    pub fn get_core(&self) -> &C {
        &self.state.core
    }

    /// How many bytes the core is ahead of the stream.
    #[inline]
    pub fn buffered(&self) -> usize {
        self.state.unused.into()
    }

    /// The backend that runs this cipher. For a mode it is that of the mode's own work.
    #[inline]
    pub fn backend(&self) -> Backend {
        self.state.core.cpu().backend()
    }

    /// Takes a stream back from a lane: it goes on with `unused`, the end of a block, and then with `core`.
    #[inline]
    pub(crate) fn resume(&mut self, core: C, unused: &[u8]) {
        let state = &mut *self.state;
        state.core = core;
        (state.unused, state.running) = (unused.len() as u16, false);
        if !unused.is_empty() {
            state.buffer.last(1)[0][C::block_size() - unused.len()..].copy_from_slice(unused);
        }
    }
}

impl<C: Core> State<C> {
    const BLOCK: usize = C::BlockSize::USIZE;
    const BUFFER: usize = Self::BLOCK * C::BufferBlocks::USIZE;

    /// XORs `data` with buffered keystream, of which there must be enough.
    #[inline(always)]
    fn drain(&mut self, data: InOutBuf<'_, '_, u8>) {
        let buffer = Array::slice_as_flattened(self.buffer.blocks());
        let keystream = &buffer[buffer.len() - usize::from(self.unused)..];
        self.unused -= data.len() as u16;
        xor(data, keystream);
    }

    /// Serves a request that is longer than the buffered keystream.
    #[inline]
    fn generate(&mut self, mut data: InOutBuf<'_, '_, u8>) {
        let short = data.len() < C::DIRECT_FROM;
        if self.unused > 0 {
            let (head, rest) = data.split_at(self.unused.into());
            self.drain(head);
            data = rest;
        }
        // A short request on a running stream fills the whole buffer, as more are likely to follow.
        // Any other goes straight to the kernel, and only its last partial block through the buffer.
        let room = self.core.remaining_blocks().is_none_or(|left| left >= C::BufferBlocks::USIZE);
        let (direct, ahead) = if self.running && short && data.len() < Self::BUFFER && room {
            (0, C::BufferBlocks::USIZE)
        } else {
            let partial = data.len() % Self::BLOCK;
            (data.len() - partial, usize::from(partial > 0))
        };
        let (blocks, tail) = data.split_at(direct);
        self.core.generate(Sink::new(blocks.into_chunks().0, self.buffer.last(ahead)));
        (self.unused, self.running) = ((ahead * Self::BLOCK) as u16, true);
        if ahead > 0 {
            self.drain(tail);
        }
    }
}

impl<C: KeyCore> Stream<C> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn with_key(cpu: Cpu, key: &[u8], iv: &[u8]) -> Self {
        construct(|| Self::wrap_core(C::with_key(cpu, key, iv)))
    }
}

impl<C: KeyCore<Init = WithIv> + IvSizeUser> Stream<C, WithIv> {
    /// Sets the cipher up on `backend`, which then runs it.
    ///
    /// # Errors
    ///
    /// If the processor lacks the backend, or the key or the IV has a wrong length.
    #[inline]
    pub fn new_on(backend: Backend, key: &[u8], iv: &[u8]) -> Result<Self, InitError> {
        let cpu = InitError::check(backend, key, C::takes_key(key.len()))?;
        if iv.len() != C::iv_size() {
            return Err(InitError::IvLength(iv.len()));
        }
        Ok(Self::with_key(cpu, key, iv))
    }
}

impl<C: KeyCore<Init = KeyOnly>> Stream<C, KeyOnly> {
    /// Sets the cipher up on `backend`, which then runs it.
    ///
    /// # Errors
    ///
    /// If the processor lacks the backend, or the key has a wrong length.
    #[inline]
    pub fn new_on(backend: Backend, key: &[u8]) -> Result<Self, InitError> {
        let cpu = InitError::check(backend, key, C::takes_key(key.len()))?;
        Ok(Self::with_key(cpu, key, &[]))
    }
}

impl<C: Core<Init = WithInner> + SetIvState> Stream<C, WithInner> {
    /// Starts the keystream for `iv`, under the same key. Never give it the same IV twice.
    #[inline]
    pub fn set_iv(&mut self, iv: &Iv<C>) {
        self.state.core.set_iv(iv);
        (self.state.unused, self.state.running) = (0, false);
    }
}

impl<C: KeyCore<Init = WithIv>> KeySizeUser for Stream<C, WithIv> {
    type KeySize = C::KeySize;
}

impl<C: KeyCore<Init = KeyOnly>> KeySizeUser for Stream<C, KeyOnly> {
    type KeySize = C::KeySize;
}

impl<C: Core + IvSizeUser> IvSizeUser for Stream<C> {
    type IvSize = C::IvSize;
}

impl<C: Core<Init = WithInner> + InnerUser> InnerUser for Stream<C, WithInner> {
    type Inner = C::Inner;
}

#[allow(unsafe_code, reason = "in `consume!`")]
impl<C: InnerCore> InnerIvInit for Stream<C, WithInner> {
    crate::inner_iv_init!(|inner, iv| Self::wrap_core(C::from_inner(inner, iv)));
}

impl<C: KeyCore<Init = WithIv> + IvSizeUser> KeyIvInit for Stream<C, WithIv> {
    #[inline]
    fn new(key: &Key<Self>, iv: &Iv<Self>) -> Self {
        Self::with_key(Cpu::best(), key, iv)
    }

    #[inline]
    fn new_from_slices(key: &[u8], iv: &[u8]) -> Result<Self, InvalidLength> {
        if !C::takes_key(key.len()) || iv.len() != C::iv_size() {
            return Err(InvalidLength);
        }
        Ok(Self::with_key(Cpu::best(), key, iv))
    }
}

impl<C: KeyCore<Init = KeyOnly>> KeyInit for Stream<C, KeyOnly> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        Self::with_key(Cpu::best(), key, &[])
    }

    #[inline]
    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        Ok(Self::new(key.try_into().map_err(|_| InvalidLength)?))
    }
}

impl<C: Core> StreamCipher for Stream<C> {
    #[inline]
    fn check_remaining(&self, len: usize) -> Result<(), StreamCipherError> {
        let needed = len.saturating_sub(self.buffered()).div_ceil(C::block_size());
        match self.state.core.remaining_blocks() {
            Some(left) if left < needed => Err(StreamCipherError),
            _ => Ok(()),
        }
    }

    // The provided method is not inlined, and as a call this takes a quarter longer on a few bytes.
    #[inline(always)]
    fn try_apply_keystream_inout(
        &mut self,
        data: InOutBuf<'_, '_, u8>,
    ) -> Result<(), StreamCipherError> {
        self.check_remaining(data.len()).map(|()| self.unchecked_apply_keystream_inout(data))
    }

    #[inline]
    fn unchecked_apply_keystream_inout(&mut self, data: InOutBuf<'_, '_, u8>) {
        if data.len() <= self.buffered() {
            self.state.drain(data)
        } else {
            self.state.generate(data)
        }
    }

    #[inline]
    fn unchecked_write_keystream(&mut self, data: &mut [u8]) {
        data.fill(0);
        self.unchecked_apply_keystream(data);
    }
}

/// On AVR, `value` if it fits a `u64`, since `TryFrom<u128>` is miscompiled there: see [`barrier_on_avr`].
#[inline(always)]
fn narrow_on_avr(value: u128) -> Option<u64> {
    (cfg!(target_arch = "avr") && barrier_on_avr(value >> 64) == 0).then_some(value as u64)
}

// We tell `SeekNum` that a block is one byte, and divide by the real size ourselves. Its own arithmetic
// panics on a negative position, and overflows in the last block that the caller's type can reach.
impl<C: Core + StreamCipherSeekCore> StreamCipherSeek for Stream<C> {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, OverflowError> {
        let blocks: u128 = self.state.core.get_block_pos().try_into().map_err(|_| OverflowError)?;
        let made = blocks.checked_mul(C::block_size() as u128);
        let used = made.and_then(|made| made.checked_sub(barrier_on_avr(self.state.unused.into())));
        let used = used.ok_or(OverflowError)?;
        match narrow_on_avr(used) {
            Some(used) => T::from_block_byte(used, 1, 1),
            None => T::from_block_byte(used, 1, 1),
        }
    }

    fn try_seek<T: SeekNum>(&mut self, pos: T) -> Result<(), StreamCipherError> {
        let (pos, _) = pos.into_block_byte::<u128>(1)?;
        let size = C::block_size() as u128;
        // A position inside a block needs the counter to reach the end of that block.
        let to_counter = |block: u128| match narrow_on_avr(block) {
            Some(block) => C::Counter::try_from(block).ok(),
            None => C::Counter::try_from(block).ok(),
        };
        let (Some(block), Some(_)) =
            (to_counter(pos / size), to_counter(barrier_on_avr(pos).div_ceil(size)))
        else {
            return Err(StreamCipherError);
        };
        let (state, used) = (&mut *self.state, (pos % size) as usize);
        state.core.set_block_pos(block);
        (state.unused, state.running) = (0, false);
        if used > 0 {
            state.core.generate(Sink::new((&mut [][..]).into(), state.buffer.last(1)));
            state.unused = (C::block_size() - used) as u16;
        }
        Ok(())
    }
}

impl<C: Core> fmt::Debug for Stream<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {{ ... }}", C::NAME)
    }
}

#[cfg(feature = "zeroize")]
impl<C: Core + cipher::zeroize::ZeroizeOnDrop> cipher::zeroize::ZeroizeOnDrop for Stream<C> {}
