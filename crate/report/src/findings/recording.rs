//! What is wrong with the recording itself, and how to record again.

use model::{Document, Placeholder, Result, Section, Shape, StringId};
use query::recording::{Recording, is_installed};
use query::{Analysis, Scope, has_calls, is_at_least, is_nameless};

use super::finding::Priority;
use super::phrase::percent;
use super::sentence::{Sentence, say};
use super::{Finding, Kind, Link};
use crate::text::words::clipped;

/// The percentage of the samples that must lack a stack.
const MOST: u8 = 50;

fn needed(text: Sentence) -> Finding {
    Finding { priority: Priority::Needed, ..Finding::new(Kind::Limits, text, Link::default()) }
}

/// A flaw after which no other finding says anything about the program.
pub fn fatal(document: &Document, section: &Section) -> Option<Finding> {
    let recording = Recording::of(document);
    let text = match &recording.wrapper {
        Some(name) => say!(
            "Only {} was recorded, and not what it started. Record with --trace-children=yes.",
            clipped(name)
        ),
        None if recording.has_sanitizer && section.is_allocation => {
            say!(
                "A sanitizer replaced the allocator, so the program's own memory is missing. Record a build without -fsanitize."
            )
        }
        None => return None,
    };
    Some(needed(text))
}

/// Puts the flaws that explain the findings before them, and the others after them.
pub fn add_flaws(document: &Document, scope: &Scope, findings: &mut Vec<Finding>) -> Result<()> {
    let (section, recording) = (scope.section(document)?, Recording::of(document));
    let mut leading = Vec::new();
    if !section.is_allocation && has_calls(section) {
        let sanitizer =
            say!("This build has a sanitizer, whose checks are counted too. Record one without -fsanitize.");
        leading.extend(recording.has_sanitizer.then_some(sanitizer));
        let debug = say!(
            "This is a Rust debug build, whose costs are unlike the optimized one's. Build with --release and debug = true."
        );
        leading.extend(recording.is_rust_debug.then_some(debug));
    }
    let lineless = findings.first().filter(|first| lacks_lines(document, section, first));
    let lineless =
        lineless.map(|_| say!("The program has no line numbers. Build it with -g, or add its debug file."));
    let waits = recording.waits_in.as_ref().map(|name| {
        say!("The program calls {}. Time spent waiting is not counted: a profiler of wall time, or strace -T, shows it.", clipped(name))
    });
    findings.splice(..0, leading.into_iter().map(needed));
    findings.extend(lineless.into_iter().chain(waits).map(needed));
    Ok(())
}

/// Leads the findings of a sampled profile in which most of the cost has no stack.
pub fn add_stackless(document: &Document, analysis: &Analysis, findings: &mut Vec<Finding>) {
    let section = analysis.section(document);
    if section.is_allocation || !matches!(section.shape, Shape::Samples(_)) || !has_calls(section) {
        return;
    }
    let cost = analysis.self_costs(&document.symbols)[Placeholder::NoStack.function().index()];
    if cost > 0 && is_at_least(cost, MOST, analysis.total) {
        findings.retain(|it| {
            it.kind != Kind::None && (it.kind != Kind::Outside || !it.text.contains("no stack"))
        });
        let text = say!(
            "{} of the cost has no stack. Record both the kernel's and the program's stacks, and build with -fno-omit-frame-pointer.",
            percent(cost, analysis.total, analysis.measure)
        );
        findings.insert(0, needed(text));
    }
}

/// Whether the finding is about a function of the user's that Valgrind could name, but not place.
fn lacks_lines(document: &Document, section: &Section, finding: &Finding) -> bool {
    let symbols = &document.symbols;
    let could_have = match &section.shape {
        Shape::CallGraph(graph) => graph.records_lines,
        _ => section.is_allocation,
    };
    let function =
        finding.link.selected.as_ref().and_then(|key| key.find(symbols)).map(|it| symbols.function(it));
    could_have
        && finding.route.iter().all(|frame| frame.line.is_none())
        && function.is_some_and(|it| {
            it.file == StringId::EMPTY
                && !is_installed(symbols.text(it.module))
                && !is_nameless(symbols.text(it.name))
        })
}
