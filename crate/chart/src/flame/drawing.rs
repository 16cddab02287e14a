//! Paints and labels the boxes.

use query::{Subject, TreeNode};
use report::{Label, RowName, text};

use super::layout::Box;
use super::{FlameChart, PALENESS, changes};
use crate::{Context, Painter, Rgb};

impl FlameChart {
    fn color(&self, found: &Box, node: &TreeNode, context: &Context) -> Rgb {
        let theme = context.theme;
        let function = node.subject.and_then(|subject| subject.function(&context.document.symbols));
        let matches = self.matches.as_ref();
        let is_match = matches.map(|it| function.is_some_and(|function| it.is_match[function.index()]));
        let paleness = if node.is_estimated { 0.65 } else { PALENESS };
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
        let (tree, theme, symbols) = (self.tree.borrow(), context.theme, &context.document.symbols);
        let root = if self.has_skipped() { "all, below the start-up frames" } else { "all" };
        let name_of = |subject: Subject| match RowName::of(subject, self.analysis(), symbols) {
            RowName::Inlined(at) => Label::inlined(at, symbols).short,
            _ => text::short_name(&subject.name(symbols)),
        };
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
            if self.selected.is_some() && node.subject.and_then(|it| it.function(symbols)) == self.selected {
                painter.fill(rect, theme.text);
                rect = rect.inset(2);
            }
            painter.fill(rect, self.color(found, node, context));
            painter.box_name(rect, theme.text, || {
                let name = node.subject.map_or(root.to_owned(), name_of);
                match self.changes() {
                    Some(it) => changes::labelled(it, &tree, found.nodes.start, &name),
                    None => name,
                }
            });
        }
    }
}
