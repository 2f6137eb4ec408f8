//! The SSSE3 backend, whose 128-bit vector the wider backends use too.

use super::count;
use super::intrinsics::*;
use crate::{Backend, Element, Simd, Vector};

/// Proof of SSSE3.
#[derive(Clone, Copy)]
pub struct Ssse3(());

impl Ssse3 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        cpufeatures::new!(features, "ssse3");
        features::get().then_some(Self(()))
    }
}

// SAFETY: it has no size.
unsafe impl crate::vector::Token for Ssse3 {}

impl Simd for Ssse3 {
    const BACKEND: Backend = Backend::Ssse3;
    type V128 = Xmm<Self>;
    type Wide = Xmm<Self>;
}

/// A token that proves SSSE3.
///
/// # Safety
///
/// A value exists only if the processor has SSSE3.
pub unsafe trait HasSsse3: Simd {}

// SAFETY: only `detect` makes one.
unsafe impl HasSsse3 for Ssse3 {}

/// A 128-bit vector, with the token that made it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Xmm<S>(pub(super) __m128i, pub(super) S);

barriers!(__m128i, xmm_reg, "sse2");

/// `pmulld` came only with SSE4.1.
#[inline]
#[target_feature(enable = "sse2")]
fn mul32(a: __m128i, b: __m128i) -> __m128i {
    let (even, odd) =
        (_mm_mul_epu32(a, b), _mm_mul_epu32(_mm_srli_epi64::<32>(a), _mm_srli_epi64::<32>(b)));
    _mm_unpacklo_epi32(_mm_shuffle_epi32::<8>(even), _mm_shuffle_epi32::<8>(odd))
}

word!(Xmm<HasSsse3>: _mm_and_si128, _mm_or_si128, _mm_xor_si128, _mm_add_epi32, _mm_sub_epi32, mul32, _mm_sll_epi32, _mm_srl_epi32);

impl<S: HasSsse3> Vector for Xmm<S> {
    memory!(__m128i);

    #[inline(always)]
    fn splat128<T: Element>(s: S, from: &[T]) -> Self {
        Self::load(s, from)
    }

    #[inline(always)]
    fn splat32(s: S, value: u32) -> Self {
        // SAFETY: the token proves the instruction set.
        Self(unsafe { _mm_set1_epi32(value as i32) }, s)
    }

    binary! {
        add8 = _mm_add_epi8;
        sub8 = _mm_sub_epi8;
        add16 = _mm_add_epi16;
        sub16 = _mm_sub_epi16;
        mul_low16 = _mm_mullo_epi16;
        mul_high16 = _mm_mulhi_epu16;
        mul_even32 = _mm_mul_epu32;
        eq8 = _mm_cmpeq_epi8;
        gt8 = _mm_cmpgt_epi8;
        eq16 = _mm_cmpeq_epi16;
        gt16 = _mm_cmpgt_epi16;
        gt32 = _mm_cmpgt_epi32;
        shuffle8 = _mm_shuffle_epi8;
    }

    binary! {
        zip8 = [_mm_unpacklo_epi8, _mm_unpackhi_epi8];
        zip16 = [_mm_unpacklo_epi16, _mm_unpackhi_epi16];
        zip32 = [_mm_unpacklo_epi32, _mm_unpackhi_epi32];
        zip64 = [_mm_unpacklo_epi64, _mm_unpackhi_epi64];
    }

    #[inline(always)]
    fn slide<const BYTES: i32>(self, next: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(unsafe { _mm_alignr_epi8::<BYTES>(next.0, self.0) }, self.1)
    }

    #[inline(always)]
    fn unzip32(self, other: Self) -> [Self; 2] {
        // SAFETY: the vector's token proves the instruction set.
        unsafe {
            let (a, b) = (_mm_castsi128_ps(self.0), _mm_castsi128_ps(other.0));
            let (even, odd) = (even_words(a, b), _mm_shuffle_ps::<0xdd>(a, b));
            // Or LLVM makes the logic that follows floating-point too, which on Zen 3 adds two cycles.
            [
                Self(opaque(_mm_castps_si128(even)), self.1),
                Self(opaque(_mm_castps_si128(odd)), self.1),
            ]
        }
    }
}

one_segment!(Xmm<HasSsse3>: __m128i);

/// The even words of `a`, and then those of `b`.
#[inline(always)]
fn even_words(a: __m128, b: __m128) -> __m128 {
    // In a build for AVX-512, LLVM joins the vectors and truncates them, which slows Rabbit by a fifth.
    if cfg!(target_feature = "avx512f") {
        let even;
        // SAFETY: the whole build has AVX-512, and so AVX.
        unsafe {
            core::arch::asm!(
                "vshufps {}, {}, {}, 0x88", lateout(xmm_reg) even, in(xmm_reg) a, in(xmm_reg) b,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        return even;
    }
    // SAFETY: this module is only built for targets with SSE2.
    unsafe { _mm_shuffle_ps::<0x88>(a, b) }
}
