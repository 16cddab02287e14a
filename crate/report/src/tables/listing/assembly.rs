//! One function's instructions, each stretch under its source line.

use model::{Document, Frame, FunctionId, Shape, StringId, order};
use query::{Analysis, CodeAt, Jump, PlaceCost, machine_code};

use super::lanes::lanes;
use super::{CodeLine, Listing, without_tabs};
use crate::text::{base_name, grouped, short_name};
use crate::{Location, Table};

/// `source` gives a file's text. `at` is the line to scroll to.
pub fn assembly_table<'a>(
    document: &Document,
    analysis: &Analysis,
    function: FunctionId,
    at: Option<&Location>,
    source: &dyn Fn(&str) -> Option<&'a str>,
) -> Table {
    let Shape::CallGraph(graph) = &analysis.section(document).shape else { return Table::default() };
    let symbols = &document.symbols;
    let code = machine_code(document, graph, analysis.scope.part.map(|part| part as usize), function);
    let places = query::places(document, analysis, Some(function));
    let mut sorted: Vec<&PlaceCost> = places.iter().collect();
    order::sort_by(&mut sorted, |a, b| a.place.address.cmp(&b.place.address));
    let has_counts = graph.parts.iter().any(|part| part.jumps.is_some());

    let (mut listing, mut rows, mut last) = (Listing::default(), Vec::new(), None);
    let mut text: (StringId, Vec<&str>) = Default::default();
    for it in &code {
        let frame = (it.line != 0).then_some(Frame { function, file: it.file, line: it.line });
        if frame.is_some() && frame != last {
            let path = symbols.text(it.file);
            if text.0 != it.file {
                text = (it.file, source(path).unwrap_or_default().lines().collect());
            }
            let text = without_tabs(text.1.get(it.line as usize - 1).map_or("", |line| line.trim()));
            let remark = format!("{}:{}", base_name(path), it.line);
            listing.push(CodeLine { text, remark, frame, ..CodeLine::default() }, &[], symbols);
            last = frame;
        }
        let line = CodeLine {
            gutter: format!("{:#x}", it.address),
            text: it.instruction.map(|instruction| instruction.text.clone()).unwrap_or_default(),
            remark: it.jumps.iter().map(|jump| jump_remark(jump, it)).collect::<Vec<_>>().join(", "),
            frame,
            is_idle: !it.has_run,
            ..CodeLine::default()
        };
        let [from, to] = [it.address, it.address.saturating_add(1)]
            .map(|address| sorted.partition_point(|found| found.place.address < address));
        rows.push(listing.lines.len());
        listing.push(line, &sorted[from..to], symbols);
    }

    let mut arrows = Vec::new();
    for (it, &from) in code.iter().zip(&rows) {
        let possible = it.instruction.filter(|_| it.has_run && !has_counts).map(|it| it.target);
        for target in it.jumps.iter().map(|jump| jump.target).chain(possible) {
            arrows.extend(code.binary_search_by_key(&target, |it| it.address).map(|to| (from, rows[to])));
        }
    }
    listing.lines.iter_mut().zip(lanes(arrows, listing.values.len())).for_each(|(line, it)| line.lanes = it);

    let is_at = |row: usize| {
        let frame = listing.lines[row].frame;
        frame.zip(at).is_some_and(|(frame, at)| frame.line == at.line && symbols.text(frame.file) == at.file)
    };
    let focus = rows.iter().rev().copied().max_by_key(|&row| (is_at(row), listing.values[row].1));
    let costliest = listing.values.iter().filter_map(|figures| figures.1).max().unwrap_or(0);
    // It is then shaded as a line with a fifth of the total would be.
    let hottest = costliest.saturating_mul(5);
    let mut table = listing.finish(document, analysis, "Instruction", hottest);
    if code.is_empty() {
        table.caption =
            "No instruction was recorded. Record with --dump-instr=yes --collect-jumps=yes.".into();
    } else if code.iter().all(|it| it.instruction.is_none()) {
        table.caption += " The instructions themselves need the binary.";
    } else if !has_counts {
        table.caption += " Record with --collect-jumps=yes to count the jumps.";
    }
    Table { title: format!("Assembly of {}", short_name(symbols.name(function))), focus, ..table }
}

fn jump_remark(jump: &Jump, from: &CodeAt) -> String {
    let is_shown = from.instruction.is_some_and(|instruction| instruction.target == jump.target);
    let to = if is_shown { String::new() } else { format!(" to {:#x}", jump.target) };
    match jump.taken == jump.reached {
        true => format!("jumps{to} ×{}", grouped(jump.taken)),
        false => format!("jumps{to} {} of {} times", grouped(jump.taken), grouped(jump.reached)),
    }
}
