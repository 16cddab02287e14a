//! Paints the calls and the threads' names.

use model::{StackId, Stacks, Threads, Track};
use query::Subject;
use report::text;

use super::{Mark, TimelineChart, thread_label};
use crate::{Context, Font, Painter, Rect};

impl TimelineChart {
    pub(super) fn draw_mark(
        &self,
        (track, mark, rect): &(usize, Mark, Rect),
        stacks: &Stacks,
        tracks: &[Track],
        painter: &Painter,
        context: &Context,
    ) {
        let (theme, symbols) = (context.theme, &context.document.symbols);
        let bottom = rect.bottom - i32::from(rect.height() > 10);
        let mut rect = Rect { bottom, right: rect.right - i32::from(rect.width() > 3), ..*rect };
        if mark.calls.len() > 1 {
            return painter.fill(rect, theme.grey(0.42));
        }
        let stack = StackId(tracks[*track].stack[mark.calls.start]);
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
                rect = rect.inset(2);
            } else {
                fill = theme.text;
            }
        }
        painter.fill(rect, fill);
        if is_named {
            painter.box_name(rect, theme.text, || text::short_name(symbols.name(function)));
        }
    }

    pub(super) fn draw_heads(
        &self,
        threads: &Threads,
        tracks: &[Track],
        painter: &Painter,
        context: &Context,
    ) {
        for lane in &self.lanes {
            let (rect, theme) = (self.head(lane), context.theme);
            let thread = tracks[lane.track].thread;
            let is_further = lane.track > 0 && tracks[lane.track - 1].thread == thread;
            let name = thread_label(threads, thread, context).name;
            let name = if is_further { format!("{name}, overlapping calls") } else { name };
            let is_chosen = self.options.thread == Some(thread);
            let (font, color) = if is_chosen { (Font::BOLD, theme.text) } else { (Font::SMALL, theme.muted) };
            painter.fill(Rect { bottom: rect.top + 1, ..rect }, theme.grid());
            painter.fitted_text(&name, (1, (rect.top + rect.bottom + 1) / 2), rect.width(), font, color);
        }
    }
}
