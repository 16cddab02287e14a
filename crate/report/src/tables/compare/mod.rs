//! Tables of two runs, and the columns that they share.

mod calls;
mod costs;
mod histograms;
mod sites;

pub use calls::calls_table;
pub use costs::cost_table;
pub use histograms::histogram_table;
use model::Measure;
use query::compare::{Change, Comparison, Relative, Status};
pub use sites::site_table;

use crate::text::ChangeText;
use crate::{Amounts, Cells, Column};

const THRESHOLD_NOTE: &str =
    " What fell below the profiler's threshold in one run reads 0 there, and is in that run's \"other\".";

/// One row's part of [`columns`].
#[derive(Clone, Copy)]
struct Figure {
    change: Option<Change>,
    status: Status,
    is_approximate: bool,
}

impl Figure {
    fn new(change: Option<Change>, status: Status, is_approximate: bool) -> Self {
        Self { change, status, is_approximate }
    }
}

/// Before, after, change and relative change of `what`.
fn columns(figures: &[Figure], measure: Measure, what: &str, is_additive: bool) -> Vec<Column> {
    let amounts = |value: fn(Change) -> i64| Amounts {
        is_additive,
        approximate: figures.iter().map(|figure| figure.is_approximate).collect(),
        ..Amounts::new(figures.iter().map(|figure| figure.change.map(value)), measure, None)
    };
    let relative =
        |figure: &Figure| figure.change.map_or(Relative::Unknown, |change| change.relative(figure.status));
    let relatives = Cells::Relatives(figures.iter().map(relative).collect());
    let help = "The change as a share of the value before; new or gone if only one run has the row.";
    vec![
        Column::new("before", "Before", &format!("{what} in the run before."), amounts(|it| it.before)),
        Column::new("after", "After", &format!("{what} in the run after."), amounts(|it| it.after)),
        Column::new("change", "Change", "After less before.", amounts(Change::delta).signed()),
        Column::new("relative", "Relative", help, relatives),
    ]
}

/// For each line of a listing: its change if it has a cost, and whether that is estimated.
pub(super) fn line_columns(lines: &[(Option<Change>, bool)], comparison: &Comparison) -> Vec<Column> {
    let figures: Vec<_> =
        lines.iter().map(|&(change, is_estimated)| Figure::new(change, Status::Both, is_estimated)).collect();
    let mut columns = columns(&figures, comparison.measure, "The cost with calls", false);
    columns.pop();
    columns
}

/// How the total changed, and what the values are.
pub fn caption(comparison: &Comparison) -> String {
    let total = comparison.absolute_total().phrase(comparison.absolute.0);
    let (whole, rows) = match comparison.heaps() {
        Ok(_) => ("Heap at its maximum", " Sites are those of each run's fullest detailed snapshot."),
        Err(_) => ("Total", ""),
    };
    let kept = if comparison.is_filtered() { " that the filters keep" } else { "" };
    let shares = " Values are shares of each run's total, and changes are percentage points.";
    format!("{whole}{kept}: {total}.{rows}{}", if comparison.by_shares { shares } else { "" })
}
