use model::{FunctionId, Unit};
use query::compare::{Change, Comparison, Neighbour, Status, neighbours};
use query::{Side, Subject};

use super::{Figure, columns};
use crate::tables::calls::headings;
use crate::text::ChangeText;
use crate::{RowName, Table};

pub fn calls_table(comparison: &Comparison, function: FunctionId, side: Side) -> Table {
    let (found, inclusive) = neighbours(comparison, function, side);
    let figures = |change: fn(&Neighbour) -> Option<Change>| -> Vec<_> {
        found.iter().map(|it| Figure::new(change(it), Status::of(it.is_in), it.is_approximate)).collect()
    };
    let mut shown =
        columns(&figures(|it| Some(it.cost)), comparison.measure, "The cost of these calls", false);
    if found.iter().any(|neighbour| neighbour.calls.is_some()) {
        let mut calls = columns(&figures(|it| it.calls), Unit::Calls.into(), "", false).swap_remove(2);
        (calls.id, calls.title) = ("calls", "Calls ±".to_owned());
        calls.help = "How many more or fewer calls were made.".to_owned();
        shown.push(calls);
    }
    let (title, name_title, rest) = headings(side, comparison.symbols().name(function));
    let row = |it: &Neighbour| {
        it.function.map_or(RowName::Text(rest.into()), |it| RowName::Subject(Subject::Function(it)))
    };
    let caption = format!("Its inclusive cost: {}.", inclusive.phrase(comparison.measure));
    Table { title, columns: shown, is_fixed: true, ..Table::new(name_title, found.iter().map(row), caption) }
}
