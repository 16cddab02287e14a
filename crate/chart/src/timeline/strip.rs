//! The whole run in a strip above every view, with the chosen time marked.

use std::ops::Range;
use std::rc::Rc;

use model::{Threads, Unit};
use query::Window;
use report::text;

use super::{pair, spans};
use crate::axis::Axis;
use crate::{Chart, Context, Drawn, Painter, Rect};

const AXIS_HEIGHT: i32 = 16;

pub struct ActivityStrip {
    /// For equal parts of the run.
    counts: Rc<Vec<u32>>,
    noun: &'static str,
    time: Range<i64>,
    whole: Range<i64>,
}

impl ActivityStrip {
    pub const SLOTS: usize = 240;

    pub fn new(counts: Rc<Vec<u32>>, threads: &Threads, window: &Window) -> Self {
        let (time, whole) = spans(window, threads);
        Self { counts, noun: if threads.trace().is_some() { "calls" } else { "samples" }, time, whole }
    }
}

impl Chart for ActivityStrip {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (bounds, theme) = (painter.bounds(), context.theme);
        let plot = Rect { top: AXIS_HEIGHT, ..bounds };
        let axis = Axis::across(0.0..self.whole.end as f64, Unit::Nanoseconds.into(), plot.width(), painter);
        let left = axis.x(self.time.start as f64, plot).min(plot.right - 2);
        let chosen = Rect { left, right: axis.x(self.time.end as f64, plot).max(left + 2), ..plot };
        let is_part = self.time != self.whole;
        painter.fill(plot, theme.grey(0.07));
        if is_part {
            painter.fill(chosen, theme.background.mix(theme.accent, 0.16));
        }
        let most = self.counts.iter().copied().max().unwrap_or(0).max(1);
        let edge = |slot: usize| (plot.width() as usize * slot / self.counts.len()) as i32;
        for (slot, &count) in self.counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let height = (f64::from(count) / f64::from(most) * f64::from(plot.height() - 2)).ceil() as i32;
            let bar =
                Rect::new(edge(slot), plot.bottom - height, edge(slot + 1).max(edge(slot) + 1), plot.bottom);
            painter.fill(bar, theme.grey(0.35));
            let inside = Rect { left: bar.left.max(chosen.left), right: bar.right.min(chosen.right), ..bar };
            painter.fill(inside, theme.background.mix(theme.accent, 0.6));
        }
        if is_part {
            painter.fill(Rect { right: chosen.left + 1, ..chosen }, theme.accent);
            painter.fill(Rect { left: chosen.right - 1, ..chosen }, theme.accent);
        }
        axis.draw_above(plot, painter, theme);
        let length = text::readable(self.time.end - self.time.start, Unit::Nanoseconds.into());
        let note = match is_part {
            true => format!("{length}, {}", text::time_range(&self.time)),
            false => "Drag here to pick a time".to_owned(),
        };
        Drawn {
            title: "Time range".to_owned(),
            description: format!("How many {} there are over time. {note}.", self.noun),
            note,
            plot,
            span: Some(pair(&self.time)),
            whole: Some(pair(&self.whole)),
            minimap: Some(bounds),
            ..Drawn::default()
        }
    }
}
