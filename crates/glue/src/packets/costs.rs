//! The cost model, which alone decides what runs in lanes.

use cipher_lanes::Cpu;

/// Rough times in cycles, from which a batch chooses its path. They never change the output.
#[derive(Clone, Copy)]
pub struct Costs {
    /// How many lanes there are: a power of two, up to [`MAX_LANES`](super::MAX_LANES). With fewer than
    /// two, every stream runs alone.
    pub lanes: usize,
    /// The most blocks with which a message may take a lane. A cipher that fills the vectors from one
    /// stream is quicker alone on more.
    pub longest: usize,
    /// Getting streams into the lanes, before their first block.
    pub lanes_start: u32,
    /// One block in all the lanes.
    pub lanes_block: u32,
    /// IV set-up of one stream alone.
    pub alone_start: u32,
    /// A call of the single-stream code, apart from its blocks.
    pub alone_call: u32,
    /// A block of one stream alone.
    pub alone_block: u32,
    /// A call and a block in the cipher's kernel for long messages, if it has a second one.
    pub alone_long: Option<[u32; 2]>,
}

/// How far the messages have come, which decides what is still to pay for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Packets, whose streams have not been started.
    Packets,
    /// Pieces, whose streams are running, but not in lanes. A stream serves requests of less than
    /// `buffer` bytes from its own buffer, which is quicker than moving it.
    Pieces { buffer: usize },
    /// Jobs, which are in lanes already.
    Jobs,
}

/// The work that some messages want of the lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub messages: usize,
    pub blocks: usize,
    /// The blocks of the longest message.
    pub longest: usize,
}

impl Load {
    /// Adds up messages of these many blocks, leaving out those with none.
    #[inline(always)]
    pub fn of(blocks: impl Iterator<Item = usize>) -> Self {
        blocks.fold(Self::default(), |load, blocks| Self {
            messages: load.messages + usize::from(blocks > 0),
            blocks: load.blocks + blocks,
            longest: load.longest.max(blocks),
        })
    }
}

/// A cipher's costs on the backend that runs a batch.
#[derive(Clone, Copy)]
pub(super) struct Model {
    pub cpu: Cpu,
    pub costs: Costs,
    pub block_size: usize,
}

impl Model {
    /// How many blocks a message of `len` bytes, whose stream is on `cpu`, wants of a lane. Zero means
    /// that it must run alone.
    #[inline(always)]
    pub fn admit(&self, stage: Stage, cpu: Cpu, len: usize) -> usize {
        let blocks = len.div_ceil(self.block_size);
        let buffered = matches!(stage, Stage::Pieces { buffer } if len < buffer);
        let same_backend = cpu.backend() == self.cpu.backend();
        if same_backend && !buffered && blocks <= self.costs.longest { blocks } else { 0 }
    }

    /// Whether `load` is quicker in lanes than one message after another.
    ///
    /// It takes the blocks to spread evenly over the lanes that have a message. When they do not, the
    /// scheduler asks again before each turn, and lets the last long jobs finish alone.
    #[inline(always)]
    pub fn lanes_are_quicker(&self, stage: Stage, load: Load) -> bool {
        let costs = &self.costs;
        let busy = load.messages.min(costs.lanes) as u64;
        let (messages, blocks) = (load.messages as u64, load.blocks as u64);
        let alone_start = if stage == Stage::Packets { costs.alone_start } else { 0 };
        let lanes_start = if stage == Stage::Jobs { 0 } else { costs.lanes_start };
        let time = |[call, block]: [u32; 2]| {
            messages * u64::from(alone_start + call) + blocks * u64::from(block)
        };
        let short = time([costs.alone_call, costs.alone_block]);
        let alone = costs.alone_long.map_or(short, |long| short.min(time(long)));
        // Both sides are multiplied by `busy`, which spares a division.
        busy > 1
            && busy * u64::from(lanes_start) + blocks * u64::from(costs.lanes_block) < busy * alone
    }
}

/// A wrong choice gives the right bytes, so no other test would notice one.
#[cfg(test)]
mod tests {
    use super::*;

    const COSTS: Costs = Costs {
        lanes: 4,
        longest: 10,
        lanes_start: 70,
        lanes_block: 20,
        alone_start: 13,
        alone_call: 5,
        alone_block: 11,
        alone_long: None,
    };
    const PIECES: Stage = Stage::Pieces { buffer: 64 };

    fn new_model(costs: Costs) -> Model {
        Model { cpu: Cpu::SOFT, costs, block_size: 16 }
    }

    #[test]
    fn a_load_leaves_out_empty_messages() {
        let Load { messages, blocks, longest } = Load::of([3, 0, 7, 1].into_iter());
        assert_eq!((messages, blocks, longest), (3, 11, 7));
    }

    #[test]
    fn a_lane_admits_messages_within_its_limits() {
        let admit = |stage, len| new_model(COSTS).admit(stage, Cpu::SOFT, len);
        assert_eq!([0, 1, 17, 160, 161].map(|len| admit(Stage::Packets, len)), [0, 1, 2, 10, 0]);
        assert_eq!([63, 64, 65].map(|len| admit(PIECES, len)), [0, 4, 5]);
        let other_backend = new_model(COSTS).admit(Stage::Packets, Cpu::best(), 32);
        assert_eq!(other_backend, if Cpu::best().backend() == Cpu::SOFT.backend() { 2 } else { 0 });
    }

    #[test]
    fn the_lanes_win_from_their_break_even_point() {
        // The minimum total block count at which `messages` messages are faster in the multi-buffer kernel.
        let find_break_even = |costs, stage, messages| {
            let is_quicker = |&blocks: &usize| {
                new_model(costs)
                    .lanes_are_quicker(stage, Load { messages, blocks, longest: blocks })
            };
            (0..1000).find(is_quicker)
        };
        // Three packets: 70 + 20 * blocks / 3 < 3 * (13 + 5) + 11 * blocks.
        assert_eq!(find_break_even(COSTS, Stage::Packets, 3), Some(4));
        // Pieces need no IV set-up, and five fill only four lanes: 70 + 5 * blocks < 5 * 5 + 11 * blocks.
        assert_eq!(find_break_even(COSTS, PIECES, 5), Some(8));
        // With two, the times are equal at 60 blocks.
        assert_eq!(find_break_even(COSTS, PIECES, 2), Some(61));
        assert_eq!(find_break_even(COSTS, Stage::Jobs, 2), Some(0));
        assert_eq!(find_break_even(COSTS, Stage::Jobs, 1), None);
    }

    #[test]
    fn a_kernel_for_long_messages_keeps_only_those_out_of_the_lanes() {
        let is_quicker = |alone_long, blocks| {
            new_model(Costs { alone_long, ..COSTS })
                .lanes_are_quicker(Stage::Packets, Load::of([blocks; 3].into_iter()))
        };
        assert!(is_quicker(None, 100) && !is_quicker(Some([100, 5]), 100));
        assert!(is_quicker(Some([100, 5]), 50));
    }
}
