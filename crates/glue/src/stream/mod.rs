//! The toolkit for writing a stream cipher: implement [`StreamEngine`], and call
//! [`stream_cipher!`](crate::stream_cipher).
//!
//! ```text
//! StreamEngine  --stream_cipher!-->  Core: whole blocks  -->  Stream<Core>: any bytes
//! ```
//!
//! A mode such as CTR has no engine. It implements [`Core`] itself, and [`IvCore`] for
//! [`Keyed`](crate::Keyed).

mod any_length;
pub(crate) mod buffered;
mod engine;
pub(crate) mod keyed;
mod sink;
mod traits;

pub use any_length::AnyLengthCore;
pub use engine::{EngineCore, StreamEngine};
pub use sink::Sink;
pub use traits::{
    Core, CoreBackend, InnerCore, IvCore, KeyCore, KeyOnly, RandomAccess, WithInner, WithIv,
};
