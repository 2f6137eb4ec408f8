//! Building a key schedule, and moving it into a mode, without leaving a copy on the stack.
//!
//! A move is a copy whose source nothing clears, and a constructor's result is moved several times on
//! its way to a variable: by `KeyIvInit::new`, by a wrapper, by `unwrap`. Those moves are in other
//! crates' code, and often inlined into the user's frame, which [`scrubbed`](super::scrubbed) cannot
//! reach. With `zeroize`, two things deal with them:
//!
//! - A function that takes a cipher by value clears its own parameter, with [`consume!`](crate::consume).
//! - A constructor builds its value in a slot, and moves it out with one inlined `memcpy` whose source it
//!   then clears. LLVM merges each later move into that `memcpy`, by redirecting its destination:
//!
//! ```text
//! as written    slot -> Result -> argument -> field -> variable
//! as compiled   slot ---------------------------------> variable;  slot = 0
//! ```
//!
//! LLVM does not redirect an ordinary call's result, and merges nothing across a branch or an opaque call.
//! So a constructor is inlined down to its call of this module, and makes its checks before
//! that call. `tests/zeroization` verifies the outcome at each optimisation level.
#![allow(unsafe_code, reason = "safe Rust cannot clear the source of a move")]

use cipher_lanes::{ZEROIZES_STACK, ct::barrier, scrubbed_moving};
use core::mem::MaybeUninit;

/// Moves the value out of `slot`, and clears that. It is public for [`consume!`](crate::consume).
///
/// # Safety
///
/// `slot` holds a value.
#[doc(hidden)]
#[inline(always)]
pub unsafe fn take<T>(slot: &mut MaybeUninit<T>) -> T {
    let opaque_zero = barrier(0) as usize;
    // SAFETY: the caller vouches for the value, and `MaybeUninit` takes any bytes. An `Option<T>` that is no
    // larger than `T` can only represent `Some(value)` as the bytes of `value`.
    unsafe {
        if const { size_of::<Option<T>>() == size_of::<T>() } {
            // With this LLVM knows that the niche is unused, and removes the branch from a later `unwrap`.
            core::hint::assert_unchecked((*slot.as_ptr().cast::<Option<T>>()).is_some());
        }
        let value = slot.assume_init_read();
        slot.as_mut_ptr().write_bytes(0, 1);
        // The read could be of any byte, so no store is dead. Unlike `observe`, it leaves LLVM sure that
        // nothing but the slot is accessed.
        if const { size_of::<T>() > 0 } {
            slot.as_ptr().cast::<u8>().add(opaque_zero).read_volatile();
        }
        value
    }
}

/// Runs `work` in a frame that is cleared afterwards. It is not inlined, so that its caller stays a few
/// instructions with no cleanup code.
#[inline(never)]
fn run_outlined<Moved, R>(work: impl FnOnce() -> R) -> R {
    scrubbed_moving::<Moved, R>(work)
}

/// Returns what `build` does. With the `zeroize` feature, it clears the stack that `build` used.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn construct<T>(build: impl FnOnce() -> T) -> T {
    if const { !ZEROIZES_STACK } {
        return build();
    }
    let mut slot = MaybeUninit::<T>::uninit();
    run_outlined::<T, _>(
        #[inline(always)]
        || _ = slot.write(build()),
    );
    // SAFETY: the closure wrote a value.
    unsafe { take(&mut slot) }
}

/// [`construct`] for a `build` that can fail.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn try_construct<T, E>(build: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    if const { !ZEROIZES_STACK } {
        return build();
    }
    let mut slot = MaybeUninit::<T>::uninit();
    // Returned in a register, a discriminant could keep secret bytes above it.
    let mut error = None;
    run_outlined::<T, _>(
        #[inline(always)]
        || match build() {
            Ok(value) => _ = slot.write(value),
            Err(value) => error = Some(value),
        },
    );
    if let Some(error) = error {
        return Err(error);
    }
    // SAFETY: the closure wrote a value.
    Ok(unsafe { take(&mut slot) })
}

/// `consume!(construct, parameter => expression)` evaluates `expression`, which uses up the `mut` parameters
/// and may not return early, under [`construct`] or [`try_construct`]. `consume!(self)` gives `self`.
///
/// With the `zeroize` feature it clears the parameters. A large one is passed by address, so that is the
/// caller's own temporary. A function could not do this, as passing the parameter on would copy it.
#[cfg(all(feature = "zeroize", not(unoptimised)))]
#[macro_export]
macro_rules! consume {
    ($value:ident) => { $crate::consume!(@bind construct, value = $value => value) };
    ($construct:ident, $($parameter:ident),+ => $expression:expr) => {
        $crate::consume!(@bind $construct, $($parameter = $parameter),+ => $expression)
    };
    (@bind $construct:ident, $($name:ident = $parameter:ident),+ => $expression:expr) => {
        // A type with no destructor, such as a reference, does not clear itself either.
        if $($crate::memory::has_destructor(&$parameter))||+ {
            // A repeated name would let `take` see something other than its slot. This makes it an error.
            let _ = |$($name: ()),+| ($($name,)+);
            $(
                let mut slot = ::core::mem::MaybeUninit::uninit();
                let (is_moved, source) = ($crate::memory::has_destructor(&$parameter), &raw mut $parameter);
                // Otherwise LLVM copies from where the parameter came from, and must then keep that copy.
                let source = ::core::hint::black_box(source);
                // SAFETY: `source` is a live local, and is forgotten in favour of the copy.
                unsafe { ::core::ptr::copy_nonoverlapping(source, slot.as_mut_ptr(), 1) };
                #[allow(forgetting_copy_types, clippy::forget_non_drop)]
                ::core::mem::forget($parameter);
                if is_moved {
                    // SAFETY: the storage lasts to the end of the function, and no longer holds a value, since a
                    // type with a destructor is not `Copy`.
                    unsafe { source.write_bytes(0, 1) };
                    $crate::reexports::cipher_lanes::ct::observe(source);
                }
                let $name = &mut slot;
            )+
            $crate::memory::$construct(#[inline(always)] || {
                // SAFETY: each holds the copy that was made above.
                $(let $name = unsafe { $crate::memory::take($name) };)+
                $expression
            })
        } else {
            $(let $name = $parameter;)+
            $expression
        }
    };
}

/// `consume!(construct, parameter => expression)` gives `expression`, and `consume!(self)` gives `self`. With
/// the `zeroize` feature, an optimised build also clears the parameters.
#[cfg(not(all(feature = "zeroize", not(unoptimised))))]
#[macro_export]
macro_rules! consume {
    ($value:ident) => { $value };
    ($construct:ident, $($parameter:ident),+ => $expression:expr) => {{
        $(let _ = &mut $parameter;)+
        $expression
    }};
}

/// `needs_drop` for the type of a value. It is public for [`consume!`](crate::consume).
#[doc(hidden)]
#[inline(always)]
pub const fn has_destructor<T>(_: &T) -> bool {
    core::mem::needs_drop::<T>()
}

/// [`construct`] for a large value: returns what `fill` makes of `blank()`.
///
/// Written plainly, that builds the value on the stack and then copies it, which takes 300 cycles for
/// Serpent and twice the stack. LLVM removes the copy when a single call initialises the value.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn in_place<T>(blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) -> T {
    cfg_select! {
        // Unoptimised code copies at every move, so this has few.
        unoptimised => {
            let mut value = blank();
            fill(&mut value);
            value
        }
        _ => {
            #[inline(never)]
            fn initialise<T>(
                slot: &mut MaybeUninit<T>,
                blank: impl FnOnce() -> T,
                fill: impl FnOnce(&mut T),
            ) {
                // A blank value may hold a key already, as WAKE's does.
                scrubbed_moving::<[u8; 128], _>(|| fill(slot.write(blank())));
            }

            let mut slot = MaybeUninit::uninit();
            initialise(&mut slot, blank, fill);
            #[cfg(feature = "zeroize")]
            // SAFETY: `initialise` wrote a value.
            return unsafe { take(&mut slot) };
            #[cfg(not(feature = "zeroize"))]
            // SAFETY: as above.
            return unsafe { slot.assume_init() };
        }
    }
}

/// Writes the methods of `InnerIvInit`, given the expression that builds `Self`. The provided
/// `inner_iv_slice_init` would leave a copy of `inner`. An optional `let` is evaluated in the caller's frame.
#[macro_export]
macro_rules! inner_iv_init {
    ($(let $local:ident = $value:expr;)? |$inner:ident, $iv:ident| $expression:expr) => {
        #[cfg_attr(not(unoptimised), inline(always))]
        fn inner_iv_init(mut $inner: Self::Inner, $iv: &$crate::reexports::cipher::Iv<Self>) -> Self {
            $(let $local = $value;)?
            $crate::consume!(construct, $inner => $expression)
        }

        #[cfg_attr(not(unoptimised), inline(always))]
        fn inner_iv_slice_init(
            mut $inner: Self::Inner,
            iv: &[u8],
        ) -> Result<Self, $crate::reexports::cipher::InvalidLength> {
            $(let $local = $value;)?
            $crate::consume!(try_construct, $inner => match <&$crate::reexports::cipher::Iv<Self>>::try_from(iv) {
                Ok($iv) => Ok($expression),
                Err(_) => Err($crate::reexports::cipher::InvalidLength),
            })
        }
    };
}
