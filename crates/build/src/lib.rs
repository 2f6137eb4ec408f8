#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

use std::env;

/// Sets `cfg(unoptimised)` for the crate whose build script calls this if its `opt-level` is 0, and
/// otherwise `cfg(optimised)`.
pub fn note_opt_level() {
    let variable = |name| env::var(name).unwrap_or_default();
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised, unoptimised)");
    match get_opt_level(&variable("OPT_LEVEL"), &variable("CARGO_ENCODED_RUSTFLAGS")) {
        "0" => println!("cargo::rustc-cfg=unoptimised"),
        _ => println!("cargo::rustc-cfg=optimised"),
    }
}

/// The last level in `rustflags`, or else the profile's. That is the one that rustc obeys.
fn get_opt_level<'a>(profile_level: &'a str, rustflags: &'a str) -> &'a str {
    let (mut level, mut flags) = (profile_level, rustflags.split('\x1f'));
    while let Some(flag) = flags.next() {
        let codegen_option = match flag {
            "-O" => Some("opt-level=3"),
            "-C" | "--codegen" => flags.next(),
            _ => flag.strip_prefix("-C").or_else(|| flag.strip_prefix("--codegen=")),
        };
        if let Some(("opt-level" | "opt_level", value)) =
            codegen_option.and_then(|option| option.split_once('='))
        {
            level = value;
        }
    }
    level
}

#[test]
fn only_the_level_flag_overrides_the_profile() {
    for (profile_level, rustflags, expected) in [
        ("0", "", "0"),
        ("3", "-C opt-level=0 -g", "0"),
        ("3", "-Copt_level=0", "0"),
        ("3", "--codegen opt-level=0", "0"),
        ("0", "--codegen=opt-level=z", "z"),
        ("0", "-Copt-level=0 -O", "3"),
        ("3", "-Zmir-opt-level=0", "3"),
        ("3", "-Z mir-opt-level=0", "3"),
        ("3", "-Cllvm-args=-x-opt-level=0", "3"),
        ("3", "-C link-arg=--opt-level=0", "3"),
        ("s", "--remap-path-prefix /opt-level=0", "s"),
        ("0", "-Clink-arg=-O", "0"),
    ] {
        assert_eq!(
            get_opt_level(profile_level, &rustflags.replace(' ', "\x1f")),
            expected,
            "{rustflags}"
        );
    }
}
