//! A mode or a cipher that is built from a key, used and dropped leaves nothing on the stack.
//!
//! At `opt-level = 3`, LLVM also removes the moves in `unwrap`, in `?` and in upstream's modes. Those are outside
//! the promise, but are how most programs are written, so `cfg(default_level)` checks them too.

use cipher::consts::{U10, U16};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit, KeyIvInit};
use modes_simd::ctr::{Ctr32LE, Ctr64BE, Ctr128BE};
use modes_simd::disk::{Cbc, Ecb, Essiv};
use modes_simd::xts::Xts128;
use modes_simd::{Keyed, Lrw, Xts};
use std::hint::black_box;
use zeroization::{Scans, borrow_ok, get_type_name};
use {blowfish_simd::Blowfish, idea_simd::Idea, serpent_simd::Serpent, twofish_simd::Twofish};

/// Scans `$value` in a function that has no destructor to run, and in one that has. The compiler treats
/// calls that may unwind differently in the two.
macro_rules! check_value {
    ($scans:ident, $name:expr, |$secret:ident| $value:expr) => {
        $scans.check(&$name, |$secret| {
            let mut value = $value;
            black_box(&mut value);
        });
        $scans.check(&format!("{} beside a destructor", $name), |$secret| {
            let buffer = black_box(Vec::<u8>::new());
            let mut value = $value;
            black_box((&mut value, &buffer));
        });
    };
}

fn as_array<'a, T: TryFrom<&'a [u8]>>(bytes: &'a [u8]) -> T {
    bytes.try_into().ok().expect("the array's length")
}

fn check_new<M: KeyIvInit>(scans: &mut Scans) {
    let (name, iv) = (get_type_name::<M>(), &[7; 24][..M::iv_size()]);
    check_value!(scans, format!("{name}::new"), |secret| M::new(
        as_array(&secret[..M::key_size()]),
        as_array(iv)
    ));
}

fn check_mode<M: KeyIvInit>(scans: &mut Scans) {
    check_new::<M>(scans);
    let (name, iv) = (get_type_name::<M>(), &[7; 24][..M::iv_size()]);
    if cfg!(default_level) {
        check_value!(scans, format!("{name}::new_from_slices, unwrapped"), |secret| {
            M::new_from_slices(&secret[..M::key_size()], iv).unwrap()
        });
    }
    for iv in [iv, &iv[1..]] {
        check_value!(scans, format!("{name}::new_from_slices, IV of {}", iv.len()), |secret| {
            M::new_from_slices(&secret[..M::key_size()], iv)
        });
    }
}

fn check_chained_modes<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt>(scans: &mut Scans) {
    check_mode::<modes_simd::cbc::Encryptor<C>>(scans);
    check_mode::<modes_simd::cbc::Decryptor<C>>(scans);
    check_mode::<modes_simd::cfb::Encryptor<C>>(scans);
    check_mode::<modes_simd::cfb::Decryptor<C>>(scans);
    check_mode::<modes_simd::cfb::BufEncryptor<C>>(scans);
    check_mode::<modes_simd::cfb::BufDecryptor<C>>(scans);
}

#[test]
fn modes() {
    let scans = &mut Scans::default();
    check_mode::<Ctr128BE<Twofish>>(scans);
    check_mode::<Ctr32LE<Serpent>>(scans);
    check_mode::<Ctr64BE<Idea>>(scans);
    check_mode::<Ctr64BE<Blowfish>>(scans);
    check_mode::<Ctr64BE<cast5_simd::Cast5>>(scans);
    check_mode::<Ctr128BE<cast6_simd::Cast6>>(scans);
    check_chained_modes::<Twofish>(scans);
    check_chained_modes::<Idea>(scans);
    check_chained_modes::<Blowfish>(scans);
}

/// The patches for `cbc` and `cfb-mode` export the types above. This one has the upstream wrapper.
#[test]
fn patched_ctr() {
    let scans = &mut Scans::default();
    check_mode::<patched_ctr::Ctr128BE<Twofish>>(scans);
    check_mode::<patched_ctr::Ctr32BE<Serpent>>(scans);
    check_mode::<patched_ctr::Ctr64BE<Idea>>(scans);
    check_mode::<patched_ctr::Ctr64LE<Blowfish>>(scans);
}

/// Upstream's `cfb-mode`, and `cbc`'s `new_from_slices`, keep a copy in the caller's frame at any level.
#[test]
#[cfg_attr(not(default_level), ignore = "outside the promise")]
fn upstream_modes() {
    let scans = &mut Scans::default();
    check_mode::<ctr::Ctr128BE<Twofish>>(scans);
    check_mode::<ctr::Ctr64BE<Idea>>(scans);
    check_new::<cbc::Encryptor<Serpent>>(scans);
    check_new::<cbc::Decryptor<Twofish>>(scans);
}

#[test]
fn stream_ciphers() {
    let scans = &mut Scans::default();
    check_mode::<salsa2012_simd::XSalsa20>(scans);
    check_mode::<salsa2012_simd::SalsaCore<U10>>(scans);
    check_mode::<rabbit_simd::Rabbit>(scans);
    check_mode::<rabbit_simd::RabbitCore>(scans);
    check_mode::<hc128_simd::Hc128>(scans);
    check_mode::<sosemanuk_simd::Sosemanuk>(scans);
    check_mode::<wake_simd::WakeOfb5>(scans);
}

fn check_sector_modes<C>(scans: &mut Scans)
where
    C: KeyInit + Clone + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt,
{
    let name = |mode| format!("{mode} over {}", get_type_name::<C>());
    let new = |secret: &[u8]| C::new(as_array(&secret[..C::key_size()]));
    check_value!(scans, name("Xts"), |secret| Xts::<C>::new_from_slice(secret));
    check_value!(scans, name("Xts, bad key"), |secret| Xts::<C>::new_from_slice(&secret[1..]));
    check_value!(scans, name("Xts::new"), |secret| Xts::new(new(secret), new(&secret[32..])));
    check_value!(scans, name("Xts128"), |secret| Xts128::new(new(secret), new(&secret[32..])));
    check_value!(scans, name("Lrw"), |secret| Lrw::<C>::new_from_slice(&secret[..48]));
    check_value!(scans, name("Lrw::new"), |secret| Lrw::new(new(secret), as_array(&secret[48..])));
    check_value!(scans, name("Cbc"), |secret| Cbc::<C>::new_from_slice(&secret[..32]));
    check_value!(scans, name("Cbc::new"), |secret| Cbc::new(new(secret)));
    check_value!(scans, name("Ecb"), |secret| Ecb::<C>::new_from_slice(&secret[..32]));
    check_value!(scans, name("Ecb::new"), |secret| Ecb::new(new(secret)));
    check_value!(scans, name("Essiv"), |secret| Essiv::<C>::new::<sha2::Sha256>(secret));
    check_value!(scans, name("Essiv of a digest"), |secret| Essiv::<C>::from_digest(&secret[..32]));
    check_value!(scans, name("Essiv of a cipher"), |secret| Essiv::from_cipher(new(secret)));
    check_value!(scans, name("Keyed"), |secret| Keyed::<Ctr128BE<C>>::new_from_slice(
        &secret[..32]
    ));
    check_value!(scans, name("Keyed of a cipher"), |secret| {
        Keyed::<Ctr128BE<C>>::from_cipher_on(modes_simd::Backend::Soft, new(secret))
    });
    check_value!(scans, name("Disk"), |secret| {
        modes_simd::disk::Disk::new(Cbc::new(new(secret)), Essiv::from_cipher(new(secret)), 512)
    });
    check_value!(scans, name("Disk, bad sector size"), |secret| {
        modes_simd::disk::Disk::new(Cbc::new(new(secret)), modes_simd::disk::Plain64, 500)
    });
    if cfg!(default_level) {
        scans.check(&name("Disk with `?`"), |secret| {
            let open = || {
                let disk = modes_simd::disk::Disk::new(
                    Xts::<C>::new_from_slice(secret)?,
                    modes_simd::disk::Plain64,
                    512,
                )?;
                disk.encrypt(0, black_box(&mut []))
            };
            open().unwrap();
        });
    }
    scans.check(&name("clones"), |secret| {
        black_box(&borrow_ok(&mut Xts::<C>::new_from_slice(secret)).clone());
        black_box(&borrow_ok(&mut Lrw::<C>::new_from_slice(&secret[..48])).clone());
        black_box(&borrow_ok(&mut Cbc::<C>::new_from_slice(&secret[..32])).clone());
        black_box(&borrow_ok(&mut Ecb::<C>::new_from_slice(&secret[..32])).clone());
        black_box(&borrow_ok(&mut Essiv::<C>::from_digest(&secret[..32])).clone());
    });
}

#[test]
fn sector_modes() {
    let scans = &mut Scans::default();
    check_sector_modes::<Twofish>(scans);
    check_sector_modes::<Serpent>(scans);
}

fn check_cipher_04<C: cipher04::KeyInit + Clone>(scans: &mut Scans) {
    let (name, len) = (get_type_name::<C>(), C::key_size());
    check_value!(scans, format!("{name}::new"), |secret| C::new(secret[..len].into()));
    check_value!(scans, format!("{name} of a slice"), |secret| C::new_from_slice(&secret[..16]));
    check_value!(scans, format!("{name}::clone"), |secret| C::new(secret[..len].into()).clone());
}

#[test]
fn cipher_04() {
    use cipher04::{KeyIvInit, zeroize::Zeroize};

    let scans = &mut Scans::default();
    check_cipher_04::<blowfish04::Blowfish>(scans);
    check_cipher_04::<cast504::Cast5>(scans);
    check_cipher_04::<idea04::Idea>(scans);
    check_cipher_04::<serpent04::Serpent>(scans);
    check_cipher_04::<twofish04::Twofish>(scans);
    check_value!(scans, "Salsa20", |secret| {
        salsa04::Salsa20::new(secret[..32].into(), &[7; 8].into())
    });
    check_value!(scans, "XSalsa20", |secret| {
        salsa04::XSalsa20::new(secret[..32].into(), &[7; 24].into())
    });
    check_value!(scans, "XSalsa20 of slices", |secret| {
        salsa04::XSalsa20::new_from_slices(&secret[..32], &[7; 24])
    });
    scans.check("hsalsa", |secret| {
        black_box(&mut salsa04::hsalsa::<U10>(secret[..32].into(), &[0; 16].into())).zeroize();
    });
}
