//! Running checks and reporting their results on an ATmega1284P under simavr.

/// A check's name, and a function that returns whether it passed.
pub type Check = (&'static str, fn() -> bool);

// The registers of USART0, and the bits that are used.
const UCSR0A: *mut u8 = 0xc0 as _;
const UCSR0B: *mut u8 = 0xc1 as _;
const UDR0: *mut u8 = 0xc6 as _;
const UDRE0: u8 = 1 << 5;
const TXEN0: u8 = 1 << 3;

const CANARY: [u8; 64] = [0x5a; 64];

unsafe extern "C" {
    /// The memory just above the statics, which the stack must not reach.
    static mut __heap_start: [u8; CANARY.len()];
}

fn print_line(parts: &[&str]) {
    for byte in parts.iter().flat_map(|part| part.bytes()).chain(*b"\n") {
        // SAFETY: these are the addresses of the USART's registers, and nothing else uses them.
        unsafe {
            UCSR0B.write_volatile(TXEN0);
            while UCSR0A.read_volatile() & UDRE0 == 0 {}
            UDR0.write_volatile(byte);
        }
    }
}

fn exit(message: &str) -> ! {
    print_line(&[message]);
    loop {
        // SAFETY: neither instruction accesses memory. simavr exits on `sleep` with interrupts off.
        unsafe { core::arch::asm!("cli", "sleep") };
    }
}

/// Prints `passed: NAME` or `FAILED: NAME` for each check, and then `finished`.
pub fn run_checks(checks: &[Check]) -> ! {
    let canary = &raw mut __heap_start;
    // SAFETY: the program has no heap, so nothing owns this memory.
    unsafe { canary.write_volatile(CANARY) };
    for (name, check) in checks {
        // The barrier keeps the checks' stack frames from being merged into this one.
        let passed = core::hint::black_box(check)();
        print_line(&[if passed { "passed: " } else { "FAILED: " }, name]);
        // SAFETY: as above.
        if unsafe { canary.read_volatile() } != CANARY {
            exit("FAILED: stack overflow");
        }
    }
    exit("finished")
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit("FAILED: panic")
}
