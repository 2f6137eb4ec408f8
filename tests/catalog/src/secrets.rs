//! The work that the constant-time checks watch.

use crate::entry::Entry;
use cipher_lanes::Backend;
use harness::{batches::Batch, modes::Mode, workload::Workload};
use std::hint::black_box;

/// Runs set-up, single blocks, batches, leftovers, and every mode and packet workload, with keys,
/// data and the stream ciphers' IVs from `secret`.
pub fn exercise(cipher: &Entry, backend: Backend, secret: impl Fn(usize) -> Vec<u8>) {
    let (key, iv) = (secret(cipher.vector.key.len()), secret(cipher.vector.iv.len()));
    for blocks in (0..=20).chain([31, 36, 50, 63, 64, 70, 131, 300]) {
        let mut data = secret(16 * blocks + if iv.is_empty() { 0 } else { blocks % 7 });
        (cipher.encrypt)(backend, &key, &iv, &mut data);
        (cipher.decrypt)(backend, &key, &iv, &mut data);
        black_box(data);
    }
    let other_calls = cipher.has_blocks().then_some(Workload::Mode(Mode::OtherCalls));
    for workload in cipher.workloads.iter().copied().chain(other_calls) {
        exercise_workload(cipher, backend, workload, &secret);
    }
}

/// Runs one workload twice, on enough data to reach its kernels.
pub fn exercise_workload(
    cipher: &Entry,
    backend: Backend,
    workload: Workload,
    secret: impl Fn(usize) -> Vec<u8>,
) {
    let run = |workload, len| {
        let mut job = (cipher.job)(workload, &secret(cipher.vector.key.len()), Some(backend));
        (0..2).for_each(|_| job(&mut secret(len)));
    };
    match workload {
        Workload::Stream => run(workload, 7),
        // Fewer pieces would stay in the single-stream code, and so would Salsa20's at any other length.
        Workload::Pieces(_) => {
            for len in [256, 601] {
                run(Workload::Pieces(Batch { count: 17, len: Some(len) }), 17 * len);
            }
        }
        _ => run(workload, workload.bytes().min(9 * 512)),
    }
}
