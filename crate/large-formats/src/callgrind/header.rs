//! `key: value` lines. They may stand anywhere, and some of them begin a new part.

use model::{Builder, CallGraph, Error, Loss, Result};
use rustc_hash::FxHashSet;

use super::Callgrind;
use super::grammar::Header;
use crate::common::caches::add_description;
use crate::common::sections::add_command;

const LAST_TRIGGER: &str = "Program termination";

/// Who wrote the file, where that changes how it is read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Producer {
    Callgrind,
    Cachegrind,
    /// Valgrind's other tools, with `--xtree-memory` or `--xtree-leak`.
    Xtree,
    Xdebug,
    Yappi,
    Stackprof,
    #[default]
    Other,
}

impl Producer {
    pub fn from_creator(creator: &[u8]) -> Self {
        let known: [(&[u8], _); 5] = [
            (b"callgrind-", Self::Callgrind),
            (b"xtree-", Self::Xtree),
            (b"xdebug", Self::Xdebug),
            (b"yappi", Self::Yappi),
            (b"stackprof", Self::Stackprof),
        ];
        known.iter().find(|(prefix, _)| creator.starts_with(prefix)).map_or(Self::Other, |found| found.1)
    }
}

/// What tells one part from the others.
#[derive(Clone, Default)]
pub struct Origin {
    command: String,
    process: Option<u64>,
    dump: Option<u64>,
    thread: Option<u64>,
    trigger: String,
}

#[derive(Default)]
pub struct PartHeader {
    pub producer: Producer,
    /// The metric of each cost column.
    pub metrics: Vec<usize>,
    pub ends_mid_line: bool,
    /// The totals came after the costs, and no further function has been named.
    pub is_closed: bool,
    origin: Origin,
    /// The number and value of the `totals:` line.
    totals: Option<(u64, Vec<u8>)>,
    /// The same for `summary:`.
    pub summary: Option<(u64, Vec<u8>)>,
}

impl PartHeader {
    /// The line that states the sum of the costs.
    pub fn totals_key(&self) -> &'static str {
        if self.producer == Producer::Cachegrind { "summary" } else { "totals" }
    }

    /// The line with which this producer ends a part has not come yet.
    pub fn lacks_end(&self) -> bool {
        match self.producer {
            Producer::Callgrind | Producer::Cachegrind | Producer::Xtree | Producer::Stackprof => {
                self.totals.is_none()
            }
            Producer::Xdebug => self.summary.is_none(),
            Producer::Yappi | Producer::Other => false,
        }
    }

    pub fn why_cut(&self, is_call_open: bool) -> Option<&'static str> {
        match self.producer {
            _ if self.ends_mid_line => Some("it ends in the middle of a line, which was skipped"),
            Producer::Xdebug if self.lacks_end() => Some("a run has no \"summary:\" line"),
            Producer::Cachegrind if self.lacks_end() => Some("it has no closing \"summary:\" line"),
            _ if self.lacks_end() => Some("a part has no closing \"totals:\" line"),
            _ => is_call_open.then_some("its last call has no cost line"),
        }
    }

    /// Events, positions and the producer apply to the next part too, unless it names its own.
    pub fn leave_part(&mut self) -> (Origin, Option<(u64, Vec<u8>)>) {
        self.is_closed = false;
        let next = Origin {
            command: self.origin.command.clone(),
            process: self.origin.process,
            dump: self.origin.dump,
            ..Origin::default()
        };
        (std::mem::replace(&mut self.origin, next), self.totals.take())
    }
}

impl Callgrind {
    pub(super) fn read_header(&mut self, field: Header, line: u64, out: &mut Builder) -> Result<()> {
        let has_costs = self.state.part.is_some();
        let starts_part = match field {
            Header::Version(_) | Header::Part(_) => has_costs || self.state.header.totals.is_some(),
            Header::Thread(_) | Header::Events(_) | Header::Positions(_) => has_costs,
            _ => false,
        };
        if starts_part {
            self.end_part(out);
        }
        let header = &mut self.state.header;
        match field {
            // Xdebug 2.0 has no `creator:`, and is alone in giving this version.
            Header::Version(b"0.9.6") => header.producer = Producer::Xdebug,
            Header::Creator(value) => {
                header.producer = Producer::from_creator(value);
                self.state.names.has_suffixes = header.producer == Producer::Callgrind;
                out.add_detail("Creator", value);
            }
            Header::Command(value @ [_, ..]) => header.origin.command = add_command(value, out),
            Header::Process(pid) => header.origin.process = pid,
            Header::Part(dump) => header.origin.dump = dump,
            Header::Thread(thread) => header.origin.thread = thread,
            Header::Description((b"Trigger", text)) => {
                header.origin.trigger = String::from_utf8_lossy(text).into_owned()
            }
            Header::Description((b"Timerange", _) | (_, [])) => {}
            Header::Description((label, text)) => add_description(&String::from_utf8_lossy(label), text, out),
            Header::Event(event) => self.events.describe(event, line, out),
            Header::Events(value) => {
                header.metrics = self.events.declare(value, header.producer, line, out)?;
                self.state.cost_line.set_event_count(header.metrics.len());
            }
            Header::Positions(Some(columns)) => self.state.cost_line.set_positions(&columns),
            Header::Positions(None) => {
                return Err(Error::at(line, "\"positions:\" must list one or more of instr, bb and line."));
            }
            Header::Totals(value) => {
                (header.totals, header.is_closed) = (Some((line, value.to_vec())), has_costs)
            }
            // Its figures are no total: they can be peaks, zeros, or cover cost that has no line.
            Header::Summary(value) => header.summary = Some((line, value.to_vec())),
            Header::Version(_) | Header::Command(_) | Header::Unknown => {}
        }
        Ok(())
    }
}

/// A user can dump a part of a run on purpose, so this loses no data.
pub fn check_dumps(origins: &[Origin], out: &mut Builder) {
    let is_last = |origin: &&Origin| ["", LAST_TRIGGER].contains(&origin.trigger.as_str());
    let ended: FxHashSet<_> = origins.iter().filter(is_last).map(|origin| origin.process).collect();
    if origins.iter().any(|origin| !ended.contains(&origin.process)) {
        let message = "The last dump is not the program's end, so later costs are not here. Callgrind writes \
                       that one to the file without a dump's number.";
        out.warn(Loss::None, None, message);
    }
}

/// Names each part by what differs between them: "Dump 2, thread 1".
pub fn label_parts(CallGraph { parts, groups, .. }: &mut CallGraph, origins: &[Origin], out: &mut Builder) {
    type Field = fn(&Origin) -> Option<u64>;
    let fields: [(&str, Field); 3] =
        [("process", |from| from.process), ("dump", |from| from.dump), ("thread", |from| from.thread)];
    let differs = fields.map(|(_, field)| origins.iter().any(|origin| field(origin) != field(&origins[0])));
    let differences = |origin: &Origin, depth: usize| -> Vec<String> {
        let differing = fields[..depth].iter().zip(differs).filter(|(_, differs)| *differs);
        differing.filter_map(|((word, field), _)| Some(format!("{word} {}", field(origin)?))).collect()
    };
    let mut labels = model::TextInterner::default();
    for (index, (part, origin)) in parts.iter_mut().zip(origins).enumerate() {
        let mut words = differences(origin, fields.len());
        let known = labels.len();
        if words.is_empty() || (labels.intern(words.join(", ").as_bytes()) as usize) < known {
            words.push(format!("run {}", index + 1));
        }
        part.label = words.join(", ");
        part.label[..1].make_ascii_uppercase();
        if differs[1] && !origin.trigger.is_empty() {
            part.label += &format!(" ({})", origin.trigger);
        }
        (part.process, part.dump, part.thread) = (origin.process, origin.dump, origin.thread);
        part.command = origin.command.clone();
    }
    // By process, and then by dump.
    for depth in [1, 2] {
        let (fields, mut end) = (&fields[..depth], 0);
        for group in origins.chunk_by(|a, b| fields.iter().all(|(_, field)| field(a) == field(b))) {
            let range = end..end + group.len();
            end = range.end;
            if (2..origins.len()).contains(&group.len()) && groups.iter().rev().all(|it| it.1 != range) {
                groups.push((format!("All of {}", differences(&group[0], depth).join(", ")), range));
            }
        }
    }
    match origins {
        [] => {}
        [only] => {
            if let Some(thread) = only.thread {
                out.add_detail("Thread", thread.to_string().as_bytes());
            }
            if !["", LAST_TRIGGER].contains(&only.trigger.as_str()) {
                out.add_detail("Dumped by", only.trigger.as_bytes());
            }
        }
        _ => out.add_detail("Parts summed", origins.len().to_string().as_bytes()),
    }
}
