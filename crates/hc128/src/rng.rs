//! The keystream as a random number generator, with the surface and the output of `rand_hc`.

use crate::{Engine, InitError, soft};
use cipher::Array;
use cipher_glue::bytes::le_words;
use cipher_glue::memory::{Secret, in_place, scrubbed, wipe};
use cipher_glue::stream::{Sink, StreamEngine};
use cipher_lanes::{Backend, Cpu, Sha};
use core::{convert::Infallible, fmt};
use rand_core::block::Generator;
use rand_core::{SeedableRng, TryCryptoRng, TryRng};

impl Engine {
    #[inline]
    fn seed(&mut self, seed: &[u8; 32]) {
        self.set_up(Sha::detect(self.cpu), &[le_words(seed), le_words(&seed[16..])]);
    }

    #[inline(never)]
    fn write_block(&mut self, block: &mut [[u8; 4]; BUFFER]) {
        scrubbed(|| soft::words(&mut self.state, block, u32::to_le_bytes));
    }

    /// `bytes` is whole blocks long.
    #[inline]
    fn write(&mut self, bytes: &mut [u8]) {
        match bytes.as_chunks_mut().0.try_into() {
            Ok(block) => self.write_block(block),
            Err(_) => self.generate(Sink::writing(Array::slice_as_chunks_mut(bytes).0)),
        }
    }
}

/// The words of [`Hc128Rng`], sixteen at a time.
pub struct Hc128Core(Secret<Engine>);

impl Clone for Hc128Core {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl SeedableRng for Hc128Core {
    /// The key, then the IV.
    type Seed = [u8; 32];

    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_seed(seed: [u8; 32]) -> Self {
        in_place(|| Self(Secret::new(Engine::blank(Cpu::best()))), |core| core.0.seed(&seed))
    }
}

impl Generator for Hc128Core {
    type Output = [u32; 16];

    fn generate(&mut self, output: &mut [u32; 16]) {
        scrubbed(|| soft::words(&mut self.0.state, output, |word| word));
    }

    #[inline]
    fn drop(&mut self, output: &mut [u32; 16]) {
        wipe(output);
    }
}

impl PartialEq for Hc128Core {
    fn eq(&self, other: &Self) -> bool {
        self.0.state == other.0.state
    }
}

impl Eq for Hc128Core {}

const CORE_DEBUG: &str = "Hc128Core {}";

impl fmt::Debug for Hc128Core {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(CORE_DEBUG)
    }
}

/// The words that [`Hc128Rng`] makes at a time. One block is short enough for the processor to overlap it
/// with the caller's own work, which four are not.
const BUFFER: usize = 16;

/// An engine, and words that it has made ahead.
///
/// `rand_core`'s `BlockRng` does this too, but keeps its index in the buffer. Each word then waits for a
/// store and a load, which made `next_u32` a fifth slower.
#[derive(Clone)]
struct Buffered {
    engine: Engine,
    buffer: [[u8; 4]; BUFFER],
    /// How many of the buffer's words have been handed out. Between calls it is never zero.
    used: usize,
}

impl Buffered {
    #[inline]
    fn refill(&mut self) {
        self.engine.write_block(&mut self.buffer);
    }

    /// Hands out as many buffered words as there are and `bytes` needs, and returns the rest of `bytes`.
    #[inline]
    fn drain<'a>(&mut self, bytes: &'a mut [u8]) -> &'a mut [u8] {
        let unused = self.buffer[self.used..].as_flattened();
        let (filled, rest) = bytes.split_at_mut(bytes.len().min(unused.len()));
        filled.copy_from_slice(&unused[..filled.len()]);
        self.used += filled.len().div_ceil(4);
        rest
    }

    /// Fills `bytes` when the buffer is used up. Whole blocks are made in place.
    fn fill_afresh(&mut self, bytes: &mut [u8]) {
        let (direct, tail) = bytes.split_at_mut(bytes.len() - bytes.len() % (4 * BUFFER));
        self.engine.write(direct);
        if !tail.is_empty() {
            self.refill();
            self.used = 0;
            self.drain(tail);
        }
    }
}

/// A cryptographic random number generator whose output is HC-128's keystream.
///
/// `fill_bytes` throws away the rest of a word that it uses in part, so it is no substitute for
/// [`Hc128`](crate::Hc128).
pub struct Hc128Rng(Secret<Buffered>);

impl Clone for Hc128Rng {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl Hc128Rng {
    /// Seeds a generator on `backend`, which then runs it.
    ///
    /// # Errors
    ///
    /// If the processor lacks the backend.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new_on(backend: Backend, seed: [u8; 32]) -> Result<Self, InitError> {
        Ok(Self::seeded(Cpu::new(backend)?, &seed))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn seeded(cpu: Cpu, seed: &[u8; 32]) -> Self {
        let blank = || Buffered { engine: Engine::blank(cpu), buffer: [[0; 4]; _], used: BUFFER };
        in_place(|| Self(Secret::new(blank())), |rng| rng.0.engine.seed(seed))
    }

    /// The backend that runs this generator.
    #[inline]
    pub fn backend(&self) -> Backend {
        self.0.engine.cpu.backend()
    }
}

impl SeedableRng for Hc128Rng {
    /// The key, then the IV.
    type Seed = [u8; 32];

    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_seed(seed: [u8; 32]) -> Self {
        Self::seeded(Cpu::best(), &seed)
    }
}

impl TryRng for Hc128Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        let mut used = self.0.used;
        if used >= BUFFER {
            self.0.refill();
            used = 0;
        }
        self.0.used = used + 1;
        Ok(u32::from_le_bytes(self.0.buffer[used]))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        let Buffered { buffer, used, .. } = &mut *self.0;
        if *used < BUFFER - 1 {
            let bytes = buffer[*used..].as_flattened().first_chunk().expect("two words are left");
            *used += 2;
            return Ok(u64::from_le_bytes(*bytes));
        }
        Ok(u64::from(self.try_next_u32()?) | u64::from(self.try_next_u32()?) << 32)
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        if let rest @ [_, ..] = self.0.drain(bytes) {
            self.0.fill_afresh(rest);
        }
        Ok(())
    }
}

/// The same text as `rand_hc`'s.
impl fmt::Debug for Hc128Rng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Inner;

        impl fmt::Debug for Inner {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct("BlockRng")
                    .field("core", &format_args!("{CORE_DEBUG}"))
                    .finish_non_exhaustive()
            }
        }

        f.debug_tuple("Hc128Rng").field(&Inner).finish()
    }
}

impl TryCryptoRng for Hc128Rng {}

impl PartialEq for Hc128Rng {
    fn eq(&self, other: &Self) -> bool {
        self.0.engine.state == other.0.engine.state && self.0.used == other.0.used
    }
}

impl Eq for Hc128Rng {}

#[cfg(feature = "zeroize")]
impl cipher::zeroize::ZeroizeOnDrop for Hc128Core {}

#[cfg(feature = "zeroize")]
impl cipher::zeroize::ZeroizeOnDrop for Hc128Rng {}
