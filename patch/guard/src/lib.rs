//! An empty library whose manifest requires each patched crate at the exact version of its patch.
//!
//! Cargo only warns about an unused `[patch]` line, and `cargo vendor` omits its package. With this
//! dependency every line is used, and a requirement for a newer upstream release is a resolver error.
#![no_std]
