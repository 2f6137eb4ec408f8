//! Wheeler's own forms, byte for byte as other libraries have them. **They are unsafe for new data.**
//!
//! They have no IV, so a key serves one message. Their first word of keystream is a word of the key.
//! The CFB form also falls to chosen plaintext.

mod cfb;
mod ofb;

pub use cfb::{WakeCfb, WakeCfbDecryptor, WakeCfbEncryptor};
pub use ofb::{WakeOfb, WakeOfbCore, WakeOfbLe};
