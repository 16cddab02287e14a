//! The flame graph, root at the top, under a minimap. Boxes too narrow to see are merged.

mod changes;
mod drawing;
mod layout;
mod minimap;

use std::cell::RefCell;
use std::rc::Rc;

use layout::{Box, boxes};
use model::FunctionId;
use query::compare::ChangeTree;
use query::{Analysis, DEEPEST_ESTIMATE, Tree, TreeNode};
use report::{ESTIMATE_NOTE, Label, text, total_phrase};

use crate::axis::zoomed;
use crate::{Chart, Context, Drawn, Hit, Painter, Point, Rect, TipLine};

const ROW_HEIGHT: i32 = 19;
const MINIMAP_HEIGHT: i32 = 40;
/// A lower chart needs all of its height for the boxes.
const LEAST_HEIGHT_WITH_MINIMAP: i32 = 300;
/// A chart that grows to fit its stacks stops here.
const MOST_FITTED_ROWS: u32 = 300;

/// What a search found.
pub struct Matches {
    /// For each function of the document.
    pub is_match: Vec<bool>,
    pub cost: i64,
    /// In a comparison.
    pub cost_before: i64,
}

enum Source {
    Single(Rc<Analysis>),
    Changes(Rc<ChangeTree>),
}

pub struct FlameChart {
    source: Source,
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
        Self::of(Source::Single(analysis), tree, span)
    }

    /// The differential flame graph.
    pub fn of_changes(changes: Rc<ChangeTree>, span: Option<(f64, f64)>) -> Self {
        let tree = changes.merged.clone();
        Self::of(Source::Changes(changes), tree, span)
    }

    fn of(source: Source, tree: Rc<RefCell<Tree>>, span: Option<(f64, f64)>) -> Self {
        let (span, plot) = (zoomed(span, (0.0, 1.0)), Rect::default());
        Self { source, tree, span, scroll: 0, selected: None, matches: None, plot, boxes: Vec::new() }
    }

    fn changes(&self) -> Option<&ChangeTree> {
        match &self.source {
            Source::Changes(changes) => Some(changes),
            _ => None,
        }
    }

    /// In a comparison, that of the run after.
    fn analysis(&self) -> &Analysis {
        match &self.source {
            Source::Single(analysis) => analysis,
            Source::Changes(changes) => &changes.comparison.sides[1],
        }
    }

    fn layout(&self, span: (f64, f64), width: i32, context: &Context) -> Vec<Box> {
        let (mut tree, analysis) = (self.tree.borrow_mut(), self.analysis());
        if let Some(changes) = self.changes() {
            changes.renew_if_full(&mut tree);
            let is_listed = |node: &TreeNode| node.span.end - node.span.start >= changes.least_span();
            return boxes(&mut tree, &|tree, node| changes.children(tree, node), &is_listed, span, width);
        }
        if tree.is_full() {
            *tree = Tree::new(analysis, tree.shape);
        }
        let grow = |tree: &mut Tree, node| tree.children(node, analysis, &context.document.symbols);
        boxes(&mut tree, &grow, &|node| node.cost.unsigned_abs() >= analysis.least_cost(), span, width)
    }

    fn rect(&self, found: &Box) -> Rect {
        let top = self.plot.top + found.depth as i32 * ROW_HEIGHT - self.scroll as i32;
        Rect::new(found.left, top, found.right, top + ROW_HEIGHT)
    }

    fn note(&self, context: &Context) -> String {
        let tree = self.tree.borrow();
        if let Some(it) = self.changes() {
            return changes::note(it, &tree, self.matches.as_deref());
        }
        let whole = total_phrase(context.document, self.analysis());
        let mut note = match &self.matches {
            Some(matches) => {
                let share = text::percent(matches.cost, self.analysis().total).unwrap_or_default();
                format!("Matched: {}{share} of {whole}.", text::mark(tree.is_estimate))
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
        let is_zoomed = self.span != (0.0, 1.0);
        let mut shown =
            if is_zoomed { self.layout(self.span, bounds.width(), context) } else { whole.clone() };
        let content_height = self.plot.top as u32 + rows(&shown) * ROW_HEIGHT as u32;
        self.scroll = self.scroll.min(content_height.saturating_sub(bounds.height() as u32));
        shown.retain(|found| self.rect(found).bottom > self.plot.top && self.rect(found).top < bounds.bottom);
        self.boxes = shown;
        self.draw_boxes(painter, context);
        if let Some(area) = minimap {
            painter.fill(Rect { bottom: self.plot.top, ..bounds }, context.theme.background);
            minimap::draw(&whole, self.span, area, painter, context);
        }
        let tree = self.tree.borrow();
        let kind = match (self.changes().is_some(), tree.shape.is_inverted) {
            (false, false) => "Flame graph",
            (false, true) => "Inverted flame graph",
            (true, false) => "Differential flame graph",
            (true, true) => "Inverted differential flame graph",
        };
        let table = match self.source {
            Source::Changes(_) => "The callers view has the changes",
            Source::Single(_) => "The call tree view has the same data",
        };
        let title = format!("{kind}{}", if tree.is_estimate { " (estimate)" } else { "" });
        Drawn {
            description: format!("{title}, {} levels deep. {table} as a table.", rows(&whole) - 1),
            note: self.note(context),
            title,
            plot: self.plot,
            span: Some(self.span),
            whole: Some((0.0, 1.0)),
            content_height: Some(content_height),
            minimap,
            legend: self.changes().map(|_| changes::key(context.theme)).unwrap_or_default(),
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        let found =
            self.boxes.iter().find(|found| self.plot.contains(point) && self.rect(found).contains(point))?;
        let tree = self.tree.borrow();
        let nodes = tree.nodes.get(found.nodes.clone())?;
        let mark = text::mark(nodes.iter().any(|node| node.split_at.is_some()));
        let cost = |name: &str, value: i64| {
            let share = text::percent(value, self.analysis().total).unwrap_or_default();
            let exact = text::exact(value, self.analysis().measure);
            TipLine::new(name, format!("{mark}{exact} ({share} of the total)"))
        };
        let mut lines = vec![cost("On this path", model::sum(nodes.iter().map(|node| node.cost)))];
        let label = match (nodes[0].subject, found.is_merged) {
            (_, true) if nodes.len() > 1 => {
                Label::plain(&format!("{} narrow boxes", text::grouped(nodes.len() as i64)))
            }
            (None, _) => Label::plain("all"),
            (Some(subject), _) => {
                lines.extend((!tree.shape.is_inverted).then(|| cost("Self", nodes[0].self_cost)));
                lines.extend(nodes[0].calls.map(|calls| TipLine::new("Calls", text::grouped(calls))));
                context.label(subject)
            }
        };
        if let Some(it) = self.changes() {
            lines = changes::lines(it, &tree, found.nodes.clone(), mark);
        }
        let rect = self.rect(found);
        let hint = match nodes[0].split_at {
            Some(split) => format!(
                "This path may never have run: the file does not say which calls of {} led here.",
                context.label(split).short
            ),
            None => "Double-click to zoom in. Drag to pan; Ctrl and the wheel zoom.".to_owned(),
        };
        let hit = Hit::new(Rect { top: rect.top.max(self.plot.top), ..rect }, label, lines, &hint);
        Some(Hit { span: Some((nodes[0].span.start, nodes[nodes.len() - 1].span.end)), ..hit })
    }
}
