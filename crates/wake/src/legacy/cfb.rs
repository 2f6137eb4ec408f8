//! WAKE-CFB as in libmcrypt.

use crate::machine::Machine;
use crate::split::{self, SplitTable};
use crate::table::{Mixer, Registers, Shift, Table};
use crate::wiring::chain;
use cipher::consts::{U4, U32};
use cipher::{InOutBuf, InvalidLength, Key, KeyInit, KeySizeUser, inout::NotEqualError};
use cipher_glue::InitError;
use cipher_glue::bytes::le_words;
use cipher_glue::memory::{Secret, construct, scrubbed};
use cipher_lanes::{Backend, Cpu, unroll};
use core::fmt;

/// Encrypts with libmcrypt's `wake`.
pub type WakeCfbEncryptor = WakeCfb<false>;

/// Decrypts what [`WakeCfbEncryptor`] makes, over three times as fast.
pub type WakeCfbDecryptor = WakeCfb<true>;

/// One direction of WAKE-CFB, with little-endian words. A message may come in pieces of any length.
///
/// As in libmcrypt, the key has 32 bytes, of which **the last 16 are ignored**: the first 16 are both
/// the table key and the start key.
pub struct WakeCfb<const DECRYPT: bool>(Secret<State<DECRYPT>>);

struct State<const DECRYPT: bool> {
    machine: Machine,
    /// The ciphertext of a word that is begun, and how many bytes of it there are.
    partial: [u8; 4],
    filled: u8,
}

type Words<'i, 'o> = InOutBuf<'i, 'o, cipher::Array<u8, U4>>;

/// The fewest words that repay making a [`SplitTable`]. Decryption gains nothing from one, as its
/// stages run at once.
const SPLIT_FROM: usize = 20;

fn encrypt_words(table: &Table, registers: &mut Registers, words: Words<'_, '_>) {
    if split::pays(words.len(), SPLIT_FROM) {
        SplitTable::with(table, move |split| encrypt_with(split, registers, words));
    } else {
        encrypt_with(table, registers, words);
    }
}

#[inline(always)]
fn encrypt_with<M: Mixer>(table: &M, registers: &mut Registers, words: Words<'_, '_>) {
    let mut r = M::registers(registers);
    for mut word in words {
        let ciphertext = M::register(u32::from_le_bytes(word.get_in().0)) ^ r[3];
        word.get_out().0 = M::word(ciphertext).to_le_bytes();
        r = chain::<M, 4>(table, r, ciphertext);
    }
    *registers = M::words(r);
}

/// The feedback is known in advance, so the stages can work on four neighbouring words at once
/// (section 9): in pass `n`, stage `i` has word `n - i`.
fn decrypt_words(table: &Table, registers: &mut Registers, mut words: Words<'_, '_>) {
    let (mut r, count) = (*registers, words.len());
    for n in 0..count.min(3) {
        pass::<true>(table, &mut r, &mut words, n);
    }
    for n in 3..count {
        pass::<false>(table, &mut r, &mut words, n);
    }
    for n in count..count + 3 {
        pass::<true>(table, &mut r, &mut words, n);
    }
    *registers = r;
}

#[inline(always)]
fn pass<const AT_AN_END: bool>(
    table: &Table,
    r: &mut Registers,
    words: &mut Words<'_, '_>,
    n: usize,
) {
    unroll!(for i in 0..4 {
        let (stage, index) = (3 - i, n.wrapping_sub(3 - i));
        if !AT_AN_END || index < words.len() {
            let ciphertext = |words: &Words| u32::from_le_bytes(words.get_in()[index].0);
            if stage == 3 {
                words.get_out()[index].0 = (ciphertext(words) ^ r[3]).to_le_bytes();
            }
            r[stage] =
                table.mix(r[stage], if stage == 0 { ciphertext(words) } else { r[stage - 1] });
        }
    });
}

impl<const DECRYPT: bool> WakeCfb<DECRYPT> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn with_key(cpu: Cpu, key: &[u8]) -> Self {
        let machine = Machine::new(cpu, le_words(key), Shift::Logical, le_words(key));
        Self(Secret::new(State { machine, partial: [0; 4], filled: 0 }))
    }

    /// Sets the cipher up on `backend`.
    ///
    /// # Errors
    ///
    /// If the processor lacks the backend, or the key has a wrong length.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_on(backend: Backend, key: &[u8]) -> Result<Self, InitError> {
        let cpu = InitError::check(backend, key, key.len() == 32)?;
        Ok(construct(|| Self::with_key(cpu, key)))
    }

    /// The backend that this cipher was set up on.
    pub fn backend(&self) -> Backend {
        self.0.machine.cpu.backend()
    }

    fn process(&mut self, data: InOutBuf<'_, '_, u8>) {
        scrubbed(|| self.0.process(data));
    }
}

impl<const DECRYPT: bool> State<DECRYPT> {
    fn bytes(&mut self, data: InOutBuf<'_, '_, u8>) {
        let Machine { table, registers: r, .. } = &mut self.machine;
        for mut byte in data {
            let (input, at) = (*byte.get_in(), usize::from(self.filled));
            *byte.get_out() = input ^ r[3].to_le_bytes()[at];
            self.partial[at] = if DECRYPT { input } else { *byte.get_out() };
            self.filled = (self.filled + 1) % 4;
            if self.filled == 0 {
                *r = chain::<_, 4>(table, *r, u32::from_le_bytes(self.partial));
            }
        }
    }

    fn process(&mut self, data: InOutBuf<'_, '_, u8>) {
        let head = data.len().min(usize::from(4 - self.filled) % 4);
        let (head, rest) = data.split_at(head);
        let (words, tail) = rest.into_chunks();
        self.bytes(head);
        let Machine { table, registers: r, .. } = &mut self.machine;
        (if DECRYPT { decrypt_words } else { encrypt_words })(table, r, words);
        self.bytes(tail);
    }
}

impl WakeCfbEncryptor {
    /// Encrypts the next part of the message in place.
    pub fn encrypt(&mut self, data: &mut [u8]) {
        self.process(data.into());
    }

    /// Encrypts the next part of the message into `output`.
    ///
    /// # Errors
    ///
    /// If the lengths differ. Nothing has then changed.
    pub fn encrypt_b2b(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), NotEqualError> {
        InOutBuf::new(input, output).map(|data| self.process(data))
    }
}

impl WakeCfbDecryptor {
    /// Decrypts the next part of the message in place.
    pub fn decrypt(&mut self, data: &mut [u8]) {
        self.process(data.into());
    }

    /// Decrypts the next part of the message into `output`.
    ///
    /// # Errors
    ///
    /// If the lengths differ. Nothing has then changed.
    pub fn decrypt_b2b(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), NotEqualError> {
        InOutBuf::new(input, output).map(|data| self.process(data))
    }
}

impl<const DECRYPT: bool> KeySizeUser for WakeCfb<DECRYPT> {
    type KeySize = U32;
}

impl<const DECRYPT: bool> KeyInit for WakeCfb<DECRYPT> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(key: &Key<Self>) -> Self {
        construct(|| Self::with_key(Cpu::best(), key))
    }

    // The provided method would leave a copy of the cipher on the stack.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        if key.len() != Self::key_size() {
            return Err(InvalidLength);
        }
        Ok(construct(|| Self::with_key(Cpu::best(), key)))
    }
}

impl<const DECRYPT: bool> fmt::Debug for WakeCfb<DECRYPT> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if DECRYPT { "WakeCfbDecryptor { ... }" } else { "WakeCfbEncryptor { ... }" })
    }
}

#[cfg(feature = "zeroize")]
impl<const DECRYPT: bool> cipher::zeroize::ZeroizeOnDrop for WakeCfb<DECRYPT> {}
