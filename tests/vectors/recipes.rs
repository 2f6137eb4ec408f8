//! The VeraCrypt recipes of `docs/recipes.md`, on TrueCrypt's volumes and on bad input. `build.rs`
//! extracts their code.

mod header {
    #![allow(dead_code, reason = "the recipe's `main` runs as a doctest")]
    include!(concat!(env!("OUT_DIR"), "/header.rs"));

    /// Unlocks one of the published volumes.
    pub fn unlock_image(
        image: &[u8],
        version: u32,
    ) -> Result<(Cascade, Range<u64>), Box<dyn Error>> {
        let (header, passphrase) = (image.first_chunk().unwrap(), b"aaaaaaaaaaaa");
        match version {
            3 => unlock_header::<ripemd::Ripemd160>(header, passphrase, 2000),
            _ => unlock_header::<Sha512>(header, passphrase, 1000),
        }
    }
}

mod reader {
    #![allow(dead_code, reason = "the recipe's `main` runs as a doctest")]
    include!(concat!(env!("OUT_DIR"), "/reader.rs"));

    pub fn open_reader(
        image: Vec<u8>,
        cascade: Vec<Box<dyn DiskCipher>>,
        data_range: Range<u64>,
    ) -> impl Read + Seek {
        VolumeReader { source: io::Cursor::new(image), cascade, data_range, position: 0 }
    }
}

use crate::{disks::is_test_volume, records};
use harness::sample;
use header::unlock_image;
use modes_simd::Xts;
use modes_simd::disk::{Disk, Plain64};
use reader::open_reader;
use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};

fn read_image(name: &str) -> Vec<u8> {
    std::fs::read(records::path(&format!("disk-images/tcrypt/{name}"))).unwrap()
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn opens_every_xts_volume() {
    let single_and_double = ["serpent", "twofish", "twofish-serpent"];
    let with_aes = ["aes-twofish", "aes-twofish-serpent", "serpent-aes", "serpent-twofish-aes"];
    for (version, hash, cascades, expected_range) in [
        (3, "ripemd160", &[&single_and_double[..], &with_aes].concat()[..], 512..19_456),
        (5, "sha512", &single_and_double, 131_072..167_936),
    ] {
        for ciphers in cascades {
            let name = format!("tc_{version}-{hash}-xts-{ciphers}");
            let image = read_image(&name);
            let (cascade, data_range) = unlock_image(&image, version).unwrap();
            assert_eq!(data_range, expected_range, "{name}");
            let mut plaintext = vec![];
            open_reader(image, cascade, data_range).read_to_end(&mut plaintext).unwrap();
            assert!(is_test_volume(&plaintext), "{name}");
        }
    }
}

#[test]
#[ignore = "needs CIPHER_VECTORS"]
fn refuses_damaged_headers() {
    // The salt, the magic, a field that the header's CRC covers, and the keys.
    for (offset, expected) in
        [(0, "wrong passphrase"), (64, "wrong passphrase"), (112, "CRC"), (300, "CRC")]
    {
        let mut image = read_image("tc_5-sha512-xts-twofish");
        image[offset] ^= 1;
        let message = unlock_image(&image, 5).err().unwrap().to_string();
        assert!(message.contains(expected), "byte {offset}: {message}");
    }
}

/// The plaintext's length, which is more than one call of `read` returns.
const DATA_LEN: usize = 140 * 512;

/// A reader of `sample(DATA_LEN)` at sector 2 of an image, which is cut `stored_len` bytes after that.
fn open_sample(stored_len: usize) -> impl Read + Seek {
    let xts = Xts::<aes::Aes128>::new_from_slice(&sample(32)).unwrap();
    let disk = Disk::new(xts, Plain64, 512).unwrap();
    let mut image = [vec![0; 1024], sample(DATA_LEN), vec![0; 1024]].concat();
    disk.encrypt(0, &mut image).unwrap();
    image.truncate(1024 + stored_len);
    open_reader(image, vec![Box::new(disk)], 1024..1024 + DATA_LEN as u64)
}

#[test]
fn reader_seeks_and_reads_like_a_cursor() {
    fn seek_and_read(
        file: &mut (impl Read + Seek),
        target: SeekFrom,
        len: u64,
    ) -> (Result<u64, ErrorKind>, Vec<u8>, u64) {
        let (result, mut data) = (file.seek(target).map_err(|error| error.kind()), vec![]);
        assert_eq!(file.read(&mut []).unwrap(), 0);
        file.take(len).read_to_end(&mut data).unwrap();
        (result, data, file.stream_position().unwrap())
    }

    let (mut reader, mut cursor) = (open_sample(DATA_LEN + 1024), Cursor::new(sample(DATA_LEN)));
    let starts = [0, 1, 511, 512, 513, DATA_LEN as u64, u64::MAX].map(SeekFrom::Start);
    let deltas = [1, 0, -1, -513, 700, -(DATA_LEN as i64), -(DATA_LEN as i64) - 1, i64::MIN];
    for target in [&starts[..], &deltas.map(SeekFrom::Current), &deltas.map(SeekFrom::End)].concat()
    {
        for len in [0, 1, 511, 512, 1025] {
            let expected = seek_and_read(&mut cursor, target, len);
            assert!(
                seek_and_read(&mut reader, target, len) == expected,
                "{len} bytes at {target:?}"
            );
        }
    }
    let mut data = vec![0; DATA_LEN - 3];
    reader.seek(SeekFrom::Start(3)).unwrap();
    reader.read_exact(&mut data).unwrap();
    assert!(data == sample(DATA_LEN)[3..]);
}

#[test]
fn reader_returns_the_complete_sectors_of_a_truncated_image() {
    for (stored_len, readable_len) in [(0, 0), (511, 0), (512, 512), (1535, 1024)] {
        let (mut reader, mut data) = (open_sample(stored_len), vec![]);
        assert_eq!(reader.read_to_end(&mut data).unwrap_err().kind(), ErrorKind::UnexpectedEof);
        assert_eq!(data, sample(DATA_LEN)[..readable_len]);
        assert_eq!(reader.stream_position().unwrap(), readable_len as u64);
    }
}
