//! The header of the LUKS1 On-Disk Format Specification, version 1.2.3.

use super::hashes::Hash;
use super::slot::{Derivation, Slot};
use super::{SECTOR, Sectors, ciphers};
use anyhow::{Context, Result, bail, ensure};
use std::io::{Read, Seek, SeekFrom};

const MAGIC: &[u8] = b"LUKS\xba\xbe";
const HEADER_LEN: usize = 592;
const SLOT_ENABLED: u32 = 0x00ac_71f3;
const SLOT_DISABLED: u32 = 0xdead;

/// More than any of the ciphers takes.
const LONGEST_KEY: u32 = 128;
/// Every tool writes exactly this many.
const MOST_STRIPES: u32 = 4000;

pub struct Header {
    /// The byte of the image at which the encrypted disk starts. It is zero only if the header
    /// is detached: kept in a file of its own.
    pub data_start: u64,
    /// What is wrong with each key slot that had to be left out.
    pub damage: Vec<String>,
    /// Whether the hash is Whirlpool, which libgcrypt computed incorrectly before version 1.6.0.
    pub uses_whirlpool: bool,
    cipher: String,
    hash: Hash,
    key_len: usize,
    key_digest: Vec<u8>,
    key_check: Derivation,
    slots: Vec<Slot>,
}

fn number(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes(bytes[at..at + 4].try_into().expect("four bytes"))
}

/// A number of sectors, in bytes.
fn offset(bytes: &[u8], at: usize) -> u64 {
    u64::from(number(bytes, at)) * SECTOR as u64
}

fn bounded(what: &str, value: u32, most: u32) -> Result<usize> {
    ensure!((1..=most).contains(&value), "{value} {what}, where 1 to {most} are allowed");
    Ok(value as usize)
}

fn name(field: &[u8]) -> Result<String> {
    let name =
        std::ffi::CStr::from_bytes_until_nul(field).context("damaged header: a name has no end")?;
    Ok(name.to_string_lossy().to_lowercase())
}

impl Header {
    /// Reads and checks the header and its key slots, so that only the passphrase can then be
    /// wrong. On an undamaged header it seeks only forwards.
    pub fn read(file: &mut (impl Read + Seek), most_iterations: u32) -> Result<Self> {
        let mut bytes = vec![];
        file.take(HEADER_LEN as u64).read_to_end(&mut bytes)?;
        ensure!(
            MAGIC.iter().zip(&bytes).all(|(a, b)| a == b),
            "not a LUKS image: it does not start with a LUKS header. Unpack a compressed or virtual \
             disk first, take the partition from a partitioned one, or give a detached --header"
        );
        ensure!(
            bytes.len() == HEADER_LEN,
            "truncated header: {} of {HEADER_LEN} bytes",
            bytes.len()
        );
        let version = u16::from_be_bytes([bytes[6], bytes[7]]);
        ensure!(version == 1, "this is LUKS{version}, and only LUKS1 is supported");

        let hash_name = name(&bytes[72..104])?;
        let mut header = Self {
            data_start: offset(&bytes, 104),
            damage: vec![],
            uses_whirlpool: hash_name == "whirlpool",
            cipher: format!("{}-{}", name(&bytes[8..40])?, name(&bytes[40..72])?),
            hash: Hash::named(&hash_name)?,
            key_len: bounded("key bytes", number(&bytes, 108), LONGEST_KEY)
                .context("damaged header")?,
            key_digest: bytes[112..132].to_vec(),
            key_check: Derivation::new(&bytes[132..164], number(&bytes, 164), most_iterations)
                .context("damaged header")?,
            slots: vec![],
        };
        ciphers::open(&header.cipher, &vec![0; header.key_len])?;

        let mut entries = Vec::from_iter(bytes[208..].chunks(48).enumerate());
        entries.retain(|(_, entry)| number(entry, 0) != SLOT_DISABLED);
        ensure!(!entries.is_empty(), "no key slot is enabled");
        entries.sort_by_key(|(_, entry)| offset(entry, 40));
        for (index, entry) in entries {
            match header.read_slot(file, entry, most_iterations) {
                Ok(slot) => header.slots.push(slot),
                Err(cause) => header.damage.push(format!("key slot {index} is damaged: {cause:#}")),
            }
        }
        ensure!(!header.slots.is_empty(), "{}", header.damage.join("; "));
        // Quickest first, so that a slot whose count is damaged does not hold up the right one.
        header.slots.sort_by_key(|slot| slot.derivation.iterations);
        Ok(header)
    }

    /// Reads the slot that `entry`, 48 bytes of the header, describes.
    fn read_slot(
        &self,
        file: &mut (impl Read + Seek),
        entry: &[u8],
        most_iterations: u32,
    ) -> Result<Slot> {
        ensure!(number(entry, 0) == SLOT_ENABLED, "it is neither enabled nor disabled");
        let derivation = Derivation::new(&entry[8..40], number(entry, 4), most_iterations)?;
        let stripes = bounded("stripes", number(entry, 44), MOST_STRIPES)?;
        let (start, len) = (offset(entry, 40), Slot::material_len(stripes, self.key_len) as u64);
        if start < HEADER_LEN as u64 || (1..start + len).contains(&self.data_start) {
            bail!("it is not between the header and the data");
        }
        let mut material = vec![];
        file.seek(SeekFrom::Start(start))?;
        file.take(len).read_to_end(&mut material)?;
        ensure!(material.len() as u64 == len, "the file is truncated");
        Ok(Slot { derivation, stripes, material })
    }

    /// The disk's cipher under the volume key, if the passphrase opens a slot.
    pub fn unlock(&self, passphrase: &[u8]) -> Result<Option<Sectors>> {
        for slot in &self.slots {
            let key = slot.open(&self.cipher, self.hash, self.key_len, passphrase)?;
            if self.key_check.derive(self.hash, &key, self.key_digest.len()) == self.key_digest {
                return ciphers::open(&self.cipher, &key).map(Some);
            }
        }
        Ok(None)
    }
}
