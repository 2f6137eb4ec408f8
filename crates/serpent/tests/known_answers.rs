//! Published vectors, on every backend.

use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt};
use hex_literal::hex;
use serpent_simd::{Backend, Serpent};

/// The last records of NESSIE's set 4.
#[test]
fn published() {
    let vectors: [(&[u8], _, _); _] = [
        (
            &hex!("2bd6459f82c5b300952c49104881ff48"),
            hex!("ea024714ad5c4d84ea024714ad5c4d84"),
            hex!("92d7f8ef2c36c53409f275902f06539f"),
        ),
        (
            &hex!("2bd6459f82c5b300952c49104881ff482bd6459f82c5b300"),
            hex!("ea024714ad5c4d84ea024714ad5c4d84"),
            hex!("827b18c2678a239dfc5512842000e204"),
        ),
        (
            &hex!("2bd6459f82c5b300952c49104881ff482bd6459f82c5b300952c49104881ff48"),
            hex!("ea024714ad5c4d84ea024714ad5c4d84"),
            hex!("3e507730776b93fdea661235e1dd99f0"),
        ),
    ];
    for (key, plain, encrypted) in vectors {
        for backend in Backend::available() {
            let cipher = Serpent::new_on(backend, key).unwrap();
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
