//! Published vectors and libmcrypt's output, on every backend.

use cast6_simd::{Backend, Cast6, Cast6LE, OnBackend};
use cipher::consts::U16;
use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt};
use hex_literal::hex;

fn check_vector<C>(key: &[u8], plain: [u8; 16], encrypted: [u8; 16])
where
    C: OnBackend + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt,
{
    for backend in Backend::available() {
        let cipher = C::new_on(backend, key).unwrap();
        for count in [1, 70] {
            let mut blocks = vec![Array(plain); count];
            cipher.encrypt_blocks(&mut blocks);
            assert_eq!(blocks, vec![Array(encrypted); count], "on {backend}");
            cipher.decrypt_blocks(&mut blocks);
            assert_eq!(blocks, vec![Array(plain); count], "on {backend}");
        }
    }
}

/// RFC 2612, appendix A.
#[test]
fn published() {
    let vectors: [(&[u8], _, _); _] = [
        (
            &hex!("2342bb9efa38542c0af75647f29f615d"),
            hex!("00000000000000000000000000000000"),
            hex!("c842a08972b43d20836c91d1b7530f6b"),
        ),
        (
            &hex!("2342bb9efa38542cbed0ac83940ac298bac77a7717942863"),
            hex!("00000000000000000000000000000000"),
            hex!("1b386c0210dcadcbdd0e41aa08a7a7e8"),
        ),
        (
            &hex!("2342bb9efa38542cbed0ac83940ac2988d7c47ce264908461cc1b5137ae6b604"),
            hex!("00000000000000000000000000000000"),
            hex!("4f6a2038286897b9c9870136553317fa"),
        ),
    ];
    for (key, plain, encrypted) in vectors {
        check_vector::<Cast6>(key, plain, encrypted);
    }
}

/// What libmcrypt 2.5.8's `cast-256` gives in ECB, under the key 0, 1, 2 and so on.
#[test]
fn libmcrypt() {
    for (key_len, encrypted) in [
        (16, hex!("8b791f0956724f4df6c5f64976a313f1")),
        (20, hex!("51af0ed11193a200f5eb8bac00d6888d")),
        (24, hex!("31c5e003c8a086e6042daf01aecf5bf8")),
        (28, hex!("8b1ca4387793a5d568d0edc9b3403d2f")),
        (32, hex!("2ad8a1f0d1f6e123d4a86dabb426d32a")),
    ] {
        check_vector::<Cast6LE>(&Vec::from_iter(0..key_len), *b"The quick brown ", encrypted);
    }
}
