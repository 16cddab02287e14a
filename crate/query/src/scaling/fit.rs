//! The exponent of one cost, and how much of it is proven.

use crate::analysis::chance_bounds;
use crate::history::Bounds;

/// An exponent is a finding if it exceeds that of n log n at the same sizes by this much.
const MARGIN: f64 = 0.25;
/// An exponent this near to a whole number is no accident. A container that grows by half comes to 1.91.
const WHOLE: f64 = 0.05;
/// One this near is called by that number.
const NEARLY_WHOLE: f64 = 0.15;
/// Further sizes may lie this far from the curve of a whole power.
const MOST_MISFIT: f64 = 0.1;
/// Sizes may be in thousands, and the logarithm of 1 or 2 would then rise too steeply.
const LEAST_COUNT: f64 = 8.0;
/// Exact counts still depend on the data, as a sort's swaps do. One such event may cost this much.
const EVENT: f64 = 20.0;

#[derive(Clone, Copy)]
pub struct Point {
    pub size: f64,
    pub cost: i64,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub exponent: f64,
    /// What remains of it after chance, and after the steps of a container that doubles.
    pub proven: f64,
    pub is_superlinear: bool,
    /// How far the worst size lies from the curve of [`Self::tested`], as a share of its cost. Two sizes cannot tell.
    pub misfit: Option<f64>,
    /// Any exponent fits three sizes, so they are held against the nearest whole one.
    pub tested: f64,
    /// At the largest size.
    pub cost: i64,
    /// The part of that which is no start-up cost.
    growing: f64,
}

/// Where a function that rises passes zero.
pub fn root(mut low: f64, mut high: f64, rising: &dyn Fn(f64) -> f64) -> f64 {
    for _ in 0..24 {
        let middle = low.midpoint(high);
        *(if rising(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}

/// The p of a + b·nᵖ through three costs, or of b·nᵖ through two. Costs that do not rise have none.
fn exponent(sizes: &[f64], costs: &[f64]) -> Option<f64> {
    let is_rising = costs.is_sorted_by(|a, b| a < b);
    match (sizes, costs) {
        (&[small, middle, large], &[a, b, c]) if is_rising => {
            let ratio = |p: f64| {
                (1.0 - (middle / large).powf(p)) / ((middle / large).powf(p) - (small / large).powf(p))
            };
            Some(root(1e-6, 32.0, &|p| ratio(p) - (c - b) / (b - a)))
        }
        (&[small, large], &[a, b]) if is_rising && a > 0.0 => Some((b / a).ln() / (large / small).ln()),
        _ => None,
    }
}

/// The three sizes that give the exponent: large ones, where lower terms matter least, and far apart.
fn anchors(points: &[Point]) -> Vec<Point> {
    let below = |at: usize| points.iter().rposition(|it| it.size * 2.0 <= points[at].size);
    let last = points.len() - 1;
    let halved = below(last).and_then(|middle| Some([below(middle)?, middle, last]));
    let mut places = halved.unwrap_or([0, last / 2, last]).to_vec();
    places.dedup();
    places.into_iter().map(|at| points[at]).collect()
}

impl Fit {
    /// Takes points in the order of their sizes.
    pub fn new(all: &[Point]) -> Option<Self> {
        let start = all.iter().rposition(|it| it.cost <= 0).map_or(0, |at| at + 1);
        let points = &all[start..];
        // Work that begins at some size, as a spill to disk does, looks steep just above it.
        if points.len() < if all[..start].last().is_some_and(|it| it.bounds.most <= 0) { 3 } else { 2 } {
            return None;
        }
        let anchors = anchors(points);
        let (first, last) = (anchors[0], anchors[anchors.len() - 1]);
        let each = |value: &dyn Fn(&Point) -> f64| anchors.iter().map(value).collect::<Vec<_>>();
        let (sizes, range) = (each(&|it| it.size), last.size / first.size);
        let overall = |low: i64, high: f64| (high / low.max(1) as f64).ln() / range.ln();
        let measured = exponent(&sizes, &each(&|it| it.cost as f64));
        let power = measured.unwrap_or(overall(first.cost, last.cost as f64).max(0.0));

        let tested = if points.len() > 3 { rounded(power) } else { power.round().max(1.0) };
        let rise = |power: f64, size: f64| 1.0 - (size / last.size).powf(power);
        let growing = |power: f64| (last.cost - first.cost) as f64 / rise(power.max(1e-6), first.size);
        let deviation = |it: &Point| {
            ((last.cost as f64 - growing(tested) * rise(tested, it.size)) / it.cost as f64 - 1.0).abs()
        };
        let misfit = (points.len() > 2).then(|| points.iter().map(deviation).fold(0.0, f64::max));

        // A container that doubles may have just done so at the largest size, and not yet at the smallest.
        let doubling = (range.log2() - 1e-9).ceil().exp2() / range;
        let low = first.bounds.most.max(chance_bounds(first.cost, EVENT).most);
        let high = last.bounds.least.min(chance_bounds(last.cost, EVENT).least).max(1);
        let mut proven = overall(low, high as f64 / doubling).min(measured.unwrap_or(0.0));
        let is_doubled = |pair: &[Point]| {
            let times = (pair[1].cost as f64 / pair[0].cost as f64).log2();
            (times - times.round()).abs() < 1e-3
                && times.round() <= (pair[1].size / pair[0].size).log2().ceil()
        };
        if !anchors.windows(2).all(is_doubled)
            && (power - power.round()).abs() <= WHOLE
            && misfit.is_none_or(|it| it <= MOST_MISFIT)
        {
            let is_inner = |it: &Point| it.size == sizes[sizes.len() - 2];
            let flattest = each(&|it| if is_inner(it) { it.bounds.most } else { it.bounds.least } as f64);
            proven = proven.max(exponent(&sizes, &flattest).unwrap_or(0.0));
        }
        let unit = (LEAST_COUNT / first.size).max(1.0);
        let sorting = exponent(&sizes, &each(&|it| it.size * (it.size * unit).ln()))?;
        let is_superlinear = proven > sorting + MARGIN;
        let growing = growing(power).min(last.cost as f64);
        Some(Self { exponent: power, proven, is_superlinear, misfit, tested, cost: last.cost, growing })
    }

    /// An extrapolation, to so many times the largest size.
    pub fn at(&self, times: f64) -> f64 {
        self.cost as f64 + self.growing * (times.powf(self.exponent) - 1.0)
    }
}

/// A whole number if it is near to one, and else to a tenth.
pub fn rounded(exponent: f64) -> f64 {
    if (exponent - exponent.round()).abs() <= NEARLY_WHOLE {
        exponent.round()
    } else {
        (exponent * 10.0).round() / 10.0
    }
}
