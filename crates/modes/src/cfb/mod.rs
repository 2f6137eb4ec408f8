//! Cipher feedback with whole blocks, with the types and bytes of the `cfb-mode` crate.
//!
//! Both decryptors work in batches. Encryption is serial, as each block needs the one before it.
//!
//! ```
//! use modes_simd::cfb::{BufDecryptor, Encryptor};
//! use modes_simd::cipher::KeyIvInit;
//! use twofish_simd::Twofish;
//!
//! let (key, iv) = ([1; 32].into(), [2; 16].into());
//! let mut message = *b"a message that arrives in pieces";
//! Encryptor::<Twofish>::new(&key, &iv).encrypt(&mut message);
//! let mut decryptor = BufDecryptor::<Twofish>::new(&key, &iv);
//! message.chunks_mut(7).for_each(|piece| decryptor.decrypt(piece));
//! assert_eq!(&message, b"a message that arrives in pieces");
//! ```

mod decrypt;
mod encrypt;

pub use decrypt::{BufDecryptor, Decryptor};
pub use encrypt::{BufEncryptor, Encryptor};

use crate::backend::Choice;

/// Builds a mode whose `iv` starts as the first block of keystream. It is a macro, since in a debug build each
/// function that the cipher passed through would hold copies of it.
macro_rules! init_with_keystream {
    ($extra:expr) => {
        cipher_glue::inner_iv_init!(|cipher, iv| {
            // For a cipher with a destructor, this runs under `construct` already.
            if const { cipher_lanes::ZEROIZES_STACK && !core::mem::needs_drop::<C>() } {
                cipher_glue::memory::construct(|| {
                    let mut keystream = iv.clone();
                    cipher.encrypt_block(&mut keystream);
                    Self(Secret::new(Chained { cipher, iv: keystream, extra: $extra }))
                })
            } else {
                let mut keystream = Secret::new(iv.clone());
                cipher.encrypt_block(&mut keystream);
                Self(Secret::new(Chained { cipher, iv: (*keystream).clone(), extra: $extra }))
            }
        });
    };
}

/// The extra state of a mode that can stop inside a block. Its `iv` is the current block of
/// keystream, whose first `pos` bytes have given way to the ciphertext that they made.
struct Resumable {
    pos: usize,
    choice: Choice,
}

/// Gives a mode with a [`Resumable`] its constructors.
macro_rules! resumable {
    ($mode:ident) => {
        impl<C: BlockCipherEncrypt> cipher::InnerIvInit for $mode<C> {
            $crate::cfb::init_with_keystream!(Resumable { pos: 0, choice: Default::default() });
        }

        impl<C: BlockCipherEncrypt> $mode<C> {
            /// The state, for [`from_state`](Self::from_state). It holds keystream, so keep it secret.
            pub fn get_state(&self) -> (&Block<C>, usize) {
                (&self.0.iv, self.0.extra.pos)
            }

            /// Resumes from what [`get_state`](Self::get_state) returned, here or in `cfb-mode`.
            ///
            /// # Panics
            ///
            /// If `pos` is past the end of a block.
            #[cfg_attr(not(unoptimised), inline(always))]
            pub fn from_state(mut cipher: C, iv: &Block<C>, pos: usize) -> Self {
                assert!(pos <= iv.len(), "position {pos} is past the end of a block");
                let extra = Resumable { pos, choice: Default::default() };
                cipher_glue::consume!(construct, cipher => {
                    Self(Secret::new(Chained { cipher, iv: iv.clone(), extra }))
                })
            }
        }
    };
}

use {init_with_keystream, resumable};
