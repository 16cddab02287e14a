//! DHAT's ranked stacks, and how the blocks of one were used.

use chart::EmptyChart;
use chart::accesses::AccessChart;
use report::tables::blocks;

use super::View;
use crate::parts::{Context, Layout, Panel, Request, TablePanel, choice};

pub const VIEW: View = View::new("blocks", "Blocks", |_, section| section.blocks.is_some(), layout);

fn layout(context: &Context) -> Layout {
    let (scope, row, rankings) =
        (&context.scope, context.state.row.unwrap_or(0), blocks::rankings(context.section));
    let chosen = rankings.iter().find(|(id, _)| Some(*id) == context.state.sort.as_deref());
    let ranking = chosen.or(rankings.first()).map_or("", |(id, _)| *id);
    let choices = rankings.into_iter().map(|(id, title)| choice(id, title)).collect();
    let picker = context.picker("Rank by", choices, Some(ranking), |state, id| {
        (state.sort, state.row) = (Some(id.into()), None)
    });
    let stacks = Request::new("blocks", (scope.clone(), ranking), |session, (scope, ranking)| {
        blocks::table(&session.document, scope, ranking)
    });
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
    [table.with([Some(picker)]), accesses].into()
}
