//! Tells whether a file that is read again is still the same.

use std::hash::Hasher;

/// The same however the bytes are cut into chunks.
#[derive(Default)]
pub struct Checksum(twox_hash::XxHash64);

impl Checksum {
    /// Inlined, it would be compiled for size with its caller.
    #[inline(never)]
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }
}
