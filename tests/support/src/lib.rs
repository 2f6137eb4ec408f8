//! Inputs and guards that the workspace's tests share.

#[cfg(feature = "checks")]
pub mod guards;
#[cfg(feature = "checks")]
pub mod random;
#[cfg(feature = "checks")]
pub mod wiping;

use cipher::array::{Array, ArraySize};
use cipher_lanes::Backend;

/// The backends to put through a long test. An emulated run names the one that it is for.
pub fn backends_under_test() -> impl Iterator<Item = Backend> {
    let expected = std::env::var("EXPECT_BACKEND").ok().filter(|name| !name.is_empty());
    let is_selected =
        |backend: &Backend| expected.as_ref().is_none_or(|name| backend.to_string() == *name);
    let backends = Vec::from_iter(Backend::available().filter(is_selected));
    assert!(!backends.is_empty(), "EXPECT_BACKEND is {expected:?}, which is not available");
    backends.into_iter()
}

/// Bytes with no pattern that a cipher or a cache could profit from.
pub fn sample(len: usize) -> Vec<u8> {
    (1..=len as u32).map(|i| (i.wrapping_mul(0x9e37_79b1) >> 13) as u8).collect()
}

/// `data` as whole blocks. Panics if bytes are left over.
#[inline]
pub fn as_blocks<N: ArraySize>(data: &mut [u8]) -> &mut [Array<u8, N>] {
    let (blocks, rest) = Array::slice_as_chunks_mut(data);
    assert!(rest.is_empty(), "{} bytes are not a block", rest.len());
    blocks
}
