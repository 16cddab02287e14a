//! What grows faster than its input, from runs of one program at several sizes.
//!
//! ```text
//! size           250     500    1000    rises             exponent
//! set_up       90000   90000   90000    0, 0              0
//! parse        35000   60000  110000    25000, 50000      1
//! append       10625   12500   20000    1875, 7500        2
//! ```
//!
//! `append` does not even double over four times the input. But each doubling adds four times as much as the one before,
//! which a constant cannot hide: it is 10,000 + n²/100. An optimized function holds many loops, so its lines and the
//! counts of the calls to it are fitted too.

mod causes;
mod fit;
mod sizes;

use std::rc::Rc;

use model::{Error, FunctionId, Result, order, sum};

pub use self::causes::{Cause, FARTHEST};
use self::fit::Point;
pub use self::fit::{Fit, rounded};
pub use self::sizes::{offered_sizes, parse_sizes};
use crate::Subject;
use crate::analysis::chance_bounds;
use crate::history::Bounds;
use crate::route::SpentAt;
use crate::runs::{Digest, Series, SeriesRow};

/// A function is fitted if it has one part in this many of the largest run, or of what that has more than the smallest.
const SMALLEST: i64 = 10_000;
/// The same for a line or a call. There are many, and the counts of rare ones depend on the data.
const SMALLEST_PART: i64 = 1000;
/// For that reason too, a line or a call must be nearly quadratic.
const STEEP_PART: f64 = 1.7;

pub struct Scaling {
    pub series: Rc<Series>,
    /// The runs that could be read, smallest first.
    pub runs: Vec<SizedRun>,
    pub total: Option<Fit>,
    /// The superlinear ones by when they would dominate, and then the others by their cost.
    pub rows: Vec<ScaledRow>,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Copy)]
pub struct SizedRun {
    /// Its place in the series.
    pub place: usize,
    pub size: f64,
    pub total: i64,
}

pub struct ScaledRow {
    pub function: FunctionId,
    /// With its libraries, in each run. For a heap, the most that it held.
    pub costs: Vec<i64>,
    pub fit: Option<Fit>,
    pub calls: Option<Fit>,
    /// What of it is superlinear.
    pub steep: Option<Steep>,
    /// The fit with the highest proven exponent: its own, or that of a line or of a call.
    pub steepest: Option<Fit>,
}

#[derive(Clone)]
pub struct Steep {
    pub fit: Fit,
    pub part: Part,
    /// At this many times the largest size, it would cost as much as all that is not superlinear.
    pub overtakes: f64,
}

#[derive(Clone)]
pub enum Part {
    Whole,
    Lines(Vec<SpentAt>),
    /// The calls from one caller, whose count has this fit.
    Calls(Fit),
}

impl Scaling {
    pub fn new(series: Rc<Series>, sizes: &str) -> Result<Self> {
        let sizes = parse_sizes(sizes, series.runs.len())?;
        let sized = |(place, total): (usize, i64)| SizedRun {
            place,
            size: sizes[series.runs[place].index as usize],
            total,
        };
        let mut runs: Vec<_> = series.totals().into_iter().map(sized).collect();
        order::sort_by(&mut runs, |a, b| a.size.total_cmp(&b.size));
        if runs.len() < 2 {
            return Err(Error::new("An exponent needs two runs that can be read."));
        }
        let mut scaling = Self { series, runs, total: None, rows: Vec::new(), causes: Vec::new() };
        scaling.total = scaling.fit(&Vec::from_iter(scaling.runs.iter().map(|run| run.total)));
        scaling.rows = scaling.rows();
        scaling.extrapolate();
        let symbols = scaling.series.symbols.clone();
        order::sort_by(&mut scaling.rows, |a, b| {
            let when = |row: &ScaledRow| row.steep.as_ref().map_or(f64::INFINITY, |it| it.overtakes);
            let by_name = || Subject::Function(a.function).compare(Subject::Function(b.function), &symbols);
            when(a).total_cmp(&when(b)).then(b.cost().cmp(&a.cost())).then_with(by_name)
        });
        scaling.causes = scaling.causes();
        Ok(scaling)
    }

    pub fn largest(&self) -> SizedRun {
        self.runs[self.runs.len() - 1]
    }

    /// What the largest run has more than the smallest.
    pub fn gain(&self) -> i64 {
        self.largest().total.saturating_sub(self.runs[0].total)
    }

    /// Two sizes of which the larger costs clearly less, so the sizes are probably in another order than the runs.
    pub fn fall(&self) -> Option<[SizedRun; 2]> {
        let falls = |pair: &&[SizedRun]| pair[1].total < pair[0].total - pair[0].total / 10;
        self.runs.windows(2).find(falls).map(|pair| [pair[0], pair[1]])
    }

    pub fn digests(&self) -> impl Iterator<Item = &Digest> {
        self.runs.iter().map(|run| &*self.series.runs[run.place].digest)
    }

    fn fit_within(&self, costs: &[i64], bounds: &dyn Fn(i64, &Digest) -> Bounds) -> Option<Fit> {
        let point = |((run, digest), &cost): ((&SizedRun, _), &i64)| Point {
            size: run.size,
            cost,
            bounds: bounds(cost, digest),
        };
        Fit::new(&self.runs.iter().zip(self.digests()).zip(costs).map(point).collect::<Vec<_>>())
    }

    fn fit(&self, costs: &[i64]) -> Option<Fit> {
        self.fit_within(costs, &|cost, digest| chance_bounds(cost, digest.sample_weight))
    }

    /// A run's digest lacks its smallest functions, so a count of 0 may be any.
    fn fit_count(&self, count: &dyn Fn(&Digest) -> i64) -> Option<Fit> {
        let counts: Vec<_> = self.digests().map(count).collect();
        self.fit_within(&counts, &|count, _| Bounds { least: count, most: count.max(1) })
    }

    fn fit_calls(&self, function: FunctionId) -> Option<Fit> {
        self.fit_count(&|digest| digest.calls.count(function).unwrap_or(0))
    }

    fn rises(&self, costs: &[i64], smallest: i64) -> bool {
        costs[costs.len() - 1].saturating_sub(costs[0]) > self.gain().max(0) / smallest
    }

    fn rows(&self) -> Vec<ScaledRow> {
        let of_site =
            |site| self.row(site, self.digests().map(|digest| digest.largest(site).least).collect());
        let of_function = |row: &SeriesRow| {
            self.row(row.function, self.runs.iter().map(|run| row.cost_in(run.place, true)).collect())
        };
        match self.series.is_heap {
            true => self.series.runs[self.largest().place].digest.sites().filter_map(of_site).collect(),
            false => self.series.rows.iter().filter_map(of_function).collect(),
        }
    }

    fn row(&self, function: FunctionId, costs: Vec<i64>) -> Option<ScaledRow> {
        let is_heap = self.series.is_heap;
        let rises = self.rises(&costs, SMALLEST);
        if !rises && costs[costs.len() - 1] <= self.largest().total.max(0) / SMALLEST {
            return None;
        }
        let fit = if is_heap {
            self.fit_within(&costs, &|_, digest| digest.largest(function))
        } else {
            self.fit(&costs)
        };
        let calls = self.fit_calls(function);
        let mut parts = Vec::from_iter(fit.filter(|_| rises).map(|fit| (fit, Part::Whole)));
        // A heap's lines are those of one snapshot, which is another moment in each run.
        if !is_heap && self.digests().all(|digest| digest.calls.has(function)) {
            parts.extend(self.steep_lines(function).into_iter().chain(self.steep_calls(function)));
        }
        let steepest = parts.iter().map(|it| it.0).max_by(|a, b| a.proven.total_cmp(&b.proven));
        parts.retain(|it| it.0.is_superlinear && !function.is_placeholder());
        // A function with a linear and a quadratic loop has an exponent in between, and its lines have the true one.
        let is_mixed = match &parts[..] {
            [(whole, Part::Whole), (lines, Part::Lines(_)), ..] => {
                rounded(lines.exponent) > rounded(whole.exponent)
            }
            _ => false,
        };
        let steep =
            parts.into_iter().nth(is_mixed.into()).map(|(fit, part)| Steep { fit, part, overtakes: 0.0 });
        Some(ScaledRow { function, costs, fit, calls, steep, steepest })
    }

    /// The lines of a function that are superlinear, together.
    fn steep_lines(&self, function: FunctionId) -> Option<(Fit, Part)> {
        let runs: Vec<_> = self.digests().map(|digest| digest.calls.lines_of(function)).collect();
        let (mut lines, mut sums) = (Vec::new(), vec![0; runs.len()]);
        for at in runs[runs.len() - 1].iter().filter(|at| at.cost > self.gain() / SMALLEST_PART) {
            let on_line = |lines: &&[SpentAt]| {
                sum(lines.iter().filter(|it| (it.file, it.line) == (at.file, at.line)).map(|it| it.cost))
            };
            let costs: Vec<_> = runs.iter().map(on_line).collect();
            if self.rises(&costs, SMALLEST_PART) && self.fit(&costs).is_some_and(is_steep_part) {
                model::add_each(&mut sums, &costs);
                lines.push(*at);
            }
        }
        order::sort_by(&mut lines, |a, b| b.cost.cmp(&a.cost).then(a.line.cmp(&b.line)));
        Some((self.fit(&sums)?, Part::Lines(lines)))
    }

    /// The first caller whose calls to a function are superlinear, in their count and in their cost.
    fn steep_calls(&self, function: FunctionId) -> Option<(Fit, Part)> {
        self.digests().last()?.calls.callers_of(function, self.gain() / SMALLEST_PART).find_map(|caller| {
            let costs: Vec<_> =
                self.digests().map(|digest| digest.calls.between(caller, function).0).collect();
            let count = self.fit_count(&|digest| digest.calls.between(caller, function).1)?;
            let is_steep = is_steep_part(count) && self.rises(&costs, SMALLEST_PART);
            Some((self.fit(&costs).filter(|fit| is_steep && fit.is_superlinear)?, Part::Calls(count)))
        })
    }
}

fn is_steep_part(fit: Fit) -> bool {
    fit.is_superlinear && fit.proven >= STEEP_PART
}

impl ScaledRow {
    /// In the largest run.
    pub fn cost(&self) -> i64 {
        self.costs[self.costs.len() - 1]
    }
}
