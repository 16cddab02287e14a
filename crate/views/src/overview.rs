//! What the page's header and pickers show.

use model::{
    CallGraph, Document, Metric, Result, Section, Shape, Snapshot, Snapshots, StringId, Thread, Unit,
    Warning, add_to, order,
};
use query::compare::{Against, shared_metric, shared_metrics};
use query::runs::{Run, processes};
use query::{Grouping, Scope, formulas, has_calls};
use report::api::{self, Detail};
use report::series::scaling;
use report::text::{self, printable};
use report::{compared_facts, heap_facts, short_command, total_facts};
use serde::Serialize;

use crate::opened::TREND;
use crate::parts::{Choice, SectionOverview, View, choice};
use crate::session::Session;
use crate::state::Quantity;
use crate::state::ViewState;
use crate::view::VIEWS;

#[derive(Debug, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub format: String,
    pub command: Option<String>,
    pub details: Vec<Detail>,
    pub warnings: Vec<Warning>,
    /// Each with its index as the value.
    pub sections: Vec<Choice>,
    /// The section and the part of the largest process, if there are several.
    pub largest: Option<(u32, Option<u32>)>,
    /// Findings would hold up the first view noticeably.
    pub is_large: bool,
}

pub fn overview(session: &Session) -> Overview {
    let header = of_document(&session.document);
    let Some(runs) = session.file_runs() else { return header };
    let gap = |run: &Run| {
        let message = format!("{} is left out. {}", run.name, run.total.as_ref().err()?);
        Some(Warning { message, line: None, lost_data: true })
    };
    Overview {
        details: Vec::new(),
        warnings: runs.series.runs.iter().filter_map(gap).collect(),
        largest: None,
        ..header
    }
}

fn of_document(document: &Document) -> Overview {
    let (info, processes) = (api::info(document), processes(document, None).unwrap_or_default());
    let mut sections: Vec<_> =
        (0..).zip(&document.sections).map(|(at, it)| choice(at, printable(&it.title))).collect();
    // A process is known by its command, where that tells it from the others.
    for it in processes.iter().filter(|it| {
        it.portion.part.is_none() && processes[0].command != processes[processes.len() - 1].command
    }) {
        let title = &mut sections[it.portion.section as usize].text;
        *title = format!("{} ({title})", short_command(it.command.split(' ').next().unwrap_or_default(), 30));
    }
    Overview {
        format: document.format_title.clone(),
        command: info.command.map(|command| printable(&command).into_owned()),
        details: info.details,
        is_large: document.symbols.string_count() > 3000 || document.sections.iter().any(has_many_stacks),
        warnings: info.warnings,
        sections,
        largest: processes.first().map(|it| (it.portion.section, it.portion.part)),
    }
}

fn has_many_stacks(section: &Section) -> bool {
    match &section.shape {
        Shape::Samples(samples) => samples.stacks.count().max(samples.stack.len()) > 4000,
        Shape::Snapshots(heap) => heap.entry_path.len() > 4000,
        _ => false,
    }
}

pub fn section_overview(document: &Document, scope: &Scope) -> Result<SectionOverview> {
    let (section, symbols) = (scope.section(document)?, &document.symbols);
    let formula = scope.formula(section).or_else(|_| Scope::default().formula(section))?;
    let heap = scope.heap(document).ok();
    let graph = if let Shape::CallGraph(graph) = &section.shape { Some(graph) } else { None };
    let thread_name =
        |thread: &Thread| printable(symbols.name(symbols.frame(thread.frame).function)).into_owned();
    Ok(SectionOverview {
        command: command(document, scope).map(|command| printable(command).into_owned()),
        views: views(&|view| {
            (view.is_offered)(document, section) && (heap.is_some() || !view.needs_snapshots)
        }),
        groupings: groupings(document, section),
        metric: formula.metric.name.clone(),
        metrics: formulas(section).iter().map(|formula| metric_choice(&formula.metric)).collect(),
        facts: heap.map_or_else(|| total_facts(section, &formula, scope), heap_facts),
        snapshots: heap.map(snapshot_choices).unwrap_or_default(),
        peak: heap.map(|heap| heap.fullest() as u32),
        parts: graph.map(part_choices).unwrap_or_default(),
        keys: keys(document, section),
        threads: section.threads.iter().flat_map(|threads| &threads.list).map(thread_name).collect(),
        has_calls: has_calls(section),
        has_stacks: has_calls(section) && graph.is_none(),
        takes_binaries: graph.is_some() || symbols.has_copies(),
        ..SectionOverview::default()
    })
}

/// That of the scope's own process.
pub fn command<'a>(document: &'a Document, scope: &Scope) -> Option<&'a str> {
    let section = scope.section(document).ok()?;
    let of_part = match &section.shape {
        Shape::CallGraph(graph) => {
            graph.selected(scope.part.map(|it| it as usize)).first().map(|it| &it.command)
        }
        _ => None,
    };
    of_part
        .filter(|it| !it.is_empty())
        .or(section.command.as_ref())
        .or(document.command.as_ref())
        .map(String::as_str)
}

pub fn series_overview(session: &Session, scope: &Scope, state: &ViewState) -> Result<SectionOverview> {
    let name = session.file_runs().map(|runs| runs.series.metric.name.clone()).or(scope.metric.clone());
    let mut overview = section_overview(
        &session.document,
        &Scope { section: scope.section, metric: name, ..Scope::default() },
    )?;
    let scope = Scope { metric: Some(overview.metric.clone()), ..scope.clone() };
    let series = session.series(&scope, state.order.as_deref().unwrap_or_default())?;
    if session.file_runs().is_some() {
        (overview.views, overview.has_stacks) = (views(&|view| view.id == TREND), false);
    }
    let (facts, findings) = match state.sizes.as_ref().map(|sizes| session.scaling(&scope, sizes)) {
        Some(Ok(sized)) => (scaling::facts(&sized), scaling::findings(&sized)),
        Some(Err(error)) => (report::series::facts(&series), vec![scaling::refusal(&error)]),
        None => (report::series::facts(&series), report::series::findings(&series)),
    };
    Ok(SectionOverview {
        facts,
        findings: Some(findings),
        parts: Vec::new(),
        snapshots: Vec::new(),
        ..overview
    })
}

/// Refuses a pair that cannot be compared.
pub fn pair_overview(session: &Session, scope: &Scope, against: Against) -> Result<SectionOverview> {
    let pair = session.pair(scope, against, Grouping::Function)?;
    let metric = shared_metric(pair.sections(), scope.metric.as_deref())
        .or_else(|_| shared_metric(pair.sections(), None))?;
    let scope = Scope { metric: Some(metric.clone()), ..scope.clone() };
    let (comparison, rows) = session.changes(&scope, against, Grouping::Function)?;
    let (document, section) = (&session.document, scope.section(&session.document)?);
    let both = |has: &dyn Fn(&Section) -> bool| pair.document.sections.iter().all(has);
    let is_known = |quantity: &Quantity| match quantity {
        Quantity::SelfCost => true,
        Quantity::Inclusive => rows.iter().any(|row| row.inclusive.is_some()),
        Quantity::Calls => rows.iter().any(|row| row.calls.is_some()),
    };
    let mut groupings = groupings(document, section);
    groupings.retain(|by| !matches!(by, Grouping::Thread | Grouping::CacheLine));
    Ok(SectionOverview {
        command: command(document, &scope).map(|command| printable(command).into_owned()),
        part_labels: against.part.zip(scope.part).and_then(|parts| match &section.shape {
            Shape::CallGraph(graph) => {
                Some(<[u32; 2]>::from(parts).map(|it| printable(&graph.label(it as usize)).into_owned()))
            }
            _ => None,
        }),
        views: views(&|view| {
            view.compares
                && (comparison.heaps().is_ok() || !view.needs_snapshots)
                && both(&|section| (view.is_offered)(&pair.document, section))
        }),
        groupings,
        metric,
        metrics: shared_metrics(pair.sections())?.iter().map(metric_choice).collect(),
        facts: compared_facts(&comparison),
        keys: keys(document, section),
        has_calls: both(&has_calls),
        quantities: Quantity::ALL.into_iter().filter(|it| is_known(it)).collect(),
        findings: Some(session.causes(&scope, against)?.to_vec()),
        ..SectionOverview::default()
    })
}

fn views(is_offered: &dyn Fn(&View) -> bool) -> Vec<Choice> {
    VIEWS.iter().filter(|view| is_offered(view)).map(|view| choice(view.id, view.title)).collect()
}

fn metric_choice(metric: &Metric) -> Choice {
    let is_plain = metric.title.eq_ignore_ascii_case(&metric.name.replace('_', " "));
    let text = if is_plain { metric.title.clone() } else { format!("{} ({})", metric.title, metric.name) };
    choice(&metric.name, printable(&text))
}

fn part_choices(graph: &CallGraph) -> Vec<Choice> {
    let has_programs = graph.parts.iter().any(|part| part.command != graph.parts[0].command);
    let text = |index: usize, label: &str| match graph.selected(Some(index)).first().filter(|_| has_programs)
    {
        Some(part) => format!("{label}: {}", short_command(&part.command, 30)),
        None => label.to_owned(),
    };
    let labels = graph.labels().enumerate().filter(|_| graph.parts.len() > 1);
    labels.map(|(index, label)| choice(index, printable(&text(index, label)))).collect()
}

fn keys(document: &Document, section: &Section) -> Vec<Choice> {
    const MOST_KEYS: usize = 500;
    let Shape::Samples(samples) = &section.shape else { return Vec::new() };
    let mut sums = query::Paged::<Option<i64>>::new(document.symbols.string_count());
    for (label, &value) in samples.label.iter().zip(&samples.values[section.default_metric]) {
        add_to(sums[label.index()].get_or_insert(0), value);
    }
    let mut labels: Vec<_> =
        sums.written().filter(|it| it.0 > 0 && it.1.is_some()).map(|it| it.0 as u32).collect();
    order::sort_indices(&mut labels, &mut |a, b| sums[b].cmp(&sums[a]));
    let keys = labels.into_iter().take(MOST_KEYS).map(|label| document.symbols.text(StringId(label)));
    keys.map(|key| choice(key, key)).collect()
}

fn groupings(document: &Document, section: &Section) -> Vec<Grouping> {
    let located = query::located(document);
    let is_table = matches!(section.shape, Shape::Table(_));
    let offers = [
        (Grouping::Function, true),
        (Grouping::File, located.files && !is_table),
        (Grouping::Line, crate::view::has_lines(document, section)),
        (Grouping::Module, located.modules),
        (Grouping::Thread, section.threads.is_some()),
        (Grouping::CacheLine, section.contention.is_some()),
    ];
    offers.into_iter().filter_map(|(grouping, is_offered)| is_offered.then_some(grouping)).collect()
}

fn snapshot_choices(heap: &Snapshots) -> Vec<Choice> {
    let peak = heap.fullest();
    let role = if peak == heap.peak() { " (peak)" } else { " (largest)" };
    let detailed = heap.snapshots.iter().enumerate().filter(|(_, snapshot)| snapshot.is_detailed());
    let describe = |(index, snapshot): (usize, &Snapshot)| {
        let size = text::readable(snapshot.heap, Unit::Bytes.into());
        let mark = if index == peak { role } else { "" };
        choice(index, format!("{}: {size}{mark}", snapshot.number))
    };
    detailed.map(describe).collect()
}
