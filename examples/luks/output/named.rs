//! A temporary file beside the output, for macOS, Windows, FAT, NFS and others without nameless files.
//! Its name is not hidden, so that the user sees it if a power cut leaves it behind.

use super::file::TemporaryFile;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use tempfile::NamedTempFile;

pub struct Named {
    file: NamedTempFile,
    #[cfg(unix)]
    _remover: std::process::Child,
}

impl TemporaryFile for Named {
    fn create(directory: &Path) -> io::Result<Self> {
        let file =
            tempfile::Builder::new().prefix("luks-").suffix(".partial").tempfile_in(directory)?;
        #[cfg(windows)]
        remove_on_interrupt(file.path())?;
        Ok(Self {
            #[cfg(unix)]
            _remover: remove_at_exit(file.path())?,
            file,
        })
    }

    fn as_file_mut(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    fn publish(self, destination: &Path) -> io::Result<()> {
        match self.file.persist_noclobber(destination) {
            Ok(_) => Ok(()),
            Err(failure) => rename_over_placeholder(failure.file, destination),
        }
    }
}

/// For a file system with neither `RENAME_NOREPLACE` nor hard links, such as exFAT through FUSE.
/// An exclusive create claims `destination`, so that the rename replaces only that empty file.
fn rename_over_placeholder(file: NamedTempFile, destination: &Path) -> io::Result<()> {
    File::create_new(destination)?;
    file.persist(destination).inspect_err(|_| _ = fs::remove_file(destination))?;
    Ok(())
}

/// Starts a process that removes `path` when the pipe from us closes, as it does however we end.
/// Unlike a signal handler, this covers SIGKILL, and leaves ignored signals ignored. The process has
/// its own group, which keeps the terminal's signals from it.
#[cfg(unix)]
fn remove_at_exit(path: &Path) -> io::Result<std::process::Child> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    Command::new("/bin/sh")
        .args(["-c", r#"trap "" HUP INT QUIT TERM; read -r _; rm -f -- "$1""#, "sh"])
        .arg(path)
        .stdin(Stdio::piped())
        .process_group(0)
        .spawn()
}

/// Makes Ctrl-C remove `path`. A process has only one handler, so `path` replaces any earlier one.
#[cfg(windows)]
fn remove_on_interrupt(path: &Path) -> io::Result<()> {
    static CURRENT_PATH: std::sync::Mutex<Option<std::path::PathBuf>> = std::sync::Mutex::new(None);

    let lock_path = || CURRENT_PATH.lock().expect("no holder of the lock panics");
    if lock_path().replace(path.into()).is_some() {
        return Ok(());
    }
    let handler = move || {
        _ = lock_path().as_ref().map(fs::remove_file);
        std::process::exit(1);
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn the_file_is_renamed_but_replaces_no_other() {
        let directory = tempfile::tempdir().unwrap();
        let destination = directory.path().join("plain");
        let [first, second] = [b"one", b"two"].map(|text| {
            let mut temporary = Named::create(directory.path()).unwrap();
            temporary.as_file_mut().write_all(text).unwrap();
            temporary
        });
        first.publish(&destination).unwrap();
        assert_eq!(second.publish(&destination).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(destination).unwrap(), b"one");
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }

    #[test]
    fn the_file_goes_even_if_no_destructor_runs() {
        let directory = tempfile::tempdir().unwrap();
        let Named { file, mut _remover } = Named::create(directory.path()).unwrap();
        let (_, path) = file.keep().unwrap();
        assert!(path.exists());
        // `wait` closes the pipe, as the system does for a program that is killed.
        _remover.wait().unwrap();
        assert!(!path.exists());
    }
}
