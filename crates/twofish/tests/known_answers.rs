//! Published vectors, on every backend.

use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt};
use hex_literal::hex;
use twofish_simd::{Backend, Twofish};

/// The last records of each key size in the AES submission's `ecb_tbl.txt`.
#[test]
fn published() {
    let vectors: [(&[u8], _, _); _] = [
        (
            &hex!("bca724a54533c6987e14aa827952f921"),
            hex!("6b459286f3ffd28d49f15b1581b08e42"),
            hex!("5d9d4eeffa9151575524f115815a12e0"),
        ),
        (
            &hex!("fb66522c332fcc4c042abe32fa9e902fdea4f3da75ec7a8e"),
            hex!("f0ab73301125fa21ef70be5385fb76b6"),
            hex!("e75449212beef9f4a390bd860a640941"),
        ),
        (
            &hex!("248a7f3528b168acfdd1386e3f51e30c2e2158bc3e5fc714c1eeeca0ea696d48"),
            hex!("431058f4dbc7f734da4f02f04cc4f459"),
            hex!("37fe26ff1cf66175f5ddf4c33b97a205"),
        ),
    ];
    for (key, plain, encrypted) in vectors {
        for backend in Backend::available() {
            let cipher = Twofish::new_on(backend, key).unwrap();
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
