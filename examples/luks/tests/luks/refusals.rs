//! What cannot be opened gets a message that names the cause.

use crate::{HEADER_LEN, PASSPHRASE, TestDirectory};

#[test]
#[ignore = "needs cryptsetup"]
fn passphrases() {
    let (directory, _) = TestDirectory::with_image();
    directory.write("trimmed", PASSPHRASE.trim());
    directory.refuses("luks image plain < trimmed", "wrong passphrase");
    directory.refuses("luks image - < trimmed", "wrong passphrase");
    directory.refuses("echo 'word ' | luks image plain", "ends in white space");
    directory.refuses("luks image plain < /dev/null", "it is empty");
    directory.refuses("luks image plain < /dev/zero", "longer than 8 MiB");
    directory.refuses("iconv -f UTF-8 -t UTF-16 key | luks image plain", "UTF-16");
    directory.refuses("luks --key-file missing image plain", "No such file");
    assert!(String::from_utf8(directory.run("luks --help").stdout).unwrap().contains("prompts"));
}

#[test]
#[ignore = "needs cryptsetup"]
fn only_whirlpool_gets_the_libgcrypt_hint() {
    for (hash, expects_hint) in [("whirlpool", true), ("Whirlpool", true), ("sha512", false)] {
        let directory = TestDirectory::new();
        let answer = directory.format("aes-ecb", &format!("--hash {hash}"));
        let output = directory.run("luks image - < key");
        answer.check(&output.stdout);
        assert_eq!(output.stderr, b"", "{hash}");

        let output = directory.run("! echo other | luks image -");
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.starts_with("error: wrong passphrase"), "{message}");
        assert_eq!(message.contains("libgcrypt before 1.6.0"), expects_hint, "{message}");
    }
}

#[test]
#[ignore = "needs cryptsetup"]
fn truncated_images() {
    let (directory, _) = TestDirectory::with_image();
    for len in [0, 591, 5000, HEADER_LEN / 2, HEADER_LEN + 511] {
        directory.write("short", &directory.read("image")[..len]);
        directory.refuses("luks short plain < key", "truncated");
        directory.refuses("luks <(cat short) plain < key", "truncated");
    }
}

#[test]
#[ignore = "needs cryptsetup"]
fn headers() {
    let (directory, answer) = TestDirectory::with_image();
    for (at, bytes, cause) in [
        (0, &b"PK"[..], "not a LUKS image"),
        (7, &[2], "LUKS2"),
        (8, b"camellia\0", "unsupported cipher \"camellia-xts-plain64\": the ciphers are"),
        (8, b"cast5\0", "for 128-bit blocks"),
        (8, &[b'a'; 32], "a name has no end"),
        (40, b"xts-tcw\0", "the IVs are"),
        (40, b"xts-eboiv\0", "the IVs are"),
        (40, b"ctr-benbi\0", "benbi counts"),
        (40, b"cbc-plain\0", "no key of 64 bytes"),
        (40, b"xts-essiv:sha512\0", "digest has 64 bytes"),
        (72, b"md2\0", "unsupported hash"),
        (108, &[0xff; 4], "key bytes"),
        (164, &[0xff; 4], "iterations"),
        (208, &[0, 0, 0xde, 0xad], "no key slot"),
        (208, &[0xff; 4], "key slot 0 is damaged"),
        (212, &[0; 4], "iterations"),
        (248, &[0xff; 4], "not between"),
        (252, &[0xff; 4], "stripes"),
    ] {
        directory.write("bad", directory.read("image"));
        directory.overwrite("bad", at, bytes);
        directory.refuses("luks bad plain < key", cause);
    }
    directory.refuses("luks --max-iterations 999 image plain < key", "raise --max-iterations");
    answer.check(&directory.run("luks --max-iterations 1000 image - < key").stdout);
}
