//! The fixed permutations q0 and q1, and their order in the S-boxes (specification, 4.3.2 and 4.3.5).

/// The 4-bit tables t0 to t3 of q0 and of q1, with entry 0 in the top digit.
const T: [[u64; 4]; 2] = [
    [0x817d6f320b59eca4, 0xecb81235f4a6709d, 0xba5e6d90c8f32471, 0xd7f4126e9b3085ca],
    [0x28bdf76e31940ac5, 0x1e2b4c376da5f908, 0x4c75169a0ed82b3f, 0xb951c3de647f208a],
];

/// An S-box is up to five stages of q, with a key byte XORed in after all but the last. A key of
/// `k` 64-bit words skips the first `4 - k`.
pub(crate) const STAGES: usize = 5;

/// Which q each S-box has at each stage.
pub(crate) const ORDER: [[usize; 4]; STAGES] =
    [[1, 0, 0, 1], [1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 1, 1], [1, 0, 1, 0]];

pub(crate) const fn t(q: usize, table: usize, nibble: u8) -> u8 {
    (T[q][table] >> (60 - 4 * nibble)) as u8 & 15
}

/// What comes before each pair of tables.
pub(crate) const fn mix(a: u8, b: u8) -> (u8, u8) {
    (a ^ b, (a ^ (b >> 1 | b << 3) ^ a << 3) & 15)
}

/// For constants only: it is neither fast nor constant-time.
pub(crate) const fn q(q: usize, x: u8) -> u8 {
    let (a, b) = mix(x >> 4, x & 15);
    let (a, b) = mix(t(q, 0, a), t(q, 1, b));
    t(q, 3, b) << 4 | t(q, 2, a)
}

/// The MDS matrix's field is GF(2) modulo x^8 + x^6 + x^5 + x^3 + 1. This is x^8.
pub(crate) const MDS_POLYNOMIAL: u8 = 0x69;
