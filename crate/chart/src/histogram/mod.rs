//! One histogram: a bar of equal width for each bucket, as the profiler printed them.

mod buckets;
mod overlay;

use model::{Bucket, FunctionId, Histogram, Measure, Unit, sum};
use query::timed::{CallPlace, Distribution};
use query::{Subject, histogram_count, percentile_bucket};
use report::text::Scale;
use report::{Label, PERCENTILES, text};

pub use self::overlay::HistogramOverlay;
use crate::plot::Plot;
use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Palette, Point, Rect, TipLine};

const TOP_ROOM: i32 = 22;

pub struct HistogramChart {
    histogram: Histogram,
    /// If it counts durations: whose they are, and each bucket's slowest call.
    calls: Option<(FunctionId, Vec<Option<CallPlace>>)>,
    plot: Option<Plot>,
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
        Self { histogram, calls: None, plot: None }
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

    fn draw_percentiles(&self, plot: &Plot, painter: &Painter, context: &Context) {
        let found = PERCENTILES.map(|(percent, name)| (percentile_bucket(&self.histogram, percent), name));
        let mut free_from = 0;
        for group in found.chunk_by(|a, b| a.0 == b.0) {
            let Some(index) = group[0].0 else { continue };
            let label = group.iter().map(|&(_, name)| name).collect::<Vec<_>>().join(", ");
            let (x, width) = (plot.x(index as f64 + 0.5), painter.width(&label, Font::SMALL));
            let top = plot.y(self.histogram.buckets[index].count as f64);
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

impl Chart for HistogramChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (buckets, theme) = (&self.histogram.buckets, context.theme);
        let counts: Vec<_> = buckets.iter().map(|bucket| bucket.count).collect();
        let format = if self.calls.is_some() { round_time } else { text::grouped };
        let plot = buckets::plot(buckets, format, &counts, Measure::default(), TOP_ROOM, painter);
        let inset = i32::from(plot.rect.width() as usize >= 5 * buckets.len());
        let bars = buckets::bars(&plot, &counts, (0.0, 1.0), inset, Palette::nth(0, theme));
        let _ = plot.chart_with_axes("", painter, theme).draw_series(bars);
        self.draw_percentiles(&plot, painter, context);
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
            plot: self.plot.insert(plot).rect,
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        let buckets = &self.histogram.buckets;
        let (index, rect) = buckets::find(self.plot.as_ref()?, buckets.len(), point)?;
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
        let label = Label { function, ..Label::plain(&self.range(&buckets[index])) };
        let hint = slowest.map_or("", |_| "Click to go to the slowest of these calls.");
        let (thread, span) = slowest.map(|(_, call)| (call.thread, (call.start, call.end))).unzip();
        Some(Hit { thread, span, ..Hit::new(rect, label, lines, hint) })
    }
}
