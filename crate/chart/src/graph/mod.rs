//! The call graph around one function: callers above, callees below.

mod layers;

use std::rc::Rc;

use layers::{Layers, layers};
use model::{Symbols, Unit, order};
use query::{Analysis, CostGraph, GraphEdge, Neighbourhood, Subject, neighbourhood};
use report::{Label, text, total_phrase};

use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Point, Rect, TipLine};

const BOX_HEIGHT: i32 = 38;
const LEAST_BOX_WIDTH: i32 = 110;
/// Around the texts in a box.
const BOX_PADDING: i32 = 20;
const ROW_PITCHES: (i32, i32) = (76, 104);
/// Above the first row, for the label of a loop, and below the last.
const MARGINS: (i32, i32) = (20, 8);
const GAP: i32 = 14;
const BEND_WIDTH: i32 = 14;
const MOST_NODES: usize = 20;
const DEFAULT_SHARE: f64 = 0.01;

pub struct GraphChart {
    analysis: Rc<Analysis>,
    part: Neighbourhood,
    layers: Layers,
    boxes: Vec<Rect>,
    /// Each edge's label, with the edge.
    labels: Vec<(Rect, usize)>,
}

impl GraphChart {
    /// `centre` indexes the analysis' graph. Nodes are dropped until every row fits in `width`.
    pub fn new(analysis: Rc<Analysis>, symbols: &Symbols, centre: usize, width: u32) -> Self {
        let (graph, flows) = (analysis.graph(symbols), analysis.flows(symbols));
        let mut most_nodes = MOST_NODES;
        loop {
            let mut part = neighbourhood(graph, flows, centre, least_share(&analysis), most_nodes);
            order::sort_by(&mut part.edges, |&a, &b| {
                order::by_magnitude(graph.edges[a].cost, graph.edges[b].cost)
            });
            let local = |node: u32| part.nodes.iter().position(|&shown| shown == node as usize).unwrap_or(0);
            let ends = |&edge: &usize| (local(graph.edges[edge].caller), local(graph.edges[edge].callee));
            let edges: Vec<_> = part.edges.iter().map(ends).collect();
            let layers = layers(part.nodes.len(), &edges);
            let fits = layers
                .rows
                .iter()
                .all(|row| box_width(row, part.nodes.len(), width as i32) >= LEAST_BOX_WIDTH);
            if fits || part.nodes.len() <= 2 {
                return Self { analysis, part, layers, boxes: Vec::new(), labels: Vec::new() };
            }
            most_nodes = part.nodes.len() - 1;
        }
    }

    /// `wanted` has the width of each node's texts. Gives the number of rows that a cropped picture has no room for.
    /// Their boxes stay empty.
    fn place(&mut self, wanted: &[i32], bounds: Rect) -> usize {
        let (count, rows) = (self.part.nodes.len(), self.layers.rows.len() as i32);
        let mut widths = vec![f64::from(BEND_WIDTH); self.layers.neighbours.len()];
        for row in &self.layers.rows {
            // What a short name leaves of its share goes to the longer ones.
            let mut nodes: Vec<_> = row.iter().copied().filter(|&vertex| vertex < count).collect();
            order::sort_by(&mut nodes, |&a, &b| wanted[a].cmp(&wanted[b]));
            let mut room = box_width(row, count, bounds.width()) * nodes.len() as i32;
            for (left, &node) in (1..=nodes.len() as i32).rev().zip(&nodes) {
                let width = (wanted[node] + BOX_PADDING).max(LEAST_BOX_WIDTH).min(room / left);
                widths[node] = f64::from(width + GAP);
                room -= width;
            }
        }
        let middles = self.layers.spread(&widths, bounds.width().into());
        let room = (bounds.height() - BOX_HEIGHT - MARGINS.0 - MARGINS.1).max(0);
        let pitch = (room / (rows - 1).max(1)).clamp(ROW_PITCHES.0, ROW_PITCHES.1);
        let fitting = (room / pitch + 1).min(rows) as usize;
        let centre = self.layers.rows.iter().position(|row| row.contains(&0)).unwrap_or(0);
        let shown =
            &self.layers.rows[centre.saturating_sub(fitting / 2).min(rows as usize - fitting)..][..fitting];
        self.boxes = vec![Rect::default(); widths.len()];
        for (row, top) in shown.iter().zip((MARGINS.0..).step_by(pitch as usize)) {
            for &vertex in row {
                let (middle, half) = (middles[vertex] as i32, (widths[vertex] as i32 - GAP) / 2);
                self.boxes[vertex] = Rect::new(middle - half, top, middle + half, top + BOX_HEIGHT);
            }
        }
        rows as usize - fitting
    }

    /// From the caller to the callee. Edges fan out along a box, so that their heads stay apart.
    fn curve(&self, route: &[usize], edge: &GraphEdge) -> Vec<Point> {
        let first = self.boxes[route[0]];
        if route.len() == 1 {
            let (x, y) = (first.right, first.top);
            let steps = [(-22, 0), (-21, -7), (-2, -8), (5, -1), (6, 12), (0, 14)];
            return steps.map(|(dx, dy)| (x + dx, y + dy)).into();
        }
        let middle = |rect: Rect| rect.middle().0;
        let anchor = |rect: Rect, other: Rect| {
            middle(rect) + ((middle(other) - middle(rect)) / 5).clamp(-rect.width() / 3, rect.width() / 3)
        };
        let is_upwards = self.part.nodes[route[0]] != edge.caller as usize;
        let shift = if is_upwards { 18 } else { 0 };
        let mut points = Vec::new();
        for pair in route.windows(2) {
            let (upper, lower) = (self.boxes[pair[0]], self.boxes[pair[1]]);
            let shifted = |rect: Rect, other| anchor(rect, other) + shift.min(rect.width() / 6);
            let (from, to) = (shifted(upper, lower), shifted(lower, upper));
            points.extend([(from, upper.bottom), (to, lower.top)]);
        }
        points = rounded(&rounded(&points));
        if is_upwards {
            points.reverse();
        }
        points
    }

    fn draw_edges(&mut self, graph: &CostGraph, painter: &Painter, context: &Context) {
        let theme = context.theme;
        let whole = graph.nodes[self.part.nodes[0]].inclusive.unsigned_abs().max(1) as f64;
        let mut captions = Vec::new();
        for (route, &index) in self.layers.routes.iter().zip(&self.part.edges) {
            if route.iter().any(|&vertex| self.boxes[vertex].height() == 0) {
                continue;
            }
            let edge = &graph.edges[index];
            let share = (edge.cost.unsigned_abs() as f64 / whole).min(1.0);
            let (points, color) = (self.curve(route, edge), theme.grey(0.5 + share as f32 * 0.4));
            let (tip, before) = (points[points.len() - 1], points[points.len() - 2]);

            let (dx, dy) = (f64::from(tip.0 - before.0), f64::from(tip.1 - before.1));
            let length = (dx * dx + dy * dy).sqrt().max(1.0);
            let corner = |side: f64| {
                let (x, y) = ((8.0 * dx + side * dy) / length, (8.0 * dy - side * dx) / length);
                (tip.0 - x as i32, tip.1 - y as i32)
            };
            let shaft: Vec<_> = points[..points.len() - 1].iter().copied().chain([corner(0.0)]).collect();
            painter.line(&shaft, color, 1 + (share * 2.5) as u32);
            painter.polygon(&[tip, corner(4.5), corner(-4.5)], color);

            let caption = match edge.calls {
                Some(calls) => format!("{}×", text::grouped(calls)),
                None if route.len() == 1 => "recursive".to_owned(),
                None => text::readable(edge.cost, self.analysis.measure),
            };
            let half = painter.width(&caption, Font::SMALL) / 2 + 2;
            let at = match route.len() {
                1 => (points[1].0 - half, points[1].1 - 2),
                2 => ((tip.0 + points[0].0) / 2, (tip.1 + points[0].1) / 2),
                _ => points[points.len() / 2],
            };
            let rect = Rect::new(at.0 - half, at.1 - 7, at.0 + half, at.1 + 7);
            let is_apart = |other: &Rect| {
                other.right < rect.left
                    || other.left > rect.right
                    || other.bottom < rect.top
                    || other.top > rect.bottom
            };
            // A number that is partly covered would read as another.
            let mut taken =
                self.labels.iter().map(|label| &label.0).chain(&self.boxes[..self.part.nodes.len()]);
            if rect.left >= 0 && rect.right <= painter.bounds().right && taken.all(is_apart) {
                self.labels.push((rect, index));
                captions.push((caption, at));
            }
        }
        for ((rect, _), (caption, at)) in self.labels.iter().zip(captions) {
            painter.fill(*rect, theme.background);
            painter.text(&caption, at, Align::Center, Font::SMALL, theme.muted);
        }
    }

    /// The name and the shares in the box at this place of the part.
    fn texts(&self, index: usize, graph: &CostGraph, context: &Context) -> [(String, Font); 2] {
        let node = &graph.nodes[self.part.nodes[index]];
        let share = |cost| text::percent(cost, self.analysis.whole).unwrap_or_default();
        let (mark, cycle) = (text::mark(node.is_approximate), node.cycle.map_or("", |_| " · cycle"));
        let shares = format!("{mark}{} · self {}{cycle}", share(node.inclusive), share(node.self_cost));
        let font = if index == 0 { Font::BOLD } else { Font::NORMAL };
        [
            (context.label_in(&self.analysis, Subject::Function(node.function)).short, font),
            (shares, Font::SMALL),
        ]
    }

    fn draw_nodes(&self, graph: &CostGraph, painter: &Painter, context: &Context) {
        let theme = context.theme;
        for (index, (&node, &rect)) in self.part.nodes.iter().zip(&self.boxes).enumerate() {
            if rect.height() == 0 {
                continue;
            }
            let subject = Subject::Function(graph.nodes[node].function);
            let (border, inset) = if index == 0 { (theme.text, 2) } else { (theme.grey(0.35), 1) };
            let inner = rect.inset(inset);
            painter.fill(rect, border);
            painter.fill(inner, context.color(subject).mix(theme.background, 0.82));
            painter.fill(Rect { right: inner.left + 4, ..inner }, context.color(subject));
            let (left, room) = (rect.left + 11, rect.width() - 16);
            let [(name, font), (shares, small)] = self.texts(index, graph, context);
            painter.fitted_text(&name, (left, rect.top + 12), room, font, theme.text);
            painter.fitted_text(&shares, (left, rect.top + 27), room, small, theme.muted);
        }
    }
}

/// Cuts the corners of a line, after Chaikin.
fn rounded(points: &[Point]) -> Vec<Point> {
    let near = |a: Point, b: Point| ((3 * a.0 + b.0 + 2) / 4, (3 * a.1 + b.1 + 2) / 4);
    let cuts = points.windows(2).flat_map(|pair| [near(pair[0], pair[1]), near(pair[1], pair[0])]);
    let inner = cuts.skip(1).take((2 * points.len()).saturating_sub(4));
    points.first().copied().into_iter().chain(inner).chain(points.last().copied()).collect()
}

fn least_share(analysis: &Analysis) -> f64 {
    Some(analysis.scope.filter.minimum / 100.0).filter(|&share| share > 0.0).unwrap_or(DEFAULT_SHARE)
}

fn box_width(row: &[usize], node_count: usize, room: i32) -> i32 {
    let nodes = row.iter().filter(|&&vertex| vertex < node_count).count() as i32;
    ((room - (row.len() as i32 - nodes) * BEND_WIDTH) / nodes.max(1) - GAP).max(0)
}

impl Chart for GraphChart {
    fn height(&self, offered: u32) -> u32 {
        let last_top = MARGINS.0 + (self.layers.rows.len() as i32 - 1) * ROW_PITCHES.0;
        offered.max((last_top + BOX_HEIGHT + MARGINS.1) as u32)
    }

    fn whole_height(&self, _: u32, offered: u32, _: &Context) -> u32 {
        let last_top = MARGINS.0 + (self.layers.rows.len() as i32 - 1) * ROW_PITCHES.1;
        self.height(offered).min((last_top + BOX_HEIGHT + MARGINS.1) as u32)
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let analysis = self.analysis.clone();
        let graph = analysis.graph(&context.document.symbols);
        let wanted = |index| {
            let [name, shares] =
                self.texts(index, graph, context).map(|(text, font)| painter.width(&text, font));
            name.max(shares)
        };
        let cut_levels =
            self.place(&(0..self.part.nodes.len()).map(wanted).collect::<Vec<_>>(), painter.bounds());
        let mut subjects = self.part.nodes.iter().map(|&node| Subject::Function(graph.nodes[node].function));
        let legend = context.legend(&mut subjects, 0.0);
        self.labels.clear();
        self.draw_edges(graph, painter, context);
        self.draw_nodes(graph, painter, context);
        let name = context
            .label_in(&self.analysis, Subject::Function(graph.nodes[self.part.nodes[0]].function))
            .short;
        let pruned = match self.part.pruned {
            0 => String::new(),
            1 => " One smaller direct call is left out; the callers view lists it.".to_owned(),
            count => format!(
                " {} smaller direct calls are left out; the callers view lists them.",
                text::grouped(count as i64)
            ),
        };
        Drawn {
            title: format!("Calls around {name}"),
            note: format!(
                "Boxes give inclusive and self cost as shares of {}. It follows the calls with at least {} of this function's cost.{pruned}",
                total_phrase(context.document, &analysis),
                text::percent((least_share(&analysis) * 1e6).round() as i64, 1_000_000).unwrap_or_default()
            ),
            description: format!(
                "Call graph of {} functions around {name}. The callers view has the same data as tables.",
                self.part.nodes.len()
            ),
            cut_levels,
            legend,
            plot: painter.bounds(),
            focus: Some(self.boxes[0]),
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        let graph = self.analysis.graph(&context.document.symbols);
        let label =
            |node: usize| context.label_in(&self.analysis, Subject::Function(graph.nodes[node].function));
        let cost = |name, value, is_approximate| {
            let exact = text::exact(value, self.analysis.measure);
            TipLine::new(name, format!("{}{exact}", text::mark(is_approximate)))
        };
        let calls = |calls: Option<i64>| {
            calls.map(|calls| TipLine::new("Calls", text::readable(calls, Unit::Calls.into())))
        };
        if let Some((&index, &rect)) =
            self.part.nodes.iter().zip(&self.boxes).find(|(_, rect)| rect.contains(point))
        {
            let node = &graph.nodes[index];
            let mut lines = vec![cost("Inclusive", node.inclusive, node.is_approximate)];
            lines.push(cost("Self", node.self_cost, node.is_estimated));
            lines.extend(calls(node.calls));
            return Some(Hit::new(rect, label(index), lines, "Click to put it in the centre."));
        }
        let &(rect, index) = self.labels.iter().find(|(rect, _)| rect.contains(point))?;
        let edge = &graph.edges[index];
        let title = format!("{} → {}", label(edge.caller as usize).short, label(edge.callee as usize).short);
        let lines =
            [cost("Cost", edge.cost, edge.is_approximate)].into_iter().chain(calls(edge.calls)).collect();
        Some(Hit::new(rect, Label::plain(&title), lines, ""))
    }
}
