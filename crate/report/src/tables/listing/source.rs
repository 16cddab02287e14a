//! One source file. Without its text, only the lines that have a cost.

use model::{Document, Frame, StringId, Symbols, order};
use query::{Analysis, PlaceCost};

use super::{CodeLine, Listing, without_tabs};
use crate::text::short_name;
use crate::{Location, Table};

pub fn source_table(
    document: &Document,
    analysis: &Analysis,
    places: &[PlaceCost],
    at: &Location,
    source: Option<&str>,
) -> Table {
    let (symbols, mut listing) = (&document.symbols, Listing::default());
    let visit = &mut |line, [places]: [&[&PlaceCost]; 1]| listing.push(line, places, symbols);
    let (focus, remark) = visit_lines(symbols, [places], at, source, visit);
    let mut table = Table { focus, ..listing.finish(document, analysis, "Source", analysis.whole) };
    table.caption += remark;
    table
}

type Visitor<'a, const RUNS: usize> = &'a mut dyn FnMut(CodeLine, [&[&PlaceCost]; RUNS]);

/// Gives the row of the location, and what there is to say of the source.
pub fn visit_lines<const RUNS: usize>(
    symbols: &Symbols,
    runs: [&[PlaceCost]; RUNS],
    at: &Location,
    source: Option<&str>,
    visit: Visitor<RUNS>,
) -> (Option<usize>, &'static str) {
    let file = symbols.find_string(&at.file).unwrap_or_default();
    let sorted = runs.map(|places| in_file(places, file));
    let mut rest = sorted.each_ref().map(Vec::as_slice);
    let (mut texts, mut line, mut rows) = (source.unwrap_or_default().lines(), 0_u32, 0);
    let (mut focus, mut is_short) = (None, false);
    loop {
        let text = texts.next();
        let costly = rest.iter().filter_map(|places| Some(places.first()?.place.frame.line));
        let unlisted = costly.chain((at.line > line).then_some(at.line)).min();
        let Some(next) = text.map(|_| line + 1).or(unlisted) else { break };
        line = next;
        let places = rest.each_mut().map(|places| {
            let count = places.partition_point(|found| found.place.frame.line == line);
            places.split_off(..count).unwrap_or_default()
        });
        let costliest = places.iter().rev().find_map(|places| Some(places.first()?.place.frame));
        let function = |frame: Frame| format!("(in {})", short_name(symbols.name(frame.function)));
        is_short |= text.is_none() && source.is_some();
        let text = text.map(without_tabs).or(costliest.map(function)).unwrap_or_default();
        let frame = Some(costliest.unwrap_or(Frame { function: Default::default(), file, line }));
        visit(CodeLine { gutter: line.to_string(), text, frame, ..CodeLine::default() }, places);
        focus = focus.or((line == at.line).then_some(rows));
        rows += 1;
    }
    let remark = " The profile has lines past the end of this file, so it may be another version.";
    (focus, if is_short { remark } else { "" })
}

/// By line, and then costliest first.
fn in_file(places: &[PlaceCost], file: StringId) -> Vec<&PlaceCost> {
    let is_there = |found: &&PlaceCost| found.place.frame.file == file && file != StringId::EMPTY;
    let mut found: Vec<_> = places.iter().filter(is_there).collect();
    order::sort_by(&mut found, |a, b| {
        a.place.frame.line.cmp(&b.place.frame.line).then(order::by_magnitude(a.cost, b.cost))
    });
    found
}
