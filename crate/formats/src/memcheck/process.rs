//! What Memcheck found in each process, which becomes a section.

use model::{
    Builder, Error, FrameId, Metric, Placeholder, Result, Samples, Section, Shape, StringId, Unit, add_to,
    sum,
};
use rustc_hash::FxHashMap;

use super::grammar::{KINDS, Loss};

const INDIRECT: usize = 1;
const REACHABLE: usize = 3;

#[derive(Default)]
pub struct Process {
    id: u64,
    command: Option<String>,
    /// Those of its last search for leaks, each with its frames innermost first.
    records: Vec<(Loss, Vec<FrameId>)>,
    is_in_record: bool,
    totals: [Option<i64>; 4],
    /// XML before Valgrind 3.24 has no summary, so only its options tell what it would list.
    lists_leaks: bool,
    lists_reachable: bool,
    is_xml: bool,
    pub expects_summary: bool,
    pub is_ended: bool,
    pub other_errors: u64,
}

impl Process {
    /// After an `exec`, the same process runs another program.
    pub fn begin(&mut self, command: &[u8]) {
        let command = Some(String::from_utf8_lossy(command).into_owned());
        *self = Self { id: self.id, command, expects_summary: true, lists_leaks: true, ..Self::default() };
    }

    pub fn note_option(&mut self, option: &str) {
        let kinds = option.strip_prefix("--show-leak-kinds=").unwrap_or_default();
        self.lists_reachable |=
            option == "--show-reachable=yes" || kinds == "all" || kinds.contains("reachable");
        self.lists_leaks &= option != "--leak-check=no";
    }

    /// Each search finds again what the one before it did.
    pub fn begin_search(&mut self) {
        (self.records, self.totals) = Default::default();
    }

    pub fn begin_record(&mut self, loss: Loss) {
        if self.totals[0].is_some() || self.records.last().is_some_and(|last| last.0.number >= loss.number) {
            self.begin_search();
        }
        self.records.push((loss, Vec::new()));
        self.is_in_record = true;
    }

    /// The frames of other errors are not even stored.
    pub fn add_frame(&mut self, frame: &mut dyn FnMut() -> FrameId) {
        if let Some((_, frames)) = self.records.last_mut().filter(|_| self.is_in_record) {
            frames.push(frame());
        }
    }

    pub fn end_record(&mut self) {
        self.is_in_record = false;
    }

    pub fn set_total(&mut self, kind: usize, bytes: i64) {
        if self.totals[kind].is_some() {
            self.begin_search();
        }
        self.totals[kind] = Some(bytes);
    }

    pub fn set_nothing_left(&mut self) {
        (self.records, self.totals) = (Vec::new(), [Some(0); 4]);
    }

    pub fn end_xml(&mut self) {
        (self.is_ended, self.is_xml) = (true, true);
    }

    fn has_summary(&self) -> bool {
        self.totals.iter().all(Option::is_some)
    }

    fn has_search(&self) -> bool {
        !self.records.is_empty() || self.totals[0].is_some() || self.is_xml && self.lists_leaks
    }

    fn warn(&self, out: &mut Builder) {
        let is_whole = self.has_summary() || self.is_xml;
        let is_cut = self.expects_summary && !self.is_ended || self.totals[0].is_some() || self.is_in_record;
        if !is_whole && is_cut {
            out.warn(model::Loss::End, None, "The output ends before its summary, so leaks may be missing.");
        } else if !is_whole && self.has_search() {
            out.warn(
                model::Loss::None,
                None,
                "There is no leak summary, so only the records that are listed count.",
            );
        }
        if self.other_errors > 0 {
            let message = format!("Only leaks are read. Other errors were skipped: {}.", self.other_errors);
            out.warn(model::Loss::None, None, &message);
        }
    }

    fn section(&self, title: String, out: &mut Builder) -> Section {
        let has_reachable = self.records.iter().any(|record| record.0.kind == REACHABLE);
        let count = REACHABLE
            + usize::from(has_reachable || self.lists_reachable || self.totals[REACHABLE].is_some());
        let mut samples = Samples::new(count);
        let mut push = |frames: &[FrameId], kind: usize, bytes: i64| {
            let (stack, mut values) = (samples.stacks.add(frames.iter().rev().copied()), [0; 4]);
            values[kind] = bytes;
            samples.push(stack, StringId::EMPTY, &values);
        };
        let mut listed = [0; 4];
        for (loss, frames) in &self.records {
            push(
                if frames.is_empty() { &[const { FrameId(Placeholder::NoStack as u32) }] } else { frames },
                loss.kind,
                loss.bytes,
            );
            add_to(&mut listed[loss.kind], loss.bytes);
        }
        for (kind, listed) in listed.into_iter().enumerate().take(count) {
            let indirect = sum(self.records.iter().map(|record| record.0.indirect));
            let total = self.totals[kind].unwrap_or(listed.max(if kind == INDIRECT { indirect } else { 0 }));
            if total > listed {
                push(&[Placeholder::NoStack.frame()], kind, total - listed);
            } else if total < listed {
                out.warn(model::Loss::Data, None, "The loss records add up to more than the summary.");
            }
        }
        let metric = |(kind, column): (&&str, &Vec<i64>)| {
            let title = [kind[..1].to_ascii_uppercase(), kind[1..].to_owned()].concat();
            Metric::new(kind.replace(' ', "_"), title, Unit::Bytes, out.total(column))
        };
        let metrics = KINDS.iter().zip(&samples.values).map(metric).collect();
        Section { is_leak_check: true, ..Section::of_allocations(title, metrics, Shape::Samples(samples)) }
    }
}

#[derive(Default)]
pub struct Processes {
    all: Vec<Process>,
    /// The places of this file's processes, by their ids.
    open: FxHashMap<u64, usize>,
}

impl Processes {
    pub fn has(&self, id: u64) -> bool {
        self.open.contains_key(&id)
    }

    pub fn of(&mut self, id: u64) -> &mut Process {
        let place = *self.open.entry(id).or_insert(self.all.len());
        self.all.extend((place == self.all.len()).then(|| Process { id, ..Process::default() }));
        &mut self.all[place]
    }

    pub fn end_file(&mut self, out: &mut Builder) {
        let first = self.all.len() - std::mem::take(&mut self.open).len();
        self.all[first..].iter().for_each(|process| process.warn(out));
    }

    /// If there are sections already, they are of the heap profile that the log was added to.
    pub fn add_sections(mut self, out: &mut Builder) -> Result<()> {
        self.all.retain(Process::has_search);
        if self.all.is_empty() {
            return Err(Error::new(
                "This Memcheck output has no search for leaks, and proflens reads no other errors. Let the program \
                 exit under `valgrind --leak-check=full`, and open all that it prints.",
            ));
        }
        let heaps = out.sections.len();
        for process in &self.all {
            let title = if self.all.len() > 1 {
                format!("Leaks of process {}", process.id)
            } else {
                "Leaks".to_owned()
            };
            let (mut section, index) = (process.section(title, out), out.sections.len() as u32);
            let command = process.command.clone().filter(|command| !command.is_empty());
            for other in &mut out.sections[..heaps] {
                let is_same = other
                    .command
                    .as_deref()
                    .zip(command.as_deref())
                    .is_none_or(|(a, b)| program(a) == program(b));
                if let (Shape::Snapshots(heap), true) = (&mut other.shape, is_same) {
                    heap.leak_check.get_or_insert(index);
                }
            }
            if heaps == 0 {
                out.command = out.command.take().or(command.clone());
                (section.command, section.process) = (command, Some(process.id).filter(|&id| id > 0));
            }
            out.sections.push(section);
        }
        let is_checked =
            |section: &Section| matches!(&section.shape, Shape::Snapshots(heap) if heap.leak_check.is_some());
        if heaps > 0 && !out.sections.iter().any(is_checked) {
            out.warn(
                model::Loss::None,
                None,
                "Memcheck's output is not of this heap's program, so the findings do not use it.",
            );
        }
        Ok(())
    }
}

fn program(command: &str) -> Option<&str> {
    command.split(' ').next()?.rsplit('/').next()
}
