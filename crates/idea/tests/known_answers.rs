//! Published vectors, on every backend.

use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt};
use hex_literal::hex;
use idea_simd::{Backend, Idea};

/// Two from Crypto++'s validation data, and two from NESSIE whose subkeys are nearly all zero.
#[test]
fn published() {
    let vectors: [(&[u8], _, _); _] = [
        (
            &hex!("00010002000300040005000600070008"),
            hex!("0000000100020003"),
            hex!("11fbed2b01986de5"),
        ),
        (
            &hex!("9d4075c103bc322afb03e7be6ab30006"),
            hex!("0808080808080808"),
            hex!("f5db1ac45e5ef9f9"),
        ),
        (
            &hex!("80000000000000000000000000000000"),
            hex!("0000000000000000"),
            hex!("b1f5f7f87901370f"),
        ),
        (
            &hex!("00000000000000000000000000000000"),
            hex!("8000000000000000"),
            hex!("8001000180008000"),
        ),
    ];
    for (key, plain, encrypted) in vectors {
        for backend in Backend::available() {
            let cipher = Idea::new_on(backend, key).unwrap();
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
