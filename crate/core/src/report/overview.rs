//! What the page's header and pickers show.

use serde::Serialize;

use crate::api::{self, Detail};
use crate::formats::FORMATS;
use crate::model::{Document, Section, Shape, Snapshot, Snapshots, StringId, Unit, Warning};
use crate::query::{Grouping, Scope, histogram_count};
use crate::text::{self, printable};
use crate::{Result, order};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Overview {
    pub format: &'static str,
    pub command: Option<String>,
    pub details: Vec<Detail>,
    pub warnings: Vec<Warning>,
    /// Each with its index as the value.
    pub sections: Vec<Choice>,
}

pub fn overview(document: &Document) -> Overview {
    let info = api::info(document);
    let choice = |(index, section): (usize, &Section)| Choice {
        value: index.to_string(),
        text: printable(&section.title).into_owned(),
    };
    Overview {
        format: FORMATS.iter().find(|format| format.name == info.format).map_or("", |format| format.title),
        command: info.command.map(|command| printable(&command).into_owned()),
        details: info.details,
        warnings: info.warnings,
        sections: document.sections.iter().enumerate().map(choice).collect(),
    }
}

/// The serialized names are public: links and the element's `view` attribute use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum View {
    Heap,
    Histogram,
    Top,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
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
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Choice {
    pub value: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Fact {
    pub label: String,
    pub value: String,
    pub help: String,
}

pub fn section_overview(document: &Document, scope: &Scope) -> Result<SectionOverview> {
    let section = scope.section(document)?;
    let metric = scope.formula(section).or_else(|_| Scope::default().formula(section))?.metric;
    let heap = scope.heap(document).ok();
    let metrics = section.metrics.iter().map(|metric| {
        let is_plain = metric.title.eq_ignore_ascii_case(&metric.name.replace('_', " "));
        let text =
            if is_plain { metric.title.clone() } else { format!("{} ({})", metric.title, metric.name) };
        Choice { value: metric.name.clone(), text: printable(&text).into_owned() }
    });
    let total = || Fact {
        label: "Total".to_owned(),
        value: text::with_unit(metric.total, metric.measure),
        help: format!("{}: {}", metric.title, text::exact(metric.total, metric.measure)),
    };
    let counts: Vec<_> = section.histograms.iter().map(histogram_count).collect();
    Ok(SectionOverview {
        views: views(section),
        groupings: groupings(document, section),
        metric: metric.name.clone(),
        metrics: metrics.collect(),
        facts: heap.map_or_else(|| vec![total()], heap_facts),
        snapshots: heap.map(snapshot_choices).unwrap_or_default(),
        peak: heap.map(|heap| heap.peak() as u32),
        histograms: order::sorted_indices(counts.len(), &mut |a, b| {
            order::by_magnitude(counts[a], counts[b])
        }),
    })
}

fn views(section: &Section) -> Vec<View> {
    let offers = [
        (View::Heap, matches!(section.shape, Shape::Snapshots(_))),
        (View::Histogram, !section.histograms.is_empty()),
        (View::Top, true),
    ];
    offers.into_iter().filter_map(|(view, is_offered)| is_offered.then_some(view)).collect()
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
    ];
    offers.into_iter().filter_map(|(grouping, is_offered)| is_offered.then_some(grouping)).collect()
}

fn heap_facts(heap: &Snapshots) -> Vec<Fact> {
    let size = |label: &str, bytes, snapshot: &Snapshot, remark: &str| {
        let [useful, extra, stacks] = [snapshot.heap, snapshot.extra, snapshot.stacks]
            .map(|bytes| text::exact(bytes, Unit::Bytes.into()));
        Fact {
            label: label.to_owned(),
            value: text::readable(bytes, Unit::Bytes.into()),
            help: format!(
                "Snapshot {}: {useful} heap, {extra} overhead, {stacks} stacks.{remark}",
                snapshot.number
            ),
        }
    };
    let (peak, largest) = (&heap.snapshots[heap.peak()], &heap.snapshots[heap.largest()]);
    let mut facts = vec![size("Peak heap", peak.heap, peak, "")];
    if peak.total() != peak.heap {
        facts.push(size(
            if peak.stacks > 0 { "With stacks" } else { "With overhead" },
            peak.total(),
            peak,
            "",
        ));
    }
    if largest.total() > peak.total() {
        let remark = " Massif marks a peak only when memory is freed, so the peak can be below the maximum.";
        facts.push(size("True maximum", largest.total(), largest, remark));
    }
    let last = &heap.snapshots[heap.snapshots.len() - 1];
    facts.push(size("Heap at end", last.heap, last, ""));
    let detailed = heap.snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    facts.push(Fact {
        label: "Snapshots".to_owned(),
        value: format!(
            "{} ({} detailed)",
            text::grouped(heap.snapshots.len() as i64),
            text::grouped(detailed as i64)
        ),
        help: "Only a detailed snapshot records who allocated. Record more with --detailed-freq=1."
            .to_owned(),
    });
    facts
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
