//! Nearly every frame of a large file was seen before, and one lookup is cheaper than parsing it again.

use crate::model::{FrameId, TextInterner};

/// Offsets can make every frame's text different, so the cache is emptied at this size.
const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct FrameCache {
    texts: TextInterner,
    frames: Vec<FrameId>,
    bytes: usize,
}

impl FrameCache {
    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<FrameId> {
        self.texts.find(text).map(|row| self.frames[row as usize])
    }

    #[inline]
    pub fn get_or_add(&mut self, text: &[u8], parse: impl FnOnce() -> FrameId) -> FrameId {
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
        let row = self.texts.intern(text) as usize;
        if row == self.frames.len() {
            self.frames.push(parse());
            self.bytes += text.len();
        }
        self.frames[row]
    }
}
