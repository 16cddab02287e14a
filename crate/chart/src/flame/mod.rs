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
use query::{Analysis, DEEPEST_ESTIMATE, Tree, TreeNode, is_start_up};
use report::{ESTIMATE_NOTE, Label, text, total_phrase};

use crate::axis::zoomed;
use crate::{Chart, Context, Drawn, Hit, Painter, Point, Rect, TipLine};

const ROW_HEIGHT: i32 = 19;
const MINIMAP_HEIGHT: i32 = 40;
/// A lower chart needs all of its height for the boxes.
const LEAST_HEIGHT_WITH_MINIMAP: i32 = 300;
/// A chart that grows to fit its stacks stops here.
const MOST_FITTED_ROWS: u32 = 300;

/// How far a box's colour is towards the background, which keeps its name readable.
const PALENESS: f32 = 0.45;

/// What a search found.
pub struct Matches {
    /// For each function of the document.
    pub is_match: Vec<bool>,
    pub cost: i64,
    /// In a comparison.
    pub cost_before: i64,
}

pub enum Source {
    Single(Rc<Analysis>),
    /// For the differential flame graph, whose tree is the merged one.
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
    /// Leaves out the frames that only start the program and its threads.
    pub skips_start_up: bool,
    plot: Rect,
    boxes: Vec<Box>,
}

impl FlameChart {
    pub fn new(source: Source, tree: Rc<RefCell<Tree>>, span: Option<(f64, f64)>) -> Self {
        let (span, plot) = (zoomed(span, (0.0, 1.0)), Rect::default());
        let (scroll, selected, matches, skips_start_up, boxes) = Default::default();
        Self { source, tree, span, scroll, selected, matches, skips_start_up, plot, boxes }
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
        let symbols = &context.document.symbols;
        match self.changes() {
            Some(changes) => changes.renew_if_full(&mut tree),
            None if tree.is_full() => *tree = Tree::new(analysis, tree.shape),
            None => {}
        }
        let grow = |tree: &mut Tree, node| match self.changes() {
            Some(changes) => changes.children(tree, node),
            None => tree.children(node, analysis, symbols),
        };
        let is_listed = |node: &TreeNode| match self.changes() {
            Some(changes) => node.span.end - node.span.start >= changes.least_span(),
            None => node.cost.unsigned_abs() >= analysis.least_cost(),
        };
        let owners = context.owners.filter(|_| self.skips_start_up && !tree.shape.is_inverted);
        let is_skipped = |tree: &mut Tree, node: usize, follows_one| {
            let function = tree.nodes[node].subject.and_then(|subject| subject.function(symbols));
            let is_match =
                function.zip(self.matches.as_ref()).is_some_and(|(it, all)| all.is_match[it.index()]);
            let is_sought = is_match || function == self.selected;
            owners.is_some_and(|it| {
                !is_sought && is_start_up(tree, &grow, (node, follows_one), &it.owners, symbols)
            })
        };
        boxes(&mut tree, &grow, &is_listed, &is_skipped, span, width)
    }

    /// Whether start-up frames are left out above a box in view.
    fn has_skipped(&self) -> bool {
        let tree = self.tree.borrow();
        self.boxes.iter().any(|found| tree.nodes[found.nodes.start].depth > found.depth)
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
                let share = text::percent(matches.cost, self.analysis().whole).unwrap_or_default();
                format!("Matched: {}{share} of {whole}.", text::mark(tree.is_estimate))
            }
            None => format!("Width is the share of {whole}."),
        };
        if tree.is_estimate {
            note = format!("{note} {ESTIMATE_NOTE} Such boxes are faded.");
        }
        if tree.is_full()
            || tree.is_estimate
                && self.boxes.iter().any(|it| tree.nodes[it.nodes.start].depth >= DEEPEST_ESTIMATE)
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
        let mut subjects =
            whole.iter().filter(|it| !it.is_merged).filter_map(|it| tree.nodes[it.nodes.start].subject);
        Drawn {
            description: format!("{title}, {} levels deep. {table} as a table.", rows(&whole) - 1),
            note: self.note(context),
            title,
            plot: self.plot,
            span: Some(self.span),
            whole: Some((0.0, 1.0)),
            content_height: Some(content_height),
            cut_levels: (content_height.saturating_sub(self.scroll + bounds.height() as u32)
                / ROW_HEIGHT as u32) as usize,
            minimap,
            legend: match self.changes() {
                Some(_) => changes::key(context.theme),
                None => context.legend(&mut subjects, PALENESS),
            },
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        let found =
            self.boxes.iter().find(|found| self.plot.contains(point) && self.rect(found).contains(point))?;
        let tree = self.tree.borrow();
        let nodes = tree.nodes.get(found.nodes.clone())?;
        let mark = text::mark(nodes.iter().any(|node| node.is_estimated));
        let cost = |name: &str, value: i64| {
            let share = text::of_whole(value, self.analysis().whole, self.analysis().basis);
            let exact = text::exact(value, self.analysis().measure);
            TipLine::new(name, format!("{mark}{exact}{share}"))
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
                context.label_in(self.analysis(), subject)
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
            None if nodes[0].is_estimated => "This path has run, but its cost is an estimate.".to_owned(),
            None => "Double-click to zoom in. Drag to pan; Ctrl and the wheel zoom.".to_owned(),
        };
        let hit = Hit::new(Rect { top: rect.top.max(self.plot.top), ..rect }, label, lines, &hint);
        Some(Hit { span: Some((nodes[0].span.start, nodes[nodes.len() - 1].span.end)), ..hit })
    }
}
