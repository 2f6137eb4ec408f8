//! The core of counter mode, and its traits.

use super::keystream::{Call, Generate, State, WriteBlock, XorBlocks, xor_message};
use super::{CtrFlavor, Flavor};
use crate::backend::{Choice, ChooseBackend, backend_methods};
use crate::engine::{Direction, Encrypting};
use cipher::common::InnerUser;
use cipher::consts::U16;
use cipher::{
    AlgorithmName, Block, BlockCipherEncrypt, BlockSizeUser, InOutBuf, InnerIvInit, IvSizeUser,
    IvState, SetIvState, StreamCipherClosure, StreamCipherCore, StreamCipherError,
    StreamCipherSeekCore,
};
use cipher_glue::memory::IfVectors;
use cipher_glue::stream::{Core, InnerCore, RandomAccess, Sink, WithInner};
use cipher_lanes::{Cpu, StackMarker};
use core::{fmt, mem::needs_drop};

/// CTR in whole blocks, over the cipher `C` with the counter `F`.
///
/// It works inside a [`Stream`](crate::Stream), and inside RustCrypto's `StreamCipherCoreWrapper`.
// It must not implement `Drop`, or a borrowed cipher would stay borrowed to the end of its scope.
pub struct CtrCore<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> {
    cipher: C,
    state: State<C::BlockSize, F>,
    /// At `opt-level` 1, `"s"` and `"z"`, `StreamCipherCoreWrapper::new` keeps a copy of the core in its frame.
    _marker: StackMarker,
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> CtrCore<C, F> {
    #[inline(always)]
    pub(super) fn new_with(cipher: C, iv: &Block<C>, choice: Choice) -> Self {
        Self { cipher, state: State::new(F::from_nonce(iv), choice), _marker: StackMarker::NONE }
    }
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> StreamCipherCore for CtrCore<C, F> {
    #[inline]
    fn remaining_blocks(&self) -> Option<usize> {
        F::remaining(&self.state.counter)
    }

    #[inline]
    fn process_with_backend(&mut self, f: impl StreamCipherClosure<BlockSize = C::BlockSize>) {
        Encrypting(&self.cipher).run(Call(&mut self.state, f));
    }

    // The provided methods would cut a request into the backend's `ParBlocksSize`, and leave its
    // keystream on the stack.
    #[inline]
    fn write_keystream_block(&mut self, block: &mut Block<C>) {
        Encrypting(&self.cipher).run(WriteBlock(&mut self.state, block));
    }

    #[inline]
    fn write_keystream_blocks(&mut self, blocks: &mut [Block<C>]) {
        self.generate(Sink::writing(blocks));
    }

    #[inline]
    fn apply_keystream_block_inout(&mut self, block: cipher::InOut<'_, '_, Block<C>>) {
        self.apply_keystream_blocks_inout(block.into_buf().into_chunks().0);
    }

    #[inline]
    fn apply_keystream_blocks(&mut self, blocks: &mut [Block<C>]) {
        self.apply_keystream_blocks_inout(blocks.into());
    }

    #[inline]
    fn apply_keystream_blocks_inout(&mut self, blocks: InOutBuf<'_, '_, Block<C>>) {
        Encrypting(&self.cipher).run(XorBlocks(&mut self.state, blocks));
    }

    #[inline]
    fn try_apply_keystream_partial(
        mut self,
        buf: InOutBuf<'_, '_, u8>,
    ) -> Result<(), StreamCipherError> {
        // As in the provided method, a partial block may use the counter's very last value.
        if self.remaining_blocks().is_some_and(|left| left < buf.len() / C::block_size()) {
            return Err(StreamCipherError);
        }
        xor_message(&self.cipher, &mut self.state, buf);
        Ok(())
    }
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> Core for CtrCore<C, F> {
    type Init = WithInner;
    type BufferBlocks = IfVectors<U16>;
    const NAME: &str = "Ctr";

    #[inline]
    fn cpu(&self) -> Cpu {
        self.state.choice.cpu()
    }

    #[inline]
    fn generate(&mut self, sink: Sink<'_, C::BlockSize>) {
        let (data, ahead) = sink.into_parts();
        Encrypting(&self.cipher).run(Generate { state: &mut self.state, data, ahead });
    }
}

impl<C: BlockCipherEncrypt, F: Flavor<C::BlockSize>> RandomAccess for CtrCore<C, F> {
    fn generate_after(&self, skipped: usize, sink: Sink<'_, C::BlockSize>) {
        let mut state = State::<_, F>::new(self.state.counter.clone(), self.state.choice);
        F::skip_counter_blocks(&mut state.counter, skipped);
        let (data, ahead) = sink.into_parts();
        Encrypting(&self.cipher).run(Generate { state: &mut state, data, ahead });
    }
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> StreamCipherSeekCore for CtrCore<C, F> {
    type Counter = F::Backend;

    #[inline]
    fn get_block_pos(&self) -> F::Backend {
        F::as_backend(&self.state.counter)
    }

    #[inline]
    fn set_block_pos(&mut self, position: F::Backend) {
        F::set_from_backend(&mut self.state.counter, position);
        self.state.has_spare = false;
    }
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> ChooseBackend for CtrCore<C, F> {
    backend_methods!(state.choice);
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> BlockSizeUser for CtrCore<C, F> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> IvSizeUser for CtrCore<C, F> {
    type IvSize = C::BlockSize;
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> InnerUser for CtrCore<C, F> {
    type Inner = C;
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> InnerIvInit for CtrCore<C, F> {
    cipher_glue::inner_iv_init!(
        // The constructors' frames hold up to eight copies of the core.
        let marker = if needs_drop::<C>() {
            StackMarker::new(size_of::<Self>().saturating_mul(8).saturating_add(1024))
        } else {
            StackMarker::NONE
        };
        |cipher, iv| Self { cipher, state: State::new(F::from_nonce(iv), Choice::default()), _marker: marker }
    );
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> InnerCore for CtrCore<C, F> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_inner(cipher: C, iv: &Block<C>) -> Self {
        Self::new_with(cipher, iv, Choice::default())
    }
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> IvState for CtrCore<C, F> {
    #[inline]
    fn iv_state(&self) -> Block<C> {
        F::current_block(&self.state.counter)
    }
}

impl<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>> SetIvState for CtrCore<C, F> {
    #[inline]
    fn set_iv(&mut self, iv: &Block<C>) {
        self.state.counter = F::from_nonce(iv);
        self.state.has_spare = false;
    }
}

impl<C: BlockCipherEncrypt + AlgorithmName, F: CtrFlavor<C::BlockSize>> AlgorithmName
    for CtrCore<C, F>
{
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ctr{}<", F::NAME)?;
        C::write_alg_name(f)?;
        f.write_str(">")
    }
}

impl<C: BlockCipherEncrypt + AlgorithmName, F: CtrFlavor<C::BlockSize>> fmt::Debug
    for CtrCore<C, F>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::write_alg_name(f)?;
        f.write_str(" { ... }")
    }
}

#[cfg(feature = "zeroize")]
impl<C, F> cipher::zeroize::ZeroizeOnDrop for CtrCore<C, F>
where
    C: BlockCipherEncrypt + cipher::zeroize::ZeroizeOnDrop,
    F: CtrFlavor<C::BlockSize, CtrNonce: cipher::zeroize::ZeroizeOnDrop>,
{
}
