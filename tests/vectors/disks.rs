//! The XTS, LRW and ESSIV vectors, and TrueCrypt volumes.

use crate::block::Ours;
use crate::records::{self, Record};
use cipher::consts::U16;
use cipher::{Array, BlockModeDecrypt, InnerIvInit};
use cipher_lanes::Backend;
use harness::subject::{AnyBlock, as_blocks};
use modes_simd::disk::{Benbi, Disk, Essiv, Plain64, SectorIv};
use modes_simd::{Lrw, Xts, cbc};
use {cast6_simd::Cast6, serpent_simd::Serpent, twofish_simd::Twofish};

/// Runs `crypt(key, iv, decrypt, data)` both ways on each record, and counts them.
fn run(file: &str, crypt: impl Fn(&[u8], [u8; 16], bool, &mut [u8])) -> usize {
    let run = |record: &Record| {
        let (key, iv) = (record.bytes(&["Key"]), record.bytes(&["IV", "Nonce"]));
        let (iv, mut data) =
            (std::array::from_fn(|i| iv.get(i).copied().unwrap_or(0)), record.bytes(&["In"]));
        crypt(&key, iv, false, &mut data);
        assert_eq!(data, record.bytes(&["Out"]), "{record:?}");
        crypt(&key, iv, true, &mut data);
        assert_eq!(data, record.bytes(&["In"]), "{record:?}");
    };
    let records = records::read(file, &["Out"], false);
    records.iter().for_each(run);
    records.len()
}

fn lrw<C: AnyBlock<BlockSize = U16>>(key: &[u8], iv: [u8; 16], decrypt: bool, data: &mut [u8]) {
    let crypt = if decrypt { Lrw::<C>::decrypt } else { Lrw::encrypt };
    crypt(&Lrw::new_from_slice(key).unwrap(), u128::from_be_bytes(iv), data).unwrap();
}

fn xts<C: Ours<BlockSize = U16>>(file: &str) -> usize {
    let on = |backend| {
        run(file, |key, tweak, decrypt, data| {
            let [first, second] = [0, key.len() / 2]
                .map(|at| C::new_on(backend, &key[at..][..key.len() / 2]).unwrap());
            (if decrypt { Xts::decrypt } else { Xts::encrypt })(
                &Xts::new(first, second),
                &tweak,
                data,
            )
            .unwrap();
        })
    };
    Backend::available().map(on).min().unwrap()
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn tweaked_modes() {
    let counts = [
        xts::<Twofish>("twofish/linux-xts.txt"),
        xts::<Twofish>("twofish/botan-xts.vec"),
        xts::<Serpent>("serpent/linux-xts.txt"),
        xts::<Serpent>("serpent/botan-xts.vec"),
        xts::<Cast6>("cast6/linux-xts.txt"),
        run("twofish/linux-lrw.txt", lrw::<Twofish>),
        run("serpent/linux-lrw.txt", lrw::<Serpent>),
        run("cast6/linux-lrw.txt", lrw::<Cast6>),
        run("modes-aes/linux-lrw.txt", |key, iv, decrypt, data| match key.len() {
            32 => lrw::<aes::Aes128>(key, iv, decrypt, data),
            40 => lrw::<aes::Aes192>(key, iv, decrypt, data),
            _ => lrw::<aes::Aes256>(key, iv, decrypt, data),
        }),
    ];
    assert_eq!(counts, [5, 240, 5, 242, 1, 8, 8, 1, 9]);
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn essiv() {
    fn decrypt<C: AnyBlock<BlockSize = U16>>(key: &[u8], iv: &Array<u8, U16>, data: &mut [u8]) {
        cbc::Decryptor::inner_iv_init(C::new_from_slice(key).unwrap(), iv)
            .decrypt_blocks(as_blocks(data));
    }
    let records = records::read("modes-aes/linux-cbc-essiv-sha256.txt", &["Out"], false);
    assert_eq!(records.len(), 5);
    for record in records {
        let (key, mut data, mut iv) =
            (record.bytes(&["Key"]), record.bytes(&["Out"]), [Array::default()]);
        let sector = u128::from_le_bytes(record.bytes(&["IV"]).try_into().unwrap());
        Essiv::<aes::Aes256>::new::<sha2::Sha256>(&key).unwrap().fill(
            sector.try_into().unwrap(),
            1,
            &mut iv,
        );
        [decrypt::<aes::Aes128>, decrypt::<aes::Aes192>, decrypt::<aes::Aes256>][key.len() / 8 - 2](
            &key, &iv[0], &mut data,
        );
        assert_eq!(data, record.bytes(&["In"]));
    }
}

/// Whether this is the boot sector of the FAT volume DEAD-BABE, as in all of cryptsetup's images.
pub fn is_test_volume(sector: &[u8]) -> bool {
    sector[39..43] == 0xdead_babe_u32.to_le_bytes() && sector[510..512] == [0x55, 0xaa]
}

fn truecrypt_volumes<C: AnyBlock<BlockSize = U16>>(name: &str) {
    let read = |kind: &str| {
        std::fs::read(records::path(&format!("disk-images/tcrypt/{kind}-{name}"))).unwrap()
    };
    let (passphrase, mut key) = (b"aaaaaaaaaaaa", [0; 64]);

    let mut image = read("tc_5-sha512-xts");
    pbkdf2::pbkdf2_hmac::<sha2::Sha512>(passphrase, &image[..64], 1000, &mut key);
    Xts::<C>::new_from_slice(&key).unwrap().decrypt(&[0; 16], &mut image[64..512]).unwrap();
    assert_eq!(&image[64..68], b"TRUE");
    let disk =
        Disk::new(Xts::<C>::new_from_slice(&image[256..320]).unwrap(), Plain64, 512).unwrap();
    disk.decrypt(256, &mut image[256 * 512..]).unwrap();
    assert!(is_test_volume(&image[256 * 512..]));

    let mut image = read("tc_2-ripemd160-lrw");
    let lrw = |keys: &[u8]| {
        Lrw::new(C::new_from_slice(&keys[32..64]).unwrap(), keys[..16].try_into().unwrap())
    };
    pbkdf2::pbkdf2_hmac::<ripemd::Ripemd160>(passphrase, &image[..64], 2000, &mut key);
    lrw(&key).decrypt(1, &mut image[64..512]).unwrap();
    assert_eq!(&image[64..68], b"TRUE");
    Disk::new(lrw(&image[256..]), Benbi, 512).unwrap().decrypt(0, &mut image[512..]).unwrap();
    assert!(is_test_volume(&image[512..]));
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn truecrypt() {
    truecrypt_volumes::<Twofish>("twofish");
    truecrypt_volumes::<Serpent>("serpent");
}
