//! Published vectors, on every backend.

use cipher::{InnerIvInit, KeyInit, StreamCipher};
use hex_literal::hex;
use rabbit_simd::*;

/// RFC 4503 prints keys, IVs and blocks as big-endian numbers.
fn reversed<const N: usize>(mut number: [u8; N]) -> [u8; N] {
    number.reverse();
    number
}

fn block(mut cipher: impl StreamCipher, index: usize) -> [u8; 16] {
    let mut data = vec![0; 16 * (index + 1)];
    cipher.apply_keystream(&mut data);
    *data.last_chunk().unwrap()
}

#[test]
fn rfc4503_without_iv() {
    let key = reversed(hex!("91281329 2e3d36fe 3bfc62f1 dc51c3ac"));
    for backend in Backend::available() {
        let new = |key: [u8; 16]| RabbitKeyOnly::new_on(backend, &key).unwrap();
        assert_eq!(block(new([0; 16]), 0), reversed(hex!("b15754f0 36a5d6ec f56b4526 1c4af702")));
        assert_eq!(block(new(key), 2), reversed(hex!("e5547473 fbdb4350 8ae53b20 204d4c5e")));
    }
}

#[test]
fn rfc4503_with_iv() {
    let iv = reversed(hex!("c373f575 c1267e59"));
    let expected = reversed(hex!("ebc112c3 93e73839 2356bdd0 12029ba7"));
    for backend in Backend::available() {
        let keyed = Keyed::<Rabbit>::new_on(backend, &[0; 16]).unwrap();
        assert_eq!(
            block(keyed.stream(&[0; 8].into()), 0),
            reversed(hex!("c6a7275e f85495d8 7ccd5d37 6705b7ed"))
        );
        assert_eq!(block(keyed.clone().stream_from_slice(&iv).unwrap(), 2), expected);
        assert!(keyed.stream_from_slice(&[0; 7]).is_err());
    }
    let core = RabbitCore::inner_iv_init(RabbitKeyOnlyCore::new(&Key::default()), &Iv::from(iv));
    assert_eq!(block(Rabbit::from_core(core), 2), expected);
}

/// Set 6, vector 3.
#[test]
fn estream() {
    let (key, iv) = (hex!("0f62b5085bae0154a7fa4da0f34699ec"), hex!("288ff65dc42b92f9"));
    for backend in Backend::available() {
        let cipher = Rabbit::new_on(backend, &key, &iv).unwrap();
        assert_eq!(block(cipher, 131_008 / 16), hex!("79037775e485c71704f308611ad1fe54"));
    }
}
