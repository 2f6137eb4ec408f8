//! CTR under [`Keyed`](crate::Keyed): many streams from one key, and many packets in one batch.

use super::keystream::{State, xor_message};
use super::{CtrCore, CtrFlavor, Flavor};
use crate::backend::Choice;
use crate::batch::{batch_len, with_batch};
use crate::xor::xor_vectors;
use cipher::array::{Array, ArraySize};
use cipher::typenum::Unsigned;
use cipher::{Block, BlockCipherEncrypt, KeyInit};
use cipher_glue::bytes::xor;
use cipher_glue::packets::{Batch, Message};
use cipher_glue::stream::IvCore;
use cipher_lanes::{Cpu, HAS_VECTORS, Simd, Vector, kernel, repeat, unroll};
use core::{marker::PhantomData, ptr};

/// The most packets that share a call of the cipher.
const MOST_PACKETS: usize = if HAS_VECTORS { 64 } else { 8 };

/// A packet that waits for the cipher: its IV, and its data.
type Waiting<'a, N> = Option<(&'a Array<u8, N>, &'a mut [u8])>;

impl<C, F> IvCore for CtrCore<C, F>
where
    C: BlockCipherEncrypt + KeyInit + Clone,
    F: Flavor<C::BlockSize>,
{
    type Schedule = C;

    // As in a stream, the counter takes every value but one.
    const LONGEST_PACKET: u64 = match F::COUNTER_FIELD {
        Some(field) if field.bits < 64 => ((1 << field.bits) - 1) * C::BlockSize::U64,
        _ => u64::MAX,
    };

    #[cfg_attr(not(unoptimised), inline(always))]
    fn schedule(_: Cpu, key: &[u8]) -> Option<C> {
        C::new_from_slice(key).ok()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn start(cpu: Cpu, cipher: &C, iv: &Block<C>) -> Self {
        Self::new_with(cipher.clone(), iv, Choice(Some(cpu)))
    }

    /// Lays the packets' counter blocks end to end, so that short packets still fill the kernel.
    ///
    /// ```text
    /// for each packet:
    ///     if it would fill half a batch: encrypt it alone
    ///     otherwise:
    ///         if its key is not that of the waiting packets, or it does not fit with them: flush
    ///         let it wait
    /// flush
    /// ```
    fn apply_packets(mut batch: impl Batch<Self>) {
        let mut messages = batch.messages().peekable();
        let Some(&Message { cpu, schedule: mut key, .. }) = messages.peek() else { return };
        let capacity = batch_len::<C::BlockSize>(cpu);
        let mut waiting = [const { None }; MOST_PACKETS];
        let (mut count, mut blocks) = (0, 0);
        for Message { schedule: cipher, iv, data, .. } in messages {
            let iv = iv.try_into().expect("the IV's length is checked");
            let needed = data.len().div_ceil(C::block_size());
            if needed > capacity / 2 {
                alone::<C, F>(cpu, cipher, iv, data);
                continue;
            }
            if count >= MOST_PACKETS || blocks + needed > capacity || !ptr::eq(key, cipher) {
                flush::<C, F>(cpu, key, &mut waiting[..count], blocks);
                (key, count, blocks) = (cipher, 0, 0);
            }
            waiting[count] = Some((iv, data));
            (count, blocks) = (count + 1, blocks + needed);
        }
        flush::<C, F>(cpu, key, &mut waiting[..count], blocks);
    }
}

#[inline(never)]
fn alone<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>>(
    cpu: Cpu,
    cipher: &C,
    iv: &Block<C>,
    data: &mut [u8],
) {
    let mut state = State::<_, F>::new(F::from_nonce(iv), Choice(Some(cpu)));
    xor_message(cipher, &mut state, data.into());
}

/// Encrypts `packets`, which need `blocks` blocks of keystream in all, in one call of the cipher.
/// Each packet's keystream starts on a new block.
#[inline(never)]
fn flush<C: BlockCipherEncrypt, F: CtrFlavor<C::BlockSize>>(
    cpu: Cpu,
    cipher: &C,
    packets: &mut [Waiting<'_, C::BlockSize>],
    blocks: usize,
) {
    with_batch(cpu, blocks, |keystream| {
        write_counters(cpu, PhantomData::<F>, packets, keystream);
        cipher.encrypt_blocks(keystream);
        xor_packets(cpu, packets, keystream);
    });
}

kernel! {
    /// Fills `blocks` with each packet's counter blocks in turn.
    fn write_counters<N: ArraySize, F: CtrFlavor<N>>(
        cpu,
        flavor: PhantomData<F>,
        packets: &[Waiting<'_, N>],
        blocks: &mut [Array<u8, N>],
    ) {
        soft: count_packets, widest: count_packets_in_vectors
    }

    /// XORs each packet with its blocks of `keystream`.
    fn xor_packets<N: ArraySize>(cpu, packets: &mut [Waiting<'_, N>], keystream: &[Array<u8, N>]) {
        soft: xor_one_by_one, widest: xor_in_vectors
    }
}

/// The compiler turns this into the backend's vector code where that helps.
#[inline(always)]
fn count_packets_in_vectors<S: Simd, N: ArraySize, F: CtrFlavor<N>>(
    _: S,
    flavor: PhantomData<F>,
    packets: &[Waiting<'_, N>],
    blocks: &mut [Array<u8, N>],
) {
    count_packets(flavor, packets, blocks);
}

#[inline(always)]
fn count_packets<N: ArraySize, F: CtrFlavor<N>>(
    _: PhantomData<F>,
    packets: &[Waiting<'_, N>],
    mut blocks: &mut [Array<u8, N>],
) {
    for packet in packets {
        let Some((iv, data)) = packet else { continue };
        let (mut counter, needed) = (F::from_nonce(iv), data.len().div_ceil(N::USIZE));
        // A fixed count needs no loop. The next packet overwrites what this one does not need.
        let fixed = 64usize.div_ceil(N::USIZE);
        if needed <= fixed && blocks.len() >= fixed {
            blocks[..fixed].iter_mut().for_each(|block| *block = F::next_block(&mut counter));
        } else {
            blocks[..needed].iter_mut().for_each(|block| *block = F::next_block(&mut counter));
        }
        blocks = &mut blocks[needed..];
    }
}

#[inline(always)]
fn xor_one_by_one<N: ArraySize>(packets: &mut [Waiting<'_, N>], mut keystream: &[Array<u8, N>]) {
    for (_, data) in packets.iter_mut().flatten() {
        xor((&mut **data).into(), Array::slice_as_flattened(keystream));
        keystream = &keystream[data.len().div_ceil(N::USIZE)..];
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn xor_in_vectors<S: Simd, N: ArraySize>(
    s: S,
    packets: &mut [Waiting<'_, N>],
    mut keystream: &[Array<u8, N>],
) {
    for packet in packets {
        let Some((_, data)) = packet else { continue };
        let (len, data) = (data.len(), &mut **data);
        let own;
        (own, keystream) = keystream.split_at(len.div_ceil(N::USIZE));
        let own = &Array::slice_as_flattened(own)[..len];
        if !(16..=64).contains(&len) {
            xor_vectors(s, data.into(), own);
            continue;
        }
        // Four vectors cover any such length with no branch. They overlap, which is harmless when
        // all are read before any is written.
        let starts = [0, 16.min(len - 16), 32.min(len - 16), len - 16];
        let mut sums: [_; 4] = repeat(S::V128::splat32(s, 0));
        unroll!(for i in 0..4 {
            sums[i] = S::V128::load(s, &data[starts[i]..]) ^ S::V128::load(s, &own[starts[i]..]);
        });
        unroll!(for i in 0..4 {
            sums[i].store(&mut data[starts[i]..]);
        });
    }
}
