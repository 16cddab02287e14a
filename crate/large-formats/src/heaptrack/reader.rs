//! Resolves a file's numbers to names and stacks, and passes its calls to the ledger.

use std::ops::Range;

use model::{Builder, Error, FrameId, Loss, Placeholder, Result, Section, StackId, StringId};

use super::grammar::{Record, event, record};
use super::ledger::Ledger;
use crate::common::Parser;
use crate::common::names::process_in_name;
use crate::common::sections::run_title;
use crate::input::{Line, Lines};

const NEWEST_VERSION: u64 = 3;
/// heaptrack records 64 callers at most.
const DEEPEST_TRACE: usize = 256;
/// Before heaptrack 1.1, the calls of static destructors follow the last time.
const FIRST_CLOSING_RELEASE: u64 = 0x10100;
const KILLED: &str = "The program crashed, was killed or left by _exit or exec, so heaptrack did not write its last \
                      allocations. Let it exit normally, and record again.";
const RAW: &str = "This is heaptrack's raw data, without names. On the machine that recorded it, run `zstd -dc FILE | \
                   /usr/lib/heaptrack/libexec/heaptrack_interpret | zstd > heaptrack.zst` and open the result.";

#[derive(Default)]
pub struct Reader {
    version: Option<u64>,
    release: u64,
    command: Option<String>,
    is_in_command: bool,
    texts: Vec<StringId>,
    /// For each address, its rows of `frames`.
    addresses: Vec<Range<usize>>,
    frames: Vec<FrameId>,
    /// Each an address, its caller and the account of what it allocates.
    traces: Vec<(u64, u64, Option<u32>)>,
    /// The numbers of the file stand for places in it, so nothing after a lost definition can be trusted.
    is_stopped: bool,
    is_ended: bool,
    /// How many calls came before the last time.
    timed_calls: Option<u64>,
    /// Whether the last time has no resident size yet. `None` in a file without those.
    lacks_resident: Option<bool>,
    ledger: Ledger,
}

/// The item with this number, counted from 1.
fn numbered<T>(items: &[T], number: u64) -> Option<&T> {
    items.get(usize::try_from(number.checked_sub(1)?).ok()?)
}

impl Parser for Reader {
    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        while !self.is_stopped {
            let (text, mut count, mut at) = (lines.rest(), 0, 0);
            while let Some(next) = text.get(at..).and_then(<[u8]>::first_chunk)
                && let Some((kind, length)) = event(next)
                && self.ledger.record(next[0] == b'+', kind)
            {
                (count, at) = (count + 1, at + length);
            }
            lines.pass(count, at);
            let Some(line) = lines.next() else { break };
            self.read_line(line, out)?;
        }
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        if let Some(line) = unfinished.filter(|line| line.text.starts_with(b"#") && !self.is_stopped) {
            self.read_line(line, out)?;
        }
        if !self.is_ended && !self.is_stopped {
            let message = "The file ends before the run does. What is live there counts as live at exit.";
            out.warn(Loss::End, unfinished.map(|line| line.number), message);
        } else if !self.is_stopped && !self.has_closing_time() {
            out.warn(Loss::End, None, KILLED);
        }
        std::mem::take(self).add_section(out);
        Ok(())
    }
}

impl Reader {
    /// At the exit heaptrack writes the time and the resident size, and empties its buffer. The `# ips` line proves
    /// nothing, since the interpreter adds it however its input ends.
    fn has_closing_time(&self) -> bool {
        self.release < FIRST_CLOSING_RELEASE
            || self.timed_calls == Some(self.ledger.calls) && self.lacks_resident != Some(true)
    }

    #[cold]
    #[inline(never)]
    fn read_line(&mut self, Line { text, number }: Line, out: &mut Builder) -> Result<()> {
        let record = record(text, self.version >= Some(3));
        self.is_in_command &= !matches!(record, Some(Record::System | Record::Text(_)));
        if let Some(command) = self.command.as_mut().filter(|_| self.is_in_command) {
            command.extend([" ", &String::from_utf8_lossy(text)]);
            return Ok(());
        }
        let is_understood = match record {
            Some(Record::Raw) if self.texts.is_empty() => return Err(Error::new(RAW)),
            Some(Record::Version(release, Some(version @ 1..=NEWEST_VERSION))) => {
                if self.version.is_some() {
                    self.end_file(None, out)?;
                }
                (self.release, self.version) = (release, Some(version));
                true
            }
            Some(Record::Version(..)) => {
                return Err(Error::at(
                    number,
                    "this heaptrack file is not of the versions 1 to 3 that proflens reads.",
                ));
            }
            Some(record) => self.take(record, out).is_some(),
            None => false,
        };
        if !is_understood && !self.is_ended {
            self.is_stopped = !matches!(text.first(), Some(b'+' | b'-' | b'c'));
            let (loss, rest) =
                if self.is_stopped { (Loss::End, ", with all after it") } else { (Loss::Data, "") };
            out.warn(
                loss,
                Some(number),
                &format!("A line is damaged or names what the file lacks, and was skipped{rest}."),
            );
        }
        Ok(())
    }

    fn take(&mut self, record: Record, out: &mut Builder) -> Option<()> {
        match record {
            Record::Command(text) => {
                self.command = Some(String::from_utf8_lossy(text).into_owned());
                self.is_in_command = self.texts.is_empty();
            }
            Record::Text(text) => self.texts.push(out.symbols.add_string(text)),
            Record::Address(numbers) => self.add_address(&numbers, out)?,
            Record::Trace(address, caller) => {
                (address <= self.addresses.len() as u64 && caller <= self.traces.len() as u64)
                    .then_some(())?;
                self.traces.push((address, caller, None));
            }
            Record::Kind(size, trace) => {
                let account = self.account_of(trace, out)?;
                self.ledger.add_kind(size.try_into().ok()?, account);
            }
            Record::Allocation(kind) => self.ledger.record(true, kind.try_into().ok()?).then_some(())?,
            Record::Free(kind) => self.ledger.record(false, kind.try_into().ok()?).then_some(())?,
            Record::Time(time) => {
                self.ledger.set_time(time);
                (self.timed_calls, self.lacks_resident) =
                    (Some(self.ledger.calls), self.lacks_resident.and(Some(true)));
            }
            Record::Resident => self.lacks_resident = Some(false),
            Record::Attached => {
                out.add_detail("Attached", b"What the process allocated before is missing.");
                out.add_setting("heaptrack attached to a running process", &[]);
            }
            Record::End(addresses) => {
                self.is_ended = true;
                if addresses != self.addresses.len() as u64 {
                    out.warn(Loss::Data, None, "The file has lost lines, so its names may be wrong.");
                }
            }
            Record::Version(..) | Record::Raw => return None,
            Record::System | Record::Unused => {}
        }
        Some(())
    }

    fn add_address(&mut self, numbers: &[u64], out: &mut Builder) -> Option<()> {
        let (symbols, first) = (&mut out.symbols, self.frames.len());
        let text = |number: Option<&u64>| match number {
            None | Some(0) => Some(StringId::EMPTY),
            Some(&number) => numbered(&self.texts, number).copied(),
        };
        let module = text(numbers.get(1))?;
        for fields in numbers[2..].chunks(3).chain((numbers.len() == 2).then_some(&[][..])) {
            let line = fields.get(2).and_then(|&line| line.try_into().ok()).unwrap_or(0);
            self.frames.push(symbols.add_code(
                text(fields.first())?,
                module,
                (text(fields.get(1))?, line),
                numbers[0],
            ));
        }
        self.addresses.push(first..self.frames.len());
        Some(())
    }

    fn account_of(&mut self, trace: u64, out: &Builder) -> Option<u32> {
        if trace > 0
            && let Some(account) = numbered(&self.traces, trace)?.2
        {
            return Some(account);
        }
        let steps =
            std::iter::successors(numbered(&self.traces, trace), |step| numbered(&self.traces, step.1));
        let rows = steps.take(DEEPEST_TRACE).filter_map(|step| numbered(&self.addresses, step.0).cloned());
        // As in heaptrack's own reports and in Massif's, the site is what called the allocator.
        let is_new = |frame: &FrameId| {
            out.symbols.name(out.symbols.frame(*frame).function).starts_with("operator new")
        };
        let frames = rows.flatten().map(|row| self.frames[row]).skip_while(is_new).take(4 * DEEPEST_TRACE);
        let path = match self.ledger.paths.add(frames) {
            StackId::EMPTY => self.ledger.paths.add([Placeholder::NoStack.frame()]),
            path => path,
        };
        let account = self.ledger.open_account(path);
        if trace > 0 {
            self.traces[trace as usize - 1].2 = Some(account);
        }
        Some(account)
    }

    #[cold]
    fn add_section(self, out: &mut Builder) {
        out.total(&self.ledger.allocated_bytes());
        let title = run_title("Heap", out);
        let process = out.file_prefix.strip_suffix(": ").and_then(process_in_name);
        out.command = out.command.take().or(self.command.clone());
        out.sections.push(Section { command: self.command, process, ..self.ledger.into_section(title) });
    }
}
