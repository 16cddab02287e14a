//! What each site holds at the snapshots that have only a total. `docs/findings.md` states the rules.

use model::{Snapshots, order};

use super::swings::falls;

/// A site explains a fall of the total if their sizes differ by at most this share.
pub const MATCH: f64 = 0.15;
/// A smaller share of the heap is not matched with a site, since any small one would fit.
const LEAST_MATCHED: f64 = 0.1;

/// Each row is a site, with its bytes at every snapshot.
pub struct Estimate {
    pub rows: Vec<Vec<f64>>,
    /// For each snapshot, how much some site has freed without a sign of which. Every row lacks that much.
    pub unexplained: Vec<f64>,
    /// For each snapshot, what all sites together have gained since the last detailed one.
    pub gains: Vec<f64>,
    /// The largest fall of the total that the estimate gave to sites which no detailed snapshot shows shrinking.
    pub doubt: f64,
}

struct Estimator<'a> {
    totals: &'a [f64],
    estimate: Estimate,
    /// For each row, how often it fell by half its largest size between detailed snapshots, and that size.
    teeth: Vec<(usize, f64)>,
    /// The rows in the order in which a dip of the total is taken from them.
    volatile_first: Vec<usize>,
    /// For each row: it rose between the last two detailed snapshots.
    is_rising: Vec<bool>,
}

impl Estimate {
    /// `rows` hold the sizes at the detailed snapshots, and add up to the heap there.
    pub fn new(heap: &Snapshots, rows: Vec<Vec<f64>>, detailed: &[usize], end: usize) -> Self {
        let totals: Vec<_> = heap.snapshots.iter().map(|snapshot| snapshot.heap.max(0) as f64).collect();
        let mut estimator =
            Estimator::new(&totals, rows, &detailed[..detailed.partition_point(|&it| it <= end)]);
        let mut from = None;
        for &to in detailed {
            // What the teardown frees says nothing of what was freed before it.
            if from.is_none_or(|from| from < end) && end < to {
                estimator.go_on(from, end, Some(to));
                from = Some(end);
            }
            estimator.bridge(from, to);
            from = Some(to);
        }
        if from.is_none_or(|from| from < end) {
            estimator.go_on(from, end, None);
            from = Some(end);
        }
        estimator.go_on(from, totals.len() - 1, None);
        estimator.estimate
    }
}

impl<'a> Estimator<'a> {
    fn new(totals: &'a [f64], rows: Vec<Vec<f64>>, detailed: &[usize]) -> Self {
        let known =
            |row: usize| detailed.iter().map(move |&index| (row, index)).map(|(row, index)| rows[row][index]);
        let largest = |row| known(row).fold(0.0, f64::max);
        let count = |row| falls(&mut known(row), largest(row).max(1.0) / 2.0).len();
        let teeth: Vec<_> = (0..rows.len()).map(|row| (count(row), largest(row))).collect();
        let range: Vec<_> =
            (0..rows.len()).map(|row| teeth[row].1 - known(row).fold(teeth[row].1, f64::min)).collect();
        let by_volatility = &mut |a: usize, b: usize| {
            teeth[b].0.min(2).cmp(&teeth[a].0.min(2)).then(range[b].total_cmp(&range[a]))
        };
        let volatile_first =
            order::sorted_indices(rows.len(), by_volatility).into_iter().map(|row| row as usize).collect();
        let is_rising = vec![false; rows.len()];
        let estimate = Estimate {
            rows,
            unexplained: vec![0.0; totals.len()],
            gains: vec![0.0; totals.len()],
            doubt: 0.0,
        };
        Self { totals, estimate, teeth, volatile_first, is_rising }
    }

    /// Before the first snapshot, nothing is allocated.
    fn sizes(&self, index: Option<usize>) -> Vec<f64> {
        self.estimate.rows.iter().map(|row| index.map_or(0.0, |index| row[index])).collect()
    }

    /// Between two snapshots whose sizes are known, the total's falls go to the sites that shrank, and the rises
    /// that last go to those that grew.
    fn bridge(&mut self, from: Option<usize>, to: usize) {
        let (first, before, after) =
            (from.map_or(0, |from| from + 1), self.sizes(from), self.sizes(Some(to)));
        let floor: Vec<_> = before.iter().zip(&after).map(|(a, b)| a.min(*b)).collect();
        let base: f64 = floor.iter().sum();
        let [lost, gained] = [&before, &after].map(|sizes| sizes.iter().sum::<f64>() - base);
        let room: Vec<_> = self.totals[first..to].iter().map(|total| total - base).collect();

        let mut fallen = vec![0.0];
        for pair in [&[lost][..], &room, &[gained]].concat().windows(2) {
            fallen.push(fallen[fallen.len() - 1] + (pair[0] - pair[1]).max(0.0));
        }
        let all_falls = fallen[room.len() + 1].min(lost);
        // If the total never falls although a site shrank, that site's loss is spread evenly over the snapshots.
        let freed = |at: usize| {
            if all_falls > 0.0 {
                fallen[at + 1] / all_falls
            } else {
                (at + 1) as f64 / (room.len() + 1) as f64
            }
        };
        let mut gains: Vec<_> =
            (0..room.len()).map(|at| room[at] - lost * (1.0 - freed(at)).max(0.0)).collect();
        keep_lasting(&mut gains, gained);
        self.estimate.gains[first..to].copy_from_slice(&gains);
        let mut left = lost;
        for (at, index) in (first..to).enumerate() {
            left = left.min(room[at] - gains[at]).max(0.0);
            let kept =
                floor.iter().zip(&before).map(|(floor, size)| floor + (size - floor) * left / lost.max(1.0));
            let mut sizes: Vec<_> = kept.collect();
            self.add_gain(&mut sizes, gains[at], &floor, &after);
            self.settle(index, sizes);
        }
        self.is_rising =
            before.iter().zip(&after).map(|(before, after)| from.is_some() && after > before).collect();
    }

    /// Sites that were growing already come first, so that a new block does not take a leak's steady rise.
    fn add_gain(&self, sizes: &mut [f64], mut gain: f64, floor: &[f64], after: &[f64]) {
        for is_rising in [true, false] {
            let rows = || (0..floor.len()).filter(move |&row| self.is_rising[row] == is_rising);
            let all: f64 = rows().map(|row| after[row] - floor[row]).sum();
            let share = (gain / all.max(1.0)).min(1.0);
            rows().for_each(|row| sizes[row] += (after[row] - floor[row]) * share);
            gain = (gain - all).max(0.0);
        }
    }

    /// Fits the sizes to the total. A dip is taken from the most volatile sites, and a sawtooth takes the rest.
    fn settle(&mut self, index: usize, mut sizes: Vec<f64>) {
        let mut rest = self.totals[index] - sizes.iter().sum::<f64>();
        for &row in &self.volatile_first {
            let (teeth, largest) = self.teeth[row];
            let change =
                rest.clamp(-sizes[row], if teeth >= 2 { (largest - sizes[row]).max(0.0) } else { 0.0 });
            (sizes[row], rest) = (sizes[row] + change, rest - change);
            if teeth == 0 {
                self.estimate.doubt = self.estimate.doubt.max(-change);
            }
        }
        self.estimate.rows.iter_mut().zip(sizes).for_each(|(row, size)| row[index] = size);
    }

    /// After the last known sizes, what is freed stays freed. A `later` snapshot may tell who grew.
    fn go_on(&mut self, from: Option<usize>, to: usize, later: Option<usize>) {
        let (first, before) = (from.map_or(0, |from| from + 1), self.sizes(from));
        let Some(totals) = self.totals.get(first..=to).filter(|totals| !totals.is_empty()) else { return };
        let held: f64 = before.iter().sum();
        let after: Vec<_> =
            self.sizes(later).iter().zip(&before).map(|(after, before)| after.max(*before)).collect();
        let mut lows = totals.to_vec();
        (0..lows.len()).for_each(|at| lows[at] = lows[at].min(if at == 0 { held } else { lows[at - 1] }));
        let mut gains: Vec<_> = totals.iter().zip(&lows).map(|(total, low)| total - low).collect();
        keep_lasting(&mut gains, after.iter().sum::<f64>() - held);
        let freeing = from.map(|from| self.freeing(from, held - lows[lows.len() - 1])).unwrap_or_default();
        let inherited = from.map_or(0.0, |from| self.estimate.unexplained[from]);
        for (at, index) in (first..=to).enumerate() {
            let (mut sizes, mut fall) = (before.clone(), held - lows[at]);
            for &row in &freeing {
                let freed = fall.min(sizes[row]);
                (sizes[row], fall) = (sizes[row] - freed, fall - freed);
            }
            // No site is known to have freed the rest of the fall, so the rest is taken from every site's lower bound.
            sizes.iter_mut().for_each(|size| *size = (*size - fall).max(0.0));
            self.estimate.unexplained[index] = inherited + fall;
            self.add_gain(&mut sizes, gains[at], &before, &after);
            self.settle(index, sizes);
        }
    }

    /// The rows that a fall after `from` is taken from, in order. None if the sizes do not tell.
    fn freeing(&self, from: usize, fall: f64) -> Vec<usize> {
        let sizes = self.sizes(Some(from));
        let largest_first = order::sorted_indices(sizes.len(), &mut |a, b| sizes[b].total_cmp(&sizes[a]));
        let mut rows: Vec<_> = largest_first.into_iter().map(|row| row as usize).collect();
        let teeth: Vec<_> = rows.extract_if(.., |row| self.teeth[*row].0 >= 2).collect();
        // A sawtooth may have freed all that it holds, or nothing.
        let least = fall - teeth.iter().map(|&row| sizes[row]).sum::<f64>();
        let heap = self.totals[from];
        let error = |size: f64| (size - fall).max(least - size).max(0.0) / fall;
        // A program frees first what it built last.
        let born =
            |row: usize| self.estimate.rows[row][..from].iter().rposition(|&size| size < sizes[row] / 2.0);
        if least >= heap * LEAST_MATCHED {
            let births: Vec<_> = (0..sizes.len()).map(born).collect();
            order::sort_by(&mut rows, |&a, &b| births[b].cmp(&births[a]).then(a.cmp(&b)));
            let sums = rows.iter().scan(0.0, |sum, &row| {
                *sum += sizes[row];
                Some(*sum)
            });
            let single = rows.iter().copied().find(|&row| error(sizes[row]) <= MATCH);
            let youngest = sums.enumerate().min_by(|a, b| error(a.1).total_cmp(&error(b.1)));
            rows = match (single, youngest) {
                (Some(row), _) => vec![row],
                (_, Some((last, sum))) if error(sum) <= MATCH => rows[..=last].to_vec(),
                // If the heap falls by 9 MB and all other sites together hold 2 MB, this site freed at least 7 MB.
                _ => rows.into_iter().filter(|&row| fall - (heap - sizes[row]) > fall / 2.0).collect(),
            };
            return [rows, teeth].concat();
        }
        rows.truncate(1);
        [teeth, rows].concat()
    }
}

/// Limits each gain to `most` and to every later gain: 3, 8, 5 becomes 3, 5, 5.
fn keep_lasting(gains: &mut [f64], mut most: f64) {
    for gain in gains.iter_mut().rev() {
        most = most.min(*gain).max(0.0);
        *gain = most;
    }
}
