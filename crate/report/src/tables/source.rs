//! Hot lines, annotated source and costs by address.

use model::{Document, FunctionId, Placeholder, StringId, Symbols, add_to, order, sum};
use query::{Analysis, PlaceCost, Subject};
use serde::Serialize;

use super::{Amounts, Column, RowName, Table, total_phrase};

/// A line of a source file, as the profile names the file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Location {
    pub file: String,
    pub line: u32,
}

fn has_line(found: &PlaceCost) -> bool {
    found.place.frame.line != 0 && found.place.frame.file != StringId::EMPTY
}

/// The costliest line of a function, or of the whole program.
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
    let frame = candidates.rev().max_by_key(|found| found.cost.unsigned_abs())?.place.frame;
    Some(Location { file: symbols.text(frame.file).to_owned(), line: frame.line })
}

pub fn hot_lines_table(document: &Document, analysis: &Analysis, places: &[PlaceCost]) -> Table {
    let is_listed = |found: &&PlaceCost| {
        found.place.callee.is_none() && has_line(found) && found.cost.unsigned_abs() >= analysis.least_cost()
    };
    let mut lines: Vec<_> = places.iter().filter(is_listed).collect();
    let subject = |found: &PlaceCost| Subject::Line(found.place.frame.file, found.place.frame.line);
    order::sort_by(&mut lines, |a, b| {
        order::by_magnitude(a.cost, b.cost).then_with(|| subject(a).compare(subject(b), &document.symbols))
    });
    let mut rows: Vec<_> = lines.iter().map(|found| RowName::Place(found.place.frame)).collect();
    let rest = analysis.total.saturating_sub(sum(lines.iter().map(|found| found.cost)));
    if rest != 0 {
        let with_lines = places.iter().filter(|found| found.place.callee.is_none() && has_line(found));
        let is_filtered = with_lines.count() > lines.len();
        rows.push(match is_filtered {
            true => RowName::Subject(Subject::Function(Placeholder::Hidden.function())),
            false => RowName::Text("(other: no line recorded)".into()),
        });
    }
    let values = lines.iter().map(|found| (Some(found.cost), found.is_estimated));
    let self_cost =
        Amounts::costs(analysis, values.chain((rest != 0).then_some((Some(rest), false)))).additive();
    let whole = total_phrase(document, analysis);
    let mut table = Table::new("Line", rows, format!("Percentages are of {whole}."));
    if lines.iter().any(|found| found.is_estimated) {
        table.caption += " ≈ is an estimate.";
    }
    table.add("self", "Self", &format!("The line's own cost, and its share of {whole}."), self_cost);
    table
}

/// Self, inclusive, calls, and whether they are estimated.
type Figures = (Option<i64>, Option<i64>, Option<i64>, bool);

/// Collects rows: a line or an address, and under it each function that it calls.
#[derive(Default)]
struct Listing {
    rows: Vec<RowName>,
    values: Vec<Figures>,
}

impl Listing {
    fn push(&mut self, name: RowName, places: &[&PlaceCost]) {
        let head = self.rows.len();
        self.rows.push(name);
        self.values.push(Default::default());
        for found in places {
            let line = &mut self.values[head];
            add_to(line.1.get_or_insert(0), found.cost);
            line.3 |= found.is_estimated;
            match found.place.callee {
                None => add_to(line.0.get_or_insert(0), found.cost),
                Some(callee) => {
                    self.rows.push(RowName::Call(callee));
                    self.values.push((None, Some(found.cost), found.calls, found.is_estimated));
                }
            }
        }
    }

    fn finish(self, document: &Document, analysis: &Analysis, name_title: &'static str) -> Table {
        let whole = total_phrase(document, analysis);
        let mut table = Table::new(name_title, self.rows, format!("Percentages are of {whole}."));
        let self_cost = Amounts::costs(analysis, self.values.iter().map(|row| (row.0, row.3)));
        table.add("self", "Self", &format!("Its own cost, and its share of {whole}."), self_cost);
        if table.rows.iter().any(|row| matches!(row, RowName::Call(_))) {
            let inclusive = Amounts::costs(analysis, self.values.iter().map(|row| (row.1, row.3)));
            let help = "With what it calls. Recursive calls add nothing.";
            table.add("inclusive", "With calls", help, inclusive);
        }
        if self.values.iter().any(|row| row.2.is_some()) {
            let calls = self.values.iter().map(|row| row.2);
            table.columns.push(Column::calls("How many calls it made.", calls, None));
        }
        Table { is_fixed: true, ..table }
    }
}

/// Every line of `source`; without it, the lines that have a cost.
pub fn source_table(
    document: &Document,
    analysis: &Analysis,
    places: &[PlaceCost],
    at: &Location,
    source: Option<&str>,
) -> Table {
    let file = document.symbols.find_string(&at.file);
    let mut found: Vec<_> =
        places.iter().filter(|found| Some(found.place.frame.file) == file && has_line(found)).collect();
    order::sort_by(&mut found, |a, b| {
        a.place.frame.line.cmp(&b.place.frame.line).then(order::by_magnitude(a.cost, b.cost))
    });
    let mut costly = found.chunk_by(|a, b| a.place.frame.line == b.place.frame.line).peekable();
    let mut listing = Listing::default();
    for (text, line) in source.unwrap_or_default().lines().zip(1..) {
        let places = costly.next_if(|places| places[0].place.frame.line == line);
        listing.push(RowName::Code(line, text.replace('\t', "    ").into()), places.unwrap_or_default());
    }
    let is_short = source.is_some() && costly.peek().is_some();
    for places in costly {
        let frame = places[0].place.frame;
        let function = crate::text::short_name(document.symbols.name(frame.function));
        listing.push(RowName::Code(frame.line, format!("(in {function})").into()), places);
    }
    let focus = listing.rows.iter().position(|row| matches!(row, RowName::Code(line, _) if *line == at.line));
    let mut table = Table { focus, ..listing.finish(document, analysis, "Source") };
    if is_short {
        table.caption += " The profile has lines past the end of this file, so it may be another version.";
    }
    table
}

/// `places` are one function's addresses.
pub fn address_table(document: &Document, analysis: &Analysis, places: &[PlaceCost]) -> Table {
    let mut found: Vec<_> = places.iter().collect();
    order::sort_by(&mut found, |a, b| a.place.address.cmp(&b.place.address));
    let mut listing = Listing::default();
    for places in found.chunk_by(|a, b| a.place.address == b.place.address) {
        let place = places[0].place;
        let line = Subject::Line(place.frame.file, place.frame.line).name(&document.symbols);
        let name = format!("{:#x}  {}", place.address, crate::text::base_name(&line));
        listing.push(RowName::Code(0, name.into()), places);
    }
    let name = |found: &PlaceCost| crate::text::short_name(document.symbols.name(found.place.frame.function));
    let title = places.first().map(|found| format!("Addresses of {}", name(found))).unwrap_or_default();
    Table { title, ..listing.finish(document, analysis, "Address") }
}
