//! From a key schedule and its kernels to the block cipher traits.

use super::Blocks;
use crate::InitError;
use cipher::array::{Array, ArraySize};
use cipher_lanes::{Backend, Cpu, scrubbed};

/// The key schedule of a block cipher, with the kernels that use it.
pub trait BlockEngine: Clone {
    /// The bytes in a block.
    type BlockSize: ArraySize;
    /// Whether a stock mode's own loops should be compiled for 512-bit vectors where there are any. That
    /// pays only beside a very fast kernel, as it costs a serial mode about 15 cycles a block.
    const WIDENS_MODES: bool = false;

    /// A schedule with no key yet. It is filled afterwards, so that a large one is never copied.
    fn blank(cpu: Cpu) -> Self;
    /// Fills a blank schedule from a key whose length the caller has checked.
    fn expand(&mut self, key: &[u8]);
    /// The backend that this schedule was made for.
    fn cpu(&self) -> Cpu;
    /// Encrypts or decrypts one block. It goes by value, so that it stays in registers even if this is
    /// not inlined.
    fn block<const DECRYPT: bool>(
        &self,
        block: Array<u8, Self::BlockSize>,
    ) -> Array<u8, Self::BlockSize>;
    /// Encrypts or decrypts any number of blocks.
    fn blocks<const DECRYPT: bool>(&self, blocks: Blocks<'_, Self::BlockSize>);
    /// Encrypts or decrypts any number of blocks, by calling [`block`](Self::block) on each.
    #[inline]
    fn one_by_one<const DECRYPT: bool>(&self, blocks: Blocks<'_, Self::BlockSize>) {
        scrubbed(|| {
            for mut block in blocks {
                *block.get_out() = self.block::<DECRYPT>(block.clone_in());
            }
        });
    }
}

/// The `new_on` and `backend` methods of the block ciphers, for generic code.
pub trait OnBackend: Sized {
    /// Expands `key` on `backend`, which then runs the cipher.
    fn new_on(backend: Backend, key: &[u8]) -> Result<Self, InitError>;
    /// The backend that runs this cipher.
    fn backend(&self) -> Backend;
}

/// Gives newtypes over a `Secret<impl BlockEngine>` the whole surface of a RustCrypto block cipher,
/// with `new_on` and `backend`. The calling crate must have a `zeroize` feature.
///
/// - `batch` is how many blocks the stock modes hand over at a time, and `wide_batch` the same with
///   512-bit vectors. Those modes do what is left over one block at a time, so each is the smallest
///   batch that is fast.
/// - `key_size` is the length that `KeyInit::new` takes, and `key_lengths` a pattern for all those
///   that the other constructors take.
#[macro_export]
macro_rules! block_cipher {
    (
        engine: $engine:ty, block_size: $block_size:ty, batch: $batch:ty, wide_batch: $wide_batch:ty, name: $name:expr;
        $(impl$(<$param:ident: $bound:path>)? for $cipher:ty { key_size: $key_size:ty, key_lengths: $key_lengths:pat })+
    ) => {$(
        const _: () = {
            use ::core::fmt;
            use $crate::block::{BlockEngine, EngineBackend};
            use $crate::memory::{IfVectors, Secret, in_place};
            use $crate::reexports::cipher::{self, Block, InOut, InOutBuf, ParBlocks, inout::NotEqualError};
            use $crate::reexports::cipher_lanes::{Cpu, MAX_VECTOR_BYTES};
            use $crate::{Backend, InitError};

            impl$(<$param: $bound>)? $cipher {
                /// Expands `key` on `backend`, which then runs the cipher.
                ///
                /// # Errors
                ///
                /// If the processor lacks the backend, or the key has a wrong length.
                #[cfg_attr(not(unoptimised), inline(always))]
                pub fn new_on(backend: Backend, key: &[u8]) -> Result<Self, InitError> {
                    let cpu = InitError::check(backend, key, matches!(key.len(), $key_lengths))?;
                    Ok(Self::expand(cpu, key))
                }

                #[cfg_attr(not(unoptimised), inline(always))]
                fn expand(cpu: Cpu, key: &[u8]) -> Self {
                    in_place(|| Self(Secret::new(<$engine>::blank(cpu))), |cipher| cipher.0.expand(key))
                }

                /// The backend that runs this cipher.
                #[inline]
                pub fn backend(&self) -> Backend {
                    self.0.cpu().backend()
                }
            }

            impl$(<$param: $bound>)? $crate::OnBackend for $cipher {
                #[cfg_attr(not(unoptimised), inline(always))]
                fn new_on(backend: Backend, key: &[u8]) -> Result<Self, InitError> {
                    Self::new_on(backend, key)
                }

                #[inline]
                fn backend(&self) -> Backend {
                    self.backend()
                }
            }

            impl$(<$param: $bound>)? cipher::KeySizeUser for $cipher {
                type KeySize = $key_size;
            }

            impl$(<$param: $bound>)? cipher::BlockSizeUser for $cipher {
                type BlockSize = $block_size;
            }

            impl$(<$param: $bound>)? cipher::ParBlocksSizeUser for $cipher {
                type ParBlocksSize = IfVectors<$batch>;
            }

            impl$(<$param: $bound>)? cipher::KeyInit for $cipher {
                #[cfg_attr(not(unoptimised), inline(always))]
                fn new(key: &cipher::Key<Self>) -> Self {
                    Self::expand(Cpu::best(), key)
                }

                #[cfg_attr(not(unoptimised), inline(always))]
                fn new_from_slice(key: &[u8]) -> Result<Self, cipher::InvalidLength> {
                    match key.len() {
                        $key_lengths => Ok(Self::expand(Cpu::best(), key)),
                        _ => Err(cipher::InvalidLength),
                    }
                }
            }

            $crate::block_cipher!(@direction [$($param: $bound)?] $cipher, $wide_batch, false,
                BlockCipherEncrypt, BlockCipherEncClosure, BlockCipherEncBackend, encrypt_with_backend,
                encrypt_block_inout, encrypt_block_b2b, encrypt_blocks, encrypt_blocks_inout, encrypt_blocks_b2b,
                encrypt_block, encrypt_par_blocks, encrypt_tail_blocks);
            $crate::block_cipher!(@direction [$($param: $bound)?] $cipher, $wide_batch, true,
                BlockCipherDecrypt, BlockCipherDecClosure, BlockCipherDecBackend, decrypt_with_backend,
                decrypt_block_inout, decrypt_block_b2b, decrypt_blocks, decrypt_blocks_inout, decrypt_blocks_b2b,
                decrypt_block, decrypt_par_blocks, decrypt_tail_blocks);

            impl$(<$param: $bound>)? Clone for $cipher {
                #[cfg_attr(not(unoptimised), inline(always))]
                fn clone(&self) -> Self {
                    Self(self.0.clone())
                }
            }

            impl$(<$param: $bound>)? cipher::AlgorithmName for $cipher {
                fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.write_str($name)
                }
            }

            impl$(<$param: $bound>)? fmt::Debug for $cipher {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    write!(f, "{} {{ ... }}", $name)
                }
            }

            #[cfg(feature = "zeroize")]
            impl$(<$param: $bound>)? cipher::zeroize::ZeroizeOnDrop for $cipher {}
        };
    )+};
    (@direction [$($param:ident: $bound:path)?] $cipher:ty, $wide_batch:ty, $decrypt:literal,
        $cipher_trait:ident, $closure_trait:ident, $backend_trait:ident, $with_backend:ident,
        $block_inout:ident, $block_b2b:ident, $blocks:ident, $blocks_inout:ident, $blocks_b2b:ident,
        $block:ident, $par_blocks:ident, $tail_blocks:ident
    ) => {
        // The provided methods would all choose a batch size, and feed the kernel only that many blocks.
        impl$(<$param: $bound>)? cipher::$cipher_trait for $cipher {
            #[inline(always)]
            fn $with_backend(&self, f: impl cipher::$closure_trait<BlockSize = Self::BlockSize>) {
                if MAX_VECTOR_BYTES >= 64 && self.backend().vector_bytes() >= 64 {
                    let backend = EngineBackend::<_, IfVectors<$wide_batch>>::new(&*self.0);
                    backend.lend(#[inline(always)] || f.call(&backend));
                } else {
                    // Not `self`: by the type of its backend, `modes-simd` knows a cipher of ours.
                    f.call(&EngineBackend::<_, <Self as cipher::ParBlocksSizeUser>::ParBlocksSize>::new(&*self.0));
                }
            }

            #[inline(always)]
            fn $block_inout(&self, block: InOut<'_, '_, Block<Self>>) {
                cipher::$backend_trait::$block(self, block);
            }

            #[inline(always)]
            fn $block(&self, block: &mut Block<Self>) {
                self.$block_inout(block.into());
            }

            #[inline(always)]
            fn $block_b2b(&self, input: &Block<Self>, output: &mut Block<Self>) {
                self.$block_inout((input, output).into());
            }

            #[inline]
            fn $blocks_inout(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                self.0.blocks::<$decrypt>(blocks);
            }

            #[inline]
            fn $blocks(&self, blocks: &mut [Block<Self>]) {
                self.$blocks_inout(blocks.into());
            }

            #[inline]
            fn $blocks_b2b(
                &self,
                input: &[Block<Self>],
                output: &mut [Block<Self>],
            ) -> Result<(), NotEqualError> {
                InOutBuf::new(input, output).map(|blocks| self.$blocks_inout(blocks))
            }
        }

        impl$(<$param: $bound>)? cipher::$backend_trait for $cipher {
            #[inline(always)]
            fn $block(&self, block: InOut<'_, '_, Block<Self>>) {
                cipher::$backend_trait::$block(&EngineBackend::<_, cipher::consts::U1>::new(&*self.0), block);
            }

            #[inline]
            fn $par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.0.blocks::<$decrypt>(blocks.into_buf());
            }

            #[inline]
            fn $tail_blocks(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                self.0.blocks::<$decrypt>(blocks);
            }
        }
    };
}
