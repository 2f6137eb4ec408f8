//! The WAKE family as equations. The table routine is in the form of Clapp's appendix A.

use super::{Reference, le_words, xor_words};

pub struct Table(Vec<u32>);

impl Table {
    pub fn new(key: &[u32], arithmetic_shift: bool) -> Self {
        let constants = [
            0x726a8f3b, 0xe69a3b5c, 0xd3c71fe5, 0xab3c73d2, 0x4d3a8eb3, 0x0396d6e8, 0x3d4c2f7a,
            0x9ee27cf3,
        ];
        let mut t = key[..4].to_vec();
        for p in 4..256 {
            let x = t[p - 4].wrapping_add(t[p - 1]);
            t.push(
                if arithmetic_shift { (x as i32 >> 3) as u32 } else { x >> 3 }
                    ^ constants[x as usize & 7],
            );
        }
        (0..23).for_each(|p| t[p] = t[p].wrapping_add(t[p + 89]));
        let (mut x, z) = (t[33], (t[59] | 0x01000001) & 0xff7fffff);
        for entry in &mut t {
            x = (x & 0xff7fffff).wrapping_add(z);
            *entry = (*entry & 0xffffff) ^ x;
        }
        let (mut x, first) = ((t[x as usize & 255] ^ x) as usize & 255, t[0]);
        t[0] = t[x];
        for p in 1..256 {
            t[x] = t[p];
            x = (t[p ^ x] as usize ^ x) & 255;
            t[p] = t[x];
        }
        t[x] = first;
        Self(t)
    }

    fn m(&self, x: u32, y: u32) -> u32 {
        x.wrapping_add(y) >> 8 ^ self.0[x.wrapping_add(y) as usize & 255]
    }

    fn chain(&self, r: &[u32], feedback: u32) -> Vec<u32> {
        r.iter()
            .scan(feedback, |y, &x| {
                Some(*{
                    *y = self.m(x, *y);
                    y
                })
            })
            .collect()
    }

    /// The keystream from the registers `r`, whose number picks the variant.
    pub fn keystream(&self, wiring: char, mut r: Vec<u32>) -> impl Iterator<Item = u32> {
        std::iter::repeat_with(move || {
            let (m, last) = (|a: usize, b: usize| self.m(r[a], r[b]), r.len() - 1);
            let output = r[if wiring == 'W' { 3 } else { last }];
            r = match (wiring, r.len()) {
                ('O', _) => self.chain(&r, output),
                ('R', _) => [self.m(r[0], m(last, last - 1))]
                    .into_iter()
                    .chain((1..=last).map(|i| m(i, i - 1)))
                    .collect(),
                (_, 5) => vec![m(4, 3), m(1, 0), m(2, 1), m(3, 2), r[0]],
                _ => vec![m(4, 3), m(5, 0), m(6, 1), m(3, 2), r[0], r[1], r[2]],
            };
            output
        })
    }
}

fn be_words(bytes: &[u8]) -> Vec<u32> {
    le_words(bytes).into_iter().map(u32::swap_bytes).collect()
}

/// `WIRING` is the first letter of OFB, ROFB or Wider.
pub struct Resynchronised<const WIRING: char, const REGISTERS: usize>;

impl<const WIRING: char, const REGISTERS: usize, Init> Reference<Init>
    for Resynchronised<WIRING, REGISTERS>
{
    fn encrypt(key: &[u8], iv: &[u8], data: &mut [u8]) {
        let (k, v) = (be_words(key), be_words(iv));
        let r = [k[0] ^ v[0], k[1], k[2] ^ v[1], k[3], v[0], v[1], v[0]][..REGISTERS].to_vec();
        let discarded = if WIRING == 'W' { 8 } else { 2 * REGISTERS };
        xor_words(
            data,
            Table::new(&k, false).keystream(WIRING, r).skip(discarded).map(u32::to_be_bytes),
        );
    }
}

pub struct LegacyOfb<const BIG_ENDIAN: bool>;

impl<const BIG_ENDIAN: bool, Init> Reference<Init> for LegacyOfb<BIG_ENDIAN> {
    fn encrypt(key: &[u8], _: &[u8], data: &mut [u8]) {
        let (k, bytes) =
            (be_words(key), if BIG_ENDIAN { u32::to_be_bytes } else { u32::to_le_bytes });
        xor_words(data, Table::new(&k[4..], true).keystream('O', k[..4].to_vec()).map(bytes));
    }
}

pub fn encrypt_cfb(key: &[u8], data: &mut [u8]) {
    let mut r = le_words(&key[..16]);
    let table = Table::new(&r, false);
    for word in data.chunks_mut(4) {
        xor_words(word, [r[3].to_le_bytes()].into_iter());
        r = table.chain(&r, le_words(&[word, &[0; 3][..]].concat())[0]);
    }
}
