//! The calls on block ciphers that are not among the catalog's workloads.

use super::case::{Case, Lengths};
use super::modes::{our_buffered_cfb, their_buffered_cfb};
use cipher::consts::{U8, U16};
use cipher_glue::OnBackend;
use cipher_lanes::Backend;
use harness::subject::{FromSlices, OurStream, as_blocks};
use harness::{sample, workload::Job};
use roster::replaced::{self, Generator, Visitor};
use roster::{BlockCipher, Work};
use std::hint::black_box;

#[derive(Clone, Copy)]
enum Call {
    EncryptBlock,
    DecryptBlock,
    Clone,
    BufferedCfb { decrypt: bool },
}

pub fn cases() -> Vec<Case> {
    let mut cases = vec![];
    for cipher in roster::ciphers::<Ours>() {
        let (Some(ours), peer_name) = (cipher.work.0, cipher.peer_name) else { continue };
        // Cast6LE replaces no crate.
        let key = sample(cipher.vector.key.len());
        if replaced::visit(peer_name, Theirs { key: &key, call: Call::Clone }).is_none() {
            continue;
        }
        let one_block = || Lengths::Exactly(vec![cipher.iv_len]);
        for (name, call, lengths) in [
            ("encrypt_block", Call::EncryptBlock, one_block()),
            ("decrypt_block", Call::DecryptBlock, one_block()),
            ("clone", Call::Clone, Lengths::Exactly(vec![0])),
            ("buffered cfb encrypt", Call::BufferedCfb { decrypt: false }, Lengths::MultiplesOf(1)),
            ("buffered cfb decrypt", Call::BufferedCfb { decrypt: true }, Lengths::MultiplesOf(1)),
        ] {
            let key = key.clone();
            cases.push(Case::new(cipher.name, name, lengths, move |backend, _| {
                let theirs = replaced::visit(peer_name, Theirs { key: &key, call });
                [
                    ours(backend, &key, call),
                    theirs.and_then(|(_, job)| job).expect("a block cipher"),
                ]
            }));
        }
    }
    cases
}

fn job<C: BlockCipher>(cipher: C, call: Call, buffered_cfb: fn(C, bool) -> Job) -> Job {
    match call {
        Call::EncryptBlock => Box::new(move |data| cipher.encrypt_block(&mut as_blocks(data)[0])),
        Call::DecryptBlock => Box::new(move |data| cipher.decrypt_block(&mut as_blocks(data)[0])),
        Call::Clone => Box::new(move |_| _ = black_box(&cipher.clone())),
        Call::BufferedCfb { decrypt } => buffered_cfb(cipher, decrypt),
    }
}

type MakeJob = fn(Backend, &[u8], Call) -> Job;

/// Makes the jobs of one of our ciphers, if it has blocks.
struct Ours(Option<MakeJob>);

impl Ours {
    fn block<C: BlockCipher + OnBackend>() -> Self {
        Self(Some(|backend, key, call| {
            job(C::new_on(backend, key).expect("a key"), call, our_buffered_cfb)
        }))
    }
}

impl Work for Ours {
    fn stream<C: OurStream>() -> Self {
        Self(None)
    }

    fn block64<C: BlockCipher<BlockSize = U8> + OnBackend>() -> Self {
        Self::block::<C>()
    }

    fn block128<C: BlockCipher<BlockSize = U16> + OnBackend>() -> Self {
        Self::block::<C>()
    }

    fn wake_cfb() -> Self {
        Self(None)
    }
}

/// Makes the job of a replaced cipher, if it has blocks.
struct Theirs<'a> {
    key: &'a [u8],
    call: Call,
}

impl Theirs<'_> {
    fn block<C: BlockCipher>(self) -> Option<Job> {
        Some(job(C::new_from_slice(self.key).expect("a key"), self.call, their_buffered_cfb))
    }
}

impl Visitor for Theirs<'_> {
    type Output = Option<Job>;

    fn stream<C: FromSlices<Init>, Init>(self) -> Option<Job> {
        None
    }

    fn block64<C: BlockCipher<BlockSize = U8>>(self) -> Option<Job> {
        self.block::<C>()
    }

    fn block128<C: BlockCipher<BlockSize = U16>>(self) -> Option<Job> {
        self.block::<C>()
    }

    fn generator<G: Generator>(self) -> Option<Job> {
        None
    }
}
