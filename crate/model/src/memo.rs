//! What queries derive from a whole document. Without it, asking about each of many sections takes quadratic time.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

const MOST_ENTRIES: usize = 12;

/// The values that were used last, each with its key. Values of different types never meet.
#[derive(Default)]
pub struct Memo(RefCell<Vec<Rc<dyn Any>>>);

impl Memo {
    pub fn get<K: PartialEq + 'static, V: 'static>(&self, key: K, compute: impl FnOnce() -> V) -> Rc<V> {
        let value_of = |entry: &dyn Any| {
            entry.downcast_ref::<(K, Rc<V>)>().filter(|entry| entry.0 == key).map(|entry| entry.1.clone())
        };
        let known = self.take(&|entry| value_of(entry).is_some()).and_then(|entry| value_of(&*entry));
        let value = known.unwrap_or_else(|| Rc::new(compute()));
        self.put(Rc::new((key, value.clone())));
        value
    }

    fn take(&self, is_wanted: &dyn Fn(&dyn Any) -> bool) -> Option<Rc<dyn Any>> {
        let mut entries = self.0.borrow_mut();
        let place = entries.iter().position(|entry| is_wanted(&**entry))?;
        Some(entries.remove(place))
    }

    fn put(&self, entry: Rc<dyn Any>) {
        let mut entries = self.0.borrow_mut();
        entries.truncate(MOST_ENTRIES - 1);
        entries.insert(0, entry);
    }
}

/// It is no part of a document's value.
impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Memo {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Memo")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn computes_once_for_each_key_and_type() {
        let memo = super::Memo::default();
        assert_eq!([*memo.get(1, || 10), *memo.get(2, || 20), *memo.get(1, || 30)], [10, 20, 10]);
        assert_eq!(*memo.get(1, || *memo.get("inner", || "text")), "text");
        (3..20).for_each(|key| drop(memo.get(key, || 0)));
        assert_eq!(*memo.get(1, || 40), 40);
    }
}
