//! Sorting. The standard sorts are compiled anew for each caller, so all go through the two copies here.
//! Calling them directly makes the gzipped wasm 107 kB larger.

use std::cmp::Ordering;

/// The indices `0..len` in the order that `compare` gives; ties keep their order.
pub fn sorted_indices(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<u32> {
    let mut indices: Vec<u32> = (0..len as u32).collect();
    sort_indices(&mut indices, compare);
    indices
}

/// Sorts indices by what they point at; ties go to the lower index.
#[inline(never)]
pub fn sort_indices(indices: &mut [u32], compare: &mut dyn FnMut(usize, usize) -> Ordering) {
    indices.sort_unstable_by(|&a, &b| compare(a as usize, b as usize).then(a.cmp(&b)));
}

/// A stable sort.
pub fn sort_by<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    let sources = sorted_indices(items.len(), &mut |a, b| compare(&items[a], &items[b]));
    arrange(items, sources);
}

/// Largest magnitudes first. The sizes are sorted apart from their items, which spares most cache misses.
pub fn sort_by_size<T>(items: &mut [T], size: impl Fn(&T) -> [i64; 3], tie: impl Fn(&T, &T) -> Ordering) {
    let sizes = items.iter().map(|item| size(item).map(|size| !size.unsigned_abs())).zip(0..).collect();
    let sources = sorted_sizes(sizes, &mut |a, b| tie(&items[a], &items[b]));
    arrange(items, sources);
}

fn sorted_sizes(mut sizes: Vec<([u64; 3], u32)>, tie: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<u32> {
    sizes.sort_unstable_by_key(|it| it.0);
    let mut indices = Vec::new();
    for equals in sizes.chunk_by(|a, b| a.0 == b.0) {
        let start = indices.len();
        indices.extend(equals.iter().map(|it| it.1));
        sort_indices(&mut indices[start..], tie);
    }
    indices
}

/// Moves the item at `sources[at]` to `at`.
fn arrange<T>(items: &mut [T], mut sources: Vec<u32>) {
    for start in 0..items.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at as u32) as usize;
            if source == start {
                break;
            }
            items.swap(at, source);
            at = source;
        }
    }
}

/// Largest magnitude first: differences between runs are negative, and rank by size all the same.
pub fn by_magnitude(a: i64, b: i64) -> Ordering {
    b.unsigned_abs().cmp(&a.unsigned_abs())
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut ours: Vec<(u32, u32)> = (0..200).map(|i| (i * 7919 % 13, i)).collect();
        let mut standard = ours.clone();
        super::sort_by(&mut ours, |a, b| a.0.cmp(&b.0));
        standard.sort_by_key(|pair| pair.0);
        assert_eq!(ours, standard);
    }

    #[test]
    fn sizes_go_by_magnitude_and_ties_by_their_rule() {
        let mut items = [(1, 'b'), (-7, 'z'), (i64::MIN, 'y'), (-1, 'a'), (3, 'x')];
        super::sort_by_size(&mut items, |it| [0, it.0, 0], |a, b| a.1.cmp(&b.1));
        assert_eq!(String::from_iter(items.map(|it| it.1)), "yzxab");
    }
}
