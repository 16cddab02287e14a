//! Nearly every frame of a large file was seen before, and one lookup is cheaper than parsing it again.

use hashbrown::HashTable;

use crate::bytes::{hash, is_same};
use crate::model::FrameId;

/// Offsets can make every frame's text different, so the cache is emptied at this size.
const MOST_BYTES: usize = 16 << 20;

/// All that a lookup needs is in one place, since waiting for memory is most of its time.
#[derive(Clone, Copy)]
struct Known<T> {
    start: u32,
    end: u32,
    frame: T,
}

pub struct FrameCache<T = FrameId> {
    texts: Vec<u8>,
    known: HashTable<Known<T>>,
}

impl<T> Default for FrameCache<T> {
    fn default() -> Self {
        Self { texts: Vec::new(), known: HashTable::new() }
    }
}

fn text_of<'a, T>(known: &Known<T>, texts: &'a [u8]) -> &'a [u8] {
    &texts[known.start as usize..known.end as usize]
}

impl<T: Copy> FrameCache<T> {
    #[inline(always)]
    pub fn find(&self, text: &[u8]) -> Option<T> {
        self.known
            .find(hash(text), |known| is_same(text_of(known, &self.texts), text))
            .map(|known| known.frame)
    }

    #[inline]
    pub fn get_or_add(&mut self, text: &[u8], parse: impl FnOnce() -> T) -> T {
        self.find(text).unwrap_or_else(|| self.add(text, parse()))
    }

    fn add(&mut self, text: &[u8], frame: T) -> T {
        if self.texts.len() > MOST_BYTES {
            *self = Self::default();
        }
        let start = self.texts.len() as u32;
        self.texts.extend_from_slice(text);
        let known = Known { start, end: self.texts.len() as u32, frame };
        self.known.insert_unique(hash(text), known, |known| hash(text_of(known, &self.texts)));
        frame
    }
}
