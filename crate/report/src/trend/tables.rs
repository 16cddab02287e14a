use model::sum;
use query::compare::{Change, Relative, Status};
use query::runs::Trend;

use super::{label, short_names, title};
use crate::{Amounts, Cells, Column, Label, RowName, Table};

/// A sparkline has no room for more. Each bar then has the largest of its runs.
const MOST_BARS: usize = 40;

/// A row's key is the run's index.
pub fn run_table(trend: &Trend) -> Table {
    let total = |run: usize| trend.runs[run].total.as_ref().ok().copied();
    let runs = || 0..trend.runs.len();
    let changes =
        || runs().map(|run| Some(Change { before: total(trend.before(run)?)?, after: total(run)? }));
    let name = |(run, short): (&query::runs::Run, &str)| {
        let problem =
            run.total.as_ref().err().map(|problem| format!("Left out: {problem}")).unwrap_or_default();
        let label = Label {
            short: short.to_owned(),
            short_place: problem.clone(),
            place: problem,
            ..Label::plain(&run.name)
        };
        RowName::Labelled(Box::new(label))
    };
    let names = trend.runs.iter().zip(short_names(trend)).map(name);
    let mut table =
        Table::new("Run", names, format!("{}. Each change is since the run before.", title(trend)));
    let measure = trend.metric.measure;
    table.add("total", "Total", &title(trend), Amounts::new(runs().map(total), measure, None));
    let deltas = Amounts::new(changes().map(|change| change.map(Change::delta)), measure, None);
    table.add("change", "Change", "Since the run before.", deltas.signed());
    let relatives = changes().map(|change| change.map_or(Relative::Unknown, |it| it.relative(Status::Both)));
    table.add(
        "relative",
        "Relative",
        "The change as a share of the run before.",
        Cells::Relatives(relatives.collect()),
    );
    Table { keys: trend.runs.iter().map(|run| run.index.to_string()).collect(), is_fixed: true, ..table }
}

pub fn function_table(trend: &Trend, folds_libraries: bool) -> Table {
    let (ranked, totals, names) = (trend.ranked(folds_libraries), trend.totals(), short_names(trend));
    let cost = |row: &query::runs::TrendRow, run: usize| row.costs[run][usize::from(folds_libraries)];
    // For each row, its cost in each run that could be read.
    let mut series: Vec<Vec<i64>> =
        ranked.iter().map(|row| totals.iter().map(|it| cost(row, it.0)).collect()).collect();
    let rest =
        |&(run, total): &(usize, i64)| total.saturating_sub(sum(ranked.iter().map(|row| cost(row, run))));
    let other =
        Some(totals.iter().map(rest).collect::<Vec<_>>()).filter(|rest| rest.iter().any(|&it| it != 0));
    let rows = ranked.iter().map(|row| RowName::Labelled(Box::new(label(row))));
    let rows = rows.chain(other.as_ref().map(|_| RowName::Text("(other: in no function)".into())));
    let mut caption =
        format!("Self costs{}.", if folds_libraries { ", with those of the libraries called" } else { "" });
    if trend.is_heap {
        caption += " A site's bytes are those of its run's fullest detailed snapshot.";
    }
    if trend.is_estimated && folds_libraries {
        caption += " Where a library calls back, they are estimates.";
    }
    let mut table = Table::new("Function", rows, caption);
    series.extend(other);

    let amounts = |value: &dyn Fn(&[i64]) -> i64| {
        Amounts::new(series.iter().map(|costs| Some(value(costs))), trend.metric.measure, None)
    };
    let help = "Its cost in each run, scaled to its own maximum.";
    table.add(
        "history",
        "History",
        help,
        Cells::Sparks(series.iter().map(|costs| sparkline(costs)).collect()),
    );
    table.add("first", "First", "In the first run.", amounts(&|costs| costs[0]));
    table.add("last", "Last", "In the last run.", amounts(&|costs| costs[costs.len() - 1]));
    let change = amounts(&|costs| costs[costs.len() - 1].saturating_sub(costs[0]));
    table.add("change", "Change", "From the first run to the last.", change.signed());
    let step = amounts(&|costs| largest_step(costs).1);
    table.add("step", "Largest step", "Its largest change between two runs.", step.signed());
    let at = |costs: &Vec<i64>| match largest_step(costs) {
        (_, 0) => (String::new(), 0),
        (at, _) => (crate::text::cut(names[totals[at].0], 20), at as i64),
    };
    let at = Cells::Texts(series.iter().map(at).collect());
    table.columns.push(Column::new("at", "At", "The run of its largest step.", at));
    table
}

/// The run that it leads to, and its size.
fn largest_step(costs: &[i64]) -> (usize, i64) {
    let steps = (1..costs.len()).rev().map(|at| (at, costs[at].saturating_sub(costs[at - 1])));
    steps.max_by_key(|step| step.1.unsigned_abs()).unwrap_or_default()
}

fn sparkline(costs: &[i64]) -> (Vec<u8>, i64) {
    let largest = |costs: &[i64]| costs.iter().copied().max().unwrap_or(0);
    let most = largest(costs);
    let height = |costs: &[i64]| (largest(costs) as f64 / most.max(1) as f64 * 100.0).ceil() as u8;
    (costs.chunks(costs.len().div_ceil(MOST_BARS)).map(height).collect(), most)
}
