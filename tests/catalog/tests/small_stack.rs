//! Unoptimised code keeps every temporary on the stack, so inlined kernels can overflow a small one.
#![cfg(not(target_family = "wasm"))]

use cipher_lanes::Backend;
use harness::{modes::Mode, sample, workload::Workload};
use std::thread;

/// The 128 KiB that musl gives a thread, or more for what is known to need it.
fn stack_for(cipher: &str, workload: Workload) -> usize {
    let kib = match (cipher, workload) {
        // Kernels are then inlined. This is a Windows main thread, and half of Rust's default.
        _ if std::env::var_os("NO_BUILD_SCRIPTS").is_some() => 1024,
        // Wrapping a cipher of some KiB for wiping copies it several times more.
        (_, Workload::Mode(_)) if cfg!(feature = "zeroize") => 320,
        // These disks hold two such ciphers, and every move in building one is a copy.
        ("Blowfish" | "Serpent" | "TwofishVartime", Workload::Mode(Mode::Essiv | Mode::Xts)) => 224,
        _ => 128,
    };
    kib << 10
}

#[test]
fn every_workload_runs_on_a_small_stack() {
    for cipher in catalog::ciphers() {
        for backend in Backend::available() {
            for &workload in &cipher.workloads {
                let (job, key) = (cipher.job, cipher.key());
                // Enough for the widest kernels. More would only repeat the same calls.
                let mut data = sample(workload.bytes().min(32 << 10));
                let run = move || {
                    job(workload, &key, Some(backend))(&mut data);
                    assert!(data.is_empty() || data != sample(data.len()));
                };
                // An overflow ends the process, with only the thread's name as a clue.
                let thread = thread::Builder::new()
                    .name(format!("{} on {backend}: {workload}", cipher.name));
                thread
                    .stack_size(stack_for(cipher.name, workload))
                    .spawn(run)
                    .unwrap()
                    .join()
                    .unwrap();
            }
        }
    }
}
