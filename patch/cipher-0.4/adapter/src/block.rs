//! Block ciphers.

use crate::batch::{NeedsBatch, with_batch};
use crate::cast::{self, Size};
use cipher::generic_array::{ArrayLength, GenericArray};
use cipher::inout::{InOut, InOutBuf};
use cipher::typenum::Unsigned;
use cipher::{Block, BlockBackend, BlockClosure, BlockSizeUser, ParBlocks, ParBlocksSizeUser};
use core::marker::PhantomData;

/// A closure of 0.4, which a cipher of 0.5 can call in either direction.
pub struct Closure<F>(pub F);

impl<F: BlockClosure<BlockSize: Size>> cipher05::BlockSizeUser for Closure<F> {
    type BlockSize = F::BlockSize;
}

/// Writes one direction. 0.5 has separate traits for the two, where 0.4 has one.
macro_rules! direction {
    ($module:ident, $closure:ident, $backend:ident, $block:ident, $par_blocks:ident, $tail_blocks:ident) => {
        mod $module {
            use super::*;
            use cipher05::{$backend, $closure};

            impl<F: BlockClosure<BlockSize: Size>> $closure for Closure<F> {
                #[inline(always)]
                fn call<B: $backend<BlockSize = F::BlockSize>>(self, backend: &B) {
                    with_batch::<B::ParBlocksSize, _>(Call { closure: self.0, backend });
                }
            }

            struct Call<'a, F, B> {
                closure: F,
                backend: &'a B,
            }

            impl<N: Size, F, B> NeedsBatch<GenericArray<u8, N>> for Call<'_, F, B>
            where
                F: BlockClosure<BlockSize = N>,
                B: $backend<BlockSize = N>,
            {
                #[inline(always)]
                fn run<Batch: ArrayLength<GenericArray<u8, N>>>(self) {
                    self.closure.call(&mut Backend::<B, Batch>(self.backend, PhantomData));
                }
            }

            /// A backend of 0.5 as one of 0.4, whose batches are no larger.
            struct Backend<'a, B, Batch>(&'a B, PhantomData<Batch>);

            impl<B: $backend<BlockSize: Size>, Batch> BlockSizeUser for Backend<'_, B, Batch> {
                type BlockSize = B::BlockSize;
            }

            impl<B: $backend<BlockSize: Size>, Batch> ParBlocksSizeUser for Backend<'_, B, Batch>
            where
                Batch: ArrayLength<GenericArray<u8, B::BlockSize>>,
            {
                type ParBlocksSize = Batch;
            }

            impl<B: $backend<BlockSize: Size>, Batch> BlockBackend for Backend<'_, B, Batch>
            where
                Batch: ArrayLength<GenericArray<u8, B::BlockSize>>,
            {
                #[inline(always)]
                fn proc_block(&mut self, block: InOut<'_, '_, Block<Self>>) {
                    self.0.$block(cast::block(block));
                }

                #[inline(always)]
                fn proc_par_blocks(&mut self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                    let blocks = cast::blocks(blocks.into_buf());
                    if Batch::USIZE == B::ParBlocksSize::USIZE {
                        self.0.$par_blocks(blocks.into_chunks().0.get(0));
                    } else {
                        self.0.$tail_blocks(blocks);
                    }
                }

                #[inline(always)]
                fn proc_tail_blocks(&mut self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                    self.0.$tail_blocks(cast::blocks(blocks));
                }
            }
        }
    };
}

#[rustfmt::skip]
direction!(encrypt, BlockCipherEncClosure, BlockCipherEncBackend, encrypt_block, encrypt_par_blocks, encrypt_tail_blocks);
#[rustfmt::skip]
direction!(decrypt, BlockCipherDecClosure, BlockCipherDecBackend, decrypt_block, decrypt_par_blocks, decrypt_tail_blocks);

/// Gives a newtype over a block cipher of 0.5 the traits of a RustCrypto block cipher of 0.4, all
/// but `Clone`. The calling crate has a `zeroize` feature, which makes the inner cipher wipe itself.
#[macro_export]
macro_rules! block_cipher {
    (impl$(<$param:ident: $bound:path>)? for $outer:ty as $inner:ty) => {
        const _: () = {
            use ::core::fmt;
            use $crate::cipher::inout::{InOut, InOutBuf, NotEqualError};
            use $crate::cipher::{self, Block};
            use $crate::{cast, cipher05};

            impl$(<$param: $bound>)? cipher::BlockCipher for $outer {}

            impl$(<$param: $bound>)? cipher::BlockSizeUser for $outer {
                type BlockSize = <$inner as cipher05::BlockSizeUser>::BlockSize;
            }

            impl$(<$param: $bound>)? cipher::KeySizeUser for $outer {
                type KeySize = <$inner as cipher05::KeySizeUser>::KeySize;
            }

            impl$(<$param: $bound>)? cipher::KeyInit for $outer {
                #[inline(always)]
                fn new(key: &cipher::Key<Self>) -> Self {
                    Self(cipher05::KeyInit::new(cast::array(key)))
                }

                #[inline(always)]
                fn new_from_slice(key: &[u8]) -> Result<Self, cipher::InvalidLength> {
                    match cipher05::KeyInit::new_from_slice(key) {
                        Ok(inner) => Ok(Self(inner)),
                        Err(_) => Err(cipher::InvalidLength),
                    }
                }
            }

            impl$(<$param: $bound>)? cipher::BlockEncrypt for $outer {
                $crate::block_cipher!(@methods BlockCipherEncrypt, encrypt_with_backend,
                    encrypt_block, encrypt_block_inout, encrypt_block_b2b,
                    encrypt_blocks, encrypt_blocks_inout, encrypt_blocks_b2b);
            }

            impl$(<$param: $bound>)? cipher::BlockDecrypt for $outer {
                $crate::block_cipher!(@methods BlockCipherDecrypt, decrypt_with_backend,
                    decrypt_block, decrypt_block_inout, decrypt_block_b2b,
                    decrypt_blocks, decrypt_blocks_inout, decrypt_blocks_b2b);
            }

            impl$(<$param: $bound>)? cipher::AlgorithmName for $outer {
                fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    <$inner as cipher05::AlgorithmName>::write_alg_name(f)
                }
            }

            impl$(<$param: $bound>)? fmt::Debug for $outer {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    fmt::Debug::fmt(&self.0, f)
                }
            }

            #[cfg(feature = "zeroize")]
            impl$(<$param: $bound>)? cipher::zeroize::ZeroizeOnDrop for $outer {}
        };
    };
    // The provided methods all go through a backend, and would miss the inner cipher's own.
    (@methods $trait:ident, $with_backend:ident,
        $block:ident, $block_inout:ident, $block_b2b:ident,
        $blocks:ident, $blocks_inout:ident, $blocks_b2b:ident
    ) => {
        #[inline]
        fn $with_backend(&self, f: impl cipher::BlockClosure<BlockSize = Self::BlockSize>) {
            cipher05::$trait::$with_backend(&self.0, $crate::block::Closure(f));
        }

        #[inline]
        fn $block_inout(&self, block: InOut<'_, '_, Block<Self>>) {
            cipher05::$trait::$block_inout(&self.0, cast::block(block));
        }

        #[inline]
        fn $block(&self, block: &mut Block<Self>) {
            self.$block_inout(block.into());
        }

        #[inline]
        fn $block_b2b(&self, input: &Block<Self>, output: &mut Block<Self>) {
            self.$block_inout((input, output).into());
        }

        #[inline]
        fn $blocks_inout(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
            cipher05::$trait::$blocks_inout(&self.0, cast::blocks(blocks));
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
    };
}
