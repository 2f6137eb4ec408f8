//! The block ciphers, and splits, new IVs and seeks in the modes on them.
#![no_main]

#[path = "../../suite/models/cast6.rs"]
mod cast6_model;

use arbitrary::Arbitrary;
use cipher::consts::U16;
use cipher::{
    Array, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, SetIvState, StreamCipher,
    StreamCipherCoreWrapper,
};
use cipher_glue::{OnBackend, Stream};
use cipher_lanes::Backend;
use fuzz::{Len, SeekingCall, backend, seek_together};
use harness::sample;
use harness::subject::{AnyBlock, BlockLen, as_blocks, stock_ctr};
use modes_simd::ctr::{CtrCore, Flavor, flavors};
use modes_simd::disk::{Cbc, Disk, Plain64};
use modes_simd::xts::{Xts128, get_tweak_default};
use modes_simd::{ChooseBackend, Keyed, Packet, Xts, cfb};

#[derive(Arbitrary, Debug)]
struct Input {
    cipher: u8,
    backend: u8,
    key_len: u8,
    key: [u8; 32],
    iv: [u8; 16],
    mode: Mode,
}

#[derive(Arbitrary, Debug)]
enum Mode {
    Ecb(Vec<u8>),
    Ctr32(Vec<SeekingCall>),
    Ctr64(Vec<SeekingCall>),
    /// A batch in CTR. Each packet has a length, a byte to mix into the IV, and one of two keys.
    Packets {
        packets: Vec<(Len, u8, bool)>,
        short_iv: Option<u8>,
    },
    /// Pieces, some of which start from the IV again.
    Cbc(Vec<(Len, bool)>),
    Cfb(Vec<Len>),
    Sectors {
        first: u64,
        count: u8,
    },
    Xts(Len),
    Area {
        sector_size: u16,
        len: Len,
    },
}

fn whole<C: AnyBlock>(mut data: Vec<u8>) -> Vec<u8> {
    data.truncate(data.len() - data.len() % C::block_size());
    data
}

fn ctr<C: AnyBlock + Clone, F: Flavor<C::BlockSize>, Stock: ctr::CtrFlavor<C::BlockSize>>(
    backend: Backend,
    [ours, soft]: [C; 2],
    iv: &Array<u8, C::BlockSize>,
    blocks: u64,
    calls: &[SeekingCall],
) {
    seek_together(
        Stream::from_core(CtrCore::<C, F>::inner_iv_init(ours, iv).on(backend).unwrap()),
        StreamCipherCoreWrapper::from_core(ctr::CtrCore::<C, Stock>::inner_iv_init(soft, iv)),
        u128::from(blocks) * iv.len() as u128,
        calls,
    );
}

fn ctr_packets<C: AnyBlock + Clone>(
    backend: Backend,
    ours: C,
    iv: &[u8],
    packets: &[(Len, u8, bool)],
    short_iv: Option<u8>,
) {
    let packets = &packets[..packets.len().min(200)];
    let ciphers = [ours, C::new_from_slice(&sample(16)).unwrap()];
    let keys = ciphers.clone().map(|cipher| {
        Keyed::<Stream<CtrCore<C, <C::BlockSize as BlockLen>::Counter>>>::from_cipher_on(
            backend, cipher,
        )
        .unwrap()
    });
    let mut ivs = Vec::from_iter(
        packets.iter().map(|(_, mix, _)| Vec::from_iter(iv.iter().map(|byte| byte ^ mix))),
    );
    let bad = short_iv.and_then(|index| ivs.get_mut(usize::from(index))?.pop()).is_some();
    let mut data = Vec::from_iter(packets.iter().map(|(len, ..)| len.data()));
    let batch = ivs.iter().zip(&mut data).map(|(iv, data)| Packet::new(iv, data));
    let result = if packets.iter().any(|&(.., second)| second) {
        let keys = packets.iter().map(|&(.., second)| &keys[usize::from(second)]);
        Keyed::apply_mixed(&mut Vec::from_iter(keys.zip(batch)))
    } else {
        keys[0].apply_packets(&mut Vec::from_iter(batch))
    };
    assert_eq!(result.is_err(), bad);
    for ((&(len, _, second), iv), mut data) in packets.iter().zip(&ivs).zip(data) {
        if !bad {
            stock_ctr(&ciphers[usize::from(second)], iv[..].try_into().unwrap())
                .apply_keystream(&mut data);
        }
        assert!(data == len.data());
    }
}

/// ECB is held against the crate `R`. The stock modes then run on our soft backend.
fn agree<C: AnyBlock + OnBackend + Clone, R: AnyBlock>(input: &Input) -> Option<[C; 2]>
where
    flavors::Ctr32LE: Flavor<C::BlockSize>,
    flavors::Ctr64BE: Flavor<C::BlockSize>,
    ctr::flavors::Ctr32LE: ctr::CtrFlavor<C::BlockSize>,
    ctr::flavors::Ctr64BE: ctr::CtrFlavor<C::BlockSize>,
{
    let key = &input.key[..usize::from(input.key_len) % 33];
    let (ours, theirs) = (C::new_on(backend(input.backend), key).ok(), R::new_from_slice(key).ok());
    assert_eq!(ours.is_some(), theirs.is_some());
    let (ours, theirs, soft) = (ours?, theirs?, C::new_on(Backend::Soft, key).unwrap());
    let iv = &Array::try_from(&input.iv[..C::block_size()]).unwrap();
    let backend = ours.backend();
    match &input.mode {
        Mode::Packets { packets, short_iv } => ctr_packets(backend, ours, iv, packets, *short_iv),
        Mode::Ecb(data) => {
            let plain = whole::<C>(data.repeat(1 + usize::from(input.iv[0] % 8)));
            let (mut data, mut expected) = (plain.clone(), plain.clone());
            ours.encrypt_blocks(as_blocks(&mut data));
            theirs.encrypt_blocks(as_blocks(&mut expected));
            assert!(data == expected);
            ours.decrypt_blocks_b2b(as_blocks(&mut expected), as_blocks(&mut data)).unwrap();
            assert!(data == plain);
        }
        Mode::Ctr32(calls) => ctr::<C, flavors::Ctr32LE, ctr::flavors::Ctr32LE>(
            backend,
            [ours, soft],
            iv,
            u32::MAX.into(),
            calls,
        ),
        Mode::Ctr64(calls) => ctr::<C, flavors::Ctr64BE, ctr::flavors::Ctr64BE>(
            backend,
            [ours, soft],
            iv,
            u64::MAX,
            calls,
        ),
        Mode::Cbc(pieces) => {
            let mut encryptor = cbc::Encryptor::inner_iv_init(soft, iv);
            let mut decryptor =
                modes_simd::cbc::Decryptor::inner_iv_init(ours, iv).on(backend).unwrap();
            for &(len, restart) in pieces.iter().take(8) {
                if restart {
                    encryptor.set_iv(iv);
                    decryptor.set_iv(iv);
                }
                let mut data = whole::<C>(len.data());
                encryptor.encrypt_blocks(as_blocks(&mut data));
                decryptor.decrypt_blocks(as_blocks(&mut data));
                assert!(data == sample(data.len()));
            }
        }
        Mode::Cfb(pieces) => {
            let mut stock = cfb_mode::BufEncryptor::inner_iv_init(soft, iv);
            let mut encryptor = cfb::BufEncryptor::inner_iv_init(ours.clone(), iv);
            let mut decryptor = cfb::BufDecryptor::inner_iv_init(ours, iv).on(backend).unwrap();
            for len in pieces.iter().take(8) {
                let (mut data, mut expected) = (len.data(), len.data());
                stock.encrypt(&mut expected);
                encryptor.encrypt(&mut data);
                assert!(data == expected);
                decryptor.decrypt(&mut data);
                assert!(data == len.data());
            }
        }
        &Mode::Sectors { first, count } => {
            let (disk, count) = (
                Disk::new(Cbc::new(ours).on(backend).unwrap(), Plain64, 512).unwrap(),
                count % 140,
            );
            let mut data = sample(512 * usize::from(count));
            let fits = first.checked_add(count.saturating_sub(1).into()).is_some();
            assert_eq!(disk.encrypt(first, &mut data).is_ok(), fits);
            if fits && count > 0 {
                let i = input.iv[0] % count;
                let number = u128::from(first + u64::from(i)).to_le_bytes();
                let mut sector = data[512 * usize::from(i)..][..512].to_vec();
                cbc::Decryptor::inner_iv_init(soft, number[..iv.len()].try_into().unwrap())
                    .decrypt_blocks(as_blocks(&mut sector));
                disk.decrypt(first, &mut data).unwrap();
                assert!(sector == data[512 * usize::from(i)..][..512]);
            }
            assert!(data == sample(data.len()));
        }
        Mode::Xts(_) | Mode::Area { .. } => return Some([ours, soft]),
    }
    None
}

fn with_xts<C: AnyBlock<BlockSize = U16> + OnBackend + Clone, R: AnyBlock>(input: &Input) {
    let Some([ours, soft]) = agree::<C, R>(input) else { return };
    let backend = ours.backend();
    if let Mode::Area { sector_size, len } = input.mode {
        let (size, first) = (16 + usize::from(sector_size % 1024), u128::from(input.iv[0]));
        let mut data = len.data();
        // A last sector of under a block would panic.
        data.truncate(data.len() - Some(data.len() % size).filter(|&last| last < 16).unwrap_or(0));
        let xts = Xts128::new(ours.clone(), ours).on(backend).unwrap();
        xts.encrypt_area(&mut data, size, first, get_tweak_default);
        xts_mode::Xts128::new(soft.clone(), soft).decrypt_area(
            &mut data,
            size,
            first,
            get_tweak_default,
        );
        return assert!(data == sample(data.len()));
    }
    let Mode::Xts(len) = &input.mode else { return };
    let (xts, mut data, mut expected) =
        (Xts::new(ours.clone(), ours).on(backend).unwrap(), len.data(), len.data());
    assert_eq!(xts.encrypt(&input.iv, &mut data).is_ok(), data.len() >= 16);
    if data.len() >= 16 {
        xts_mode::Xts128::new(soft.clone(), soft).encrypt_sector(&mut expected, input.iv.into());
        assert!(data == expected);
        xts.decrypt(&input.iv, &mut data).unwrap();
    }
    assert!(data == len.data());
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    match input.cipher % 8 {
        0 => drop(agree::<idea_simd::Idea, idea::Idea>(&input)),
        1 => drop(agree::<blowfish_simd::Blowfish, blowfish::Blowfish>(&input)),
        2 => drop(agree::<cast5_simd::Cast5, cast5::Cast5>(&input)),
        3 => with_xts::<cast6_simd::Cast6, cast6::Cast6>(&input),
        4 => with_xts::<serpent_simd::Serpent, serpent::Serpent>(&input),
        5 => with_xts::<twofish_simd::Twofish, twofish::Twofish>(&input),
        6 => with_xts::<cast6_simd::Cast6LE, cast6_model::Cast6LE>(&input),
        _ => with_xts::<twofish_simd::TwofishVartime, twofish::Twofish>(&input),
    }
});
