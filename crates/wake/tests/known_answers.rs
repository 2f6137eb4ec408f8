//! Published vectors, and our own for the conventions that we define.

use cipher::{KeyInit, KeyIvInit, StreamCipher};
use hex_literal::hex;
use wake_simd::{legacy::*, *};

const KEY: [u8; 16] = hex!("12345678 98765432 abcdef01 10fedcba");
const IV: [u8; 8] = hex!("babeface f0e1d2c3");

fn keystream(mut cipher: impl StreamCipher) -> [u8; 16] {
    let mut data = [0; 16];
    cipher.apply_keystream(&mut data);
    data
}

/// Our copy of the paper has 1de1df2e as the third word. Its own code, and Botan, give this one.
#[test]
fn clapp_appendix_b() {
    let mut cipher = WiderWake41::new(&KEY.into(), &IV.into());
    let mut text = hex!("1234abcd a0b1c2d3 1a2b3c4d 55667788");
    (0..256).for_each(|_| cipher.apply_keystream(&mut text));
    assert_eq!(text, hex!("94739922 b251752f 1de1f2fe 405f83dd"));
}

#[test]
fn cryptopp() {
    let key = hex!("00112233445566778899aabbccddeeff").repeat(2);
    assert_eq!(
        keystream(WakeOfb::new_from_slice(&key).unwrap()),
        hex!("ccddeeffd4b942df15359c938848ab68")
    );
    assert_eq!(
        keystream(WakeOfbLe::new_from_slice(&key).unwrap()),
        hex!("ffeeddccdf42b9d4939c351568ab4888")
    );
}

#[test]
fn libmcrypt() {
    let (key, plain) = (Vec::from_iter((10..=165).step_by(5)), Vec::from_iter(5..48));
    let mut data = plain.clone();
    WakeCfbEncryptor::new_from_slice(&key).unwrap().encrypt(&mut data);
    assert_eq!(
        data,
        hex!(
            "434d575db053acfe6e4076f05298bedbd5f4f000be555d029b1367cffc7cd51bba61c76aa17da3530fb7d9"
        )
    );
    WakeCfbDecryptor::new_from_slice(&key).unwrap().decrypt(&mut data);
    assert_eq!(data, plain);
}

/// Not published: computed with a separate model. They pin our loading of key and IV for good.
#[test]
fn our_conventions() {
    let (key, iv) = (&KEY.into(), &IV.into());
    assert_eq!(keystream(WakeOfb4::new(key, iv)), hex!("4433f473309404b3fd0a20c327058a9d"));
    assert_eq!(keystream(WakeOfb5::new(key, iv)), hex!("5ee6cfa108c5f2dc15f76eecd1654603"));
    assert_eq!(keystream(WakeRofb4::new(key, iv)), hex!("4446b0266b796cce4428856d11ad99ac"));
    assert_eq!(keystream(WakeRofb5::new(key, iv)), hex!("2ad845dceafb4128efd07f2debfc69b9"));
    assert_eq!(keystream(WiderWake43::new(key, iv)), hex!("296be20ead5164f91197df4b98571a06"));
}
