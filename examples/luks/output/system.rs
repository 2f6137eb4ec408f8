//! Requests to the system that the standard library does not offer.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Forbids a core dump, which SIGQUIT or a crash would fill with the key and with plaintext.
pub fn forbid_core_dumps() -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    }
    // Linux ignores that limit when it pipes dumps to a program, as under systemd.
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    Ok(())
}

/// Fails if `file` cannot grow to `len` bytes, where the system can tell.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn reserve(file: &File, len: u64) -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        if let Some(limit) = getrlimit(Resource::Fsize).current.filter(|&limit| limit < len) {
            let cause = format!("the disk has {len} bytes, and the file size limit is {limit}");
            return Err(io::Error::other(cause));
        }
    }
    #[cfg(target_os = "linux")]
    {
        use rustix::{fs::FallocateFlags, fs::fallocate, io::Errno};
        match fallocate(file, FallocateFlags::KEEP_SIZE, 0, len) {
            Ok(()) => {}
            Err(error @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) => return Err(error.into()),
            // Any other error means only that this file system does not preallocate.
            Err(_) => check_free_space(file, len)?,
        }
    }
    Ok(())
}

/// Fails if the file system of `file` reports fewer than `len` free bytes.
#[cfg(target_os = "linux")]
fn check_free_space(file: &File, len: u64) -> io::Result<()> {
    // A FUSE file system that keeps no statistics reports a size of zero.
    let Some(statistics) = rustix::fs::fstatvfs(file).ok().filter(|s| s.f_blocks > 0) else {
        return Ok(());
    };
    let is_root = rustix::process::geteuid().is_root();
    let free_blocks = if is_root { statistics.f_bfree } else { statistics.f_bavail };
    let free_bytes = free_blocks.saturating_mul(statistics.f_frsize);
    if free_bytes < len {
        let cause = format!("the disk has {len} bytes, and the file system has {free_bytes} free");
        return Err(io::Error::new(ErrorKind::StorageFull, cause));
    }
    Ok(())
}

/// Makes the entries of `directory` durable, where the system allows that.
pub fn sync_directory(directory: &Path) -> io::Result<()> {
    if cfg!(not(unix)) {
        return Ok(());
    }
    File::open(directory).and_then(|handle| handle.sync_all()).or_else(|error| match error.kind() {
        // A write-only directory cannot be opened, and some file systems sync no directory.
        ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ => Err(error),
    })
}
