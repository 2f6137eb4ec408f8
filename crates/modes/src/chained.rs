//! What CBC and CFB have in common: a cipher, and one block that passes from each rule to the next.

use crate::backend::Choice;
use crate::engine::{Ecb, Engine, Fused, Job, ParBlocks, fuse};
use cipher::array::{Array, ArraySize};
use cipher::consts::U1;
use cipher::{
    BlockModeDecBackend, BlockModeDecClosure, BlockModeEncBackend, BlockModeEncClosure,
    BlockSizeUser, InOut, InOutBuf, ParBlocksSizeUser,
};
use cipher_glue::block::Blocks;
use cipher_glue::memory::Secret;
use cipher_lanes::Cpu;
use core::marker::PhantomData;

/// The fields of a CBC or CFB type. `extra` is what only some of them need.
pub struct Chained<C: BlockSizeUser, X> {
    pub cipher: C,
    pub iv: cipher::Block<C>,
    pub extra: X,
}

/// How a mode encrypts one block, and moves `iv` past it.
pub trait EncryptionRule {
    fn one<N: ArraySize>(
        engine: &impl Engine<N>,
        iv: &mut Array<u8, N>,
        block: InOut<'_, '_, Array<u8, N>>,
    );
}

/// How a mode decrypts, and moves `iv` past the blocks. All the cipher's inputs are known beforehand,
/// so it can take many at once.
pub trait DecryptionRule {
    /// Decrypts any number of blocks one at a time, on the fused path.
    fn singles<N: ArraySize>(engine: &impl Engine<N>, iv: &mut Array<u8, N>, blocks: Blocks<'_, N>);

    /// Decrypts the blocks that the engine takes side by side, on the fused path. The caller wipes
    /// `scratch`.
    fn group<E: Engine<N>, N: ArraySize>(
        engine: &E,
        iv: &mut Array<u8, N>,
        blocks: InOut<'_, '_, ParBlocks<E, N>>,
        scratch: &mut ParBlocks<E, N>,
    );

    /// Decrypts any number of blocks on the batched path.
    fn batched<N: ArraySize>(cpu: Cpu, ecb: Ecb<'_, N>, iv: &mut Array<u8, N>, data: Blocks<'_, N>);
}

/// Decrypts any number of blocks by the rule `S`, on the fused path.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn decrypt_fused<S: DecryptionRule, N: ArraySize>(
    engine: &impl Engine<N>,
    iv: &mut Array<u8, N>,
    data: Blocks<'_, N>,
) {
    fuse(engine, &mut Chain::<S, _, _>::new(iv, Choice::default(), ()), data);
}

impl<S: DecryptionRule, N: ArraySize> Fused<N> for Chain<'_, S, N, ()> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn groups<E: Engine<N>>(&mut self, engine: &E, groups: InOutBuf<'_, '_, ParBlocks<E, N>>) {
        let mut scratch = Secret::new(ParBlocks::<E, N>::default());
        for group in groups {
            S::group(engine, self.iv, group, &mut scratch);
        }
    }

    #[inline(always)]
    fn singles(&mut self, engine: &impl Engine<N>, blocks: Blocks<'_, N>) {
        S::singles(engine, self.iv, blocks);
    }
}

/// The state of a mode whose rule is `S`, together with `with`, which says what the value is for:
///
/// | `with` | The value is |
/// |---|---|
/// | `()` | the mode that [`fuse`] drives |
/// | blocks | a job that decrypts them |
/// | [`EncClosure`] or [`DecClosure`] | a job that calls a closure of the `cipher` traits |
/// | an engine | the backend that such a closure gets |
pub struct Chain<'a, S, N: ArraySize, T> {
    iv: &'a mut Array<u8, N>,
    choice: Choice,
    with: T,
    rule: PhantomData<S>,
}

/// The argument of `encrypt_with_backend`.
pub struct EncClosure<F>(pub F);

/// The argument of `decrypt_with_backend`.
pub struct DecClosure<F>(pub F);

/// The engine, as the backend of an encryptor, which takes one block at a time.
struct Serial<'a, E>(&'a E);

impl<'a, S, N: ArraySize, T> Chain<'a, S, N, T> {
    #[inline(always)]
    pub fn new(iv: &'a mut Array<u8, N>, choice: Choice, with: T) -> Self {
        Self { iv, choice, with, rule: PhantomData }
    }
}

impl<S: DecryptionRule, N: ArraySize> Job<N> for Chain<'_, S, N, Blocks<'_, N>> {
    #[inline(always)]
    fn run<E: Engine<N>>(self, engine: &E) {
        if E::batches(self.with.len()) {
            S::batched(self.choice.cpu(), &engine.ecb(), self.iv, self.with);
        } else {
            decrypt_fused::<S, N>(engine, self.iv, self.with);
        }
    }
}

impl<S: EncryptionRule, N: ArraySize, F: BlockModeEncClosure<BlockSize = N>> Job<N>
    for Chain<'_, S, N, EncClosure<F>>
{
    #[inline(always)]
    fn run<E: Engine<N>>(self, engine: &E) {
        self.with.0.call(&mut Chain::<S, _, _>::new(self.iv, self.choice, Serial(engine)));
    }
}

impl<S: DecryptionRule, N: ArraySize, F: BlockModeDecClosure<BlockSize = N>> Job<N>
    for Chain<'_, S, N, DecClosure<F>>
{
    #[inline(always)]
    fn run<E: Engine<N>>(self, engine: &E) {
        self.with.0.call(&mut Chain::<S, _, _>::new(self.iv, self.choice, engine));
    }
}

impl<S, N: ArraySize, T> BlockSizeUser for Chain<'_, S, N, T> {
    type BlockSize = N;
}

impl<S, N: ArraySize, E> ParBlocksSizeUser for Chain<'_, S, N, Serial<'_, E>> {
    type ParBlocksSize = U1;
}

impl<S: EncryptionRule, N: ArraySize, E: Engine<N>> BlockModeEncBackend
    for Chain<'_, S, N, Serial<'_, E>>
{
    #[inline(always)]
    fn encrypt_block(&mut self, block: InOut<'_, '_, Array<u8, N>>) {
        S::one(self.with.0, self.iv, block);
    }
}

impl<S, N: ArraySize, E: Engine<N>> ParBlocksSizeUser for Chain<'_, S, N, &E> {
    type ParBlocksSize = E::ParBlocksSize;
}

impl<S: DecryptionRule, N: ArraySize, E: Engine<N>> BlockModeDecBackend for Chain<'_, S, N, &E> {
    #[inline(always)]
    fn decrypt_block(&mut self, block: InOut<'_, '_, Array<u8, N>>) {
        S::singles(self.with, self.iv, block.into_buf().into_chunks().0);
    }

    #[inline(always)]
    fn decrypt_par_blocks(&mut self, blocks: InOut<'_, '_, ParBlocks<E, N>>) {
        self.decrypt_tail_blocks(blocks.into_buf());
    }

    #[inline(always)]
    fn decrypt_tail_blocks(&mut self, blocks: InOutBuf<'_, '_, Array<u8, N>>) {
        Chain::<S, _, Blocks<'_, N>>::new(self.iv, self.choice, blocks).run(self.with);
    }
}

/// Gives a mode that wraps a [`Chained`] its sizes, its name and its wiping.
macro_rules! mode_traits {
    ($mode:ident<C: $bound:path>, $name:literal) => {
        impl<C: $bound> cipher::common::InnerUser for $mode<C> {
            type Inner = C;
        }

        impl<C: $bound> cipher::IvSizeUser for $mode<C> {
            type IvSize = C::BlockSize;
        }

        impl<C: $bound + cipher::AlgorithmName> cipher::AlgorithmName for $mode<C> {
            fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(concat!($name, "<"))?;
                C::write_alg_name(f)?;
                f.write_str(">")
            }
        }

        impl<C: $bound + cipher::AlgorithmName> core::fmt::Debug for $mode<C> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                <Self as cipher::AlgorithmName>::write_alg_name(f)?;
                f.write_str(" { ... }")
            }
        }

        // The field wipes itself. This keeps the drop order and borrowing rules of the stock type.
        impl<C: $bound> Drop for $mode<C> {
            #[inline]
            fn drop(&mut self) {}
        }

        #[cfg(feature = "zeroize")]
        impl<C: $bound + cipher::zeroize::ZeroizeOnDrop> cipher::zeroize::ZeroizeOnDrop
            for $mode<C>
        {
        }
    };
}

/// Gives a mode whose `iv` is the last block of ciphertext its constructor, and access to that block.
macro_rules! iv_traits {
    ($mode:ident<C: $bound:path>) => {
        impl<C: $bound> cipher::BlockSizeUser for $mode<C> {
            type BlockSize = C::BlockSize;
        }

        impl<C: $bound> cipher::InnerIvInit for $mode<C> {
            cipher_glue::inner_iv_init!(|cipher, iv| {
                Self(Secret::new(Chained { cipher, iv: iv.clone(), extra: Default::default() }))
            });
        }

        impl<C: $bound> cipher::IvState for $mode<C> {
            #[inline]
            fn iv_state(&self) -> Block<C> {
                self.0.iv.clone()
            }
        }

        impl<C: $bound> cipher::SetIvState for $mode<C> {
            #[inline]
            fn set_iv(&mut self, iv: &Block<C>) {
                self.0.iv = iv.clone();
            }
        }
    };
}

/// Makes a mode a `BlockModeDecrypt` with the rule `$rule`, which runs the cipher in `$direction`.
macro_rules! decryptor_traits {
    ($mode:ident<C: $bound:path>, $rule:ty, $direction:ident) => {
        impl<C: $bound> $crate::ChooseBackend for $mode<C> {
            $crate::backend::backend_methods!(0.extra);
        }

        impl<C: $bound> cipher::BlockModeDecrypt for $mode<C> {
            #[inline]
            fn decrypt_with_backend(
                &mut self,
                f: impl cipher::BlockModeDecClosure<BlockSize = C::BlockSize>,
            ) {
                let Chained { cipher, iv, extra } = &mut *self.0;
                let closure = $crate::chained::DecClosure(f);
                $direction(&*cipher).run(Chain::<$rule, _, _>::new(iv, *extra, closure));
            }

            // The provided methods would cut a request into the backend's `ParBlocksSize`.
            #[inline]
            fn decrypt_blocks_inout(&mut self, blocks: cipher::InOutBuf<'_, '_, Block<C>>) {
                let Chained { cipher, iv, extra } = &mut *self.0;
                $direction(&*cipher).run(Chain::<$rule, _, Blocks<'_, _>>::new(iv, *extra, blocks));
            }

            #[inline]
            fn decrypt_blocks(&mut self, blocks: &mut [Block<C>]) {
                self.decrypt_blocks_inout(blocks.into());
            }

            #[inline]
            fn decrypt_blocks_b2b(
                &mut self,
                input: &[Block<C>],
                output: &mut [Block<C>],
            ) -> Result<(), cipher::inout::NotEqualError> {
                cipher::InOutBuf::new(input, output).map(|blocks| self.decrypt_blocks_inout(blocks))
            }
        }
    };
}

/// Makes a mode a `BlockModeEncrypt` with the rule `$rule`.
macro_rules! encryptor_traits {
    ($mode:ident, $rule:ty) => {
        impl<C: BlockCipherEncrypt> cipher::BlockModeEncrypt for $mode<C> {
            #[inline]
            fn encrypt_with_backend(
                &mut self,
                f: impl cipher::BlockModeEncClosure<BlockSize = C::BlockSize>,
            ) {
                let Chained { cipher, iv, .. } = &mut *self.0;
                let closure = $crate::chained::EncClosure(f);
                Encrypting(&*cipher).run(Chain::<$rule, _, _>::new(
                    iv,
                    Default::default(),
                    closure,
                ));
            }
        }
    };
}

pub(crate) use {decryptor_traits, encryptor_traits, iv_traits, mode_traits};
