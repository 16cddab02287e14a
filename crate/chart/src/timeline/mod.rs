//! Every thread's calls over time, outermost at the top, under a time axis that stays in sight.

mod drawing;
mod lanes;
mod marks;
mod strip;
mod tooltip;

use std::ops::Range;
use std::rc::Rc;

use lanes::{Lane, lanes};
use marks::{Mark, marks};
use model::{FunctionId, Stacks, Threads, Track, Unit};
use query::timed::Estimate;
use query::{Window, timed};
use report::{Label, text};

use crate::axis::{Axis, LABEL_HEIGHT};
use crate::{Chart, Context, Drawn, Hit, Painter, Point, Rect};

pub use strip::ActivityStrip;

/// The greatest height of an export with every thread.
const MOST_EXPORTED_HEIGHT: u32 = 6000;

pub struct TimelineOptions {
    /// Rows are too thin for names, so that many threads fit.
    pub is_dense: bool,
    /// This thread keeps its names, and is scrolled to.
    pub thread: Option<u32>,
    pub scroll: u32,
    pub selected: Option<FunctionId>,
    /// For each stack, whether a search or a filter leaves it in colour. Empty for all.
    pub is_lit: Vec<bool>,
}

pub struct TimelineChart {
    section: usize,
    window: Window,
    /// Stands in for the calls of a sampled profile.
    estimate: Option<Rc<Estimate>>,
    options: TimelineOptions,
    plot: Rect,
    /// What is in view: each lane, and each mark with its track and its place.
    lanes: Vec<Lane>,
    marks: Vec<(usize, Mark, Rect)>,
}

/// The part of the run that a window keeps, and the whole run.
fn spans(window: &Window, threads: &Threads) -> (Range<i64>, Range<i64>) {
    // One more, since the end of a range is outside it and the last sample is not.
    let whole = 0..threads.end().unwrap_or(0).saturating_add(1);
    let start = window.time.start.clamp(0, whole.end - 1);
    (start..window.time.end.clamp(start + 1, whole.end), whole)
}

fn pair(time: &Range<i64>) -> (f64, f64) {
    (time.start as f64, time.end as f64)
}

impl TimelineChart {
    pub fn new(
        section: usize,
        window: Window,
        estimate: Option<Rc<Estimate>>,
        options: TimelineOptions,
    ) -> Self {
        let plot = Rect::default();
        Self { section, window, estimate, options, plot, lanes: Vec::new(), marks: Vec::new() }
    }

    fn data<'a>(&'a self, context: &Context<'a>) -> Option<(&'a Threads, &'a Stacks, &'a [Track])> {
        let (samples, threads) = timed::parts(&context.document.sections[self.section]).ok()?;
        Some(match &self.estimate {
            Some(estimate) => (threads, &estimate.stacks, &estimate.tracks),
            None => (threads, &samples.stacks, &threads.trace()?.tracks),
        })
    }

    fn head(&self, lane: &Lane) -> Rect {
        let top = self.plot.top + lane.top - self.options.scroll as i32;
        Rect { top, bottom: top + lane.head_height, ..self.plot }
    }

    /// Visits only the rows in view.
    fn place_marks(&self, tracks: &[Track], time: &Range<i64>) -> Vec<(usize, Mark, Rect)> {
        let mut placed = Vec::new();
        for lane in &self.lanes {
            let (track, top) = (&tracks[lane.track], self.head(lane).bottom);
            for depth in 0..track.depth() {
                let [top, bottom] = [depth, depth + 1].map(|depth| top + lane.row_top(depth));
                if top >= self.plot.bottom {
                    break;
                } else if bottom <= self.plot.top {
                    continue;
                }
                let found = marks(track, depth, time, self.window.shortest, self.plot.width());
                let rect = |mark: &Mark| Rect::new(mark.left, top, mark.right, bottom);
                placed.extend(found.into_iter().map(|mark| (lane.track, mark.clone(), rect(&mark))));
            }
        }
        placed
    }

    fn note(&self) -> String {
        let gestures = "Drag to pick a time, and with Shift to pan. Grey stands for calls too short to draw.";
        match &self.estimate {
            Some(estimate) => format!(
                "An estimate from samples about {} apart: a box joins those that share a stack. {gestures}",
                text::readable(estimate.usual_gap, Unit::Nanoseconds.into())
            ),
            None => gestures.to_owned(),
        }
    }
}

fn thread_label(threads: &Threads, thread: u32, context: &Context) -> Label {
    let symbols = &context.document.symbols;
    Label::plain(symbols.name(symbols.frame(threads.list[thread as usize].frame).function))
}

impl Chart for TimelineChart {
    fn whole_height(&self, width: u32, offered: u32, context: &Context) -> u32 {
        let Some((threads, _, tracks)) = self.data(context) else { return offered };
        let (time, _) = spans(&self.window, threads);
        let lanes = lanes(tracks, &self.window, &self.options, &time, width as i32);
        let bottom = lanes.last().map_or(0, |lane| lane.bottom);
        ((bottom + LABEL_HEIGHT) as u32).min(MOST_EXPORTED_HEIGHT)
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let bounds = painter.bounds();
        self.plot = Rect { top: LABEL_HEIGHT, ..bounds };
        let Some((threads, _, tracks)) = self.data(context) else { return Drawn::default() };
        let (time, whole) = spans(&self.window, threads);
        let mut all = lanes(tracks, &self.window, &self.options, &time, bounds.width());
        let revealed = all.iter().find(|lane| Some(tracks[lane.track].thread) == self.options.thread);
        let focus = revealed.map(|lane| Rect {
            top: lane.top,
            bottom: lane.bottom.min(lane.top + bounds.height()),
            ..bounds
        });
        let thread_count = all.chunk_by(|a, b| tracks[a.track].thread == tracks[b.track].thread).count();
        let content_height = (LABEL_HEIGHT + all.last().map_or(0, |lane| lane.bottom)) as u32;
        self.options.scroll = self.options.scroll.min(content_height.saturating_sub(bounds.height() as u32));
        let scroll = self.options.scroll as i32;
        all.retain(|lane| lane.bottom > scroll && lane.top < scroll + self.plot.height());
        self.lanes = all;

        let Some((threads, stacks, tracks)) = self.data(context) else { return Drawn::default() };
        let (from, to) = pair(&time);
        let axis = Axis::across(from..to, Unit::Nanoseconds.into(), bounds.width(), painter);
        for x in axis.ticks.iter().map(|tick| axis.x(tick.0, self.plot)) {
            painter.fill(Rect { left: x, right: x + 1, ..self.plot }, context.theme.grey(0.08));
        }
        let marks = self.place_marks(tracks, &time);
        for mark in &marks {
            self.draw_mark(mark, stacks, tracks, painter, context);
        }
        self.draw_heads(threads, tracks, painter, context);
        painter.fill(Rect { bottom: self.plot.top, ..bounds }, context.theme.background);
        axis.draw_above(self.plot, painter, context.theme);
        self.marks = marks;

        let title = format!("Timeline of {}", text::counted(thread_count, "thread"));
        let range = text::time_range(&time);
        Drawn {
            description: format!("{title}, {range}. The table has the time of each function."),
            title,
            note: self.note(),
            plot: self.plot,
            span: Some(pair(&time)),
            whole: Some(pair(&whole)),
            content_height: Some(content_height),
            focus,
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        self.tooltip(point, context)
    }
}
