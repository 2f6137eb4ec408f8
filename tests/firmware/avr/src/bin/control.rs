//! The control: a wrong answer and an overflow of `usize`, both of which must be reported.
#![no_std]
#![no_main]

use core::hint::black_box;
use firmware_avr::answers::*;

firmware_avr::checks! {
    "wrong answer" => block::<idea_simd::Idea>(&FIRST_BIT[..16], &CAST5),
    "overflow" => black_box(256_usize) * 256 == 0,
}
