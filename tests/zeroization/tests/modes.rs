//! No mode leaves a key, a mask or keystream on the stack, even if its cipher panics.

use cipher::consts::{U4, U16};
use cipher::{
    Array, Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt,
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockModeDecrypt,
    BlockModeEncrypt, BlockSizeUser, InOut, InnerIvInit, KeyInit, KeySizeUser, ParBlocksSizeUser,
    StreamCipher, StreamCipherCore, StreamCipherCoreWrapper,
};
use cipher_glue::zeroize_stack_after;
use modes_simd::ctr::{CtrCore, Flavor, flavors};
use modes_simd::disk::{Benbi, Cbc, Disk, Plain64};
use modes_simd::xts::{Xts128, get_tweak_default};
use modes_simd::{
    Backend, ChooseBackend, InitError, Keyed, Lrw, OnBackend, Packet, Stream, Xts, cbc, cfb,
};
use std::cell::Cell;
use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use test_support::backends_under_test;
use zeroization::{Scans, borrow_ok, get_type_name};
use {idea_simd::Idea, serpent_simd::Serpent, twofish_simd::Twofish};

thread_local! {
    /// How many more blocks `Foreign` processes before it panics.
    static BLOCKS_UNTIL_PANIC: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Another crate's cipher, and so on the fused path. It wipes its own frames, so that any trace is
/// a mode's.
#[derive(Clone)]
struct Foreign(Serpent);

impl Foreign {
    #[inline(never)]
    fn crypt(&self, decrypt: bool, block: InOut<'_, '_, Block<Self>>) {
        let Some(left) = BLOCKS_UNTIL_PANIC.get().checked_sub(1) else {
            resume_unwind(Box::new(()))
        };
        BLOCKS_UNTIL_PANIC.set(left);
        if decrypt { self.0.decrypt_block_inout(block) } else { self.0.encrypt_block_inout(block) }
    }
}

impl KeySizeUser for Foreign {
    type KeySize = U16;
}

impl KeyInit for Foreign {
    fn new(key: &Array<u8, U16>) -> Self {
        zeroize_stack_after(|| Self(Serpent::new(key)))
    }
}

impl OnBackend for Foreign {
    fn new_on(backend: Backend, key: &[u8]) -> Result<Self, InitError> {
        zeroize_stack_after(|| Serpent::new_on(backend, key).map(Self))
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }
}

impl BlockSizeUser for Foreign {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for Foreign {
    type ParBlocksSize = U4;
}

macro_rules! direction {
    ($cipher:ident, $closure:ident, $backend:ident, $with_backend:ident, $block:ident, $decrypt:literal) => {
        impl $cipher for Foreign {
            fn $with_backend(&self, f: impl $closure<BlockSize = U16>) {
                f.call(self);
            }
        }

        impl $backend for Foreign {
            fn $block(&self, block: InOut<'_, '_, Block<Self>>) {
                self.crypt($decrypt, block);
            }
        }
    };
}

direction!(
    BlockCipherEncrypt,
    BlockCipherEncClosure,
    BlockCipherEncBackend,
    encrypt_with_backend,
    encrypt_block,
    false
);
direction!(
    BlockCipherDecrypt,
    BlockCipherDecClosure,
    BlockCipherDecBackend,
    decrypt_with_backend,
    decrypt_block,
    true
);

trait AnyBlock:
    KeyInit
    + OnBackend
    + Clone
    + BlockCipherEncrypt<BlockSize: block_buffer::BlockSizes>
    + BlockCipherDecrypt
{
}

impl AnyBlock for Idea {}
impl AnyBlock for Serpent {}
impl AnyBlock for Twofish {}
impl AnyBlock for Foreign {}

const BYTES: &[usize] = &[16, 21, 32, 48, 100, 576, 1500, 11000];
const SECTORS: &[usize] = &[512, 5 * 512, 70 * 512];

/// Runs `work` on each backend and length, to its end and into a panic of [`Foreign`]. The mode borrows
/// the cipher; `constructors.rs` has the modes that own theirs.
fn scan<C: AnyBlock>(
    scans: &mut Scans,
    mode: &str,
    lengths: &[usize],
    work: impl Fn(&C, Backend, &mut [u8]),
) {
    let (mut data, cipher_name) = (vec![0; 70 * 512], get_type_name::<C>());
    let can_panic = cfg!(panic = "unwind") && cipher_name == "Foreign";
    for backend in backends_under_test() {
        for &len in lengths {
            let limits = [usize::MAX, len / 16, len / 16 - 1];
            for limit in limits.into_iter().take(if can_panic { 3 } else { 1 }) {
                let name =
                    format!("{mode} of {cipher_name}, {len} bytes, {backend}, limit {limit}");
                scans.check(&name, |secret| {
                    data.fill(0);
                    BLOCKS_UNTIL_PANIC.set(limit);
                    let cipher = &mut C::new_on(backend, &secret[..16]);
                    let call = || work(borrow_ok(cipher), backend, &mut data[..len]);
                    if let Err(payload) = catch_unwind(AssertUnwindSafe(call)) {
                        assert!(payload.is::<()>(), "only `Foreign` may panic");
                    }
                });
            }
        }
    }
}

/// Chooses the backend where the mode lies. `on` would move it, and its keystream with it.
fn on<M: ChooseBackend>(backend: Backend, mode: &mut M) -> &mut M {
    mode.set_backend(backend).unwrap();
    mode
}

fn check_counter_mode<C: AnyBlock, F: Flavor<C::BlockSize>>(scans: &mut Scans) {
    let iv = &Array::default();
    fn core<C: AnyBlock, F: Flavor<C::BlockSize>>(cipher: &C, backend: Backend) -> CtrCore<&C, F> {
        CtrCore::inner_iv_init(cipher, &Array::default()).on(backend).unwrap()
    }
    scan::<C>(scans, "CTR", BYTES, |cipher, backend, data| {
        let mut ctr = Stream::from_core(core::<C, F>(cipher, backend));
        for len in [data.len(), 16] {
            ctr.apply_keystream(&mut data[..len]);
            // This displaces the ciphertext from the registers, which any callee may push.
            black_box(&mut *data).fill(0);
        }
    });
    scan::<C>(scans, "patched CTR", BYTES, |cipher, backend, data| {
        let mut ctr = StreamCipherCoreWrapper::from_core(core::<C, F>(cipher, backend));
        for len in [data.len(), 5, 16] {
            ctr.apply_keystream(&mut data[..len]);
            black_box(&mut *data).fill(0);
        }
    });
    scan::<C>(scans, "CTR on blocks", BYTES, |cipher, backend, data| {
        let (mut core, blocks) =
            (core::<C, F>(cipher, backend), Array::slice_as_chunks_mut(data).0);
        core.apply_keystream_blocks(blocks);
        core.write_keystream_block(&mut blocks[0]);
    });
    scan::<C>(scans, "CTR on one message", BYTES, |cipher, backend, data| {
        core::<C, F>(cipher, backend).apply_keystream_partial(data.into());
    });
    scan::<C>(scans, "CTR packets", BYTES, |cipher, backend, data| {
        let keyed = &zeroize_stack_after(|| {
            Keyed::<Stream<CtrCore<C, F>>>::from_cipher_on(backend, cipher.clone()).unwrap()
        });
        keyed.stream(iv).apply_keystream(&mut data[..5]);
        let packets = data.chunks_mut(300).map(|data| Packet::new(iv, data));
        keyed.apply_packets(&mut Vec::from_iter(packets)).unwrap();
    });
}

fn check_chained_modes<C: AnyBlock>(scans: &mut Scans) {
    let iv = &Array::default();
    scan::<C>(scans, "CBC", BYTES, |cipher, backend, data| {
        on(backend, &mut cbc::Decryptor::inner_iv_init(cipher, iv))
            .decrypt_blocks(Array::slice_as_chunks_mut(data).0);
    });
    scan::<C>(scans, "CFB", BYTES, |cipher, backend, data| {
        cfb::Decryptor::inner_iv_init(cipher, iv).on(backend).unwrap().decrypt(data);
    });
    scan::<C>(scans, "CFB on blocks", BYTES, |cipher, backend, data| {
        on(backend, &mut cfb::Decryptor::inner_iv_init(cipher, iv))
            .decrypt_blocks(Array::slice_as_chunks_mut(data).0);
    });
    scan::<C>(scans, "CFB in pieces", BYTES, |cipher, backend, data| {
        on(backend, &mut cfb::BufDecryptor::inner_iv_init(cipher, iv)).decrypt(data);
    });
    // Ciphertext is no secret. Decrypting first makes it the same under every key.
    let decrypt_first = |cipher: &C, data: &mut [u8]| {
        let limit = BLOCKS_UNTIL_PANIC.replace(usize::MAX);
        cfb::BufDecryptor::inner_iv_init(cipher, iv).decrypt(data);
        BLOCKS_UNTIL_PANIC.set(limit);
    };
    scan::<C>(scans, "CFB encryption in pieces", BYTES, |cipher, _, data| {
        decrypt_first(cipher, data);
        cfb::BufEncryptor::inner_iv_init(cipher, iv).encrypt(data);
    });
    scan::<C>(scans, "CFB encryption", BYTES, |cipher, _, data| {
        decrypt_first(cipher, data);
        cfb::Encryptor::inner_iv_init(cipher, iv)
            .encrypt_blocks(Array::slice_as_chunks_mut(data).0);
    });
    scan::<C>(scans, "CFB encryption of one message", BYTES, |cipher, _, data| {
        decrypt_first(cipher, data);
        cfb::Encryptor::inner_iv_init(cipher, iv).encrypt(data);
    });
    scan::<C>(scans, "CBC encryption", BYTES, |cipher, _, data| {
        // A panic would leave a block of plaintext, which is outside the promise, and here depends on the key.
        BLOCKS_UNTIL_PANIC.set(usize::MAX);
        let blocks = Array::slice_as_chunks_mut(data).0;
        cbc::Decryptor::inner_iv_init(cipher, iv).decrypt_blocks(blocks);
        cbc::Encryptor::inner_iv_init(cipher, iv).encrypt_blocks(blocks);
    });
    scan::<C>(scans, "CBC sectors", SECTORS, |cipher, backend, data| {
        let disk = Disk::new(Cbc::new(cipher).on(backend).unwrap(), Plain64, 512).unwrap();
        disk.decrypt(0, data).unwrap();
        disk.encrypt(0, data).unwrap();
    });
}

fn check_tweaked_modes<C: AnyBlock<BlockSize = U16>>(scans: &mut Scans) {
    scan::<C>(scans, "XTS", BYTES, |cipher, backend, data| {
        let xts = Xts::new(cipher, cipher).on(backend).unwrap();
        xts.encrypt(&[1; 16], data).unwrap();
        xts.decrypt(&[2; 16], data).unwrap();
    });
    scan::<C>(scans, "XTS sectors", SECTORS, |cipher, backend, data| {
        let disk = Disk::new(Xts::new(cipher, cipher).on(backend).unwrap(), Plain64, 512).unwrap();
        disk.encrypt(0, data).unwrap();
    });
    scan::<C>(scans, "an XTS area", SECTORS, |cipher, backend, data| {
        let xts = Xts128::new(cipher, cipher).on(backend).unwrap();
        xts.decrypt_area(data, 512, 0, get_tweak_default);
    });
    scan::<C>(scans, "LRW", SECTORS, |cipher, backend, data| {
        BLOCKS_UNTIL_PANIC.set(BLOCKS_UNTIL_PANIC.get().saturating_add(1));
        let disk = &zeroize_stack_after(|| {
            let mut tweak_key = Array::default();
            cipher.encrypt_block(&mut tweak_key);
            Disk::new(Lrw::new(cipher, &tweak_key.0).on(backend).unwrap(), Benbi, 512).unwrap()
        });
        disk.encrypt(3, data).unwrap();
        disk.decrypt(3, data).unwrap();
    });
}

#[test]
fn ctr() {
    let scans = &mut Scans::default();
    check_counter_mode::<Serpent, flavors::Ctr128BE>(scans);
    check_counter_mode::<Twofish, flavors::Ctr128LE>(scans);
    check_counter_mode::<Idea, flavors::Ctr32LE>(scans);
    check_counter_mode::<Foreign, flavors::Ctr32BE>(scans);
}

#[test]
fn cbc_and_cfb() {
    let scans = &mut Scans::default();
    check_chained_modes::<Serpent>(scans);
    check_chained_modes::<Twofish>(scans);
    check_chained_modes::<Idea>(scans);
    check_chained_modes::<Foreign>(scans);
}

#[test]
fn xts_and_lrw() {
    let scans = &mut Scans::default();
    check_tweaked_modes::<Serpent>(scans);
    check_tweaked_modes::<Twofish>(scans);
    check_tweaked_modes::<Foreign>(scans);
}
