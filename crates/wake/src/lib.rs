#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod family;
pub mod legacy;
mod machine;
mod packets;
mod split;
mod table;
mod wiring;

pub use cipher;
pub use cipher_glue::stream::Core;
pub use cipher_glue::{
    Backend, BatchError, InitError, Keyable, Keyed, Packet, Piece, Stream, zeroize_stack_after,
};
pub use family::Wiring;
pub use wiring::{Ofb, Rofb, Wider};

use cipher::consts::{U4, U8, U16};
use cipher_glue::memory::Secret;
use cipher_glue::packets::{Costs, Keystreams, Lanes};
use cipher_glue::stream::{Sink, StreamEngine};
use cipher_glue::stream_cipher;
use cipher_lanes::Cpu;
use core::marker::PhantomData;
use machine::{Machine, be_words};
use packets::Machines;
use table::Shift;

/// WiderWake4+1, as in Clapp's appendix A and Botan 1.10.
pub type WiderWake41 = Stream<WakeCore<Wider<1>>>;
/// WiderWake4+3, reconstructed from the paper's prose, with our own loading of the IV.
pub type WiderWake43 = Stream<WakeCore<Wider<3>>>;
/// Four-stage WAKE-ROFB, reconstructed from the paper's prose, with our own loading of the IV.
pub type WakeRofb4 = Stream<WakeCore<Rofb<4>>>;
/// Five-stage WAKE-ROFB, reconstructed from the paper's prose, with our own loading of the IV.
pub type WakeRofb5 = Stream<WakeCore<Rofb<5>>>;
/// Four-stage WAKE-OFB, with our own loading of the IV.
pub type WakeOfb4 = Stream<WakeCore<Ofb<4>>>;
/// Five-stage WAKE-OFB, reconstructed from the paper's prose, with our own loading of the IV.
pub type WakeOfb5 = Stream<WakeCore<Ofb<5>>>;

/// The block-level core of the cipher with the wiring `W`: a 128-bit key, a 64-bit IV, and
/// big-endian words.
pub struct WakeCore<W: Wiring>(Secret<Engine<W>>);

stream_cipher! {
    impl<W: Wiring> for WakeCore<W> {
        engine: Engine<W>, block_size: U16, buffer: U4, name: W::NAME, lanes: Machines,
        key_size: U16, iv_size: U8,
    }
}

#[doc(hidden)]
pub struct Engine<W>(Machine, PhantomData<W>);

/// The table and the key, for [`Keyed`].
#[derive(Clone)]
#[doc(hidden)]
pub struct Schedule(Machine);

impl<W: Wiring> Engine<W> {
    /// Clapp's resynchronisation (section 10), on registers that hold the key.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn resynchronised(machine: Machine, iv: &[u8]) -> Self {
        let mut core = Self(machine, PhantomData);
        let (Machine { table, registers: r, .. }, [v0, v1]) = (&mut core.0, be_words(iv));
        *r = [r[0] ^ v0, r[1], r[2] ^ v1, r[3], v0, v1, v0];
        for _ in 0..2 * W::STAGES {
            *r = W::step(table, *r);
        }
        core
    }
}

impl<W: Wiring> StreamEngine for Engine<W> {
    type BlockSize = U16;
    type Schedule = Schedule;

    #[inline]
    fn cpu(&self) -> Cpu {
        self.0.cpu
    }

    #[inline]
    fn generate(&mut self, sink: Sink<'_, U16>) {
        W::generate(&mut self.0, sink);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn schedule(cpu: Cpu, key: &[u8]) -> Schedule {
        Schedule(Machine::new(cpu, be_words(key), Shift::Logical, be_words(key)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn start(_: Cpu, schedule: &Schedule, iv: &[u8]) -> Self {
        Self::resynchronised(schedule.0.clone(), iv)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(cpu: Cpu, key: &[u8], iv: &[u8]) -> Self {
        Self::resynchronised(Self::schedule(cpu, key).0, iv)
    }
}

impl<W: Wiring> Lanes<Engine<W>> for Machines {
    #[inline]
    fn costs(_: Cpu) -> Costs {
        Self::costs_of::<W>()
    }

    #[inline]
    fn put(&mut self, lane: usize, core: &Engine<W>) {
        self.set(lane, &core.0);
    }

    #[inline]
    fn get(&self, cpu: Cpu, lane: usize) -> Engine<W> {
        Engine(self.machine(cpu, lane), PhantomData)
    }

    #[inline]
    fn generate(&mut self, _: Cpu, blocks: usize, keystreams: &mut Keystreams) {
        W::interleave(self, blocks, keystreams);
    }
}
