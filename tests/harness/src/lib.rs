//! Workloads that are generic over the cipher, so that ours and other crates' run the same code.
//!
//! Each module imports only those before it: [`subject`], [`batches`], [`modes`] with
//! `other_calls`, [`workload`].

pub mod batches;
pub mod modes;
mod other_calls;
pub mod subject;
pub mod workload;

pub use roster::cycles;
pub use test_support::sample;
