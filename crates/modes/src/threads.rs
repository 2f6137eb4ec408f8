//! Large buffers across the threads of `rayon`.

use crate::Error;
use crate::disk::{Disk, SectorIv, SectorMode};
use cipher::{Array, StreamCipher, StreamCipherError, StreamCipherSeek};
use cipher_glue::Stream;
use cipher_glue::stream::{RandomAccess, Sink};
use rayon::prelude::*;

/// The bytes in one task: a multiple of every sector size, and far more work than waking a thread.
const TASK: usize = 256 << 10;

impl<M: SectorMode + Sync, I: SectorIv<M::BlockSize> + Sync> Disk<M, I> {
    /// [`encrypt`](Self::encrypt) on rayon's threads, from 512 KiB up.
    pub fn par_encrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        self.par_run::<false>(first_sector, data)
    }

    /// [`decrypt`](Self::decrypt) on rayon's threads, from 512 KiB up.
    pub fn par_decrypt(&self, first_sector: u64, data: &mut [u8]) -> Result<(), Error> {
        self.par_run::<true>(first_sector, data)
    }

    fn par_run<const DECRYPT: bool>(
        &self,
        first_sector: u64,
        data: &mut [u8],
    ) -> Result<(), Error> {
        if data.len() < 2 * TASK {
            return self.run::<DECRYPT>(first_sector, data.into());
        }
        self.check(first_sector, data.len())?;
        // CBC encryption runs sectors side by side, so a task has 64 if that leaves no thread idle.
        let sectors_per_thread = data.len() / self.sector_size() / rayon::current_num_threads();
        let sector_count = sectors_per_thread.min(64).max(TASK / self.sector_size());
        data.par_chunks_mut(sector_count * self.sector_size()).enumerate().try_for_each(
            |(i, task)| self.run::<DECRYPT>(first_sector + (i * sector_count) as u64, task.into()),
        )
    }
}

/// Threads for the keystreams that can seek: those of [`ctr`](crate::ctr) and `salsa2012-simd`.
pub trait ParKeystream {
    /// `try_apply_keystream` on rayon's threads, from 512 KiB up, with the same output and position.
    ///
    /// # Errors
    ///
    /// If the keystream would run out. Data and position are then as they were.
    fn par_apply_keystream(&mut self, data: &mut [u8]) -> Result<(), StreamCipherError>;
}

impl<C: RandomAccess + Sync> ParKeystream for Stream<C> {
    #[inline]
    fn par_apply_keystream(&mut self, data: &mut [u8]) -> Result<(), StreamCipherError> {
        if data.len() < 2 * TASK {
            return self.try_apply_keystream(data);
        }
        self.check_remaining(data.len())?;
        let Some(end) = self
            .try_current_pos::<u128>()
            .ok()
            .and_then(|start| start.checked_add(data.len() as u128))
        else {
            return self.try_apply_keystream(data);
        };
        let (head, rest) = data.split_at_mut(self.buffered());
        let (blocks, tail) = Array::slice_as_chunks_mut(rest);
        self.apply_keystream(head);
        let (core, task_len) = (self.get_core(), TASK / C::block_size());
        blocks.par_chunks_mut(task_len).enumerate().for_each(|(i, task)| {
            core.generate_after(i * task_len, Sink::new(task.into(), &mut []));
        });
        self.seek(end - tail.len() as u128);
        self.try_apply_keystream(tail)
    }
}
