//! From a keystream generator and its kernels to the stream cipher traits.

use super::{Core, Sink};
use cipher::array::ArraySize;
use cipher_lanes::Cpu;

/// The state of one keystream, with the kernels that use it.
pub trait StreamEngine: Sized {
    /// The bytes of keystream that it makes at a time.
    type BlockSize: ArraySize;
    /// All that depends on the key alone.
    type Schedule: Clone;
    /// See [`Core::DIRECT_FROM`].
    const DIRECT_FROM: usize = usize::MAX;

    /// Expands a key whose length the caller has checked.
    fn schedule(cpu: Cpu, key: &[u8]) -> Self::Schedule;

    /// Starts the keystream for an IV whose length the caller has checked. A cipher with no IV gets
    /// an empty one.
    fn start(cpu: Cpu, schedule: &Self::Schedule, iv: &[u8]) -> Self;

    /// [`schedule`](Self::schedule) and then [`start`](Self::start), which a cipher may do faster together.
    #[inline]
    fn new(cpu: Cpu, key: &[u8], iv: &[u8]) -> Self {
        Self::start(cpu, &Self::schedule(cpu, key), iv)
    }

    /// The backend that this stream was started on.
    fn cpu(&self) -> Cpu;

    /// Makes as many blocks of keystream as `sink` wants, in a kernel or under
    /// [`scrubbed`](crate::memory::scrubbed).
    fn generate(&mut self, sink: Sink<'_, Self::BlockSize>);

    /// How many blocks are left, if the keystream has an end and that number fits.
    #[inline]
    fn remaining_blocks(&self) -> Option<usize> {
        None
    }
}

/// A [`Core`] that is a newtype over an engine. [`stream_cipher!`](crate::stream_cipher) implements it.
pub trait EngineCore: Core {
    /// What it wraps.
    type Engine: StreamEngine<BlockSize = Self::BlockSize>;

    /// Wraps `engine`.
    fn from_engine(engine: Self::Engine) -> Self;

    /// The engine inside.
    fn engine(&self) -> &Self::Engine;
}

/// Gives a newtype over a `Secret<impl StreamEngine>` the whole surface of a RustCrypto stream cipher
/// core, and all that [`Stream`](crate::Stream) and [`Keyed`](crate::Keyed) need. The calling crate
/// must have a `zeroize` feature.
///
/// - `buffer` is how many blocks a stream makes at once when it is fed a few bytes at a time.
/// - `lanes`, if the cipher has any, implements [`Lanes`](crate::packets::Lanes) for the engine.
/// - `key_size` is the length that `new` takes, and `key_lengths` a pattern for all those that the
///   other constructors take. Without it, there is only that one.
/// - A cipher with no IV leaves `iv_size` out. One that implements `InnerIvInit`, and so gets its key
///   size and its constructors from the `cipher` crate, leaves `key_size` out.
#[macro_export]
macro_rules! stream_cipher {
    (
        impl$(<$($param:ident: $bound:path),+>)? for $core:ty {
            engine: $engine:ty, block_size: $block_size:ty, buffer: $buffer:ty, name: $name:expr
            $(, lanes: $lanes:ty)? $(, key_size: $key_size:ty)? $(, key_lengths: $key_lengths:pat)?
            $(, iv_size: $iv_size:ty)? $(,)?
        }
    ) => {
        $crate::stream_cipher! {
            @impls [$($($param: $bound),+)?] $core, $engine, $block_size, $buffer, $name,
            [$($lanes)?] [$($key_size)?] [$($key_lengths)?] [$($iv_size)?]
        }
    };
    (
        @impls [$($generics:tt)*] $core:ty, $engine:ty, $block_size:ty, $buffer:ty, $name:expr,
        [$($lanes:ty)?] [$($key_size:ty)?] [$($key_lengths:pat)?] [$($iv_size:ty)?]
    ) => {
        const _: () = {
            use $crate::memory::{IfVectors, Secret, construct};
            use $crate::reexports::{cipher, cipher_lanes::Cpu};
            use $crate::stream::{Core, EngineCore, KeyCore, Sink, StreamEngine};

            impl<$($generics)*> cipher::BlockSizeUser for $core {
                type BlockSize = $block_size;
            }

            impl<$($generics)*> cipher::StreamCipherCore for $core {
                #[inline]
                fn remaining_blocks(&self) -> Option<usize> {
                    self.0.remaining_blocks()
                }

                $crate::stream_core!();
            }

            impl<$($generics)*> Core for $core {
                type Init = $crate::stream_cipher!(@init $($iv_size)?);
                type BufferBlocks = IfVectors<$buffer>;
                const DIRECT_FROM: usize = <$engine as StreamEngine>::DIRECT_FROM;
                const NAME: &str = $name;

                #[inline]
                fn cpu(&self) -> Cpu {
                    self.0.cpu()
                }

                #[inline(always)]
                fn generate(&mut self, sink: Sink<'_, $block_size>) {
                    self.0.generate(sink);
                }

                $(
                    #[inline]
                    fn apply_pieces(pieces: &mut [$crate::Piece<'_, $crate::Stream<Self>>]) {
                        $crate::packets::pieces_in_lanes::<Self, $lanes>(pieces);
                    }
                )?
            }

            impl<$($generics)*> EngineCore for $core {
                type Engine = $engine;

                #[inline(always)]
                fn from_engine(engine: $engine) -> Self {
                    Self(Secret::new(engine))
                }

                #[inline(always)]
                fn engine(&self) -> &$engine {
                    &self.0
                }
            }

            impl<$($generics)*> KeyCore for $core {
                $(
                    #[inline]
                    fn takes_key(len: usize) -> bool {
                        matches!(len, $key_lengths)
                    }
                )?

                #[inline]
                fn with_key(cpu: Cpu, key: &[u8], iv: &[u8]) -> Self {
                    Self::from_engine(<$engine as StreamEngine>::new(cpu, key, iv))
                }
            }

            $crate::stream_cipher!(@constructors [$($generics)*] $core, [$($key_size)?] [$($iv_size)?]);
            $crate::stream_cipher!(@keyed [$($generics)*] $core, $engine, [$($lanes)?] [$($iv_size)?]);

            #[cfg(feature = "zeroize")]
            impl<$($generics)*> cipher::zeroize::ZeroizeOnDrop for $core {}
        };
    };
    (@init) => { $crate::stream::KeyOnly };
    (@init $iv_size:ty) => { $crate::stream::WithIv };
    (@constructors $generics:tt $core:ty, [] [$iv_size:ty]) => {};
    (@constructors [$($generics:tt)*] $core:ty, [$key_size:ty] []) => {
        impl<$($generics)*> cipher::KeySizeUser for $core {
            type KeySize = $key_size;
        }

        impl<$($generics)*> cipher::KeyInit for $core {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn new(key: &cipher::Key<Self>) -> Self {
                construct(|| Self::with_key(Cpu::best(), key, &[]))
            }

            #[cfg_attr(not(unoptimised), inline(always))]
            fn new_from_slice(key: &[u8]) -> Result<Self, cipher::InvalidLength> {
                Ok(Self::new(key.try_into().map_err(|_| cipher::InvalidLength)?))
            }
        }
    };
    (@constructors [$($generics:tt)*] $core:ty, [$key_size:ty] [$iv_size:ty]) => {
        impl<$($generics)*> cipher::KeySizeUser for $core {
            type KeySize = $key_size;
        }

        impl<$($generics)*> cipher::KeyIvInit for $core {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn new(key: &cipher::Key<Self>, iv: &cipher::Iv<Self>) -> Self {
                construct(|| Self::with_key(Cpu::best(), key, iv))
            }

            #[cfg_attr(not(unoptimised), inline(always))]
            fn new_from_slices(key: &[u8], iv: &[u8]) -> Result<Self, cipher::InvalidLength> {
                if !Self::takes_key(key.len()) || iv.len() != <Self as cipher::IvSizeUser>::iv_size() {
                    return Err(cipher::InvalidLength);
                }
                Ok(construct(|| Self::with_key(Cpu::best(), key, iv)))
            }
        }
    };
    (@keyed $generics:tt $core:ty, $engine:ty, $lanes:tt []) => {};
    (@keyed [$($generics:tt)*] $core:ty, $engine:ty, [$($lanes:ty)?] [$iv_size:ty]) => {
        impl<$($generics)*> cipher::IvSizeUser for $core {
            type IvSize = $iv_size;
        }

        impl<$($generics)*> $crate::stream::IvCore for $core {
            type Schedule = <$engine as StreamEngine>::Schedule;

            #[cfg_attr(not(unoptimised), inline(always))]
            fn schedule(cpu: Cpu, key: &[u8]) -> Option<Self::Schedule> {
                Self::takes_key(key.len()).then(|| <$engine as StreamEngine>::schedule(cpu, key))
            }

            #[cfg_attr(not(unoptimised), inline(always))]
            fn start(cpu: Cpu, schedule: &Self::Schedule, iv: &cipher::Iv<Self>) -> Self {
                Self::from_engine(<$engine as StreamEngine>::start(cpu, schedule, iv))
            }

            $(
                #[inline]
                fn apply_packets(batch: impl $crate::packets::Batch<Self>) {
                    $crate::packets::packets_in_lanes::<Self, $lanes>(batch);
                }
            )?
        }
    };
}
