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
    let series_of = |costs: &mut dyn Iterator<Item = (usize, i64)>| {
        let place = |run| totals.binary_search_by_key(&run, |it| it.0).ok();
        let costs = costs.filter(|it| it.1 != 0).filter_map(|(run, cost)| Some((place(run)?, cost)));
        Series { costs: costs.collect(), runs: totals.len() }
    };
    let mut series: Vec<_> = ranked.iter().map(|row| series_of(&mut row.costs(folds_libraries))).collect();
    let rest = series_of(&mut trend.rest(&ranked, folds_libraries).into_iter().enumerate());
    let other = Some(rest).filter(|rest| !rest.costs.is_empty());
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

    let amounts = |value: &dyn Fn(&Series) -> i64| {
        Amounts::new(series.iter().map(|costs| Some(value(costs))), trend.metric.measure, None)
    };
    let help = "Its cost in each run, scaled to its own maximum.";
    table.add("history", "History", help, Cells::Sparks(series.iter().map(Series::sparkline).collect()));
    table.add("first", "First", "In the first run.", amounts(&|costs| costs.at(0)));
    table.add("last", "Last", "In the last run.", amounts(&Series::last));
    let change = amounts(&|costs| costs.last().saturating_sub(costs.at(0)));
    table.add("change", "Change", "From the first run to the last.", change.signed());
    let step = amounts(&|costs| costs.largest_step().1);
    table.add("step", "Largest step", "Its largest change between two runs.", step.signed());
    let at = |costs: &Series| match costs.largest_step() {
        (_, 0) => (String::new(), 0),
        (at, _) => (crate::text::cut(names[totals[at].0], 20), at as i64),
    };
    let at = Cells::Texts(series.iter().map(at).collect());
    table.columns.push(Column::new("at", "At", "The run of its largest step.", at));
    table
}

/// A function's costs in the runs that could be read.
struct Series {
    /// Those that are not 0, each with its place among these runs.
    costs: Vec<(usize, i64)>,
    runs: usize,
}

impl Series {
    fn at(&self, run: usize) -> i64 {
        self.costs.binary_search_by_key(&run, |it| it.0).map_or(0, |at| self.costs[at].1)
    }

    fn last(&self) -> i64 {
        self.at(self.runs - 1)
    }

    /// The run that it leads to, and its size.
    fn largest_step(&self) -> (usize, i64) {
        let ends = self
            .costs
            .iter()
            .rev()
            .flat_map(|it| [it.0 + 1, it.0])
            .filter(|run| (1..self.runs).contains(run));
        let steps = ends.map(|run| (run, self.at(run).saturating_sub(self.at(run - 1))));
        steps.max_by_key(|step| step.1.unsigned_abs()).unwrap_or_default()
    }

    fn sparkline(&self) -> (Vec<u8>, i64) {
        let most = self.costs.iter().map(|it| it.1).max().unwrap_or(0);
        let runs_of_bar = self.runs.div_ceil(MOST_BARS);
        let mut bars = vec![0; self.runs.div_ceil(runs_of_bar)];
        for &(run, cost) in &self.costs {
            let bar = &mut bars[run / runs_of_bar];
            *bar = u8::max(*bar, (cost as f64 / most.max(1) as f64 * 100.0).ceil() as u8);
        }
        (bars, most)
    }
}
