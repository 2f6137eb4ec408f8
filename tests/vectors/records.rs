//! Reads the vector files. All their formats are lines of `name = value` or `name: value`.

use std::path::PathBuf;

/// The fields of one test, in the file's order.
#[derive(Clone, Debug, Default)]
pub struct Record(Vec<(String, String)>);

impl Record {
    /// The last value of the first of `names` that is set.
    pub fn text(&self, names: &[&str]) -> Option<&str> {
        let last = |name| self.0.iter().rev().find(|(key, _)| key.eq_ignore_ascii_case(name));
        names.iter().find_map(|name| last(name)).map(|(_, value)| value.as_str())
    }

    /// The same as bytes.
    pub fn get(&self, names: &[&str]) -> Option<Vec<u8>> {
        self.text(names).map(decode)
    }

    pub fn bytes(&self, names: &[&str]) -> Vec<u8> {
        self.get(names).unwrap_or_else(|| panic!("no {names:?} in {self:?}"))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// Hex, in which Crypto++ writes `rN xx` for N copies of xx.
pub fn decode(value: &str) -> Vec<u8> {
    let (mut bytes, mut copies) = (vec![], 1);
    for word in value.split_whitespace().filter(|word| *word != "\\") {
        if let Some(count) = word.strip_prefix('r') {
            copies = count.parse().unwrap();
        } else {
            let word = word.trim_start_matches("0x").trim_end_matches('\\');
            bytes.extend(
                hex::decode(word).unwrap_or_else(|_| panic!("{word} is not hex")).repeat(copies),
            );
            copies = 1;
        }
    }
    bytes
}

pub fn path(file: &str) -> PathBuf {
    let folder = std::env::var_os("CIPHER_VECTORS")
        .expect("CIPHER_VECTORS names the folder of vector files");
    PathBuf::from(folder).join(file)
}

pub fn text(file: &str) -> String {
    std::fs::read_to_string(path(file))
        .unwrap_or_else(|error| panic!("{}: {error}", path(file).display()))
}

/// The records of `file` that have the field `required`. A blank line or a `Test` field ends a
/// record. With `inherit`, fields keep their value until they are set again or a new
/// `AlgorithmType` begins. A `[section]` line is
/// a field of that name.
pub fn read(file: &str, required: &[&str], inherit: bool) -> Vec<Record> {
    let (mut records, mut earlier, mut own) = (vec![], Record::default(), Record::default());
    for line in
        text(file).lines().map(str::trim).chain([""]).filter(|line| !line.starts_with(['#', ';']))
    {
        let field = line.split_once(['=', ':']);
        if let Some(section) = line.strip_prefix('[') {
            own.0.push(("section".into(), section.into()));
        } else if let Some((name, value)) = field {
            own.0.push((name.trim().into(), value.trim().into()));
        } else if let Some((_, value)) = own.0.last_mut() {
            value.extend([" ", line]);
        }
        if line.is_empty() || line.starts_with("Test:") {
            let wanted = own.text(required).is_some();
            let inherit = inherit && own.text(&["AlgorithmType"]).is_none();
            earlier.0.retain(|(name, _)| inherit && own.text(&[name]).is_none());
            earlier.0.append(&mut own.0);
            if wanted {
                records.push(earlier.clone());
            }
        }
    }
    assert!(!records.is_empty(), "{file} holds no record");
    records
}
