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
