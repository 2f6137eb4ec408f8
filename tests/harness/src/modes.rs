//! The jobs that go through `modes-simd`.

use crate::other_calls;
use crate::subject::{AnyBlock, BlockLen, as_blocks};
use cipher::consts::U16;
use cipher::{
    Array, Block, BlockModeDecrypt, BlockSizeUser, InnerIvInit, SetIvState, StreamCipher,
};
use modes_simd::ctr::CtrCore;
use modes_simd::disk::{Benbi, Cbc, Disk, Essiv, Plain64, SectorIv, SectorMode};
use modes_simd::{Backend, ChooseBackend, Keyed, Lrw, Packet, Stream, Xts, cbc, cfb};
use roster::{Job, LONG};
use std::fmt;
use test_support::sample;

/// The bytes in a sector of the disk workloads.
pub const SECTOR: usize = 512;

const PACKETS: usize = 64;
const PACKET: usize = 40;

/// A mode to time. Sectors are numbered from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// CTR over this many bytes, from a new IV.
    Ctr(usize),
    /// CTR over one batch of 64 packets of 40 bytes. Packet `n` has `n << 16` as its IV, big-endian.
    CtrPackets,
    /// CBC decryption.
    CbcDecrypt,
    /// CFB decryption through `BufDecryptor`, in two uneven pieces.
    CfbDecrypt,
    /// `cbc-plain64` encryption of 64 sectors.
    CbcSectors,
    /// `cbc-essiv` decryption.
    Essiv,
    /// `xts-plain64` encryption. The tweak key is the key reversed.
    Xts,
    /// `lrw-benbi` encryption.
    Lrw,
    /// Every call that the others leave out. It is for the checks, and is not timed.
    OtherCalls,
}

impl Mode {
    /// The modes for blocks of this many bytes.
    pub fn all(block_len: usize) -> impl Iterator<Item = Self> {
        use Mode::*;
        let all = [
            Ctr(LONG),
            Ctr(1500),
            Ctr(576),
            CtrPackets,
            CbcDecrypt,
            CfbDecrypt,
            CbcSectors,
            Essiv,
            Xts,
            Lrw,
        ];
        all.into_iter().filter(move |mode| block_len == 16 || !matches!(mode, Xts | Lrw))
    }

    /// The bytes that one call processes.
    pub fn bytes(self) -> usize {
        match self {
            Self::Ctr(len) => len,
            Self::CtrPackets => PACKETS * PACKET,
            Self::CbcSectors => 64 * SECTOR,
            Self::OtherCalls => 2 * SECTOR,
            _ => LONG,
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ctr(len) => return write!(f, "ctr {len}"),
            Self::CtrPackets => "ctr 64 x 40",
            Self::CbcDecrypt => "cbc decrypt",
            Self::CfbDecrypt => "cfb decrypt",
            Self::CbcSectors => "cbc sectors",
            Self::Essiv => "essiv decrypt",
            Self::Xts => "xts sectors",
            Self::Lrw => "lrw sectors",
            Self::OtherCalls => "other calls",
        })
    }
}

pub(crate) fn on<M: ChooseBackend>(backend: Backend, mode: M) -> M {
    mode.on(backend).expect("a backend that this processor has")
}

fn encrypt_sectors<M: SectorMode + ChooseBackend + 'static>(
    backend: Backend,
    mode: M,
    iv: impl SectorIv<M::BlockSize> + 'static,
) -> Job {
    let disk = Disk::new(on(backend, mode), iv, SECTOR).expect("a sector size");
    Box::new(move |data| disk.encrypt(0, data).expect("whole sectors"))
}

/// A job on the cipher that `new` makes of `key`, with [`sample`] as the IV. The mode's own work
/// runs on `backend`.
pub fn job<C: AnyBlock>(mode: Mode, backend: Backend, key: &[u8], new: impl Fn(&[u8]) -> C) -> Job {
    // A function for each, since a debug build gives every copy of a cipher its own stack slot.
    let job: &dyn Fn(Backend, C, Block<C>) -> Job = match mode {
        Mode::Ctr(_) => &ctr_job,
        Mode::CtrPackets => &packets_job,
        Mode::CbcDecrypt => &cbc_job,
        Mode::CfbDecrypt => &cfb_job,
        Mode::CbcSectors => {
            &|backend, cipher, _| encrypt_sectors(backend, Cbc::new(cipher), Plain64)
        }
        Mode::Essiv => &|backend, cipher, _| essiv_job(backend, cipher, new(&second_key(key))),
        Mode::OtherCalls => &other_calls::chained_job,
        Mode::Xts | Mode::Lrw => panic!("{mode} needs 128-bit blocks"),
    };
    // This is zero, but valgrind takes it for a secret, and so checks that an IV may be one.
    let taint = key[0] ^ std::hint::black_box(key[0]);
    job(backend, new(key), sample(C::block_size()).iter().map(|byte| byte ^ taint).collect())
}

/// The same for a cipher with 128-bit blocks, which also has XTS and LRW.
pub fn wide_job<C: AnyBlock<BlockSize = U16>>(
    mode: Mode,
    backend: Backend,
    key: &[u8],
    new: impl Fn(&[u8]) -> C,
) -> Job {
    let job: fn(Backend, C, C) -> Job = match mode {
        Mode::Xts => {
            |backend, data, tweak| encrypt_sectors(backend, Xts::new(data, tweak), Plain64)
        }
        Mode::Lrw => lrw_job,
        Mode::OtherCalls => {
            let chained = job(mode, backend, key, &new);
            return other_calls::add_tweaked_calls(chained, backend, new(key));
        }
        _ => return job(mode, backend, key, new),
    };
    job(backend, new(key), new(&second_key(key)))
}

/// The key of the tweak or of ESSIV.
pub fn second_key(key: &[u8]) -> Vec<u8> {
    key.iter().rev().copied().collect()
}

fn lrw_job<C: AnyBlock<BlockSize = U16>>(backend: Backend, data: C, tweak: C) -> Job {
    let mut tweak_key = Array::default();
    tweak.encrypt_block(&mut tweak_key);
    encrypt_sectors(backend, Lrw::new(data, &tweak_key.0), Benbi)
}

pub(crate) type WholeCounter<C> =
    CtrCore<C, <<C as BlockSizeUser>::BlockSize as BlockLen>::Counter>;

fn ctr_job<C: AnyBlock>(backend: Backend, cipher: C, iv: Block<C>) -> Job {
    let mut ctr = Stream::from_core(on(backend, WholeCounter::inner_iv_init(cipher, &iv)));
    Box::new(move |data| {
        ctr.set_iv(&iv);
        ctr.apply_keystream(data);
    })
}

fn packets_job<C: AnyBlock>(backend: Backend, cipher: C, _: Block<C>) -> Job {
    let keyed = Keyed::<Stream<WholeCounter<C>>>::from_cipher_on(backend, cipher)
        .expect("a backend that this processor has");
    let ivs: [_; PACKETS] = std::array::from_fn(|packet| ((packet as u128) << 16).to_be_bytes());
    Box::new(move |data| {
        let mut data = data.chunks_mut(PACKET);
        let mut packets = ivs
            .each_ref()
            .map(|iv| Packet::new(&iv[16 - C::block_size()..], data.next().unwrap_or_default()));
        keyed.apply_packets(&mut packets).expect("IVs of a block");
    })
}

fn cbc_job<C: AnyBlock>(backend: Backend, cipher: C, iv: Block<C>) -> Job {
    let mut cbc = on(backend, cbc::Decryptor::inner_iv_init(cipher, &iv));
    Box::new(move |data| {
        cbc.set_iv(&iv);
        cbc.decrypt_blocks(as_blocks(data));
    })
}

fn cfb_job<C: AnyBlock>(backend: Backend, cipher: C, iv: Block<C>) -> Job {
    let mut cfb = on(backend, cfb::BufDecryptor::inner_iv_init(cipher, &iv));
    Box::new(move |data| data.chunks_mut(LONG / 2 + 3).for_each(|piece| cfb.decrypt(piece)))
}

fn essiv_job<C: AnyBlock>(backend: Backend, cipher: C, second: C) -> Job {
    let disk = Disk::new(on(backend, Cbc::new(cipher)), Essiv::from_cipher(second), SECTOR)
        .expect("a sector size");
    Box::new(move |data| disk.decrypt(0, data).expect("whole sectors"))
}
