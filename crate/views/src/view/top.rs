//! One ranking: a table of all rows with their bars, or where there is little room a chart of the first.

use std::rc::Rc;

use chart::{RowBars, TopChart};
use model::Result;
use query::compare::Against;
use query::{Analysis, Grouping, Scope, Subject};
use report::tables::compare;
use report::{Arranged, Arrangement, Table};

use super::heap_graph;
use crate::parts::{ChartPanel, Context, Control, Layout, Panel, Question, TablePanel, View, choice};
use crate::session::Session;
use crate::state::Quantity;

pub const VIEW: View = View::new("top", "Top", |_, _| true, layout).comparing();

/// The panel that has all rows of a comparison, as the API does.
pub const WITH_UNCHANGED: &str = "with-unchanged";

/// A canvas has no room for more.
const MOST_BARS: u32 = 280;

/// The rows of a scope, or their changes.
#[derive(Clone, Hash)]
pub struct Costs {
    scope: Scope,
    by: Grouping,
    change: Option<(Against, Quantity)>,
    /// A comparison has a row for each function that did not change, and not one for all.
    has_unchanged: bool,
}

impl Costs {
    pub fn new(context: &Context, by: Grouping) -> Self {
        let change = context.against().map(|against| (against, quantity(context)));
        let has_unchanged =
            change.is_some() && context.state.search.as_ref().is_some_and(|it| !it.is_empty());
        Self { scope: context.scope.clone(), by, change, has_unchanged }
    }

    fn request(self) -> Question<Table> {
        Question::new("costs", self, |session, Self { scope, by, change, has_unchanged }| {
            let Some((against, quantity)) = *change else { return cost_table(session, scope, *by) };
            let (comparison, rows) = session.changes(scope, against, *by)?;
            Ok(compare::cost_table(&comparison, *by, &rows, quantity.name(), *has_unchanged))
        })
    }

    pub fn panel(self, heading: &'static str) -> Panel {
        let table = TablePanel::titled(heading).sorted_by(self.natural());
        Panel { by: self.by, ..Panel::table(self.request(), table) }
    }

    fn natural(&self) -> &'static str {
        if self.change.is_some() { "change" } else { "self" }
    }

    /// The table, its rows as the page shows them, and the column that gets bars.
    fn ranked(&self, session: &Session, asked: &Arrangement) -> Result<(Rc<Table>, Rc<Arranged>, String)> {
        let (rows, pair) = (
            self.clone().request(),
            self.change.map(|it| session.pair(&self.scope, it.0, self.by)).transpose()?,
        );
        let shown = rows.arranged(session, &session.document_of(&pair).symbols, asked, self.natural())?;
        let column = if pair.is_some() { self.natural() } else { &shown.arrangement.sort }.to_owned();
        Ok((rows.table(session)?, shown, column))
    }
}

pub fn grouping(context: &Context) -> Grouping {
    context.state.by.filter(|by| context.overview.groupings.contains(by)).unwrap_or_default()
}

/// As links and `--by` spell it.
pub fn name_of(by: Grouping) -> String {
    by.title().to_ascii_lowercase().replace(' ', "")
}

fn quantity(context: &Context) -> Quantity {
    context.state.quantity.filter(|it| context.overview.quantities.contains(it)).unwrap_or_default()
}

pub fn quantity_picker(context: &Context) -> Option<Control> {
    let choices: Vec<_> = context.overview.quantities.iter().map(|it| choice(it.name(), it.name())).collect();
    (choices.len() > 1).then(|| {
        context.picker("Change in", choices, Some(quantity(context).name()), |state, name| {
            state.quantity = Quantity::ALL.into_iter().find(|it| it.name() == name);
        })
    })
}

fn layout(context: &Context) -> Layout {
    let (state, by, groupings) = (context.state, grouping(context), context.overview.groupings.clone());
    let costs = Costs::new(context, by);
    let asked = (costs.clone(), context.arrangement(true), state.top, state.selected.clone());
    let chart = Panel::chart("top", asked, |session, (costs, arrangement, count, selected), _| {
        let selected = match (costs.change, selected) {
            (Some((against, _)), Some(key)) => session.pair(&costs.scope, against, costs.by)?.find(key),
            _ => session.function(selected),
        };
        let ((table, shown, column), count) =
            (costs.ranked(session, arrangement)?, count.map(|count| count as usize));
        Ok(Box::new(TopChart::new(table, shown, column, count, selected.map(Subject::Function))))
    });
    let mut counts = vec![5, 10, 20, 50, 100];
    if let Err(place) = counts.binary_search(&state.top.unwrap_or(10)) {
        counts.insert(place, state.top.unwrap_or(10));
    }
    let counts = [choice("", "All")].into_iter().chain(counts.into_iter().map(|count| choice(count, count)));
    let count =
        context.picker("Bars", counts.collect(), state.top, |state, count| state.top = count.parse().ok());
    let choices: Vec<_> =
        groupings.iter().map(|&by| choice(name_of(by), by.title().to_ascii_lowercase())).collect();
    let group = (choices.len() > 1).then(|| {
        context.picker("Group by", choices, Some(name_of(by)), move |state, picked| {
            state.by = groupings.iter().copied().find(|&by| name_of(by) == picked);
        })
    });
    // A heap's sites keep the colours of their bands.
    let is_heap = heap_graph::is_heap(&context.session.document, context.section);
    let shows_owners = !is_heap && context.against().is_none();
    let [chart, bars] = [chart, bars(costs.clone(), context.arrangement(true), state.top)].map(|chart| {
        Panel { by, ..chart }.with_options(ChartPanel { shows_owners, ..ChartPanel::default() })
    });
    let all = Costs { has_unchanged: true, ..costs.clone() }.panel("").with([Some(Control::Search)]);
    let all = context.against().map(|_| Panel { id: WITH_UNCHANGED.into(), ..all.hidden() });
    let mut table =
        costs.panel("All rows").with([context.snapshot_picker(), group, Some(count), Some(Control::Search)]);
    table.key += &bars.key;
    table.table.iter_mut().for_each(|table| table.charts = Some([bars.name, chart.name]));
    let panels = [chart, table, bars.hidden()].into_iter().chain(all).collect();
    Layout { toolbar: quantity_picker(context), panels, ..Layout::default() }
}

fn bars(costs: Costs, arrangement: Arrangement, count: Option<u32>) -> Panel {
    Panel::chart("bars", (costs, arrangement, count), |session, (costs, arrangement, count), viewport| {
        let ((table, shown, column), (first, length)) = (costs.ranked(session, arrangement)?, viewport.rows);
        Ok(Box::new(RowBars {
            table,
            shown,
            column,
            window: first as usize..first.saturating_add(length.min(MOST_BARS)) as usize,
            count: count.map_or(usize::MAX, |count| count as usize),
        }))
    })
}

pub fn cost_table(session: &Session, scope: &Scope, by: Grouping) -> Result<Table> {
    let (document, analysis, rows) = (&session.document, session.analysis(scope)?, session.rows(scope, by)?);
    let mut table = report::cost_table(document, &analysis, by, &rows);
    if let Some(formula) = query::attempts(analysis.section(document), &analysis.formula.metric.name) {
        let mut scope = analysis.scope.clone();
        scope.filter.minimum = 0.0;
        let attempts = Analysis::of_formula(document, &scope, formula)?;
        let attempted = query::rows(document, &attempts, by);
        report::add_miss_rates(&mut table, &rows, &attempted, &attempts.formula.metric.title);
    }
    Ok(table)
}
