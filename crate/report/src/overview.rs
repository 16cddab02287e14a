//! What the page's header and pickers show.

use model::{
    CallGraph, Document, Metric, Result, Section, Shape, Snapshot, Snapshots, StringId, Thread, Threads,
    Unit, Warning, add_to, order,
};
use query::{Grouping, Scope, formulas, has_calls, histogram_count};
use serde::Serialize;

use super::facts::{Fact, heap_facts, total_facts};
use crate::api::Detail;
use crate::text::printable;
use crate::{api, text};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub format: String,
    pub command: Option<String>,
    pub details: Vec<Detail>,
    pub warnings: Vec<Warning>,
    /// Each with its index as the value.
    pub sections: Vec<Choice>,
    /// Findings would hold up the first view noticeably.
    pub is_large: bool,
}

pub fn overview(document: &Document) -> Overview {
    let info = api::info(document);
    let choice = |(index, section): (usize, &Section)| Choice {
        value: index.to_string(),
        text: printable(&section.title).into_owned(),
    };
    Overview {
        format: document.format_title.clone(),
        command: info.command.map(|command| printable(&command).into_owned()),
        details: info.details,
        is_large: document.symbols.string_count() > 3000 || document.sections.iter().any(has_many_stacks),
        warnings: info.warnings,
        sections: document.sections.iter().enumerate().map(choice).collect(),
    }
}

fn has_many_stacks(section: &Section) -> bool {
    match &section.shape {
        Shape::Samples(samples) => samples.stacks.count().max(samples.stack.len()) > 4000,
        Shape::Snapshots(heap) => heap.entry_path.len() > 4000,
        _ => false,
    }
}

/// The serialized names are public: links and the element's `view` attribute use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum View {
    Heap,
    Sites,
    Blocks,
    Histogram,
    Contention,
    Timeline,
    Top,
    Flame,
    Tree,
    Callers,
    Graph,
    Durations,
    Lines,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SectionOverview {
    /// The views that its data supports; the first is the default.
    pub views: Vec<View>,
    pub groupings: Vec<Grouping>,
    /// The metric in use, which is the default if the scope names none that exists.
    pub metric: String,
    pub metrics: Vec<Choice>,
    pub facts: Vec<Fact>,
    /// The detailed snapshots, each with its index as the value.
    pub snapshots: Vec<Choice>,
    pub peak: Option<u32>,
    /// Indices of the section's histograms, largest count first.
    pub histograms: Vec<u32>,
    /// A call graph's parts or threads, if it has several.
    pub parts: Vec<Choice>,
    /// The labels beside its stacks, largest first.
    pub keys: Vec<String>,
    /// DHAT's ways to rank its stacks; the first is the default.
    pub rankings: Vec<Choice>,
    /// What memory accesses can be grouped by.
    pub access_keys: Vec<Choice>,
    /// The sizes of a cache line; the first is the default.
    pub line_sizes: Vec<u32>,
    /// The name of each thread.
    pub threads: Vec<String>,
    /// It has timestamps, so that a scope can name a range.
    pub is_timed: bool,
    pub is_allocation: bool,
    pub has_stacks: bool,
    pub has_addresses: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Choice {
    pub value: String,
    pub text: String,
}

pub fn section_overview(document: &Document, scope: &Scope) -> Result<SectionOverview> {
    let section = scope.section(document)?;
    let formula = scope.formula(section).or_else(|_| Scope::default().formula(section))?;
    let heap = scope.heap(document).ok();
    let graph = if let Shape::CallGraph(graph) = &section.shape { Some(graph) } else { None };
    let metrics = formulas(section).into_iter().map(|formula| metric_choice(&formula.metric));
    let counts: Vec<_> = section.histograms.iter().map(histogram_count).collect();
    let symbols = &document.symbols;
    let thread_name =
        |thread: &Thread| printable(symbols.name(symbols.frame(thread.frame).function)).into_owned();
    Ok(SectionOverview {
        views: views(document, section),
        groupings: groupings(document, section),
        metric: formula.metric.name.clone(),
        metrics: metrics.collect(),
        facts: heap.map_or_else(|| total_facts(section, &formula, scope), heap_facts),
        parts: graph.map(part_choices).unwrap_or_default(),
        keys: keys(document, section),
        rankings: crate::tables::blocks::rankings(section)
            .into_iter()
            .map(|(id, text)| Choice { value: id.to_owned(), text })
            .collect(),
        threads: section.threads.iter().flat_map(|threads| &threads.list).map(thread_name).collect(),
        is_timed: section.threads.as_ref().is_some_and(Threads::has_times),
        access_keys: query::contention::Key::recorded(section)
            .map(|key| Choice { value: key.names().0.to_owned(), text: key.names().1.to_owned() })
            .collect(),
        line_sizes: query::line_sizes(section),
        is_allocation: section.is_allocation,
        has_stacks: has_calls(section) && graph.is_none(),
        has_addresses: graph.is_some_and(|graph| graph.parts.iter().any(|part| part.instructions.is_some())),
        snapshots: heap.map(snapshot_choices).unwrap_or_default(),
        peak: heap.map(|heap| heap.peak() as u32),
        histograms: order::sorted_indices(counts.len(), &mut |a, b| {
            order::by_magnitude(counts[a], counts[b])
        }),
    })
}

pub fn metric_choice(metric: &Metric) -> Choice {
    let is_plain = metric.title.eq_ignore_ascii_case(&metric.name.replace('_', " "));
    let text = if is_plain { metric.title.clone() } else { format!("{} ({})", metric.title, metric.name) };
    Choice { value: metric.name.clone(), text: printable(&text).into_owned() }
}

fn views(document: &Document, section: &Section) -> Vec<View> {
    let (is_heap, has_calls) = (matches!(section.shape, Shape::Snapshots(_)), has_calls(section));
    let has_lines = match &section.shape {
        Shape::CallGraph(graph) => graph.records_lines,
        _ => has_calls && document.symbols.frames().iter().any(|frame| frame.line != 0),
    };
    let is_timed = section.threads.as_ref().is_some_and(Threads::has_times);
    let is_traced = section.threads.as_ref().and_then(Threads::trace).is_some();
    let offers = [
        (View::Heap, is_heap),
        (View::Sites, is_heap),
        (View::Blocks, section.blocks.is_some()),
        (View::Histogram, !section.histograms.is_empty()),
        (View::Contention, section.contention.is_some()),
        (View::Timeline, is_traced),
        (View::Top, true),
        (View::Durations, is_traced),
        (View::Flame, has_calls),
        // From samples it is an estimate, and so no first view.
        (View::Timeline, is_timed && !is_traced),
        (View::Tree, has_calls),
        (View::Callers, has_calls),
        (View::Graph, has_calls),
        (View::Lines, has_lines),
    ];
    offers.into_iter().filter_map(|(view, is_offered)| is_offered.then_some(view)).collect()
}

fn part_choices(graph: &CallGraph) -> Vec<Choice> {
    let parts = graph.parts.iter().enumerate().filter(|_| graph.parts.len() > 1);
    parts
        .map(|(index, part)| Choice { value: index.to_string(), text: printable(&part.label).into_owned() })
        .collect()
}

fn keys(document: &Document, section: &Section) -> Vec<String> {
    const MOST_KEYS: usize = 500;
    let Shape::Samples(samples) = &section.shape else { return Vec::new() };
    let mut sums = vec![None; document.symbols.string_count()];
    for (label, &value) in samples.label.iter().zip(&samples.values[section.default_metric]) {
        add_to(sums[label.index()].get_or_insert(0), value);
    }
    let mut labels: Vec<_> = (1..sums.len() as u32).filter(|&label| sums[label as usize].is_some()).collect();
    order::sort_indices(&mut labels, &mut |a, b| sums[b].cmp(&sums[a]));
    labels
        .into_iter()
        .take(MOST_KEYS)
        .map(|label| document.symbols.text(StringId(label)).to_owned())
        .collect()
}

fn groupings(document: &Document, section: &Section) -> Vec<Grouping> {
    let symbols = &document.symbols;
    let is_table = matches!(section.shape, Shape::Table(_));
    let has_files = symbols.frames().iter().any(|frame| frame.file != StringId::EMPTY)
        || symbols.functions().iter().any(|function| function.file != StringId::EMPTY);
    let has_modules = symbols.functions().iter().any(|function| function.module != StringId::EMPTY);
    let offers = [
        (Grouping::Function, true),
        (Grouping::File, has_files && !is_table),
        (Grouping::Module, has_modules),
        (Grouping::Thread, section.threads.is_some()),
        (Grouping::CacheLine, section.contention.is_some()),
    ];
    offers.into_iter().filter_map(|(grouping, is_offered)| is_offered.then_some(grouping)).collect()
}

fn snapshot_choices(heap: &Snapshots) -> Vec<Choice> {
    let peak = heap.peak();
    let detailed = heap.snapshots.iter().enumerate().filter(|(_, snapshot)| snapshot.is_detailed());
    let choice = |(index, snapshot): (usize, &Snapshot)| {
        let size = text::readable(snapshot.heap, Unit::Bytes.into());
        let mark = if index == peak { " (peak)" } else { "" };
        Choice { value: index.to_string(), text: format!("{}: {size}{mark}", snapshot.number) }
    };
    detailed.map(choice).collect()
}
