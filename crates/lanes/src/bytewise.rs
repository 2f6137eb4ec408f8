//! Maps of bytes that some backends have instructions for, in a form that runs on all of them.

use crate::Vector;

/// A map of bytes that is linear over GF(2), for [`Vector::linear8`].
#[derive(Clone, Copy)]
pub struct LinearMap {
    /// As GFNI takes it: byte `7 - i` marks the input bits whose sum is output bit `i`.
    pub(crate) rows: u64,
}

impl LinearMap {
    /// From the images of the bytes 1, 2, 4 and so on.
    pub const fn new(images: [u8; 8]) -> Self {
        let (mut rows, mut i) = (0, 0);
        while i < 64 {
            rows |= ((images[i % 8] >> (7 - i / 8) & 1) as u64) << i;
            i += 1;
        }
        Self { rows }
    }
}

pub(crate) fn linear8<V: Vector>(mut x: V, map: LinearMap) -> V {
    let mut sum = x.filled(0);
    for bit in (0..8).rev() {
        let image = map.rows.to_le_bytes().iter().fold(0, |image, row| image << 1 | row >> bit & 1);
        sum ^= x.if_negative8(V::splat8(x.simd(), image));
        x = x.add8(x);
    }
    sum
}

pub(crate) fn mul_gf8<V: Vector>(mut a: V, b: V) -> V {
    let mut sum = a.filled(0);
    for _ in 0..8 {
        sum = sum.add8(sum) ^ sum.if_negative8(V::splat8(a.simd(), 0x1b)) ^ a.if_negative8(b);
        a = a.add8(a);
    }
    sum
}

pub(crate) fn lookup256<V: Vector>(x: V, table: &[u8; 256]) -> V {
    let (s, mut entries) = (x.simd(), x.filled(0));
    let low = x & V::splat8(s, 15);
    for (first, row) in (0..=255).step_by(16).zip(table.chunks(16)) {
        entries ^= V::splat128(s, row).shuffle8(low) & (x ^ low).eq8(V::splat8(s, first));
    }
    entries
}
