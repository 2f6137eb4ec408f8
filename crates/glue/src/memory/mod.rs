//! Secrets that wipe themselves, and room on the stack.

mod construct;
mod scratch;
mod secret;
mod sizes;

pub use cipher_lanes::scrubbed;
pub use construct::{construct, has_destructor, in_place, take, try_construct};
pub use scratch::{SCRATCH_BYTES, with_scratch, with_scratch_of};
pub use secret::{Secret, wipe};
pub use sizes::{Choose, IfVectors, Vectors};
