//! Results that are asked for again and again.

use std::any::Any;
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::Result;

/// Enough for the panels of one view and the view before it.
const MOST_OF_A_KIND: usize = 4;

/// All that `value` would be hashed by, so that different values never share a key.
pub fn key_of(value: &impl Hash) -> String {
    struct Recorder(String);
    impl Hasher for Recorder {
        #[inline(never)]
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend(bytes.iter().map(|&byte| char::from(byte)));
        }

        fn finish(&self) -> u64 {
            0
        }
    }
    let mut recorder = Recorder(String::new());
    value.hash(&mut recorder);
    recorder.0
}

struct Entry {
    kind: &'static str,
    key: String,
    value: Rc<dyn Any>,
}

/// Keeps the results that were used last, a few of each kind.
#[derive(Default)]
pub struct Cache {
    /// The latest is last.
    entries: RefCell<Vec<Entry>>,
}

impl Cache {
    /// `key` must hold all that the result depends on. A failure is not kept.
    pub fn get<V: 'static>(
        &self,
        kind: &'static str,
        key: &impl Hash,
        compute: impl FnOnce() -> Result<V>,
    ) -> Result<Rc<V>> {
        let key = key_of(key);
        let value = match self.remove(kind, &key).and_then(|value| value.downcast().ok()) {
            Some(value) => value,
            None => Rc::new(compute()?),
        };
        self.put(Entry { kind, key, value: value.clone() });
        Ok(value)
    }

    /// The same, for what cannot fail.
    pub fn value<V: 'static>(
        &self,
        kind: &'static str,
        key: &impl Hash,
        compute: impl FnOnce() -> V,
    ) -> Rc<V> {
        self.get(kind, key, || Ok(compute())).expect("only computing can fail")
    }

    fn remove(&self, kind: &str, key: &str) -> Option<Rc<dyn Any>> {
        let mut entries = self.entries.borrow_mut();
        let index = entries.iter().position(|entry| entry.kind == kind && entry.key == key)?;
        Some(entries.remove(index).value)
    }

    fn put(&self, entry: Entry) {
        let mut entries = self.entries.borrow_mut();
        let alike: Vec<_> = (0..entries.len()).filter(|&index| entries[index].kind == entry.kind).collect();
        if alike.len() >= MOST_OF_A_KIND {
            entries.remove(alike[0]);
        }
        entries.push(entry);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn computes_once_for_each_kind_and_key_that_was_used_lately() {
        let cache = super::Cache::default();
        let of = |kind, key: u32, value: u32| *cache.value(kind, &key, || value);
        assert_eq!([of("a", 1, 10), of("a", 2, 20), of("b", 1, 30), of("a", 1, 40)], [10, 20, 30, 10]);
        assert_eq!(*cache.value("outer", &(), || of("a", 2, 50)), 20);
        (3..7).for_each(|key| _ = of("a", key, 0));
        assert_eq!([of("a", 1, 60), of("b", 1, 70)], [60, 30]);
    }
}
