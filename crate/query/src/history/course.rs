//! One site's bounds at every snapshot, and the falls that they prove.

use super::{Bounds, MARGIN, TOLERANCE};

pub struct Course {
    pub least: Vec<f64>,
    pub most: Vec<f64>,
    /// The tree where it is highest, and its size there.
    pub top: (usize, f64),
    /// Where it has fallen by half of that, before the teardown.
    pub troughs: Vec<usize>,
    /// How often it has fallen by more than a steady site varies.
    pub dips: usize,
    /// It has lost more than a buffer that it replaced.
    pub shrinks: bool,
    /// For each snapshot: the most of any earlier tree's bytes that it can have kept all the way.
    pub kept: Vec<f64>,
    /// For each snapshot: the most that it can keep from there up to the end.
    pub floor: Vec<f64>,
}

/// Where each fall by at least `depth` is lowest. It runs from a lower bound to an upper one, and a rise by half as much
/// ends it.
pub fn troughs(least: &[f64], most: &[f64], depth: f64) -> Vec<usize> {
    let (mut found, mut crest) = (Vec::<usize>::new(), Some(0.0_f64));
    for index in 0..most.len() {
        match (crest, found.last_mut()) {
            (Some(high), _) if high - most[index] >= depth => {
                found.push(index);
                crest = None;
            }
            (Some(high), _) => crest = Some(high.max(least[index])),
            (None, Some(low)) if most[index] < most[*low] => *low = index,
            (None, Some(low)) if least[index] - most[*low] >= depth / MARGIN => crest = Some(least[index]),
            (None, _) => {}
        }
    }
    found
}

impl Course {
    #[inline(never)]
    pub fn new(bounds: Vec<Bounds>, totals: &[f64], trees: &[usize], end: usize) -> Self {
        let (least, most): (Vec<_>, Vec<_>) =
            bounds.iter().map(|it| (it.least as f64, it.most as f64)).unzip();
        let highest = trees.iter().rev().max_by(|&&a, &&b| least[a].total_cmp(&least[b]));
        let top = highest.map_or((0, 0.0), |&tree| (tree, least[tree]));
        // A container that grows holds its old buffer too for a moment, and frees it at once.
        let fall = |at: usize| totals.get(at + 1).map_or(0.0, |next| (totals[at] - next).max(0.0));
        let lasting: Vec<_> =
            (0..least.len()).map(|at| least[at] - fall(at).min(least[at] / MARGIN)).collect();
        let falls = |crests: &[f64], share: f64| troughs(crests, &most[..=end], top.1.max(1.0) * share);
        let (dips, shrinks) =
            (falls(&lasting, TOLERANCE * MARGIN).len(), !falls(&lasting, TOLERANCE).is_empty());
        let troughs = falls(&least, 1.0 / MARGIN);
        let (mut kept, mut floor) = (vec![0.0_f64; least.len()], most.clone());
        trees.iter().for_each(|&tree| kept[tree] = least[tree]);
        (1..kept.len()).for_each(|at| kept[at] = kept[at].max(kept[at - 1]).min(most[at]));
        (0..end).rev().for_each(|at| floor[at] = floor[at].min(floor[at + 1]));
        Self { least, most, top, troughs, dips, shrinks, kept, floor }
    }

    /// It falls once, and is not known to come back.
    pub fn is_pulse(&self, end: usize) -> bool {
        matches!(self.troughs[..], [low] if self.least[low..=end].iter().all(|&it| it <= self.top.1 / MARGIN))
    }
}
