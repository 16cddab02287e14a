use query::compare::{Change, Relative, Status};
use query::runs::Series;

use super::{short_names, title};
use crate::{Amounts, Cells, Column, Label, RowName, Table};

/// A sparkline has no room for more. Each bar then has the largest of its runs.
const MOST_BARS: usize = 40;

/// A row's key is the run's index.
pub fn run_table(series: &Series) -> Table {
    let total = |run: usize| series.runs[run].total.as_ref().ok().copied();
    let runs = || 0..series.runs.len();
    let changes =
        || runs().map(|run| Some(Change { before: total(series.before(run)?)?, after: total(run)? }));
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
    let names = series.runs.iter().zip(short_names(series)).map(name);
    let mut table =
        Table::new("Run", names, format!("{}. Each change is since the run before.", title(series)));
    let measure = series.metric.measure;
    table.add("total", "Total", &title(series), Amounts::new(runs().map(total), measure, None));
    let deltas = Amounts::new(changes().map(|change| change.map(Change::delta)), measure, None);
    table.add("change", "Change", "Since the run before.", deltas.signed());
    let relatives = changes().map(|change| change.map_or(Relative::Unknown, |it| it.relative(Status::Both)));
    table.add(
        "relative",
        "Relative",
        "The change as a share of the run before.",
        Cells::Relatives(relatives.collect()),
    );
    Table { keys: series.runs.iter().map(|run| run.index.to_string()).collect(), is_fixed: true, ..table }
}

pub fn function_table(series: &Series, folds_libraries: bool) -> Table {
    let (ranked, totals, names) = (series.ranked(folds_libraries), series.totals(), short_names(series));
    let costs_of = |costs: &mut dyn Iterator<Item = (usize, i64)>| {
        let place = |run| totals.binary_search_by_key(&run, |it| it.0).ok();
        let costs = costs.filter(|it| it.1 != 0).filter_map(|(run, cost)| Some((place(run)?, cost)));
        Costs { costs: costs.collect(), runs: totals.len() }
    };
    let all: Vec<_> = ranked.iter().map(|row| costs_of(&mut row.costs(folds_libraries))).collect();
    let rows =
        ranked.iter().map(|row| RowName::Labelled(Box::new(Label::of(row.subject(), &series.symbols))));
    let mut caption =
        format!("Self costs{}.", if folds_libraries { ", with those of the libraries called" } else { "" });
    if series.is_heap {
        caption += " A site's bytes are those of its run's fullest detailed snapshot.";
    }
    if series.is_estimated && folds_libraries {
        caption += " Where a library calls back, they are estimates.";
    }
    let mut table = Table::new("Function", rows, caption);

    let amounts = |value: &dyn Fn(&Costs) -> i64| {
        Amounts::new(all.iter().map(|costs| Some(value(costs))), series.metric.measure, None)
    };
    let help = "Its cost in each run, scaled to its own maximum.";
    table.add("history", "History", help, Cells::Sparks(all.iter().map(Costs::sparkline).collect()));
    table.add("first", "First", "In the first run.", amounts(&|costs| costs.at(0)));
    table.add("last", "Last", "In the last run.", amounts(&Costs::last));
    let change = amounts(&|costs| costs.last().saturating_sub(costs.at(0)));
    table.add("change", "Change", "From the first run to the last.", change.signed());
    let step = amounts(&|costs| costs.largest_step().1);
    table.add("step", "Largest step", "Its largest change between two runs.", step.signed());
    let at = |costs: &Costs| match costs.largest_step() {
        (_, 0) => (String::new(), 0),
        (at, _) => (crate::text::cut(names[totals[at].0], 20), at as i64),
    };
    let at = Cells::Texts(all.iter().map(at).collect());
    table.columns.push(Column::new("at", "At", "The run of its largest step.", at));
    table
}

/// A function's costs in the runs that could be read.
pub struct Costs {
    /// Those that are not 0, each with its place among these runs.
    pub costs: Vec<(usize, i64)>,
    pub runs: usize,
}

impl Costs {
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

    pub fn sparkline(&self) -> (Vec<u8>, i64) {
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
