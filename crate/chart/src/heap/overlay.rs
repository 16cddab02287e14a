//! The heaps of two runs on one pair of axes.

use std::rc::Rc;

use model::{Snapshots, Unit};
use plotters::prelude::{Circle, Color, PathElement};
use query::compare::Comparison;
use query::units::{SHARE, WHOLE_SHARE};
use report::{Label, text};

use super::layout::{heap_plot, is_near};
use super::time_title;
use crate::axis::zoomed;
use crate::changes::{RUN_NAMES, run_colors, run_legend};
use crate::plot::Plot;
use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Point, Rect, TipLine};

pub struct HeapOverlay {
    comparison: Rc<Comparison>,
    zoom: Option<(f64, f64)>,
    plot: Rect,
    dots: [Vec<Dot>; 2],
}

/// Where a snapshot is drawn, and its index.
type Dot = (Point, usize);

/// One run's snapshots, with what their times are multiplied by.
struct Series<'a>(&'a Snapshots, f64);

impl Series<'_> {
    fn time(&self, index: usize) -> f64 {
        self.0.snapshots[index].time as f64 * self.1
    }

    fn heap(&self, index: usize) -> i64 {
        self.0.snapshots[index].heap
    }

    fn last(&self) -> usize {
        self.0.snapshots.len() - 1
    }

    /// The snapshots in a span, or the level of the gap if it has none.
    fn tallest(&self, (from, to): (f64, f64)) -> i64 {
        let level = |index: usize| match self.time(index) {
            time if time < from && index < self.last() && self.time(index + 1) >= from => {
                self.heap(index).min(self.heap(index + 1))
            }
            time if (from..=to).contains(&time) => self.heap(index),
            _ => 0,
        };
        (0..=self.last()).map(level).max().unwrap_or(0)
    }

    fn point(&self, index: usize) -> (f64, f64) {
        (self.time(index), self.heap(index) as f64)
    }

    /// The outline, which keeps to the lower end of each gap, and the largest snapshot of each pixel column.
    fn trace(&self, plot: &Plot) -> (Vec<(f64, f64)>, Vec<Dot>) {
        let (mut outline, mut dots, rect) = (Vec::new(), Vec::<Dot>::new(), plot.rect);
        for index in 0..=self.last() {
            let x = plot.x(self.time(index));
            if (rect.left..=rect.right).contains(&x) {
                let dot = ((x, plot.y(self.heap(index) as f64).max(rect.top)), index);
                match dots.last_mut().filter(|last| last.0.0 == x) {
                    Some(last) if self.heap(index) > self.heap(last.1) => *last = dot,
                    Some(_) => {}
                    None => dots.push(dot),
                }
            }
            let next = (index + 1).min(self.last());
            if x.max(rect.left) < plot.x(self.time(next)).min(rect.right) {
                let level = self.heap(index).min(self.heap(next)) as f64;
                outline.extend([(self.time(index), level), (self.time(next), level)]);
            }
        }
        (outline, dots)
    }
}

impl HeapOverlay {
    pub fn new(comparison: Rc<Comparison>, zoom: Option<(f64, f64)>) -> Self {
        Self { comparison, zoom, plot: Rect::default(), dots: Default::default() }
    }
}

impl Chart for HeapOverlay {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let Ok(heaps) = self.comparison.heaps() else { return Drawn::default() };
        let (theme, bytes) = (context.theme, Unit::Bytes.into());
        // Runs whose clocks differ are laid out by their share of the run.
        let has_one_clock = heaps[0].time == heaps[1].time;
        let series = heaps.map(|heap| {
            let end = heap.snapshots[heap.snapshots.len() - 1].time.max(1) as f64;
            Series(heap, if has_one_clock { 1.0 } else { WHOLE_SHARE / end })
        });
        let start = series[0].time(0).min(series[1].time(0));
        let whole =
            (start, series[0].time(series[0].last()).max(series[1].time(series[1].last())).max(start + 1.0));
        let span = zoomed(self.zoom, whole);
        let tallest = series[0].tallest(span).max(series[1].tallest(span));
        let (clock, clock_title) = match has_one_clock {
            true => (heaps[0].time, time_title(heaps[0])),
            false => (SHARE, "share of each run, since their clocks differ"),
        };
        let plot = heap_plot(span, clock, tallest, painter);
        let mut chart = plot.chart_with_axes(clock_title, painter, theme);

        let (mut maxima, mut label_left) = (Vec::new(), plot.rect.left);
        for (side, color) in run_colors(theme).into_iter().enumerate() {
            let (outline, dots) = series[side].trace(&plot);
            let faded = color.mix(theme.background, 0.35);
            // A stem joins a snapshot to the level of the gap beside it.
            let stems = dots.iter().map(|&((x, _), index)| {
                let top = series[side].point(index);
                let beside =
                    outline.get(outline.partition_point(|point| plot.x(point.0) < x)).or(outline.last());
                PathElement::new([top, (top.0, beside.map_or(top.1, |point| point.1))], faded)
            });
            let line = PathElement::new(outline.clone(), faded.stroke_width(2));
            let _ = chart.draw_series([line].into_iter().chain(stems));
            let radius = if dots.len() as i32 > plot.rect.width() / 5 { 1 } else { 2 };
            let dot = |&(_, index): &Dot| Circle::new(series[side].point(index), radius, color.filled());
            let _ = chart.draw_series(dots.iter().map(dot));
            self.dots[side] = dots;
            let most = text::readable(series[side].tallest(whole), bytes);
            let label = format!("Maximum {}: {most}", RUN_NAMES[side]);
            painter.dot((label_left + 4, 9), 4, color);
            painter.text(&label, (label_left + 13, 9), Align::Left, Font::SMALL, theme.text);
            label_left += painter.width(&label, Font::SMALL) + 30;
            maxima.push(label);
        }
        self.plot = plot.rect;
        Drawn {
            title: "Heap over time, before and after".to_owned(),
            note: "Useful heap, without overhead or stacks. Dots are snapshots. The lines between them were not \
                   measured: they keep the lower of the values on either side."
                .to_owned(),
            description: format!("Two heaps over {clock_title}. {}.", maxima.join("; ")),
            legend: run_legend(theme),
            plot: plot.rect,
            span: Some(span),
            whole: Some(whole),
            ..Drawn::default()
        }
    }

    fn hit(&self, (x, y): Point, context: &Context) -> Option<Hit> {
        let (heaps, plot) = (self.comparison.heaps().ok()?, self.plot);
        if !is_near(plot, (x, y)) {
            return None;
        }
        let nearest = self.dots.each_ref().map(|dots| dots.iter().min_by_key(|dot| (dot.0.0 - x).abs()));
        let mut lines = Vec::new();
        for (side, dot) in nearest.into_iter().enumerate() {
            let Some(&(_, index)) = dot else { continue };
            let snapshot = &heaps[side].snapshots[index];
            let name = format!("Snapshot {} {}", snapshot.number, RUN_NAMES[side]);
            let size = text::exact(snapshot.heap, Unit::Bytes.into());
            let time = text::with_unit(snapshot.time, heaps[side].time);
            let color = Some(run_colors(context.theme)[side]);
            lines.push(TipLine { color, ..TipLine::new(name, format!("{size} at {time}")) });
        }
        let &((left, top), _) = nearest.into_iter().flatten().min_by_key(|dot| (dot.0.0 - x).abs())?;
        let rect = Rect::new(left - 4, top - 4, left + 4, plot.bottom);
        Some(Hit::new(rect, Label::plain("Each run's nearest snapshot"), lines, "Drag to zoom."))
    }
}
