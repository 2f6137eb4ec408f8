//! Sosemanuk as its specification reads, with tables and no care for speed.

use super::{Reference, le_words, xor_words};

const SBOXES: [u64; 8] = [
    0x38f1a65bed42709c,
    0xfc27905a1be86d34,
    0x86793cafd1e40b52,
    0x0fb8c963d124a75e,
    0x1f83c0b6254a9e7d,
    0xf52b4a9c03e8d671,
    0x72c5846be91fd3a0,
    0x1df0e82b74ca9356,
];

fn sbox(number: usize, x: &[u32]) -> [u32; 4] {
    let mut y = [0; 4];
    for bit in 0..32 {
        let nibble: u32 = (0..4).map(|i| (x[i] >> bit & 1) << i).sum();
        let entry = (SBOXES[number % 8] >> (60 - 4 * nibble)) as u32;
        (0..4).for_each(|i| y[i] |= (entry >> i & 1) << bit);
    }
    y
}

fn linear([a, b, c, d]: [u32; 4]) -> [u32; 4] {
    let (a, c) = (a.rotate_left(13), c.rotate_left(3));
    let (b, d) = ((b ^ a ^ c).rotate_left(1), (d ^ c ^ a << 3).rotate_left(7));
    [(a ^ b ^ d).rotate_left(5), b, (c ^ d ^ b << 7).rotate_left(22), d]
}

/// Serpent24's state after each round, counted from 1, with the last subkey added to the last.
fn serpent24(key: &[u8], iv: &[u8]) -> Vec<[u32; 4]> {
    let mut w = le_words(&[key, &[1], &[0; 32]].concat()[..32]);
    for i in 0..100 {
        w.push((w[i] ^ w[i + 3] ^ w[i + 5] ^ w[i + 7] ^ 0x9e3779b9 ^ i as u32).rotate_left(11));
    }
    let add_subkey =
        |i: usize, x: [u32; 4]| [0, 1, 2, 3].map(|j| x[j] ^ sbox(35 - i, &w[8 + 4 * i..])[j]);
    let mut y = vec![le_words(iv).try_into().unwrap()];
    (0..24).for_each(|i| y.push(linear(sbox(i, &add_subkey(i, y[i])))));
    y[24] = add_subkey(24, y[24]);
    y
}

/// `byte` times each of four powers of beta.
fn products(byte: u8, exponents: [u32; 4]) -> u32 {
    u32::from_be_bytes(exponents.map(|n| (0..n).fold(byte, |x, _| x << 1 ^ (0xa9 * (x >> 7)))))
}

pub struct Sosemanuk;

impl<Init> Reference<Init> for Sosemanuk {
    fn encrypt(key: &[u8], iv: &[u8], data: &mut [u8]) {
        static TABLES: std::sync::LazyLock<[Vec<u32>; 2]> = std::sync::LazyLock::new(|| {
            [[23, 245, 48, 239], [16, 39, 6, 64]]
                .map(|exponents| (0..=255).map(|byte| products(byte, exponents)).collect())
        });
        let ([mul_alpha, div_alpha], y) = (&*TABLES, serpent24(key, iv));
        let mut s = vec![
            y[24][3], y[24][2], y[24][1], y[24][0], y[18][1], y[18][3], y[12][3], y[12][2],
            y[12][1], y[12][0],
        ];
        let (mut r1, mut r2, mut f) = (y[18][0], y[18][2], vec![]);
        for t in 0..data.len().div_ceil(16) * 4 {
            let chosen = if r1 & 1 == 1 { s[t + 1] ^ s[t + 8] } else { s[t + 1] };
            (r1, r2) = (r2.wrapping_add(chosen), r1.wrapping_mul(0x54655307).rotate_left(7));
            f.push(s[t + 9].wrapping_add(r1) ^ r2);
            let (product, quotient) = (
                s[t] << 8 ^ mul_alpha[s[t] as usize >> 24],
                s[t + 3] >> 8 ^ div_alpha[s[t + 3] as usize & 255],
            );
            s.push(s[t + 9] ^ quotient ^ product);
        }
        let z = f.chunks(4).flat_map(|four| sbox(2, four)).zip(s).map(|(z, s)| z ^ s);
        xor_words(data, z.map(u32::to_le_bytes));
    }
}
