//! Published vectors, on every backend.

use cipher::StreamCipher;
use hex_literal::hex;
use sosemanuk_simd::{Backend, Sosemanuk};

/// eSTREAM's set 6, vector 3: key, IV, and the start of the first block and of the last.
#[test]
fn estream() {
    let vectors: [(&[u8], _, _, _); _] = [
        (
            &hex!("0f62b5085bae0154a7fa4da0f34699ec"),
            hex!("288ff65dc42b92f960c72e95fc63ca31"),
            hex!("7c6e4e44fa699770979e20a41c52f5bd"),
            hex!("a557854ca7538a89005f0f6f6f621d26"),
        ),
        (
            &hex!("0f62b5085bae0154a7fa4da0f34699ec3f92e538"),
            hex!("288ff65dc42b92f960c72e95fc63ca31"),
            hex!("9e0fcf2db6168f74e48275add92d851a"),
            hex!("dea05bddbfc45f65c047cad18243953f"),
        ),
        (
            &hex!("0f62b5085bae0154a7fa4da0f34699ec3f92e5388bde3184d72a7dd02376c91c"),
            hex!("288ff65dc42b92f960c72e95fc63ca31"),
            hex!("1fc4f2e266b21c24fddb3492d40a3fa6"),
            hex!("bb05cd11cb6fedbe32f46cf8d27f8b88"),
        ),
    ];
    for (key, iv, first, last) in vectors {
        for backend in Backend::available() {
            let mut data = vec![0; 131_072];
            Sosemanuk::new_on(backend, key, &iv).unwrap().apply_keystream(&mut data);
            assert_eq!(
                (&data[..16], &data[131_008..][..16]),
                (&first[..], &last[..]),
                "on {backend}"
            );
        }
    }
}

/// The designers' detailed test vector, which has a 40-bit key.
#[test]
fn short_key() {
    let (key, iv) = (hex!("a7c083feb7"), hex!("00112233445566778899aabbccddeeff"));
    let mut keystream = [0; 16];
    Sosemanuk::new_any_length(&key, &iv).unwrap().write_keystream(&mut keystream);
    assert_eq!(keystream, hex!("fe81d2162c9a100d04895c454a77515b"));
}
