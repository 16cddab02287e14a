//! One process: how far it ran, and so what its last search for leaks leaves unknown.

use model::{Builder, Gap, Loss, Metric, Section, Shape};

use super::grammar::{DEFINITE, INDIRECT, KINDS, REACHABLE};
use super::search::Search;

const NO_SUMMARY: &str = "There is no leak summary, so only the records that are listed count. Record a log \
                          without -q, and open all of it.";
const MIDWAY: &str = "The last search for leaks was in the middle of the run, so what was lost later is unknown. \
                      Let the program exit under --leak-check=full.";
const NO_ALLOCATION: &str = "Memcheck saw no allocation at all. If the program is linked statically or has its own \
     allocator, record a dynamic build, or with --soname-synonyms=somalloc=NONE.";

#[derive(Default)]
pub struct Process {
    /// 0 if it is unknown.
    pub id: u64,
    /// The place of its file's first process.
    pub file: usize,
    /// Known if the output has its start.
    pub command: Option<String>,
    /// Its last so far.
    pub search: Search,
    pub has_exited: bool,
    /// Its last line was read.
    pub is_ended: bool,
    /// The kinds of which every record is listed. Older XML has no summary, so only its options tell.
    pub listed_kinds: Option<[bool; 4]>,
    /// How many distinct errors are no leaks.
    pub other_errors: u64,
    /// In any of its searches.
    pub has_listed_leaks: bool,
    /// Memcheck counted no call of the allocator in the whole run.
    pub saw_no_allocation: bool,
}

impl Process {
    /// The search that the next record or total belongs to. Each finds again what the one before it did.
    pub fn current_search(&mut self) -> &mut Search {
        if self.has_exited && !self.search.is_at_exit {
            self.search = Search::default();
            self.search.is_at_exit = true;
        }
        &mut self.search
    }

    pub fn set_nothing_left(&mut self) {
        self.search = Search::default();
        self.current_search().totals = [Some(0); 4];
    }

    /// The summary's count of distinct errors includes leaks, but also the errors that a paste left out.
    pub fn end_with_errors(&mut self, count: u64) {
        let kinds = if self.command.is_some() { KINDS.len() } else { REACHABLE };
        let has_no_leaks =
            !self.has_listed_leaks && self.search.totals[..kinds].iter().all(|&total| total == Some(0));
        self.other_errors = if has_no_leaks { count } else { self.other_errors.min(count) };
        self.is_ended = true;
    }

    pub fn has_search(&self) -> bool {
        !self.search.is_empty() || self.search.is_at_exit
    }

    /// Why the total of this kind at the exit is unknown, if it is.
    fn gap(&self, kind: usize) -> Option<String> {
        let search = &self.search;
        // A paste of a summary alone shows neither the start nor the exit, and is taken to be the last.
        if !search.is_at_exit && (self.has_exited || self.command.is_some() || search.has_changes) {
            return Some(MIDWAY.to_owned());
        } else if self.saw_no_allocation {
            return Some(NO_ALLOCATION.to_owned());
        }
        match self.listed_kinds.filter(|_| self.is_ended) {
            _ if search.totals[kind].is_some() => None,
            Some(listed) if listed[kind] || kind == INDIRECT && listed[DEFINITE] => None,
            Some(_) => Some(format!(
                "There is no leak summary, and Valgrind's options hide what is {}. Record with \
                 --show-leak-kinds=all, or without --xml=yes.",
                KINDS[kind]
            )),
            None => Some(NO_SUMMARY.to_owned()),
        }
    }

    pub fn warn(&self, out: &mut Builder) {
        let search = &self.search;
        let is_unfinished = (self.command.is_some() || self.has_exited) && !self.is_ended;
        let is_cut = is_unfinished || search.totals[DEFINITE].is_some() || search.is_in_record;
        if is_cut && !search.has_summary() {
            out.warn(Loss::End, None, "The output ends before its summary, so leaks may be missing.");
        } else if let Some(reason) =
            (0..REACHABLE).find_map(|kind| self.gap(kind)).filter(|_| self.has_search())
        {
            out.warn(Loss::None, None, &reason);
        }
        if self.other_errors > 0 {
            let message = format!("Only leaks are read. Other errors were skipped: {}.", self.other_errors);
            out.warn(Loss::None, None, &message);
        }
    }

    pub fn section(&self, title: String, out: &mut Builder) -> Section {
        let ((mut metrics, samples), mut gaps) = (self.search.samples(out), Vec::new());
        for (metric, Metric { title, .. }) in metrics.iter_mut().enumerate() {
            if let Some(reason) = self.gap(if metric < KINDS.len() { metric } else { INDIRECT }) {
                title.push_str(" (at least)");
                gaps.push(Gap { metric, reason });
            }
        }
        Section {
            default_metric: metrics.iter().position(|metric| metric.total > 0).unwrap_or(DEFINITE),
            is_leak_check: true,
            other_errors: self.other_errors,
            suppressed: self.search.suppressed,
            gaps,
            ..Section::of_allocations(title, metrics, Shape::Samples(samples))
        }
    }
}
