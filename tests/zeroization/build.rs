//! Turns each Rust example of the manual into a function, for `tests/manual.rs`, and sets
//! `cfg(default_level)` at `opt-level = 3` on a 64-bit target.

use std::fmt::Write;
use std::{env, fs, path::Path};

const PATTERNS: [&str; 5] =
    ["README.md", "docs/*.md", "crates/*/README.md", "crates/*/src/**/*.rs", "CHANGELOG.md"];
/// Their examples build no cipher.
const INTERNAL_PATHS: [&str; 3] = ["crates/build/", "crates/lanes/", "crates/glue/src/block/"];

/// The code blocks that rustdoc would run, given Markdown or the source of a module.
fn extract_examples(text: &str, is_source: bool) -> Vec<String> {
    let mut markdown = String::new();
    for line in text.lines() {
        let comment = ["///", "//!"].iter().find_map(|start| line.trim_start().strip_prefix(start));
        let line = if is_source { comment.unwrap_or_default().trim_start() } else { line };
        writeln!(markdown, "{}", line.strip_prefix("# ").unwrap_or(line)).unwrap();
    }
    let blocks = markdown.split("```").skip(1).step_by(2);
    let language = if is_source { "\n" } else { "rust\n" };
    blocks.filter_map(|block| Some(block.strip_prefix(language)?.to_owned())).collect()
}

fn main() {
    println!("cargo::rustc-check-cfg=cfg(default_level)");
    if env::var("OPT_LEVEL").unwrap() == "3"
        && env::var("CARGO_CFG_TARGET_POINTER_WIDTH").unwrap() == "64"
    {
        println!("cargo::rustc-cfg=default_level");
    }
    let mut output = String::from("&[");
    for pattern in PATTERNS {
        for path in glob::glob(&format!("../../{pattern}")).unwrap().map(Result::unwrap) {
            let name = path.strip_prefix("../..").unwrap().to_str().unwrap();
            if INTERNAL_PATHS.iter().any(|internal| name.starts_with(internal)) {
                continue;
            }
            println!("cargo::rerun-if-changed={}", path.display());
            let examples =
                extract_examples(&fs::read_to_string(&path).unwrap(), name.ends_with(".rs"));
            for (index, code) in examples.iter().enumerate() {
                let call = if code.contains("fn main()") { "main()" } else { "" };
                let function =
                    format!("|| assert!((|| {{ {code} {call} }})().report() == ExitCode::SUCCESS)");
                writeln!(output, "(\"{name}, example {}\", {code:?}, {function}),", index + 1)
                    .unwrap();
            }
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("examples.rs"), output + "]")
        .unwrap();
}
