//! Barriers against the optimiser, and scalar carries and choices that it cannot turn into branches.
#![allow(asm_sub_register, reason = "a barrier names its register only in a comment")]

/// Runs the first block where Rust has `asm!`, and the second elsewhere. Miri runs no assembly.
macro_rules! with_asm {
    ($assembly:block else $portable:block) => {
        cfg_select! {
            all(
                not(miri),
                any(
                    target_arch = "x86",
                    target_arch = "x86_64",
                    target_arch = "arm",
                    target_arch = "aarch64",
                    target_arch = "arm64ec",
                    target_arch = "riscv32",
                    target_arch = "riscv64",
                    target_arch = "loongarch32",
                    target_arch = "loongarch64",
                    target_arch = "powerpc",
                    target_arch = "powerpc64",
                    target_arch = "s390x",
                )
            ) => { $assembly }
            _ => { $portable }
        }
    };
}

macro_rules! barrier {
    ($value:ident) => {
        with_asm!({
            let hidden;
            // SAFETY: the template holds no instruction.
            unsafe {
                core::arch::asm!("/* {0} */", inout(reg) $value => hidden, options(pure, nomem, nostack, preserves_flags));
            }
            hidden
        } else {
            core::hint::black_box($value)
        })
    };
}

/// Makes the optimiser believe that the memory at `place` is read here, so that it cannot drop a wipe
/// of that memory as a dead store.
#[inline(always)]
pub fn observe<T>(place: *const T) {
    with_asm!({
        // SAFETY: the template holds no instruction.
        unsafe { core::arch::asm!("/* {0} */", in(reg) place, options(readonly, nostack, preserves_flags)) }
    } else {
        core::hint::black_box(place);
    })
}

/// Returns `value`, and hides from the optimiser where it came from.
///
/// LLVM rewrites arithmetic on a value that it knows to be 0 or 1, or a mask, as a selection, and
/// on processors with no conditional move that is a branch.
#[inline(always)]
pub fn barrier(value: u32) -> u32 {
    barrier!(value)
}

/// Returns a 64-bit `value`, and hides from the optimiser where it came from, as [`barrier`] does.
#[inline(always)]
pub fn barrier64(value: u64) -> u64 {
    #[cfg(target_pointer_width = "64")]
    {
        barrier!(value)
    }
    #[cfg(not(target_pointer_width = "64"))]
    {
        u64::from(barrier(value as u32)) | u64::from(barrier((value >> 32) as u32)) << 32
    }
}

/// Returns `value`. On AVR it also hides the value from the optimiser.
///
/// LLVM 22 miscompiles `u128` arithmetic with a constant there: a sum gets an inverted carry out of its
/// low 16 bits, and a comparison can be wrong if a 64-bit half of the constant is all ones. Inlining can
/// make any operand a constant, so pass both through this.
#[inline(always)]
pub fn barrier_on_avr<T>(value: T) -> T {
    if cfg!(target_arch = "avr") { core::hint::black_box(value) } else { value }
}

/// `a + b + carry`, and the carry out. Carries are 0 or 1.
#[inline(always)]
pub fn add_with_carry(a: u64, b: u64, carry: u8) -> (u64, u8) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    {
        let mut sum = 0;
        let carry = core::arch::x86_64::_addcarry_u64(carry, a, b, &mut sum);
        (sum, carry)
    }
    #[cfg(any(not(target_arch = "x86_64"), miri))]
    {
        // Sums of halves cannot overflow, so no comparison is left for LLVM to branch on.
        let half = |a: u64, b: u64, carry: u32| {
            let sum = u64::from(a as u32) + u64::from(b as u32) + u64::from(barrier(carry));
            (u64::from(sum as u32), (sum >> 32) as u32)
        };
        let (low, carry) = half(a, b, carry.into());
        let (high, carry) = half(a >> 32, b >> 32, carry);
        (low | high << 32, barrier(carry) as u8)
    }
}

/// `odd` if the lowest bit of `condition` is set, and otherwise `even`.
#[inline(always)]
pub fn select_by_low_bit(condition: u32, odd: u32, even: u32) -> u32 {
    // Two cycles from the condition, where masks take four.
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: the instructions are in every x86-64 processor, and touch only their operands.
    unsafe {
        let chosen;
        core::arch::asm!(
            "test {condition:l}, 1",
            "cmovnz {chosen:e}, {odd:e}",
            condition = in(reg) condition,
            odd = in(reg) odd,
            chosen = inlateout(reg) even => chosen,
            options(pure, nomem, nostack),
        );
        chosen
    }
    #[cfg(any(not(target_arch = "x86_64"), miri))]
    {
        even ^ (even ^ odd) & barrier((condition & 1).wrapping_neg())
    }
}
