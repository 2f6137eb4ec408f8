//! The modes on several batches, with counters and sector numbers that a 16-bit `usize` cannot hold.
//!
//! The expected output comes from RustCrypto's modes or from single blocks. It must not depend on sums
//! of `u128`, which the compiler gets wrong on AVR, as docs/firmware.md describes.
#![no_std]
#![no_main]

use cipher::{
    Array, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit,
    StreamCipher, StreamCipherCore, StreamCipherSeek, StreamCipherSeekCore,
};
use core::{array, hint::black_box};
use modes_simd::ctr::{Ctr32LE, Ctr64BE, Ctr128BE, CtrCore, flavors};
use modes_simd::disk::{Disk, Plain64};
use modes_simd::xts::{Xts128, get_tweak_default};
use modes_simd::{Keyed, Lrw, Packet, Xts};
use serpent_simd::Serpent;

const KEY: [u8; 16] = [0x42; 16];
/// A counter of any width and byte order wraps to zero after this block.
const IV: [u8; 16] = [0xff; 16];
/// A keystream position shortly before block 65536.
const POSITION: u32 = (16 << 16) - 37;
/// The last block or sector index that fits 32 bits.
const INDEX: u64 = u32::MAX as u64;
const LEN: usize = 1024;

/// Whether both functions give the same output, which differs from their input.
fn compare(actual: impl FnOnce(&mut [u8]), expected: impl FnOnce(&mut [u8])) -> bool {
    let input: [u8; LEN] = black_box(array::from_fn(|i| (i % 251) as u8));
    let mut outputs = [input; 2];
    actual(&mut outputs[0]);
    expected(&mut outputs[1]);
    outputs[0] == outputs[1] && outputs[0] != input
}

fn new_cipher() -> Serpent {
    Serpent::new(&KEY.into())
}

fn new_mode<M: KeyIvInit>() -> M {
    M::new_from_slices(&KEY, &IV).unwrap()
}

fn encrypt_blocks<M: KeyIvInit + BlockModeEncrypt>(data: &mut [u8]) {
    new_mode::<M>().encrypt_blocks(Array::slice_as_chunks_mut(data).0);
}

fn decrypt_blocks<M: KeyIvInit + BlockModeDecrypt>(data: &mut [u8]) {
    new_mode::<M>().decrypt_blocks(Array::slice_as_chunks_mut(data).0);
}

fn apply_ctr<M: KeyIvInit + StreamCipher + StreamCipherSeek>(data: &mut [u8]) {
    let mut mode = new_mode::<M>();
    mode.seek(POSITION);
    mode.apply_keystream(data);
    assert!(mode.current_pos::<u128>() == u128::from(POSITION + LEN as u32));
}

/// `Ctr128BE` from byte `start` of its keystream. As `IV` is -1, block `n` has the counter `n - 1`.
fn apply_ctr_model(start: u32, data: &mut [u8]) {
    let (cipher, mut keystream) = (new_cipher(), Array::default());
    for (position, byte) in (start..).zip(data) {
        if position == start || position % 16 == 0 {
            keystream.0 = i128::from(black_box((position / 16) as i32 - 1)).to_be_bytes();
            cipher.encrypt_block(&mut keystream);
        }
        *byte ^= keystream[position as usize % 16];
    }
}

/// Seeks to an opaque `u128`, and reads the position back as a `u64`.
fn check_position() -> bool {
    let mut mode = new_mode::<Ctr64BE<Serpent>>();
    mode.try_seek(black_box(u128::from(POSITION))).is_ok()
        && black_box(black_box(&mode).try_current_pos::<u64>().ok()) == Some(POSITION.into())
}

/// A count of remaining blocks that does not fit `usize` must be `None`, not its low bits.
fn check_remaining_blocks() -> bool {
    let mut core = new_mode::<CtrCore<Serpent, flavors::Ctr128BE>>();
    [(0xffff, None), (u128::MAX - 0x1_0000, None), (u128::MAX - 0xffff, Some(0xffff))]
        .into_iter()
        .all(|(position, expected)| {
            core.set_block_pos(black_box(position));
            black_box(core.remaining_blocks()) == expected
        })
}

fn check_packets() -> bool {
    compare(
        |data| {
            let mut chunks = data.chunks_mut(100);
            let mut packets: [_; LEN.div_ceil(100)] =
                array::from_fn(|_| Packet::new(&IV, chunks.next().unwrap()));
            Keyed::<Ctr128BE<Serpent>>::new(&KEY.into()).apply_packets(&mut packets).unwrap();
        },
        |data| data.chunks_mut(100).for_each(|packet| apply_ctr_model(0, packet)),
    )
}

/// XTS from sector `INDEX` on, by one call of RustCrypto's for each sector.
fn apply_xts_model<const DECRYPT: bool>(sector_size: usize, data: &mut [u8]) {
    let xts = xts_mode::Xts128::new(new_cipher(), new_cipher());
    for (index, sector) in (INDEX..).zip(data.chunks_mut(sector_size)) {
        let tweak = Array(u128::from(black_box(index)).to_le_bytes());
        if DECRYPT { xts.decrypt_sector(sector, tweak) } else { xts.encrypt_sector(sector, tweak) }
    }
}

fn check_disk() -> bool {
    let disk = Disk::new(Xts::new(new_cipher(), new_cipher()), Plain64, 512).unwrap();
    compare(|data| disk.encrypt(INDEX, data).unwrap(), |data| apply_xts_model::<false>(512, data))
}

/// Sectors of 300 bytes need ciphertext stealing, and those of 64 share a batch.
fn check_xts128() -> bool {
    let xts = Xts128::new(new_cipher(), new_cipher());
    compare(
        |data| xts.encrypt_area(data, 64, INDEX.into(), get_tweak_default),
        |data| apply_xts_model::<false>(64, data),
    ) && compare(
        |data| xts.decrypt_area(data, 300, INDEX.into(), get_tweak_default),
        |data| apply_xts_model::<true>(300, data),
    )
}

/// RustCrypto has no LRW, so this compares one call with a call for each block.
fn check_lrw() -> bool {
    const FIRST_INDEX: u64 = INDEX - 20;
    let lrw = Lrw::new(new_cipher(), &KEY);
    compare(
        |data| lrw.encrypt(FIRST_INDEX.into(), data).unwrap(),
        |data| {
            for (index, block) in (FIRST_INDEX..).zip(data.chunks_mut(16)) {
                lrw.encrypt(black_box(index).into(), block).unwrap();
            }
        },
    )
}

firmware_avr::checks! {
    "Ctr128BE" => compare(apply_ctr::<Ctr128BE<Serpent>>, |data| apply_ctr_model(POSITION, data)),
    "ctr patch" => compare(apply_ctr::<patched_ctr::Ctr128BE<Serpent>>, |data| apply_ctr_model(POSITION, data)),
    "Ctr32LE" => compare(apply_ctr::<Ctr32LE<Serpent>>, apply_ctr::<ctr::Ctr32LE<Serpent>>),
    "CTR packets" => check_packets(),
    "CTR position" => check_position(),
    "remaining CTR blocks" => check_remaining_blocks(),
    "CBC encryption" => compare(encrypt_blocks::<modes_simd::cbc::Encryptor<Serpent>>, encrypt_blocks::<cbc::Encryptor<Serpent>>),
    "CBC decryption" => compare(decrypt_blocks::<modes_simd::cbc::Decryptor<Serpent>>, decrypt_blocks::<cbc::Decryptor<Serpent>>),
    "CFB decryption" => compare(decrypt_blocks::<modes_simd::cfb::Decryptor<Serpent>>, decrypt_blocks::<cfb_mode::Decryptor<Serpent>>),
    "XTS disk" => check_disk(),
    "Xts128" => check_xts128(),
    "LRW" => check_lrw(),
}
