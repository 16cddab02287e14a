//! Paints and labels the boxes.

use query::TreeNode;
use report::text;

use super::layout::Box;
use super::{FlameChart, changes};
use crate::{Align, Context, Font, Painter, Rect, Rgb};

const LEAST_LABELLED_WIDTH: i32 = 28;

impl FlameChart {
    fn color(&self, found: &Box, node: &TreeNode, context: &Context) -> Rgb {
        let theme = context.theme;
        let function = node.subject.and_then(|subject| subject.function(&context.document.symbols));
        let is_match = self
            .matches
            .as_ref()
            .map(|matches| function.is_some_and(|function| matches.is_match[function.index()]));
        let paleness = if node.split_at.is_some() {
            0.78
        } else if theme.background.is_dark() {
            0.55
        } else {
            0.5
        };
        match (self.changes(), node.subject) {
            // Grey already means "the same" there.
            (Some(_), _) if is_match == Some(false) => theme.grey(0.04),
            (Some(it), _) => {
                let shade = if is_match == Some(true) { 0.15 } else { 0.0 };
                changes::color(it, &self.tree.borrow(), found.nodes.clone(), theme).mix(theme.muted, shade)
            }
            (None, None) => theme.grey(0.2),
            _ if is_match == Some(false) => theme.grey(0.13),
            (None, Some(subject)) => context.color(subject).mix(theme.background, paleness),
        }
    }

    pub(super) fn draw_boxes(&self, painter: &Painter, context: &Context) {
        let (tree, theme) = (self.tree.borrow(), context.theme);
        for found in &self.boxes {
            let mut rect = self.rect(found);
            rect.bottom -= 1;
            rect.right -= i32::from(rect.width() > 3);
            let node = &tree.nodes[found.nodes.start];
            if found.is_merged {
                let color = self.changes().map(|it| {
                    changes::color(it, &tree, found.nodes.clone(), theme).mix(theme.grey(0.22), 0.4)
                });
                painter.fill(rect, color.unwrap_or(theme.grey(0.22)));
                continue;
            }
            if self.selected.is_some()
                && node.subject.and_then(|it| it.function(&context.document.symbols)) == self.selected
            {
                painter.fill(rect, theme.text);
                rect = Rect::new(rect.left + 2, rect.top + 2, rect.right - 2, rect.bottom - 2);
            }
            painter.fill(rect, self.color(found, node, context));
            if rect.width() >= LEAST_LABELLED_WIDTH {
                let name = node
                    .subject
                    .map_or("all".to_owned(), |it| text::short_name(&it.name(&context.document.symbols)));
                let name = match self.changes() {
                    Some(it) => changes::labelled(it, &tree, found.nodes.start, &name),
                    None => name,
                };
                let name = painter.fit(&name, Font::SMALL, rect.width() - 7);
                painter.text(
                    &name,
                    (rect.left + 4, (rect.top + rect.bottom) / 2),
                    Align::Left,
                    Font::SMALL,
                    theme.text,
                );
            }
        }
    }
}
