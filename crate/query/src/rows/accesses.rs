//! Rows of a profile that records memory accesses.

use model::{Contention, Document, Placeholder};

use super::{Grouping, Row, row_of};
use crate::contention::Accesses;
use crate::numbers::Keyed;
use crate::{Analysis, Subject};

/// One row for each address of a cache line, in any order. Processes that use one address share its row.
pub fn rows(document: &Document, analysis: &Analysis) -> Vec<Row> {
    let Ok(accesses) = Accesses::new(document, analysis) else { return Vec::new() };
    let mut rows = Keyed::new();
    for sample in accesses.kept() {
        let access = &accesses.all[sample];
        let subject = match access.address {
            0 if access.is_rest => Subject::Function(Placeholder::BelowThreshold.function()),
            address => Subject::Address(accesses.line_start(address)),
        };
        let is_estimated = access.is_estimated && !accesses.has_whole_lines();
        row_of(&mut rows, subject).add_self_cost(accesses.value(sample), is_estimated);
    }
    rows.values
}

/// Marks the rows by function, file, module, line or thread that include counts from rounded percentages.
pub fn mark_estimates(document: &Document, analysis: &Analysis, by: Grouping, rows: &mut [Row]) {
    let contention = analysis.section(document).contention.as_ref();
    if by == Grouping::CacheLine || !contention.is_some_and(Contention::has_estimates) {
        return;
    }
    let Ok(accesses) = Accesses::new(document, analysis) else { return };
    let symbols = &document.symbols;
    let subject = |sample| match accesses.thread(sample) {
        Some(thread) if by == Grouping::Thread => {
            Subject::Thread(symbols.function(symbols.frame(thread.frame).function).name)
        }
        _ => by.subject(symbols.frame(accesses.site(sample)), symbols),
    };
    let is_estimate = |&sample: &usize| accesses.all[sample].is_estimated && accesses.value(sample) != 0;
    let estimated: rustc_hash::FxHashSet<_> = accesses.kept().filter(is_estimate).map(subject).collect();
    for row in rows.iter_mut().filter(|row| estimated.contains(&row.subject)) {
        (row.is_estimated, row.is_approximate) = (true, true);
    }
}
