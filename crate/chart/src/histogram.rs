//! One histogram: a bar of equal width for each bucket, as the profiler printed them.

use model::{Bucket, FunctionId, Histogram, Measure, Unit, sum};
use query::timed::{CallPlace, Distribution};
use query::{Subject, histogram_count, percentile_bucket};
use report::text::Scale;
use report::{Label, PERCENTILES, text};

use crate::axis::{Axis, LABEL_HEIGHT, draw_axes};
use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Palette, Point, Rect, TipLine};

const TOP_ROOM: i32 = 22;

pub struct HistogramChart {
    histogram: Histogram,
    /// If it counts durations: whose they are, and each bucket's slowest call.
    calls: Option<(FunctionId, Vec<Option<CallPlace>>)>,
    plot: Rect,
}

/// "1.5 µs". Edges are round, so no digit is lost.
fn round_time(time: i64) -> String {
    let scale = Scale::suiting(Unit::Nanoseconds.into(), time as f64);
    let is_whole =
        |decimals: &u8| i128::from(time) * 10_i128.pow((*decimals).into()) % scale.divisor as i128 == 0;
    scale.format(time as f64, (0..9).find(is_whole).unwrap_or(9))
}

impl HistogramChart {
    pub fn new(histogram: Histogram) -> Self {
        Self { histogram, calls: None, plot: Rect::default() }
    }

    pub fn of_durations(function: FunctionId, Distribution { histogram, slowest }: Distribution) -> Self {
        Self { calls: Some((function, slowest)), ..Self::new(histogram) }
    }

    fn range(&self, bucket: &Bucket) -> String {
        match bucket.low.zip(bucket.high).filter(|_| self.calls.is_some()) {
            Some((low, high)) => format!("{} to {}", round_time(low), round_time(high)),
            None => text::bucket_range(bucket),
        }
    }

    fn edge(&self, index: usize) -> i32 {
        edge(self.plot, self.histogram.buckets.len(), index)
    }

    fn draw_bars(&self, counts: &Axis, painter: &Painter, context: &Context) {
        let color = Palette::nth(0, context.theme);
        let inset = i32::from(self.edge(1) - self.edge(0) > 4);
        for (index, bucket) in self.histogram.buckets.iter().enumerate() {
            let sides = (self.edge(index) + inset, self.edge(index + 1) - inset);
            painter.fill(bar(bucket.count, sides, counts, self.plot), color);
        }
    }

    fn draw_percentiles(&self, counts: &Axis, painter: &Painter, context: &Context) {
        let found = PERCENTILES.map(|(percent, name)| (percentile_bucket(&self.histogram, percent), name));
        let mut free_from = 0;
        for group in found.chunk_by(|a, b| a.0 == b.0) {
            let Some(index) = group[0].0 else { continue };
            let label = group.iter().map(|&(_, name)| name).collect::<Vec<_>>().join(", ");
            let (x, width) =
                ((self.edge(index) + self.edge(index + 1)) / 2, painter.width(&label, Font::SMALL));
            let top = counts.y(self.histogram.buckets[index].count as f64, self.plot);
            painter.fill(Rect::new(x, TOP_ROOM - 5, x + 1, top - 2), context.theme.grey(0.7));
            let left = (x - width / 2).min(painter.bounds().right - width).max(free_from);
            painter.text(&label, (left, 9), Align::Left, Font::SMALL, context.theme.text);
            free_from = left + width + 6;
        }
    }

    fn summary(&self) -> String {
        let mut parts = vec![format!("Count {}", text::grouped(histogram_count(&self.histogram)))];
        parts.extend(PERCENTILES.iter().filter_map(|&(percent, name)| {
            let bucket = &self.histogram.buckets[percentile_bucket(&self.histogram, percent)?];
            Some(format!("{name} ≈ {}", self.range(bucket)))
        }));
        parts.join(" · ")
    }
}

/// The left edge of a bucket's slot.
pub fn edge(plot: Rect, slots: usize, index: usize) -> i32 {
    plot.left + (i64::from(plot.width()) * index as i64 / slots.max(1) as i64) as i32
}

/// A rare outlier is what the reader looks for, so no bucket with a count vanishes.
pub fn bar(count: i64, (left, right): (i32, i32), counts: &Axis, plot: Rect) -> Rect {
    let (zero, end) = (counts.y(0.0, plot), counts.y(count as f64, plot));
    let (top, bottom) = match count {
        0 => (zero, zero),
        1.. => (end.min(zero - 2), zero),
        _ => (zero, end.max(zero + 2)),
    };
    Rect::new(left, top, right.max(left + 1), bottom)
}

/// Each bucket's lower edge, as far as there is room.
pub fn draw_edges(
    buckets: &[Bucket],
    format: fn(i64) -> String,
    plot: Rect,
    painter: &Painter,
    context: &Context,
) {
    let mut free_from = 0;
    for (index, bucket) in buckets.iter().enumerate() {
        let x = edge(plot, buckets.len(), index);
        if x < free_from {
            continue;
        }
        let label = bucket.low.map_or("-∞".to_owned(), format);
        let half = painter.width(&label, Font::SMALL) / 2;
        if x - half >= free_from && x + half <= painter.bounds().right {
            painter.line(&[(x, plot.bottom), (x, plot.bottom + 3)], context.theme.grey(0.5), 1);
            painter.text(&label, (x, plot.bottom + 13), Align::Center, Font::SMALL, context.theme.muted);
            free_from = x + half + 12;
        }
    }
}

impl Chart for HistogramChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let bounds = painter.bounds();
        let values = || self.histogram.buckets.iter().map(|bucket| bucket.count).chain([0]);
        let range = values().min().unwrap_or(0) as f64..values().max().unwrap_or(0) as f64;
        let bottom = (bounds.bottom - LABEL_HEIGHT).max(TOP_ROOM + 1);
        let counts = Axis::new(range, Measure::default(), ((bottom - TOP_ROOM) / 22).max(2));
        let left = counts.widest_label(painter) + 14;
        self.plot = Rect::new(left, TOP_ROOM, (bounds.right - 10).max(left + 1), bottom);
        draw_axes(painter, self.plot, &Axis::blank(), &counts, context.theme);
        self.draw_bars(&counts, painter, context);
        let format = if self.calls.is_some() { round_time } else { text::grouped };
        draw_edges(&self.histogram.buckets, format, self.plot, painter, context);
        self.draw_percentiles(&counts, painter, context);
        let key = &self.histogram.key;
        let title = match &self.calls {
            Some((function, _)) => {
                format!("Calls of {} by duration", context.label(Subject::Function(*function)).short)
            }
            None if key.is_empty() => "Distribution".to_owned(),
            None => text::printable(key).into_owned(),
        };
        let note = self.summary();
        Drawn {
            description: format!("Histogram: {title}. {note}."),
            title,
            note,
            plot: self.plot,
            ..Drawn::default()
        }
    }

    fn hit(&self, (x, y): Point, context: &Context) -> Option<Hit> {
        let buckets = &self.histogram.buckets;
        let index = (0..buckets.len())
            .find(|&index| x < self.edge(index + 1))
            .filter(|_| self.plot.contains((x, y)))?;
        let total = histogram_count(&self.histogram);
        let mut lines = vec![TipLine::new("Count", text::grouped(buckets[index].count))];
        if buckets.iter().all(|bucket| bucket.count >= 0) {
            let share = |name, part: &[Bucket]| {
                let share = text::percent(sum(part.iter().map(|bucket| bucket.count)), total)?;
                Some(TipLine::new(name, format!("{share} of {}", text::grouped(total))))
            };
            lines.extend(share("This bucket", &buckets[index..=index]));
            lines.extend(share("Up to here", &buckets[..=index]));
        }
        let slowest = self.calls.as_ref().and_then(|(function, slowest)| Some((*function, slowest[index]?)));
        let function = slowest.and_then(|(function, _)| context.label(Subject::Function(function)).function);
        Some(Hit {
            rect: Rect::new(self.edge(index), self.plot.top, self.edge(index + 1), self.plot.bottom),
            label: Label { function, ..Label::plain(&self.range(&buckets[index])) },
            lines,
            hint: slowest.map_or("", |_| "Click to go to the slowest of these calls.").to_owned(),
            thread: slowest.map(|(_, call)| call.thread),
            span: slowest.map(|(_, call)| (call.start, call.end)),
            ..Hit::default()
        })
    }
}
