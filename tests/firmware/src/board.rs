//! Start-up, measurement and reporting on Cortex-M under QEMU.

use cortex_m_semihosting::{debug, hprintln};

const PAINT: u32 = 0x5a7c_c3e1;

unsafe extern "C" {
    /// The lowest address that the stack may reach.
    static mut __sheap: u32;
    /// The end of code and constants in flash.
    static __sidata: u32;
}

fn exit(success: bool) -> ! {
    loop {
        debug::exit(if success { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let bottom = &raw mut __sheap;
    let words = (cortex_m::register::msp::read() as usize - bottom as usize) / 4;
    for i in 0..words {
        // SAFETY: this memory lies between the statics and the stack pointer, and nothing uses it.
        unsafe { bottom.add(i).write_volatile(PAINT) };
    }
    let success = crate::checks::run();
    // SAFETY: as above.
    let untouched =
        (0..words).take_while(|&i| unsafe { bottom.add(i).read_volatile() } == PAINT).count();
    hprintln!("{} {}", &raw const __sidata as usize, 4 * (words - untouched));
    exit(success && untouched > 0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(false)
}
