//! DHAT's ranked stacks, and how the blocks of one were used.

use chart::EmptyChart;
use chart::accesses::AccessChart;
use report::tables::blocks;

use crate::parts::{Context, Control, Layout, Panel, Question, TablePanel, View, choice};

pub const VIEW: View = View::new("blocks", "Blocks", |_, section| section.blocks.is_some(), layout);

fn layout(context: &Context) -> Layout {
    let (scope, rankings) = (&context.scope, blocks::rankings(context.section));
    let state = context.state;
    // A ranking is about one metric, so the choice of another replaces it.
    let fits = |metric: &str| state.metric.is_none() || context.overview.metric == metric;
    let named = |id: &Option<String>| rankings.iter().find(|it| Some(it.0) == id.as_deref() && fits(it.1));
    let of_metric = || rankings.iter().find(|it| it.1 == context.overview.metric);
    let ranking = named(&state.ranking).or(named(&state.sort)).or_else(of_metric).map_or("", |it| it.0);
    let choices = rankings.iter().map(|(id, _, title)| choice(id, title)).collect();
    let picker = context.picker("Rank by", choices, Some(ranking), move |state, id| {
        state.metric = rankings.iter().find(|it| it.0 == id).map(|it| it.1.to_owned());
        (state.ranking, state.sort, state.row) = (Some(id.into()), None, None)
    });
    let stacks = Question::new("blocks", (scope.clone(), ranking), |session, (scope, ranking)| {
        blocks::table(&session.document, scope, ranking)
    });
    // A filter can leave fewer rows.
    let is_listed =
        |&row: &u32| stacks.table(context.session).is_ok_and(|table| (row as usize) < table.rows.len());
    let row = state.row.filter(is_listed).unwrap_or(0);
    let table =
        TablePanel::titled("Allocation stacks").or_else("No block fits this ranking.").marking_row(Some(row));
    let table = Panel::table(stacks, table)
        .on_row(context, |state, row| (state.row, state.selected) = (Some(row.index), row.function));
    let stack = (scope.clone(), ranking, row);
    let accesses = Panel::chart("accesses", stack, |session, (scope, ranking, row), _| {
        Ok(match AccessChart::new(&session.document, scope, ranking, *row as usize) {
            Ok(chart) => Box::new(chart),
            Err(error) => Box::new(EmptyChart(error.message)),
        })
    });
    [table.with([Some(picker), Some(Control::Search)]), accesses].into()
}
