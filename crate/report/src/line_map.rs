//! One line's accesses, by offset and thread.

use model::{Count, Document, Result};
use query::Analysis;
use query::contention::{Accesses, LineUses, Lines, Tally, Use, judge};

use crate::text::contention::{frame_name, line_name, thread_name, verdict_phrase};

pub struct LineMap {
    pub name: String,
    /// 0 if it was not recorded.
    pub physical: u64,
    pub size: u32,
    /// "looks like false sharing"
    pub verdict: String,
    /// The counts that the profile has.
    pub metrics: Vec<Count>,
    /// False if the file names no threads, so that the rows are functions.
    pub has_threads: bool,
    /// In order of their first offset.
    pub rows: Vec<String>,
    /// By row, then by offset.
    pub uses: Vec<Use>,
    /// What a report gives to no offset.
    pub rest: Tally,
}

/// See [`Lines::find`] for `id`.
pub fn line_map(document: &Document, analysis: &Analysis, id: Option<&str>) -> Result<Option<LineMap>> {
    let accesses = Accesses::new(document, analysis)?;
    let lines = Lines::new(&accesses);
    let Some(line) = lines.find(id, &accesses)? else { return Ok(None) };
    let LineUses { has_threads, rows, uses, rest } = LineUses::new(&accesses, line);
    let name = |frame| if has_threads { thread_name(&accesses, frame) } else { frame_name(&accesses, frame) };
    Ok(Some(LineMap {
        name: line_name(line, &accesses),
        physical: line.physical,
        size: accesses.line_size as u32,
        verdict: verdict_phrase(judge(&accesses, &line.samples).verdict),
        metrics: accesses.metrics.clone(),
        has_threads,
        rows: rows.into_iter().map(name).collect(),
        uses,
        rest,
    }))
}
