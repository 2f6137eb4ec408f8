//! `salsa2012-simd` with the surface of `salsa20` 0.10, for `[patch.crates-io]`.
#![no_std]
#![forbid(unsafe_code)]

pub use cipher;

use cipher::StreamCipherCoreWrapper;
use cipher::consts::{U4, U6, U8, U10, U16, U24, U32};
use cipher::generic_array::GenericArray;
use cipher::typenum::Unsigned;
use cipher_04_adapter::{cast, stream::Separator, stream_core};

/// Salsa20/8. It has no security margin.
pub type Salsa8 = StreamCipherCoreWrapper<SalsaCore<U4>>;
/// Salsa20/12.
pub type Salsa12 = StreamCipherCoreWrapper<SalsaCore<U6>>;
/// Salsa20/20.
pub type Salsa20 = StreamCipherCoreWrapper<SalsaCore<U10>>;

/// [`Salsa8`] with a 192-bit nonce.
pub type XSalsa8 = StreamCipherCoreWrapper<XSalsaCore<U4>>;
/// [`Salsa12`] with a 192-bit nonce.
pub type XSalsa12 = StreamCipherCoreWrapper<XSalsaCore<U6>>;
/// [`Salsa20`] with a 192-bit nonce.
pub type XSalsa20 = StreamCipherCoreWrapper<XSalsaCore<U10>>;

/// A 256-bit key.
pub type Key = GenericArray<u8, U32>;
/// A nonce for Salsa20.
pub type Nonce = GenericArray<u8, U8>;
/// A nonce for XSalsa20.
pub type XNonce = GenericArray<u8, U24>;

/// The block-level core of Salsa20 with `R` double rounds.
#[allow(dead_code, reason = "nothing reads a `Separator`")]
pub struct SalsaCore<R: Unsigned>(salsa2012_simd::SalsaCore<R>, Separator);

/// The block-level core of XSalsa20 with `R` double rounds.
#[allow(dead_code, reason = "nothing reads a `Separator`")]
pub struct XSalsaCore<R: Unsigned>(salsa2012_simd::XSalsaCore<R>, Separator);

stream_core!(impl<R: Unsigned> for SalsaCore<R> as salsa2012_simd::SalsaCore<R>);
stream_core!(impl<R: Unsigned> for XSalsaCore<R> as salsa2012_simd::XSalsaCore<R>);

impl<R: Unsigned> SalsaCore<R> {
    /// A core whose input block is `state`, in the specification's word order, as scrypt needs.
    #[inline]
    pub fn from_raw_state(state: [u32; 16]) -> Self {
        Self(salsa2012_simd::SalsaCore::from_raw_state(state), Separator::default())
    }
}

/// HSalsa20 with `R` double rounds: derives a 256-bit key from `key` and a 128-bit input.
#[inline(always)]
pub fn hsalsa<R: Unsigned>(key: &Key, input: &GenericArray<u8, U16>) -> GenericArray<u8, U32> {
    salsa2012_simd::hsalsa::<R>(cast::array(key), cast::array(input)).0.into()
}
