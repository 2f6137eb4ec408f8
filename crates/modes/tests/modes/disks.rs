//! XTS, LRW and runs of sectors, against other crates and against the definitions.

use crate::{AnyBlock, on_each_backend};
use cipher::consts::{U8, U16};
use cipher::{Array, BlockCipherEncrypt, BlockModeEncrypt, InOutBuf, InnerIvInit, KeyInit};
use hex_literal::hex;
use modes_simd::disk::{
    Benbi, Cbc, Disk, DiskCipher, Ecb, Essiv, Null, Plain, Plain64, SectorIv, SectorMode,
};
use modes_simd::xts::{Xts128, get_tweak_default};
use modes_simd::{Backend, ChooseBackend, Error, InitError, Lrw, Xts};
use proptest::prelude::*;
use sha2::{Digest, Sha256, Sha512};
use std::panic::{AssertUnwindSafe, catch_unwind};
use test_support::guards::Guarded;
use test_support::random::{bytes, check};
use test_support::{as_blocks, sample};
use {aes::Aes128, idea_simd::Idea, serpent_simd::Serpent, twofish_simd::Twofish};

const KEY: [u8; 32] = *b"a key for data, and for a tweak.";

fn half<C: KeyInit>(which: usize) -> C {
    C::new_from_slice(&KEY[16 * which..][..16]).unwrap()
}

fn xts_model<C: AnyBlock<BlockSize = U16>>(tweak: &[u8], data: &mut [u8]) {
    xts_mode::Xts128::<C>::new(half(0), half(1)).encrypt_sector(data, tweak.try_into().unwrap());
}

fn lrw_model(first_index: &[u8], data: &mut [u8]) {
    let (cipher, key) = (half::<Aes128>(0), u128::from_be_bytes(KEY[16..].try_into().unwrap()));
    for (i, block) in (0..).zip(as_blocks(data)) {
        let index = u128::from_be_bytes(first_index.try_into().unwrap()).wrapping_add(i);
        let bits = (0..128 - index.leading_zeros()).rev();
        let mask = bits.fold(0u128, |sum, bit| {
            (sum << 1) ^ ((sum >> 127) * 0x87) ^ ((index >> bit & 1) * key)
        });
        let xor = |block: &mut Array<u8, _>| {
            *block = Array((u128::from_be_bytes(block.0) ^ mask).to_be_bytes())
        };
        xor(block);
        cipher.encrypt_block(block);
        xor(block);
    }
}

fn cbc_model<C: AnyBlock>(iv: &[u8], data: &mut [u8]) {
    cbc::Encryptor::inner_iv_init(half::<C>(0), iv.try_into().unwrap())
        .encrypt_blocks(as_blocks(data));
}

/// Encrypts `sample` and decrypts it, from one buffer to another and in place.
fn both_ways(
    expected: &[u8],
    encrypt: impl Fn(InOutBuf<u8>) -> Result<(), Error>,
    decrypt: impl Fn(InOutBuf<u8>) -> Result<(), Error>,
    decrypt_in_place: impl Fn(&mut [u8]) -> Result<(), Error>,
) {
    let (plain, mut data) = (sample(expected.len()), Guarded::new(&vec![0; expected.len()], 3));
    encrypt(InOutBuf::new(&plain, data.data()).unwrap()).unwrap();
    assert!(data.data() == expected, "encrypting {} bytes", plain.len());
    decrypt_in_place(data.data()).unwrap();
    assert!(data.data() == plain, "decrypting {} bytes", plain.len());
    encrypt(data.data().into()).unwrap();
    assert!(data.data() == expected, "encrypting {} bytes in place", plain.len());
    data.data().fill(0);
    decrypt(InOutBuf::new(expected, data.data()).unwrap()).unwrap();
    assert!(data.finish() == plain, "decrypting {} bytes to another buffer", plain.len());
}

fn xts_units_agree<C: AnyBlock<BlockSize = U16>>(backend: Backend) {
    let xts = Xts::<C>::new_from_slice(&KEY).unwrap().on(backend).unwrap();
    for len in (16..50).chain((50..820).step_by(15)).chain([3072, 3089, 10240, 10255, 10257]) {
        let (tweak, mut expected) = (&[len as u8; 16], sample(len));
        xts_model::<C>(tweak, &mut expected);
        both_ways(
            &expected,
            |data| xts.encrypt_inout(tweak, data),
            |data| xts.decrypt_inout(tweak, data),
            |data| xts.decrypt(tweak, data),
        );
    }
}

#[test]
fn xts_at_every_length() {
    on_each_backend(xts_units_agree::<Aes128>);
    on_each_backend(xts_units_agree::<Serpent>);
}

/// What `change` leaves of `len` bytes, and its message if it panics.
fn outcome(len: usize, change: impl FnOnce(&mut [u8])) -> (Vec<u8>, Option<String>) {
    let mut data = sample(len);
    let panic = catch_unwind(AssertUnwindSafe(|| change(&mut data))).err();
    (data, panic.map(|message| message.downcast_ref::<&str>().unwrap().to_string()))
}

fn areas_agree<C: AnyBlock<BlockSize = U16>>(backend: Backend) {
    let ours = Xts128::<C>::new(half(0), half(1)).on(backend).unwrap();
    let theirs = xts_mode::Xts128::<C>::new(half(0), half(1));
    let tweak = |sector: u128| Array(sector.to_be_bytes());
    let good = [(0, 5), (100, 512), (1024, 512), (5000, 512), (4208, 16), (3400, 48), (1600, 520)];
    let too_short = [(2050, 512), (4200, 16), (15, 512), (600, 8), (600, 0)];
    // WebAssembly cannot catch a panic.
    for (len, size) in
        good.into_iter().chain(too_short.into_iter().filter(|_| cfg!(panic = "unwind")))
    {
        let first = u128::from(u64::MAX) - 2;
        let expected = outcome(len, |data| theirs.encrypt_area(data, size, first, tweak));
        assert!(outcome(len, |data| ours.encrypt_area(data, size, first, tweak)) == expected);
        let expected =
            outcome(len, |data| theirs.decrypt_area(data, size, 7, xts_mode::get_tweak_default));
        assert!(
            outcome(len, |data| ours.decrypt_area(data, size, 7, get_tweak_default)) == expected
        );
    }
    let expected = outcome(77, |data| theirs.encrypt_sector(data, tweak(5)));
    assert_eq!(outcome(77, |data| ours.encrypt_sector(data, tweak(5))), expected);
    let expected = outcome(77, |data| theirs.decrypt_sector(data, tweak(5)));
    assert_eq!(outcome(77, |data| ours.decrypt_sector(data, tweak(5))), expected);
}

#[test]
fn areas_have_the_bytes_and_panics_of_xts_mode() {
    on_each_backend(areas_agree::<Aes128>);
    on_each_backend(areas_agree::<Serpent>);
}

#[test]
fn a_missing_backend_changes_nothing() {
    let mut disk = Disk::new(Cbc::new(half::<Idea>(0)), Plain, 512).unwrap();
    assert_eq!(Some(disk.backend()), Backend::available().last());
    for &backend in Backend::ALL {
        let before = disk.backend();
        match disk.set_backend(backend) {
            Ok(()) => assert_eq!(disk.backend(), backend),
            Err(error) => {
                assert_eq!((error, disk.backend()), (InitError::Unavailable(backend), before))
            }
        }
    }
}

#[test]
fn lrw_from_any_index() {
    let lrw = Lrw::<Aes128>::new_from_slice(&KEY).unwrap();
    check(32, (bytes(16), 0..300usize, any::<bool>()), |(mut index, blocks, wraps)| {
        index[..15 * usize::from(wraps)].fill(0xff);
        let mut expected = sample(16 * blocks);
        lrw_model(&index, &mut expected);
        let index = u128::from_be_bytes(index.try_into().unwrap());
        both_ways(
            &expected,
            |data| lrw.encrypt_inout(index, data),
            |data| lrw.decrypt_inout(index, data),
            |data| lrw.decrypt(index, data),
        );
    });
}

/// `model` encrypts one sector, given its IV.
fn sectors_agree<M: SectorMode>(
    modes: impl IntoIterator<Item = M> + Clone,
    iv: impl SectorIv<M::BlockSize>,
    model: fn(&[u8], &mut [u8]),
) {
    let first = (1 << 32) - 3;
    // Enough for two groups of IVs, of which the second has more sectors than CBC has lanes.
    let many = 4096 / M::block_size() + 13;
    for (size, count, large) in [
        (512, 0, false),
        (512, 1, false),
        (512, 65, false),
        (512, many, true),
        (1024, 7, true),
        (4096, 5, false),
        (8192, 3, true),
        (65_536, 2, false),
    ] {
        let mut expected = sample(size * count);
        for (number, sector) in (first..).zip(expected.chunks_mut(size)) {
            let mut one = [Array::default()];
            iv.fill(if large { number } else { number * size as u64 / 512 }, 0, &mut one);
            model(&one[0], sector);
        }
        for mode in modes.clone() {
            let disk = Disk::new(mode, &iv, size).unwrap();
            let disk = if large { disk.iv_large_sectors() } else { disk };
            both_ways(
                &expected,
                |data| disk.encrypt_inout(first, data),
                |data| disk.decrypt_inout(first, data),
                |data| disk.decrypt(first, data),
            );
        }
    }
}

fn everywhere<M: ChooseBackend + Clone>(mode: M) -> impl Iterator<Item = M> + Clone {
    Backend::available().map(move |backend| mode.clone().on(backend).unwrap())
}

#[test]
fn sectors_are_independent_units() {
    sectors_agree(everywhere(Xts::<Aes128>::new(half(0), half(1))), Plain64, xts_model::<Aes128>);
    sectors_agree(everywhere(Lrw::<Aes128>::new_from_slice(&KEY).unwrap()), Benbi, lrw_model);
    sectors_agree(
        everywhere(Cbc::new(half::<Aes128>(0))),
        Essiv::<Serpent>::new::<Sha256>(&KEY).unwrap(),
        cbc_model::<Aes128>,
    );
    sectors_agree(everywhere(Cbc::new(half::<Idea>(0))), Plain, cbc_model::<Idea>);
    sectors_agree([Ecb::new(half::<Idea>(0))], Null, |_, sector| {
        half::<Idea>(0).encrypt_blocks(as_blocks(sector));
    });
}

#[test]
fn iv_offset_counts_units_of_512_bytes() {
    let disk = || Disk::new(Xts::<Aes128>::new(half(0), half(1)), Plain64, 4096).unwrap();
    // Sector 2 lies 16 units after the offset. Large sectors divide the sum by 8.
    for (disk, number) in [(disk(), 24 + 16), (disk().iv_large_sectors(), 3 + 2)] {
        let (mut data, mut expected) = (sample(4096), sample(4096));
        disk.iv_offset(24).unwrap().encrypt(2, &mut data).unwrap();
        xts_model::<Aes128>(&u128::to_le_bytes(number), &mut expected);
        assert!(data == expected);
    }
    assert_eq!(disk().iv_offset(12).err(), Some(Error::IvOffset { offset: 12, sector_size: 4096 }));
    let at_the_end = disk().iv_offset(u64::MAX - 7).unwrap();
    assert_eq!(at_the_end.encrypt(0, &mut [0; 4096]), Ok(()));
    assert_eq!(at_the_end.encrypt(1, &mut [0; 4096]), Err(Error::SectorNumber));
}

#[test]
fn ivs_are_those_of_dm_crypt() {
    fn of<N: cipher::array::ArraySize>(iv: impl SectorIv<N>) -> Array<u8, N> {
        let mut ivs = [Array::from_fn(|_| 0xff), Array::from_fn(|_| 0xff)];
        iv.fill(0x1_ffff_fffa, 8, &mut ivs);
        ivs[1].clone()
    }
    assert_eq!(of::<U8>(Null), Array([0; 8]));
    assert_eq!(of::<U16>(Plain), Array(hex!("02000000 00000000 00000000 00000000")));
    assert_eq!(of::<U16>(Plain64), Array(hex!("02000000 02000000 00000000 00000000")));
    assert_eq!(of::<U16>(Benbi), Array(hex!("00000000 00000000 00000040 00000041")));
    assert_eq!(of::<U8>(Benbi), Array(hex!("00000080 00000081")));
    let mut expected = of(Plain64);
    Twofish::new(&Sha256::digest(&KEY[..16])).encrypt_block(&mut expected);
    assert_eq!(of(Essiv::<Twofish>::new::<Sha256>(&KEY[..16]).unwrap()), expected);
}

#[test]
fn bad_requests_change_nothing() {
    let (xts, lrw) = (
        Xts::<Aes128>::new_from_slice(&KEY).unwrap(),
        Lrw::<Aes128>::new_from_slice(&KEY).unwrap(),
    );
    let disk = Disk::new(xts.clone(), Plain, 4096).unwrap();
    let mut data = vec![7; (16 << 20) + 1];
    assert_eq!(xts.encrypt(&[0; 16], &mut data[..15]), Err(Error::UnitLength(15)));
    assert_eq!(xts.decrypt(&[0; 16], &mut data), Err(Error::UnitLength((16 << 20) + 1)));
    assert_eq!(lrw.encrypt(1, &mut data[..33]), Err(Error::Partial { len: 33, unit: 16 }));
    assert_eq!(disk.encrypt(0, &mut data[..4608]), Err(Error::Partial { len: 4608, unit: 4096 }));
    assert!(disk.par_encrypt(0, &mut data).is_err());
    assert_eq!(disk.decrypt(u64::MAX / 8, &mut data[..8192]), Err(Error::SectorNumber));
    assert_eq!(
        disk.par_decrypt(u64::MAX / 8 - 300, &mut data[..2 << 20]),
        Err(Error::SectorNumber)
    );
    let large = disk.clone().iv_large_sectors();
    assert_eq!(large.encrypt(u64::MAX, &mut data[..8192]), Err(Error::SectorNumber));
    assert!(data == vec![7; data.len()]);
    assert_eq!(disk.encrypt(u64::MAX / 8, &mut data[..4096]), Ok(()));
    assert_eq!(large.encrypt(u64::MAX, &mut data[..4096]), Ok(()));

    for size in [0, 256, 1536, 65_024, 131_072] {
        assert_eq!(Disk::new(xts.clone(), Plain, size).err(), Some(Error::SectorSize(size)));
    }
    assert_eq!(Xts::<Serpent>::new_from_slice(&[0; 33]).err(), Some(Error::KeyLength(33)));
    assert_eq!(Lrw::<Serpent>::new_from_slice(&[0; 16]).err(), Some(Error::KeyLength(16)));
    assert_eq!(Essiv::<Twofish>::new::<Sha512>(&KEY).err(), Some(Error::DigestLength(64)));
}

#[test]
fn threads_take_the_largest_sectors() {
    let disk = Disk::new(Cbc::<Aes128>::new(half(0)), Plain64, 65_536).unwrap();
    let mut expected = sample(65_536 * 11);
    let mut data = expected.clone();
    disk.encrypt(9, &mut expected).unwrap();
    disk.par_encrypt(9, &mut data).unwrap();
    assert!(data == expected);
}

#[test]
fn threads_change_no_byte() {
    let disk = Disk::new(Xts::<Aes128>::new(half(0), half(1)), Plain64, 2048).unwrap();
    let mut expected = sample(2048 * 261);
    let mut data = expected.clone();
    disk.encrypt(9, &mut expected).unwrap();
    disk.par_encrypt(9, &mut data).unwrap();
    assert!(data == expected);
    disk.par_decrypt(9, &mut data).unwrap();
    assert!(data == sample(data.len()));

    let disk: Box<dyn DiskCipher> = Box::new(disk);
    assert_eq!(disk.sector_size(), 2048);
    both_ways(
        &expected,
        |data| disk.encrypt_inout(9, data),
        |data| disk.decrypt_inout(9, data),
        |data| disk.par_decrypt(9, data),
    );
    disk.par_encrypt(9, &mut data).unwrap();
    assert!(data == expected);
    disk.decrypt(9, &mut data).unwrap();
    disk.encrypt(9, &mut data).unwrap();
    assert!(data == expected);
}

#[test]
fn errors_name_their_cause_and_debug_shows_no_key() {
    for (error, fact) in [
        (Error::KeyLength(33), "key of 33 bytes"),
        (Error::DigestLength(64), "digest has 64 bytes"),
        (Error::SectorSize(256), "not 256"),
        (Error::Partial { len: 33, unit: 16 }, "33 bytes of data are not a multiple of 16"),
        (Error::UnitLength(15), "not 15 bytes"),
        (Error::SectorNumber, "past 64 bits"),
        (Error::IvOffset { offset: 12, sector_size: 4096 }, "offset of 12 times 512"),
    ] {
        assert!(error.to_string().contains(fact), "{error}");
    }
    let modes = (
        Xts::<Aes128>::new_from_slice(&KEY).unwrap(),
        Lrw::<Aes128>::new_from_slice(&KEY).unwrap(),
        Cbc::new(half::<Aes128>(0)),
        Essiv::from_cipher(half::<Aes128>(0)),
    );
    assert_eq!(format!("{modes:?}"), "(Xts { ... }, Lrw { ... }, Cbc { ... }, Essiv { ... })");
}
