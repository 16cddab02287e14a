//! The fixtures against the reports that Valgrind's own scripts made of them.

use std::collections::BTreeMap;

use formats::load;
use model::Document;
use query::{Grouping, Scope};
use testing::{costs, fixture, in_metric, load_together};

type Costs = BTreeMap<String, (i64, i64)>;

fn report(name: &str) -> String {
    String::from_utf8(fixture(&format!("{name}.txt.gz"))).unwrap()
}

/// callgrind_annotate writes zero as a dot.
fn number(word: &str) -> Option<i64> {
    if word == "." { Some(0) } else { word.replace(',', "").parse().ok() }
}

/// Each row of ms_print's tables (number, time, total, heap, extra, stacks), with its tree's costs.
fn ms_print(name: &str) -> Vec<([i64; 6], Option<Costs>)> {
    let mut rows: Vec<([i64; 6], Option<Costs>)> = Vec::new();
    let mut path = Vec::new();
    for line in report(&format!("massif/{name}.ms_print")).lines() {
        let numbers: Option<Vec<_>> = line.split_whitespace().map(number).collect();
        if let Some(Ok(row)) = numbers.map(<[i64; 6]>::try_from) {
            rows.push((row, None));
        }
        let Some((share, rest)) = line.split_once("% (") else { continue };
        let costs = rows.last_mut().unwrap().1.get_or_insert_default();
        let (bytes, label) = rest.split_once("B) ").unwrap();
        let (Some(column), Some((_, frame))) = (share.find("->"), label.split_once(": ")) else { continue };
        let (bytes, name) = (number(bytes).unwrap(), frame.rsplit_once(" (").map_or(frame, |(name, _)| name));
        path.truncate(column / 2);
        if bytes > 0 && !path.contains(&name.to_owned()) {
            let (own, inclusive) = costs.entry(name.to_owned()).or_default();
            *own += if path.is_empty() { bytes } else { 0 };
            *inclusive += bytes;
        }
        path.push(name.to_owned());
    }
    rows
}

#[test]
fn massif_agrees_with_ms_print_in_every_snapshot() {
    let small = ["default", "time-ms", "time-bytes", "stacks", "pages", "never-frees"];
    let small = small.map(|name| (name, format!("massif/{name}.out")));
    let shop = [("shop", "examples/massif.out".into()), ("shop-after", "massif/shop-after.out.gz".into())];
    for (name, file) in small.into_iter().chain(shop) {
        let document = load(&fixture(&file)).unwrap();
        let (heap, rows) = (Scope::default().heap(&document).unwrap(), ms_print(name));
        assert_eq!((heap.snapshots.len(), &document.warnings), (rows.len(), &vec![]), "{name}");
        for (index, (ours, (row, tree))) in heap.snapshots.iter().zip(rows).enumerate() {
            assert_eq!(
                [ours.number as i64, ours.time, ours.total(), ours.heap, ours.extra, ours.stacks],
                row
            );
            let scope = Scope { snapshot: Some(index as u32), ..Scope::default() };
            let [ours, tree] = [ours.is_detailed().then(|| costs(&document, &scope)), tree].map(|costs| {
                // ms_print calls every unnamed frame `???`. Their inclusive costs overlap, so only self costs are summed.
                let (unnamed, named): (BTreeMap<_, _>, BTreeMap<_, _>) =
                    costs?.into_iter().partition(|(name, _)| {
                        name == "???" || name.rsplit(' ').next().unwrap().starts_with("0x")
                    });
                Some((named, unnamed.values().map(|costs| costs.0).sum::<i64>()))
            });
            assert_eq!(ours, tree, "{name}, snapshot {index}");
        }
        let text = report(&format!("massif/{name}.ms_print"));
        let peak =
            text.split_once(" (peak)").and_then(|(before, _)| before.rsplit([' ', '[']).next()?.parse().ok());
        assert_eq!(heap.marked_peak, peak, "{name}");
    }
}

#[test]
fn xtree_agrees_with_ms_print_in_every_measure() {
    let document = load(&fixture("massif/xtree.ms")).unwrap();
    let (metrics, rows) = (&document.sections[0].metrics, ms_print("xtree"));
    assert_eq!(metrics.len(), rows.len());
    for (metric, (row, tree)) in metrics.iter().zip(rows) {
        let mut ours = costs(&document, &in_metric(&metric.name));
        ours.retain(|_, cost| *cost != (0, 0));
        assert_eq!((metric.total, Some(ours)), (row[3], tree));
    }
}

/// The lines of callgrind_annotate's table, the totals first, each as its values and what follows them.
fn annotation(name: &str) -> (Vec<String>, Vec<(Vec<i64>, String)>) {
    let text = report(&format!("callgrind/{name}"));
    let events = text.lines().find_map(|line| line.strip_prefix("Events shown:")).unwrap();
    let events: Vec<_> = events.split_whitespace().map(str::to_owned).collect();
    let row = |line: &str| {
        let mut words = line.split_whitespace().filter(|word| *word != "(" && !word.ends_with("%)"));
        let values: Option<Vec<_>> = events.iter().map(|_| number(words.next()?)).collect();
        Some((values?, words.collect::<Vec<_>>().join(" ")))
    };
    let rows = text.lines().filter_map(row).collect();
    (events, rows)
}

/// From `file:name'2 [object]`. The report lists each recursion level and inlined file on its own line.
fn function_name(entry: &str) -> &str {
    let name = entry.split_once(':').unwrap().1;
    let has_object = |(_, object): &(&str, &str)| object.starts_with(['/', '?']);
    let name = name.rsplit_once(" [").filter(has_object).map_or(name, |(name, _)| name);
    name.strip_suffix("'2").unwrap_or(name)
}

/// Compares the total and each function's self cost, in every event, with the sum of these reports.
fn assert_self_costs(document: &Document, reports: &[&str]) {
    let annotations: Vec<_> = reports.iter().map(|name| annotation(&format!("{name}.annotate"))).collect();
    for (column, event) in annotations[0].0.iter().enumerate() {
        let mut expected = BTreeMap::new();
        for (_, rows) in &annotations {
            // The totals line repeats the file's `summary:`, which is a little high under --cache-sim.
            for (values, entry) in rows[1..].iter().filter(|(values, _)| values[column] != 0) {
                *expected.entry(function_name(entry).to_owned()).or_default() += values[column];
            }
        }
        let metric = document.sections[0].metrics.iter().find(|metric| &metric.name == event).unwrap();
        let ours = costs(document, &in_metric(event)).into_iter().map(|(name, (own, _))| (name, own));
        assert_eq!(metric.total, expected.values().sum::<i64>(), "{reports:?}, {event}");
        assert_eq!(
            ours.filter(|(_, own)| *own != 0).collect::<BTreeMap<_, _>>(),
            expected,
            "{reports:?}, {event}"
        );
    }
    assert_eq!(document.warnings, []);
}

const CALLGRIND: [(&str, &str); 5] = [
    ("shop", "examples/callgrind.out"),
    ("shop-after", "callgrind/shop-after.out.gz"),
    ("calls", "callgrind/calls.out"),
    ("instructions", "callgrind/instructions.out.gz"),
    ("one-recursion-level", "callgrind/one-recursion-level.out"),
];

#[test]
fn callgrind_self_costs_agree_with_callgrind_annotate() {
    for (name, file) in CALLGRIND {
        assert_self_costs(&load(&fixture(file)).unwrap(), &[name]);
    }
}

#[test]
fn threads_opened_together_agree_with_the_sum_of_their_reports() {
    let files = [1, 2, 3].map(|thread| fixture(&format!("callgrind/threads.out-0{thread}")));
    let document = load_together(&files.each_ref().map(|bytes| ("thread", &bytes[..]))).unwrap();
    assert_self_costs(&document, &["threads-01", "threads-02", "threads-03"]);
}

#[test]
fn combined_dumps_add_up_to_the_undivided_run() {
    let [parts, whole] =
        ["parts", "calls"].map(|name| load(&fixture(&format!("callgrind/{name}.out"))).unwrap());
    let [parts, whole] = [parts, whole].map(|document| costs(&document, &Scope::default()));
    for name in ["main", "fibonacci", "is_even", "sum_squares", "helper", "run_other"] {
        assert_eq!(parts[name], whole[name], "{name}");
    }
}

#[test]
fn callgrind_inclusive_costs_agree_with_callgrind_annotate_outside_recursion() {
    // The report counts nested calls again, and gives these more than they cost.
    let recursive = ["fibonacci", "is_even", "is_odd", "build_categories", "count_products", "Category"];
    for (name, file) in CALLGRIND {
        let mut expected = BTreeMap::<_, i64>::new();
        for (values, entry) in &annotation(&format!("{name}.inclusive")).1[1..] {
            let is_ours = entry.starts_with("/src/") && entry.ends_with(']');
            if is_ours && !recursive.iter().any(|word| entry.contains(word)) {
                *expected.entry(function_name(entry).to_owned()).or_default() += values[0];
            }
        }
        assert!(expected.len() >= 4, "{name}");
        let ours = costs(&load(&fixture(file)).unwrap(), &in_metric("Ir"));
        for (function, inclusive) in expected {
            assert_eq!(ours[&function].1, inclusive, "{name}, {function}");
        }
    }
}

#[test]
fn call_counts_are_those_that_the_programs_make() {
    let calls = |file: &str, name: &str| -> Vec<i64> {
        let top =
            testing::top(&load(&fixture(file)).unwrap(), &Scope::default(), Grouping::Function).unwrap();
        top.rows.iter().filter(|row| row.name == name).map(|row| row.calls.unwrap().value).collect()
    };
    for file in ["calls.out", "instructions.out.gz", "one-recursion-level.out", "parts.out"] {
        let file = format!("callgrind/{file}");
        assert_eq!([calls(&file, "fibonacci"), calls(&file, "is_even")], [[1973], [51]], "{file}");
        assert_eq!(calls(&file, "helper"), [7, 3], "{file}");
    }
    assert_eq!(calls("examples/callgrind.out", "add_tax(long)"), [309_000]);
    assert_eq!(calls("examples/callgrind.out", "next_random()"), [911_768]);
}
