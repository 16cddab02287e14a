//! Whether the lines of a source file can be compared by their numbers.

use model::{FunctionId, StringId, order};

use crate::PlaceCost;
use crate::numbers::Keyed;

/// A profile holds no source, but an edit moves the lines below it. So in each function of both runs, either the
/// first and last lines with a cost must agree, or one run must have all of the other's.
pub fn is_same_file(runs: [&[PlaceCost]; 2], file: StringId) -> bool {
    let mut functions = Keyed::<FunctionId, [Vec<u32>; 2]>::new();
    for (side, places) in runs.into_iter().enumerate() {
        for frame in places.iter().map(|found| found.place.frame).filter(|frame| frame.file == file) {
            functions.entry(frame.function, Default::default)[side].push(frame.line);
        }
    }
    functions.values.iter_mut().all(|lines| {
        lines.iter_mut().for_each(|lines| order::sort_by(lines, |a, b| a.cmp(b)));
        let [ours, theirs] = &*lines;
        let has_all = |all: &[u32], some: &[u32]| some.iter().all(|line| all.binary_search(line).is_ok());
        (ours.first(), ours.last()) == (theirs.first(), theirs.last())
            || has_all(ours, theirs)
            || has_all(theirs, ours)
    })
}
