//! Gives events their meaning: calls on threads, and the names of both.

use model::{Builder, Error, FrameId, Loss, Result, StringId, Symbols, TextInterner};
use rustc_hash::FxHashMap;

use super::event::{Event, Time};
use crate::call_log;
use crate::call_log::{FURTHEST_TIME, Step, ThreadLog};
use crate::common::text::{file_and_line, opening_bracket};

#[derive(Default)]
pub struct Recording {
    logs: Vec<ThreadLog>,
    /// The threads of this file, which are the last of `logs`. Another file may have another clock, so
    /// its calls never nest within these.
    thread_keys: TextInterner,
    key: Vec<u8>,
    names: TextInterner,
    /// For each of `names`.
    frames: Vec<FrameId>,
    /// By pid and tid. A process has no tid; a thread has no pid if its metadata gives one number only.
    titles: FxHashMap<(StringId, StringId), StringId>,
    summaries: usize,
    first_unreadable_line: Option<u64>,
}

impl Recording {
    #[inline]
    pub fn add(&mut self, event: &Event, line: u64, out: &mut Builder) {
        let is_call = matches!(event.phase, b'B' | b'E' | b'X');
        let start = match event.start {
            _ if event.phase == b'M' => return self.add_title(event, &mut out.symbols),
            Time::Valid(start) => start,
            _ if is_call => return self.skip(line, "time (\"ts\")", out),
            _ => return,
        };
        let thread = self.thread(event, &mut out.symbols);
        self.logs[thread].touch(start);
        match event.phase {
            b'B' | b'E' => {
                let step = match (event.phase, &event.name[..]) {
                    (b'B', name) => Step::Enter(self.name(name, &mut out.symbols)),
                    (_, b"") => Step::Exit,
                    // uftrace writes only the end of a wait that began with pre-emption.
                    (_, name @ b"linux:schedule") => Step::ExitOf(self.name(name, &mut out.symbols)),
                    (_, name) => Step::ExitExpecting(self.name(name, &mut out.symbols)),
                };
                self.logs[thread].mark(start, step);
            }
            b'X' if event.has_average && event.name.starts_with(b"Total ") => self.summaries += 1,
            b'X' if event.pid == b"Spans" => {
                out.add_detail("Left out", b"PyTorch's span over the whole recording, which is no call");
            }
            b'X' => {
                match if event.duration == Time::Missing { event.thread_duration } else { event.duration } {
                    Time::Valid(duration @ 0..) if start + duration <= FURTHEST_TIME => {
                        let name = self.name(&event.name, &mut out.symbols);
                        self.logs[thread].call(start, start + duration, name);
                    }
                    _ => self.skip(line, "duration (\"dur\")", out),
                }
            }
            _ => {}
        }
    }

    #[cold]
    fn skip(&mut self, line: u64, field: &str, out: &mut Builder) {
        self.first_unreadable_line.get_or_insert(line);
        let message = format!("An event was skipped, since its {field} is missing or impossible.");
        out.warn(Loss::Data, Some(line), &message);
    }

    #[inline]
    fn thread(&mut self, event: &Event, symbols: &mut Symbols) -> usize {
        // uftrace gives a main thread no tid.
        let tid = if event.tid.is_empty() { &event.pid } else { &event.tid };
        self.key.clone_from(&event.pid);
        self.key.push(0xff);
        self.key.extend_from_slice(tid);
        let earlier = self.logs.len() - self.thread_keys.len();
        let thread = earlier + self.thread_keys.intern(&self.key) as usize;
        if thread == self.logs.len() {
            self.logs.push(ThreadLog::new(symbols.add_string(&event.pid), symbols.add_string(tid)));
        }
        thread
    }

    #[inline]
    fn name(&mut self, name: &[u8], symbols: &mut Symbols) -> FrameId {
        let number = self.names.intern(name);
        if number as usize == self.frames.len() {
            let (name, file, line) = split_location(name).unwrap_or((name, b"", 0));
            let name = if name.is_empty() { b"(unnamed)" } else { name };
            self.frames.push(symbols.add_stack_frame(name, b"", file, line));
        }
        FrameId(number)
    }

    fn add_title(&mut self, event: &Event, symbols: &mut Symbols) {
        let (pid, tid) = (symbols.add_string(&event.pid), symbols.add_string(&event.tid));
        let key = match &event.name[..] {
            b"process_name" => (pid, StringId::EMPTY),
            // uftrace puts the thread's id in `pid`, and again before its name.
            b"thread_name" if event.tid.is_empty() => (StringId::EMPTY, pid),
            b"thread_name" => (pid, tid),
            _ => return,
        };
        let number = if event.tid.is_empty() { &event.pid } else { &event.tid };
        let title = event.given_name.strip_prefix(&[b"[", &number[..], b"] "].concat()[..]);
        self.titles.insert(key, symbols.add_string(title.unwrap_or(&event.given_name)));
    }

    pub fn end_file(&mut self) {
        self.thread_keys = TextInterner::default();
    }

    pub fn finish(mut self, out: &mut Builder) -> Result<()> {
        self.name_threads(&mut out.symbols);
        if self.summaries > 0 {
            let text = format!("{} \"Total …\" events, which are clang's sums and not calls", self.summaries);
            out.add_detail("Left out", text.as_bytes());
        }
        let section = call_log::section(self.logs, &self.frames, out);
        out.sections.push(section.ok_or_else(|| match self.first_unreadable_line {
            Some(line) => Error::at(line, NO_TIMES),
            None => Error::new(NO_CALLS),
        })?);
        Ok(())
    }

    fn name_threads(&mut self, symbols: &mut Symbols) {
        let mut pids = self.logs.iter().filter(|log| log.has_calls()).map(|log| log.pid);
        let has_processes = pids.next().is_some_and(|first| pids.any(|pid| pid != first));
        let title = |pid, tid| self.titles.get(&(pid, tid)).copied().filter(|&id| id != StringId::EMPTY);
        for log in &mut self.logs {
            let thread = title(log.pid, log.tid).or(title(StringId::EMPTY, log.tid));
            log.name = match (title(log.pid, StringId::EMPTY), thread) {
                (Some(process), Some(thread)) if has_processes && process != thread => {
                    symbols.add_string(&[symbols.bytes(process), b": ", symbols.bytes(thread)].concat())
                }
                (process, thread) => thread.or(process).unwrap_or(StringId::EMPTY),
            };
        }
    }
}

const NO_TIMES: &str =
    "no call of this trace has a usable time. \"ts\" and \"dur\" must be microseconds, below 4.6e15.";
const NO_CALLS: &str = "This trace holds no calls: none of its events is of the kind B or X. Samples, \
                        counters and asynchronous events are not read.";

/// viztracer writes `work (/path/job.py:5)`.
fn split_location(text: &[u8]) -> Option<(&[u8], &[u8], u32)> {
    let (text, line) = file_and_line(text.strip_suffix(b")")?)?;
    // The bracket that the last one closes, since a path may hold pairs of its own.
    let opening = opening_bracket(text)?;
    Some((text[..opening].strip_suffix(b" ")?, &text[opening + 1..], line))
}
