//! Sorting. The standard sorts are compiled anew for each caller, so all go through one copy here. Calling
//! them directly makes the gzipped wasm 107 kB larger.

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
    let mut sources = sorted_indices(items.len(), &mut |a, b| compare(&items[a], &items[b]));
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
}
