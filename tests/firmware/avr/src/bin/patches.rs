//! A block cipher and a stream cipher through the adapter for `cipher` 0.4.
#![no_std]
#![no_main]

use core::hint::black_box;
use firmware_avr::answers::*;
use patched_idea::cipher::{BlockDecrypt, BlockEncrypt, KeyInit, KeyIvInit, StreamCipher};

fn check_idea() -> bool {
    let cipher = patched_idea::Idea::new(black_box(&FIRST_BIT[..16]).into());
    let mut blocks = [[0; 8].into(); 5];
    cipher.encrypt_blocks(&mut blocks);
    let encrypted = blocks;
    cipher.decrypt_blocks(&mut blocks);
    encrypted == [IDEA.into(); 5] && blocks == [[0; 8].into(); 5]
}

fn check_salsa() -> bool {
    let mut data = [0; 300];
    patched_salsa20::Salsa12::new(&black_box(FIRST_BIT).into(), &[0; 8].into())
        .apply_keystream(&mut data);
    data[..16] == SALSA
}

firmware_avr::checks! {
    "idea 0.5" => check_idea(),
    "salsa20 0.10" => check_salsa(),
}
