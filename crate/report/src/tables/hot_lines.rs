//! The source lines that cost most.

use model::{Document, FunctionId, Placeholder, StringId, Symbols, order, sum};
use query::ownership::is_library_file;
use query::{Analysis, PlaceCost, Subject};

use super::{Amounts, RowName, Table, total_phrase};

/// A line of a source file, as the profile names the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

fn has_line(found: &PlaceCost) -> bool {
    found.place.frame.line != 0 && found.place.frame.file != StringId::EMPTY
}

/// The costliest line of a function, or of the whole program. There, a library's comes last, since few have its source.
pub fn hottest_line(
    places: &[PlaceCost],
    function: Option<FunctionId>,
    symbols: &Symbols,
) -> Option<Location> {
    let is_candidate = |found: &&PlaceCost| match function {
        Some(function) => found.place.frame.function == function,
        None => found.place.callee.is_none(),
    };
    let candidates = places.iter().filter(|found| has_line(found)).filter(is_candidate);
    let mut is_own = vec![None; if function.is_some() { 0 } else { symbols.string_count() }];
    let rank = |found: &&PlaceCost| {
        let file = found.place.frame.file;
        let is_own = is_own
            .get_mut(file.index())
            .map(|it| *it.get_or_insert_with(|| !is_library_file(symbols.text(file))));
        (is_own, found.cost.unsigned_abs())
    };
    let frame = candidates.rev().max_by_key(rank)?.place.frame;
    Some(Location { file: symbols.text(frame.file).to_owned(), line: frame.line })
}

/// Of all functions, or of `only` one.
pub fn hot_lines_table(
    document: &Document,
    analysis: &Analysis,
    places: &[PlaceCost],
    with_calls: bool,
    only: Option<FunctionId>,
) -> Table {
    let summed = if with_calls { query::with_calls(places) } else { Vec::new() };
    let all = if with_calls { &summed } else { places };
    let all = all.iter().filter(|found| found.place.callee.is_none() && has_line(found));
    let all = all.filter(|found| only.is_none_or(|only| found.place.frame.function == only));
    let mut lines: Vec<_> =
        all.clone().filter(|found| found.cost.unsigned_abs() >= analysis.least_cost()).collect();
    let subject = |found: &PlaceCost| Subject::Line(found.place.frame.file, found.place.frame.line);
    order::sort_by(&mut lines, |a, b| {
        order::by_magnitude(a.cost, b.cost).then_with(|| subject(a).compare(subject(b), &document.symbols))
    });
    let mut rows: Vec<_> = lines.iter().map(|found| RowName::Place(found.place.frame)).collect();
    let rest =
        if with_calls { 0 } else { analysis.total.saturating_sub(sum(lines.iter().map(|found| found.cost))) };
    if rest != 0 {
        rows.push(match all.count() > lines.len() {
            _ if only.is_some() => RowName::Text("(other: the rest of the profile)".into()),
            true => RowName::Subject(Subject::Function(Placeholder::Hidden.function())),
            false => RowName::Text("(other: no line recorded)".into()),
        });
    }
    let values = lines.iter().map(|found| (Some(found.cost), found.is_estimated));
    let costs = Amounts::costs(analysis, values.chain((rest != 0).then_some((Some(rest), false))));
    let whole = total_phrase(document, analysis);
    let mut table = Table::new("Line", rows, format!("Percentages are of {whole}."));
    if lines.iter().any(|found| found.is_estimated) {
        table.caption += " ≈ is an estimate.";
    }
    let (id, title, what) = match with_calls {
        true => ("inclusive", "With calls", "cost with what it calls"),
        false => ("self", "Self", "own cost"),
    };
    let help = format!("The line's {what}, and its share of {whole}.");
    table.add(id, title, &help, Amounts { is_additive: !with_calls, ..costs });
    table
}
