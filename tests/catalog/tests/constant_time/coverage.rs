//! Shows that the work which memcheck watches reaches all the vector code. Callgrind lists the functions that ran.

use crate::kernels::{KERNELS, find_entry_points};
use catalog::secrets::{exercise, exercise_workload};
use cipher_lanes::Backend;
use harness::{sample, workload::Workload};
use std::collections::{BTreeSet, HashSet};
use std::process::Command;

/// The kernels that need SHA or AVX-512 instructions, which valgrind hides. `machine_code.rs` covers them.
const HIDDEN_KERNELS: &[&str] = &[
    "<cipher_lanes::arch::sha::Sha>::run",
    "cipher_glue::block::backend::with_wide_vectors",
    "cipher_tables::planes::split",
    "cipher_tables::policy::by_planes",
    "hc128_simd::planes::apply_groups",
];

/// The symbols of the functions that the test `name` of this module runs.
fn trace_functions(name: &str) -> HashSet<String> {
    let profile_path =
        format!("{}/callgrind-{}-{name}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--demangle=no", "--compress-strings=no", "--separate-recs=1"])
        .arg(format!("--callgrind-out-file={profile_path}"))
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", &format!("coverage::traced::{name}")])
        .output()
        .expect("valgrind");
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    let profile = std::fs::read_to_string(&profile_path).unwrap();
    std::fs::remove_file(profile_path).unwrap();
    profile.lines().filter_map(|line| line.strip_prefix("fn=")).map(String::from).collect()
}

#[test]
#[ignore = "needs valgrind, binutils and an optimised build"]
fn every_kernel_runs() {
    let (symbols, entry_points) = (trace_functions("all_workloads"), find_entry_points());
    let executed = entry_points.iter().filter(|entry| symbols.contains(&entry.symbol));
    let addresses = HashSet::<u64>::from_iter(executed.map(|entry| entry.address));
    let executed = entry_points.iter().filter(|entry| addresses.contains(&entry.address));
    let executed = BTreeSet::from_iter(executed.map(|entry| entry.kernel.as_str()));
    let missed = KERNELS.iter().copied().filter(|kernel| !executed.contains(kernel));
    assert_eq!(Vec::from_iter(missed), HIDDEN_KERNELS, "the kernels that did not run");
}

#[test]
#[ignore = "needs valgrind and an optimised build"]
fn pieces_reach_the_multi_buffer_scheduler() {
    let demangle = |symbol: &String| format!("{:#}", rustc_demangle::demangle(symbol));
    let names = Vec::from_iter(trace_functions("pieces").iter().map(demangle));
    for core in ["SalsaCore", "RabbitCore", "SosemanukCore"] {
        let is_scheduler = |name: &String| {
            name.contains("::Scheduler<") && name.ends_with("::turn") && name.contains(core)
        };
        assert!(
            names.iter().any(is_scheduler),
            "the pieces of {core} stayed in the single-stream code"
        );
    }
}

/// The work that the tests above run under callgrind.
mod traced {
    use super::*;

    #[test]
    #[ignore = "run by another test"]
    fn all_workloads() {
        for cipher in catalog::ciphers() {
            Backend::available().for_each(|backend| exercise(&cipher, backend, sample));
        }
    }

    #[test]
    #[ignore = "run by another test"]
    fn pieces() {
        for cipher in catalog::ciphers() {
            for &workload in
                cipher.workloads.iter().filter(|workload| matches!(workload, Workload::Pieces(_)))
            {
                exercise_workload(&cipher, Backend::Avx2, workload, sample);
            }
        }
    }
}
