//! Where a block holds its counter, and how wide that is.

use cipher::StreamCipherCounter;
use cipher::array::{Array, ArraySize};
use cipher::consts::{U4, U8, U16};
use cipher::typenum::{PartialDiv, PartialQuot};
use cipher_lanes::ct::barrier_on_avr;
use core::fmt;
use state::{Counter, Field};

/// A way to make counter blocks of `B` bytes from an IV. Other crates may add their own.
pub trait CtrFlavor<B: ArraySize> {
    /// The IV together with the position.
    type CtrNonce: Clone;
    /// The integer that holds a position, in blocks.
    type Backend: StreamCipherCounter;
    /// What follows "Ctr" in the algorithm's name.
    const NAME: &'static str;

    /// How many more blocks there are, or `None` if that does not fit a `usize`.
    fn remaining(cn: &Self::CtrNonce) -> Option<usize>;

    /// Returns the block at the position, and moves on by one.
    fn next_block(cn: &mut Self::CtrNonce) -> Array<u8, B>;

    /// Returns the block at the position.
    fn current_block(cn: &Self::CtrNonce) -> Array<u8, B>;

    /// Starts at position zero, whose block is `block`.
    fn from_nonce(block: &Array<u8, B>) -> Self::CtrNonce;

    /// Sets the position.
    fn set_from_backend(cn: &mut Self::CtrNonce, v: Self::Backend);

    /// The position.
    fn as_backend(cn: &Self::CtrNonce) -> Self::Backend;

    /// The counter's place, in the flavors of this module. It lets vector code make their blocks.
    #[doc(hidden)]
    const COUNTER_FIELD: Option<Field> = None;

    /// Moves on by `blocks`.
    #[doc(hidden)]
    fn skip_counter_blocks(cn: &mut Self::CtrNonce, blocks: usize) {
        for _ in 0..blocks {
            Self::next_block(cn);
        }
    }
}

/// One of the six flavors of this module, for blocks of `N` bytes. These can jump to any position
/// at once, which threads need. No other type can implement this trait.
pub trait Flavor<N: ArraySize>: CtrFlavor<N> + state::Sealed {}

/// Types that appear in the traits' signatures, but that no other crate should name.
pub(super) mod state {
    pub trait Sealed {}

    /// A counter inside a block: at its end if big-endian, and otherwise at its start.
    #[derive(Clone, Copy)]
    pub struct Field {
        pub bits: u32,
        pub big_endian: bool,
    }

    /// An IV of `N` bytes, and how many blocks have followed it.
    #[derive(Clone)]
    pub struct Counter<W: Copy + Default, N: super::ArraySize> {
        pub(super) iv: super::Array<u8, N>,
        pub(super) position: W,
    }
}

impl<W: Copy + Default, N: ArraySize> fmt::Debug for Counter<W, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CtrNonce{} {{ ... }}", 8 * size_of::<W>())
    }
}

// EAX, and GCM with a long nonce, derive the IV from the key.
impl<W: Copy + Default, N: ArraySize> Drop for Counter<W, N> {
    #[inline]
    fn drop(&mut self) {
        cipher_glue::memory::wipe(&mut self.iv);
        cipher_glue::memory::wipe(core::slice::from_mut(&mut self.position));
    }
}

#[cfg(feature = "zeroize")]
impl<W: Copy + Default, N: ArraySize> cipher::zeroize::ZeroizeOnDrop for Counter<W, N> {}

macro_rules! flavors {
    ($($(#[$doc:meta])* $flavor:ident: $word:ty, $size:ty, $big_endian:literal, $name:literal;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $flavor {}

        impl state::Sealed for $flavor {}

        impl<N: ArraySize> Flavor<N> for $flavor where Self: CtrFlavor<N> {}

        impl<B> CtrFlavor<B> for $flavor
        where
            B: ArraySize + PartialDiv<$size>,
            PartialQuot<B, $size>: ArraySize,
        {
            type CtrNonce = Counter<$word, B>;
            type Backend = $word;
            const NAME: &'static str = $name;
            const COUNTER_FIELD: Option<Field> =
                Some(Field { bits: <$word>::BITS, big_endian: $big_endian });

            #[inline]
            fn remaining(cn: &Self::CtrNonce) -> Option<usize> {
                barrier_on_avr(<$word>::MAX - cn.position).try_into().ok()
            }

            #[inline(always)]
            fn next_block(cn: &mut Self::CtrNonce) -> Array<u8, B> {
                let block = Self::current_block(cn);
                <Self as CtrFlavor<B>>::skip_counter_blocks(cn, 1);
                block
            }

            #[inline(always)]
            fn current_block(cn: &Self::CtrNonce) -> Array<u8, B> {
                let mut block = cn.iv.clone();
                let add = |iv: $word| barrier_on_avr(iv).wrapping_add(barrier_on_avr(cn.position));
                if $big_endian && let Some(field) = block.last_chunk_mut() {
                    *field = add(<$word>::from_be_bytes(*field)).to_be_bytes();
                } else if let Some(field) = block.first_chunk_mut() {
                    *field = add(<$word>::from_le_bytes(*field)).to_le_bytes();
                }
                block
            }

            #[inline]
            fn from_nonce(block: &Array<u8, B>) -> Self::CtrNonce {
                Counter { iv: block.clone(), position: 0 }
            }

            #[inline]
            fn set_from_backend(cn: &mut Self::CtrNonce, v: $word) {
                cn.position = v;
            }

            #[inline]
            fn as_backend(cn: &Self::CtrNonce) -> $word {
                cn.position
            }

            #[inline(always)]
            fn skip_counter_blocks(cn: &mut Self::CtrNonce, blocks: usize) {
                cn.position = barrier_on_avr(cn.position).wrapping_add(barrier_on_avr(blocks as $word));
            }
        }
    )+};
}

flavors! {
    /// A big-endian counter in the block's last 128 bits.
    Ctr128BE: u128, U16, true, "128BE";
    /// A little-endian counter in the block's first 128 bits.
    Ctr128LE: u128, U16, false, "128LE";
    /// A big-endian counter in the block's last 64 bits.
    Ctr64BE: u64, U8, true, "64BE";
    /// A little-endian counter in the block's first 64 bits.
    Ctr64LE: u64, U8, false, "64LE";
    /// A big-endian counter in the block's last 32 bits.
    Ctr32BE: u32, U4, true, "32BE";
    /// A little-endian counter in the block's first 32 bits.
    Ctr32LE: u32, U4, false, "32LE";
}
