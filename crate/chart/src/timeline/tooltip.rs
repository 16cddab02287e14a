//! What lies under the pointer.

use model::{StackId, Track, Unit};
use query::Subject;
use report::{Label, text};

use super::{Mark, TimelineChart, pair, thread_label};
use crate::{Context, Hit, Point, Rect, TipLine};

impl TimelineChart {
    pub(super) fn tooltip(&self, point: Point, context: &Context) -> Option<Hit> {
        let (threads, stacks, tracks) = self.data(context).filter(|_| self.plot.contains(point))?;
        let visible = |rect: Rect| Rect { top: rect.top.max(self.plot.top), ..rect };
        if let Some(lane) = self.lanes.iter().find(|lane| self.head(lane).contains(point)) {
            let thread = tracks[lane.track].thread;
            let (rect, label) = (visible(self.head(lane)), thread_label(threads, thread, context));
            let hint = "Click to see this thread alone, or all of them again.";
            return Some(Hit { thread: Some(thread), ..Hit::new(rect, label, Vec::new(), hint) });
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
        let hit =
            Hit::new(visible(*rect), label, lines, "Double-click to zoom to it. Ctrl and the wheel zoom.");
        Some(Hit { span: Some(pair(&(start..track.end[calls.end - 1].max(start + 1)))), ..hit })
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
        let self_cost = track.duration(call) - callees.map(|callee| track.duration(callee)).sum::<i64>();
        vec![
            TipLine::new("Duration", time(track.duration(call))),
            TipLine::new("Self", time(self_cost)),
            TipLine::new("Entry", time(track.start[call])),
            TipLine::new("Exit", time(track.end[call])),
        ]
    }
}
