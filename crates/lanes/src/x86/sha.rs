//! The SHA instructions. They have no VEX form, and beside 256-bit code they stall Intel's
//! processors, so they get an entry point of their own with nothing wider than SSSE3.

use super::intrinsics::*;
use super::ssse3::{HasSsse3, Xmm};
use crate::{Backend, Probe, ShaJob, Simd, Vector, Word};

/// Proof of SHA and SSSE3.
#[derive(Clone, Copy)]
pub(crate) struct Sha(());

impl Sha {
    #[inline]
    pub(crate) fn detect() -> Option<Self> {
        cpufeatures::new!(features, "sha", "ssse3");
        features::get().then_some(Self(()))
    }

    #[inline]
    pub(crate) fn run(self, probe: Probe<'_>, job: impl ShaJob) {
        #[inline(never)]
        #[target_feature(enable = "sha,ssse3")]
        fn on_sha(s: Sha, probe: Probe<'_>, job: impl ShaJob) {
            let _frame = probe.record();
            job.run(s);
        }

        // SAFETY: the token proves the features.
        unsafe { on_sha(self, probe, job) }
    }
}

// SAFETY: only `detect` makes one.
unsafe impl HasSsse3 for Sha {}

// SAFETY: it has no size.
unsafe impl crate::vector::Token for Sha {}

impl Simd for Sha {
    const BACKEND: Backend = Backend::Ssse3;
    type V128 = Xmm<Self>;
    type Wide = Xmm<Self>;

    #[inline(always)]
    fn sha256_schedule([a, b, c, d]: [Xmm<Self>; 4], extra: Xmm<Self>) -> Xmm<Self> {
        // SAFETY: the vectors' token proves the instruction set.
        unsafe {
            let older = Xmm(_mm_sha256msg1_epu32(a.0, b.0), a.1).add32(extra).opaque();
            // Only the last word takes a term of `d`, and no other word depends on it. Adding that
            // term afterwards takes a shuffle off the chain.
            let zero = a.filled(0);
            let sums = _mm_sha256msg2_epu32(older.add32(c.slide::<4>(zero)).0, d.0);
            Xmm(sums, a.1).add32(zero.slide::<4>(d))
        }
    }
}
