//! Grouping that never shows the order of a hash table.

use std::hash::Hash;

use model::Interner;

/// One value for each key, in the order in which the keys first came.
pub struct Keyed<K, V> {
    pub keys: Interner<K>,
    pub values: Vec<V>,
}

impl<K: Hash + Eq, V> Keyed<K, V> {
    pub fn new() -> Self {
        Self { keys: Interner::default(), values: Vec::new() }
    }

    /// The place of a key's value, which `new` makes if there is none yet.
    pub fn index(&mut self, key: K, new: impl FnOnce() -> V) -> usize {
        let index = self.keys.intern(key) as usize;
        if index == self.values.len() {
            self.values.push(new());
        }
        index
    }

    pub fn entry(&mut self, key: K, new: impl FnOnce() -> V) -> &mut V {
        let index = self.index(key, new);
        &mut self.values[index]
    }
}
