//! WAKE-OFB as in Crypto++.

use crate::family::Member;
use crate::machine::{Machine, be_words};
use crate::packets::Machines;
use crate::table::Shift;
use crate::wiring::Ofb;
use cipher::consts::{U4, U16, U32};
use cipher_glue::memory::{Secret, scrubbed};
use cipher_glue::packets::{Costs, Keystreams, Lanes};
use cipher_glue::stream::{Sink, StreamEngine};
use cipher_glue::{Stream, stream_cipher};
use cipher_lanes::Cpu;

/// Crypto++'s `WAKE-OFB-BE`. The 32-byte key is the start key and then the table key.
pub type WakeOfb = Stream<WakeOfbCore<true>>;

/// Crypto++'s `WAKE-OFB-LE`: [`WakeOfb`] with little-endian data. The key's words stay big-endian.
pub type WakeOfbLe = Stream<WakeOfbCore<false>>;

/// The block-level core of [`WakeOfb`] and [`WakeOfbLe`].
pub struct WakeOfbCore<const BIG_ENDIAN: bool>(Secret<Engine<BIG_ENDIAN>>);

stream_cipher! {
    impl for WakeOfbCore<true> {
        engine: Engine<true>, block_size: U16, buffer: U4, name: "WakeOfb", lanes: Machines, key_size: U32,
    }
}

stream_cipher! {
    impl for WakeOfbCore<false> {
        engine: Engine<false>, block_size: U16, buffer: U4, name: "WakeOfbLe", lanes: Machines, key_size: U32,
    }
}

pub struct Engine<const BIG_ENDIAN: bool>(Machine);

fn generate_little_endian(machine: &mut Machine, sink: Sink<'_, U16>) {
    machine.generate::<Ofb<4>, false>(sink);
}

impl<const BIG_ENDIAN: bool> StreamEngine for Engine<BIG_ENDIAN> {
    type BlockSize = U16;
    /// With no IV there is nothing to share, so the schedule is only the key.
    type Schedule = [u8; 32];

    #[cfg_attr(not(unoptimised), inline(always))]
    fn schedule(_: Cpu, key: &[u8]) -> [u8; 32] {
        key.try_into().expect("the key's length is checked")
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn start(cpu: Cpu, key: &[u8; 32], _: &[u8]) -> Self {
        Self(Machine::new(cpu, be_words(&key[16..]), Shift::Arithmetic, be_words(key)))
    }

    #[inline]
    fn cpu(&self) -> Cpu {
        self.0.cpu
    }

    #[inline]
    fn generate(&mut self, sink: Sink<'_, U16>) {
        if BIG_ENDIAN {
            Ofb::<4>::generate(&mut self.0, sink);
        } else {
            generate_little_endian(&mut self.0, sink);
        }
    }
}

fn interleave_little_endian(machines: &mut Machines, blocks: usize, keystreams: &mut Keystreams) {
    scrubbed(|| machines.run::<Ofb<4>, false>(blocks, keystreams));
}

impl<const BIG_ENDIAN: bool> Lanes<Engine<BIG_ENDIAN>> for Machines {
    #[inline]
    fn costs(_: Cpu) -> Costs {
        Self::costs_of::<Ofb<4>>()
    }

    #[inline]
    fn put(&mut self, lane: usize, core: &Engine<BIG_ENDIAN>) {
        self.set(lane, &core.0);
    }

    #[inline]
    fn get(&self, cpu: Cpu, lane: usize) -> Engine<BIG_ENDIAN> {
        Engine(self.machine(cpu, lane))
    }

    #[inline]
    fn generate(&mut self, _: Cpu, blocks: usize, keystreams: &mut Keystreams) {
        (if BIG_ENDIAN { Ofb::<4>::interleave } else { interleave_little_endian })(
            self, blocks, keystreams,
        );
    }
}
