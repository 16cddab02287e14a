//! Every site of one run, with its bounds, its shape and its estimate.

use model::{Document, FunctionId, Result, Snapshots, add_to, sum};

use super::bounds::{Bounds, Ways};
use super::shape::{Episode, HeapShape, shapes};
use super::sites::{Site, sites};
use super::{MARGIN, TOLERANCE, estimate, step_after};
use crate::{Paged, Rewriter, Scope};

/// The largest sites have a shape and an estimate each. Massif's default threshold lets about this many through.
const MOST_SITES: usize = 200;
/// Of sites times snapshots. The graph's bands always have one.
const MOST_VALUES: usize = 500_000;
const FEWEST_SITES: usize = 12;

pub struct Histories {
    /// Largest first. Other fields and methods know a site by its place here.
    pub sites: Vec<Site>,
    /// The last snapshot before the teardown.
    pub end: usize,
    /// For each snapshot: the heap less what the filter removes, and the part of that which the estimate gives no site.
    pub totals: Vec<f64>,
    pub unattributed: Vec<f64>,
    /// The filter removes nothing.
    pub is_whole: bool,
    /// The shape of `totals`.
    pub whole: Option<Episode>,
    ways: Ways,
    shapes: Vec<Option<Episode>>,
    /// A row for each site that has a shape, one for the rest, and one for what the filter removes.
    estimate: Vec<Vec<f64>>,
    trees: Vec<usize>,
    /// The most that a site can have held without being in a tree.
    most_unseen: i64,
    /// How far the heap may have gone on after the snapshot at the end.
    last_step: i64,
    /// For each function, where the profiler followed every allocation: the most that it ever held.
    maxima: Option<Paged<Bounds>>,
}

impl Histories {
    pub fn new(document: &Document, scope: &Scope) -> Result<Self> {
        let (heap, sites) = (scope.heap(document)?, sites(document, scope)?);
        let (count, end, ways) = (heap.snapshots.len(), heap.end(), Ways::new(heap, &sites));
        let trees: Vec<_> = (0..count).filter(|&index| heap.snapshots[index].is_detailed()).collect();
        let listed = sites.len().min(MOST_SITES).min((MOST_VALUES / count).max(FEWEST_SITES));
        let heaps: Vec<_> = heap.snapshots.iter().map(|snapshot| snapshot.heap.max(0) as f64).collect();
        let mut rows = vec![vec![0.0; count]; listed + 2];
        for (place, site) in sites.iter().enumerate() {
            site.points
                .iter()
                .for_each(|&(at, bytes)| rows[place.min(listed)][at as usize] += bytes.max(0) as f64);
        }
        for &tree in &trees {
            rows[listed + 1][tree] = (heaps[tree] - rows.iter().map(|row| row[tree]).sum::<f64>()).max(0.0);
        }

        // What has no name has no shape either, and explains none.
        let bounds = |(row, site): (&Vec<f64>, &Site)| {
            let is_named = !site.function.is_placeholder() || site.function.is_chore();
            let at = |index| {
                if is_named { ways.bounds(index, &|tree| row[tree] as i64) } else { Bounds::default() }
            };
            (0..count).map(at).collect()
        };
        let shapes = shapes(heap, &heaps, &trees, rows[..listed].iter().zip(&sites).map(bounds).collect());
        let swing = |site: usize| match shapes.get(site).copied()??.shape {
            HeapShape::Sawtooth => Some(sites[site].largest as f64),
            shape => (shape == HeapShape::Spike).then_some(0.0),
        };
        estimate::fill(&mut rows, &heaps, &trees, &Vec::from_iter((0..listed + 2).map(swing)));

        let totals: Vec<_> =
            (0..count).map(|index| (heaps[index] - rows[listed + 1][index]).max(0.0)).collect();
        let attributed = |index: usize| rows[..=listed].iter().map(|row| row[index]).sum::<f64>();
        let whole = totals.iter().map(|&total| Bounds::exact(total as i64)).collect();
        let whole = super::shape::shapes(heap, &totals, &Vec::from_iter(0..count), vec![whole])[0];
        // Massif marks a peak just before a free, and heaptrack's last snapshot is the exit.
        let is_exact_end = heap.marked_peak == Some(end) || !heap.run_most.is_empty() && end + 1 == count;
        let last_step = (heaps[end] - heaps[end.saturating_sub(1)]).abs() * MARGIN;
        Ok(Self {
            whole,
            unattributed: (0..count)
                .map(|index| (totals[index] - attributed(index)).round().max(0.0))
                .collect(),
            is_whole: rows[listed + 1].iter().all(|&bytes| bytes == 0.0),
            most_unseen: (0..count).map(|index| ways.bounds(index, &|_| 0).most).max().unwrap_or(0),
            last_step: if is_exact_end { 0 } else { last_step.min(heaps[end] * TOLERANCE) as i64 },
            maxima: (!heap.run_most.is_empty()).then(|| maxima(document, scope, heap)).transpose()?,
            estimate: rows,
            sites,
            end,
            totals,
            ways,
            shapes,
            trees,
        })
    }

    /// The detailed snapshots at or before, and at or after, an index.
    pub fn detailed_around(&self, index: usize) -> [Option<usize>; 2] {
        let before = self.trees.partition_point(|&tree| tree <= index).checked_sub(1);
        let after = self.trees.partition_point(|&tree| tree < index);
        [before.map(|at| self.trees[at]), self.trees.get(after).copied()]
    }

    /// Of a site, or of a function that is in no tree.
    pub fn bounds(&self, site: Option<usize>, index: usize) -> Bounds {
        self.ways.bounds(index, &|tree| site.map_or(0, |site| self.sites[site].bytes_at(tree)))
    }

    pub fn at_end(&self, site: Option<usize>) -> Bounds {
        let bounds = self.bounds(site, self.end);
        // Between trees, the bounds have that slack already.
        let step = if self.trees.binary_search(&self.end).is_ok() { self.last_step } else { 0 };
        Bounds { most: bounds.most.saturating_add(step), ..bounds }
    }

    /// What a site had in the last tree, less what the total has fallen since. These leave some of the heap without a site.
    pub fn known_at_end(&self, site: usize) -> i64 {
        let way = self.ways.of_snapshot[self.end][0];
        way.map_or(0, |way| self.sites[site].bytes_at(way.tree).saturating_sub(way.down).max(0))
    }

    /// The last tree before the teardown at which no more than this share of the run has passed.
    pub fn last_tree(&self, share: f64, heap: &Snapshots) -> Option<usize> {
        let count = self.trees.partition_point(|&tree| tree <= self.end && heap.elapsed(tree) <= share);
        self.trees[..count].last().copied()
    }

    pub fn unknown_at_end(&self) -> i64 {
        (self.totals[self.end] as i64)
            .saturating_sub(sum((0..self.sites.len()).map(|site| self.known_at_end(site))))
    }

    /// The most that it holds at any snapshot. In heaptrack's data, at any time.
    pub fn at_most(&self, site: Option<usize>) -> Bounds {
        let least = site.map_or(0, |site| self.sites[site].largest);
        let most = match (site, &self.maxima) {
            (None, Some(_)) => 0,
            (Some(site), Some(maxima)) => {
                let ever = maxima[self.sites[site].function.index()];
                return Bounds { least: least.max(ever.least), most: least.max(ever.most) };
            }
            (Some(listed), None) if listed < self.shapes.len() => {
                (0..self.totals.len()).map(|index| self.bounds(site, index).most).fold(least, i64::max)
            }
            _ => least.saturating_add(self.most_unseen),
        };
        Bounds { least, most }
    }

    /// For the graph. A small site holds the lesser of what it does in the trees on either side.
    pub fn estimate(&self, site: usize, index: usize) -> f64 {
        if site < self.shapes.len() {
            return self.estimate[site][index];
        }
        let measured = |index: usize| self.sites[site].bytes_at(index).max(0) as f64;
        let [before, after] = self.detailed_around(index).map(|index| index.map(measured));
        before.unwrap_or(0.0).min(after.unwrap_or(f64::MAX)).min(self.estimate[self.shapes.len()][index])
    }

    /// Pairs of snapshots that the estimate joins by a line. A small site has only those between its trees.
    pub fn stretches(&self, site: usize) -> Vec<[usize; 2]> {
        if site < self.shapes.len() {
            return (1..self.totals.len()).map(|index| [index - 1, index]).collect();
        }
        let next = |at: usize| self.detailed_around(at + 1)[1].unwrap_or(self.totals.len() - 1);
        self.sites[site].points.iter().map(|point| [point.0 as usize, next(point.0 as usize)]).collect()
    }

    /// Bytes times time: the area of the site's band in the graph.
    pub fn spacetime(&self, site: usize, heap: &Snapshots) -> f64 {
        let time = |index: usize| heap.snapshots[index].time as f64 / 10_f64.powi(heap.time.decimals.into());
        let area = |[from, to]: [usize; 2]| {
            let size = |index: usize| self.estimate(site, index);
            let level = (to == from + 1).then(|| step_after(heap, &self.totals, from)).flatten();
            level.map_or((size(from) + size(to)) / 2.0, |(level, _)| size(level)) * (time(to) - time(from))
        };
        self.stretches(site).into_iter().map(area).sum()
    }

    pub fn shape(&self, site: usize) -> Option<Episode> {
        self.shapes.get(site).copied().flatten()
    }

    pub fn find(&self, function: FunctionId) -> Option<usize> {
        self.sites.iter().position(|site| site.function == function)
    }
}

/// A site held at least as much as its largest stack did, and at most as much as all of them at once.
fn maxima(document: &Document, scope: &Scope, heap: &Snapshots) -> Result<Paged<Bounds>> {
    let function_of_path = Rewriter::new(document, scope)?.sites(&heap.paths);
    let mut maxima = Paged::<Bounds>::new(document.symbols.functions().len());
    for (path, &most) in heap.run_paths.iter().zip(&heap.run_most) {
        if let Some(function) = function_of_path[path.index()] {
            let bounds = &mut maxima[function.index()];
            bounds.least = bounds.least.max(most);
            add_to(&mut bounds.most, most);
        }
    }
    Ok(maxima)
}
