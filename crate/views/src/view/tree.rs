//! The call tree, and what it shares with the flame graph and the heap's tree.

use query::{Scope, TreeShape};
use report::Expansion;

use super::View;
use crate::parts::{Context, Control, Layout, Panel, Request, TablePanel, choice};

pub const VIEW: View = View::new("tree", "Call tree", |_, section| query::has_calls(section), layout);

fn layout(context: &Context) -> Layout {
    let hot_path = context.button("Expand the hot path", |state| {
        let opened = state.expansion.take().unwrap_or_default().opened;
        state.expansion = Some(Expansion { opened, closed: Vec::new(), hot: vec![0] });
    });
    [call_tree(context).with(controls(context)).with([Some(hot_path)])].into()
}

pub fn scope_and_shape(context: &Context) -> (Scope, TreeShape) {
    let apart = context.state.apart == Some(true) && !context.overview.threads.is_empty();
    let shape = TreeShape { is_inverted: context.state.inverted == Some(true), is_by_line: false };
    (Scope { apart, ..context.scope.clone() }, shape)
}

pub fn call_tree(context: &Context) -> Panel {
    let (_, shape) = scope_and_shape(context);
    let heading = if context.overview.has_stacks { "Call tree" } else { "Call tree (estimate)" };
    let name = if shape.is_inverted { "bottomUp" } else { "topDown" };
    panel(name, context, shape, TablePanel::titled(heading))
}

pub fn panel(name: &'static str, context: &Context, shape: TreeShape, table: TablePanel) -> Panel {
    let (scope, _) = scope_and_shape(context);
    // Opening a node must not scroll the table.
    let listing = format!("{scope:?} {shape:?}");
    let expansion = context.state.expansion.clone().unwrap_or_default();
    let request = Request::new(name, (scope, shape, expansion), |session, (scope, shape, expansion)| {
        let (analysis, tree) = (session.analysis(scope)?, session.tree(scope, *shape)?);
        Ok(report::tree_table(&session.document, &analysis, &mut tree.borrow_mut(), expansion))
    });
    Panel::table(request, TablePanel { listing, ..table })
}

pub fn controls(context: &Context) -> [Option<Control>; 3] {
    let apart = context.checkbox("Threads apart", context.state.apart == Some(true), |state, on| {
        (state.apart, state.span, state.expansion) = (on.then_some(true), None, None);
    });
    let directions = vec![choice("", "Top-down"), choice("inverted", "Bottom-up")];
    let chosen = (context.state.inverted == Some(true)).then_some("inverted");
    let direction = context.picker("Direction", directions, chosen, |state, value| {
        (state.inverted, state.span, state.expansion) = ((!value.is_empty()).then_some(true), None, None);
    });
    [context.snapshot_picker(), (context.overview.threads.len() > 1).then_some(apart), Some(direction)]
}
