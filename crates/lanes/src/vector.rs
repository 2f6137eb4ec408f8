//! What a backend offers. An operation is here because some cipher needs it.

use crate::{Backend, Capabilities, LinearMap, bytewise, unroll};
use core::mem::transmute_copy;
use core::ops::{BitAnd, BitOr, BitXor, BitXorAssign, Not};
use core::ptr::{from_mut, from_ref};

/// A token: a value with no size, which proves that the processor has one vector instruction set.
///
/// [`kernel!`](crate::kernel) hands it to the vector code, which needs it to make a vector. The trait
/// is sealed, since the vector types rely on a token having no size.
#[allow(private_bounds, reason = "this seals the trait")]
pub trait Simd: Copy + Token {
    /// The backend that this token proves.
    const BACKEND: Backend;
    /// What the backend can do.
    const HAS: Capabilities = Capabilities::of(Self::BACKEND);
    /// A vector of one 128-bit segment, for work that cannot fill more.
    type V128: Register<Simd = Self>;
    /// The widest vector.
    type Wide: Register<Simd = Self>;

    /// The next four words of SHA-256's message schedule, given the last sixteen, with a word of
    /// `extra` added to each before the following ones use it. [`Sha`](crate::Sha) has instructions for it.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sha256_schedule(window: [Self::V128; 4], extra: Self::V128) -> Self::V128 {
        crate::sha::schedule(window, extra)
    }
}

/// Seals [`Simd`].
///
/// # Safety
///
/// The type has no size.
pub(crate) unsafe trait Token {}

/// Boolean logic, on an integer or on every bit of a vector.
pub trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitXorAssign
    + Not<Output = Self>
{
    /// The bits of `ones` where `self` is set, and of `zeros` elsewhere.
    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        (self & ones) | (!self & zeros)
    }
}

/// Wrapping arithmetic on a `u32`, or on every 32-bit lane of a vector.
///
/// Counts of shifts and rotations are below 32. No operation branches on a count, so it may be secret.
pub trait Word: Bits {
    /// A value of the same type with `value` in every lane.
    fn filled(self, value: u32) -> Self;
    /// `self + other`.
    fn add32(self, other: Self) -> Self;
    /// `self - other`.
    fn sub32(self, other: Self) -> Self;
    /// `self * other`.
    fn mul32(self, other: Self) -> Self;
    /// Returns `self`, at no cost, and hides from the optimiser where it came from. That keeps it from
    /// turning a mask into a branch, or regrouping a chain of operations that was ordered with care.
    fn opaque(self) -> Self;
    /// Returns `self`, at no cost, and fixes its place in the program: the compiler keeps all calls of
    /// this in the order in which they are written. Use it where LLVM undoes a careful interleaving.
    fn pinned(self) -> Self;
    /// `self << n`.
    fn shl32(self, n: u32) -> Self;
    /// `self >> n`, filling with zeros.
    fn shr32(self, n: u32) -> Self;

    /// `odd` where the lowest bit of `self` is set, and `even` elsewhere.
    #[inline(always)]
    fn select_by_low_bit(self, odd: Self, even: Self) -> Self {
        even ^ (odd ^ even) & self.filled(0).sub32(self & self.filled(1))
    }

    /// Rotates left by `n`.
    #[inline(always)]
    fn rotl32(self, n: u32) -> Self {
        self.shl32(n) | self.shr32(32 - n)
    }

    /// `self ^ other.rotl32(n)`.
    #[inline(always)]
    fn xor_rotl32(self, other: Self, n: u32) -> Self {
        self ^ other.rotl32(n)
    }
}

/// An integer type whose slices vectors load and store.
///
/// # Safety
///
/// The type has no padding, every bit pattern is a value of it, and its size divides 16, so that a vector
/// is a whole number of elements.
pub unsafe trait Element: Copy {}

// SAFETY: a primitive integer.
unsafe impl Element for u8 {}
// SAFETY: a primitive integer.
unsafe impl Element for u16 {}
// SAFETY: a primitive integer.
unsafe impl Element for u32 {}
// SAFETY: a primitive integer.
unsafe impl Element for u64 {}

/// A vector of one or more 128-bit *segments*, with the operations that ciphers need.
///
/// The number in an operation's name is the lane width that it sees. Lanes are little-endian and
/// numbered in memory order. Lanes move only within their segment.
pub trait Vector: Word {
    /// The token that makes these vectors.
    type Simd: Simd;
    /// The size of the vector.
    const BYTES: usize;
    /// The number of 128-bit segments.
    const SEGMENTS: usize = Self::BYTES / 16;

    /// Loads the start of `from`, at any alignment. Panics if that is shorter than the vector.
    fn load<T: Element>(s: Self::Simd, from: &[T]) -> Self;
    /// Stores to the start of `to`, at any alignment. Panics if that is shorter than the vector.
    fn store<T: Element>(self, to: &mut [T]);
    /// Loads the first 16 bytes of `from` into every segment. Panics if there are fewer.
    fn splat128<T: Element>(s: Self::Simd, from: &[T]) -> Self;
    /// Puts `value` in every lane.
    fn splat32(s: Self::Simd, value: u32) -> Self;
    /// The token that made this vector.
    fn simd(self) -> Self::Simd;

    /// `self + other` in each 8-bit lane, wrapping.
    fn add8(self, other: Self) -> Self;
    /// `self - other` in each 8-bit lane, wrapping.
    fn sub8(self, other: Self) -> Self;
    /// `self + other` in each 16-bit lane, wrapping.
    fn add16(self, other: Self) -> Self;
    /// `self - other` in each 16-bit lane, wrapping.
    fn sub16(self, other: Self) -> Self;
    /// The low half of the product.
    fn mul_low16(self, other: Self) -> Self;
    /// The high half of the unsigned product.
    fn mul_high16(self, other: Self) -> Self;
    /// The 64-bit unsigned products of the even lanes.
    fn mul_even32(self, other: Self) -> Self;

    /// All ones where the lanes are equal, and zero elsewhere.
    fn eq8(self, other: Self) -> Self;
    /// All ones where `self > other` as signed numbers, and zero elsewhere.
    fn gt8(self, other: Self) -> Self;
    /// All ones where the lanes are equal, and zero elsewhere.
    fn eq16(self, other: Self) -> Self;
    /// All ones where `self > other` as signed numbers, and zero elsewhere.
    fn gt16(self, other: Self) -> Self;
    /// All ones where `self > other` as signed numbers, and zero elsewhere.
    fn gt32(self, other: Self) -> Self;

    /// Byte `i` is the segment's byte `indices[i]`, or zero if that index has its top bit set.
    /// Indices from 16 to 127 give a byte that depends on the backend: x86 takes them modulo 16.
    fn shuffle8(self, indices: Self) -> Self;
    /// The 16 bytes from number `BYTES` on, of the segment of `self` followed by that of `next`.
    fn slide<const BYTES: i32>(self, next: Self) -> Self;
    /// The bytes of `self` and `other` in turn: those of their low halves, then of their high ones.
    fn zip8(self, other: Self) -> [Self; 2];
    /// The 16-bit lanes of `self` and `other` in turn: those of their low halves, then of their high ones.
    fn zip16(self, other: Self) -> [Self; 2];
    /// `[a0 b0 a1 b1]` and `[a2 b2 a3 b3]`, where `a` is `self` and `b` is `other`.
    fn zip32(self, other: Self) -> [Self; 2];
    /// `[a0 b0]` and `[a1 b1]` in 64-bit lanes, where `a` is `self` and `b` is `other`.
    fn zip64(self, other: Self) -> [Self; 2];
    /// `[a0 a2 b0 b2]` and `[a1 a3 b1 b3]`: the inverse of [`zip32`](Self::zip32).
    fn unzip32(self, other: Self) -> [Self; 2];

    /// Subtracts one where `other > self` as signed numbers.
    #[inline(always)]
    fn decrement_if_below16(self, other: Self) -> Self {
        self.add16(other.gt16(self))
    }

    /// Loads as many whole 64-bit lanes as `from` has, and zeros after them.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_partial(s: Self::Simd, from: &[u8]) -> Self {
        if from.len() >= Self::BYTES {
            return Self::load(s, from);
        }
        let (mut lanes, from) = ([0; 8], from.as_chunks().0);
        unroll!(for i in 0..8 {
            if 8 * i + 8 < Self::BYTES {
                let Some(&bytes) = from.get(i) else { return Self::load(s, &lanes) };
                lanes[i] = u64::from_ne_bytes(bytes);
            }
        });
        Self::load(s, &lanes)
    }

    /// Stores as many whole 64-bit lanes as fit `to`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_partial(self, to: &mut [u8]) {
        if to.len() >= Self::BYTES {
            return self.store(to);
        }
        let (mut lanes, to) = ([0u64; 8], to.as_chunks_mut().0);
        self.store(&mut lanes);
        unroll!(for i in 0..8 {
            if 8 * i + 8 < Self::BYTES {
                let Some(bytes) = to.get_mut(i) else { return };
                *bytes = lanes[i].to_ne_bytes();
            }
        });
    }

    /// Any function of three bits: each bit of the result is bit number `4 * self + 2 * b + c` of
    /// `TABLE`. Slow without [`Capabilities::ternary_logic`].
    fn ternary<const TABLE: i32>(self, b: Self, c: Self) -> Self {
        let entry = |i: i32| self.filled((-(TABLE >> i & 1)) as u32);
        let half =
            |i| b.select(c.select(entry(i + 3), entry(i + 2)), c.select(entry(i + 1), entry(i)));
        self.select(half(4), half(0))
    }

    /// Applies `map` to each byte. Slow without [`Capabilities::gfni`].
    fn linear8(self, map: LinearMap) -> Self {
        bytewise::linear8(self, map)
    }

    /// The products of the bytes in AES's field. Slow without [`Capabilities::gfni`].
    fn mul_gf8(self, other: Self) -> Self {
        bytewise::mul_gf8(self, other)
    }

    /// Replaces each byte by its entry in `table`, with no address that depends on the byte. It is slow
    /// on some backends, for which [`ByteTables`](crate::ByteTables) has a better way.
    fn lookup256(self, table: &[u8; 256]) -> Self {
        bytewise::lookup256(self, table)
    }

    /// The bytes of `ones` where those of `self` have their top bit set, and of `zeros` elsewhere.
    #[inline(always)]
    fn select8(self, ones: Self, zeros: Self) -> Self {
        Self::splat8(self.simd(), 0).gt8(self).select(ones, zeros)
    }

    /// The bytes of `value` where those of `self` have their top bit set, and zero elsewhere.
    #[inline(always)]
    fn if_negative8(self, value: Self) -> Self {
        Self::splat8(self.simd(), 0).gt8(self) & value
    }

    /// Puts `value` in every lane.
    #[inline(always)]
    fn splat8(s: Self::Simd, value: u8) -> Self {
        Self::splat32(s, u32::from(value) * 0x0101_0101)
    }

    /// Puts `value` in every lane.
    #[inline(always)]
    fn splat16(s: Self::Simd, value: u16) -> Self {
        Self::splat32(s, u32::from(value) * 0x1_0001)
    }

    /// Lane `i` is the segment's lane `indices[i] % 4`.
    #[inline(always)]
    fn shuffle32(self, indices: Self) -> Self {
        let s = self.simd();
        let first_byte = (indices & Self::splat32(s, 3)).shl32(2);
        let bytes = first_byte.permute8(&[0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12]);
        self.shuffle8(bytes | Self::splat32(s, 0x0302_0100))
    }

    /// [`shuffle8`](Self::shuffle8) with the same indices in every segment.
    #[inline(always)]
    fn permute8(self, indices: &[u8; 16]) -> Self {
        self.shuffle8(Self::splat128(self.simd(), indices))
    }

    /// The segment's lanes `A`, `B`, `C` and `D`.
    #[inline(always)]
    fn permute32<const A: u32, const B: u32, const C: u32, const D: u32>(self) -> Self {
        const fn bytes(lane: u32) -> u32 {
            assert!(lane < 4);
            0x0302_0100 + 0x0404_0404 * lane
        }
        let indices = &const { [bytes(A), bytes(B), bytes(C), bytes(D)] };
        self.shuffle8(Self::splat128(self.simd(), indices))
    }
}

/// A vector that is one machine register, of up to four segments, which can trade places.
///
/// # Safety
///
/// In memory the type is its `BYTES` bytes, as [`Vector::store`] writes them, and nothing else. It is
/// aligned to at least four bytes, and `Raw` has the same layout.
pub unsafe trait Register: Vector {
    /// The type that `core::arch` has for it.
    type Raw: Copy;

    /// Deals the segments out again: the results hold the first segment of each input, then the second
    /// of each, and so on.
    fn zip_segments(vectors: [Self; 4]) -> [Self; 4];
    /// Makes a vector of the first [`SEGMENTS`](Vector::SEGMENTS) of `parts`.
    fn join(parts: &[<Self::Simd as Simd>::V128]) -> Self;
    /// Writes each segment of the vector to an element of `parts`, from the first on.
    fn split(self, parts: &mut [<Self::Simd as Simd>::V128]);
    /// The XOR of all segments, in every segment.
    fn xor_segments(self) -> Self;

    /// Stores the vector to `slot`, at exactly this point of the program. With [`reload`](Self::reload),
    /// it lets a kernel decide for itself which values live in memory.
    #[inline(always)]
    fn spill(self, slot: &mut Self) {
        // A volatile write of the struct would be a copy of it, through a second slot.
        // SAFETY: by the trait's contract, both types have one layout.
        unsafe { from_mut(slot).cast::<Self::Raw>().write_volatile(transmute_copy(&self)) }
    }

    /// Loads `slot` from memory, even if a register still has its value.
    #[inline(always)]
    fn reload(slot: &Self) -> Self {
        // SAFETY: by the trait's contract, both types have one layout.
        unsafe { transmute_copy(&from_ref(slot).cast::<Self::Raw>().read_volatile()) }
    }

    /// Loads 32-bit lane number `lane` of `slot` from memory into a scalar register. Left to itself,
    /// LLVM would extract it from a vector register, which takes twice the operations.
    #[inline(always)]
    fn reload_word(slot: &Self, lane: usize) -> u32 {
        assert!(lane < size_of::<Self>() / 4);
        // SAFETY: the lane is inside `slot`, which by the trait's contract has no padding.
        unsafe { from_ref(slot).cast::<u32>().add(lane).read_volatile() }
    }

    /// The vector's first segment.
    #[inline(always)]
    fn first_segment(self) -> <Self::Simd as Simd>::V128 {
        let mut parts: [_; 4] = crate::repeat(Vector::splat32(self.simd(), 0));
        self.split(&mut parts);
        parts[0]
    }
}
