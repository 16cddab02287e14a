//! The flame graph, root at the top, under a minimap. Boxes too narrow to see are merged.

mod layout;

use std::cell::RefCell;
use std::rc::Rc;

use layout::{Box, boxes};
use proflens_core::model::FunctionId;
use proflens_core::query::{Analysis, DEEPEST_ESTIMATE, Tree, TreeNode};
use proflens_core::report::{ESTIMATE_NOTE, Label, total_phrase};
use proflens_core::text;

use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Point, Rect, Rgb, TipLine};

const ROW_HEIGHT: i32 = 19;
const MINIMAP_HEIGHT: i32 = 40;
/// A lower chart needs all of its height for the boxes.
const LEAST_HEIGHT_WITH_MINIMAP: i32 = 300;
const LEAST_LABELLED_WIDTH: i32 = 28;
/// A chart that grows to fit its stacks stops here.
const MOST_FITTED_ROWS: u32 = 300;

/// What a search found.
pub struct Matches {
    /// For each function of the document.
    pub is_match: Vec<bool>,
    pub cost: i64,
}

pub struct FlameChart {
    analysis: Rc<Analysis>,
    tree: Rc<RefCell<Tree>>,
    /// The part in view, when the whole runs from 0 to 1.
    span: (f64, f64),
    /// How far it is scrolled down.
    pub scroll: u32,
    pub selected: Option<FunctionId>,
    pub matches: Option<Rc<Matches>>,
    plot: Rect,
    boxes: Vec<Box>,
}

impl FlameChart {
    pub fn new(analysis: Rc<Analysis>, tree: Rc<RefCell<Tree>>, span: Option<(f64, f64)>) -> Self {
        let span = span
            .map(|(from, to)| (from.max(0.0), to.min(1.0)))
            .filter(|(from, to)| from < to)
            .unwrap_or((0.0, 1.0));
        Self {
            analysis,
            tree,
            span,
            scroll: 0,
            selected: None,
            matches: None,
            plot: Rect::default(),
            boxes: Vec::new(),
        }
    }

    fn layout(&self, span: (f64, f64), width: i32, context: &Context) -> Vec<Box> {
        let mut tree = self.tree.borrow_mut();
        if tree.is_full() {
            *tree = Tree::new(&self.analysis, tree.shape);
        }
        boxes(&mut tree, &self.analysis, &context.document.symbols, span, width)
    }

    fn rect(&self, found: &Box) -> Rect {
        let top = self.plot.top + found.depth as i32 * ROW_HEIGHT - self.scroll as i32;
        Rect::new(found.left, top, found.right, top + ROW_HEIGHT)
    }

    fn color(&self, node: &TreeNode, context: &Context) -> Rgb {
        let theme = context.theme;
        let Some(subject) = node.subject else { return theme.grey(0.2) };
        let function = subject.function(&context.document.symbols);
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
        match is_match {
            Some(false) => theme.grey(0.13),
            _ => context.color(subject).mix(theme.background, paleness),
        }
    }

    fn draw_boxes(&self, painter: &Painter, context: &Context) {
        let (tree, theme) = (self.tree.borrow(), context.theme);
        for found in &self.boxes {
            let mut rect = self.rect(found);
            rect.bottom -= 1;
            rect.right -= i32::from(rect.width() > 3);
            let node = &tree.nodes[found.nodes.start];
            if found.is_merged {
                painter.fill(rect, theme.grey(0.22));
                continue;
            }
            if self.selected.is_some()
                && node.subject.and_then(|it| it.function(&context.document.symbols)) == self.selected
            {
                painter.fill(rect, theme.text);
                rect = Rect::new(rect.left + 2, rect.top + 2, rect.right - 2, rect.bottom - 2);
            }
            painter.fill(rect, self.color(node, context));
            if rect.width() >= LEAST_LABELLED_WIDTH {
                let name = node
                    .subject
                    .map_or("all".to_owned(), |it| text::short_name(&it.name(&context.document.symbols)));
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

    /// The outline of the whole graph, with the part in view marked.
    fn draw_minimap(&self, whole: &[Box], area: Rect, painter: &Painter, context: &Context) {
        let theme = context.theme;
        let mut depths = vec![0; area.width().max(0) as usize];
        // A box comes after those above it.
        for found in whole {
            depths[found.left as usize..found.right as usize].fill(found.depth as i32 + 1);
        }
        let deepest = depths.iter().copied().max().unwrap_or(0).max(1);
        let x = |share: f64| (share * f64::from(area.width())).round() as i32;
        let left = x(self.span.0).min(area.right - 3);
        let window = Rect { left, right: x(self.span.1).max(left + 3), ..area };
        let is_zoomed = self.span != (0.0, 1.0);
        painter.fill(area, theme.grey(0.06));
        painter.fill(
            window,
            if is_zoomed { theme.background.mix(theme.accent, 0.18) } else { theme.grey(0.06) },
        );
        let mut left = 0;
        for run in depths.chunk_by(|a, b| a == b) {
            let height = (i64::from(area.height()) * i64::from(run[0]) / i64::from(deepest)) as i32;
            painter.fill(Rect::new(left, 0, left + run.len() as i32, height), theme.grey(0.35));
            left += run.len() as i32;
        }
        if is_zoomed {
            let Rect { left, right, bottom, .. } = window;
            painter.line(
                &[(left, 0), (right - 1, 0), (right - 1, bottom - 1), (left, bottom - 1), (left, 0)],
                theme.accent,
                1,
            );
        }
    }

    fn note(&self, context: &Context) -> String {
        let tree = self.tree.borrow();
        let whole = total_phrase(context.document, &self.analysis);
        let mut note = match &self.matches {
            Some(matches) => {
                let share = text::percent(matches.cost, self.analysis.total).unwrap_or_default();
                format!("Matched: {}{share} of {whole}.", if tree.is_estimate { "≈ " } else { "" })
            }
            None => format!("Width is the share of {whole}."),
        };
        if tree.is_estimate {
            note = format!("{note} {ESTIMATE_NOTE} Such boxes are faded.");
        }
        if tree.is_full()
            || tree.is_estimate && self.boxes.iter().any(|found| found.depth >= DEEPEST_ESTIMATE)
        {
            note += " It is cut off at its size limit.";
        }
        note
    }
}

fn rows(boxes: &[Box]) -> u32 {
    boxes.iter().map(|found| found.depth + 1).max().unwrap_or(1)
}

impl Chart for FlameChart {
    fn whole_height(&self, width: u32, _: u32, context: &Context) -> u32 {
        let rows =
            rows(&self.layout(self.span, width as i32, context)).min(MOST_FITTED_ROWS) * ROW_HEIGHT as u32;
        if rows < LEAST_HEIGHT_WITH_MINIMAP as u32 { rows } else { rows + MINIMAP_HEIGHT as u32 + 6 }
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let bounds = painter.bounds();
        let minimap = (bounds.height() >= LEAST_HEIGHT_WITH_MINIMAP)
            .then_some(Rect { bottom: MINIMAP_HEIGHT, ..bounds });
        self.plot = Rect { top: minimap.map_or(0, |area| area.bottom + 6), ..bounds };
        let whole = self.layout((0.0, 1.0), bounds.width(), context);
        let mut shown = if self.span == (0.0, 1.0) {
            whole.clone()
        } else {
            self.layout(self.span, bounds.width(), context)
        };
        let content_height = self.plot.top as u32 + rows(&shown) * ROW_HEIGHT as u32;
        self.scroll = self.scroll.min(content_height.saturating_sub(bounds.height() as u32));
        shown.retain(|found| self.rect(found).bottom > self.plot.top && self.rect(found).top < bounds.bottom);
        self.boxes = shown;
        self.draw_boxes(painter, context);
        if let Some(area) = minimap {
            painter.fill(Rect { bottom: self.plot.top, ..bounds }, context.theme.background);
            self.draw_minimap(&whole, area, painter, context);
        }
        let tree = self.tree.borrow();
        let kind = if tree.shape.is_inverted { "Inverted flame graph" } else { "Flame graph" };
        let title = format!("{kind}{}", if tree.is_estimate { " (estimate)" } else { "" });
        Drawn {
            description: format!(
                "{title}, {} levels deep. The call tree view has the same data as a table.",
                rows(&whole) - 1
            ),
            note: self.note(context),
            title,
            plot: self.plot,
            span: Some(self.span),
            whole: Some((0.0, 1.0)),
            content_height: Some(content_height),
            minimap,
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        let found =
            self.boxes.iter().find(|found| self.plot.contains(point) && self.rect(found).contains(point))?;
        let tree = self.tree.borrow();
        let nodes = tree.nodes.get(found.nodes.clone())?;
        let cost = |name: &str, value: i64| {
            let share = text::percent(value, self.analysis.total).unwrap_or_default();
            let mark = if nodes.iter().any(|node| node.split_at.is_some()) { "≈ " } else { "" };
            TipLine::new(
                name,
                format!("{mark}{} ({share} of the total)", text::exact(value, self.analysis.measure)),
            )
        };
        let mut lines =
            vec![cost("On this path", proflens_core::query::sum(nodes.iter().map(|node| node.cost)))];
        let label = match (nodes[0].subject, found.is_merged) {
            (_, true) if nodes.len() > 1 => {
                Label::plain(&format!("{} narrow boxes", text::grouped(nodes.len() as i64)))
            }
            (None, _) => Label::plain("all"),
            (Some(subject), _) => {
                lines.extend((!tree.shape.is_inverted).then(|| cost("Self", nodes[0].own)));
                lines.extend(nodes[0].calls.map(|calls| TipLine::new("Calls", text::grouped(calls))));
                context.label(subject)
            }
        };
        let rect = self.rect(found);
        let hint = match nodes[0].split_at {
            Some(split) => format!(
                "This path may never have run: the file does not say which calls of {} led here.",
                context.label(split).short
            ),
            None => "Double-click to zoom in. Drag to pan; Ctrl and the wheel zoom.".to_owned(),
        };
        Some(Hit {
            rect: Rect { top: rect.top.max(self.plot.top), ..rect },
            label,
            lines,
            hint,
            span: Some((nodes[0].span.start, nodes[nodes.len() - 1].span.end)),
            ..Hit::default()
        })
    }
}
