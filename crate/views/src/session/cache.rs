use std::any::Any;
use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

use model::Result;

/// Enough for the panels of one view and the view before it.
const MOST_OF_A_KIND: usize = 4;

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
    /// `key` must print all that the result depends on.
    pub fn get<V: 'static>(
        &self,
        kind: &'static str,
        key: &dyn Debug,
        compute: impl FnOnce() -> Result<V>,
    ) -> Result<Rc<V>> {
        let key = format!("{key:?}");
        let value = match self.take(kind, &key).and_then(|value| value.downcast().ok()) {
            Some(value) => value,
            None => Rc::new(compute()?),
        };
        self.put(Entry { kind, key, value: value.clone() });
        Ok(value)
    }

    fn take(&self, kind: &str, key: &str) -> Option<Rc<dyn Any>> {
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
