//! CFB decryption: `plaintext[i] = ciphertext[i] ^ E(ciphertext[i - 1])`.

use super::{Resumable, resumable};
use crate::backend::{Choice, backend_methods};
use crate::batch::with_batch;
use crate::chained::{
    Chain, Chained, DecryptionRule, decrypt_fused, decryptor_traits, iv_traits, mode_traits,
};
use crate::engine::{Direction, Ecb, Encrypting, Engine, Job, ParBlocks};
use crate::xor::{xor_bytes, xor_group_through, xor_into};
use cipher::array::{Array, ArraySize};
use cipher::inout::NotEqualError;
use cipher::{Block, BlockCipherEncrypt, InOut, InOutBuf};
use cipher_glue::block::{Blocks, BlocksExt};
use cipher_glue::bytes::xor;
use cipher_glue::memory::Secret;
use cipher_lanes::{Cpu, ScratchRegisters};
use core::mem;

/// CFB decryption of whole blocks, or of one whole message.
pub struct Decryptor<C: BlockCipherEncrypt>(Secret<Chained<C, Choice>>);

mode_traits!(Decryptor<C: BlockCipherEncrypt>, "cfb::Decryptor");
iv_traits!(Decryptor<C: BlockCipherEncrypt>);
decryptor_traits!(Decryptor<C: BlockCipherEncrypt>, Decrypt, Encrypting);

impl<C: BlockCipherEncrypt> Decryptor<C> {
    /// Decrypts a message of any length, in place or from one buffer to another.
    #[inline(always)]
    pub fn decrypt_inout(mut self, data: InOutBuf<'_, '_, u8>) {
        let Chained { cipher, iv, extra: choice } = &mut *self.0;
        let (blocks, tail) = data.into_chunks();
        let opens = !tail.is_empty();
        Encrypting(&*cipher).run(Run { iv, choice: *choice, blocks, opens });
        xor(tail, iv);
    }

    /// Decrypts a message of any length in place.
    #[inline(always)]
    pub fn decrypt(self, data: &mut [u8]) {
        self.decrypt_inout(data.into());
    }

    /// Decrypts a message of any length into `output`.
    ///
    /// # Errors
    ///
    /// If the buffers differ in length.
    #[inline(always)]
    pub fn decrypt_b2b(self, input: &[u8], output: &mut [u8]) -> Result<(), NotEqualError> {
        self.decrypt_inout(InOutBuf::new(input, output)?);
        Ok(())
    }
}

/// CFB decryption of a message that comes in pieces of any length.
pub struct BufDecryptor<C: BlockCipherEncrypt>(Secret<Chained<C, Resumable>>);

mode_traits!(BufDecryptor<C: BlockCipherEncrypt>, "cfb::BufDecryptor");
resumable!(BufDecryptor);

impl<C: BlockCipherEncrypt> crate::ChooseBackend for BufDecryptor<C> {
    backend_methods!(0.extra.choice);
}

impl<C: BlockCipherEncrypt> BufDecryptor<C> {
    /// Decrypts the next piece in place.
    #[inline]
    pub fn decrypt(&mut self, data: &mut [u8]) {
        let Chained { cipher, iv, extra: Resumable { pos, choice } } = &mut *self.0;
        if data.len() < iv.len() - *pos {
            within_block(&mut iv[*pos..], data);
            *pos += data.len();
            return;
        }
        let (head, rest) = data.split_at_mut(iv.len() - *pos);
        within_block(&mut iv[*pos..], head);
        let (blocks, tail) = Array::slice_as_chunks_mut(rest);
        if blocks.is_empty() {
            cipher.encrypt_block(iv);
        } else {
            Encrypting(&*cipher).run(Run {
                iv,
                choice: *choice,
                blocks: blocks.into(),
                opens: true,
            });
        }
        within_block(iv, tail);
        *pos = tail.len();
    }
}

/// Decrypts `data` with the start of `keystream`, and leaves the ciphertext in its place.
#[inline(always)]
fn within_block(keystream: &mut [u8], data: &mut [u8]) {
    let _registers = ScratchRegisters;
    for (byte, state) in data.iter_mut().zip(keystream) {
        *byte ^= mem::replace(state, *byte);
    }
}

/// Decrypts whole blocks that follow the ciphertext block `iv`.
struct Run<'a, N: ArraySize> {
    iv: &'a mut Array<u8, N>,
    choice: Choice,
    blocks: Blocks<'a, N>,
    /// Whether `iv` ends as the keystream for the block after these, which then shares their batch.
    /// Otherwise it ends as the last block of ciphertext.
    opens: bool,
}

impl<N: ArraySize> Job<N> for Run<'_, N> {
    #[inline(always)]
    fn run<E: Engine<N>>(self, engine: &E) {
        let Self { iv, choice, blocks, opens } = self;
        if E::batches(blocks.len() + usize::from(opens)) {
            return decrypt_batches(choice.cpu(), &engine.ecb(), iv, blocks, opens);
        }
        decrypt_fused::<Decrypt, N>(engine, iv, blocks);
        if opens {
            engine.block(iv.into());
        }
    }
}

enum Decrypt {}

impl DecryptionRule for Decrypt {
    #[inline(always)]
    fn singles<N: ArraySize>(
        engine: &impl Engine<N>,
        iv: &mut Array<u8, N>,
        mut blocks: Blocks<'_, N>,
    ) {
        let Some(last) = blocks.get_in().last() else { return };
        let first_input = mem::replace(iv, last.clone());
        // Backwards, so that in place the block before each one is still ciphertext.
        for i in (1..blocks.len()).rev() {
            let previous = blocks.get_in()[i - 1].clone();
            decrypt_block(engine, &previous, blocks.get(i));
        }
        decrypt_block(engine, &first_input, blocks.get(0));
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn group<E: Engine<N>, N: ArraySize>(
        engine: &E,
        iv: &mut Array<u8, N>,
        blocks: InOut<'_, '_, ParBlocks<E, N>>,
        keystream: &mut ParBlocks<E, N>,
    ) {
        let (last, others) = blocks.get_in().split_last().expect("a group has a block");
        keystream[0] = mem::replace(iv, last.clone());
        Array::slice_as_flattened_mut(&mut keystream[1..])
            .copy_from_slice(Array::slice_as_flattened(others));
        engine.par_blocks(keystream.into());
        xor_group_through(blocks, keystream);
    }

    #[inline(always)]
    fn batched<N: ArraySize>(
        cpu: Cpu,
        ecb: Ecb<'_, N>,
        iv: &mut Array<u8, N>,
        data: Blocks<'_, N>,
    ) {
        decrypt_batches(cpu, ecb, iv, data, false);
    }
}

/// Decrypts the block after `previous`. The keystream goes to the output, and so needs no wiping.
#[inline(always)]
fn decrypt_block<N: ArraySize>(
    engine: &impl Engine<N>,
    previous: &Array<u8, N>,
    mut block: InOut<'_, '_, Array<u8, N>>,
) {
    let ciphertext = block.clone_in();
    engine.block((previous, block.get_out()).into());
    xor_into(block.get_out(), &ciphertext);
}

/// The batched path of a [`Run`].
#[cfg_attr(not(target_os = "none"), inline(never))]
fn decrypt_batches<N: ArraySize>(
    cpu: Cpu,
    ecb: Ecb<'_, N>,
    iv: &mut Array<u8, N>,
    mut data: Blocks<'_, N>,
    opens: bool,
) {
    let mut wanted = data.len() + usize::from(opens);
    with_batch(cpu, wanted, |scratch: &mut [Array<u8, N>]| {
        while wanted > 0 {
            let len = wanted.min(scratch.len());
            let (keystream, batch) = (&mut scratch[..len], data.take_up_to(len));
            keystream[0] = iv.clone();
            keystream[1..].clone_from_slice(&batch.get_in()[..len - 1]);
            ecb(keystream.into());
            // The batch is one block short of the keystream only where that block is the open one.
            *iv = batch.get_in().get(len - 1).unwrap_or(&keystream[len - 1]).clone();
            xor_bytes(cpu, batch.into_bytes(), Array::slice_as_flattened(keystream));
            wanted -= len;
        }
    });
}
