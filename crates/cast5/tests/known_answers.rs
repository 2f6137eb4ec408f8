//! Published vectors, on every backend.

use cast5_simd::{Backend, Cast5};
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt};
use hex_literal::hex;

/// RFC 2144, appendix B.1.
#[test]
fn published() {
    let vectors: [(&[u8], _, _); _] = [
        (
            &hex!("0123456712345678234567893456789a"),
            hex!("0123456789abcdef"),
            hex!("238b4fe5847e44b2"),
        ),
        (&hex!("01234567123456782345"), hex!("0123456789abcdef"), hex!("eb6a711a2c02271b")),
        (&hex!("0123456712"), hex!("0123456789abcdef"), hex!("7ac816d16e9b302e")),
    ];
    for (key, plain, encrypted) in vectors {
        for backend in Backend::available() {
            let cipher = Cast5::new_on(backend, key).unwrap();
            for count in [1, 70] {
                let mut blocks = vec![Array(plain); count];
                cipher.encrypt_blocks(&mut blocks);
                assert_eq!(blocks, vec![Array(encrypted); count], "on {backend}");
                cipher.decrypt_blocks(&mut blocks);
                assert_eq!(blocks, vec![Array(plain); count], "on {backend}");
            }
        }
    }
}
