//! The state of one stream, and its keystream.

use crate::split::{self, SplitTable};
use crate::table::{Mixer, Registers, Shift, Table};
use crate::wiring::Step;
use cipher::consts::U16;
use cipher_glue::bytes::{le_words, put_le_words};
use cipher_glue::memory::{in_place, scrubbed};
use cipher_glue::stream::Sink;
use cipher_lanes::{Cpu, unroll};

/// A table, and the registers that run on it.
#[derive(Clone)]
pub(crate) struct Machine {
    pub(crate) table: Table,
    pub(crate) registers: Registers,
    pub(crate) cpu: Cpu,
}

impl Machine {
    /// The registers begin with the words of `start_key`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn new(cpu: Cpu, table_key: [u32; 4], shift: Shift, [a, b, c, d]: [u32; 4]) -> Self {
        in_place(
            || Self { table: Table::blank(), registers: [a, b, c, d, 0, 0, 0], cpu },
            |machine| machine.table.fill(table_key, shift),
        )
    }

    /// Runs the wiring `W` in output feedback.
    #[inline(always)]
    pub(crate) fn generate<W: Step, const BIG_ENDIAN: bool>(&mut self, sink: Sink<'_, U16>) {
        let Self { table, registers, .. } = self;
        if W::SPLIT_FROM.is_some_and(|least| split::pays(4 * sink.wanted(), least)) {
            SplitTable::with(table, move |split| run::<W, _, BIG_ENDIAN>(split, registers, sink));
        } else {
            scrubbed(|| run::<W, _, BIG_ENDIAN>(table, registers, sink));
        }
    }
}

/// Outputs the last stage's register before each step.
#[inline(always)]
fn run<W: Step, M: Mixer, const BIG_ENDIAN: bool>(
    table: &M,
    registers: &mut Registers,
    sink: Sink<'_, U16>,
) {
    let mut r = M::registers(registers);
    for part in sink.into_runs() {
        for mut block in part {
            unroll!(for i in 0..4 {
                let [word] = le_words(&block.get_in()[4 * i..]);
                put_le_words(&mut block.get_out()[4 * i..], [word ^ W::output::<M, BIG_ENDIAN>(r)]);
                r = W::step(table, r);
            });
        }
    }
    *registers = M::words(r);
}

#[inline]
pub(crate) fn be_words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    le_words(bytes).map(u32::swap_bytes)
}
