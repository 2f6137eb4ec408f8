//! Overwriting the stack that a call has used, with the `zeroize` feature.
//!
//! The compiler copies and spills secrets where no Rust code can name them. So the work runs in a
//! function that is never inlined, and that reports how deep its frame goes. When it has returned,
//! a second call lays an array over the same addresses, and clears it.
//!
//! ```text
//!                  during the work        afterwards
//! high addresses   caller's frame         caller's frame
//!                  work's frame           array, cleared
//!       floor ->   its callees' frames    array, cleared for `margin` bytes more
//! ```
//!
//! This relies on optimisation to inline the work into that one frame. Without that, or without the
//! feature, all of it compiles to nothing.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// Whether this build overwrites the stack: it has the `zeroize` feature, and is optimised.
pub const ZEROIZES_STACK: bool = cfg!(all(feature = "zeroize", not(unoptimised)));

/// What is cleared below a frame, for the small functions that it calls and that were not inlined.
const MARGIN: usize = 384;

/// Returns what `work` does. With the `zeroize` feature, it then overwrites the stack that `work` used,
/// also if that panics.
///
/// It covers the code that is inlined into `work`, and a few hundred bytes below that, with room for
/// two copies of the result. A callee with a large frame of its own needs a call of this, or to be
/// a [`kernel!`](crate::kernel).
#[inline(always)]
pub fn scrubbed<R>(work: impl FnOnce() -> R) -> R {
    scrubbed_moving::<R, R>(work)
}

/// [`scrubbed`] for work whose callees move a `T` around: the room is for two copies of that.
#[inline(always)]
pub fn scrubbed_moving<T, R>(work: impl FnOnce() -> R) -> R {
    if const { ZEROIZES_STACK } {
        in_own_frame(Scrubber::new(MARGIN + 2 * size_of::<T>(), 0).probe(), work)
    } else {
        work()
    }
}

/// Returns what `work` does. With the `zeroize` feature, it then overwrites the stack that `work` used,
/// also if that panics.
///
/// A move can leave a copy of a key schedule in your own stack frame, where no cipher can reach it.
/// Put the code that moves a cipher or a mode in `work`: unwrapping it, boxing it, or putting it in a
/// collection. Then return it in a `Box`, or drop it there.
///
/// It clears the closure's frame, and enough below that for the standard library's moves: 2 KiB and
/// twice the frame, up to 42 KiB. A function of yours that moves a cipher needs its own call of this.
#[inline(always)]
pub fn zeroize_stack_after<R>(work: impl FnOnce() -> R) -> R {
    if const { ZEROIZES_STACK } {
        in_own_frame(Scrubber::new(2048 + 2 * size_of::<R>(), 40 << 10).probe(), work)
    } else {
        work()
    }
}

#[inline(never)]
fn in_own_frame<R>(probe: Probe<'_>, work: impl FnOnce() -> R) -> R {
    /// Extends the clearing over the unwinder's frames, in which it saves registers.
    struct OnUnwind<'a>(Probe<'a>);

    impl Drop for OnUnwind<'_> {
        fn drop(&mut self) {
            self.0
                .0
                .iter()
                .for_each(|floor| floor.update(|address| address.saturating_sub(8 << 10)));
        }
    }

    let guard = OnUnwind(Probe(probe.0, PhantomData));
    let _frame = probe.record();
    let result = work();
    core::mem::forget(guard);
    result
}

/// When it is dropped, clears the frames that were live when it was made, if they have returned since.
///
/// It reaches a copy that another crate's constructor makes after ours has returned. Without the `zeroize`
/// feature it has no size.
#[allow(dead_code, reason = "only its `Drop` reads it")]
pub struct StackMarker([Mark; ZEROIZES_STACK as usize]);

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only `Drop` reads it")]
struct Mark {
    lowest_address: usize,
    max_depth: usize,
}

impl StackMarker {
    /// A marker with nothing to clear.
    pub const NONE: Self = Self([Mark { lowest_address: 0, max_depth: 0 }; _]);

    /// Marks the bottom of the frame that this is inlined into. Dropping the marker takes up to `max_depth`
    /// bytes of stack. If the mark is further down than that, it is on another stack, and nothing is cleared.
    #[inline(always)]
    pub fn new(max_depth: usize) -> Self {
        if const { ZEROIZES_STACK } {
            Self([Mark { lowest_address: below_caller(), max_depth }; _])
        } else {
            Self::NONE
        }
    }
}

#[cfg(all(feature = "zeroize", not(unoptimised)))]
impl Drop for StackMarker {
    #[inline(always)]
    fn drop(&mut self) {
        let [Mark { lowest_address, max_depth }] =
            core::mem::replace(&mut self.0, [Mark { lowest_address: 0, max_depth: 0 }]);
        crate::ct::observe(self);
        if max_depth > 0 && (1..=max_depth).contains(&below_caller().wrapping_sub(lowest_address)) {
            Scrubber::new(MARGIN, 0).floor.set(lowest_address);
        }
    }
}

/// Overwrites the stack of a finished call when it is dropped. It is public for [`kernel!`](crate::kernel).
#[doc(hidden)]
#[cfg_attr(any(not(feature = "zeroize"), unoptimised), allow(dead_code))]
pub struct Scrubber {
    /// An address just below the call's frame.
    floor: Cell<usize>,
    /// The bytes that are cleared below that frame.
    margin: usize,
    /// For callees that move values of unknown size, twice the frame's size is added, up to this limit.
    max_callee_size: usize,
}

/// What a call takes to tell its [`Scrubber`] how deep its frame is. Without the feature it has no size.
#[doc(hidden)]
pub struct Probe<'a>([&'a Cell<usize>; ZEROIZES_STACK as usize], PhantomData<&'a ()>);

impl Scrubber {
    #[inline(always)]
    fn new(margin: usize, max_callee_size: usize) -> Self {
        Self { floor: Cell::new(usize::MAX), margin, max_callee_size }
    }

    #[inline(always)]
    pub fn for_kernel() -> Self {
        Self::new(MARGIN, 0)
    }

    #[inline(always)]
    pub fn probe(&self) -> Probe<'_> {
        Probe([&self.floor; _], PhantomData)
    }
}

impl Probe<'_> {
    /// Notes the depth of the frame that this is inlined into. Keep the result until that frame ends.
    #[inline(always)]
    pub fn record(self) -> ScratchRegisters {
        if let Some(floor) = self.0.as_slice().first() {
            floor.set(below_caller());
        }
        ScratchRegisters
    }
}

/// With the `zeroize` feature, clears the scratch registers when it is dropped.
///
/// Code for x86-64 aligns the stack by pushing a register that it does not care about, so a secret that
/// was left in one would reach the stack again.
#[must_use]
pub struct ScratchRegisters;

#[cfg(all(feature = "zeroize", target_arch = "x86_64", not(any(unoptimised, miri))))]
impl Drop for ScratchRegisters {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the template holds no instruction.
        unsafe {
            core::arch::asm!(
                "",
                inout("rax") 0u64 => _, inout("rcx") 0u64 => _, inout("rdx") 0u64 => _,
                inout("rsi") 0u64 => _, inout("rdi") 0u64 => _, inout("r8") 0u64 => _,
                inout("r9") 0u64 => _, inout("r10") 0u64 => _, inout("r11") 0u64 => _,
                options(nostack, preserves_flags),
            );
        }
    }
}

/// An address just below the caller's frame.
#[inline(never)]
fn below_caller() -> usize {
    let local = MaybeUninit::<u8>::uninit();
    core::hint::black_box(&raw const local).addr()
}

#[cfg(all(feature = "zeroize", not(unoptimised)))]
impl Drop for Scrubber {
    #[inline(always)]
    fn drop(&mut self) {
        /// Clears `depth` bytes just below the caller's frame, recursing if they are more than `SIZE`.
        #[inline(never)]
        fn clear<const SIZE: usize>(depth: usize) {
            let mut array = [MaybeUninit::<u8>::uninit(); SIZE];
            if depth > SIZE {
                clear::<4096>(depth - SIZE);
            }
            array[SIZE.saturating_sub(depth)..].fill(MaybeUninit::new(0));
            crate::ct::observe(&raw const array);
        }

        /// The padding between nested frames is in no array, so a second pass has its gaps elsewhere.
        fn clear_any_depth(depth: usize) {
            clear::<512>(depth);
            clear::<1024>(depth);
        }

        // Rust has no array of variable size, so this takes the next size up. Firmware could not
        // afford the largest each time.
        const SIZES: [fn(usize); 7] = [
            clear::<512>,
            clear::<1024>,
            clear::<2048>,
            clear::<4096>,
            clear::<8192>,
            clear::<16384>,
            clear_any_depth,
        ];
        let _registers = ScratchRegisters;
        let frame_size = below_caller().saturating_sub(self.floor.get());
        let depth = frame_size + self.margin + self.max_callee_size.min(2 * frame_size);
        let doublings = usize::BITS - ((depth - 1) / 512).leading_zeros();
        SIZES[(doublings as usize).min(SIZES.len() - 1)](depth);
        // A tail call would lay the array over the caller's own frame, and so stop short.
        crate::ct::observe(self);
    }
}
