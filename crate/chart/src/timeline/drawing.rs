//! Paints the calls and the threads' names.

use model::{StackId, Stacks, Threads, Track};
use query::Subject;
use report::text;

use super::{Mark, TimelineChart, thread_label};
use crate::{Align, Context, Font, Painter, Rect};

const LEAST_LABELLED_WIDTH: i32 = 28;

impl TimelineChart {
    pub(super) fn draw_marks(
        &self,
        marks: &[(usize, Mark, Rect)],
        (stacks, tracks): (&Stacks, &[Track]),
        painter: &Painter,
        context: &Context,
    ) {
        for (track, mark, rect) in marks {
            let bottom = rect.bottom - i32::from(rect.height() > 10);
            let rect = Rect { bottom, right: rect.right - i32::from(rect.width() > 3), ..*rect };
            if mark.calls.len() > 1 {
                painter.fill(rect, context.theme.grey(0.42));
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
            let (font, color) = if self.options.thread == Some(thread) {
                (Font::BOLD, theme.text)
            } else {
                (Font::SMALL, theme.muted)
            };
            painter.fill(Rect { bottom: rect.top + 1, ..rect }, theme.grid());
            painter.text(
                &painter.fit(&name, font, rect.width()),
                (1, (rect.top + rect.bottom + 1) / 2),
                Align::Left,
                font,
                color,
            );
        }
    }
}
