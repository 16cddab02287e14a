//! One histogram in two runs: a pair of bars for each bucket that either has.

use model::{Bucket, Measure, order};
use query::compare::{Change, HistogramPair};
use query::units::{SHARE, WHOLE_SHARE};
use report::text::ChangeText;
use report::{Label, PERCENTILES, text};

use super::buckets;
use crate::changes::{run_colors, run_legend, tip_lines};
use crate::plot::Plot;
use crate::{Chart, Context, Drawn, Hit, Painter, Point};

const TOP_ROOM: i32 = 10;

pub struct HistogramOverlay {
    /// Their counts mean nothing.
    buckets: Vec<Bucket>,
    values: Vec<Change>,
    measure: Measure,
    title: String,
    note: String,
    plot: Option<Plot>,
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
                let share = count as f64 * WHOLE_SHARE / (*counts.side(side)).max(1) as f64;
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
        let measure = if by_shares { SHARE } else { Measure::default() };
        let title = format!("{}, before and after", text::printable(key));
        Self { buckets, values, measure, title, note: parts.join(" · "), plot: None }
    }
}

impl Chart for HistogramOverlay {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (theme, count) = (context.theme, self.values.len());
        let values = self.values.iter();
        let values: Vec<_> = values.clone().map(|it| it.before).chain(values.map(|it| it.after)).collect();
        let plot = buckets::plot(&self.buckets, text::grouped, &values, self.measure, TOP_ROOM, painter);
        let (mut chart, [before, after]) = (plot.chart_with_axes("", painter, theme), run_colors(theme));
        let _ = chart.draw_series(buckets::bars(&plot, &values[..count], (0.1, 0.5), 0, before));
        let _ = chart.draw_series(buckets::bars(&plot, &values[count..], (0.5, 0.9), 0, after));
        Drawn {
            description: format!("Histogram: {}. {}.", self.title, self.note),
            title: self.title.clone(),
            note: self.note.clone(),
            legend: run_legend(theme),
            plot: self.plot.insert(plot).rect,
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, _: &Context) -> Option<Hit> {
        let (index, rect) = buckets::find(self.plot.as_ref()?, self.buckets.len(), point)?;
        let label = Label::plain(&text::bucket_range(&self.buckets[index]));
        Some(Hit::new(rect, label, tip_lines(self.values[index], self.measure, ""), ""))
    }
}
