//! Decides what a report's rows measure, and makes a section of them.

use model::{
    Builder, CallGraph, Entry, Frame, Function, Loss, Placeholder, Position, Samples, Section, Shape,
    StackId, StringId,
};
use rustc_hash::FxHashMap;

use super::report::{Grouping, Origin, Report, Table};
use crate::callgrind::events::metric;
use crate::callgrind::part::PartWriter;
use crate::common::sections::saturate;

/// Some producers state a total a little below their costs. Inclusive rows pass it by far.
const MOST_SELF_PERCENT: u8 = 105;
/// A threshold this high is the share at which the rows stop. A lower one may be each row's least share.
const LEAST_CUMULATIVE_THRESHOLD: u32 = 50;

const INCLUSIVE: &str = "These rows are inclusive costs, as from --inclusive=yes: each holds its callees too, so \
                         they overlap and are not self costs. Rows of nested calls, such as f'2, were left out. \
                         For self costs, open the profile itself.";
const MAYBE_INCLUSIVE: &str = "An excerpt does not show whether --inclusive=yes was given. \
                               Its rows were read as self costs.";

pub fn build(report: &Report, out: &mut Builder) -> Section {
    let table = choose_table(report, out);
    let counts = |column: usize| table.rows(report.columns).map(move |(_, row)| row[column]);
    let sums: Vec<i128> = (0..report.columns).map(|column| counts(column).map(i128::from).sum()).collect();
    let names = event_names(report, out);
    // Client requests can leave a total that has wrapped around.
    let totals = report.totals.iter().map(|&total| i64::try_from(total).ok());
    let totals: Vec<_> = totals.chain(std::iter::repeat(None)).take(report.columns).collect();
    let is_signed = |column| report.is_difference || counts(column).any(|count| count < 0);
    let overlaps = match totals[0] {
        Some(total @ 1..) => sums[0] * 100 > i128::from(total) * i128::from(MOST_SELF_PERCENT),
        _ => report.percent_sum > MOST_SELF_PERCENT.into(),
    };
    if !report.is_cachegrind && (report.is_asked_inclusive || overlaps && !is_signed(0)) {
        out.warn(Loss::None, None, INCLUSIVE);
        return inclusive(table, &names, &totals, out);
    }
    warn_if_excerpt(report, &names, &sums, out);
    let mut unlisted = Vec::new();
    for (column, (&sum, total)) in sums.iter().zip(totals).enumerate() {
        let mut rest = total.map_or(0, |total| i128::from(total) - sum);
        if rest < 0 && total >= Some(0) && !is_signed(column) {
            rest = 0;
            if total != Some(0) {
                let name = &names[column];
                let message =
                    format!("In {name}, the rows add up to more than PROGRAM TOTALS. Their sum is shown.");
                out.warn(Loss::Data, None, &message);
            }
        }
        unlisted.push(saturate(rest, None, out));
    }
    self_costs(table, &names, &unlisted, out)
}

/// Only the summary by function has each function's whole cost. It comes second, so a cut hits it first.
fn choose_table<'a>(report: &'a Report, out: &mut Builder) -> &'a Table {
    let named_cost = |table: &Table| {
        let named = table.rows(report.columns).filter(|(place, _)| place.name != StringId::EMPTY);
        named.map(|(_, row)| i128::from(row[0])).sum::<i128>()
    };
    let Report { by_file, by_function, .. } = report;
    let is_signed = report.is_difference || by_file.counts.iter().any(|&count| count < 0);
    if !by_function.places.is_empty() && (is_signed || named_cost(by_function) >= named_cost(by_file)) {
        return by_function;
    }
    if report.grouping != Grouping::Flat {
        let message = "The \"Function:file summary\" is missing or cut off, so the summary by file was read. \
                       A function that is spread over several files may be too low.";
        out.warn(Loss::End, None, message);
    }
    by_file
}

fn event_names(report: &Report, out: &mut Builder) -> Vec<String> {
    let is_new = |(index, name): (usize, &String)| !report.events[..index].contains(name);
    if report.events.len() == report.columns && report.events.iter().enumerate().all(is_new) {
        return report.events.clone();
    }
    out.warn(Loss::None, None, "No heading names each column's event, so the columns are numbered.");
    (1..=report.columns).map(|column| format!("column{column}")).collect()
}

fn warn_if_excerpt(report: &Report, names: &[String], sums: &[i128], out: &mut Builder) {
    let is_cumulative = !report.is_cachegrind && report.threshold >= LEAST_CUMULATIVE_THRESHOLD;
    // Without a header the threshold is the default, on the first event.
    let (threshold, column) = match report.sort_event.as_str() {
        "" if !report.is_cachegrind => (LEAST_CUMULATIVE_THRESHOLD, Some(0)),
        event if is_cumulative => (report.threshold.min(99), names.iter().position(|name| name == event)),
        _ => (0, None),
    };
    let stops_early = column
        .and_then(|column| Some((sums[column], *report.totals.get(column)?)))
        .is_some_and(|(sum, total)| {
            (1..=i64::MAX.into()).contains(&total) && sum * 100 < total * i128::from(threshold)
        });
    let message = if report.totals.is_empty() {
        "The PROGRAM TOTALS row is missing, so the total and all shares are those of the listed rows."
    } else if stops_early || report.has_elision {
        "Rows are missing from the table. Their cost is shown as \"other\"."
    } else {
        return;
    };
    out.warn(Loss::End, None, message);
    if !report.is_cachegrind {
        out.warn(Loss::None, None, MAYBE_INCLUSIVE);
    }
}

/// The row of inlined code names no object. This gives each name's, or `None` where there are several.
fn objects_by_name(places: &[Origin]) -> FxHashMap<StringId, Option<StringId>> {
    let mut objects = FxHashMap::default();
    for place in places.iter().filter(|place| place.object != StringId::EMPTY) {
        let only = objects.entry(place.name).or_insert(Some(place.object));
        *only = only.filter(|&object| object == place.object);
    }
    objects
}

fn self_costs(table: &Table, names: &[String], unlisted: &[i64], out: &mut Builder) -> Section {
    let objects = objects_by_name(&table.places);
    let mut part = PartWriter::new((0..names.len()).collect(), false);
    let rows = table.rows(names.len());
    for (Origin { name, file, object, .. }, counts) in rows.chain([(Origin::default(), unlisted)]) {
        let is_rest = name == StringId::EMPTY || file == StringId::EMPTY;
        if is_rest && counts.iter().all(|&count| count == 0) {
            continue;
        }
        let module = objects.get(&name).copied().flatten().unwrap_or(object);
        let function = match name {
            StringId::EMPTY => Placeholder::BelowThreshold.function(),
            _ => out.symbols.add_function(Function { name, module, file: StringId::EMPTY }),
        };
        let entry = part.add_entry(Entry { function, is_nested: false });
        part.add_self_cost(Position { entry, file, ..Position::default() }, counts, None);
    }
    let metrics = names.iter().zip(part.totals()).map(|(name, total)| metric(name, total)).collect();
    let mut part = part.finish(out);
    part.label = "Run 1".to_owned();
    Section::new("", metrics, Shape::CallGraph(CallGraph { parts: vec![part], ..CallGraph::default() }))
}

/// The rows as printed, except those whose cost is included in another row of the same function.
fn inclusive(table: &Table, names: &[String], totals: &[Option<i64>], out: &mut Builder) -> Section {
    let objects = objects_by_name(&table.places);
    let mut samples = Samples::new(names.len());
    for (Origin { name, file, object, is_nested }, counts) in table.rows(names.len()) {
        if !is_nested && (object != StringId::EMPTY || !objects.contains_key(&name)) {
            let function = out.symbols.add_function(Function { name, module: object, file });
            let frame = out.symbols.add_frame(Frame { function, file, line: 0 });
            let stack = samples.stacks.child(StackId::EMPTY, frame);
            samples.push(stack, StringId::EMPTY, counts);
        }
    }
    if totals.contains(&None) {
        let message = "The PROGRAM TOTALS row is missing, so shares are those of the largest row.";
        out.warn(Loss::End, None, message);
    }
    let mut metrics = Vec::new();
    for ((name, total), column) in names.iter().zip(totals).zip(&samples.values) {
        let mut metric = metric(name, total.or(column.iter().copied().max()).unwrap_or(0));
        metric.title += ", inclusive";
        metrics.push(metric);
    }
    Section::new("Inclusive costs", metrics, Shape::Table(samples))
}
