//! Sosemanuk's `new_any_length` constructors, which also take keys of under 16 bytes.

use crate::models::{self, Reference};
use cipher::StreamCipher;
use harness::sample;
use sosemanuk_simd::{InitError, Keyed, Packet, Sosemanuk};

const IV: [u8; 16] = *b"sixteen IV bytes";

#[test]
fn every_key_length_matches_the_model() {
    for key_len in 1..=32 {
        let (key, plaintext) = (sample(key_len), sample(300));
        let mut expected = plaintext.clone();
        <models::sosemanuk::Sosemanuk as Reference<()>>::encrypt(&key, &IV, &mut expected);

        let keyed = Keyed::<Sosemanuk>::new_any_length(&key).unwrap();
        for mut stream in [Sosemanuk::new_any_length(&key, &IV).unwrap(), keyed.stream(&IV.into())]
        {
            let mut data = plaintext.clone();
            stream.apply_keystream(&mut data);
            assert_eq!(data, expected, "{key_len}-byte key");
        }

        let mut messages = vec![plaintext; 16];
        let packets = messages.iter_mut().map(|message| Packet::new(&IV, message));
        keyed.apply_packets(&mut Vec::from_iter(packets)).unwrap();
        assert_eq!(messages, vec![expected; 16], "packets under a {key_len}-byte key");
    }
}

#[test]
fn errors_name_the_invalid_length() {
    for key_len in [0, 33, 64] {
        let (key, expected) = (sample(key_len), Some(InitError::KeyLength(key_len)));
        assert_eq!(Sosemanuk::new_any_length(&key, &IV).err(), expected);
        assert_eq!(Keyed::<Sosemanuk>::new_any_length(&key).err(), expected);
    }
    for iv_len in [0, 15, 17] {
        let result = Sosemanuk::new_any_length(&sample(5), &sample(iv_len));
        assert_eq!(result.err(), Some(InitError::IvLength(iv_len)));
    }
}

/// The suite's `bad_lengths` checks the same for the stream's own constructors.
#[test]
fn keyed_new_from_slice_refuses_short_keys() {
    for key_len in 0..=33 {
        let result = Keyed::<Sosemanuk>::new_from_slice(&sample(key_len));
        assert_eq!(result.is_ok(), (16..=32).contains(&key_len), "{key_len}-byte key");
    }
}
