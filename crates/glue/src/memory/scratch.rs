//! Room on the stack for a batch, at a cost that follows its length.

use super::wipe;
use cipher::array::{Array, ArraySize};
use cipher_lanes::{Aligned, HAS_VECTORS};
use core::mem::MaybeUninit;

/// The most that [`with_scratch`] lends.
pub const SCRATCH_BYTES: usize = if HAS_VECTORS { 4096 } else { 256 };

/// Passes its bytes to [`wipe`] when it is dropped, as it also is in a panic.
struct Lent<'a>(&'a mut [u8]);

impl Drop for Lent<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        wipe(self.0);
    }
}

/// Lends `f` this many zeroed blocks. With the `zeroize` feature it wipes them afterwards, also if `f`
/// panics. Panics if they are more than [`SCRATCH_BYTES`].
#[inline(always)]
pub fn with_scratch<N: ArraySize>(count: usize, f: impl FnOnce(&mut [Array<u8, N>])) {
    with_scratch_of::<SCRATCH_BYTES, N>(count, f);
}

/// Does what [`with_scratch`] does, with room for `BYTES`.
#[inline(always)]
#[allow(
    unsafe_code,
    reason = "clearing all 4 KiB slows IDEA-CTR on 576 bytes from 1.55 to 2.16 cycles a byte"
)]
pub fn with_scratch_of<const BYTES: usize, N: ArraySize>(
    count: usize,
    f: impl FnOnce(&mut [Array<u8, N>]),
) {
    let mut buffer = Aligned([MaybeUninit::<u8>::uninit(); BYTES]);
    let buffer = &mut buffer.0[..count * N::USIZE];
    buffer.fill(MaybeUninit::new(0));
    // SAFETY: these bytes have just been written.
    let lent = Lent(unsafe { buffer.assume_init_mut() });
    f(Array::slice_as_chunks_mut(lent.0).0);
}
