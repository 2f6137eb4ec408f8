//! Counter mode, with the names and bytes of the `ctr` crate.
//!
//! The number in a name is the width of the counter, which wraps with no carry into the rest of the
//! block. Other libraries count in the whole block: that is [`Ctr128BE`], or [`Ctr64BE`] for a cipher
//! with 64-bit blocks. A request that would use a counter value twice fails, and changes nothing.
//!
//! ```
//! use modes_simd::cipher::{KeyIvInit, StreamCipher};
//! use modes_simd::ctr::Ctr128BE;
//! use twofish_simd::Twofish;
//!
//! let mut ctr = Ctr128BE::<Twofish>::new(&[1; 32].into(), &[2; 16].into());
//! let mut packet = *b"attack at dawn";
//! ctr.apply_keystream(&mut packet);
//! ctr.set_iv(&[2; 16].into());
//! ctr.apply_keystream(&mut packet);
//! assert_eq!(&packet, b"attack at dawn");
//! ```
//!
//! # Many packets under one key
//!
//! [`Keyed`](crate::Keyed) holds the cipher. Its `apply_packets` puts the counter blocks of many
//! packets into each call of the cipher, which is far quicker than a call for each short packet.
//! In `apply_mixed`, only neighbours with the same key share a call, so sort the packets by key.
//!
//! **The packets' ranges of counters must not overlap**, in one batch or in two. Different IVs are
//! not enough: an IV is the first counter block, so a packet of three blocks also uses the next two
//! IVs. Two packets that share a counter give away the XOR of their plaintexts, and nothing here
//! can check that. Put the packet's number in the high bytes, and leave the low ones zero:
//!
//! ```
//! use modes_simd::cipher::StreamCipher;
//! use modes_simd::{Keyed, Packet, ctr::Ctr128BE};
//! use twofish_simd::Twofish;
//!
//! let keyed = Keyed::<Ctr128BE<Twofish>>::new(&[1; 32].into());
//! let iv = |number: u64| (u128::from(number) << 64).to_be_bytes();
//! let (mut a, mut b) = (*b"one packet", *b"and a longer one, of two blocks");
//! keyed.apply_packets(&mut [Packet::new(&iv(0), &mut a), Packet::new(&iv(1), &mut b)])?;
//!
//! keyed.stream(&iv(1).into()).apply_keystream(&mut b);
//! assert_eq!(&b, b"and a longer one, of two blocks");
//! # Ok::<(), modes_simd::BatchError>(())
//! ```

mod block_core;
mod counters;
pub mod flavors;
mod keystream;
mod packets;

pub use block_core::CtrCore;
pub use flavors::{CtrFlavor, Flavor};

use cipher_glue::Stream;
use cipher_glue::stream::WithInner;

/// CTR with a big-endian 128-bit counter.
pub type Ctr128BE<C> = Stream<CtrCore<C, flavors::Ctr128BE>, WithInner>;
/// CTR with a little-endian 128-bit counter.
pub type Ctr128LE<C> = Stream<CtrCore<C, flavors::Ctr128LE>, WithInner>;
/// CTR with a big-endian 64-bit counter at the end of the block.
pub type Ctr64BE<C> = Stream<CtrCore<C, flavors::Ctr64BE>, WithInner>;
/// CTR with a little-endian 64-bit counter at the start of the block.
pub type Ctr64LE<C> = Stream<CtrCore<C, flavors::Ctr64LE>, WithInner>;
/// CTR with a big-endian 32-bit counter at the end of the block.
pub type Ctr32BE<C> = Stream<CtrCore<C, flavors::Ctr32BE>, WithInner>;
/// CTR with a little-endian 32-bit counter at the start of the block.
pub type Ctr32LE<C> = Stream<CtrCore<C, flavors::Ctr32LE>, WithInner>;
