//! Output to a file, which is written as a temporary file and gets its name once it is complete.

use super::{Output, system};
use anyhow::{Context, Result};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A file that is deleted unless it is published.
pub trait TemporaryFile: Sized {
    fn create(directory: &Path) -> io::Result<Self>;

    fn as_file_mut(&mut self) -> &mut File;

    /// Gives the file the path `destination`, in the same directory. Fails if `destination` exists.
    fn publish(self, destination: &Path) -> io::Result<()>;
}

/// Takes an empty `T` through every step of finishing an output called `file_name`, and deletes it.
/// An error here is one that the real output would meet only after the whole disk was decrypted.
pub fn probe_file_system<T: TemporaryFile>(directory: &Path, file_name: &OsStr) -> io::Result<()> {
    let publish_with_suffix = |suffix: &OsStr| {
        let mut builder = tempfile::Builder::new();
        builder.prefix("luks-probe-").suffix(suffix);
        builder.make_in(directory, |path| sync_and_publish(T::create(directory)?, path)).map(drop)
    };
    // The probe's name ends in `file_name`, as some file systems forbid characters such as `:`.
    match publish_with_suffix(file_name) {
        // The prefix may have made a valid name too long, so try its punctuation alone.
        Err(error) if error.kind() == ErrorKind::InvalidFilename => {
            let punctuation = (b'!'..=b'~').filter(|byte| {
                byte.is_ascii_punctuation() && file_name.as_encoded_bytes().contains(byte)
            });
            publish_with_suffix((String::from_iter(punctuation.map(char::from)) + "0").as_ref())
        }
        result => result,
    }?;
    system::sync_directory(directory)
}

fn sync_and_publish(mut temporary: impl TemporaryFile, destination: &Path) -> io::Result<()> {
    temporary.as_file_mut().sync_all()?;
    temporary.publish(destination)
}

pub struct FileOutput<T> {
    temporary: T,
    directory: PathBuf,
    destination: PathBuf,
}

impl<T: TemporaryFile> FileOutput<T> {
    /// Prepares to write `len` bytes to `destination`, whose parent is `directory`.
    pub fn create(directory: &Path, destination: &Path, len: u64) -> io::Result<Self> {
        let mut temporary = T::create(directory)?;
        system::reserve(temporary.as_file_mut(), len)?;
        Ok(Self { temporary, directory: directory.into(), destination: destination.into() })
    }
}

impl<T: TemporaryFile> Output for FileOutput<T> {
    fn writer(&mut self) -> &mut dyn Write {
        self.temporary.as_file_mut()
    }

    fn finish(self: Box<Self>) -> Result<()> {
        sync_and_publish(self.temporary, &self.destination)?;
        system::sync_directory(&self.directory)
            .context("the file is complete, but its directory could not be synced")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::named::Named;

    /// Refuses a name that is too long or has a colon, as exFAT does.
    struct NoColons(Named);

    impl TemporaryFile for NoColons {
        fn create(directory: &Path) -> io::Result<Self> {
            Named::create(directory).map(Self)
        }

        fn as_file_mut(&mut self) -> &mut File {
            self.0.as_file_mut()
        }

        fn publish(self, destination: &Path) -> io::Result<()> {
            match destination.file_name().unwrap().as_encoded_bytes() {
                name if name.len() > 255 => Err(ErrorKind::InvalidFilename.into()),
                name if name.contains(&b':') => Err(ErrorKind::InvalidInput.into()),
                _ => self.0.publish(destination),
            }
        }
    }

    #[test]
    fn the_probe_detects_a_forbidden_name_and_leaves_no_file() {
        let directory = tempfile::tempdir().unwrap();
        let run_probe = |name: &str| probe_file_system::<NoColons>(directory.path(), name.as_ref());
        for stem in ["disk", &"n".repeat(245)] {
            run_probe(&format!("{stem}-12.30.img")).unwrap();
            let error = run_probe(&format!("{stem}-12:30.img")).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidInput);
        }
        assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 0);
    }
}
