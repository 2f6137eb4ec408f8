//! Plaintext goes where the user asked, and nowhere else.

use crate::{HEADER_LEN, TestDirectory};
use rustix::process::{Pid, Signal, kill_process};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

/// More than a chunk of data and a pipe's buffer.
const PIPED_DATA: usize = 5 << 20;

/// Starts `prefix luks`, and returns once it has written plaintext and waits for more of the image.
pub fn half_way(directory: &TestDirectory, prefix: &str) -> Child {
    let line = format!("ulimit -c hard; exec {prefix} luks --key-file key - plain");
    let mut child =
        directory.command(&line).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut image = directory.read("image");
    image.resize(HEADER_LEN + PIPED_DATA, 0);
    child.stdin.as_mut().unwrap().write_all(&image).unwrap();
    child
}

#[test]
#[ignore = "needs cryptsetup"]
fn a_dash_is_standard_output() {
    let (directory, answer) = TestDirectory::with_image();
    let files_before = directory.file_count();
    answer.check(&directory.run("luks image - < key").stdout);
    assert_eq!(directory.file_count(), files_before);
    directory.refuses("luks image - < key > /dev/full", "No space");
    directory.refuses("script -qec 'luks image - < key' /dev/null >&2", "it is a terminal");
}

#[test]
#[ignore = "needs cryptsetup"]
fn no_signal_leaves_a_file_or_a_core_dump() {
    let (directory, _) = TestDirectory::with_image();
    let files_before = directory.file_count();
    for signal in [Signal::KILL, Signal::QUIT, Signal::INT, Signal::TERM, Signal::HUP, Signal::XFSZ]
    {
        let mut child = half_way(&directory, "env --default-signal");
        kill_process(Pid::from_child(&child), signal).unwrap();
        let status = child.wait().unwrap();
        assert_eq!((status.signal(), status.core_dumped()), (Some(signal.as_raw()), false));
        assert_eq!(directory.file_count(), files_before, "{signal:?}");
    }
}

#[test]
#[ignore = "needs cryptsetup"]
fn nohup_outlives_a_hangup() {
    let (directory, _) = TestDirectory::with_image();
    let mut child = half_way(&directory, "nohup");
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(directory.read("plain").len(), PIPED_DATA);
    assert_eq!(directory.run("stat --printf %a plain").stdout, b"600");
}

#[test]
#[ignore = "needs cryptsetup"]
fn a_file_that_appears_meanwhile_is_kept() {
    let (directory, _) = TestDirectory::with_image();
    let mut child = half_way(&directory, "");
    directory.write("plain", "precious");
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(directory.read("plain"), b"precious");
}

/// No passphrase is given, so each of these is found before the first thing that takes time.
#[test]
#[ignore = "needs cryptsetup"]
fn a_bad_output_is_refused_before_the_work() {
    let (directory, _) = TestDirectory::with_image();
    directory.run("ln -s nowhere link");
    for (out, cause) in [
        ("new/", "names a directory"),
        ("new/.", "names a directory"),
        (".", "names a directory"),
        ("key", "already exists"),
        ("link", "already exists"),
        ("missing/plain", "No such file"),
        ("key/plain", "Not a directory"),
        (&"n".repeat(300), "too long"),
    ] {
        directory.refuses(&format!("luks image {out}"), cause);
    }
    directory.refuses("ulimit -f 4; luks image plain", "file size limit");
}
