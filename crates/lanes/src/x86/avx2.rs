//! The AVX2 backend. It includes BMI1 and BMI2, for the scalar code inside kernels.

use super::count;
use super::intrinsics::*;
use super::ssse3::{HasSsse3, Xmm};
use crate::{Backend, Element, Register, Simd, Vector, Word};
use core::arch::asm;

/// Proof of AVX2, BMI1 and BMI2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        cpufeatures::new!(features, "ssse3", "avx2", "bmi1", "bmi2");
        features::get().then_some(Self(()))
    }
}

// SAFETY: it has no size.
unsafe impl crate::vector::Token for Avx2 {}

impl Simd for Avx2 {
    const BACKEND: Backend = Backend::Avx2;
    type V128 = Xmm<Self>;
    type Wide = Ymm<Self>;
}

/// A token that proves AVX2.
///
/// # Safety
///
/// A value exists only if the processor has AVX2.
pub unsafe trait HasAvx2: HasSsse3 {}

// SAFETY: only `detect` makes one.
unsafe impl HasAvx2 for Avx2 {}
// SAFETY: `detect` checks for SSSE3 too.
unsafe impl HasSsse3 for Avx2 {}

/// A 256-bit vector, with the token that made it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Ymm<S>(__m256i, S);

barriers!(__m256i, ymm_reg, "avx");

/// LLVM widens `_mm256_mulhi_epu16` to six instructions when it hoists a factor out of a loop.
#[inline]
#[target_feature(enable = "avx2")]
fn mul_high16(a: __m256i, b: __m256i) -> __m256i {
    let high;
    // SAFETY: the instruction is in AVX2, and touches only its operands.
    unsafe {
        asm!("vpmulhuw {}, {}, {}", lateout(ymm_reg) high, in(ymm_reg) a, in(ymm_reg) b, options(pure, nomem, nostack, preserves_flags));
    }
    high
}

word!(Ymm<HasAvx2>: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_add_epi32, _mm256_sub_epi32, _mm256_mullo_epi32, _mm256_sll_epi32, _mm256_srl_epi32);

impl<S: HasAvx2> Vector for Ymm<S> {
    memory!(__m256i);

    #[inline(always)]
    fn splat128<T: Element>(s: S, from: &[T]) -> Self {
        // SAFETY: the token proves the instruction set.
        Self(unsafe { _mm256_broadcastsi128_si256(Xmm::load(s, from).0) }, s)
    }

    #[inline(always)]
    fn splat32(s: S, value: u32) -> Self {
        // SAFETY: the token proves the instruction set.
        Self(unsafe { _mm256_set1_epi32(value as i32) }, s)
    }

    binary! {
        add8 = _mm256_add_epi8;
        sub8 = _mm256_sub_epi8;
        add16 = _mm256_add_epi16;
        sub16 = _mm256_sub_epi16;
        mul_low16 = _mm256_mullo_epi16;
        mul_high16 = mul_high16;
        mul_even32 = _mm256_mul_epu32;
        eq8 = _mm256_cmpeq_epi8;
        gt8 = _mm256_cmpgt_epi8;
        eq16 = _mm256_cmpeq_epi16;
        gt16 = _mm256_cmpgt_epi16;
        gt32 = _mm256_cmpgt_epi32;
        shuffle8 = _mm256_shuffle_epi8;
    }

    binary! {
        zip8 = [_mm256_unpacklo_epi8, _mm256_unpackhi_epi8];
        zip16 = [_mm256_unpacklo_epi16, _mm256_unpackhi_epi16];
        zip32 = [_mm256_unpacklo_epi32, _mm256_unpackhi_epi32];
        zip64 = [_mm256_unpacklo_epi64, _mm256_unpackhi_epi64];
    }

    #[inline(always)]
    fn select8(self, ones: Self, zeros: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(unsafe { _mm256_blendv_epi8(zeros.0, ones.0, self.0) }, self.1)
    }

    #[inline(always)]
    fn if_negative8(self, value: Self) -> Self {
        self.select8(value, Self::splat8(self.1, 0).opaque())
    }

    #[inline(always)]
    fn slide<const BYTES: i32>(self, next: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(unsafe { _mm256_alignr_epi8::<BYTES>(next.0, self.0) }, self.1)
    }

    #[inline(always)]
    fn shuffle32(self, indices: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        let lanes = unsafe {
            _mm256_castps_si256(_mm256_permutevar_ps(_mm256_castsi256_ps(self.0), indices.0))
        };
        // Or LLVM makes the logic that follows floating-point too.
        Self(lanes, self.1).opaque()
    }

    #[inline(always)]
    fn unzip32(self, other: Self) -> [Self; 2] {
        // SAFETY: the vector's token proves the instruction set.
        unsafe {
            let (a, b) = (_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(other.0));
            let (even, odd) = (_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0xdd>(a, b));
            [Self(_mm256_castps_si256(even), self.1), Self(_mm256_castps_si256(odd), self.1)]
        }
    }
}

// SAFETY: the register comes first, and a token has no size.
unsafe impl<S: HasAvx2<V128 = Xmm<S>>> Register for Ymm<S> {
    type Raw = __m256i;

    #[inline(always)]
    fn join(parts: &[Xmm<S>]) -> Self {
        // SAFETY: the vectors' token proves the instruction set.
        Self(unsafe { _mm256_set_m128i(parts[1].0, parts[0].0) }, parts[0].1)
    }

    #[inline(always)]
    fn split(self, parts: &mut [Xmm<S>]) {
        // SAFETY: the vector's token proves the instruction set.
        unsafe {
            parts[0] = Xmm(_mm256_castsi256_si128(self.0), self.1);
            parts[1] = Xmm(_mm256_extracti128_si256::<1>(self.0), self.1);
        }
    }

    #[inline(always)]
    fn xor_segments(self) -> Self {
        // With one source LLVM picks `vpermq`, which on Zen 3 takes twice as long.
        let other = self.opaque();
        // SAFETY: the vector's token proves the instruction set.
        other ^ Self(unsafe { _mm256_permute2x128_si256::<0x21>(other.0, self.0) }, self.1)
    }

    #[inline(always)]
    fn zip_segments([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // SAFETY: the vectors' token proves the instruction set.
        unsafe {
            [
                Self(_mm256_permute2x128_si256::<0x20>(a.0, b.0), a.1),
                Self(_mm256_permute2x128_si256::<0x20>(c.0, d.0), a.1),
                Self(_mm256_permute2x128_si256::<0x31>(a.0, b.0), a.1),
                Self(_mm256_permute2x128_si256::<0x31>(c.0, d.0), a.1),
            ]
        }
    }
}
