//! The colours and texts of the differential flame graph.

use std::ops::Range;

use query::Tree;
use query::compare::{ChangeTree, Status};
use report::ESTIMATE_NOTE;
use report::tables::compare::caption;
use report::text::{ChangeText, mark};

use super::Matches;
use crate::changes::{change_color, tip_lines};
use crate::{LegendItem, Rgb, Theme, TipLine};

/// `strength` runs from 0 to 1. Labels stay readable on the strongest.
fn shade(delta: i64, strength: f32, theme: &Theme) -> Rgb {
    theme.grey(0.12).mix(change_color(delta, theme), 0.66 * strength)
}

pub fn color(changes: &ChangeTree, tree: &Tree, nodes: Range<usize>, theme: &Theme) -> Rgb {
    let change = changes.measured_change(tree, nodes);
    let larger = change.before.unsigned_abs().max(change.after.unsigned_abs()).max(1);
    // The square root keeps a change of a few percent visible.
    let strength = (change.delta().unsigned_abs() as f32 / larger as f32).min(1.0).sqrt();
    shade(change.delta(), strength, theme)
}

/// Says in a label what its colour says, and whether the path is an estimate.
pub fn labelled(changes: &ChangeTree, tree: &Tree, node: usize, name: &str) -> String {
    let status = match changes.status(tree, node) {
        Status::New => "+ ",
        Status::Gone => "− ",
        Status::Both => "",
    };
    [mark(tree.nodes[node].is_estimated), status, name].concat()
}

pub fn key(theme: &Theme) -> Vec<LegendItem> {
    let steps =
        [("− gone", -1, 1.0), ("less", -1, 0.5), ("the same", 0, 0.0), ("more", 1, 0.5), ("+ new", 1, 1.0)];
    steps.map(|(name, delta, strength)| LegendItem::plain(name, shade(delta, strength, theme))).into()
}

pub fn note(changes: &ChangeTree, tree: &Tree, matches: Option<&Matches>) -> String {
    let comparison = &changes.comparison;
    let mut note = match matches {
        Some(matches) => {
            let change = comparison.change([matches.cost_before, matches.cost]);
            format!("Matched: {}{}.", mark(tree.is_estimate), change.phrase(comparison.measure))
        }
        None => {
            format!("Width is both runs' cost together, so what is gone shows too. {}", caption(comparison))
        }
    };
    if tree.is_estimate {
        note = format!(
            "{note} {ESTIMATE_NOTE} Such boxes are marked ≈, and coloured by their function's change on all paths."
        );
    }
    note
}

pub fn lines(changes: &ChangeTree, tree: &Tree, nodes: Range<usize>, mark: &str) -> Vec<TipLine> {
    let measure = changes.comparison.measure;
    let mut lines = tip_lines(changes.change(nodes.clone(), |node| node.cost), measure, mark);
    if !tree.shape.is_inverted && nodes.start > 0 {
        let self_cost = changes.change(nodes.clone(), |node| node.self_cost);
        lines.push(TipLine::new("Self", format!("{mark}{}", self_cost.phrase(measure))));
    }
    if !mark.is_empty() {
        lines.push(TipLine::new("On all paths", changes.measured_change(tree, nodes).phrase(measure)));
    }
    lines
}
