//! Runs the check that `CHECK` named at build time, or all of ours, and prints the flash and the
//! stack that it took. Off Arm it is only there to be built.
#![no_std]
#![no_main]

mod answers;
#[cfg(target_arch = "arm")]
mod board;
mod checks;
mod secrets;

#[cfg(not(target_arch = "arm"))]
#[unsafe(no_mangle)]
extern "C" fn _start() -> bool {
    checks::run()
}

#[cfg(not(target_arch = "arm"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
