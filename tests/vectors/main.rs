//! The full published vector files, on every backend. Their licences keep them out of this project:
//! set `CIPHER_VECTORS` to their folder and pass `--ignored`.
//!
//! Each test states how many records it must run, so that none is skipped unnoticed.

mod block;
mod disks;
mod recipes;
mod records;
mod stream;

use block::Mode::*;
use stream::{Encrypt, from_start, seeking};

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn salsa20() {
    use salsa2012_simd::*;
    let salsa8: &[Encrypt] = &[seeking::<Salsa8>, seeking::<Salsa8Key128>];
    let salsa12: &[Encrypt] = &[seeking::<Salsa12>, seeking::<Salsa12Key128>];
    let salsa20: &[Encrypt] = &[seeking::<Salsa20>, seeking::<Salsa20Key128>, seeking::<XSalsa20>];
    assert_eq!(stream::estream("salsa20/estream-salsa20-8.txt", salsa8), 192);
    assert_eq!(stream::estream("salsa20/estream-salsa20-12.txt", salsa12), 192);
    assert_eq!(stream::estream("salsa20/estream-salsa20-20.txt", salsa20), 192);
    assert_eq!(stream::botan("salsa20/botan-salsa20.vec", salsa20, 8), 17);
    let by_rounds = |_: &str, rounds: Option<&str>| match rounds {
        Some("8") => salsa8.to_vec(),
        Some("12") => salsa12.to_vec(),
        _ => salsa20.to_vec(),
    };
    assert_eq!(stream::cryptopp("salsa20/cryptopp-salsa.txt", by_rounds), 110);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn rabbit() {
    use rabbit_simd::*;
    let both: &[Encrypt] = &[from_start::<Rabbit>, from_start::<RabbitKeyOnly>];
    assert_eq!(stream::estream("rabbit/estream-rabbit.txt", both), 89);
    assert_eq!(stream::cryptopp("rabbit/cryptopp-rabbit.txt", |_, _| both.to_vec()), 260);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn idea() {
    use idea_simd::Idea;
    assert_eq!(block::run::<Idea>("idea/botan-ecb.vec", Ecb), 542);
    assert_eq!(block::run::<Idea>("idea/pyca-ecb.txt", Ecb), 900);
    for (file, mode) in
        [("idea/pyca-cbc.txt", Cbc), ("idea/pyca-cfb.txt", Cfb), ("idea/pyca-ofb.txt", Ofb)]
    {
        assert_eq!(block::run::<Idea>(file, mode), 20);
    }
    block::cryptopp::<Idea>("idea/cryptopp-ideaval.dat", &[(16, 11)]);
}

fn twofish_files<Twofish: block::Ours>() {
    assert_eq!(block::run::<Twofish>("twofish/botan-ecb.vec", Ecb), 723);
    assert_eq!(block::run::<Twofish>("twofish/linux-cbc.txt", Cbc), 5);
    assert_eq!(block::run::<Twofish>("twofish/linux-ctr.txt", Ctr(0)), 3);
    assert_eq!(block::run::<Twofish>("twofish/linux-ecb.txt", Ecb), 4);
    block::cryptopp::<Twofish>("twofish/cryptopp-twofishv.dat", &[(16, 4), (24, 3), (32, 2)]);
    assert_eq!(block::aes_known_answers::<Twofish>("twofish/ecb_tbl.txt", false), 147);
    assert_eq!(block::aes_known_answers::<Twofish>("twofish/ecb_ival.txt", false), 42);
    assert_eq!(block::aes_monte_carlo::<Twofish>("twofish/monte-carlo-first5.txt", false), 60);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn twofish() {
    twofish_files::<twofish_simd::Twofish>();
    twofish_files::<twofish_simd::TwofishVartime>();
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn serpent() {
    use serpent_simd::Serpent;
    assert_eq!(block::run::<Serpent>("serpent/botan-ctr.vec", Ctr(0)), 175);
    assert_eq!(block::run::<Serpent>("serpent/botan-ecb.vec", Ecb), 1047);
    assert_eq!(block::run::<Serpent>("serpent/linux-cbc.txt", Cbc), 1);
    assert_eq!(block::run::<Serpent>("serpent/linux-ctr.txt", Ctr(0)), 3);
    assert_eq!(block::run::<Serpent>("serpent/linux-ecb.txt", Ecb), 4);
    assert_eq!(block::run::<Serpent>("serpent/nessie-serpent-128.txt", Ecb), 1028);
    assert_eq!(block::run::<Serpent>("serpent/nessie-serpent-192.txt", Ecb), 1156);
    assert_eq!(block::run::<Serpent>("serpent/nessie-serpent-256.txt", Ecb), 1284);
    block::cryptopp::<Serpent>("serpent/cryptopp-serpentv.dat", &[(16, 5), (24, 4), (32, 3)]);
    assert_eq!(
        block::aes_known_answers::<Serpent>("serpent/aes-submission/ecb_tbl.txt", true),
        1536
    );
    assert_eq!(block::aes_known_answers::<Serpent>("serpent/aes-submission/ecb_vk.txt", true), 576);
    assert_eq!(block::aes_known_answers::<Serpent>("serpent/aes-submission/ecb_vt.txt", true), 384);
    assert_eq!(block::aes_known_answers::<Serpent>("serpent/aes-submission/ecb_iv.txt", true), 12);
    for chain in ["ecb_e_m", "ecb_d_m", "cbc_e_m", "cbc_d_m"] {
        assert_eq!(
            block::aes_monte_carlo::<Serpent>(&format!("serpent/aes-submission/{chain}.txt"), true),
            1200
        );
    }
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn blowfish() {
    use blowfish_simd::Blowfish;
    assert_eq!(block::run::<Blowfish>("blowfish/botan-cbc.vec", Cbc), 1);
    assert_eq!(block::run::<Blowfish>("blowfish/botan-ctr.vec", Ctr(0)), 1);
    assert_eq!(block::run::<Blowfish>("blowfish/botan-ecb.vec", Ecb), 63);
    assert_eq!(block::run::<Blowfish>("blowfish/linux-cbc.txt", Cbc), 2);
    assert_eq!(block::run::<Blowfish>("blowfish/linux-ctr.txt", Ctr(0)), 3);
    assert_eq!(block::run::<Blowfish>("blowfish/linux-ecb.txt", Ecb), 7);
    assert_eq!(block::run::<Blowfish>("blowfish/pyca-cbc.txt", Cbc), 1);
    assert_eq!(block::run::<Blowfish>("blowfish/pyca-cfb.txt", Cfb), 1);
    assert_eq!(block::run::<Blowfish>("blowfish/pyca-ecb.txt", Ecb), 55);
    assert_eq!(block::run::<Blowfish>("blowfish/pyca-ofb.txt", Ofb), 1);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn cast5() {
    use cast5_simd::Cast5;
    assert_eq!(block::run::<Cast5>("cast5/botan-ecb.vec", Ecb), 48);
    assert_eq!(block::run::<Cast5>("cast5/linux-cbc.txt", Cbc), 1);
    assert_eq!(block::run::<Cast5>("cast5/linux-ctr.txt", Ctr(0)), 2);
    assert_eq!(block::run::<Cast5>("cast5/linux-ecb.txt", Ecb), 4);
    assert_eq!(block::run::<Cast5>("cast5/nessie-cast128.txt", Ecb), 900);
    assert_eq!(block::run::<Cast5>("cast5/pyca-cbc.txt", Cbc), 20);
    assert_eq!(block::run::<Cast5>("cast5/pyca-cfb.txt", Cfb), 20);
    assert_eq!(block::run::<Cast5>("cast5/pyca-ctr.txt", Ctr(0)), 3);
    assert_eq!(block::run::<Cast5>("cast5/pyca-ecb.txt", Ecb), 3);
    assert_eq!(block::run::<Cast5>("cast5/pyca-ofb.txt", Ofb), 20);
    block::cryptopp::<Cast5>("cast5/cryptopp-cast128v.dat", &[(16, 1), (10, 1), (5, 1)]);
    assert_eq!(block::cbc_pkcs7::<Cast5>("cast5/botan-cbc-pkcs7.vec"), 1);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn cast6() {
    use cast6_simd::Cast6;
    assert_eq!(block::run::<Cast6>("cast6/botan-ecb.vec", Ecb), 13);
    assert_eq!(block::run::<Cast6>("cast6/linux-cbc.txt", Cbc), 1);
    assert_eq!(block::run::<Cast6>("cast6/linux-ctr.txt", Ctr(0)), 2);
    assert_eq!(block::run::<Cast6>("cast6/linux-ecb.txt", Ecb), 4);
    block::cryptopp::<Cast6>("cast6/cryptopp-cast256v.dat", &[(16, 1), (24, 1), (32, 1)]);
    assert_eq!(block::aes_known_answers::<Cast6>("cast6/rfc2612-kat.txt", false), 3);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn hc128() {
    let cipher: &[Encrypt] = &[from_start::<hc128_simd::Hc128>];
    assert_eq!(stream::estream("hc128/estream-hc128.txt", cipher), 96);
    assert_eq!(stream::cryptopp("hc128/cryptopp-hc128.txt", |_, _| cipher.to_vec()), 80);
}

/// The records with shorter IVs are refused. Those with shorter keys need `new_any_length`.
#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn sosemanuk() {
    let cipher: &[Encrypt] = &[from_start::<sosemanuk_simd::Sosemanuk>];
    assert_eq!(stream::estream("sosemanuk/estream-sosemanuk.txt", cipher), 413);
    assert_eq!(stream::cryptopp("sosemanuk/cryptopp-sosemanuk.txt", |_, _| cipher.to_vec()), 1);

    let any_length: &[Encrypt] = &[|_, key, iv, _, data| {
        let stream = sosemanuk_simd::Sosemanuk::new_any_length(key, iv);
        stream.map(|mut stream| cipher::StreamCipher::apply_keystream(&mut stream, data)).is_ok()
    }];
    assert_eq!(stream::estream("sosemanuk/estream-sosemanuk.txt", any_length), 592);
    assert_eq!(stream::cryptopp("sosemanuk/cryptopp-sosemanuk.txt", |_, _| any_length.to_vec()), 2);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn wake() {
    use wake_simd::legacy::{WakeOfb, WakeOfbLe};
    let by_name = |name: &str, _: Option<&str>| match name {
        "WAKE-OFB-BE" => vec![from_start::<WakeOfb> as Encrypt],
        _ => vec![from_start::<WakeOfbLe> as Encrypt],
    };
    assert_eq!(stream::cryptopp("wake/cryptopp-wake.txt", by_name), 2);
    assert_eq!(
        stream::botan1("wake/botan-widerwake41-be.dat", &[from_start::<wake_simd::WiderWake41>], 8),
        6
    );
}
