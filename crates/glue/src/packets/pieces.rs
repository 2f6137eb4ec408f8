//! A batch of streams that are already running, each under its own key.

use super::costs::{Load, Model, Stage};
use super::scheduler::Scheduler;
use super::{Keystreams, Lanes};
use crate::stream::{Core, EngineCore};
use crate::{BatchError, Stream};
use cipher::StreamCipher;
use cipher::typenum::Unsigned;
use cipher_lanes::{scrubbed, scrubbed_moving};
use core::fmt;

/// A running stream and its next data, for [`Stream::apply_pieces`].
///
/// ```
/// use rabbit_simd::{Piece, Rabbit, cipher::KeyIvInit};
///
/// let mut first = Rabbit::new(&[1; 16].into(), &[0; 8].into());
/// let mut second = Rabbit::new(&[2; 16].into(), &[0; 8].into());
/// let (mut a, mut b) = (vec![0; 1000], vec![0; 700]);
/// Rabbit::apply_pieces(&mut [Piece::new(&mut first, &mut a), Piece::new(&mut second, &mut b)])?;
/// # Ok::<(), rabbit_simd::BatchError>(())
/// ```
pub struct Piece<'a, S> {
    stream: &'a mut S,
    data: &'a mut [u8],
}

impl<'a, S> Piece<'a, S> {
    /// A piece that will be encrypted or decrypted in place.
    #[inline]
    pub fn new(stream: &'a mut S, data: &'a mut [u8]) -> Self {
        Self { stream, data }
    }
}

impl<S> fmt::Debug for Piece<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Piece { ... }")
    }
}

impl<C: Core> Piece<'_, Stream<C>> {
    /// Does the piece in the single-stream code.
    #[inline]
    pub(crate) fn alone(&mut self) {
        self.stream.unchecked_apply_keystream_inout(self.data.into());
    }
}

impl<C: Core> Stream<C> {
    /// Does what `apply_keystream` on each piece would, several streams at a time where that is quicker.
    ///
    /// # Errors
    ///
    /// If a keystream would run out. No piece and no stream has then changed.
    #[inline]
    pub fn apply_pieces(pieces: &mut [Piece<'_, Self>]) -> Result<(), BatchError> {
        let runs_out =
            |piece: &Piece<'_, Self>| piece.stream.check_remaining(piece.data.len()).is_err();
        if let Some(index) = pieces.iter().position(runs_out) {
            return Err(BatchError::EndOfKeystream { index });
        }
        scrubbed(|| C::apply_pieces(pieces));
        Ok(())
    }
}

/// [`Core::apply_pieces`] for a cipher with the lanes `L`.
#[doc(hidden)]
#[inline]
pub fn pieces_in_lanes<C: EngineCore, L: Lanes<C::Engine>>(pieces: &mut [Piece<'_, Stream<C>>]) {
    let Some(cpu) = pieces.first().map(|piece| piece.stream.get_core().cpu()) else { return };
    let model = Model { cpu, costs: L::costs(cpu), block_size: C::block_size() };
    let stage = Stage::Pieces { buffer: C::block_size() * C::BufferBlocks::USIZE };
    let admit = |Piece { stream, data }: &Piece<'_, Stream<C>>| {
        model.admit(stage, stream.get_core().cpu(), data.len().saturating_sub(stream.buffered()))
    };
    let load = Load::of(pieces.iter().map(admit));
    if !model.lanes_are_quicker(stage, load) {
        return pieces.iter_mut().for_each(Piece::alone);
    }
    scrubbed_moving::<C, _>(|| {
        Keystreams::with(model.costs.lanes, load.longest * C::block_size(), |mut keystreams| {
            let mut scheduler = Scheduler::<C, L>::new(model);
            for piece in pieces {
                if admit(piece) == 0 {
                    piece.alone();
                    continue;
                }
                // A lane starts on a whole block, so the stream's buffer is used up first.
                let (head, rest) = piece.data.split_at_mut(piece.stream.buffered());
                piece.stream.unchecked_apply_keystream(head);
                let lane = scheduler.free_lane(&mut keystreams);
                scheduler.lanes.put(lane, piece.stream.get_core().engine());
                scheduler.assign(lane, rest, Some(piece.stream));
            }
            scheduler.finish(&mut keystreams);
        });
    });
}
