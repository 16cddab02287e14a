//! How long single calls take. Each is clipped to the scope's time, and a recursive call counts by itself.

use std::ops::Range;

use model::{Bucket, Document, Error, FunctionId, Histogram, Result, Trace, Track};
use serde::Serialize;

use super::{parts, picked};
use crate::{Rewriter, Scope, Window};

/// Where to find one call. Its times are whole, not clipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ts_rs::TS)]
pub struct CallPlace {
    pub thread: u32,
    pub start: f64,
    pub end: f64,
}

impl CallPlace {
    fn of(track: &Track, call: usize) -> Self {
        Self { thread: track.thread, start: track.start[call] as f64, end: track.end[call] as f64 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Durations {
    pub count: i64,
    pub shortest: i64,
    pub longest: i64,
    pub slowest: CallPlace,
    /// Sums are of the difference to the first call, so that long and nearly equal calls lose no digits.
    first: i64,
    sum: f64,
    squares: f64,
}

impl Durations {
    #[inline]
    fn add(&mut self, duration: i64, track: &Track, call: usize) {
        if self.count == 0 {
            (self.first, self.shortest, self.longest) = (duration, duration, -1);
        }
        if duration > self.longest {
            (self.longest, self.slowest) = (duration, CallPlace::of(track, call));
        }
        let difference = (duration - self.first) as f64;
        self.count += 1;
        self.shortest = self.shortest.min(duration);
        self.sum += difference;
        self.squares += difference * difference;
    }

    pub fn mean(&self) -> f64 {
        self.first as f64 + self.sum / self.count as f64
    }

    /// The sample standard deviation, which one call does not have.
    pub fn deviation(&self) -> Option<f64> {
        let count = self.count as f64;
        (self.count > 1)
            .then(|| ((self.squares - self.sum * self.sum / count) / (count - 1.0)).max(0.0).sqrt())
    }
}

/// The calls that a scope keeps.
struct Calls<'a> {
    trace: &'a Trace,
    window: Window,
    /// For each stack, unless the filter removes its calls.
    functions: Vec<Option<FunctionId>>,
}

impl<'a> Calls<'a> {
    fn new(document: &'a Document, scope: &Scope) -> Result<Self> {
        let section = scope.section(document)?;
        let traced =
            parts(section).ok().and_then(|(samples, threads)| Some((&samples.stacks, threads.trace()?)));
        let (stacks, trace) =
            traced.ok_or_else(|| Error::new("This profile does not record how long each call took."))?;
        let kept = Rewriter::new(document, scope)?.kept(stacks);
        let function = |frame| document.symbols.frame(frame).function;
        let named = stacks.iter().map(|(stack, _, frame)| kept[stack.index()].1.then(|| function(frame)));
        let functions = [None].into_iter().chain(named).collect();
        Ok(Self { trace, window: Window::new(scope, section)?, functions })
    }

    fn visit(&self, mut visit: impl FnMut(FunctionId, i64, &Track, usize)) {
        for track in picked(self.trace, &self.window).filter(|_| !self.window.time.is_empty()) {
            track.rows().for_each(|row| self.visit_row(track, &row, &mut visit));
        }
    }

    /// Not inlined: a browser switches to the optimized code of a wasm function only at its next call.
    #[inline(never)]
    fn visit_row(
        &self,
        track: &Track,
        row: &Range<usize>,
        visit: &mut impl FnMut(FunctionId, i64, &Track, usize),
    ) {
        let Window { time, shortest, .. } = &self.window;
        for call in track.within(row, time) {
            if let Some(function) = self.functions[track.stack[call] as usize]
                && track.duration(call) >= *shortest
            {
                visit(function, track.clipped(call, time), track, call);
            }
        }
    }
}

/// For each function of the document. One that was not called has a count of 0.
pub fn durations(document: &Document, scope: &Scope) -> Result<Vec<Durations>> {
    let mut found = vec![Durations::default(); document.symbols.functions().len()];
    Calls::new(document, scope)?
        .visit(|function, duration, track, call| found[function.index()].add(duration, track, call));
    Ok(found)
}

#[derive(Clone)]
pub struct Distribution {
    pub histogram: Histogram,
    /// For each bucket that has a call.
    pub slowest: Vec<Option<CallPlace>>,
}

/// `of` is the function's [`durations`] in the same scope.
pub fn distribution(
    document: &Document,
    scope: &Scope,
    function: FunctionId,
    of: &Durations,
) -> Result<Distribution> {
    let edges = edges(of.shortest, of.longest);
    let mut buckets = vec![Durations::default(); edges.len() - 1];
    Calls::new(document, scope)?.visit(|called, duration, track, call| {
        if called == function {
            let bucket = edges[1..edges.len() - 1].partition_point(|&edge| edge <= duration);
            buckets[bucket].add(duration, track, call);
        }
    });
    let counted = edges.windows(2).zip(&buckets).map(|(edges, bucket)| Bucket {
        low: Some(edges[0]),
        high: Some(edges[1]),
        count: bucket.count,
    });
    Ok(Distribution {
        histogram: Histogram { key: String::new(), buckets: counted.collect() },
        slowest: buckets.iter().map(|bucket| (bucket.count > 0).then_some(bucket.slowest)).collect(),
    })
}

/// At least two round numbers, from `least` or below to above `most`. They are evenly spaced if the calls
/// are alike, and else grow by about half each, which keeps both the bulk and an outlier in sight.
fn edges(least: i64, most: i64) -> Vec<i64> {
    const EVEN_BUCKETS: Range<i64> = 12..30;
    let decades = || (0..19).map(|power| 10_i64.pow(power));
    let mut edges = Vec::new();
    if most / 8 <= least.max(1) {
        let mut steps = decades().flat_map(|decade| [1, 2, 5].map(|factor| decade * factor));
        let step =
            steps.find(|step| (most - least).max(most / 10) / step < EVEN_BUCKETS.end).unwrap_or(i64::MAX);
        let margin = (EVEN_BUCKETS.start - (most / step - least / step)).max(0) / 2;
        let indices = (least / step - margin).max(0)..=most / step + 1 + margin;
        edges.extend(indices.map(|index| index.saturating_mul(step)));
    } else {
        let tenths =
            |decade: i64| [10, 15, 20, 30, 50, 70].map(|tenths| (i128::from(decade) * tenths / 10) as i64);
        edges.extend([0].into_iter().chain(decades().flat_map(tenths)).chain([i64::MAX]));
        edges.dedup();
        edges.truncate(edges.partition_point(|&edge| edge <= most) + 1);
        edges.drain(..edges.partition_point(|&edge| edge <= least) - 1);
    }
    edges
}
