//! Images and key files that must open.

use crate::{HEADER_LEN, PASSPHRASE, TestDirectory};
use test_support::sample;

#[test]
#[ignore = "needs cryptsetup"]
fn ecb_and_a_short_essiv_digest() {
    for specification in ["aes-ecb", "aes-cbc-essiv:md5"] {
        let directory = TestDirectory::new();
        directory.format(specification, "").check(&directory.run("luks image - < key").stdout);
    }
}

#[test]
#[ignore = "needs cryptsetup"]
fn hashes_in_the_header() {
    for hash in [
        "sha224",
        "SHA2-384",
        "sha-512",
        "sha512-224",
        "sha512-256",
        "sha3-512",
        "blake2b-512",
        "blake2s-256",
        "sm3",
        "ripemd160",
    ] {
        let directory = TestDirectory::new();
        let answer = directory.format("aes-ecb", &format!("--hash {hash}"));
        answer.check(&directory.run("luks image - < key").stdout);
    }
}

#[test]
#[ignore = "needs cryptsetup"]
fn key_files_as_people_save_them() {
    for (key, files) in [
        ("word", &["word", "word\n", "word\r\n", "\u{feff}word\r\n", "word\nUser: me\n"][..]),
        ("word\n", &["word\n", "word\n\n"]),
        ("word\r", &["word\r\n", "word\r\nUser: me\r\n"]),
        ("two\r\n\0lines\r\n", &["two\r\n\0lines\r\n"]),
    ] {
        let directory = TestDirectory::new();
        directory.write("key", key);
        let answer = directory.format("aes-ecb", "");
        for file in files {
            directory.write("key", file);
            answer.check(&directory.run("luks image - < key").stdout);
        }
        answer.check(&directory.run("luks --key-file key image -").stdout);
    }
}

#[test]
#[ignore = "needs cryptsetup"]
fn damage_in_a_slot_that_is_not_needed() {
    let (directory, answer) = TestDirectory::with_image();
    directory.write("second", "another passphrase");
    directory
        .run("cryptsetup luksAddKey --pbkdf-force-iterations 1000 --key-file key image second");
    let field = |slot: u64, at: u64| 208 + 48 * slot + at;
    for (at, value, warning) in [
        (field(7, 0), 0x1234_5678, "key slot 7 is damaged"),
        (field(0, 0), 0, "key slot 0 is damaged"),
        (field(0, 4), 0, "iterations"),
        (field(0, 4), u32::MAX, "iterations"),
        (field(0, 40), u32::MAX, "not between"),
        (field(0, 44), 0, "stripes"),
        // This count is allowed, and would take minutes if its slot were tried first.
        (field(0, 4), 1 << 28, ""),
    ] {
        directory.write("damaged", directory.read("image"));
        directory.overwrite("damaged", at, &value.to_be_bytes());
        let output = directory.run("timeout 60 luks damaged - < second");
        answer.check(&output.stdout);
        assert!(String::from_utf8_lossy(&output.stderr).contains(warning), "{warning}");
    }
}

/// No checksum covers the payload offset. This pins what `docs/luks.md` says of the output.
#[test]
#[ignore = "needs cryptsetup"]
fn a_damaged_payload_offset_goes_undetected() {
    for (specification, intact_blocks_per_sector) in
        [("aes-xts-plain64", 0), ("aes-cbc-essiv:md5", 31), ("aes-ecb", 32)]
    {
        let directory = TestDirectory::new();
        directory.format(specification, "");
        directory.run("cryptsetup luksHeaderBackup image --header-backup-file backup");
        directory.overwrite("image", 104, &(HEADER_LEN as u32 / 512 + 1).to_be_bytes());

        let plain = directory.run("luks --header backup image - < key").stdout;
        let output = directory.run("luks image - < key");
        assert_eq!((output.stdout.len(), output.stderr.len()), (plain.len() - 512, 0));
        let block_pairs = output.stdout.chunks(16).zip(plain[512..].chunks(16));
        assert_eq!(
            block_pairs.filter(|(actual, expected)| actual == expected).count(),
            intact_blocks_per_sector * output.stdout.len() / 512,
            "{specification}"
        );
    }
}

#[test]
#[ignore = "needs cryptsetup"]
fn a_detached_header() {
    let directory = TestDirectory::new();
    let answer = directory.format("aes-xts-plain64", "--header header");
    answer.check(&directory.run("luks --header header image - < key").stdout);
    directory.refuses("luks header plain < key", "is a detached header");
    directory.refuses("luks image plain < key", "--header");
}

#[test]
#[ignore = "needs cryptsetup"]
fn a_backup_of_a_destroyed_header() {
    let (directory, answer) = TestDirectory::with_image();
    directory.run("cryptsetup luksHeaderBackup image --header-backup-file backup");
    directory.overwrite("image", 0, &[0; 8192]);
    answer.check(&directory.run("luks --header backup image - < key").stdout);
    directory.refuses("luks backup plain < key", "only a header");
}

#[test]
#[ignore = "needs cryptsetup"]
fn stray_bytes_after_the_last_sector() {
    let (directory, answer) = TestDirectory::with_image();
    let output = directory.run("printf stray >> image; luks image plain < key");
    answer.check(&directory.read("plain"));
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("warning: ignoring 5 bytes"));
}

#[test]
#[ignore = "needs cryptsetup"]
fn an_image_from_a_pipe() {
    let (directory, answer) = TestDirectory::with_image();
    answer.check(&directory.run("luks <(cat image) - < key").stdout);
    answer.check(&directory.run("cat image | luks --key-file key - -").stdout);
    answer.check(&directory.run("cat image | luks --key-file key /dev/stdin -").stdout);
}

#[test]
#[ignore = "needs qemu-img"]
fn images_from_qemu() {
    // The first ends just after a chunk, and the second with one. The third names an IV for ECB.
    for (len, options) in [
        ((4 << 20) + 3 * 512, "twofish-256,cipher-mode=xts,ivgen-alg=plain64,hash-alg=sha512"),
        (4 << 20, "cast5-128,cipher-mode=cbc,ivgen-alg=plain64,hash-alg=sha256"),
        (9216, "twofish-256,cipher-mode=ecb,hash-alg=sha256"),
    ] {
        let (directory, plain) = (TestDirectory::new(), sample(len));
        directory.write("raw", &plain);
        let convert = format!(
            "qemu-img convert -f raw -O luks --object 'secret,id=s,data={PASSPHRASE}' \
             -o key-secret=s,iter-time=10,cipher-alg={options} raw image"
        );
        // Its timing of PBKDF2 fails now and then.
        assert!(
            (0..40).any(|_| directory.command(&convert).output().unwrap().status.success()),
            "{options}"
        );
        directory.run("luks image plain < key");
        assert!(directory.read("plain") == plain, "{options}");
    }
}

/// Each holds the start of a FAT volume with the id DEAD-BABE.
#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn published_images() {
    let directory = TestDirectory::new();
    directory
        .run(r#"tar xf "$CIPHER_VECTORS/disk-images/luks1-images.tar.xz" --strip-components=1"#);
    let images = String::from_utf8(directory.run("ls *.img").stdout).unwrap();
    assert_eq!(images.lines().count(), 12);
    for image in images.lines() {
        // The first sector is all that can be checked, and an unoptimised build is slow.
        let plain = directory.run(&format!("luks <(head -c 2100K {image}) - < keyfile1")).stdout;
        assert_eq!(plain[39..43], 0xdead_babe_u32.to_le_bytes(), "{image}");
    }
}
