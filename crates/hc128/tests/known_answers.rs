//! Published vectors, on every backend.

use cipher::StreamCipher;
use hc128_simd::{Backend, Hc128};
use hex_literal::hex;

/// eSTREAM's set 6, vector 3: key, IV, and the start of the first block and of the last.
#[test]
fn estream() {
    let vectors: [(&[u8], _, _, _); _] = [(
        &hex!("0f62b5085bae0154a7fa4da0f34699ec"),
        hex!("288ff65dc42b92f960c72e95fc63ca31"),
        hex!("1cd8aeddfe52e217e835d0b7e84e2922"),
        hex!("43ef1adfe8265c46ff7fba43b78f899f"),
    )];
    for (key, iv, first, last) in vectors {
        for backend in Backend::available() {
            let mut data = vec![0; 131_072];
            Hc128::new_on(backend, key, &iv).unwrap().apply_keystream(&mut data);
            assert_eq!(
                (&data[..16], &data[131_008..][..16]),
                (&first[..], &last[..]),
                "on {backend}"
            );
        }
    }
}
