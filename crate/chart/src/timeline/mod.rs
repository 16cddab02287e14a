//! Every thread's calls over time, outermost at the top, under a time axis that stays in sight.

mod lanes;
mod marks;
mod strip;

use std::ops::Range;
use std::rc::Rc;

use lanes::{HEAD_HEIGHT, Lane, lanes};
use marks::{Mark, marks};
use proflens_core::model::{FunctionId, StackId, Stacks, Threads, Track, Unit};
use proflens_core::query::timed::{self, Estimate};
use proflens_core::query::{Subject, Window};
use proflens_core::report::Label;
use proflens_core::text;
pub use strip::ActivityStrip;

use crate::axis::{Axis, LABEL_HEIGHT};
use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Point, Rect, Rgb, TipLine};

const LEAST_LABELLED_WIDTH: i32 = 28;
/// An export that holds every thread stops here.
const MOST_EXPORTED_HEIGHT: u32 = 6000;

#[derive(Default)]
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
        Self {
            section,
            window,
            estimate,
            options,
            plot: Rect::default(),
            lanes: Vec::new(),
            marks: Vec::new(),
        }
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
        Rect { top, bottom: top + HEAD_HEIGHT, ..self.plot }
    }

    /// Visits only the rows in view.
    fn place_marks(&self, tracks: &[Track], time: &Range<i64>) -> Vec<(usize, Mark, Rect)> {
        let mut placed = Vec::new();
        for lane in &self.lanes {
            let (track, top) = (&tracks[lane.track], self.head(lane).bottom);
            for depth in ((self.plot.top - top).max(0) / lane.row_height) as usize..track.depth() {
                let top = top + depth as i32 * lane.row_height;
                if top >= self.plot.bottom {
                    break;
                }
                let found = marks(track, depth, time, self.window.shortest, self.plot.width());
                let rect = |mark: &Mark| Rect::new(mark.left, top, mark.right, top + lane.row_height);
                placed.extend(found.into_iter().map(|mark| (lane.track, mark.clone(), rect(&mark))));
            }
        }
        placed
    }

    fn draw_mark(
        &self,
        mut rect: Rect,
        stack: StackId,
        stacks: &Stacks,
        painter: &Painter,
        context: &Context,
    ) {
        let (theme, symbols) = (context.theme, &context.document.symbols);
        let function = symbols.frame(stacks.node(stack).1).function;
        let is_named = rect.height() > 10;
        let color = context.color(Subject::Function(function));
        let mut fill = match self.options.is_lit.get(stack.index()) {
            Some(false) => theme.grey(0.13),
            _ => color.mix(theme.background, if is_named { 0.52 } else { 0.3 }),
        };
        if self.options.selected == Some(function) {
            if is_named && rect.width() > 6 {
                painter.fill(rect, theme.text);
                rect = Rect::new(rect.left + 2, rect.top + 2, rect.right - 2, rect.bottom - 2);
            } else {
                fill = theme.text;
            }
        }
        painter.fill(rect, fill);
        if is_named && rect.width() >= LEAST_LABELLED_WIDTH {
            let name = painter.fit(&text::short_name(symbols.name(function)), Font::SMALL, rect.width() - 7);
            let at = (rect.left + 4, (rect.top + rect.bottom) / 2);
            painter.text(&name, at, Align::Left, Font::SMALL, theme.text);
        }
    }

    fn draw_heads(&self, threads: &Threads, tracks: &[Track], painter: &Painter, context: &Context) {
        for lane in &self.lanes {
            let (rect, theme) = (self.head(lane), context.theme);
            let thread = tracks[lane.track].thread;
            let is_further = lane.track > 0 && tracks[lane.track - 1].thread == thread;
            let name = thread_label(threads, thread, context).name;
            let name = if is_further { format!("{name}, overlapping calls") } else { name };
            let (font, color): (_, Rgb) = if self.options.thread == Some(thread) {
                (Font::BOLD, theme.text)
            } else {
                (Font::SMALL, theme.muted)
            };
            painter.fill(Rect { bottom: rect.top + 1, ..rect }, theme.grid());
            painter.text(
                &painter.fit(&name, font, rect.width()),
                (1, rect.top + 10),
                Align::Left,
                font,
                color,
            );
        }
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

    fn call_lines(&self, track: &Track, call: usize, depth: usize) -> Vec<TipLine> {
        let time = |value| text::exact(value, Unit::Nanoseconds.into());
        if self.estimate.is_some() {
            let duration = text::readable(track.duration(call), Unit::Nanoseconds.into());
            return vec![
                TipLine::new("Sampled for", format!("≈ {duration}")),
                TipLine::new("From", time(track.start[call])),
            ];
        }
        let below = if depth + 1 < track.depth() { track.row(depth + 1) } else { 0..0 };
        let callees = track.first_from(&below, track.start[call])..track.first_from(&below, track.end[call]);
        let own = track.duration(call) - callees.map(|callee| track.duration(callee)).sum::<i64>();
        vec![
            TipLine::new("Duration", time(track.duration(call))),
            TipLine::new("Self", time(own)),
            TipLine::new("Entry", time(track.start[call])),
            TipLine::new("Exit", time(track.end[call])),
        ]
    }
}

fn thread_label(threads: &Threads, thread: u32, context: &Context) -> Label {
    let symbols = &context.document.symbols;
    Label::plain(symbols.name(symbols.frame(threads.list[thread as usize].frame).function))
}

impl Chart for TimelineChart {
    fn whole_height(&self, _: u32, offered: u32, context: &Context) -> u32 {
        let Some((_, _, tracks)) = self.data(context) else { return offered };
        let bottom = lanes(tracks, &self.window, &self.options).last().map_or(0, |lane| lane.bottom);
        ((bottom + LABEL_HEIGHT) as u32).min(MOST_EXPORTED_HEIGHT)
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let bounds = painter.bounds();
        self.plot = Rect { top: LABEL_HEIGHT, ..bounds };
        let Some((_, _, tracks)) = self.data(context) else { return Drawn::default() };
        let mut all = lanes(tracks, &self.window, &self.options);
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
        let (time, whole) = spans(&self.window, threads);
        let axis = Axis::across(
            time.start as f64..time.end as f64,
            Unit::Nanoseconds.into(),
            bounds.width(),
            painter,
        );
        for (x, _) in axis.labels(self.plot) {
            painter.fill(Rect { left: x, right: x + 1, ..self.plot }, context.theme.grey(0.08));
        }
        let marks = self.place_marks(tracks, &time);
        for (track, mark, rect) in &marks {
            let bottom = rect.bottom - i32::from(rect.height() > 10);
            let rect = Rect { bottom, right: rect.right - i32::from(rect.width() > 3), ..*rect };
            if mark.calls.len() > 1 {
                painter.fill(rect, context.theme.grey(0.3));
            } else {
                self.draw_mark(
                    rect,
                    StackId(tracks[*track].stack[mark.calls.start]),
                    stacks,
                    painter,
                    context,
                );
            }
        }
        self.draw_heads(threads, tracks, painter, context);
        painter.fill(Rect { bottom: self.plot.top, ..bounds }, context.theme.background);
        axis.draw_above(self.plot, painter, context.theme);
        self.marks = marks;

        let plural = if thread_count == 1 { "" } else { "s" };
        let title = format!("Timeline of {} thread{plural}", text::grouped(thread_count as i64));
        Drawn {
            description: format!(
                "{title}, {}. The table has the time of each function.",
                text::time_range(&time)
            ),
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
        let (threads, stacks, tracks) = self.data(context).filter(|_| self.plot.contains(point))?;
        let visible = |rect: Rect| Rect { top: rect.top.max(self.plot.top), ..rect };
        if let Some(lane) = self.lanes.iter().find(|lane| self.head(lane).contains(point)) {
            let thread = tracks[lane.track].thread;
            let (rect, label) = (visible(self.head(lane)), thread_label(threads, thread, context));
            let hint = "Click to see this thread alone, or all of them again.".to_owned();
            return Some(Hit { rect, label, hint, thread: Some(thread), ..Hit::default() });
        }
        let (track, Mark { calls, depth, .. }, rect) =
            self.marks.iter().find(|(.., rect)| rect.contains(point))?;
        let track = &tracks[*track];
        let (label, mut lines) = if calls.len() > 1 {
            let count = calls.clone().filter(|&call| track.duration(call) >= self.window.shortest).count();
            let noun = if self.estimate.is_some() { "narrow boxes" } else { "short calls" };
            (Label::plain(&format!("{} {noun}", text::grouped(count as i64))), Vec::new())
        } else {
            let frame = stacks.node(StackId(track.stack[calls.start])).1;
            let function = context.document.symbols.frame(frame).function;
            (context.label(Subject::Function(function)), self.call_lines(track, calls.start, *depth))
        };
        lines.push(TipLine::new("Thread", thread_label(threads, track.thread, context).name));
        let start = track.start[calls.start];
        Some(Hit {
            rect: visible(*rect),
            label,
            lines,
            hint: "Double-click to zoom to it. Ctrl and the wheel zoom.".to_owned(),
            span: Some(pair(&(start..track.end[calls.end - 1].max(start + 1)))),
            ..Hit::default()
        })
    }
}
