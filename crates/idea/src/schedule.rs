//! The key schedule.

use cipher_lanes::unroll;

pub(crate) const ROUNDS: usize = 8;

/// Z1 to Z6 of each round, then Z1 to Z4 of the output transformation, and padding to whole vectors.
pub(crate) type Subkeys = [u16; 56];

/// The key's eight words, over and over, with the key rotated by 25 bits each time.
#[inline]
pub(crate) fn encryption(key: &[u8; 16]) -> Subkeys {
    let (mut key, mut subkeys) = (u128::from_be_bytes(*key), [0; _]);
    for words in subkeys.as_chunks_mut::<8>().0 {
        unroll!(for i in 0..8 {
            words[i] = (key >> (112 - 16 * i)) as u16;
        });
        key = key.rotate_left(25);
    }
    subkeys
}

/// Z1 and Z4 of each round: the subkeys that decryption needs inverted.
#[inline]
pub(crate) fn factors(encrypt: &Subkeys) -> [u16; 2 * (ROUNDS + 1)] {
    core::array::from_fn(|i| encrypt[3 * i])
}

/// The subkeys with which the same rounds decrypt, given the inverses of the [`factors`].
#[inline]
pub(crate) fn decryption(encrypt: &Subkeys, inverses: &[u16]) -> Subkeys {
    let (rounds, mut subkeys) = (encrypt.as_chunks::<6>().0, [0; _]);
    for (round, z) in subkeys.as_chunks_mut().0.iter_mut().enumerate() {
        let undone = ROUNDS - round;
        let ([_, z2, z3, ..], [.., z5, z6]) = (rounds[undone], rounds[undone.saturating_sub(1)]);
        // Between two rounds the middle words have changed places.
        let (z2, z3) = if round % ROUNDS == 0 { (z2, z3) } else { (z3, z2) };
        *z = [
            inverses[2 * undone],
            z2.wrapping_neg(),
            z3.wrapping_neg(),
            inverses[2 * undone + 1],
            z5,
            z6,
        ];
    }
    subkeys
}
