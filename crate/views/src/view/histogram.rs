//! The largest histograms, and a table of all.

use chart::{HistogramChart, HistogramOverlay};
use model::{Result, order};
use query::compare::histogram_pairs;
use query::histogram_count;
use report::tables::compare;
use report::{Arrangement, Table};

use crate::parts::{Context, Control, Layout, Panel, Question, Stack, TablePanel, View};

pub const VIEW: View = View {
    unfiltered: Some("Histograms hold no stacks or times, so the filters do not apply here."),
    ..View::new("histogram", "Histograms", |_, section| !section.histograms.is_empty(), layout).comparing()
};

/// The chosen histogram is drawn first; the table reaches those beyond this many.
const MOST_CHARTS: usize = 8;

fn layout(context: &Context) -> Layout {
    let request = all_keys(context);
    let ranked = context.session.pair_cache.get("histograms", &request.key, || rank(context, &request));
    let ranked = ranked.unwrap_or_default();
    let chosen = context.state.histogram.filter(|&index| (index as usize) < ranked.len());
    let shown = chosen.into_iter().chain(ranked.iter().copied().filter(|&index| Some(index) != chosen));
    let mut panels: Vec<_> = shown.take(MOST_CHARTS).map(|index| chart(context, index as usize)).collect();
    let note = format!("Pick a row of the table to see another of the {}.", ranked.len());
    let stack =
        Some(Stack { count: panels.len() as u32, note: (ranked.len() > MOST_CHARTS).then_some(note) });
    let table = TablePanel::titled("All keys").sorted_by(if context.against().is_some() {
        "change"
    } else {
        "count"
    });
    let table = Panel::table(request, table.marking_row(chosen))
        .on_row(context, |state, row| state.histogram = Some(row.index));
    panels.push(Panel { is_hidden: ranked.len() == 1, ..table.with([Some(Control::Search)]) });
    Layout { panels, stack, toolbar: None }
}

fn all_keys(context: &Context) -> Question<Table> {
    Question::new("histograms", (context.scope.clone(), context.against()), |session, (scope, against)| {
        Ok(match *against {
            Some(against) => compare::histogram_table(&*session.comparison(scope, against)?),
            None => report::histogram_table(&scope.section(&session.document)?.histograms),
        })
    })
}

/// By count, or by its change. A pair's histograms include those that only the baseline has.
fn rank(context: &Context, all_keys: &Question<Table>) -> Result<Vec<u32>> {
    if context.against().is_some() {
        let by_change = Arrangement { sort: "change".into(), ..Arrangement::default() };
        let table = all_keys.table(context.session)?;
        return Ok(report::arrange(&table, &context.session.document.symbols, &by_change));
    }
    let counts: Vec<_> = context.section.histograms.iter().map(histogram_count).collect();
    Ok(order::sorted_indices(counts.len(), &mut |a, b| order::by_magnitude(counts[a], counts[b])))
}

fn chart(context: &Context, index: usize) -> Panel {
    let asked = (context.scope.clone(), context.against(), index);
    let panel = Panel::chart("histogram", asked, |session, (scope, against, index), _| {
        let Some(against) = *against else {
            let histogram = scope.section(&session.document)?.histograms[*index].clone();
            return Ok(Box::new(HistogramChart::new(histogram)));
        };
        let comparison = session.comparison(scope, against)?;
        Ok(Box::new(HistogramOverlay::new(histogram_pairs(&comparison)[*index], comparison.by_shares)))
    });
    Panel { id: format!("histogram-{index}"), ..panel }
}
