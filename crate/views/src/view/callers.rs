//! The callers and callees of one function, beside all functions.

use query::Grouping;
use report::tables::compare;
use report::{FunctionKey, Side, Table};

use super::top::{self, Costs};
use crate::parts::{Context, Control, Layout, Panel, Question, TablePanel, View};
use crate::state::ViewState;

pub const VIEW: View = View {
    centres: true,
    for_selection: |context, is_shown| {
        (!is_shown).then(|| context.button("Show callers", |state| state.view = Some("callers".into())))
    },
    ..View::new("callers", "Callers", |_, section| query::has_calls(section), layout).comparing()
};

/// There is always a function in the centre, so a pick never clears the selection.
pub fn centre(state: &mut ViewState, function: Option<FunctionKey>) {
    if function.is_some() {
        (state.selected, state.line) = (function, None);
    }
}

fn layout(context: &Context) -> Layout {
    let panels = [
        Panel::table(calls(context, Side::Callers), panel(Side::Callers)),
        Panel::table(calls(context, Side::Callees), panel(Side::Callees)),
        Costs::new(context, Grouping::Function)
            .panel("Functions")
            .with([context.snapshot_picker(), Some(Control::Search)]),
    ];
    let panels = panels.map(|panel| panel.on_row(context, |state, row| centre(state, row.function)));
    Layout { toolbar: top::quantity_picker(context), ..panels.into() }
}

pub fn name(side: Side) -> &'static str {
    if side == Side::Callers { "callers" } else { "callees" }
}

pub fn panel(side: Side) -> TablePanel {
    match side {
        Side::Callers => TablePanel::titled("Callers").or_else("No caller was recorded."),
        Side::Callees => TablePanel::titled("Callees").or_else("It calls nothing."),
    }
}

pub fn calls(context: &Context, side: Side) -> Question<Table> {
    let asked = (context.selection(), context.against(), side);
    Question::new(name(side), asked, |session, ((scope, selected), against, side)| {
        let Some(against) = *against else {
            let (analysis, node) = (session.analysis(scope)?, session.centre(scope, selected).ok());
            let table =
                node.map(|node| report::calls_table(&analysis, &session.document.symbols, node, *side, &[]));
            return Ok(table.unwrap_or_default());
        };
        let (comparison, rows) = session.changes(scope, against, Grouping::Function)?;
        let selected = selected.as_ref().and_then(|key| comparison.pair.find(key));
        let mut named = rows.iter().filter(|row| !row.subject.is_other());
        let centre = selected.or_else(|| named.next()?.subject.function(comparison.symbols()));
        Ok(centre.map(|function| compare::calls_table(&comparison, function, *side)).unwrap_or_default())
    })
}
