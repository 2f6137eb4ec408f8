//! Where the plain disk goes: standard output, or a file that gets its name only once it is whole.

mod file;
mod named;
#[cfg(target_os = "linux")]
mod nameless;
mod system;

pub use system::forbid_core_dumps;

use anyhow::{Context, Result, bail, ensure};
use file::{FileOutput, probe_file_system};
use named::Named;
#[cfg(target_os = "linux")]
use nameless::Nameless;
use std::ffi::OsStr;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

/// Output that is not finished yet. If it is dropped, it leaves no file.
pub trait Output {
    fn writer(&mut self) -> &mut dyn Write;

    /// Makes the output last, and gives a file its name. It never replaces another file.
    fn finish(self: Box<Self>) -> Result<()>;
}

impl Output for io::Stdout {
    fn writer(&mut self) -> &mut dyn Write {
        self
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.flush()?)
    }
}

/// Prepares to write at least `len` bytes to `path`, and fails now if it can tell that this will fail.
pub fn create(path: &Path, len: u64) -> Result<Box<dyn Output>> {
    if path.as_os_str() == "-" {
        ensure!(!io::stdout().is_terminal(), "it is a terminal; pipe or redirect it");
        return Ok(Box::new(io::stdout()));
    }
    let (directory, file_name) = split_new_file_path(path)?;
    #[cfg(target_os = "linux")]
    if probe_file_system::<Nameless>(directory, file_name).is_ok() {
        return Ok(Box::new(FileOutput::<Nameless>::create(directory, path, len)?));
    }
    probe_file_system::<Named>(directory, file_name)
        .context("cannot create, sync and rename a file of that name in its directory")?;
    Ok(Box::new(FileOutput::<Named>::create(directory, path, len)?))
}

/// Checks that `path` names a file that does not exist yet, and returns its directory and its name.
fn split_new_file_path(path: &Path) -> Result<(&Path, &OsStr)> {
    // `file_name` overlooks a final `/` or `/.`, which the system does not.
    let text = path.as_os_str().as_encoded_bytes();
    let file_name = path
        .file_name()
        .filter(|name| text.ends_with(name.as_encoded_bytes()) && !path.is_dir())
        .context("it names a directory, not a file")?;
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    match path.symlink_metadata() {
        Ok(_) => bail!("it already exists"),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        Err(_) => Ok((parent.unwrap_or(Path::new(".")), file_name)),
    }
}
