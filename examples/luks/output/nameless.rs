//! Linux's `O_TMPFILE`: a file with no name, which the system frees however the program ends.
//! So no signal needs a handler, and one that is ignored, as under `nohup`, stays ignored.

use super::file::TemporaryFile;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

pub struct Nameless(File);

impl TemporaryFile for Nameless {
    fn create(directory: &Path) -> io::Result<Self> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(Self(open(directory, flags, Mode::RUSR | Mode::WUSR)?.into()))
    }

    fn as_file_mut(&mut self) -> &mut File {
        &mut self.0
    }

    fn publish(self, destination: &Path) -> io::Result<()> {
        let source = format!("/proc/self/fd/{}", self.0.as_raw_fd());
        Ok(linkat(CWD, source, CWD, destination, AtFlags::SYMLINK_FOLLOW)?)
    }
}
