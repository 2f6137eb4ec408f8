//! The WebAssembly backend, for builds with `-C target-feature=+simd128`.

use crate::{Backend, Element, Simd, Vector};
use core::arch::wasm32::*;
// Stable Rust has no `asm!` here, and the engine compiles the code again in any case.
use core::convert::{identity as count, identity as opaque, identity as pinned};

/// Proof of simd128, without which an engine would not load this build.
#[derive(Clone, Copy)]
pub struct Native;

// SAFETY: it has no size.
unsafe impl crate::vector::Token for Native {}

impl Simd for Native {
    const BACKEND: Backend = Backend::Simd128;
    type V128 = V128<Self>;
    type Wide = V128<Self>;
}

/// A 128-bit vector, with the token that made it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct V128<S>(v128, S);

#[inline(always)]
fn mul_high16(a: v128, b: v128) -> v128 {
    u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(
        u32x4_extmul_low_u16x8(a, b),
        u32x4_extmul_high_u16x8(a, b),
    )
}

#[inline(always)]
fn mul_even32(a: v128, b: v128) -> v128 {
    u64x2_extmul_low_u32x4(u32x4_shuffle::<0, 2, 0, 2>(a, a), u32x4_shuffle::<0, 2, 0, 2>(b, b))
}

/// Writes methods that return two constant shuffles of two vectors.
macro_rules! shuffles {
    ($($name:ident = $shuffle:ident [$($low:literal)+] [$($high:literal)+];)+) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> [Self; 2] {
            [Self($shuffle::<$($low),+>(self.0, other.0), self.1), Self($shuffle::<$($high),+>(self.0, other.0), self.1)]
        }
    )+};
}

word!(V128<Simd>: v128_and, v128_or, v128_xor, u32x4_add, u32x4_sub, u32x4_mul, u32x4_shl, u32x4_shr);
one_segment!(V128<Simd>: v128);

impl<S: Simd> Vector for V128<S> {
    memory!(v128);

    #[inline(always)]
    fn splat128<T: Element>(s: S, from: &[T]) -> Self {
        Self::load(s, from)
    }

    #[inline(always)]
    fn splat32(s: S, value: u32) -> Self {
        Self(u32x4_splat(value), s)
    }

    binary! {
        add8 = u8x16_add;
        sub8 = u8x16_sub;
        add16 = u16x8_add;
        sub16 = u16x8_sub;
        mul_low16 = u16x8_mul;
        mul_high16 = mul_high16;
        mul_even32 = mul_even32;
        eq8 = u8x16_eq;
        gt8 = i8x16_gt;
        eq16 = u16x8_eq;
        gt16 = i16x8_gt;
        gt32 = i32x4_gt;
        shuffle8 = u8x16_swizzle;
    }

    shuffles! {
        zip8 = u8x16_shuffle [0 16 1 17 2 18 3 19 4 20 5 21 6 22 7 23] [8 24 9 25 10 26 11 27 12 28 13 29 14 30 15 31];
        zip16 = u16x8_shuffle [0 8 1 9 2 10 3 11] [4 12 5 13 6 14 7 15];
        zip32 = u32x4_shuffle [0 4 1 5] [2 6 3 7];
        zip64 = u64x2_shuffle [0 2] [1 3];
        unzip32 = u32x4_shuffle [0 2 4 6] [1 3 5 7];
    }

    /// A swizzle gives zero for an index past 15. With constant indices, LLVM makes one shuffle of this.
    #[inline(always)]
    fn slide<const BYTES: i32>(self, next: Self) -> Self {
        let indices = Self::load(self.1, &[0u8, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
            .add8(Self::splat8(self.1, BYTES as u8));
        self.shuffle8(indices) | next.shuffle8(indices.sub8(Self::splat8(self.1, 16)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn lookup256(self, table: &[u8; 256]) -> Self {
        let (mut entries, mut indices) = (Self::splat8(self.1, 0), self);
        crate::unroll!(for row in 0..16 {
            if row > 0 {
                indices = indices.sub8(Self::splat8(self.1, 16));
            }
            entries ^= Self::load(self.1, &table[16 * row..]).shuffle8(indices);
        });
        entries
    }
}
