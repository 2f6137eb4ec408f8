//! Buffers that show an access outside them.

/// A copy of `data` that starts `offset` bytes into a cache line, between bytes that must not change.
pub struct Guarded {
    memory: Vec<u8>,
    range: std::ops::Range<usize>,
}

impl Guarded {
    const GUARD: u8 = 0xa5;

    /// Copies `data`.
    pub fn new(data: &[u8], offset: usize) -> Self {
        let mut memory = vec![Self::GUARD; data.len() + 256];
        let start = 64 + memory.as_ptr().align_offset(64) + offset % 64;
        memory[start..][..data.len()].copy_from_slice(data);
        Self { memory, range: start..start + data.len() }
    }

    /// The copy.
    pub fn data(&mut self) -> &mut [u8] {
        &mut self.memory[self.range.clone()]
    }

    /// Checks the bytes around the copy, and returns it.
    pub fn finish(mut self) -> Vec<u8> {
        let data = self.memory.drain(self.range).collect();
        assert!(self.memory.iter().all(|&byte| byte == Self::GUARD), "wrote outside the buffer");
        data
    }
}

/// For each length, lends `test` a copy of that much of `input`, and as much room for output: first
/// just after an unmapped page, and then just before one. Any access past that end is a crash.
#[cfg(not(target_family = "wasm"))]
#[allow(unsafe_code, reason = "pages come and go as raw memory")]
pub fn at_page_edges(
    input: &[u8],
    lengths: impl IntoIterator<Item = usize>,
    mut test: impl FnMut(&mut [u8], &mut [u8]),
) {
    use region::Protection;
    let page = region::page::size();
    let room = (input.len() + 1).next_multiple_of(page);
    let mut pages = region::alloc(2 * room + 3 * page, Protection::NONE).expect("memory");
    let start = pages.as_mut_ptr::<u8>();
    // SAFETY: the two rooms lie apart in `pages`, which outlives them, and new pages hold zeros.
    let [from, to] = [page, room + 2 * page].map(|offset| unsafe {
        region::protect(start.add(offset), room, Protection::READ_WRITE).expect("our own pages");
        std::slice::from_raw_parts_mut(start.add(offset), room)
    });
    for len in lengths {
        for edge in [0..len, room - len..room] {
            from[edge.clone()].copy_from_slice(&input[..len]);
            test(&mut from[edge.clone()], &mut to[edge]);
        }
    }
}
