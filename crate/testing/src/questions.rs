//! Asks a document everything that a view can, for the property tests, the fuzzer and the scaling
//! example. A question may be refused, but must not panic.

use model::{Document, FunctionId, Shape};
use query::{Action, Analysis, Filter, Grouping, Rule, Scope, Search, Target, Tree, TreeShape, timed};
use report::tables::blocks;
use report::writer::TextFormat;
use report::{Arrangement, Expansion, Side, Table, api, findings};

pub const GROUPINGS: [Grouping; 4] = [Grouping::Function, Grouping::File, Grouping::Module, Grouping::Line];

/// Is told the name of each group of questions once it is answered.
pub type Done<'a> = &'a mut dyn FnMut(&'static str);

/// Each metric of each section, each detailed snapshot, the first part of a call graph, and some time and threads.
pub fn scopes(document: &Document) -> Vec<Scope> {
    let mut scopes = Vec::new();
    for (index, section) in document.sections.iter().enumerate() {
        let scope = || Scope { section: index as u32, ..Scope::default() };
        scopes.extend(
            section.metrics.iter().map(|metric| Scope { metric: Some(metric.name.clone()), ..scope() }),
        );
        match &section.shape {
            Shape::Snapshots(heap) => {
                let detailed = (0..).zip(&heap.snapshots).filter(|(_, snapshot)| snapshot.is_detailed());
                scopes.extend(detailed.map(|(index, _)| Scope { snapshot: Some(index), ..scope() }));
            }
            Shape::CallGraph(graph) if graph.parts.len() > 1 => {
                scopes.push(Scope { part: Some(0), ..scope() })
            }
            _ => {}
        }
        if let Some(threads) = &section.threads {
            scopes.push(Scope { apart: true, threads: vec![0], ..scope() });
            let third = threads.end().map(|end| end as f64 / 3.0);
            scopes.push(Scope { from: third, to: third.map(|third| third * 2.0), ..scope() });
        }
    }
    scopes
}

pub const FILTERS: usize = 7;

/// One of the kinds of filter, by number.
pub fn filter(choice: usize) -> Filter {
    let rule = |action| Filter {
        rules: vec![Rule { action, target: Target::Pattern, text: "^m|1$".into(), file: None }],
        ..Filter::default()
    };
    match choice % FILTERS {
        0 => rule(Action::Focus),
        1 => rule(Action::Hide),
        2 => rule(Action::Merge),
        3 => rule(Action::Only),
        4 => Filter { fold_allocators: true, minimum: 2.0, ..Filter::default() },
        5 => Filter { fold_libraries: true, ..Filter::default() },
        _ => Filter { collapse_recursion: true, ..Filter::default() },
    }
}

/// `choice` picks a scope and a filter to try beside the defaults.
pub fn ask_everything(document: &Document, choice: usize) {
    assert!(!api::info(document).sections.is_empty());
    let scopes = scopes(document);
    let chosen = Scope { filter: filter(choice), ..scopes[choice / FILTERS % scopes.len()].clone() };
    for scope in [Scope::default(), chosen] {
        ask(document, &scope, &mut |_| {});
    }
}

pub fn ask(document: &Document, scope: &Scope, done: Done) {
    let analysis = Analysis::new(document, scope).unwrap();
    views::section_overview(document, scope).unwrap();
    done("analysis");
    let extra = [Grouping::Thread, Grouping::CacheLine].into_iter();
    for by in GROUPINGS.into_iter().chain(extra.filter(|by| by.check(analysis.section(document)).is_ok())) {
        let rows = query::rows(document, &analysis, by);
        api::top_of(document, &analysis, &rows.iter().collect::<Vec<_>>());
        show(document, &report::cost_table(document, &analysis, by, &rows));
    }
    done("lists");
    for (is_inverted, is_by_line) in [(false, false), (true, false), (true, true)] {
        let mut tree = Tree::new(&analysis, TreeShape { is_inverted, is_by_line });
        let expansion = Expansion { hot: vec![0], ..Expansion::default() };
        show(
            document,
            &report::tree_table(
                document,
                (&analysis, &[]),
                &mut tree,
                &expansion,
                &report::Sought::default(),
            ),
        );
    }
    done("trees");
    let _ = report::writer::folded(&analysis, &document.symbols);
    done("folded");
    ask_about_a_function(document, &analysis, done);
    ask_about_series(document, scope);
    done("series");
    ask_about_time(document, &analysis);
    done("time");
    findings::findings(document, scope).unwrap();
    done("findings");
}

fn ask_about_a_function(document: &Document, analysis: &Analysis, done: Done) {
    let symbols = &document.symbols;
    let rows = query::rows(document, analysis, Grouping::Function);
    let function: Option<FunctionId> = rows.iter().find_map(|row| row.subject.function(symbols));
    let graph = analysis.graph(symbols);
    if let Some((function, node)) = function.and_then(|function| Some((function, graph.node_of(function)?))) {
        report::selection(document, analysis, &rows, function);
        query::neighbourhood(graph, analysis.flows(symbols), node, 0.01, 40);
        for side in [Side::Callers, Side::Callees] {
            show(
                document,
                &report::calls_table(analysis, symbols, node, side, &query::places(document, analysis, None)),
            );
        }
    }
    query::marked_cost(analysis, symbols, &Search::new("a").unwrap().marks(symbols));
    done("calls");
    let places = query::places(document, analysis, None);
    for with_calls in [false, true] {
        show(document, &report::hot_lines_table(document, analysis, &places, with_calls, None));
    }
    if let Some(at) = report::hottest_line(&places, function, symbols) {
        for source in [None, Some("int main() {\n}\n")] {
            show(document, &report::source_table(document, analysis, &places, &at, source));
        }
    }
    if let Some(function) = function {
        show(document, &report::assembly_table(document, analysis, function, None, &|_| Some("a\n\tb\n")));
    }
    done("lines");
}

fn ask_about_series(document: &Document, scope: &Scope) {
    let section = scope.section(document).unwrap();
    api::histograms(document, scope).unwrap();
    show(document, &report::histogram_table(&section.histograms));
    if let Ok(heap) = scope.heap(document) {
        let snapshots = api::timeline(document, scope).unwrap().snapshots;
        assert!(snapshots.iter().map(|each| each.time.value).is_sorted());
        let histories = query::history::Histories::new(document, scope).unwrap();
        show(document, &report::site_table(heap, &histories));
        show(document, &report::change_table(heap, &histories.sites, 0, snapshots.len() - 1));
    }
    for (ranking, ..) in blocks::rankings(section) {
        show(document, &blocks::table(document, scope, ranking).unwrap());
        let _ = report::block_detail::detail(document, scope, ranking, 0);
    }
}

fn ask_about_time(document: &Document, analysis: &Analysis) {
    let Ok((samples, threads)) = timed::parts(analysis.section(document)) else { return };
    timed::activity(threads, &analysis.window, 10);
    timed::Estimate::new(samples, threads, &document.symbols);
    let Ok(durations) = timed::durations(document, &analysis.scope) else { return };
    let rows = query::rows(document, analysis, Grouping::Function);
    show(document, &report::duration_table(document, analysis, &rows, &durations));
    for (function, calls) in (0..).map(FunctionId).zip(&durations).filter(|(_, it)| it.count > 0).take(3) {
        let histogram = timed::distribution(document, &analysis.scope, function, calls).unwrap().histogram;
        assert_eq!(query::histogram_count(&histogram), calls.count);
    }
}

fn show(document: &Document, table: &Table) {
    let symbols = &document.symbols;
    let by_name = Arrangement { sort: "name".into(), ascending: true, search: "a".into() };
    for arrangement in [Arrangement::default(), by_name] {
        let shown = report::arrange(table, symbols, &arrangement);
        report::page(table, symbols, &shown, 0, 20);
        for format in [TextFormat::Text, TextFormat::Csv, TextFormat::Json, TextFormat::Markdown] {
            crate::export(table, symbols, &shown[..shown.len().min(3)], format);
        }
    }
}
