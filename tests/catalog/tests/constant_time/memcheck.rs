//! Under valgrind's memcheck, with keys and data marked as undefined, any branch or address that
//! depends on them is an error.
#![allow(unsafe_code, reason = "valgrind's requests are an instruction sequence")]

use catalog::secrets::exercise;
use cipher_lanes::Backend;
use harness::sample;
use std::hint::black_box;

const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;

fn request(code: usize, memory: &mut [u8]) -> usize {
    let (arguments, mut answer) = ([code, memory.as_mut_ptr() as usize, memory.len(), 0, 0, 0], 0);
    // SAFETY: the rotations add up to two full turns, so outside valgrind nothing changes.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") answer, options(nostack),
        );
    }
    answer
}

fn secret(len: usize) -> Vec<u8> {
    let mut bytes = sample(len);
    request(MAKE_MEM_UNDEFINED, &mut bytes);
    bytes
}

fn leaks(work: impl FnOnce()) -> bool {
    let before = request(COUNT_ERRORS, &mut []);
    work();
    request(COUNT_ERRORS, &mut []) > before
}

#[test]
#[ignore = "needs valgrind"]
fn no_branch_or_address_depends_on_a_secret() {
    assert_ne!(request(RUNNING_ON_VALGRIND, &mut []), 0, "run this under valgrind");
    assert!(leaks(|| _ = black_box(black_box(&[0u8; 256])[usize::from(secret(1)[0])])));

    // Valgrind hides AVX-512, and on an old processor would hide a gap in this check.
    assert_eq!(
        Vec::from_iter(Backend::available()),
        [Backend::Soft, Backend::Ssse3, Backend::Avx2]
    );

    for cipher in catalog::ciphers() {
        for backend in Backend::available() {
            let leaked = leaks(|| exercise(&cipher, backend, secret));
            // The table ciphers are the controls: they must be caught.
            assert_eq!(leaked, !cipher.constant_time, "{} on {backend}", cipher.name);
        }
        println!("{}: as promised", cipher.name);
    }
}
