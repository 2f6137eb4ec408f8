//! What the programs in `bin` share. There are several, because AVR keeps constant tables in RAM, and
//! neither its 16 KiB nor the 128 KiB of flash hold every cipher at once.
#![no_std]
#![feature(asm_experimental_arch)]

#[path = "../../src/answers.rs"]
pub mod answers;
pub mod board;

/// Defines `main`, which runs each check and prints its name and result.
#[macro_export]
macro_rules! checks {
    ($($name:literal => $check:expr,)+) => {
        #[unsafe(no_mangle)]
        extern "C" fn main() -> ! {
            $crate::board::run_checks(&[$(($name, || $check)),+])
        }
    };
}
