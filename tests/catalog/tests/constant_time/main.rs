//! The constant-time checks on x86-64. `.ci/constant-time` runs them.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod coverage;
mod kernels;
mod machine_code;
mod memcheck;
