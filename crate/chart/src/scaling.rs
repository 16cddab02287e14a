//! Costs over the size of the input, on two logarithmic axes. A power of the size is a straight line.

use std::rc::Rc;

use plotters::element::DashedPathElement;
use plotters::prelude::{Circle, Color, PathElement};
use query::Subject;
use query::scaling::{ScaledRow, Scaling};
use report::series::{self, scaling};
use report::{FunctionKey, Label, text};

use crate::axis::Axis;
use crate::plot::{Plot, Spacing};
use crate::{Align, Chart, Context, Drawn, Font, Hit, LegendItem, Painter, Palette, Point, Rect, TipLine};

const MOST_LINES: usize = 6;
const MOST_CAUSES: usize = 4;
/// Room around the points, in powers of ten.
const MARGIN: f64 = 0.12;
/// How near to a point the pointer must be, in pixels.
const REACH: i32 = 24;

pub struct ScalingChart {
    scaling: Rc<Scaling>,
    /// The places of the rows that have a line.
    rows: Vec<usize>,
    plot: Option<Plot>,
}

impl ScalingChart {
    /// The selected function and the first causes have a line, and then the largest functions that are linear.
    pub fn new(scaling: Rc<Scaling>, selected: Option<&FunctionKey>) -> Self {
        let (all, selected) = (&scaling.rows, selected.and_then(|key| key.find(&scaling.series.symbols)));
        let mut rows: Vec<_> = scaling.causes.iter().map(|cause| cause.row).take(MOST_CAUSES).collect();
        rows.extend(
            all.iter().position(|row| Some(row.function) == selected).filter(|it| !rows.contains(it)),
        );
        let is_plain = |at: &usize| {
            all[*at].steep.is_none()
                && all[*at].fit.is_some_and(|fit| fit.exponent > 0.5)
                && !all[*at].function.is_placeholder()
                && !rows.contains(at)
        };
        rows.extend((0..all.len()).filter(is_plain).take(MOST_LINES - rows.len()).collect::<Vec<_>>());
        Self { scaling, rows, plot: None }
    }

    /// Each with the place of its run, and the logarithms of its size and its cost.
    fn points(&self, row: usize) -> impl Iterator<Item = (usize, (f64, f64))> {
        let costs = self.scaling.rows[row].costs.iter().enumerate().filter(|it| *it.1 > 0);
        costs.map(|(run, &cost)| (run, (self.scaling.runs[run].size.log10(), (cost as f64).log10())))
    }

    fn label(&self, row: &ScaledRow) -> Label {
        Label::of(Subject::Function(row.function), &self.scaling.series.symbols)
    }

    /// The sizes that have room for their labels.
    fn size_axis(&self, rect: Rect, painter: &Painter) -> Axis {
        let [from, to] = [self.scaling.runs[0], self.scaling.largest()].map(|run| run.size.log10());
        let mut axis = Axis { range: from - (to - from) / 24.0..to + (to - from) / 24.0, ticks: Vec::new() };
        let mut free = i32::MAX;
        for run in self.scaling.runs.iter().rev() {
            let (x, label) = (axis.x(run.size.log10(), rect), scaling::size(run.size));
            let half = painter.width(&label, Font::SMALL) / 2 + 6;
            if x + half <= free {
                axis.ticks.push((run.size.log10(), label));
                free = x - half;
            }
        }
        axis
    }
}

impl Chart for ScalingChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (theme, series) = (context.theme, &self.scaling.series);
        let [from, to] = [self.scaling.runs[0], self.scaling.largest()].map(|run| run.size.log10());
        let heights = || self.rows.iter().flat_map(|&row| self.points(row)).map(|it| it.1.1);
        // The guides start together, below the lines.
        let low = heights().reduce(f64::min).unwrap_or(0.0) - MARGIN * 2.0;
        let high = heights().fold(low + 2.0 * (to - from), f64::max);
        let spacing = Spacing { top: 10, right: 28, bottom: 18, grid: 28 };
        let costs = |ticks| Axis::logarithmic(low - MARGIN..high + MARGIN, series.metric.measure, ticks);
        let plot = Plot::with_axes(painter, spacing, &costs, &|rect| self.size_axis(rect, painter));
        let mut chart = plot.chart_with_axes("Size of the input", painter, theme);
        for exponent in [1.0, 2.0] {
            let end = (to, low + exponent * (to - from));
            let _ = chart.draw_series([DashedPathElement::new([(from, low), end], 5, 4, theme.muted)]);
            let at = (plot.x(end.0) + 8, plot.y(end.1));
            painter.text(&scaling::power(exponent), at, Align::Left, Font::SMALL, theme.muted);
        }
        for (index, &row) in self.rows.iter().enumerate().rev() {
            let (color, points) =
                (Palette::nth(index, theme), Vec::from_iter(self.points(row).map(|it| it.1)));
            let width = if self.scaling.rows[row].steep.is_some() { 3 } else { 1 };
            let _ = chart.draw_series([PathElement::new(points.clone(), color.stroke_width(width))]);
            let _ = chart
                .draw_series(points.into_iter().map(|at| Circle::new(at, 2 + width / 2, color.filled())));
        }
        let item = |(index, &row): (usize, &usize)| LegendItem {
            label: self.label(&self.scaling.rows[row]),
            color: Palette::nth(index, theme),
        };
        let title = format!(
            "{} by size",
            if series.is_heap { "The most that each site held".into() } else { series::title(series) }
        );
        Drawn {
            description: format!("{title}. {}", scaling::findings(&self.scaling)[0].text),
            title,
            note: "Both axes are logarithmic. A line as steep as n² is quadratic.".into(),
            legend: self.rows.iter().enumerate().map(item).collect(),
            plot: self.plot.insert(plot).rect,
            ..Drawn::default()
        }
    }

    fn hit(&self, (x, y): Point, _: &Context) -> Option<Hit> {
        let (plot, measure) = (self.plot.as_ref()?, self.scaling.series.metric.measure);
        let pixels = |row| self.points(row).map(move |(run, at)| (row, run, (plot.x(at.0), plot.y(at.1))));
        let distance = |(_, _, at): &(usize, usize, Point)| (at.0 - x).abs().max((at.1 - y).abs());
        let nearest = self.rows.iter().flat_map(|&row| pixels(row)).min_by_key(distance);
        let (row, run, (x, y)) = nearest.filter(|it| distance(it) <= REACH)?;
        let (row, size) = (&self.scaling.rows[row], scaling::size(self.scaling.runs[run].size));
        let cost = TipLine {
            strong: true,
            ..TipLine::new(format!("At {size}"), text::exact(row.costs[run], measure))
        };
        let lines =
            [cost].into_iter().chain(row.fit.map(|fit| TipLine::new("Exponent", scaling::exponent(&fit))));
        Some(Hit::new(
            Rect::new(x - 6, y - 6, x + 6, y + 6),
            self.label(row),
            lines.collect(),
            "Click to see its source.",
        ))
    }
}
