//! Which line of one run is which of the other.

use model::{FunctionId, StringId, order};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::PlaceCost;
use crate::numbers::Keyed;

/// A diff of two unrelated files takes time by the square of this.
const MOST_LINES: usize = 40_000;

/// How a source file was edited between two runs. Indentation plays no part.
pub struct Edit {
    /// For each line before: its number after, or else the number of the line that now follows its place.
    pub lines: Vec<Result<u32, u32>>,
    /// For each line after, whether it is new.
    pub is_added: Vec<bool>,
}

impl Edit {
    /// Nothing for a file that is too long to compare.
    pub fn new(texts: [&str; 2]) -> Option<Self> {
        let [before, after] = texts.map(|text| Vec::from_iter(text.lines().map(str::trim)));
        if before.len().max(after.len()) > MOST_LINES && before != after {
            return None;
        }
        let mut edit = Self { lines: Vec::new(), is_added: vec![true; after.len()] };
        for (tag, old, new) in
            capture_diff_slices(Algorithm::Myers, &before, &after).iter().map(|it| it.as_tag_tuple())
        {
            if tag == DiffTag::Equal {
                edit.lines.extend(new.clone().map(|index| Ok(index as u32 + 1)));
                edit.is_added[new].fill(false);
            } else {
                edit.lines.extend(old.map(|_| Err(new.start as u32 + 1)));
            }
        }
        Some(edit)
    }
}

/// The functions of a file whose lines cannot be compared by their numbers.
///
/// A profile holds no source. A line that only one run has may be a branch that the other did not take, or an edit
/// that moved all below it.
pub fn moved_functions(runs: [&[PlaceCost]; 2], file: StringId) -> Vec<FunctionId> {
    let mut functions = Keyed::<FunctionId, [Vec<u32>; 2]>::new();
    for (side, places) in runs.into_iter().enumerate() {
        for frame in places.iter().map(|found| found.place.frame).filter(|frame| frame.file == file) {
            functions.entry(frame.function, Default::default)[side].push(frame.line);
        }
    }
    let has_moved = |(&function, mut lines): (&FunctionId, [Vec<u32>; 2])| {
        for lines in &mut lines {
            order::sort_by(lines, Ord::cmp);
            lines.dedup();
        }
        (!lines[0].is_empty() && lines[0] != lines[1]).then_some(function)
    };
    functions.keys.rows().iter().zip(functions.values).filter_map(has_moved).collect()
}
