//! The calls of `modes-simd` that no benchmark times, for the checks of timing and of the stack.

use crate::modes::{SECTOR, WholeCounter, on};
use crate::subject::{AnyBlock, as_blocks};
use cipher::consts::U16;
use cipher::{
    Block, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, StreamCipher, StreamCipherCore,
    StreamCipherCoreWrapper, StreamCipherSeek,
};
use modes_simd::disk::{Disk, Ecb, Null, Plain64};
use modes_simd::xts::{Xts128, get_tweak_default};
use modes_simd::{Backend, Keyed, Lrw, Packet, Stream, Xts, cbc, cfb};
use roster::Job;

/// One block, a partial block, and a batch with a partial block. The job's data is longer than each.
const LENGTHS: [usize; 3] = [16, 21, 333];

/// CTR, CBC, CFB and ECB.
pub fn chained_job<C: AnyBlock>(backend: Backend, cipher: C, iv: Block<C>) -> Job {
    let keyed = Keyed::<Stream<WholeCounter<C>>>::from_cipher_on(backend, cipher.clone())
        .expect("a backend");
    Box::new(move |data| {
        let (cipher, iv) = (&cipher, &iv);
        Disk::new(Ecb::new(cipher), Null, SECTOR).unwrap().decrypt(0, data).unwrap();
        for len in LENGTHS {
            let data = &mut data[..len];
            let core = || on(backend, WholeCounter::inner_iv_init(cipher, iv));
            // This is the type that the patch for `ctr` exports.
            StreamCipherCoreWrapper::from_core(core()).apply_keystream(data);
            core().apply_keystream_partial(data.into());
            Stream::from_core(core()).seek(len);
            Keyed::apply_mixed(&mut [(&keyed, Packet::new(iv, data))]).unwrap();

            cfb::Encryptor::inner_iv_init(cipher, iv).encrypt(data);
            cfb::BufEncryptor::inner_iv_init(cipher, iv).encrypt(data);
            on(backend, cfb::Decryptor::inner_iv_init(cipher, iv)).decrypt(data);

            let blocks = as_blocks(&mut data[..len / 16 * 16]);
            cbc::Encryptor::inner_iv_init(cipher, iv).encrypt_blocks(blocks);
            on(backend, cbc::Decryptor::inner_iv_init(cipher, iv)).decrypt_blocks(blocks);
        }
    })
}

/// Extends `job` with XTS and LRW. Their tweak and tweak key come from the data, and so are secret.
pub fn add_tweaked_calls<C: AnyBlock<BlockSize = U16>>(
    mut job: Job,
    backend: Backend,
    cipher: C,
) -> Job {
    Box::new(move |data| {
        job(data);
        let tweak = *data.first_chunk().unwrap();
        let xts = on(backend, Xts::new(&cipher, &cipher));
        let xts128 = on(backend, Xts128::new(&cipher, &cipher));
        let lrw = on(backend, Lrw::new(&cipher, &tweak));
        for len in LENGTHS {
            xts.encrypt(&tweak, &mut data[..len]).unwrap();
            xts.decrypt(&tweak, &mut data[..len]).unwrap();
            lrw.decrypt(14, &mut data[..len / 16 * 16]).unwrap();
        }
        for sector_size in [SECTOR, 500] {
            xts128.encrypt_area(data, sector_size, 3, get_tweak_default);
            xts128.decrypt_area(data, sector_size, 3, get_tweak_default);
        }
        Disk::new(xts, Plain64, SECTOR).unwrap().decrypt(0, data).unwrap();
    })
}
