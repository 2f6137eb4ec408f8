//! Seeking in XSalsa20.
#![no_std]
#![no_main]

use cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use core::hint::black_box;
use firmware_avr::answers::FIRST_BIT;
use salsa2012_simd::XSalsa20;

/// Compares XSalsa20 with RustCrypto's, across the carry out of the block counter's low word.
fn check_seek() -> bool {
    let (position, iv) = (black_box((64_u64 << 32) - 70), [7; 24].into());
    let mut cipher = XSalsa20::new(&FIRST_BIT.into(), &iv);
    let mut upstream = salsa20::XSalsa20::new(&FIRST_BIT.into(), &iv);
    let (mut actual, mut expected) = ([0; 200], [0; 200]);
    cipher.seek(position);
    cipher.apply_keystream(&mut actual);
    upstream.seek(position);
    upstream.apply_keystream(&mut expected);
    actual == expected
        && cipher.current_pos::<u64>() == position + 200
        && cipher.try_current_pos::<usize>().is_err()
}

firmware_avr::checks! {
    "XSalsa20" => check_seek(),
}
