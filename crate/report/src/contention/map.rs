//! One line's accesses, by offset and thread.

use model::{Count, Document, FrameId, Interner, Result, order};
use query::Analysis;

use super::accesses::{Accesses, Tally};
use super::keys::Key;
use super::lines::Lines;
use super::sharing::judge;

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

/// What one place in the code does to one offset in one row.
#[derive(Clone, Copy)]
pub struct Use {
    pub row: u32,
    pub offset: u32,
    pub site: FrameId,
    pub tally: Tally,
    pub writes: bool,
}

/// See [`Lines::find`] for `id`.
pub fn line_map(document: &Document, analysis: &Analysis, id: Option<&str>) -> Result<Option<LineMap>> {
    let accesses = Accesses::new(document, analysis)?;
    let lines = Lines::new(&accesses);
    let Some(line) = lines.find(id, &accesses)? else { return Ok(None) };
    let has_threads = Key::Tid.is_recorded(accesses.section);
    let mut samples = line.samples.clone();
    let place = |sample: usize| (accesses.offset(sample), accesses.named_thread(sample).map(|it| it.0));
    order::sort_indices(&mut samples, &mut |a, b| place(a).cmp(&place(b)));

    let (mut owners, mut rows, mut places) = (Interner::default(), Vec::new(), Interner::default());
    let (mut uses, mut rest) = (Vec::new(), Tally::default());
    for sample in samples.into_iter().map(|sample| sample as usize) {
        let Some(offset) = accesses.offset(sample) else {
            rest.add(&accesses.tally(sample));
            continue;
        };
        let (site, thread) = (accesses.site(sample), accesses.thread(sample).filter(|_| has_threads));
        let row = owners.intern(thread.map_or(accesses.function(sample).0, |thread| thread.frame.0));
        if row as usize == rows.len() {
            rows.push(thread.map_or_else(
                || super::words::frame_name(&accesses, site),
                |it| super::words::thread_name(&accesses, it.frame),
            ));
        }
        let index = places.intern((row, offset, site)) as usize;
        uses.resize(places.rows().len(), Use { row, offset, site, tally: Tally::default(), writes: false });
        uses[index].tally.add(&accesses.tally(sample));
        uses[index].writes |= accesses.is_write(sample);
    }
    order::sort_by(&mut uses, |a, b| a.row.cmp(&b.row));
    Ok(Some(LineMap {
        name: super::words::line_name(line, &accesses),
        physical: line.physical,
        size: accesses.line_size as u32,
        verdict: judge(&accesses, &line.samples).verdict.phrase(),
        metrics: accesses.metrics.clone(),
        has_threads,
        rows,
        uses,
        rest,
    }))
}
