//! The heaps of two runs on one pair of axes.

use std::rc::Rc;

use model::{Measure, Snapshots, Unit};
use query::compare::Comparison;
use report::{Label, text};

use super::time_title;
use crate::axis::{Axis, LABEL_HEIGHT, draw_axes};
use crate::changes::{RUN_NAMES, run_colors, run_legend};
use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Point, Rect, TipLine};

const TOP_ROOM: i32 = 26;
/// Runs whose clocks differ are laid out by their share of the run, in hundredths of a percent.
const PROGRESS: Measure = Measure { unit: Unit::Percent, decimals: 2 };
const WHOLE_RUN: f64 = 10_000.0;

pub struct HeapOverlay {
    comparison: Rc<Comparison>,
    zoom: Option<(f64, f64)>,
    plot: Rect,
    /// For each run, the largest snapshot of each pixel column.
    dots: [Vec<(Point, usize)>; 2],
}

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

    /// The snapshots in a span, or the level of the gap if it holds none.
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

    /// The outline, which keeps to the lower end of each gap, and the dots.
    fn trace(&self, time: &Axis, size: &Axis, plot: Rect) -> (Vec<Point>, Vec<(Point, usize)>) {
        let (mut outline, mut dots) = (Vec::<Point>::new(), Vec::<(Point, usize)>::new());
        let y = |bytes: i64| size.y(bytes as f64, plot).max(plot.top);
        for index in 0..=self.last() {
            let x = time.x(self.time(index), plot);
            if (plot.left..=plot.right).contains(&x) {
                let dot = ((x, y(self.heap(index))), index);
                match dots.last_mut().filter(|last| last.0.0 == x) {
                    Some(last) if self.heap(index) > self.heap(last.1) => *last = dot,
                    Some(_) => {}
                    None => dots.push(dot),
                }
            }
            let next = (index + 1).min(self.last());
            let (left, right) = (x.max(plot.left), time.x(self.time(next), plot).min(plot.right));
            if left < right {
                let level = y(self.heap(index).min(self.heap(next)));
                outline.extend([(left, level), (right, level)]);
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
        let (theme, bounds, bytes) = (context.theme, painter.bounds(), Unit::Bytes.into());
        let has_one_clock = heaps[0].time == heaps[1].time;
        let series = heaps.map(|heap| {
            let end = heap.snapshots[heap.snapshots.len() - 1].time.max(1) as f64;
            Series(heap, if has_one_clock { 1.0 } else { WHOLE_RUN / end })
        });
        let start = series[0].time(0).min(series[1].time(0));
        let whole =
            (start, series[0].time(series[0].last()).max(series[1].time(series[1].last())).max(start + 1.0));
        let clipped = self.zoom.map(|(from, to)| (from.max(whole.0), to.min(whole.1)));
        let span = clipped.filter(|(from, to)| from < to).unwrap_or(whole);

        let bottom = (bounds.bottom - LABEL_HEIGHT - 16).max(TOP_ROOM + 1);
        let tallest = series[0].tallest(span).max(series[1].tallest(span));
        let size = Axis::new(0.0..tallest as f64, bytes, ((bottom - TOP_ROOM) / 32).max(2));
        let left = size.widest_label(painter) + 14;
        let plot = Rect::new(left, TOP_ROOM, (bounds.right - 24).max(left + 1), bottom);
        let (clock, clock_title) = match has_one_clock {
            true => (heaps[0].time, time_title(heaps[0])),
            false => (PROGRESS, "share of each run, since their clocks differ"),
        };
        let time = Axis::across(span.0..span.1, clock, plot.width(), painter);
        draw_axes(painter, plot, &time, &size, theme);
        let title_at = ((plot.left + plot.right) / 2, plot.bottom + LABEL_HEIGHT + 6);
        painter.text(clock_title, title_at, Align::Center, Font::SMALL, theme.muted);

        let (mut maxima, mut label_left) = (Vec::new(), plot.left);
        for (side, color) in run_colors(theme).into_iter().enumerate() {
            let (outline, dots) = series[side].trace(&time, &size, plot);
            let faded = color.mix(theme.background, 0.35);
            painter.line(&outline, faded, 2);
            let radius = if dots.len() as i32 > plot.width() / 5 { 1 } else { 2 };
            for &((x, y), _) in &dots {
                // A stem joins a snapshot to the level of the gap beside it.
                let beside =
                    outline.partition_point(|point| point.0 < x).min(outline.len().saturating_sub(1));
                painter.line(&[(x, y), (x, outline.get(beside).map_or(y, |point| point.1))], faded, 1);
                painter.dot((x, y), radius, color);
            }
            self.dots[side] = dots;
            let most = text::readable(series[side].tallest(whole), bytes);
            let label = format!("Maximum {}: {most}", RUN_NAMES[side]);
            painter.dot((label_left + 4, 9), 4, color);
            painter.text(&label, (label_left + 13, 9), Align::Left, Font::SMALL, theme.text);
            label_left += painter.width(&label, Font::SMALL) + 30;
            maxima.push(label);
        }
        self.plot = plot;
        Drawn {
            title: "Heap over time, before and after".to_owned(),
            note: "Useful heap, without overhead or stacks. Dots are snapshots. The lines between them were not \
                   measured: they keep the lower of the values on either side."
                .to_owned(),
            description: format!("Two heaps over {clock_title}. {}.", maxima.join("; ")),
            legend: run_legend(theme),
            plot,
            span: Some(span),
            whole: Some(whole),
            ..Drawn::default()
        }
    }

    fn hit(&self, (x, y): Point, context: &Context) -> Option<Hit> {
        let (heaps, plot) = (self.comparison.heaps().ok()?, self.plot);
        if !Rect::new(plot.left - 8, 0, plot.right + 8, plot.bottom + 8).contains((x, y)) {
            return None;
        }
        let nearest = self.dots.each_ref().map(|dots| dots.iter().min_by_key(|dot| (dot.0.0 - x).abs()));
        let mut lines = Vec::new();
        for (side, dot) in nearest.into_iter().enumerate() {
            let Some(&(_, index)) = dot else { continue };
            let snapshot = &heaps[side].snapshots[index];
            let name = format!("Snapshot {} {}", snapshot.number, RUN_NAMES[side]);
            let (size, time) = (
                text::exact(snapshot.heap, Unit::Bytes.into()),
                text::with_unit(snapshot.time, heaps[side].time),
            );
            let color = Some(run_colors(context.theme)[side]);
            lines.push(TipLine { color, ..TipLine::new(name, format!("{size} at {time}")) });
        }
        let &((left, top), _) = nearest.into_iter().flatten().min_by_key(|dot| (dot.0.0 - x).abs())?;
        Some(Hit {
            rect: Rect::new(left - 4, top - 4, left + 4, plot.bottom),
            label: Label::plain("Each run's nearest snapshot"),
            lines,
            hint: "Drag to zoom.".to_owned(),
            ..Hit::default()
        })
    }
}
