//! Lists are words between spaces, which takes far less room in the wasm than slices of strings.

pub fn any_of(list: &str, mut test: impl FnMut(&str) -> bool) -> bool {
    list.split(' ').any(&mut test as &mut dyn FnMut(&str) -> bool)
}

/// An entry that ends in `*` stands for every word with that prefix.
pub fn is_listed(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some(&initial) = word.first() else { return false };
    // Every frame meets hundreds of entries, so only those with the right initial are read.
    memchr::memchr_iter(initial, list).filter(|&at| at == 0 || list[at - 1] == b' ').any(|at| {
        let same =
            list[at..].iter().zip(word).take_while(|(a, b)| a == b && !matches!(a, b' ' | b'*')).count();
        match list.get(at + same) {
            Some(b'*') => true,
            Some(b' ') | None => same == word.len(),
            _ => false,
        }
    })
}

/// A long list, which knows how its entries start and so refuses most words unread.
pub struct List {
    entries: &'static str,
    starts: [u32; 8],
}

const fn start_bit(first: u8, second: u8) -> (usize, u32) {
    let hash = first.wrapping_mul(37).wrapping_add(second) as usize;
    (hash / 32, 1 << (hash % 32))
}

impl List {
    pub const fn new(entries: &'static str) -> Self {
        let (bytes, mut starts, mut at) = (entries.as_bytes(), [0; 8], 0);
        while at + 1 < bytes.len() {
            if at == 0 || bytes[at - 1] == b' ' {
                let (index, bit) = start_bit(bytes[at], bytes[at + 1]);
                starts[index] |= bit;
            }
            at += 1;
        }
        Self { entries, starts }
    }

    pub fn has(&self, word: &str) -> bool {
        let may_start = |first, second| {
            let (index, bit) = start_bit(first, second);
            self.starts[index] & bit != 0
        };
        let is_absent = matches!(*word.as_bytes(), [a, b, ..] if !may_start(a, b) && !may_start(a, b'*'));
        !is_absent && is_listed(self.entries, word)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_has_its_entries_and_what_their_prefixes_stand_for() {
        let list = super::List::new("malloc _* je_* q");
        assert!(["malloc", "_M_insert", "_", "je_free", "q"].iter().all(|word| list.has(word)));
        assert!(!["mallocx", "alloc", "je", "qq", ""].iter().any(|word| list.has(word)));
    }
}
