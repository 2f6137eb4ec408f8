//! Finds stack residue: secrets that a call has left below the stack pointer.
//!
//! The results are meaningful only in an optimised build. `.ci/zeroization` runs each level.

use std::hint::black_box;
use std::mem::MaybeUninit;

/// The words of stack that a scan reads.
const SCAN_WORDS: usize = (128 << 10) / size_of::<usize>();

#[inline(never)]
fn clear_stack() {
    black_box(&mut [0usize; SCAN_WORDS + 512]);
}

/// Runs `work` well below the top of the array that `read_stack` lays over it.
#[inline(never)]
fn run_below_padding(work: &mut dyn FnMut()) {
    let padding = [0u8; 256];
    black_box(&padding);
    work();
    black_box(&padding);
}

#[inline(never)]
fn read_stack(snapshot: &mut [usize]) {
    let mut stack = MaybeUninit::<[usize; SCAN_WORDS]>::uninit();
    // SAFETY: the array is in bounds. `black_box` may have written it, as far as the compiler knows,
    // so the copy gives whatever the memory holds.
    snapshot.copy_from_slice(unsafe { black_box(&mut stack).assume_init_ref() });
}

/// Runs `work` on a cleared stack, and copies what it has left to `snapshot`, lowest address first.
fn take_snapshot(snapshot: &mut [usize], work: &mut dyn FnMut()) {
    clear_stack();
    run_below_padding(work);
    read_stack(snapshot);
    // A tail call would move the array up, over this function's own frame.
    black_box(snapshot);
}

/// The bytes of stack that `work` leaves, lowest address first.
pub fn capture_stack(mut work: impl FnMut()) -> Vec<u8> {
    let mut snapshot = vec![0; SCAN_WORDS];
    take_snapshot(&mut snapshot, &mut work);
    snapshot.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

/// The depth below its caller of each byte that `work` leaves and that depends on its 64 secret bytes.
///
/// It runs `work` on two secrets and compares the stacks, so it finds a key, a schedule or keystream in
/// any form. A copy that `work` makes by moving a value counts too.
pub fn find_residue(work: &mut dyn FnMut(&[u8; 64])) -> Vec<usize> {
    let sample: [u8; 64] = test_support::sample(64).try_into().expect("64 bytes");
    let (mut secret, mut snapshots) = ([0; 64], [(); 5].map(|()| vec![0; SCAN_WORDS]));
    // The first run detects the processor. The repeats show what changes anyway, such as heap addresses,
    // even if it alternates from run to run.
    // The secrets are made beforehand, or a register that made one could be pushed by any callee.
    let secrets = black_box([0, 0, 0xff, 0xff, 0].map(|mask| sample.map(|byte| byte ^ mask)));
    for (snapshot, next) in snapshots.iter_mut().zip(&secrets) {
        secret.copy_from_slice(next);
        take_snapshot(snapshot, &mut || work(black_box(&secret)));
    }
    if snapshots[1] == snapshots[2] {
        return vec![];
    }
    let [_, first, other, other_again, again] =
        snapshots.map(|words| Vec::from_iter(words.iter().flat_map(|word| word.to_ne_bytes())));
    (0..first.len())
        .rev()
        .filter(|&i| first[i] == again[i] && other[i] == other_again[i] && first[i] != other[i])
        .map(|i| first.len() - i)
        .collect()
}

/// The scans of one test. When it is dropped, it fails with every scan that found residue.
#[derive(Default)]
pub struct Scans {
    count: usize,
    failures: Vec<String>,
}

impl Scans {
    /// Requires that [`find_residue`] finds nothing after `work`.
    pub fn check(&mut self, name: &str, mut work: impl FnMut(&[u8; 64])) {
        let depths = find_residue(&mut work);
        self.count += 1;
        if let (Some(first), Some(last)) = (depths.first(), depths.last()) {
            self.failures
                .push(format!("{name}: {} bytes at depths {first}..={last}", depths.len()));
        }
    }
}

impl Drop for Scans {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert!(self.count > 0, "no scan ran");
            assert!(self.failures.is_empty(), "stack residue:\n{}", self.failures.join("\n"));
        }
    }
}

/// Borrows a constructor's value where it lies. `unwrap` would move it, and that copy is the caller's.
pub fn borrow_ok<T, E>(result: &mut Result<T, E>) -> &mut T {
    black_box(result).as_mut().ok().expect("valid arguments")
}

/// The name of `T` without its module paths.
pub fn get_type_name<T>() -> String {
    let segments = std::any::type_name::<T>().split_inclusive(['<', ',']);
    segments.filter_map(|segment| segment.rsplit("::").next()).collect()
}
