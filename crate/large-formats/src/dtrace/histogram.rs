//! quantize, lquantize and llquantize.

use model::{Bucket, Builder, Histogram, Samples, Shape, StackId, StringId, TextInterner};

use super::grammar::{BAR_WIDTH, Edge};
use super::names;
use crate::common::sections::{Titles, counted};

/// The rows of one histogram.
#[derive(Default)]
pub struct Rows {
    rows: Vec<(Edge, i64)>,
    bars: Vec<usize>,
    /// The line on which the histogram starts.
    pub line: u64,
    /// These rows are one CPU's share of the histogram above.
    pub is_share: bool,
}

fn low(edge: Edge) -> Option<i128> {
    match edge {
        Edge::At(low) | Edge::From(low) => Some(low),
        Edge::AroundZero(limit) => Some(1 - limit),
        Edge::Below(_) => None,
    }
}

/// The edge after `edge` in quantize's series: -2, -1, 0, 1, 2, 4.
fn next_power(edge: i128) -> i128 {
    match edge {
        ..0 => edge / 2,
        0 => 1,
        _ => edge * 2,
    }
}

impl Rows {
    pub fn new(line: u64, is_share: bool) -> Self {
        Self { line, is_share, ..Self::default() }
    }

    pub fn continues_with(&self, edge: Edge) -> bool {
        self.rows.last().is_none_or(|&(last, _)| low(last) < low(edge))
    }

    pub fn push(&mut self, edge: Edge, bar: usize, count: i64) {
        self.rows.push((edge, count));
        self.bars.push(bar);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// DTrace ends a histogram with an empty row, unless no bucket is left.
    pub fn lacks_rows(&self) -> bool {
        match self.rows[..] {
            [] | [(_, 0)] => true,
            [.., (Edge::At(edge), count)] if count != 0 && edge < 1 << 62 => true,
            _ => self.are_bars_too_short(),
        }
    }

    /// A bar shows its row's share of the total, so bars that are too short mean that rows are missing.
    /// Old versions of DTrace round a bar's length down.
    fn are_bars_too_short(&self) -> bool {
        /// Under `aggzoom` the longest bar has this length, whatever its share.
        const ZOOMED: usize = 38;
        let counts = || self.rows.iter().map(|&(_, count)| i128::from(count));
        let (total, rows) = (counts().sum::<i128>(), self.rows.len());
        if total == 0 || counts().any(|count| count < 0) || self.bars.iter().max() == Some(&ZOOMED) {
            return false;
        }
        // `normalize` rounds each count down.
        let most = total + rows as i128;
        let is_short = |(count, &bar): (i128, &usize)| (bar as i128 + 1) * most < BAR_WIDTH as i128 * count;
        self.bars.iter().sum::<usize>() + rows < BAR_WIDTH || counts().zip(&self.bars).any(is_short)
    }

    /// Whether the edges are evenly spaced, and whether they are quantize's.
    fn spacing(&self) -> (bool, bool) {
        let edges: Vec<i128> = self.rows.iter().filter_map(|&(edge, _)| low(edge)).collect();
        let is_linear = edges.windows(3).all(|edges| edges[1] - edges[0] == edges[2] - edges[1]);
        let is_doubling =
            edges.len() == self.rows.len() && edges.windows(2).all(|pair| pair[1] == next_power(pair[0]));
        (is_linear, is_doubling)
    }

    /// Where the last bucket ends, if the edges follow exactly one of the two simple rules.
    fn last_high(&self) -> Option<i128> {
        let last = match self.rows.last()?.0 {
            Edge::At(last) => last,
            Edge::Below(limit) | Edge::AroundZero(limit) => return Some(limit),
            Edge::From(_) => return None,
        };
        let width = last - low(self.rows[self.rows.len().checked_sub(2)?].0)?;
        match self.spacing() {
            (true, false) => Some(last + width),
            (false, true) => Some(next_power(last)),
            _ => None,
        }
    }

    pub fn buckets(&self) -> Vec<Bucket> {
        let fit = |edge: Option<i128>| i64::try_from(edge?).ok();
        let highs = self.rows.iter().skip(1).map(|&(edge, _)| low(edge)).chain([self.last_high()]);
        let is_quantize = self.spacing() == (false, true);
        let bucket = |(&(edge, count), high)| match edge {
            // quantize labels a row with the value nearest to zero: -32 counts -63 to -32.
            Edge::At(edge @ ..0) if is_quantize => {
                Bucket { low: fit(Some(2 * edge + 1)), high: fit(Some(edge + 1)), count }
            }
            _ => Bucket { low: fit(low(edge)), high: fit(high), count },
        };
        self.rows.iter().zip(highs).map(bucket).collect()
    }

    pub fn total(&self, out: &mut Builder) -> i64 {
        out.total(&self.rows.iter().map(|&(_, count)| count).collect::<Vec<_>>())
    }
}

/// Consecutive histograms with keys that are not stacks.
pub struct Keyed {
    title: String,
    keys: TextInterner,
    samples: Samples,
    histograms: Vec<Histogram>,
}

impl Keyed {
    pub fn new(title: String) -> Self {
        Self { title, keys: TextInterner::default(), samples: Samples::new(1), histograms: Vec::new() }
    }

    pub fn contains(&self, keys: &[u8]) -> bool {
        self.keys.find(keys).is_some()
    }

    pub fn push(&mut self, keys: &[u8], rows: &Rows, out: &mut Builder) {
        self.keys.intern(keys);
        let mut name = Vec::new();
        let frame = names::add_key(keys, &mut name, &mut out.symbols);
        let stack = self.samples.stacks.child(StackId::EMPTY, frame);
        self.samples.push(stack, StringId::EMPTY, &[rows.total(out)]);
        self.histograms
            .push(Histogram { key: String::from_utf8_lossy(&name).into_owned(), buckets: rows.buckets() });
    }

    pub fn finish(self, titles: &mut Titles, out: &mut Builder) {
        let mut section = counted(self.title, self.samples, Shape::Table, out);
        section.histograms = self.histograms;
        titles.add(section, "Histograms", out);
    }
}

pub fn add_keyless(rows: &Rows, titles: &mut Titles, out: &mut Builder) {
    let samples = crate::common::sections::keyless(b"(all values)", rows.total(out), out);
    let mut section = counted(titles.take(), samples, Shape::Table, out);
    section.histograms.push(Histogram { key: String::new(), buckets: rows.buckets() });
    titles.add(section, "Histogram", out);
}
