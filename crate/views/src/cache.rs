use std::cell::RefCell;
use std::rc::Rc;

use model::Result;

/// Enough for the panes of one view and the view before it.
const CAPACITY: usize = 4;

/// Keeps the results that were used last.
pub struct Cache<K, V> {
    entries: RefCell<Vec<(K, Rc<V>)>>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: RefCell::default() }
    }
}

impl<K: Clone + PartialEq, V> Cache<K, V> {
    pub fn get(&self, key: &K, compute: impl FnOnce() -> Result<V>) -> Result<Rc<V>> {
        let found = self.entries.borrow().iter().position(|(known, _)| known == key);
        let entry = match found {
            Some(index) => self.entries.borrow_mut().remove(index),
            None => (key.clone(), Rc::new(compute()?)),
        };
        let value = entry.1.clone();
        let mut entries = self.entries.borrow_mut();
        entries.truncate(CAPACITY - 1);
        entries.insert(0, entry);
        Ok(value)
    }
}
