//! Keeps the lanes busy with jobs of different lengths.
//!
//! ```text
//! for each job of the batch:
//!     while no lane is free: run a turn
//!     put the job in a free lane
//! while a lane is busy: run a turn
//!
//! a turn:
//!     if the jobs would be quicker alone: finish each alone, and stop
//!     make keystream in all lanes, until the shortest job ends or the room is full
//!     XOR it into each job's data
//!     free the lanes of the jobs that have ended
//! ```

use super::costs::{Load, Model, Stage};
use super::{Keystreams, Lanes, MAX_LANES};
use crate::Stream;
use crate::stream::EngineCore;
use cipher::StreamCipher;
use cipher_lanes::{prefetch, scrubbed_moving};
use core::mem;

/// The lanes, and the job in each.
pub(super) struct Scheduler<'a, C: EngineCore, L> {
    model: Model,
    pub lanes: L,
    /// What is left of each job's data. An empty one marks a free lane.
    data: [&'a mut [u8]; MAX_LANES],
    /// The stream that each job goes back to when it ends. A packet has none.
    streams: [Option<&'a mut Stream<C>>; MAX_LANES],
}

impl<'a, C: EngineCore, L: Lanes<C::Engine>> Scheduler<'a, C, L> {
    #[inline]
    pub fn new(model: Model) -> Self {
        Self { model, lanes: L::default(), data: Default::default(), streams: Default::default() }
    }

    /// Whether all lanes are free.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.data.iter().all(|data| data.is_empty())
    }

    /// Runs turns until a lane is free, and returns that lane.
    #[inline]
    pub fn free_lane(&mut self, keystreams: &mut Keystreams) -> usize {
        loop {
            match self.data[..self.model.costs.lanes].iter().position(|data| data.is_empty()) {
                Some(lane) => return lane,
                None => self.turn(keystreams),
            }
        }
    }

    /// Gives a free lane a job. The caller has put the job's stream in [`lanes`](Self::lanes).
    #[inline]
    pub fn assign(&mut self, lane: usize, data: &'a mut [u8], stream: Option<&'a mut Stream<C>>) {
        (self.data[lane], self.streams[lane]) = (data, stream);
    }

    /// Runs turns until every job has ended.
    #[inline]
    pub fn finish(&mut self, keystreams: &mut Keystreams) {
        while !self.is_idle() {
            self.turn(keystreams);
        }
    }

    #[inline(never)]
    fn turn(&mut self, keystreams: &mut Keystreams) {
        scrubbed_moving::<C, _>(|| self.make_turn(keystreams));
    }

    #[inline(always)]
    fn make_turn(&mut self, keystreams: &mut Keystreams) {
        let (cpu, size, width) = (self.model.cpu, C::block_size(), self.model.costs.lanes);
        let wanted = || self.data[..width].iter().map(|data| data.len().div_ceil(size));
        if !self.model.lanes_are_quicker(Stage::Jobs, Load::of(wanted())) {
            return (0..width).for_each(|lane| self.finish_alone(lane));
        }
        let blocks =
            wanted().filter(|&blocks| blocks > 0).fold(keystreams.capacity() / size, usize::min);
        let len = blocks * size;

        // The processor cannot foresee so many interleaved runs of addresses.
        for data in &self.data[..width] {
            data.iter().take(len).step_by(64).for_each(prefetch);
        }
        self.lanes.generate(cpu, blocks, keystreams);
        keystreams.apply(cpu, &mut self.data[..width], len);

        for lane in 0..width {
            let data = mem::take(&mut self.data[lane]);
            if data.len() > len {
                self.data[lane] = &mut data[len..];
            } else if let Some(stream) = self.streams[lane].take() {
                let unused = match len - data.len() {
                    0 => &[],
                    bytes => &keystreams.at(lane, data.len())[..bytes],
                };
                stream.resume(C::from_engine(self.lanes.get(cpu, lane)), unused);
            }
        }
    }

    /// Takes a lane's job out, if it has one, and does the rest of it in the single-stream code.
    #[inline(always)]
    fn finish_alone(&mut self, lane: usize) {
        let data = mem::take(&mut self.data[lane]);
        if data.is_empty() {
            return;
        }
        let core = C::from_engine(self.lanes.get(self.model.cpu, lane));
        match self.streams[lane].take() {
            Some(stream) => {
                stream.resume(core, &[]);
                stream.unchecked_apply_keystream(data);
            }
            None => Stream::wrap_core(core).unchecked_apply_keystream(data),
        }
    }
}
