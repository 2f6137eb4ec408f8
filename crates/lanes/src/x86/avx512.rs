//! The AVX-512 backend, for processors that also have VBMI and GFNI: Ice Lake, Zen 4 and later.
//!
//! Rotations need no code here, since LLVM finds them in the shifts. It finds simple three-input logic too.

use super::avx2::Avx2;
use super::count;
use super::intrinsics::*;
use super::ssse3::{HasSsse3, Xmm};
use crate::{Backend, Element, Register, Simd, Vector, Word};
use core::arch::asm;

/// Proof of AVX-512 F, BW, VL and VBMI, of GFNI, and of all that [`Avx2`] proves.
#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

impl Avx512 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        cpufeatures::new!(features, "avx512f", "avx512bw", "avx512vl", "avx512vbmi", "gfni");
        if features::get() { Avx2::detect().map(Self) } else { None }
    }

    /// The proof of AVX2 that this one includes.
    #[inline(always)]
    pub(super) fn avx2(self) -> Avx2 {
        self.0
    }
}

// SAFETY: it has no size.
unsafe impl crate::vector::Token for Avx512 {}

impl Simd for Avx512 {
    const BACKEND: Backend = Backend::Avx512;
    type V128 = Xmm<Self>;
    type Wide = Zmm<Self>;
}

/// A token that proves what [`Avx512`] does.
///
/// # Safety
///
/// A value exists only if the processor has those instructions.
pub unsafe trait HasAvx512: HasSsse3 {}

// SAFETY: only `detect` makes one.
unsafe impl HasAvx512 for Avx512 {}
// SAFETY: it holds a proof of AVX2.
unsafe impl HasSsse3 for Avx512 {}

/// A 512-bit vector, with the token that made it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Zmm<S>(__m512i, S);

barriers!(__m512i, zmm_reg, "avx512f");

/// LLVM widens `_mm512_mulhi_epu16` to six instructions when it hoists a factor out of a loop.
#[inline]
#[target_feature(enable = "avx512bw")]
fn mul_high16(a: __m512i, b: __m512i) -> __m512i {
    let high;
    // SAFETY: the instruction is in AVX-512 BW, and touches only its operands.
    unsafe {
        asm!("vpmulhuw {}, {}, {}", lateout(zmm_reg) high, in(zmm_reg) a, in(zmm_reg) b, options(pure, nomem, nostack, preserves_flags));
    }
    high
}

/// How many 64-bit lanes of a vector lie within `bytes`.
#[inline(always)]
fn whole_lanes(bytes: &[u8]) -> usize {
    (bytes.len() / 8).min(8)
}

/// The mask of the first `lanes` of eight.
#[inline(always)]
fn first(lanes: usize) -> __mmask8 {
    ((1u32 << lanes) - 1) as u8
}

/// Whether a vector at the start of `bytes` may reach into a page of which `bytes` has nothing. If that
/// page is not mapped, a masked access takes hundreds of cycles, although it touches nothing there.
#[inline(always)]
fn may_overhang(bytes: &[u8]) -> bool {
    // An empty slice may start just past the end of its buffer, and so counts as one byte earlier.
    let start = bytes.as_ptr().addr().wrapping_sub(usize::from(bytes.is_empty()));
    bytes.len() < 64 && start % 4096 >= 4096 - 64
}

/// Moves each 64-bit lane down by `by` places, and the lowest ones round to the top.
#[inline]
#[target_feature(enable = "avx512f")]
fn rotate_lanes(vector: __m512i, by: usize) -> __m512i {
    let from =
        _mm512_add_epi64(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7), _mm512_set1_epi64(by as i64));
    _mm512_permutexvar_epi64(from, vector)
}

/// Writes comparisons. They make a mask register, which LLVM folds into the operation that uses it.
macro_rules! comparisons {
    ($($name:ident = $compare:ident, $spread:ident;)+) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: the vector's token proves the instruction set.
            Self(unsafe { $spread($compare(self.0, other.0), -1) }, self.1)
        }
    )+};
}

word!(Zmm<HasAvx512>: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_add_epi32, _mm512_sub_epi32, _mm512_mullo_epi32, _mm512_sll_epi32, _mm512_srl_epi32);

impl<S: HasAvx512> Vector for Zmm<S> {
    memory!(__m512i);

    #[inline(always)]
    fn splat128<T: Element>(s: S, from: &[T]) -> Self {
        // SAFETY: the token proves the instruction set.
        Self(unsafe { _mm512_broadcast_i32x4(Xmm::load(s, from).0) }, s)
    }

    #[inline(always)]
    fn splat32(s: S, value: u32) -> Self {
        // SAFETY: the token proves the instruction set.
        Self(unsafe { _mm512_set1_epi32(value as i32) }, s)
    }

    binary! {
        add8 = _mm512_add_epi8;
        sub8 = _mm512_sub_epi8;
        add16 = _mm512_add_epi16;
        sub16 = _mm512_sub_epi16;
        mul_low16 = _mm512_mullo_epi16;
        mul_high16 = mul_high16;
        mul_even32 = _mm512_mul_epu32;
        mul_gf8 = _mm512_gf2p8mul_epi8;
        shuffle8 = _mm512_shuffle_epi8;
    }

    comparisons! {
        eq8 = _mm512_cmpeq_epi8_mask, _mm512_maskz_set1_epi8;
        gt8 = _mm512_cmpgt_epi8_mask, _mm512_maskz_set1_epi8;
        eq16 = _mm512_cmpeq_epi16_mask, _mm512_maskz_set1_epi16;
        gt16 = _mm512_cmpgt_epi16_mask, _mm512_maskz_set1_epi16;
        gt32 = _mm512_cmpgt_epi32_mask, _mm512_maskz_set1_epi32;
    }

    binary! {
        zip8 = [_mm512_unpacklo_epi8, _mm512_unpackhi_epi8];
        zip16 = [_mm512_unpacklo_epi16, _mm512_unpackhi_epi16];
        zip32 = [_mm512_unpacklo_epi32, _mm512_unpackhi_epi32];
        zip64 = [_mm512_unpacklo_epi64, _mm512_unpackhi_epi64];
    }

    #[inline(always)]
    fn select8(self, ones: Self, zeros: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(
            unsafe { _mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), zeros.0, ones.0) },
            self.1,
        )
    }

    #[inline(always)]
    fn slide<const BYTES: i32>(self, next: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(unsafe { _mm512_alignr_epi8::<BYTES>(next.0, self.0) }, self.1)
    }

    #[inline(always)]
    fn unzip32(self, other: Self) -> [Self; 2] {
        // SAFETY: the vector's token proves the instruction set.
        unsafe {
            let (a, b) = (_mm512_castsi512_ps(self.0), _mm512_castsi512_ps(other.0));
            let (even, odd) = (_mm512_shuffle_ps::<0x88>(a, b), _mm512_shuffle_ps::<0xdd>(a, b));
            [Self(_mm512_castps_si512(even), self.1), Self(_mm512_castps_si512(odd), self.1)]
        }
    }

    #[inline(always)]
    fn decrement_if_below16(self, other: Self) -> Self {
        // Opaque, or LLVM spreads the mask over a vector and adds that.
        let ones = Self::splat16(self.1, 1).opaque();
        // SAFETY: the vector's token proves the instruction set.
        Self(
            unsafe {
                _mm512_mask_sub_epi16(
                    self.0,
                    _mm512_cmpgt_epi16_mask(other.0, self.0),
                    self.0,
                    ones.0,
                )
            },
            self.1,
        )
    }

    #[inline(always)]
    fn load_partial(s: S, from: &[u8]) -> Self {
        let (lanes, start) = (whole_lanes(from), from.as_ptr().cast::<i64>());
        // SAFETY: the token proves the instruction set, and all bytes outside `from` are masked off.
        let vector = unsafe {
            if may_overhang(from) {
                // So take the vector that ends with the data, and not the one that starts with it.
                let spare = 8 - lanes;
                rotate_lanes(
                    _mm512_maskz_loadu_epi64(!first(spare), start.wrapping_sub(spare)),
                    spare,
                )
            } else {
                _mm512_maskz_loadu_epi64(first(lanes), start)
            }
        };
        Self(vector, s)
    }

    #[inline(always)]
    fn store_partial(self, to: &mut [u8]) {
        let (lanes, overhangs, start) =
            (whole_lanes(to), may_overhang(to), to.as_mut_ptr().cast::<i64>());
        // SAFETY: the token proves the instruction set, and all bytes outside `to` are masked off.
        unsafe {
            if overhangs {
                let spare = 8 - lanes;
                _mm512_mask_storeu_epi64(
                    start.wrapping_sub(spare),
                    !first(spare),
                    rotate_lanes(self.0, lanes),
                );
            } else {
                _mm512_mask_storeu_epi64(start, first(lanes), self.0);
            }
        }
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(self, b: Self, c: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(unsafe { _mm512_ternarylogic_epi32::<TABLE>(self.0, b.0, c.0) }, self.1)
    }

    #[inline(always)]
    fn linear8(self, map: crate::LinearMap) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(
            unsafe {
                _mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(map.rows as i64))
            },
            self.1,
        )
    }

    /// `vpermi2b` reads 128 bytes.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn lookup256(self, table: &[u8; 256]) -> Self {
        let crate::Interleaved([a, b, c, d]) = crate::Interleaved::<Self, 4>::load(self.1, table);
        // SAFETY: the vector's token proves the instruction set.
        let (low, high) = unsafe {
            (_mm512_permutex2var_epi8(a.0, self.0, b.0), _mm512_permutex2var_epi8(c.0, self.0, d.0))
        };
        self.select8(Self(high, self.1), Self(low, self.1))
    }
}

// SAFETY: the register comes first, and a token has no size.
unsafe impl<S: HasAvx512<V128 = Xmm<S>>> Register for Zmm<S> {
    type Raw = __m512i;

    #[inline(always)]
    fn join(parts: &[Xmm<S>]) -> Self {
        // SAFETY: a register is its four segments in order.
        Self(
            unsafe {
                core::mem::transmute::<[__m128i; 4], __m512i>([
                    parts[0].0, parts[1].0, parts[2].0, parts[3].0,
                ])
            },
            parts[0].1,
        )
    }

    #[inline(always)]
    fn split(self, parts: &mut [Xmm<S>]) {
        // SAFETY: the vector's token proves the instruction set.
        unsafe {
            parts[0] = Xmm(_mm512_castsi512_si128(self.0), self.1);
            parts[1] = Xmm(_mm512_extracti32x4_epi32::<1>(self.0), self.1);
            parts[2] = Xmm(_mm512_extracti32x4_epi32::<2>(self.0), self.1);
            parts[3] = Xmm(_mm512_extracti32x4_epi32::<3>(self.0), self.1);
        }
    }

    #[inline(always)]
    fn xor_segments(self) -> Self {
        let pairs = self ^ self.segments::<0xb1>(self);
        pairs ^ pairs.segments::<0x4e>(pairs)
    }

    #[inline(always)]
    fn zip_segments([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (ab_low, ab_high) = (a.segments::<0x44>(b), a.segments::<0xee>(b));
        let (cd_low, cd_high) = (c.segments::<0x44>(d), c.segments::<0xee>(d));
        [
            ab_low.segments::<0x88>(cd_low),
            ab_low.segments::<0xdd>(cd_low),
            ab_high.segments::<0x88>(cd_high),
            ab_high.segments::<0xdd>(cd_high),
        ]
    }
}

impl<S: HasAvx512> Zmm<S> {
    /// Two segments of `self` and then two of `other`, each named by two bits of `WHICH`.
    #[inline(always)]
    fn segments<const WHICH: i32>(self, other: Self) -> Self {
        // SAFETY: the vector's token proves the instruction set.
        Self(unsafe { _mm512_shuffle_i32x4::<WHICH>(self.0, other.0) }, self.1)
    }
}
