//! Little-endian CAST6, as byte swaps around the `cast6` crate.

use cipher::consts::{U1, U16, U32};
use cipher::{
    Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, InvalidLength, Key, KeyInit,
    KeySizeUser, ParBlocksSizeUser,
};
use std::fmt;

#[derive(Clone)]
pub struct Cast6LE(cast6::Cast6);

fn swap_word_bytes(bytes: &mut [u8]) {
    bytes.chunks_mut(4).for_each(<[u8]>::reverse);
}

fn process_swapped(
    mut block: InOut<'_, '_, Block<Cast6LE>>,
    process: impl Fn(&mut Block<Cast6LE>),
) {
    let mut bytes = block.clone_in();
    swap_word_bytes(&mut bytes);
    process(&mut bytes);
    swap_word_bytes(&mut bytes);
    *block.get_out() = bytes;
}

impl KeySizeUser for Cast6LE {
    type KeySize = U32;
}

impl KeyInit for Cast6LE {
    fn new(key: &Key<Self>) -> Self {
        Self::new_from_slice(key).unwrap()
    }

    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        let mut key = key.to_vec();
        swap_word_bytes(&mut key);
        cast6::Cast6::new_from_slice(&key).map(Self)
    }
}

impl BlockSizeUser for Cast6LE {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for Cast6LE {
    type ParBlocksSize = U1;
}

impl BlockCipherEncBackend for Cast6LE {
    fn encrypt_block(&self, block: InOut<'_, '_, Block<Self>>) {
        process_swapped(block, |bytes| BlockCipherEncrypt::encrypt_block(&self.0, bytes));
    }
}

impl BlockCipherDecBackend for Cast6LE {
    fn decrypt_block(&self, block: InOut<'_, '_, Block<Self>>) {
        process_swapped(block, |bytes| BlockCipherDecrypt::decrypt_block(&self.0, bytes));
    }
}

impl BlockCipherEncrypt for Cast6LE {
    fn encrypt_with_backend(&self, closure: impl BlockCipherEncClosure<BlockSize = U16>) {
        closure.call(self);
    }
}

impl BlockCipherDecrypt for Cast6LE {
    fn decrypt_with_backend(&self, closure: impl BlockCipherDecClosure<BlockSize = U16>) {
        closure.call(self);
    }
}

impl fmt::Debug for Cast6LE {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cast6LE { ... }")
    }
}
