//! Matches the files or modules of several builds, whose folders may have moved.

use model::TextInterner;

use super::groups::Groups;

/// Paths that agree in more of their last parts than this are told apart only if they are equal.
const MOST_PARTS: usize = 8;

/// The paths of all runs, run by run.
#[derive(Default)]
pub struct Paths {
    texts: TextInterner,
    /// Each path's text, and its run.
    text_of: Vec<u32>,
    run_of: Vec<u32>,
}

impl Paths {
    pub fn len(&self) -> usize {
        self.text_of.len()
    }

    pub fn push(&mut self, run: u32, path: &[u8]) {
        self.text_of.push(self.texts.intern(path));
        self.run_of.push(run);
    }

    pub fn text(&self, item: usize) -> &str {
        std::str::from_utf8(self.texts.get(self.text_of[item])).unwrap_or_default()
    }

    /// Equal paths first, then those whose endings agree longest. `stable` reduces a file's name.
    pub fn groups(&self, stable: fn(&str) -> &str) -> Groups {
        let mut groups = Groups::new(self.run_of.clone());
        groups.link_by(&|_, item, key| {
            key.extend(self.text_of[item].to_le_bytes());
            true
        });
        for count in (1..=MOST_PARTS).rev() {
            groups.link_by(&|groups, item, key| {
                let parts = self.text(item).rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
                for (index, part) in parts.take(if groups.is_open(item) { count } else { 0 }).enumerate() {
                    key.extend(if index == 0 { stable(part) } else { part }.bytes());
                    key.push(b'/');
                }
                !key.is_empty()
            });
        }
        groups
    }
}
