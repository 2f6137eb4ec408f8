//! Arm's SHA-2 instructions.

use super::native::Quad;
use crate::{Backend, Probe, ShaJob, Simd, Word};
use core::arch::aarch64::{vsha256su0q_u32, vsha256su1q_u32};

/// Proof of the SHA-2 instructions.
#[derive(Clone, Copy)]
pub(crate) struct Sha(());

impl Sha {
    #[inline]
    pub(crate) fn detect() -> Option<Self> {
        cpufeatures::new!(features, "sha2");
        features::get().then_some(Self(()))
    }

    #[inline]
    pub(crate) fn run(self, probe: Probe<'_>, job: impl ShaJob) {
        #[inline(never)]
        #[target_feature(enable = "sha2")]
        fn on_sha(s: Sha, probe: Probe<'_>, job: impl ShaJob) {
            let _frame = probe.record();
            job.run(s);
        }

        // SAFETY: the token proves the feature.
        unsafe { on_sha(self, probe, job) }
    }
}

// SAFETY: it has no size.
unsafe impl crate::vector::Token for Sha {}

impl Simd for Sha {
    const BACKEND: Backend = Backend::Neon;
    type V128 = Quad<Self>;
    type Wide = Quad<Self>;

    #[inline(always)]
    fn sha256_schedule(window: [Quad<Self>; 4], extra: Quad<Self>) -> Quad<Self> {
        // The intrinsics are inlined only into a function that has their feature.
        #[inline]
        #[target_feature(enable = "sha2")]
        fn schedule([a, b, c, d]: [Quad<Sha>; 4], extra: Quad<Sha>) -> Quad<Sha> {
            let older = Quad(vsha256su0q_u32(a.0, b.0), a.1).add32(extra);
            Quad(vsha256su1q_u32(older.0, c.0, d.0), a.1)
        }

        // SAFETY: the vectors' token proves the instruction set.
        unsafe { schedule(window, extra) }
    }
}
