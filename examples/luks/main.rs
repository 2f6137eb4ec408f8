//! Decrypts a LUKS1 disk image: `cargo run --release --example luks -- IMAGE OUT`.

#[cfg(test)]
#[path = "tests/luks/dm_crypt.rs"]
mod dm_crypt;
mod format;
mod input;
mod output;
mod passphrase;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use format::{Header, SECTOR, Sectors};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use input::{Input, is_stdin};
use passphrase::Passphrase;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Decrypts a LUKS1 disk image. It prompts for the passphrase at a terminal, and otherwise reads it
/// from standard input or --key-file. A file works whether or not its last newline is part of the key.
#[derive(Parser)]
#[command(name = "luks")]
struct Arguments {
    /// The encrypted image: a file, a device, a pipe, or - for standard input
    image: PathBuf,
    /// Where to write the plain disk: a file that does not exist, or - for standard output
    out: PathBuf,
    /// Take the header from this file: a detached header, or a backup
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,
    /// Read the passphrase from this file
    #[arg(long, short = 'd', value_name = "FILE", default_value = "-")]
    key_file: PathBuf,
    /// Treat more PBKDF2 iterations than this as damage. The default is a minute or more of work
    #[arg(long, value_name = "COUNT", default_value_t = 1 << 28)]
    max_iterations: u32,
}

/// How much is read, decrypted and written at a time.
const CHUNK: u64 = 4 << 20;

/// Follows the error for a wrong passphrase. Nothing in a header shows which library wrote it.
const WHIRLPOOL_HINT: &str = "\nnote: the header's hash is Whirlpool, which libgcrypt before 1.6.0 \
    computed incorrectly. If such a version wrote the header, even the correct passphrase fails here; \
    see section 8.3 of the cryptsetup FAQ";

fn open(path: &Path) -> Result<Input> {
    Input::open(path).with_context(|| format!("cannot open {}", path.display()))
}

/// Reads the header, and leaves `image` at the first encrypted sector.
fn read_header(arguments: &Arguments, image: &mut Input) -> Result<Header> {
    let header = match &arguments.header {
        Some(path) => Header::read(&mut open(path)?, arguments.max_iterations),
        None => Header::read(image, arguments.max_iterations),
    };
    let path = arguments.header.as_ref().unwrap_or(&arguments.image).display();
    let header = header.with_context(|| path.to_string())?;
    ensure!(
        header.data_start > 0 || arguments.header.is_some(),
        "{path} is a detached header: give it as --header, and the data as IMAGE"
    );
    image.seek(SeekFrom::Start(header.data_start)).context("cannot seek to the data")?;
    Ok(header)
}

fn unlock(arguments: &Arguments, header: &Header) -> Result<Sectors> {
    let stdin_is_taken =
        is_stdin(&arguments.image) || arguments.header.as_deref().is_some_and(is_stdin);
    let passphrase = Passphrase::read(&arguments.key_file, stdin_is_taken)
        .context("cannot read the passphrase from the terminal or --key-file")?;
    for candidate in passphrase.candidates() {
        if let Some(sectors) = header.unlock(candidate)? {
            return Ok(sectors);
        }
    }
    let hint = if header.uses_whirlpool { WHIRLPOOL_HINT } else { "" };
    bail!("{}{hint}", passphrase.refusal())
}

/// Replaces `chunk` with the next sectors of `image`. Only the last chunk is short.
fn read_chunk(image: &mut Input, chunk: &mut Vec<u8>) -> Result<()> {
    chunk.clear();
    image.take(CHUNK).read_to_end(chunk).context("cannot read the image")?;
    let stray = chunk.len() % SECTOR;
    if stray > 0 {
        eprintln!("warning: ignoring {stray} bytes after the last sector; is the image truncated?");
        chunk.truncate(chunk.len() - stray);
    }
    Ok(())
}

fn run(arguments: &Arguments) -> Result<()> {
    output::forbid_core_dumps().context("cannot forbid core dumps")?;
    let mut image = open(&arguments.image)?;
    let header = read_header(arguments, &mut image)?;
    for damage in &header.damage {
        eprintln!("warning: {damage}");
    }
    let mut chunk = Vec::with_capacity(CHUNK as usize);
    read_chunk(&mut image, &mut chunk)?;
    ensure!(
        !chunk.is_empty(),
        "{} has no sector at byte {}, where the data starts: it is truncated, or only a header",
        arguments.image.display(),
        header.data_start
    );

    let len = image
        .len()
        .map(|len| len.saturating_sub(header.data_start) / SECTOR as u64 * SECTOR as u64);
    let cannot_write = || format!("cannot write to {}", arguments.out.display());
    let mut plain = output::create(&arguments.out, len.unwrap_or(0)).with_context(cannot_write)?;
    let sectors = unlock(arguments, &header)?;

    let style =
        ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}")?;
    let progress =
        ProgressBar::with_draw_target(len, ProgressDrawTarget::stderr()).with_style(style);
    let mut done = 0;
    loop {
        sectors.decrypt(done / SECTOR as u64, &mut chunk)?;
        plain.writer().write_all(&chunk).with_context(cannot_write)?;
        done += chunk.len() as u64;
        progress.set_position(done);
        if chunk.len() < CHUNK as usize {
            return plain.finish().with_context(cannot_write);
        }
        read_chunk(&mut image, &mut chunk)?;
    }
}

fn main() -> ExitCode {
    let Err(error) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    // A reader such as `head` that has seen enough needs no message.
    let kind = error.downcast_ref().map(io::Error::kind);
    if kind != Some(io::ErrorKind::BrokenPipe) {
        eprintln!("error: {error:#}");
    }
    ExitCode::FAILURE
}
