//! The modes' known answers, over Twofish.
#![no_std]
#![no_main]

firmware_avr::checks! {
    "modes" => firmware_avr::answers::modes() == Some(true),
}
