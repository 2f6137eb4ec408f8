//! Output on file systems that lack a feature. `strace` simulates them by making system calls fail,
//! so these tests need neither root nor FUSE.

use crate::TestDirectory;
use crate::output::half_way;

/// The errors of exFAT through FUSE: it has no hard links, `RENAME_NOREPLACE` or preallocation.
const EXFAT: &[&str] =
    &["/^link(at)?$:error=EPERM", "renameat2:error=EINVAL", "fallocate:error=EOPNOTSUPP"];

/// A command prefix that injects `faults`, which are in the syntax of strace's `--inject`.
fn inject_faults(faults: &[&str]) -> String {
    let options = String::from_iter(faults.iter().map(|fault| format!(" '--inject={fault}'")));
    format!("strace --output=/dev/null{options}")
}

#[test]
#[ignore = "needs cryptsetup and strace"]
fn finishes_without_links_or_exclusive_rename() {
    let (directory, answer) = TestDirectory::with_image();
    // The second name has the maximum length, so the probe's prefix does not fit before it.
    for file_name in ["plain", &"n".repeat(255)] {
        let file_count = directory.file_count();
        directory.run(&format!("{} luks image {file_name} < key", inject_faults(EXFAT)));
        answer.check(&directory.read(file_name));
        assert_eq!(directory.file_count(), file_count + 1);
    }
}

#[test]
#[ignore = "needs cryptsetup and strace"]
fn keeps_a_concurrently_created_file_without_exclusive_rename() {
    let (directory, _) = TestDirectory::with_image();
    let mut child = half_way(&directory, &inject_faults(EXFAT));
    let file_count = directory.file_count();
    directory.write("plain", "existing data");
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(directory.read("plain"), b"existing data");
    assert_eq!(directory.file_count(), file_count, "the temporary file must be deleted");
}

/// The key file does not exist, so any other error was found before the passphrase was read.
#[test]
#[ignore = "needs cryptsetup and strace"]
fn refuses_an_unusable_file_system_before_reading_the_passphrase() {
    let (directory, _) = TestDirectory::with_image();
    let expect_refusal = |faults: &[&str], cause: &str| {
        let line = format!("{} luks --key-file missing image plain", inject_faults(faults));
        directory.refuses(&line, cause);
    };
    expect_refusal(EXFAT, "cannot read the passphrase");
    expect_refusal(&["/^(link|rename):error=EPERM"], "Operation not permitted");
    expect_refusal(&["fsync:error=EIO"], "Input/output error");

    let statistics = rustix::fs::statvfs(directory.0.path()).unwrap();
    let capacity = statistics.f_blocks * statistics.f_frsize;
    directory.run(&format!("truncate --size=+{} image", capacity + 512));
    expect_refusal(EXFAT, "and the file system has");
}

/// A run syncs the probe's file and directory, and then the output's. Without hard links, it starts
/// with one more call, for the `O_TMPFILE` probe that then fails.
#[test]
#[ignore = "needs cryptsetup and strace"]
fn syncs_the_directory_after_naming_the_file() {
    for (faults, last_fsync) in [(&[][..], 4), (EXFAT, 5)] {
        let (directory, answer) = TestDirectory::with_image();
        let fsync_fault = format!("fsync:error=EIO:when={last_fsync}");
        let prefix = inject_faults(&[faults, &[&fsync_fault]].concat());
        let output = directory.run(&format!("! {prefix} luks image plain < key"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("its directory could not be synced"), "{message}");
        answer.check(&directory.read("plain"));
    }
}

#[test]
#[ignore = "needs cryptsetup and strace"]
fn finishes_where_directories_cannot_be_synced() {
    let (directory, answer) = TestDirectory::with_image();
    let prefix = inject_faults(&["fsync:error=EINVAL:when=2+2"]);
    directory.run(&format!("{prefix} luks image plain < key"));
    answer.check(&directory.read("plain"));
}
