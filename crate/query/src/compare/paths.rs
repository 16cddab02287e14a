//! Pairs the files or modules of two builds, whose folders may have moved.

use model::TextInterner;

/// Paths that agree in more of their last parts than this are told apart only if they are equal.
const MOST_PARTS: usize = 8;

/// Writes the key of a side's item, or returns false to leave the item out.
type KeyWriter<'a> = &'a dyn Fn(&Partners, usize, usize, &mut Vec<u8>) -> bool;

/// For each item of either side, its partner on the other.
pub struct Partners(pub [Vec<Option<u32>>; 2]);

impl Partners {
    pub fn new(counts: [usize; 2]) -> Self {
        Self(counts.map(|count| vec![None; count]))
    }

    pub fn is_free(&self, side: usize, item: usize) -> bool {
        self.0[side][item].is_none()
    }

    /// Does nothing if either has a partner.
    pub fn link(&mut self, ours: u32, theirs: u32) {
        if self.is_free(0, ours as usize) && self.is_free(1, theirs as usize) {
            (self.0[0][ours as usize], self.0[1][theirs as usize]) = (Some(theirs), Some(ours));
        }
    }

    /// One side has no item left.
    pub fn is_done(&self) -> bool {
        self.0.iter().any(|side| side.iter().all(Option::is_some))
    }

    /// Links the items whose key occurs once on each side.
    pub fn link_unique(&mut self, key: KeyWriter) {
        if self.is_done() {
            return;
        }
        let (mut keys, mut text) = (TextInterner::default(), Vec::new());
        // For each key and side, how many have it and the last of them.
        let mut occurrences: Vec<[(u32, u32); 2]> = Vec::new();
        for side in 0..2 {
            for item in 0..self.0[side].len() {
                text.clear();
                if key(self, side, item, &mut text) {
                    let index = keys.intern(&text) as usize;
                    occurrences.resize(keys.len(), Default::default());
                    occurrences[index][side] = (occurrences[index][side].0 + 1, item as u32);
                }
            }
        }
        for found in occurrences {
            if let [(1, ours), (1, theirs)] = found {
                self.link(ours, theirs);
            }
        }
    }
}

/// Equal paths first, then those whose endings agree longest. `stable` reduces a file's name.
pub fn pair_paths(paths: [&[&str]; 2], stable: fn(&str) -> &str) -> Partners {
    let mut partners = Partners::new(paths.map(<[_]>::len));
    partners.link_unique(&|_, side, item, key| {
        key.extend(paths[side][item].bytes());
        true
    });
    for count in (1..=MOST_PARTS).rev() {
        partners.link_unique(&|partners, side, item, key| {
            if !partners.is_free(side, item) {
                return false;
            }
            let parts = paths[side][item].rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            for (index, part) in parts.take(count).enumerate() {
                key.extend(if index == 0 { stable(part) } else { part }.bytes());
                key.push(b'/');
            }
            true
        });
    }
    partners
}
