//! Nearly every frame of a large file was seen before, and one lookup is cheaper than parsing it again.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use model::FrameId;
use model::bytes::is_same;
use rustc_hash::FxBuildHasher;

/// Offsets can make every frame's text different, so the cache is emptied at this size.
const MOST_BYTES: usize = 16 << 20;

/// All that a lookup needs is in one place, since waiting for memory is most of its time.
#[derive(Clone, Copy)]
struct Cached<T> {
    start: u32,
    end: u32,
    frame: T,
}

#[derive(Default)]
pub struct FrameCache<T = FrameId> {
    texts: Vec<u8>,
    cached: HashTable<Cached<T>>,
}

fn text_of<'a, T>(cached: &Cached<T>, texts: &'a [u8]) -> &'a [u8] {
    &texts[cached.start as usize..cached.end as usize]
}

impl<T: Copy + Default> FrameCache<T> {
    #[inline(always)]
    pub fn find(&self, text: &[u8]) -> Option<T> {
        self.cached
            .find(FxBuildHasher.hash_one(text), |cached| is_same(text_of(cached, &self.texts), text))
            .map(|cached| cached.frame)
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
        let cached = Cached { start, end: self.texts.len() as u32, frame };
        self.cached.insert_unique(FxBuildHasher.hash_one(text), cached, |cached| {
            FxBuildHasher.hash_one(text_of(cached, &self.texts))
        });
        frame
    }
}
