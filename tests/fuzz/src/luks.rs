//! The `luks` example's header reader, which must refuse or open any header without a panic.
#![no_main]

#[allow(dead_code, reason = "the example uses the rest")]
#[path = "../../../examples/luks/format/mod.rs"]
mod format;

use format::{Header, SECTOR};
use std::io::Cursor;

/// A valid header with one tiny key slot, for the fuzzer's bytes to be XORed into.
fn template() -> Vec<u8> {
    let mut image = vec![0; 8 * SECTOR];
    let mut put = |at: usize, bytes: &[u8]| image[at..][..bytes.len()].copy_from_slice(bytes);
    put(0, b"LUKS\xba\xbe\0\x01");
    for (at, number) in
        [(104, 6), (108, 32), (164, 1), (208, 0xac_71f3), (212, 1), (248, 2), (252, 2)]
    {
        put(at, &u32::to_be_bytes(number));
    }
    (1..8).for_each(|slot| put(208 + 48 * slot, &0xdead_u32.to_be_bytes()));
    image
}

const CIPHERS: [&str; 8] = ["twofish", "serpent", "cast6", "cast5", "blowfish", "idea", "aes", ""];
const MODES: [&str; 9] = ["xts-", "lrw-", "cbc-", "ecb-", "ctr-", "cfb-", "ofb-", "pcbc-", ""];
const IVS: [&str; 10] = [
    "plain",
    "plain64",
    "plain64be",
    "benbi",
    "null",
    "eboiv",
    "essiv:sha256",
    "essiv:md5",
    "essiv:",
    "",
];
const HASHES: [&str; 6] = ["sha1", "sha256", "sha512", "ripemd160", "whirlpool", ""];

libfuzzer_sys::fuzz_target!(|input: ([u8; 4], u16, Vec<(u16, u8)>)| {
    let (choices, cut, changes) = input;
    let pick = |i: usize, names: &[&str]| names[usize::from(choices[i]) % names.len()].to_owned();
    let mut image = template();
    for (at, name) in
        [(8, pick(0, &CIPHERS)), (40, pick(1, &MODES) + &pick(2, &IVS)), (72, pick(3, &HASHES))]
    {
        image[at..][..name.len()].copy_from_slice(name.as_bytes());
    }
    changes.iter().for_each(|&(at, bits)| image[usize::from(at) % 592] ^= bits);
    image.truncate(image.len().saturating_sub(cut.into()));

    // Many iterations are only slow.
    let Ok(header) = Header::read(&mut Cursor::new(&image), 255) else { return };
    assert!(header.data_start.is_multiple_of(SECTOR as u64) && header.damage.len() < 8);
    // Once the header is accepted, only the passphrase can be wrong.
    if let Some(sectors) = header.unlock(b"passphrase").unwrap() {
        sectors.decrypt(0, &mut [0; SECTOR]).unwrap();
    }
});
