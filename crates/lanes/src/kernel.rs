//! Entry points from ordinary code into vector code, and the unrolling that kernels rely on.

use core::mem::MaybeUninit;

/// Defines a *kernel*: a function that takes a [`Cpu`](crate::Cpu), and runs the code for that backend.
/// The [crate's example](crate) shows the syntax. In the braces:
///
/// - `soft: f` calls `f(args..)` on the soft backend. Without it, the kernel panics there.
/// - `simd: g` calls `g(token, args..)` on the others. On AVX-512 it runs the AVX2 code.
/// - `widest: g`, in place of `simd`, is for code that gains from AVX-512.
///
/// Only code that is inlined into `g` is compiled with the backend's instructions. With the `zeroize`
/// feature, the kernel overwrites its stack frame when it is done.
///
/// A kernel may be generic, as in `fn name<T: Bound; const N>(cpu, ..)`, if the arguments decide the
/// parameters. One that is not is compiled once, with the settings of the crate that defines it.
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$attr:meta])*
        $vis:vis fn $name:ident $(<$($param:ident: $bound:path),+ $(; const $constant:ident)*>)?
            ($cpu:ident $(, $arg:ident: $type:ty)* $(,)?) $(-> $output:ty)? { $($code:tt)+ }
    )+) => {$(
        $(#[$attr])*
        #[inline]
        $vis fn $name $(<$($param: $bound),+ $(, const $constant: usize)*>)?
            ($cpu: $crate::Cpu $(, $arg: $type)*) $(-> $output)?
        {
            $crate::kernel!(
                @body $cpu {[$($($param: $bound),+)?] [$($($constant)*)?] ($($arg: $type),*) ($($output)?)} $($code)+
            )
        }
    )+};
    (@body $cpu:ident $signature:tt soft: $soft:expr, $width:ident: $simd:expr $(,)?) => {
        $crate::dispatch!($cpu, $signature, $soft, $width: $simd)
    };
    (@body $cpu:ident {$params:tt $constants:tt ($($arg:ident: $type:ty),*) $output:ty} $width:ident: $simd:expr $(,)?) => {
        $crate::dispatch!(
            $cpu,
            {$params $constants ($($arg: $type),*) $output},
            |$(_: $type),*| ::core::unreachable!("this kernel needs vectors"),
            $width: $simd
        )
    };
}

/// Defines the function through which a kernel enters one backend's code.
///
/// It has the kernel's own arguments, so that they stay in registers. A generic trampoline would need
/// them in a tuple, and copying that stalls for about 20 cycles a call.
#[doc(hidden)]
#[macro_export]
macro_rules! entry_point {
    (
        $(#[$features:meta])? $name:ident($($s:ident: $token:ty)?)
        {[$($param:ident: $bound:path),*] [$($constant:ident)*] ($($arg:ident: $type:ty),*) $output:ty}, $code:expr
    ) => {
        #[allow(unused_parens, clippy::redundant_closure_call, clippy::too_many_arguments)]
        #[inline(never)]
        $(#[$features])?
        fn $name<$($param: $bound,)* $(const $constant: usize),*>(
            $($s: $token,)? probe: $crate::Probe<'_> $(, $arg: $type)*
        ) -> $output {
            let _frame = probe.record();
            $code($($s,)? $($arg),*)
        }
    };
}

/// Defines and calls an entry point that needs no instructions beyond the build's own.
#[doc(hidden)]
#[macro_export]
macro_rules! enter {
    ($name:ident($($s:ident: $token:ty)?) {$params:tt $constants:tt ($($arg:ident: $type:ty),*) $output:ty}, $code:expr) => {{
        $crate::entry_point! { $name($($s: $token)?) {$params $constants ($($arg: $type),*) $output}, $code }
        let scrubber = $crate::Scrubber::for_kernel();
        $name($($s,)? scrubber.probe() $(, $arg)*)
    }};
}

/// A `for` loop over `0..N` that is unrolled, with the index a constant. An array of vectors stays in
/// registers only if all its indices are constants, and `opt-level = "s"` unrolls nothing by itself.
///
/// `N` is 2, 3, 4, 8, 16, or the name of a constant that is at most 8. The body may not `break` or
/// `continue`. In a crate with `cfg(unoptimised)` it stays a loop, which keeps stack frames small. So it
/// does in a debug build whose build script has not run.
///
/// `for const I in 0..8` is always unrolled, and its index can be a generic argument.
#[macro_export]
macro_rules! unroll {
    (for const $i:ident in 0..8 $body:block) => { $crate::unroll!(@constants $i $body 0 1 2 3 4 5 6 7) };
    (@constants $i:ident $body:block $($value:literal)+) => {{$({
        const $i: usize = $value;
        $body
    })+}};
    (for $i:ident in 0..$n:tt $body:block) => {{
        #[cfg(any(unoptimised, all(debug_assertions, not(optimised))))]
        {
            // A range's iterator would be three calls a pass.
            let mut next: usize = 0;
            while next < $n {
                let $i = next;
                next += 1;
                $body
            }
        }
        #[cfg(not(any(unoptimised, all(debug_assertions, not(optimised)))))]
        $crate::unroll!(@count $n $i $body);
    }};
    (@count 2 $i:ident $body:block) => { $crate::unroll!(@each $i $body 0 1) };
    (@count 3 $i:ident $body:block) => { $crate::unroll!(@each $i $body 0 1 2) };
    (@count 4 $i:ident $body:block) => { $crate::unroll!(@each $i $body 0 1 2 3) };
    (@count 8 $i:ident $body:block) => { $crate::unroll!(@each $i $body 0 1 2 3 4 5 6 7) };
    (@count 16 $i:ident $body:block) => {
        $crate::unroll!(@each $i $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@count $n:ident $i:ident $body:block) => {{
        const { assert!($n <= 8) };
        $crate::unroll!(@below $n $i $body 0 1 2 3 4 5 6 7)
    }};
    (@each $i:ident $body:block $($value:literal)+) => {{$({
        let $i = $crate::index($value);
        $body
    })+}};
    (@below $n:ident $i:ident $body:block $($value:literal)+) => {{$(
        if const { $n > $value } {
            $crate::unroll!(@each $i $body $value)
        }
    )+}};
}

/// Returns `i`. Were it a literal, lints would object to the out-of-range indices in those branches of an
/// unrolled body that never run.
#[doc(hidden)]
#[inline(always)]
pub const fn index(i: usize) -> usize {
    i
}

/// Aligns the calling kernel's stack frame to a cache line, at the price of a frame pointer.
///
/// LLVM does not do so for the vectors that it spills, and half of them then straddle two lines.
#[inline(always)]
pub fn align_spills() {
    core::hint::black_box(&crate::Aligned(MaybeUninit::<u8>::uninit()));
}

/// `[value; N]` for `N` up to 16. That expression is a loop, which `opt-level = "s"` leaves rolled,
/// and the array then stays in memory for good.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn repeat<T: Copy, const N: usize>(value: T) -> [T; N] {
    const { assert!(N <= 16) };
    let mut array = [const { MaybeUninit::uninit() }; N];
    unroll!(for i in 0..16 {
        if i < N {
            array[i] = MaybeUninit::new(value);
        }
    });
    // SAFETY: every element is written, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { array.as_ptr().cast::<[T; N]>().read() }
}
