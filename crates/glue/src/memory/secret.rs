//! Clearing secrets, with the `zeroize` feature.
#![allow(unsafe_code, reason = "safe Rust cannot overwrite a value's padding")]

use super::construct;
use cipher_lanes::ct::observe;
#[cfg(feature = "zeroize")]
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// With the `zeroize` feature, overwrites `secret` in a way that the compiler cannot drop. Without
/// it, does nothing. It misses any padding in `T`, which [`Secret`] does not.
#[inline]
pub fn wipe<T: Copy + Default>(secret: &mut [T]) {
    if cfg!(feature = "zeroize") {
        // One fill and a barrier, since volatile stores would go an element at a time.
        secret.fill(T::default());
        observe(secret.as_ptr());
    }
}

/// A value that, with the `zeroize` feature, is overwritten where it is dropped. Without the feature
/// it is just the value.
///
/// Every byte goes, padding included, since a move fills the padding with whatever the stack held.
/// Make one under [`construct`], or that may leave copies on the stack.
#[cfg_attr(feature = "zeroize", repr(C))]
pub struct Secret<T> {
    #[cfg(feature = "zeroize")]
    header: Header,
    // Always initialised. This type lets `drop` leave bytes that are no valid `T`.
    #[cfg(feature = "zeroize")]
    value: MaybeUninit<T>,
    #[cfg(not(feature = "zeroize"))]
    value: T,
}

/// Where a `Result` of a [`Secret`] keeps its discriminant and its error. If those overlapped the value,
/// or preceded it as a separate tag, LLVM would move the value in misaligned parts, and keep the copies.
#[cfg(feature = "zeroize")]
#[repr(C)]
struct Header(Niche, [u8; 32 - size_of::<usize>()]);

/// It is a whole word, since on AArch64 LLVM merges no moves of a part that starts at an odd offset.
#[cfg(feature = "zeroize")]
#[repr(usize)]
enum Niche {
    Zero = 0,
}

impl<T> Secret<T> {
    /// Wraps `value`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub const fn new(value: T) -> Self {
        Self {
            #[cfg(feature = "zeroize")]
            header: Header(Niche::Zero, [0; _]),
            #[cfg(feature = "zeroize")]
            value: MaybeUninit::new(value),
            #[cfg(not(feature = "zeroize"))]
            value,
        }
    }
}

impl<T> Deref for Secret<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        cfg_select! {
            // SAFETY: `new` initialised it, and only `drop` undoes that.
            feature = "zeroize" => unsafe { self.value.assume_init_ref() },
            _ => &self.value,
        }
    }
}

impl<T> DerefMut for Secret<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        cfg_select! {
            // SAFETY: `new` initialised it, and only `drop` undoes that.
            feature = "zeroize" => unsafe { self.value.assume_init_mut() },
            _ => &mut self.value,
        }
    }
}

// It has a `Drop` without the feature too, so that turning that on cannot break a borrow.
impl<T> Drop for Secret<T> {
    #[inline]
    fn drop(&mut self) {
        #[cfg(feature = "zeroize")]
        {
            // SAFETY: the value is initialised, and never used as a `T` again. Zeros are a valid `Self`.
            unsafe {
                self.value.assume_init_drop();
                core::ptr::from_mut(self).write_bytes(0, 1);
            }
            observe(self);
        }
    }
}

impl<T: Clone> Clone for Secret<T> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clone(&self) -> Self {
        construct(|| Self::new(T::clone(self)))
    }
}

impl<T: Default> Default for Secret<T> {
    #[inline]
    fn default() -> Self {
        Self::new(T::default())
    }
}
