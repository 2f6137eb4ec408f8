//! What [`Stream`] and [`Keyed`](crate::Keyed) need of a core, and the way from there to `StreamCipherCore`.

use super::Sink;
use crate::packets::{Batch, Message};
use crate::{Piece, Stream};
use cipher::array::ArraySize;
use cipher::common::InnerUser;
use cipher::{
    Block, BlockSizeUser, Iv, IvSizeUser, KeySizeUser, ParBlocks, ParBlocksSizeUser,
    StreamCipherBackend, StreamCipherCore,
};
use cipher_lanes::Cpu;

/// Marks a cipher that is built from a key and an IV.
pub enum WithIv {}

/// Marks a cipher that is built from a key alone.
pub enum KeyOnly {}

/// Marks a mode that is built from a block cipher and an IV.
pub enum WithInner {}

/// A keystream generator that works in whole blocks. [`Stream`] makes a stream cipher of it.
pub trait Core: StreamCipherCore {
    /// [`WithIv`], [`KeyOnly`] or [`WithInner`]: decides which constructors [`Stream`] has.
    type Init;
    /// How many blocks a [`Stream`] makes at once when it is fed a few bytes at a time.
    type BufferBlocks: ArraySize;
    /// A request for at least this many bytes never fills the whole buffer. It is for a kernel that is
    /// about as quick on one block as on several.
    const DIRECT_FROM: usize = usize::MAX;
    /// The name that `Debug` prints.
    const NAME: &str;

    /// The backend that runs this core.
    fn cpu(&self) -> Cpu;

    /// Makes as many blocks of keystream as `sink` wants.
    fn generate(&mut self, sink: Sink<'_, Self::BlockSize>);

    /// Does the work of [`Stream::apply_pieces`], which has checked that no keystream runs out.
    #[inline]
    fn apply_pieces(pieces: &mut [Piece<'_, Stream<Self>>]) {
        pieces.iter_mut().for_each(Piece::alone);
    }
}

/// A [`Core`] that is built from the bytes of a key, which gives its [`Stream`] constructors.
pub trait KeyCore: Core + KeySizeUser {
    /// Whether the cipher takes a key of `len` bytes.
    #[inline]
    fn takes_key(len: usize) -> bool {
        len == Self::key_size()
    }

    /// Starts a keystream. The caller has checked both lengths, and a cipher with no IV gets an empty one.
    fn with_key(cpu: Cpu, key: &[u8], iv: &[u8]) -> Self;
}

/// A [`Core`] that is a mode over a block cipher, which gives its [`Stream`] constructors.
pub trait InnerCore: Core<Init = WithInner> + InnerUser + IvSizeUser {
    /// `inner_iv_init`, for a caller that clears the copies of `inner` itself.
    fn from_inner(inner: Self::Inner, iv: &Iv<Self>) -> Self;
}

/// A [`Core`] that can start many times from one key schedule, which [`Keyed`](crate::Keyed) holds.
pub trait IvCore: Core + KeySizeUser + IvSizeUser {
    /// All that depends on the key alone.
    type Schedule: Clone;
    /// The most bytes that one IV's keystream has, if a slice could be longer.
    const LONGEST_PACKET: u64 = u64::MAX;

    /// Expands `key`, unless the cipher takes no key of that length.
    fn schedule(cpu: Cpu, key: &[u8]) -> Option<Self::Schedule>;

    /// Starts the keystream for `iv`.
    fn start(cpu: Cpu, schedule: &Self::Schedule, iv: &Iv<Self>) -> Self;

    /// Does the work of `Keyed::apply_packets` and `apply_mixed`. They have checked every length, and
    /// call this under [`scrubbed`](crate::memory::scrubbed).
    #[inline]
    fn apply_packets(mut batch: impl Batch<Self>) {
        batch.messages().for_each(Message::alone);
    }
}

/// A [`Core`] that can make any part of its keystream without moving, and so on many threads.
pub trait RandomAccess: Core + cipher::StreamCipherSeekCore {
    /// Feeds `sink` the keystream that starts `skipped` blocks after the core's position.
    fn generate_after(&self, skipped: usize, sink: Sink<'_, Self::BlockSize>);
}

/// Lends a [`Core`] to a `StreamCipherClosure`.
#[doc(hidden)]
pub struct CoreBackend<'a, C>(pub &'a mut C);

impl<C: Core> BlockSizeUser for CoreBackend<'_, C> {
    type BlockSize = C::BlockSize;
}

impl<C: Core> ParBlocksSizeUser for CoreBackend<'_, C> {
    type ParBlocksSize = C::BufferBlocks;
}

impl<C: Core> StreamCipherBackend for CoreBackend<'_, C> {
    #[inline]
    fn gen_ks_block(&mut self, block: &mut Block<Self>) {
        self.gen_tail_blocks(core::slice::from_mut(block));
    }

    #[inline]
    fn gen_par_ks_blocks(&mut self, blocks: &mut ParBlocks<Self>) {
        self.gen_tail_blocks(blocks);
    }

    #[inline]
    fn gen_tail_blocks(&mut self, blocks: &mut [Block<Self>]) {
        self.0.generate(Sink::writing(blocks));
    }
}

/// Writes the methods of `StreamCipherCore`, all but `remaining_blocks`, for a [`Core`].
/// [`stream_cipher!`](crate::stream_cipher) calls this, so only a mode needs to.
#[macro_export]
macro_rules! stream_core {
    () => {
        #[inline]
        fn process_with_backend(
            &mut self,
            f: impl $crate::reexports::cipher::StreamCipherClosure<BlockSize = Self::BlockSize>,
        ) {
            f.call(&mut $crate::stream::CoreBackend(self));
        }

        #[inline]
        fn write_keystream_block(&mut self, block: &mut $crate::reexports::cipher::Block<Self>) {
            $crate::stream::Core::generate(
                self,
                $crate::stream::Sink::writing(::core::slice::from_mut(block)),
            );
        }

        // The provided method would leave the keystream in a block on the stack.
        #[inline]
        fn apply_keystream_block_inout(
            &mut self,
            block: $crate::reexports::cipher::InOut<'_, '_, $crate::reexports::cipher::Block<Self>>,
        ) {
            self.apply_keystream_blocks_inout(block.into_buf().into_chunks().0);
        }

        #[inline]
        fn write_keystream_blocks(
            &mut self,
            blocks: &mut [$crate::reexports::cipher::Block<Self>],
        ) {
            $crate::stream::Core::generate(self, $crate::stream::Sink::writing(blocks));
        }

        #[inline]
        fn apply_keystream_blocks(
            &mut self,
            blocks: &mut [$crate::reexports::cipher::Block<Self>],
        ) {
            self.apply_keystream_blocks_inout(blocks.into());
        }

        #[inline]
        fn apply_keystream_blocks_inout(
            &mut self,
            blocks: $crate::reexports::cipher::InOutBuf<
                '_,
                '_,
                $crate::reexports::cipher::Block<Self>,
            >,
        ) {
            $crate::stream::Core::generate(self, $crate::stream::Sink::new(blocks, &mut []));
        }
    };
}
