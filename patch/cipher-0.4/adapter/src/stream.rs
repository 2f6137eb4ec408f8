//! The block-level cores of stream ciphers, for 0.4's own `StreamCipherCoreWrapper`.

use crate::batch::{NeedsBatch, with_batch};
use crate::cast::{self, Size};
use cipher::generic_array::{ArrayLength, GenericArray};
use cipher::typenum::Unsigned;
use cipher::{Block, BlockSizeUser, ParBlocks, ParBlocksSizeUser, StreamBackend, StreamClosure};
use cipher05::{InOutBuf, StreamCipherBackend, StreamCipherClosure, StreamCipherCore};
use core::marker::PhantomData;

/// A closure of 0.4, which a core of 0.5 can call.
pub struct Closure<F>(pub F);

impl<F: StreamClosure<BlockSize: Size>> cipher05::BlockSizeUser for Closure<F> {
    type BlockSize = F::BlockSize;
}

impl<F: StreamClosure<BlockSize: Size>> StreamCipherClosure for Closure<F> {
    #[inline(always)]
    fn call<B: StreamCipherBackend<BlockSize = F::BlockSize>>(self, backend: &mut B) {
        with_batch::<B::ParBlocksSize, _>(Call { closure: self.0, backend });
    }
}

struct Call<'a, F, B> {
    closure: F,
    backend: &'a mut B,
}

impl<N: Size, F, B> NeedsBatch<GenericArray<u8, N>> for Call<'_, F, B>
where
    F: StreamClosure<BlockSize = N>,
    B: StreamCipherBackend<BlockSize = N>,
{
    #[inline(always)]
    fn run<Batch: ArrayLength<GenericArray<u8, N>>>(self) {
        self.closure.call(&mut Backend::<B, Batch>(self.backend, PhantomData));
    }
}

/// A backend of 0.5 as one of 0.4, whose batches are no larger.
struct Backend<'a, B, Batch>(&'a mut B, PhantomData<Batch>);

impl<B: StreamCipherBackend<BlockSize: Size>, Batch> BlockSizeUser for Backend<'_, B, Batch> {
    type BlockSize = B::BlockSize;
}

impl<B: StreamCipherBackend<BlockSize: Size>, Batch> ParBlocksSizeUser for Backend<'_, B, Batch>
where
    Batch: ArrayLength<GenericArray<u8, B::BlockSize>>,
{
    type ParBlocksSize = Batch;
}

impl<B: StreamCipherBackend<BlockSize: Size>, Batch> StreamBackend for Backend<'_, B, Batch>
where
    Batch: ArrayLength<GenericArray<u8, B::BlockSize>>,
{
    #[inline(always)]
    fn gen_ks_block(&mut self, block: &mut Block<Self>) {
        self.0.gen_ks_block(cast::block_mut(block));
    }

    #[inline(always)]
    fn gen_par_ks_blocks(&mut self, blocks: &mut ParBlocks<Self>) {
        let blocks = cast::blocks_mut(blocks);
        if Batch::USIZE == B::ParBlocksSize::USIZE {
            self.0.gen_par_ks_blocks(blocks.try_into().expect("the batches are equal"));
        } else {
            self.0.gen_tail_blocks(blocks);
        }
    }

    #[inline(always)]
    fn gen_tail_blocks(&mut self, blocks: &mut [Block<Self>]) {
        self.0.gen_tail_blocks(cast::blocks_mut(blocks));
    }
}

/// XORs `blocks` with the keystream of `core`.
///
/// Inlined, this makes the wrapper too large to inline in turn. The wrapper then cannot see that its
/// input is its output, and XORs part blocks byte by byte: 16-byte writes took 26 ns for 20 on Zen 5.
#[inline(never)]
pub fn apply<C: StreamCipherCore>(core: &mut C, blocks: InOutBuf<'_, '_, cipher05::Block<C>>) {
    core.apply_keystream_blocks_inout(blocks);
}

/// A scalar field between a core and the wrapper's buffer. Without one, LLVM assembles the two in a temporary
/// for `new_from_slices`, and that copy of the key would stay on the stack.
#[derive(Default)]
pub struct Separator(#[allow(dead_code, reason = "only its store matters")] u8);

/// Gives a pair of a seekable core of 0.5 and a [`Separator`] the core's traits of 0.4.
/// The calling crate has a `zeroize` feature, which makes the inner core wipe itself.
#[macro_export]
macro_rules! stream_core {
    (impl<$param:ident: $bound:path> for $outer:ty as $inner:ty) => {
        const _: () = {
            use $crate::cipher::inout::InOutBuf;
            use $crate::cipher::{self, Block};
            use $crate::{cast, cipher05};

            impl<$param: $bound> cipher::BlockSizeUser for $outer {
                type BlockSize = <$inner as cipher05::BlockSizeUser>::BlockSize;
            }

            impl<$param: $bound> cipher::KeySizeUser for $outer {
                type KeySize = <$inner as cipher05::KeySizeUser>::KeySize;
            }

            impl<$param: $bound> cipher::IvSizeUser for $outer {
                type IvSize = <$inner as cipher05::IvSizeUser>::IvSize;
            }

            impl<$param: $bound> cipher::KeyIvInit for $outer {
                #[inline(always)]
                fn new(key: &cipher::Key<Self>, iv: &cipher::Iv<Self>) -> Self {
                    Self(
                        cipher05::KeyIvInit::new(cast::array(key), cast::array(iv)),
                        Default::default(),
                    )
                }
            }

            impl<$param: $bound> cipher::StreamCipherCore for $outer {
                #[inline]
                fn remaining_blocks(&self) -> Option<usize> {
                    cipher05::StreamCipherCore::remaining_blocks(&self.0)
                }

                #[inline]
                fn process_with_backend(
                    &mut self,
                    f: impl cipher::StreamClosure<BlockSize = Self::BlockSize>,
                ) {
                    let f = $crate::stream::Closure(f);
                    cipher05::StreamCipherCore::process_with_backend(&mut self.0, f);
                }

                // Not inlined, for the reason given at `stream::apply`.
                #[inline(never)]
                fn write_keystream_block(&mut self, block: &mut Block<Self>) {
                    let block = cast::block_mut(block);
                    cipher05::StreamCipherCore::write_keystream_block(&mut self.0, block);
                }

                #[inline]
                fn write_keystream_blocks(&mut self, blocks: &mut [Block<Self>]) {
                    let blocks = cast::blocks_mut(blocks);
                    cipher05::StreamCipherCore::write_keystream_blocks(&mut self.0, blocks);
                }

                #[inline]
                fn apply_keystream_blocks(&mut self, blocks: &mut [Block<Self>]) {
                    self.apply_keystream_blocks_inout(blocks.into());
                }

                #[inline]
                fn apply_keystream_blocks_inout(&mut self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                    // The wrapper calls this even for a request that has no whole block.
                    if !blocks.is_empty() {
                        $crate::stream::apply(&mut self.0, cast::blocks(blocks));
                    }
                }
            }

            impl<$param: $bound> cipher::StreamCipherSeekCore for $outer {
                type Counter = <$inner as cipher05::StreamCipherSeekCore>::Counter;

                #[inline]
                fn get_block_pos(&self) -> Self::Counter {
                    cipher05::StreamCipherSeekCore::get_block_pos(&self.0)
                }

                #[inline]
                fn set_block_pos(&mut self, position: Self::Counter) {
                    cipher05::StreamCipherSeekCore::set_block_pos(&mut self.0, position);
                }
            }

            #[cfg(feature = "zeroize")]
            impl<$param: $bound> cipher::zeroize::ZeroizeOnDrop for $outer {}
        };
    };
}
