//! Our ciphers. A new one takes one line, which brings in the `speed` example, the benchmarks and the
//! checks of timing and of the stack.

use crate::subject::{BlockCipher, OurStream, whole_blocks};
use cipher::consts::{U8, U16};
use cipher_glue::OnBackend;
use cipher_lanes::{Backend, Capabilities};
use hex_literal::hex;
use wake_simd::legacy::{WakeCfbDecryptor, WakeCfbEncryptor};

/// Every cipher, each with a known answer.
#[rustfmt::skip]
pub fn ciphers<W: Work>() -> Vec<Cipher<W>> {
    vec![
        stream::<W, salsa2012_simd::Salsa8>("Salsa20/8", first_bit(32, 8, &hex!("b1f599e9b0d96df436ae31f5ef589565"))),
        stream::<W, salsa2012_simd::Salsa12>("Salsa20/12", first_bit(32, 8, &hex!("afe411ed1c4e07e4d0cde3b33e31ec19"))).keyed().batched(),
        stream::<W, salsa2012_simd::Salsa20>("Salsa20/20", first_bit(32, 8, &hex!("e3be8fdd8beca2e3ea8ef9475b29a6e7"))).keyed().batched(),
        stream::<W, salsa2012_simd::XSalsa20>("XSalsa20", nacl()).keyed().batched(),
        stream::<W, rabbit_simd::Rabbit>("Rabbit", first_bit(16, 8, &hex!("dcdcb614f738a20ce103637e58091766"))).keyed().batched().runs(up_to_avx2),
        stream::<W, hc128_simd::Hc128>("HC-128", first_bit(16, 16, &hex!("378602b98f32a74847515654ae0de7ed"))).with_tables(),
        stream::<W, sosemanuk_simd::Sosemanuk>("Sosemanuk", first_bit(32, 16, &hex!("1782fabff497a0e89e16e1bcf22f0fe8"))).keyed().batched(),
        stream::<W, wake_simd::legacy::WakeOfb>("WAKE-OFB", zeros(&hex!("00112233445566778899aabbccddeeff").repeat(2), &hex!("ccddeeffd4b942df15359c938848ab68"))).with_tables().runs(always_soft),
        stream::<W, wake_simd::WiderWake41>("WiderWake4+1", clapp(hex!("1fc3373843fdaf1e1fbd90a08264dd51"))).with_tables().keyed().runs(always_soft),
        // Nothing is published for the next five, so their vectors are this project's.
        stream::<W, wake_simd::WiderWake43>("WiderWake4+3", clapp(hex!("296be20ead5164f91197df4b98571a06"))).with_tables().runs(always_soft),
        stream::<W, wake_simd::WakeRofb4>("WAKE-ROFB4", clapp(hex!("4446b0266b796cce4428856d11ad99ac"))).with_tables().runs(always_soft),
        stream::<W, wake_simd::WakeRofb5>("WAKE-ROFB5", clapp(hex!("2ad845dceafb4128efd07f2debfc69b9"))).with_tables().runs(always_soft),
        stream::<W, wake_simd::WakeOfb4>("WAKE-OFB4", clapp(hex!("4433f473309404b3fd0a20c327058a9d"))).with_tables().runs(always_soft),
        stream::<W, wake_simd::WakeOfb5>("WAKE-OFB5", clapp(hex!("5ee6cfa108c5f2dc15f76eecd1654603"))).with_tables().runs(always_soft),
        wake_cfb::<W>(),
        block64::<W, idea_simd::Idea>("IDEA", first_bit(16, 0, &hex!("b1f5f7f87901370f"))),
        block128::<W, twofish_simd::Twofish>("Twofish-128", zeros(&[0; 16], &hex!("9f589f5cf6122c32b6bfec2f2ae8c35a"))),
        block128::<W, twofish_simd::Twofish>("Twofish-256", zeros(&[0; 32], &hex!("57ff739d4dc92c1bd7fc01700cc8216f"))),
        block128::<W, twofish_simd::TwofishVartime>("TwofishVartime", zeros(&[0; 32], &hex!("57ff739d4dc92c1bd7fc01700cc8216f"))).with_tables().known_as("Twofish-256").runs(if_byte_shuffles),
        block128::<W, serpent_simd::Serpent>("Serpent", first_bit(32, 0, &hex!("a223aa1288463c0e2be38ebd825616c0"))),
        block64::<W, blowfish_simd::Blowfish>("Blowfish", zeros(&[0; 8], &hex!("4ef997456198dd78"))).with_tables().runs(if_lane_loads),
        block64::<W, cast5_simd::Cast5>("CAST5", first_bit(16, 0, &hex!("ef854de5d7d1895b"))).with_tables().runs(if_lane_loads),
        block128::<W, cast6_simd::Cast6>("CAST6", zeros(&hex!("2342bb9efa38542cbed0ac83940ac2988d7c47ce264908461cc1b5137ae6b604"), &hex!("4f6a2038286897b9c9870136553317fa"))).with_tables().runs(if_lane_loads),
        block128::<W, cast6_simd::Cast6LE>("CAST6-LE", libmcrypt_cast6()).with_tables().runs(if_lane_loads),
    ]
}

/// What a program wants compiled for each cipher's type, usually a pointer to a generic function.
pub trait Work {
    /// For a stream cipher.
    fn stream<C: OurStream>() -> Self;
    /// For a cipher with 64-bit blocks.
    fn block64<C: BlockCipher<BlockSize = U8> + OnBackend>() -> Self;
    /// For a cipher with 128-bit blocks.
    fn block128<C: BlockCipher<BlockSize = U16> + OnBackend>() -> Self;
    /// For WAKE-CFB, whose two directions are two types.
    fn wake_cfb() -> Self;
}

/// How a cipher is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It makes keystream.
    Stream,
    /// It has blocks.
    Block,
    /// It feeds its ciphertext back.
    Feedback,
}

/// A cipher with one key length.
pub struct Cipher<W> {
    /// Its usual name.
    pub name: &'static str,
    /// The name under which other libraries have it.
    pub peer_name: &'static str,
    /// How it is used.
    pub kind: Kind,
    /// The bytes in its IV, or in its block.
    pub iv_len: usize,
    /// Whether no branch or address may depend on key or data.
    pub constant_time: bool,
    /// Whether it has a key schedule that is worth keeping between packets.
    pub keyed: bool,
    /// Whether it runs a batch of packets in lanes.
    pub batched: bool,
    /// Whose code does the work on a long message, when the cipher is on a given backend.
    pub code: fn(Backend) -> Backend,
    /// A known answer.
    pub vector: Vector,
    /// Encrypts a buffer under a key and an IV.
    pub encrypt: Crypt,
    /// Undoes `encrypt`.
    pub decrypt: Crypt,
    /// What the program asked for.
    pub work: W,
}

/// Takes a backend, a key, an IV and the data.
pub type Crypt = fn(Backend, &[u8], &[u8], &mut [u8]);

/// A known answer.
pub struct Vector {
    /// The key.
    pub key: Vec<u8>,
    /// The IV, which is empty for a block cipher.
    pub iv: Vec<u8>,
    /// The plaintext.
    pub input: Vec<u8>,
    /// The ciphertext.
    pub output: Vec<u8>,
}

/// Set 1, vector 0 of eSTREAM and NESSIE: only the key's first bit is set.
fn first_bit(key_len: usize, iv_len: usize, output: &[u8]) -> Vector {
    let mut key = vec![0; key_len];
    key[0] = 0x80;
    Vector { iv: vec![0; iv_len], ..zeros(&key, output) }
}

fn zeros(key: &[u8], output: &[u8]) -> Vector {
    Vector { key: key.to_vec(), iv: vec![], input: vec![0; output.len()], output: output.to_vec() }
}

/// The key and IV of Clapp's appendix B.
fn clapp(output: [u8; 16]) -> Vector {
    Vector {
        iv: hex!("babefacef0e1d2c3").into(),
        ..zeros(&hex!("1234567898765432abcdef0110fedcba"), &output)
    }
}

/// The stream of "Cryptography in NaCl", section 10.
fn nacl() -> Vector {
    let key = hex!("1b27556473e985d462cd51197a9a46c76009549eac6474f206c4ee0844f68389");
    Vector {
        iv: hex!("69696ee955b62b73cd62bda875fc73d68219e0036b7a0b37").into(),
        ..zeros(&key, &hex!("eea6a7251c1e72916d11c2cb214d3c25"))
    }
}

/// What libmcrypt's `cast-256` gives.
fn libmcrypt_cast6() -> Vector {
    Vector {
        input: b"The quick brown ".into(),
        ..zeros(&Vec::from_iter(0..32), &hex!("2ad8a1f0d1f6e123d4a86dabb426d32a"))
    }
}

/// The vector is the start of libmcrypt's self-test.
fn wake_cfb<W: Work>() -> Cipher<W> {
    let key = Vec::from_iter((10..=165).step_by(5));
    let output = hex!("434d575db053acfe6e4076f05298bedb");
    let vector = Vector { input: (5..21).collect(), ..zeros(&key, &output) };
    let directions: [Crypt; 2] = [
        |backend, key, _, data| {
            WakeCfbEncryptor::new_on(backend, key).expect("a key").encrypt(data)
        },
        |backend, key, _, data| {
            WakeCfbDecryptor::new_on(backend, key).expect("a key").decrypt(data)
        },
    ];
    Cipher::new("WAKE-CFB", Kind::Feedback, 0, vector, directions, W::wake_cfb())
        .with_tables()
        .runs(always_soft)
}

fn stream<W: Work, C: OurStream>(name: &'static str, vector: Vector) -> Cipher<W> {
    let crypt: Crypt = |backend, key, iv, data| {
        C::on(backend, key, iv).expect("a backend, a key and an IV").apply_keystream(data);
    };
    Cipher::new(name, Kind::Stream, C::IV_LEN, vector, [crypt; 2], W::stream::<C>())
}

fn block64<W: Work, C: BlockCipher<BlockSize = U8> + OnBackend>(
    name: &'static str,
    vector: Vector,
) -> Cipher<W> {
    Cipher::new(name, Kind::Block, 8, vector, ecb::<C>(), W::block64::<C>())
}

fn block128<W: Work, C: BlockCipher<BlockSize = U16> + OnBackend>(
    name: &'static str,
    vector: Vector,
) -> Cipher<W> {
    Cipher::new(name, Kind::Block, 16, vector, ecb::<C>(), W::block128::<C>())
}

fn ecb<C: BlockCipher + OnBackend>() -> [Crypt; 2] {
    [
        |backend, key, _, data| {
            C::new_on(backend, key).expect("a key").encrypt_blocks(whole_blocks(data))
        },
        |backend, key, _, data| {
            C::new_on(backend, key).expect("a key").decrypt_blocks(whole_blocks(data))
        },
    ]
}

fn always_soft(_: Backend) -> Backend {
    Backend::Soft
}

fn up_to_avx2(backend: Backend) -> Backend {
    if backend == Backend::Avx512 { Backend::Avx2 } else { backend }
}

fn if_byte_shuffles(backend: Backend) -> Backend {
    if Capabilities::of(backend).byte_shuffles { backend } else { Backend::Soft }
}

fn if_lane_loads(backend: Backend) -> Backend {
    if Capabilities::of(backend).lane_loads { backend } else { Backend::Soft }
}

impl<W> Cipher<W> {
    fn new(
        name: &'static str,
        kind: Kind,
        iv_len: usize,
        vector: Vector,
        [encrypt, decrypt]: [Crypt; 2],
        work: W,
    ) -> Self {
        let (constant_time, keyed, batched) = (true, false, false);
        Self {
            name,
            peer_name: name,
            kind,
            iv_len,
            constant_time,
            keyed,
            batched,
            code: |backend| backend,
            vector,
            encrypt,
            decrypt,
            work,
        }
    }

    fn keyed(self) -> Self {
        Self { keyed: true, ..self }
    }

    fn batched(self) -> Self {
        Self { batched: true, ..self }
    }

    /// Marks a cipher that indexes tables by secrets.
    fn with_tables(self) -> Self {
        Self { constant_time: false, ..self }
    }

    fn runs(self, code: fn(Backend) -> Backend) -> Self {
        Self { code, ..self }
    }

    fn known_as(self, peer_name: &'static str) -> Self {
        Self { peer_name, ..self }
    }

    /// Whether `name` is the start of this cipher's name, in any case.
    pub fn matches(&self, name: &str) -> bool {
        self.name.to_lowercase().starts_with(&name.to_lowercase())
    }
}
