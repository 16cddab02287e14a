//! `--xtree-memory` borrows Massif's form, but each "snapshot" is another measure of one moment.

use model::{Metric, Samples, Section, Shape, Snapshots, StringId, Unit};

pub struct Measure {
    /// How the root's label starts.
    root: &'static str,
    name: &'static str,
    title: &'static str,
    unit: Unit,
}

/// The first one that a file has is its default.
const MEASURES: [Measure; 6] = [
    Measure { root: "curB :", name: "heap", title: "Live bytes", unit: Unit::Bytes },
    Measure { root: "curBk :", name: "heap_blocks", title: "Live blocks", unit: Unit::Blocks },
    Measure { root: "totB :", name: "total_bytes", title: "Bytes allocated", unit: Unit::Bytes },
    Measure { root: "totBk :", name: "total_blocks", title: "Blocks allocated", unit: Unit::Blocks },
    Measure { root: "totFdB :", name: "freed_bytes", title: "Bytes freed", unit: Unit::Bytes },
    Measure { root: "totFdBk :", name: "freed_blocks", title: "Blocks freed", unit: Unit::Blocks },
];

/// For each measure, the index of the snapshot that holds it.
pub type Found = [Option<usize>; MEASURES.len()];

/// Which measure a root's label names, as an index into [`Found`].
pub fn measure(root: &[u8]) -> Option<usize> {
    MEASURES.iter().position(|measure| root.starts_with(measure.root.as_bytes()))
}

pub fn section(title: String, trees: &Snapshots, found: Found) -> Section {
    let mut samples = Samples::new(found.iter().flatten().count());
    let mut metrics = Vec::new();
    let mut row_of_path = vec![None; trees.paths.count()];
    for (measure, index) in MEASURES.iter().zip(found) {
        let Some(snapshot) = index.map(|index| &trees.snapshots[index]) else { continue };
        for (path, value) in trees.entries(snapshot) {
            let row = *row_of_path[path.index()].get_or_insert_with(|| {
                let stack = samples.stacks.add(trees.paths.walk_back(path));
                samples.push(stack, StringId::EMPTY, &[]);
                samples.stack.len() - 1
            });
            let cell = &mut samples.values[metrics.len()][row];
            *cell = cell.saturating_add(value);
        }
        metrics.push(Metric::new(measure.name, measure.title, measure.unit, snapshot.heap));
    }
    Section::of_allocations(title, metrics, Shape::Samples(samples))
}
