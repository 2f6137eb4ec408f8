//! Table V of Joseph et al.: HC-128 and Salsa20/12, altered to suit vectors, beside the real ciphers.
//!
//! **Nobody has analysed the altered ciphers.** They exist only to be timed, and have no key set-up.
//! The paper does not name its constants, so these are the nearest multiples of eight.

use cipher::{KeyIvInit, StreamCipher, StreamCipherCore};
use cipher_lanes::{
    Cpu, Register, Simd, Vector, Word, align_spills, byte_at, kernel, repeat, transpose32, unroll,
};
use harness::{cycles::race, sample, workload::LONG};
use std::time::Duration;

/// A rotation, which is one shuffle if it is by whole bytes.
#[inline(always)]
fn xor_rotated<V: Vector>(to: V, x: V, bits: u32) -> V {
    if !bits.is_multiple_of(8) {
        return to.xor_rotl32(x, bits);
    }
    let indices = [0, 1, 2, 3].map(|word| (0x0302_0100u32 + word * 0x0404_0404).rotate_left(bits));
    to ^ x.shuffle8(V::splat128(x.simd(), &indices).opaque())
}

/// Six double rounds with the rotations of Salsa20, or with two of them altered.
#[inline(always)]
fn salsa_rounds<W: Word, const ALTERED: bool>(x: &mut [W; 16], mix: impl Fn(W, W, u32) -> W) {
    for _ in 0..6 {
        unroll!(for quarter in 0..8 {
            let first = quarter % 4;
            let word = |i: usize| {
                if quarter < 4 { (5 * first + 4 * i) % 16 } else { 4 * first + (first + i) % 4 }
            };
            unroll!(for i in 0..4 {
                let bits = if ALTERED { [8, 9, 13, 16] } else { [7, 9, 13, 18] }[i];
                x[word(i + 1)] = mix(x[word(i + 1)], x[word(i)].add32(x[word(i + 3)]), bits);
            });
        });
    }
}

fn salsa_model<const ALTERED: bool>(input: &[u32; 16], data: &mut [u8]) {
    for (counter, block) in (0..).zip(data.as_chunks_mut::<64>().0) {
        let mut input = *input;
        input[8] = counter;
        let mut x = input;
        salsa_rounds::<_, ALTERED>(&mut x, u32::xor_rotl32);
        let keystream = (0..16).flat_map(|i| x[i].add32(input[i]).to_le_bytes());
        block.iter_mut().zip(keystream).for_each(|(byte, key)| *byte ^= key);
    }
}

/// A block in each lane, with none of the crate's other tuning.
#[inline(always)]
fn salsa<S: Simd, const ALTERED: bool>(s: S, words: &[u32; 16], data: &mut [u8]) {
    align_spills();
    let (width, mut input) = (S::Wide::BYTES, repeat::<_, 16>(S::Wide::splat32(s, 0)));
    unroll!(for i in 0..16 {
        input[i] = S::Wide::splat32(s, words[i]);
    });
    let counters: [u32; 16] = std::array::from_fn(|lane| (lane % 4 * width / 16 + lane / 4) as u32);
    input[8] = S::Wide::load(s, &counters);
    for batch in data.chunks_exact_mut(16 * width) {
        let mut x = input;
        #[allow(clippy::redundant_closure, reason = "only a closure can be forced inline here")]
        salsa_rounds::<_, ALTERED>(
            &mut x,
            #[inline(always)]
            |to, x, bits| xor_rotated(to, x, bits),
        );
        unroll!(for i in 0..16 {
            x[i] = x[i].add32(input[i]);
        });
        for row in x.as_chunks_mut::<4>().0 {
            *row = transpose32(*row);
        }
        unroll!(for j in 0..4 {
            let vectors = Register::zip_segments([x[j], x[4 + j], x[8 + j], x[12 + j]]);
            unroll!(for i in 0..4 {
                let bytes = &mut batch[(4 * j + i) * width..];
                (vectors[i] ^ S::Wide::load(s, bytes)).store(bytes);
            });
        });
        input[8] = input[8].add32(input[8].filled(width as u32 / 4));
    }
}

/// A table of HC-128, and room for its first word again.
type Table = [u32; 513];

/// The left rotations of the words 4, 511 and 10 steps back, in P and in Q. The first was 3 back.
const HC_ROTATIONS: [[u32; 3]; 2] = [[24, 8, 24], [8, 24, 8]];

fn hc_model(tables: &mut [Table; 2], data: &mut [u8]) {
    for (step, word) in data.as_chunks_mut().0.iter_mut().enumerate() {
        let (q, j) = (step / 512 % 2, step % 512);
        let (back, [a, b, c]) = (|n: usize| tables[q][(j + 512 - n) % 512], HC_ROTATIONS[q]);
        let new = back(0).add32(back(4).rotl32(a) ^ back(511).rotl32(b)).add32(back(10).rotl32(c));
        let [low, _, high, _] = back(12).to_le_bytes().map(usize::from);
        let output = new ^ tables[1 - q][low].add32(tables[1 - q][256 + high]);
        (tables[q][j], *word) = (new, (u32::from_le_bytes(*word) ^ output).to_le_bytes());
    }
}

/// One pass over a table, four steps to a vector.
#[inline(always)]
fn hc_pass<V: Vector, const Q: usize>(s: V::Simd, own: &mut Table, other: &Table, data: &mut [u8]) {
    let ([a, b, c], zero) = (HC_ROTATIONS[Q], V::splat32(s, 0));
    let mut last = [V::load(s, &own[500..]), V::load(s, &own[504..]), V::load(s, &own[508..])];
    for (group, bytes) in data[..2048].as_chunks_mut::<64>().0.iter_mut().enumerate() {
        unroll!(for quarter in 0..4 {
            let j = 16 * group + 4 * quarter;
            let early =
                V::load(s, &own[j..]).add32(xor_rotated(zero, last[0].slide::<8>(last[1]), c));
            let next = xor_rotated(zero, V::load(s, &own[j + 1..]), b);
            last = [last[1], last[2], early.opaque().add32(xor_rotated(next, last[2], a))];
            last[2].store(&mut own[j..]);
            let [mut low, mut high] = [[0; 4]; 2];
            unroll!(for i in 0..4 {
                let index = &own[(j + 500) % 512 + i];
                (low[i], high[i]) = (other[byte_at(index, 0)], other[256 + byte_at(index, 2)]);
            });
            let (bytes, filter) =
                (&mut bytes[16 * quarter..], V::load(s, &low).add32(V::load(s, &high)));
            (V::load(s, bytes) ^ last[2] ^ filter).store(bytes);
        });
        own[512] = own[0];
    }
}

#[inline(always)]
fn hc<S: Simd>(s: S, [p, q]: &mut [Table; 2], data: &mut [u8]) {
    for data in data.as_chunks_mut::<4096>().0 {
        hc_pass::<S::V128, 0>(s, p, q, data);
        hc_pass::<S::V128, 1>(s, q, p, &mut data[2048..]);
    }
}

kernel! {
    fn plain_salsa(cpu, input: &[u32; 16], data: &mut [u8]) { soft: salsa_model::<false>, widest: salsa::<_, false> }
    fn altered_salsa(cpu, input: &[u32; 16], data: &mut [u8]) { soft: salsa_model::<true>, widest: salsa::<_, true> }
    fn altered_hc(cpu, tables: &mut [Table; 2], data: &mut [u8]) { soft: hc_model, simd: hc }
}

fn output(mut job: impl FnMut(&mut [u8])) -> Vec<u8> {
    let mut data = sample(LONG);
    job(&mut data);
    data
}

fn main() {
    let word = |i: usize| (i as u32 + 1).wrapping_mul(0x9e37_79b9).rotate_left(i as u32);
    let (cpu, input) = (Cpu::best(), std::array::from_fn(|i| if i / 2 == 4 { 0 } else { word(i) }));
    let mut tables: [Table; 2] = [0, 1000].map(|first| std::array::from_fn(|i| word(first + i)));
    let real_salsa = || salsa2012_simd::SalsaCore::<cipher::consts::U6>::from_raw_state(input);
    assert!(
        output(|data| plain_salsa(cpu, &input, data))
            == output(|data| real_salsa().apply_keystream_partial(data.into()))
    );
    assert!(
        output(|data| altered_salsa(cpu, &input, data))
            == output(|data| salsa_model::<true>(&input, data))
    );
    assert!(
        output(|data| altered_hc(cpu, &mut { tables }, data))
            == output(|data| hc_model(&mut { tables }, data))
    );

    let mut real_hc = hc128_simd::Hc128::new(&[1; 16].into(), &[2; 16].into());
    type Job<'a> = &'a mut dyn FnMut(&mut [u8]);
    let jobs: [(_, Job); 4] = [
        ("HC-128", &mut |data| real_hc.apply_keystream(data)),
        ("altered HC-128", &mut |data| altered_hc(cpu, &mut tables, data)),
        ("Salsa20/12", &mut |data| plain_salsa(cpu, &input, data)),
        ("altered Salsa20/12", &mut |data| altered_salsa(cpu, &input, data)),
    ];
    let (names, mut jobs): (Vec<_>, Vec<_>) = jobs
        .into_iter()
        .map(|(name, job)| {
            let mut data = sample(LONG);
            (name, move || job(&mut data))
        })
        .unzip();
    for (name, timing) in names.iter().zip(race(&mut jobs, Duration::from_secs(1))) {
        println!("{name},{:.2}", timing.cycles / LONG as f64);
    }
}
