//! One source file in two runs.

use model::sum;
use query::PlaceCost;
use query::compare::{Change, Comparison, Edit, moved_functions};

use super::source::visit_lines;
use super::{CodeLine, heat, table_of, without_tabs};
use crate::tables::compare::line_columns;
use crate::{Cells, Location, Table};

/// What is known of a file in the run before and in the run after.
pub struct Versions<'a> {
    pub texts: [Option<&'a str>; 2],
    /// Both runs are of one build, so no line has moved.
    pub is_one_build: bool,
}

struct Row {
    line: CodeLine,
    change: Option<Change>,
    is_estimated: bool,
    /// Its cost before is not known.
    has_moved: bool,
}

/// `places` are those of the run before and of the run after. A line that was edited is two rows, as in a diff.
pub fn compared_source_table(
    comparison: &Comparison,
    places: [&[PlaceCost]; 2],
    at: &Location,
    versions: &Versions,
) -> Table {
    let (symbols, [old, new]) = (comparison.symbols(), versions.texts);
    let (file, edit) =
        (symbols.find_string(&at.file).unwrap_or_default(), old.zip(new).and_then(|it| Edit::new(it.into())));
    let moved =
        if edit.is_some() || versions.is_one_build { Vec::new() } else { moved_functions(places, file) };
    let earlier = || places[0].iter().filter(|found| found.place.frame.file == file);
    let renumbered = |found: &PlaceCost| {
        let (mut found, frame) = (*found, found.place.frame);
        if let Some(edit) = &edit {
            found.place.frame.line = edit.lines.get((frame.line as usize).checked_sub(1)?)?.ok()?;
        }
        (!moved.contains(&frame.function)).then_some(found)
    };
    let before: Vec<_> = earlier().filter_map(renumbered).collect();
    let row = |line, runs: [&[&PlaceCost]; 2]| {
        let value = |side: usize| comparison.value(side, sum(runs[side].iter().map(|found| found.cost)));
        Row {
            line,
            change: runs.iter().any(|run| !run.is_empty()).then(|| Change::from([0, 1].map(value))),
            is_estimated: runs.iter().copied().flatten().any(|found| found.is_estimated),
            has_moved: runs[1].iter().any(|found| moved.contains(&found.place.frame.function)),
        }
    };
    let old_lines = (1..).zip(old.unwrap_or_default().lines()).zip(edit.iter().flat_map(|it| &it.lines));
    let mut removed =
        old_lines.filter_map(|((number, text), line)| Some((line.err()?, number, text))).peekable();
    let removed_row = |(_, number, text): (u32, u32, &str)| {
        let costs: Vec<_> = earlier().filter(|found| found.place.frame.line == number).collect();
        row(
            CodeLine {
                gutter: format!("-{number}"),
                text: without_tabs(text),
                is_idle: true,
                ..CodeLine::default()
            },
            [&costs, &[]],
        )
    };
    let mut rows = Vec::new();
    let (_, remark) = visit_lines(symbols, [&before, places[1]], at, new, &mut |mut line, runs| {
        let number = line.frame.map_or(0, |frame| frame.line);
        rows.extend(std::iter::from_fn(|| removed.next_if(|it| it.0 <= number)).map(removed_row));
        if edit.as_ref().is_some_and(|it| it.is_added.get((number as usize).wrapping_sub(1)) == Some(&true)) {
            line.gutter.insert(0, '+');
        }
        rows.push(row(line, runs));
    });
    rows.extend(removed.map(removed_row));

    let delta = |row: &Row| row.change.filter(|_| !row.has_moved).map_or(0, Change::delta);
    let largest = rows.iter().map(|row| delta(row).saturating_abs()).max().unwrap_or(0);
    let hottest = largest.saturating_mul(5).max(comparison.value(1, comparison.sides[1].total) / 20);
    let mut columns =
        line_columns(&Vec::from_iter(rows.iter().map(|row| (row.change, row.is_estimated))), comparison);
    for column in columns.iter_mut().filter(|column| column.id != "after") {
        if let Cells::Amounts(amounts) = &mut column.cells {
            amounts.values.iter_mut().zip(&rows).filter(|it| it.1.has_moved).for_each(|it| *it.0 = None);
        }
    }
    let focus = rows.iter().position(|row| row.line.frame.is_some_and(|frame| frame.line == at.line));
    let doubt = match moved.is_empty() {
        true => "",
        false => " Where a function's lines may have moved, only the run after is shown.",
    };
    let lines =
        rows.into_iter().map(|row| CodeLine { heat: heat(delta(&row), hottest), ..row.line }).collect();
    Table {
        focus,
        columns,
        ..table_of(lines, "Source", format!("Each line's cost is with what it calls.{doubt}{remark}"))
    }
}
