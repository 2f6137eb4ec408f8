//! The soft backend: a plain integer is a vector of one lane.

use crate::{Bits, Word};

impl Bits for u32 {}

impl Word for u32 {
    #[inline(always)]
    fn filled(self, value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn add32(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn sub32(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn mul32(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn select_by_low_bit(self, odd: Self, even: Self) -> Self {
        crate::ct::select_by_low_bit(self, odd, even)
    }

    #[inline(always)]
    fn shl32(self, n: u32) -> Self {
        self << n
    }

    #[inline(always)]
    fn shr32(self, n: u32) -> Self {
        self >> n
    }

    #[inline(always)]
    fn rotl32(self, n: u32) -> Self {
        self.rotate_left(n)
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        self.opaque()
    }

    #[inline(always)]
    fn opaque(self) -> Self {
        crate::ct::barrier(self)
    }
}
