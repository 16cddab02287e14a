//! One histogram in two runs: a pair of bars for each bucket that either has.

use model::{Bucket, Measure, Unit, order};
use query::compare::{Change, HistogramPair};
use report::text::ChangeText;
use report::{Label, PERCENTILES, text};

use crate::axis::{Axis, LABEL_HEIGHT, draw_axes};
use crate::changes::{run_colors, run_legend, tip_lines};
use crate::histogram::{bar, draw_edges, edge};
use crate::{Chart, Context, Drawn, Hit, Painter, Point, Rect};

const TOP_ROOM: i32 = 10;

pub struct HistogramOverlay {
    /// Their counts mean nothing.
    buckets: Vec<Bucket>,
    values: Vec<Change>,
    measure: Measure,
    title: String,
    note: String,
    plot: Rect,
}

impl HistogramOverlay {
    pub fn new(pair: HistogramPair, by_shares: bool) -> Self {
        let mut all = Vec::new();
        for (side, histogram) in pair.0.into_iter().enumerate() {
            all.extend(histogram.iter().flat_map(|it| &it.buckets).map(|&bucket| (side, bucket)));
        }
        let range = |bucket: &Bucket| (bucket.low, bucket.high.unwrap_or(i64::MAX));
        order::sort_by(&mut all, |a, b| range(&a.1).cmp(&range(&b.1)));
        let (mut buckets, mut values, mut counts) = (Vec::new(), Vec::new(), pair.counts());
        for group in all.chunk_by(|a, b| range(&a.1) == range(&b.1)) {
            let mut value = Change::default();
            for &(side, Bucket { count, .. }) in group {
                let share = count as f64 * 10_000.0 / (*counts.side(side)).max(1) as f64;
                *value.side(side) = if by_shares { share.round() as i64 } else { count };
            }
            buckets.push(group[0].1);
            values.push(value);
        }
        let mut parts = vec![format!("Count {}", counts.phrase(Measure::default()))];
        parts.extend(
            PERCENTILES.map(|(percent, name)| format!("{name} ≈ {}", text::percentile_text(pair, percent))),
        );
        if by_shares {
            parts.push("Bars are shares of each run's count".to_owned());
        }
        if buckets.windows(2).any(|next| next[1].low.is_none_or(|low| range(&next[0]).1 > low)) {
            parts.push("The runs' buckets differ, so some overlap".to_owned());
        }
        let key = if pair.key().is_empty() { "Distribution" } else { pair.key() };
        Self {
            buckets,
            values,
            measure: if by_shares {
                Measure { unit: Unit::Percent, decimals: 2 }
            } else {
                Measure::default()
            },
            title: format!("{}, before and after", text::printable(key)),
            note: parts.join(" · "),
            plot: Rect::default(),
        }
    }

    fn slot(&self, index: usize) -> Rect {
        let [left, right] = [index, index + 1].map(|index| edge(self.plot, self.buckets.len(), index));
        Rect { left, right, ..self.plot }
    }
}

impl Chart for HistogramOverlay {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (bounds, theme) = (painter.bounds(), context.theme);
        let values = || self.values.iter().flat_map(|value| [value.before, value.after]).chain([0]);
        let range = values().min().unwrap_or(0) as f64..values().max().unwrap_or(0) as f64;
        let bottom = (bounds.bottom - LABEL_HEIGHT).max(TOP_ROOM + 1);
        let counts = Axis::new(range, self.measure, ((bottom - TOP_ROOM) / 22).max(2));
        let left = counts.widest_label(painter) + 14;
        self.plot = Rect::new(left, TOP_ROOM, (bounds.right - 10).max(left + 1), bottom);
        draw_axes(painter, self.plot, &Axis::blank(), &counts, theme);
        let [before, after] = run_colors(theme);
        for (index, value) in self.values.iter().enumerate() {
            let slot = self.slot(index);
            let (inset, middle) = (slot.width() / 10, (slot.left + slot.right) / 2);
            painter.fill(bar(value.before, (slot.left + inset, middle), &counts, self.plot), before);
            painter.fill(bar(value.after, (middle, slot.right - inset), &counts, self.plot), after);
        }
        draw_edges(&self.buckets, text::grouped, self.plot, painter, context);
        Drawn {
            description: format!("Histogram: {}. {}.", self.title, self.note),
            title: self.title.clone(),
            note: self.note.clone(),
            legend: run_legend(theme),
            plot: self.plot,
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, _: &Context) -> Option<Hit> {
        let index = (0..self.buckets.len()).find(|&index| self.slot(index).contains(point))?;
        Some(Hit {
            rect: self.slot(index),
            label: Label::plain(&text::bucket_range(&self.buckets[index])),
            lines: tip_lines(self.values[index], self.measure, ""),
            ..Hit::default()
        })
    }
}
