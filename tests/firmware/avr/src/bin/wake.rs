//! The WAKE family, with the vectors of `tests/roster`.
#![no_std]
#![no_main]

use cipher::{KeyInit, KeyIvInit, StreamCipher};
use core::{array, hint::black_box};
use firmware_avr::answers::*;
use hex_literal::hex;
use wake_simd::legacy::{WakeCfbDecryptor, WakeCfbEncryptor, WakeOfb};
use wake_simd::{WakeOfb4, WakeOfb5, WakeRofb4, WakeRofb5, WiderWake41, WiderWake43};

fn check_variant<C: KeyIvInit + StreamCipher>(expected: [u8; 16]) -> bool {
    stream::<C>(&WAKE_KEY, &WAKE_IV, expected)
}

fn check_legacy_ofb() -> bool {
    let (key, mut data) = (array::from_fn(|i| 0x11 * (i % 16) as u8), [0; 16]);
    WakeOfb::new(&black_box(key).into()).apply_keystream(&mut data);
    data == hex!("ccddeeffd4b942df15359c938848ab68")
}

fn check_legacy_cfb() -> bool {
    let key = black_box(array::from_fn(|i| 10 + 5 * i as u8)).into();
    let plaintext: [u8; 16] = array::from_fn(|i| 5 + i as u8);
    let mut data = plaintext;
    WakeCfbEncryptor::new(&key).encrypt(&mut data);
    let ciphertext = data;
    WakeCfbDecryptor::new(&key).decrypt(&mut data);
    ciphertext == hex!("434d575db053acfe6e4076f05298bedb") && data == plaintext
}

firmware_avr::checks! {
    "WiderWake4+1" => check_variant::<WiderWake41>(WAKE),
    "WiderWake4+3" => check_variant::<WiderWake43>(hex!("296be20ead5164f91197df4b98571a06")),
    "WAKE-ROFB4" => check_variant::<WakeRofb4>(hex!("4446b0266b796cce4428856d11ad99ac")),
    "WAKE-ROFB5" => check_variant::<WakeRofb5>(hex!("2ad845dceafb4128efd07f2debfc69b9")),
    "WAKE-OFB4" => check_variant::<WakeOfb4>(hex!("4433f473309404b3fd0a20c327058a9d")),
    "WAKE-OFB5" => check_variant::<WakeOfb5>(hex!("5ee6cfa108c5f2dc15f76eecd1654603")),
    "WAKE-OFB" => check_legacy_ofb(),
    "WAKE-CFB" => check_legacy_cfb(),
}
