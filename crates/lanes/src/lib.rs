#![doc = include_str!("../README.md")]
#![no_std]
#![allow(unsafe_code, reason = "this is the layer that wraps the intrinsics")]

mod backend;
mod bytewise;
mod capabilities;
pub mod chain;
pub mod ct;
mod interleaved;
mod kernel;
mod lookup;
mod memory;
mod scrub;
mod sha;
mod soft;
mod transpose;
mod vector;

// The backends of this build. Where neither path applies, `arch.rs` has only the soft one.
#[cfg_attr(
    all(
        any(target_arch = "x86", target_arch = "x86_64"),
        // Soft-float x86 targets lack SSE2, and LLVM cannot compile vector code for them.
        target_feature = "sse2",
        not(any(simd_ciphers_soft, miri))
    ),
    path = "x86/mod.rs"
)]
#[cfg_attr(
    all(
        any(
            all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
            all(target_arch = "wasm32", target_feature = "simd128"),
        ),
        not(any(simd_ciphers_soft, miri))
    ),
    path = "baseline/mod.rs"
)]
#[doc(hidden)]
pub mod arch;

pub use backend::{Backend, Cpu, HAS_VECTORS, MAX_VECTOR_BYTES, Unavailable};
pub use bytewise::LinearMap;
pub use capabilities::Capabilities;
pub use interleaved::Interleaved;
pub use kernel::{align_spills, index, repeat};
pub use lookup::ByteTables;
pub use memory::{Aligned, byte_at, prefetch};
pub use scrub::{
    Probe, ScratchRegisters, Scrubber, StackMarker, ZEROIZES_STACK, scrubbed, scrubbed_moving,
    zeroize_stack_after,
};
pub use sha::{Sha, ShaJob};
pub use transpose::{from_byte_planes, to_byte_planes, transpose32};
pub use vector::{Bits, Element, Register, Simd, Vector, Word};
