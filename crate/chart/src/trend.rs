//! The total of each run as a line, over a column of its largest functions.

use std::rc::Rc;

use plotters::prelude::{Circle, Color, PathElement, Rectangle};
use query::compare::Change;
use query::runs::{Series, SeriesRow, movements};
use report::findings::MOST_FINDINGS;
use report::text::{self, ChangeText};
use report::{FunctionKey, Label, series};

use crate::axis::Axis;
use crate::plot::{Plot, Spacing};
use crate::{
    Align, Chart, Context, Drawn, Font, Hit, LegendItem, Painter, Palette, Point, Rect, Rgb, Theme, TipLine,
};

const MOST_BANDS: usize = 7;
/// How far the other bands fade towards the background while one is selected.
const FADING: f32 = 0.55;
const LONGEST_NAME: i32 = 130;

struct Band {
    label: Label,
    /// For each run.
    values: Vec<i64>,
}

pub struct TrendChart {
    series: Rc<Series>,
    /// Bottom first. The last has the rest of each total.
    bands: Vec<Band>,
    selected: Option<usize>,
    plot: Option<Plot>,
}

impl TrendChart {
    /// The selected function and the causes of steps always have a band.
    pub fn new(series: Rc<Series>, folds_libraries: bool, selected: Option<&FunctionKey>) -> Self {
        let mut ranked = series.ranked(folds_libraries);
        ranked.retain(|row| !row.function.is_placeholder());
        let selected = selected.and_then(|key| key.find(&series.symbols));
        let causes: Vec<_> = movements(&series)
            .iter()
            .take(MOST_FINDINGS)
            .filter_map(|it| Some(it.cause(&series)?.0.function))
            .take(2)
            .collect();
        let wanted = selected.into_iter().chain(causes.into_iter().filter(|_| folds_libraries));
        let mut places: Vec<_> =
            wanted.filter_map(|function| ranked.iter().position(|row| row.function == function)).collect();
        places.retain(|&place| place >= MOST_BANDS - 3);
        let largest =
            (0..ranked.len()).filter(|place| !places.contains(place)).take(MOST_BANDS - places.len());
        places = largest.chain(places.iter().copied()).collect();
        places.dedup();
        let rows: Vec<_> = places.into_iter().map(|place| ranked[place]).collect();
        let band = |row: &&SeriesRow| Band {
            label: Label::of(row.subject(), &series.symbols),
            values: (0..series.runs.len()).map(|run| row.cost_in(run, folds_libraries)).collect(),
        };
        let mut bands: Vec<_> = rows.iter().map(band).collect();
        let values = series.rest(&rows, folds_libraries);
        bands.extend(values.iter().any(|&it| it != 0).then(|| Band { label: Label::plain("other"), values }));
        let selected = rows.iter().position(|row| Some(row.function) == selected);
        Self { series, bands, selected, plot: None }
    }

    fn color(&self, band: usize, theme: &Theme) -> Rgb {
        if self.bands[band].label.function.is_some() { Palette::nth(band, theme) } else { theme.other() }
    }

    /// The bottom and the top of each band.
    fn levels(&self, run: usize) -> impl Iterator<Item = (f64, f64)> {
        self.bands.iter().scan(0.0, move |top, band| {
            let bottom = *top;
            *top += band.values[run].max(0) as f64;
            Some((bottom, *top))
        })
    }

    /// As many names as have room, each under the middle of its run.
    fn run_axis(&self, rect: Rect, painter: &Painter) -> Axis {
        let names = series::short_names(&self.series);
        let widest =
            names.iter().map(|name| painter.width(name, Font::SMALL)).max().unwrap_or(0).min(LONGEST_NAME);
        let every = (names.len() * (widest as usize + 12)).div_ceil(rect.width().max(1) as usize).max(1);
        let tick =
            |(run, name): (usize, &&str)| (run as f64 + 0.5, painter.fit(name, Font::SMALL, LONGEST_NAME));
        Axis {
            range: 0.0..names.len() as f64,
            ticks: names.iter().enumerate().step_by(every).map(tick).collect(),
        }
    }
}

impl Chart for TrendChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (theme, totals) = (context.theme, self.series.totals());
        let tallest = totals.iter().map(|it| it.1).max().unwrap_or(0) as f64;
        let spacing = Spacing { top: 22, right: 24, bottom: 4, grid: 32 };
        let plot = Plot::new(painter, spacing, 0.0..tallest, self.series.metric.measure, &|rect| {
            self.run_axis(rect, painter)
        });
        let mut chart = plot.chart_with_axes("", painter, theme);
        // Many runs leave no room for gaps.
        let gap = if plot.rect.width() as usize > 8 * self.series.runs.len() { 0.16 } else { 0.0 };
        // Of the runs that share a column of pixels, the largest is drawn.
        for runs in totals.chunks(totals.len().div_ceil(plot.rect.width().max(1) as usize).max(1)) {
            let (left, right) = (runs[0].0 as f64 + gap, runs[runs.len() - 1].0 as f64 + 1.0 - gap);
            let run = runs.iter().max_by_key(|it| it.1).map_or(0, |it| it.0);
            let _ = chart.draw_series(self.levels(run).enumerate().map(|(band, (bottom, top))| {
                let fading = if self.selected.is_none_or(|it| it == band) { 0.0 } else { FADING };
                let color = self.color(band, theme).mix(theme.background, fading);
                Rectangle::new([(left, top), (right, bottom)], color.filled())
            }));
        }
        let point = |&(run, total): &(usize, i64)| (run as f64 + 0.5, total as f64);
        let (ink, stretches) = (theme.text, totals.chunk_by(|a, b| a.0 + 1 == b.0));
        let _ = chart
            .draw_series(stretches.map(|it| PathElement::new(it.iter().map(point).collect::<Vec<_>>(), ink)));
        let _ = chart.draw_series(
            totals.iter().filter(|_| gap > 0.0).map(|it| Circle::new(point(it), 3, ink.filled())),
        );
        let mut taken: Vec<i32> = Vec::new();
        for step in movements(&self.series).iter().filter(|it| !it.is_creep) {
            let (x, y) =
                (plot.x(step.to as f64 + 0.5), plot.y(step.total.after.max(step.total.before) as f64));
            if taken.iter().all(|other| (other - x).abs() > 48) {
                painter.text(
                    &series::relative(step.total),
                    (x, y - 12),
                    Align::Center,
                    Font::BOLD,
                    theme.text,
                );
                taken.push(x);
            }
        }
        let item = |(at, band): (usize, &Band)| LegendItem {
            label: band.label.clone(),
            color: self.color(at, theme),
        };
        let legend = self.bands.iter().enumerate().map(item).collect();
        let title = format!("{} in each run", series::title(&self.series));
        let has_gaps = totals.len() < self.series.runs.len();
        Drawn {
            description: format!("{title}. {}", series::findings(&self.series)[0].text),
            title,
            note: format!(
                "The line is the total.{}",
                if has_gaps { " A gap is a run that could not be read." } else { "" }
            ),
            legend,
            plot: self.plot.insert(plot).rect,
            ..Drawn::default()
        }
    }

    fn hit(&self, (x, y): Point, context: &Context) -> Option<Hit> {
        let (plot, series) = (self.plot.as_ref().filter(|plot| plot.rect.contains((x, y)))?, &self.series);
        let at = (x - plot.rect.left) as usize * series.runs.len() / plot.rect.width() as usize;
        let (run, measure) = (&series.runs[at], series.metric.measure);
        let rect = Rect { left: plot.x(at as f64), right: plot.x(at as f64 + 1.0), ..plot.rect };
        let total = match &run.total {
            Ok(total) => *total,
            Err(problem) => return Some(Hit::new(rect, Label::plain(&run.name), Vec::new(), problem)),
        };
        let mut lines = vec![TipLine { strong: true, ..TipLine::new("Total", text::exact(total, measure)) }];
        let before = series.before(at).and_then(|before| series.runs[before].total.as_ref().ok());
        lines.extend(
            before.map(|&before| TipLine::new("Change", Change { before, after: total }.summary(measure))),
        );
        for (index, band) in self.bands.iter().enumerate().rev().filter(|(_, band)| band.values[at] != 0) {
            let line = TipLine::new(&band.label.short, text::exact(band.values[at], measure));
            lines.push(TipLine { color: Some(self.color(index, context.theme)), ..line });
        }
        let hint = if before.is_some() { "Click to compare it with the run before." } else { "" };
        Some(Hit { snapshot: Some(run.index), ..Hit::new(rect, Label::plain(&run.name), lines, hint) })
    }
}
