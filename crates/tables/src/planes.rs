//! Look-ups by byte permutations, with no address that depends on an index.
//!
//! Four vectors of words become four *planes*, each with one byte of every word. A plane indexes one
//! table. That table is kept as four tables of bytes, so four look-ups give the planes of its entries,
//! which become four vectors of words again.

use crate::{Combine, Lookup, WordTables};
use cipher_lanes::{
    Aligned, Cpu, Interleaved, Register, Simd, Vector, from_byte_planes, kernel, repeat,
    to_byte_planes, unroll,
};

/// [`WordTables`] as sixteen tables of bytes: one for each byte of the entries of each.
#[derive(Clone)]
pub struct PlaneTables {
    bytes: Aligned<[[[u8; 256]; 4]; 4]>,
}

impl PlaneTables {
    /// Splits tables that are known when the program is built.
    pub const fn of_constant(tables: &WordTables) -> Self {
        let (mut bytes, mut i) = ([[[0; 256]; 4]; 4], 0);
        while i < 4096 {
            let (table, byte, index) = (i / 1024, i / 256 % 4, i % 256);
            bytes[table][byte][index] = tables[table][index].to_le_bytes()[byte];
            i += 1;
        }
        Self { bytes: Aligned(bytes) }
    }

    /// Makes `planes` the split of `tables`, if `cpu` has any use for that.
    #[inline]
    pub fn update(planes: &mut Option<Self>, cpu: Cpu, tables: &WordTables) {
        if cpu.has().byte_permutes {
            split(cpu, planes, tables);
        }
    }
}

kernel! {
    fn split(cpu, planes: &mut Option<PlaneTables>, tables: &WordTables) { widest: split_in_vectors }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn split_in_vectors<S: Simd>(s: S, planes: &mut Option<PlaneTables>, tables: &WordTables) {
    assert!(S::Wide::SEGMENTS == 4, "the order of the words below is for four segments");
    let split = planes.get_or_insert(const { PlaneTables { bytes: Aligned([[[0; _]; _]; _]) } });
    for (planes, table) in split.bytes.0.iter_mut().zip(tables) {
        for first in (0..256).step_by(64) {
            // A plane's segment takes the same segment of each vector, so those must be neighbours.
            let words =
                Register::zip_segments(Interleaved::<S::Wide, 4>::load(s, &table[first..]).0);
            let bytes = to_byte_planes::<_, 0>(words);
            unroll!(for i in 0..4 {
                bytes[i].store(&mut planes[i][first..]);
            });
        }
    }
}

impl<V: Vector> Lookup<Interleaved<V, 4>> for PlaneTables {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn lookup(&self, slot: &Interleaved<V, 4>, function: impl Combine) -> Interleaved<V, 4> {
        // Hidden anew each time, or LLVM copies the tables to the stack before the first round.
        let tables = &core::hint::black_box(self).bytes.0;
        let (indices, mut entries) = (to_byte_planes::<V, 0>(slot.0), repeat::<_, 4>(*slot));
        unroll!(for table in 0..4 {
            let mut planes = indices;
            unroll!(for i in 0..4 {
                planes[i] = indices[3 - table].lookup256(&tables[table][i]);
            });
            entries[table] = Interleaved(from_byte_planes(planes));
        });
        function.combine(entries)
    }
}
