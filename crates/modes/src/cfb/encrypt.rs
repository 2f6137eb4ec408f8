//! CFB encryption, which is serial: `ciphertext[i] = plaintext[i] ^ E(ciphertext[i - 1])`.

use super::{Resumable, init_with_keystream, resumable};
use crate::chained::{Chain, Chained, EncryptionRule, encryptor_traits, mode_traits};
use crate::engine::{Direction, Encrypting, Engine, Job};
use crate::xor::xor_into;
use cipher::array::{Array, ArraySize};
use cipher::inout::NotEqualError;
use cipher::{
    Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeEncrypt, BlockSizeUser, InOut,
    InOutBuf, InnerIvInit, IvState, SetIvState,
};
use cipher_glue::memory::Secret;

/// CFB encryption of whole blocks, or of one whole message.
// Its `iv` is the next block of keystream.
pub struct Encryptor<C: BlockCipherEncrypt>(Secret<Chained<C, ()>>);

mode_traits!(Encryptor<C: BlockCipherEncrypt>, "cfb::Encryptor");
encryptor_traits!(Encryptor, Encrypt);

impl<C: BlockCipherEncrypt> Encryptor<C> {
    /// Encrypts a message of any length, in place or from one buffer to another.
    #[inline(always)]
    pub fn encrypt_inout(mut self, data: InOutBuf<'_, '_, u8>) {
        let (blocks, mut tail) = data.into_chunks();
        self.encrypt_blocks_inout(blocks);
        let _registers = cipher_lanes::ScratchRegisters;
        tail.xor_in2out(&self.0.iv[..tail.len()]);
    }

    /// Encrypts a message of any length in place.
    #[inline(always)]
    pub fn encrypt(self, data: &mut [u8]) {
        self.encrypt_inout(data.into());
    }

    /// Encrypts a message of any length into `output`.
    ///
    /// # Errors
    ///
    /// If the buffers differ in length.
    #[inline(always)]
    pub fn encrypt_b2b(self, input: &[u8], output: &mut [u8]) -> Result<(), NotEqualError> {
        self.encrypt_inout(InOutBuf::new(input, output)?);
        Ok(())
    }
}

impl<C: BlockCipherEncrypt> BlockSizeUser for Encryptor<C> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockCipherEncrypt> InnerIvInit for Encryptor<C> {
    init_with_keystream!(());
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> IvState for Encryptor<C> {
    #[inline]
    fn iv_state(&self) -> Block<C> {
        let mut iv = self.0.iv.clone();
        self.0.cipher.decrypt_block(&mut iv);
        iv
    }
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt> SetIvState for Encryptor<C> {
    #[inline]
    fn set_iv(&mut self, iv: &Block<C>) {
        let Chained { cipher, iv: keystream, .. } = &mut *self.0;
        *keystream = iv.clone();
        cipher.encrypt_block(keystream);
    }
}

enum Encrypt {}

impl EncryptionRule for Encrypt {
    #[inline(always)]
    fn one<N: ArraySize>(
        engine: &impl Engine<N>,
        keystream: &mut Array<u8, N>,
        mut block: InOut<'_, '_, Array<u8, N>>,
    ) {
        let mut ciphertext = block.clone_in();
        xor_into(&mut ciphertext, keystream);
        *block.get_out() = ciphertext.clone();
        engine.block((&ciphertext, keystream).into());
    }
}

/// CFB encryption of a message that comes in pieces of any length.
pub struct BufEncryptor<C: BlockCipherEncrypt>(Secret<Chained<C, Resumable>>);

mode_traits!(BufEncryptor<C: BlockCipherEncrypt>, "cfb::BufEncryptor");
resumable!(BufEncryptor);

impl<C: BlockCipherEncrypt> BufEncryptor<C> {
    /// Encrypts the next piece in place.
    #[inline]
    pub fn encrypt(&mut self, data: &mut [u8]) {
        let Chained { cipher, iv, extra: Resumable { pos, .. } } = &mut *self.0;
        if data.len() < iv.len() - *pos {
            within_block(&mut iv[*pos..], data);
            *pos += data.len();
            return;
        }
        let (head, rest) = data.split_at_mut(iv.len() - *pos);
        within_block(&mut iv[*pos..], head);
        let (blocks, tail) = Array::slice_as_chunks_mut(rest);
        Encrypting(&*cipher).run(Run { iv, blocks });
        within_block(iv, tail);
        *pos = tail.len();
    }
}

/// Encrypts `data` with the start of `keystream`, and leaves the ciphertext in both.
#[inline(always)]
fn within_block(keystream: &mut [u8], data: &mut [u8]) {
    for (byte, state) in data.iter_mut().zip(keystream) {
        *state ^= *byte;
        *byte = *state;
    }
}

/// Encrypts whole blocks that follow the ciphertext block `iv`, and leaves the next keystream there.
struct Run<'a, N: ArraySize> {
    iv: &'a mut Array<u8, N>,
    blocks: &'a mut [Array<u8, N>],
}

impl<N: ArraySize> Job<N> for Run<'_, N> {
    #[inline(always)]
    fn run<E: Engine<N>>(self, engine: &E) {
        // A copy, which can stay in a register, since no store to the data can change it.
        let mut keystream = Secret::new(self.iv.clone());
        engine.block((&mut *keystream).into());
        for block in self.blocks {
            Encrypt::one(engine, &mut keystream, block.into());
        }
        self.iv.copy_from_slice(&keystream);
    }
}
