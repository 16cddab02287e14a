//! What each site holds at every snapshot, and the shape of that.

use model::{Document, FunctionId, Placeholder, Result, Snapshots};

use super::course::{Course, Episode, HeapShape};
use super::estimate::{Estimate, MATCH};
use super::sites::{Site, sites};
use super::timeline::{elapsed, end_of_work, work_done};
use crate::Scope;

/// The largest sites are estimated one by one, and the rest together. Massif's default threshold lets about this
/// many through.
const MOST_SITES: usize = 200;
/// Of sites times snapshots.
const MOST_VALUES: usize = 500_000;

pub struct Histories {
    /// Largest first. Other fields and methods know a site by its place here.
    pub sites: Vec<Site>,
    /// The last snapshot before the teardown.
    pub end: usize,
    /// For each snapshot: the heap less what the filter removes, and the part of that which has no site.
    pub totals: Vec<f64>,
    pub unattributed: Vec<f64>,
    /// The filter removes nothing.
    pub is_whole: bool,
    /// The shape of `totals`.
    pub whole: Option<Episode>,
    estimate: Estimate,
    shapes: Vec<Option<Episode>>,
    detailed: Vec<usize>,
    /// Up to the end.
    most_unattributed: f64,
}

/// The least and the most that a size can be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub least: i64,
    pub most: i64,
}

impl Histories {
    pub fn new(document: &Document, scope: &Scope) -> Result<Self> {
        let (heap, sites) = (scope.heap(document)?, sites(document, scope)?);
        let (count, end) = (heap.snapshots.len(), end_of_work(heap));
        let detailed: Vec<_> = (0..count).filter(|&index| heap.snapshots[index].is_detailed()).collect();
        let listed = sites.len().min(MOST_SITES).min((MOST_VALUES / count).max(12));
        let estimate = Estimate::new(heap, measured_rows(heap, &sites, listed, &detailed), &detailed, end);
        let heap_at = |index: usize| heap.snapshots[index].heap.max(0) as f64;
        let totals: Vec<_> =
            (0..count).map(|index| (heap_at(index) - estimate.rows[listed + 1][index]).max(0.0)).collect();
        let attributed = |index: usize| estimate.rows[..=listed].iter().map(|row| row[index]).sum::<f64>();
        let unattributed: Vec<_> =
            (0..count).map(|index| (totals[index] - attributed(index)).round().max(0.0)).collect();
        let is_whole = estimate.rows[listed + 1].iter().all(|&bytes| bytes == 0.0);
        let mut histories = Self {
            is_whole,
            most_unattributed: unattributed[..=end].iter().copied().fold(0.0, f64::max),
            sites,
            end,
            totals,
            unattributed,
            whole: None,
            estimate,
            shapes: Vec::new(),
            detailed,
        };
        histories.classify(heap, listed);
        Ok(histories)
    }

    fn classify(&mut self, heap: &Snapshots, listed: usize) {
        let (snapshots, end) = (&heap.snapshots[..], self.end);
        let known = &self.detailed[..self.detailed.partition_point(|&index| index <= end)];
        let torn_down = self.torn_down(listed, heap);
        let explained: f64 = (0..listed).map(|site| torn_down[site] * self.estimate.rows[site][end]).sum();
        let unexplained_teardown =
            (self.totals[end] - self.totals[self.totals.len() - 1] - explained).max(0.0);
        let course = |site: usize| Course {
            snapshots,
            least: &self.estimate.rows[site],
            most: (0..=end).map(|index| self.most(site, index)).collect(),
            known,
            unattributed: &self.unattributed,
            torn_down: torn_down[site],
            gains: &self.estimate.gains,
            unexplained_teardown,
            doubt: self.estimate.doubt,
        };
        let shapes = |work: &[f64]| (0..listed).map(|site| course(site).shape(work)).collect::<Vec<_>>();
        let work = work_done(snapshots, end, &|_| false);
        let first = shapes(&work);
        // While a temporary is built or freed, the rest of the program waits.
        let is_spike = |site: usize| first[site].is_some_and(|episode| episode.shape == HeapShape::Spike);
        let is_idle = |before: usize| {
            let change = |row: &[f64]| (row[before + 1] - row[before]).abs();
            let of_sites = |spikes: bool| {
                (0..listed)
                    .filter(|&site| is_spike(site) == spikes && !self.sites[site].function.is_placeholder())
                    .map(|site| change(&self.estimate.rows[site]))
                    .sum::<f64>()
            };
            of_sites(true) > (of_sites(false) * 10.0).max(self.totals[before] / 2000.0)
        };
        let second = shapes(&work_done(snapshots, end, &is_idle));
        let hidden = self.hidden_size(known);
        let spike = |site: usize| first[site].filter(|_| self.sites[site].largest as f64 > hidden);
        let shapes =
            (0..listed).map(|site| if is_spike(site) { spike(site) } else { second[site] }).collect();

        let (all, none) = ((0..=end).collect::<Vec<_>>(), vec![0.0; end + 1]);
        let torn_down = 1.0 - self.totals[self.totals.len() - 1] / self.totals[end].max(1.0);
        let most = self.totals[..=end].to_vec();
        let whole = Course {
            snapshots,
            least: &self.totals,
            most,
            known: &all,
            unattributed: &none,
            gains: &none,
            torn_down,
            unexplained_teardown: 0.0,
            doubt: 0.0,
        };
        (self.whole, self.shapes) = (whole.shape(&work), shapes);
    }

    /// A site of this size may be missing at the end only because of the profiler's threshold.
    fn hidden_size(&self, known: &[usize]) -> f64 {
        let Some(&last) = known.last() else { return 0.0 };
        let pooled =
            self.sites.iter().filter(|site| site.function.is_placeholder()).map(|site| site.bytes_at(last));
        (model::sum(pooled) as f64).min(self.totals[last] / 50.0)
    }

    /// For each site, the share of it that is gone at exit. A fall of the total is taken to be that of a site
    /// which began only when the others were mostly there, since a program frees first what it built last.
    fn torn_down(&self, listed: usize, heap: &Snapshots) -> Vec<f64> {
        let (rows, end, last) = (&self.estimate.rows, self.end, self.totals.len() - 1);
        let measured = self.detailed.last().copied().filter(|&index| index > end);
        let share = |site: usize| {
            let size = rows[site][end].max(1.0);
            let others = || (0..listed).filter(move |&other| other != site).map(|other| &rows[other]);
            let absent = self.detailed.iter().rfind(|&&index| index < end && rows[site][index] == 0.0);
            let is_late = absent.is_some_and(|&index| {
                let there: f64 = others().map(|row| row[index].min(row[end])).sum();
                // Below the profiler's threshold it would be absent too.
                there >= (self.totals[end] - size) * 0.75
                    && size > heap.snapshots[index].total() as f64 / 10.0
            });
            let fall = self.totals[end] - self.totals[last];
            let fits_other =
                others().any(|row| (row[end] - fall).abs() < (fall * MATCH).min((size - fall).abs()));
            let fall = if is_late && !fits_other { fall } else { 0.0 };
            let left =
                measured.map_or(size, |index| rows[site][index]).min(self.totals[last]).min(size - fall);
            (1.0 - left / size).clamp(0.0, 1.0)
        };
        (0..listed).map(share).collect()
    }

    fn most(&self, site: usize, index: usize) -> f64 {
        let (row, unexplained) = (&self.estimate.rows[site], self.estimate.unexplained[index]);
        match self.detailed_around(index)[0].filter(|_| unexplained > 0.0) {
            Some(known) => (row[index] + unexplained).min(row[known].max(row[index])).min(self.totals[index]),
            None => row[index],
        }
    }

    /// The detailed snapshots at or before, and at or after, an index.
    pub fn detailed_around(&self, index: usize) -> [Option<usize>; 2] {
        let before = self.detailed.partition_point(|&detailed| detailed <= index).checked_sub(1);
        let after = self.detailed.partition_point(|&detailed| detailed < index);
        [before.map(|at| self.detailed[at]), self.detailed.get(after).copied()]
    }

    /// An estimate unless the snapshot is detailed. A small site holds the lesser of what it does on either side.
    pub fn bytes(&self, site: usize, index: usize) -> f64 {
        if site < self.shapes.len() {
            return self.estimate.rows[site][index];
        }
        let measured = |index: usize| self.sites[site].bytes_at(index).max(0) as f64;
        let [before, after] = self.detailed_around(index).map(|index| index.map(measured));
        before.unwrap_or(0.0).min(after.unwrap_or(f64::MAX)).min(self.estimate.rows[self.shapes.len()][index])
    }

    pub fn shape(&self, site: usize) -> Option<Episode> {
        self.shapes.get(site).copied().flatten()
    }

    pub fn find(&self, function: FunctionId) -> Option<usize> {
        self.sites.iter().position(|site| site.function == function)
    }

    /// What a site, or a function that is none, holds at the end.
    pub fn at_end(&self, site: Option<usize>) -> Bounds {
        let least = site.map_or(0.0, |site| self.bytes(site, self.end));
        Bounds { least: least.round() as i64, most: (least + self.unattributed[self.end]).round() as i64 }
    }

    /// The most that it ever holds.
    pub fn at_most(&self, site: Option<usize>) -> Bounds {
        let size = |index| site.map_or(0.0, |site| self.bytes(site, index)) + self.unattributed[index];
        let least = site.map_or(0, |site| self.sites[site].largest);
        let stretch = site.map_or(0..0, |site| self.stretch(site)).take_while(|&index| index <= self.end);
        Bounds { least, most: least.max(stretch.map(size).fold(self.most_unattributed, f64::max) as i64) }
    }

    /// Bytes times time. A gap between snapshots counts with the lower of its ends.
    pub fn spacetime(&self, site: usize, heap: &Snapshots) -> f64 {
        let snapshots = &heap.snapshots;
        let duration = (snapshots[snapshots.len() - 1].time as f64 - snapshots[0].time as f64)
            / 10_f64.powi(heap.time.decimals.into());
        let gap = |index: usize| {
            let share = elapsed(snapshots, index) - elapsed(snapshots, index - 1);
            self.bytes(site, index - 1).min(self.bytes(site, index)) * share * duration
        };
        self.stretch(site).skip(1).map(gap).sum()
    }

    /// The snapshots outside which a site holds nothing.
    pub fn stretch(&self, site: usize) -> std::ops::Range<usize> {
        match (site < self.shapes.len(), &self.sites[site].points[..]) {
            (false, [first, .., last] | [first @ last])
                if self.detailed_around(last.0 as usize + 1)[1].is_some() =>
            {
                first.0 as usize..last.0 as usize + 1
            }
            _ => 0..self.totals.len(),
        }
    }
}

/// A row for each of the first `listed` sites, one for the rest, and one for what the filter removes.
fn measured_rows(heap: &Snapshots, sites: &[Site], listed: usize, detailed: &[usize]) -> Vec<Vec<f64>> {
    let mut rows = vec![vec![0.0; heap.snapshots.len()]; listed + 2];
    for (site, &(index, bytes)) in
        sites.iter().enumerate().flat_map(|(at, site)| site.points.iter().map(move |it| (at, it)))
    {
        rows[site.min(listed)][index as usize] += bytes.max(0) as f64;
    }
    for &index in detailed {
        let kept: f64 = rows.iter().map(|row| row[index]).sum();
        rows[listed + 1][index] = (heap.snapshots[index].heap as f64 - kept).max(0.0);
    }
    let pruned =
        sites[..listed].iter().position(|site| site.function == Placeholder::BelowThreshold.function());
    for (pair, pruned) in detailed.windows(2).filter_map(|pair| Some((pair, pruned?))) {
        let [before, after] = [pair[0], pair[1]].map(|index| &heap.snapshots[index]);
        for site in (0..listed).filter(|&site| site != pruned) {
            // Massif leaves out what is under 1% of the heap, so a site can vanish, or lose some of its
            // stacks, only because something else has grown.
            let (was, is) = (rows[site][pair[0]], rows[site][pair[1]]);
            let share = was / after.total() as f64;
            let is_eclipsed =
                (was - is) / (after.total() as f64) < 0.012 || after.heap / 2 >= before.heap && share < 0.1;
            let hidden = (was - is).min(rows[pruned][pair[1]]);
            if is_eclipsed && hidden > 0.0 && hidden >= (was - is) * 0.75 {
                rows[pruned][pair[1]] -= hidden;
                rows[site][pair[1]] += hidden;
            }
        }
    }
    rows
}
