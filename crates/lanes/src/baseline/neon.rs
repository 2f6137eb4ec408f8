//! The NEON backend, for little-endian AArch64.

use crate::{Backend, Element, Simd, Vector};
use core::arch::aarch64::*;
use core::convert::identity as count;

/// Proof of NEON, which every processor that runs this build has.
#[derive(Clone, Copy)]
pub struct Native;

// SAFETY: it has no size.
unsafe impl crate::vector::Token for Native {}

impl Simd for Native {
    const BACKEND: Backend = Backend::Neon;
    type V128 = Quad<Self>;
    type Wide = Quad<Self>;
}

/// A 128-bit vector, with the token that made it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Quad<S>(pub(super) uint32x4_t, pub(super) S);

barriers!(uint32x4_t, vreg, "neon");

#[inline]
#[target_feature(enable = "neon")]
fn shl32(x: uint32x4_t, n: u32) -> uint32x4_t {
    vshlq_u32(x, vdupq_n_s32(n as i32))
}

#[inline]
#[target_feature(enable = "neon")]
fn shr32(x: uint32x4_t, n: u32) -> uint32x4_t {
    vshlq_u32(x, vdupq_n_s32(-(n as i32)))
}

/// From two plain shifts LLVM makes `usra`, which takes twice as long as `sri`. It makes `sri` when it
/// must mask the left shift's result, and so that result is hidden from it.
#[inline]
#[target_feature(enable = "neon")]
fn rotl32(x: uint32x4_t, n: u32) -> uint32x4_t {
    let high = vandq_u32(opaque(shl32(x, n)), vdupq_n_u32(u32::MAX << n));
    vorrq_u32(high, shr32(x, 32 - n))
}

#[inline]
#[target_feature(enable = "neon")]
fn mul_high16(a: uint16x8_t, b: uint16x8_t) -> uint16x8_t {
    let (low, high) = (vmull_u16(vget_low_u16(a), vget_low_u16(b)), vmull_high_u16(a, b));
    vuzp2q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high))
}

#[inline]
#[target_feature(enable = "neon")]
fn mul_even32(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
    vmull_u32(vmovn_u64(a), vmovn_u64(b))
}

word!(Quad<Simd>: vandq_u32, vorrq_u32, veorq_u32, vaddq_u32, vsubq_u32, vmulq_u32, shl32, shr32, rotl32);
one_segment!(Quad<Simd>: uint32x4_t);

impl<S: Simd> Vector for Quad<S> {
    memory!(uint32x4_t);

    #[inline(always)]
    fn splat128<T: Element>(s: S, from: &[T]) -> Self {
        Self::load(s, from)
    }

    #[inline(always)]
    fn splat32(s: S, value: u32) -> Self {
        // SAFETY: this build has NEON.
        Self(unsafe { vdupq_n_u32(value) }, s)
    }

    binary! {
        add8 = vaddq_u8;
        sub8 = vsubq_u8;
        add16 = vaddq_u16;
        sub16 = vsubq_u16;
        mul_low16 = vmulq_u16;
        mul_high16 = mul_high16;
        mul_even32 = mul_even32;
        eq8 = vceqq_u8;
        gt8 = vcgtq_s8;
        eq16 = vceqq_u16;
        gt16 = vcgtq_s16;
        gt32 = vcgtq_s32;
        shuffle8 = vqtbl1q_u8;
    }

    binary! {
        zip8 = [vzip1q_u8, vzip2q_u8];
        zip16 = [vzip1q_u16, vzip2q_u16];
        zip32 = [vzip1q_u32, vzip2q_u32];
        zip64 = [vzip1q_u64, vzip2q_u64];
        unzip32 = [vuzp1q_u32, vuzp2q_u32];
    }

    #[inline(always)]
    fn slide<const BYTES: i32>(self, next: Self) -> Self {
        let bytes = vextq_u8::<BYTES>;
        binary!(@call bytes, self, next)
    }

    /// `tbl` reads 64 bytes, and gives zero past them.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn lookup256(self, table: &[u8; 256]) -> Self {
        let mut entries = Self::splat8(self.1, 0);
        crate::unroll!(for i in 0..4 {
            let indices = self ^ Self::splat8(self.1, 64 * i as u8);
            // SAFETY: this build has NEON, and the quarter of the table is 64 bytes.
            entries ^= unsafe {
                let quarter = vld1q_u8_x4(table[64 * i..].as_ptr());
                Self(
                    vreinterpretq_u32_u8(vqtbl4q_u8(quarter, vreinterpretq_u8_u32(indices.0))),
                    self.1,
                )
            };
        });
        entries
    }
}
