//! Finds the kernels in this test's own executable.

use std::process::Command;

/// Every kernel of the published crates. A search by symbol that missed one would otherwise pass.
pub const KERNELS: &[&str] = &[
    "<cipher_lanes::arch::sha::Sha>::run",
    "cipher_glue::block::backend::with_wide_vectors",
    "cipher_glue::packets::keystreams::apply",
    "cipher_tables::planes::split",
    "cipher_tables::policy::by_lane_loads",
    "cipher_tables::policy::by_planes",
    "hc128_simd::expand",
    "hc128_simd::planes::apply_groups",
    "hc128_simd::simd::apply",
    "hc128_simd::simd::mix",
    "idea_simd::batch",
    "idea_simd::expand",
    "modes_simd::ctr::counters::count",
    "modes_simd::ctr::packets::write_counters",
    "modes_simd::ctr::packets::xor_packets",
    "modes_simd::disk::transpose::load_tile",
    "modes_simd::disk::transpose::store_tile",
    "modes_simd::xor::xor_bytes",
    "modes_simd::xor::xor_lagging",
    "modes_simd::xts::masks::mask_batch",
    "rabbit_simd::generate",
    "rabbit_simd::packets::generate",
    "rabbit_simd::packets::start",
    "rabbit_simd::set_up",
    "salsa2012_simd::any_length",
    "salsa2012_simd::few_blocks",
    "salsa2012_simd::in_pairs",
    "salsa2012_simd::packets::generate",
    "salsa2012_simd::packets::start",
    "serpent_simd::decrypt_batch",
    "serpent_simd::decrypt_one",
    "serpent_simd::encrypt_batch",
    "serpent_simd::encrypt_one",
    "serpent_simd::expand",
    "sosemanuk_simd::expand",
    "sosemanuk_simd::generate",
    "sosemanuk_simd::long::begin",
    "sosemanuk_simd::long::finish",
    "sosemanuk_simd::packets::generate",
    "sosemanuk_simd::packets::start",
    "sosemanuk_simd::start",
    "twofish_simd::decrypt_batch",
    "twofish_simd::decrypt_few",
    "twofish_simd::encrypt_batch",
    "twofish_simd::encrypt_few",
    "twofish_simd::expand",
    "twofish_simd::vartime::fill",
];

/// One instance of a kernel, compiled for one backend.
pub struct EntryPoint {
    pub symbol: String,
    /// Identical functions share theirs.
    pub address: u64,
    pub kernel: String,
    pub backend: String,
}

/// The output of `program` on this executable.
pub fn run_tool(program: &str, arguments: &[&str]) -> String {
    let output =
        Command::new(program).args(arguments).arg(std::env::current_exe().unwrap()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn find_entry_points() -> Vec<EntryPoint> {
    let parse_line = |line: &str| {
        let [address, "t" | "T", symbol] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let name = format!("{:#}", rustc_demangle::demangle(symbol));
        // A generic instance ends in its arguments.
        let path = name.split("::<").next()?;
        let (kernel, backend) = path.rsplit_once("::on_")?;
        ["soft", "ssse3", "avx2", "avx512", "sha"].contains(&backend).then(|| EntryPoint {
            symbol: symbol.into(),
            address: u64::from_str_radix(address, 16).unwrap(),
            kernel: kernel.into(),
            backend: backend.into(),
        })
    };
    run_tool("nm", &["--defined-only"]).lines().filter_map(parse_line).collect()
}
