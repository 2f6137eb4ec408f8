//! The other block ciphers.
#![no_std]
#![no_main]

use firmware_avr::answers::*;

firmware_avr::checks! {
    "IDEA" => block::<idea_simd::Idea>(&FIRST_BIT[..16], &IDEA),
    "Twofish" => block::<twofish_simd::Twofish>(&ZEROS, &TWOFISH),
    "TwofishVartime" => block::<twofish_simd::TwofishVartime>(&ZEROS, &TWOFISH),
    "Serpent" => block::<serpent_simd::Serpent>(&FIRST_BIT, &SERPENT),
    "Blowfish" => block::<blowfish_simd::Blowfish>(&ZEROS[..8], &BLOWFISH),
}
