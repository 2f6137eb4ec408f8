//! Reads the kernels' machine code. Valgrind does not run AVX-512, and on no backend does it object to a division.

use crate::kernels::{KERNELS, find_entry_points, run_tool};
use cipher_lanes::{Cpu, Simd, Vector, Word, kernel};
use std::collections::{BTreeSet, HashMap};
use std::hint::black_box;

/// Whether an instruction takes a time that depends on its operands, or makes addresses of lanes.
fn is_variable_time(instruction: &str) -> bool {
    let name = instruction.split_whitespace().next().unwrap_or_default();
    ["div", "sqrt", "gather", "scatter", "compress", "expand"]
        .iter()
        .any(|part| name.contains(part))
}

/// Whether it moves lanes into the flags or a scalar register, from where they could steer a branch.
fn leaves_the_vectors(instruction: &str) -> bool {
    let (name, operands) = instruction.split_once(' ').unwrap_or((instruction, ""));
    let to_scalar = operands.trim_start().starts_with(['e', 'r']);
    name.starts_with(['v', 'k'])
        && (to_scalar
            || ["vptest", "ktest", "kortest"]
                .iter()
                .any(|test| name.strip_prefix(test).is_some_and(|rest| rest.len() <= 1)))
}

kernel! {
    /// The control. It is generic, like the kernels whose symbols are the hardest to recognise.
    fn leak<T: Into<u64>>(cpu, divisor: T, words: &[u32]) -> u64 { widest: divide_lane }
}

#[inline(always)]
fn divide_lane<S: Simd>(s: S, divisor: impl Into<u64>, words: &[u32]) -> u64 {
    let mut lanes = [0u32; 16];
    S::Wide::load(s, words).opaque().store(&mut lanes);
    u64::from(lanes[0]) / divisor.into()
}

#[test]
#[ignore = "needs binutils and an optimised build"]
fn kernels_hold_no_variable_time_instruction() {
    assert!(
        is_variable_time("vpgatherdd zmm0{k1},[rax+zmm1*4]")
            && leaves_the_vectors("kortestw k0,k0")
    );
    assert_eq!(leak(black_box(Cpu::best()), black_box(3u32), black_box(&[6; 16])), 2);

    let listing = run_tool("objdump", &["-d", "-Mintel", "--no-show-raw-insn"]);
    let functions = listing.split("\n\n").filter_map(|function| {
        let (label, code) = function.split_once(">:\n")?;
        Some((u64::from_str_radix(label.split_once(' ')?.0, 16).ok()?, code))
    });
    let functions: HashMap<_, _> = functions.collect();

    let (mut seen, mut faults) = (BTreeSet::new(), BTreeSet::new());
    for entry in find_entry_points() {
        // That one holds an upstream mode's own loops, which valgrind has followed on the other backends.
        let must_stay_in_vectors =
            entry.backend == "avx512" && !entry.kernel.ends_with("::with_wide_vectors");
        for line in functions[&entry.address].lines() {
            let instruction = line.split_once('\t').expect("an address and an instruction").1;
            if is_variable_time(instruction) {
                faults.insert(format!("{} on {}: variable time", entry.kernel, entry.backend));
            }
            if must_stay_in_vectors && leaves_the_vectors(instruction) {
                faults.insert(format!("{} on {}: move to a scalar", entry.kernel, entry.backend));
            }
        }
        seen.insert(entry.kernel);
    }

    let control = format!("{}::leak", module_path!());
    assert!(seen.remove(&control), "the control was not found");
    assert_eq!(Vec::from_iter(seen), KERNELS, "the kernels that were checked");
    let expected = [
        "avx2: variable time",
        "avx512: move to a scalar",
        "avx512: variable time",
        "ssse3: variable time",
    ];
    assert_eq!(Vec::from_iter(faults), expected.map(|fault| format!("{control} on {fault}")));
}
