//! The `luks` example as a user runs it, on images from cryptsetup and `qemu-img`. `.ci/luks` runs these.
#![cfg(target_os = "linux")]

mod dm_crypt;
mod file_systems;
mod images;
mod output;
mod refusals;

use std::fs;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;
use tempfile::TempDir;

const PASSPHRASE: &str = "correct hörse ";
/// The bytes before the data in the images that cryptsetup makes here.
const HEADER_LEN: usize = 2 << 20;

/// The directory that Cargo builds the example in.
static EXAMPLE_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
    // With the whole workspace's features, this shares the dependencies of `cargo test --workspace`.
    let build = escargot::CargoBuild::new().arg("--workspace").example("luks");
    build.run().unwrap().path().parent().unwrap().into()
});

/// A directory to run commands in. It starts with [`PASSPHRASE`] in the file `key`.
struct TestDirectory(TempDir);

impl TestDirectory {
    fn new() -> Self {
        let directory = Self(TempDir::new().unwrap());
        directory.write("key", PASSPHRASE);
        directory
    }

    /// A directory with an `image` from cryptsetup, whose plain disk is known.
    fn with_image() -> (Self, dm_crypt::Answer) {
        let directory = Self::new();
        let answer = directory.format("aes-xts-plain64", "");
        (directory, answer)
    }

    /// Has cryptsetup put a header before the known ciphertext, in the file `image`.
    fn format(&self, specification: &str, options: &str) -> dm_crypt::Answer {
        let answer =
            dm_crypt::answers().find(|answer| answer.specification == specification).unwrap();
        self.write("volume-key", &answer.key);
        let header_len = if options.contains("--header") { 0 } else { HEADER_LEN };
        self.write("image", [vec![0; header_len], dm_crypt::ciphertext()].concat());
        self.run(&format!(
            "cryptsetup luksFormat --batch-mode --type luks1 --pbkdf-force-iterations 1000 --key-file key \
             --cipher {specification} --key-size {} --volume-key-file volume-key --offset {} {options} image",
            8 * answer.key.len(),
            header_len / 512
        ));
        answer
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn overwrite(&self, name: &str, at: u64, bytes: &[u8]) {
        let file = fs::File::options().write(true).open(self.0.path().join(name)).unwrap();
        file.write_all_at(bytes, at).unwrap();
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// A line of bash, in which `luks` is the example.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", line]).current_dir(&self.0);
        command.env(
            "PATH",
            format!("{}:{}:/usr/sbin", EXAMPLE_DIRECTORY.display(), std::env::var("PATH").unwrap()),
        );
        command
    }

    /// Runs a line that must succeed.
    #[track_caller]
    fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// Runs a line that must fail, name the cause, and leave no file and no output.
    #[track_caller]
    fn refuses(&self, line: &str, cause: &str) {
        let files_before = self.file_count();
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(cause), "{line}: expected {cause:?} in {message:?}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{line}");
        assert_eq!(self.file_count(), files_before, "{line}");
    }
}
