//! Runs one piece of work for the scripts that time, count or trace it.

use anyhow::{Context, Result};
use catalog::{Entry, secrets};
use cipher::{BlockCipherEncrypt, KeyInit};
use cipher_lanes::Backend;
use clap::Parser;
use harness::workload::Job;
use harness::{cycles, sample};
use std::io::Read;
use std::{hint::black_box, time::Duration};

/// A piece of work is CIPHER,BACKEND,WORKLOAD,BYTES. The backend may be `best`, and the workload `bulk`.
#[derive(Parser)]
enum Command {
    /// Print the backends of this processor
    Backends,
    /// Print the seconds and the cycles of one call of each piece, from one race, as CSV
    Time {
        #[arg(long)]
        milliseconds: u64,
        pieces: Vec<String>,
    },
    /// Run a piece this many times, and call `probe_mark` after each
    Repeat { calls: usize, piece: String },
    /// Run all work on every backend, with 64 bytes of standard input as its secrets
    Secrets {
        /// Run a cipher that is known to branch on its secrets instead
        #[arg(long)]
        control: bool,
    },
}

/// A place that a trace can be cut at.
#[inline(never)]
fn probe_mark() {
    black_box("probe_mark");
}

fn prepare(ciphers: &[Entry], piece: &str) -> Result<impl FnMut() + use<>> {
    let [name, backend, workload, len] = piece.split(',').collect::<Vec<_>>()[..] else {
        anyhow::bail!("{piece:?} is not CIPHER,BACKEND,WORKLOAD,BYTES");
    };
    let cipher = ciphers.iter().find(|cipher| cipher.name == name).context("no such cipher")?;
    let backend =
        Backend::available().rfind(|each| backend == "best" || each.to_string() == backend);
    let workload =
        cipher.workloads.iter().find(|each| workload == "bulk" || each.to_string() == workload);
    let mut job: Job = (cipher.job)(
        *workload.context("no such workload")?,
        &cipher.key(),
        Some(backend.context("no such backend")?),
    );
    let len = len.parse()?;
    let mut memory = sample(len + 64);
    let start = memory.as_ptr().align_offset(64);
    Ok(move || job(&mut memory[start..][..len]))
}

fn main() -> Result<()> {
    let ciphers = catalog::ciphers();
    match Command::parse() {
        Command::Backends => Backend::available().for_each(|backend| println!("{backend}")),
        Command::Time { milliseconds, pieces } => {
            let jobs = pieces.iter().map(|piece| prepare(&ciphers, piece).context(piece.clone()));
            let mut jobs = jobs.collect::<Result<Vec<_>>>()?;
            for timing in cycles::race(&mut jobs, Duration::from_millis(milliseconds)) {
                println!("{:e},{}", timing.seconds, timing.cycles);
            }
        }
        Command::Repeat { calls, piece } => {
            let mut job = prepare(&ciphers, &piece)?;
            for _ in 0..calls {
                job();
                probe_mark();
            }
        }
        Command::Secrets { control } => {
            let mut seed = [0; 64];
            std::io::stdin().read_exact(&mut seed)?;
            let secret = |len: usize| seed.repeat(len.div_ceil(64))[..len].to_vec();
            if control {
                let cipher = twofish::Twofish::new_from_slice(&secret(32)).expect("a key");
                cipher.encrypt_block(black_box(&mut Default::default()));
                return Ok(());
            }
            // These differ from another line only in a round count.
            let ciphers =
                ciphers.iter().filter(|cipher| !["Salsa20/8", "Salsa20/20"].contains(&cipher.name));
            for cipher in ciphers {
                Backend::available().for_each(|backend| secrets::exercise(cipher, backend, secret));
            }
        }
    }
    Ok(())
}
