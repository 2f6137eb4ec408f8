//! CAST5 and CAST6, whose tables take half of the RAM.
#![no_std]
#![no_main]

use firmware_avr::answers::*;

firmware_avr::checks! {
    "CAST5" => block::<cast5_simd::Cast5>(&FIRST_BIT[..16], &CAST5),
    "CAST6" => block::<cast6_simd::Cast6>(&CAST6_KEY, &CAST6),
}
