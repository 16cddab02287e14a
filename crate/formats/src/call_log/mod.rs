//! Collects the entries, exits and whole calls of each thread in any order, and nests them into a trace.

mod nesting;
mod pairing;

use model::{Builder, FrameId, Section, Span, StringId, ThreadTable, TraceBuilder, order};

use self::pairing::{Mark, pair};

/// Times lie within this many nanoseconds of zero, 146 years, so that no difference overflows.
pub const FURTHEST_TIME: i64 = i64::MAX / 2;

/// What one thread did. Until the trace is built, a frame may be any small number that stands for one.
pub struct ThreadLog {
    pub pid: StringId,
    pub tid: StringId,
    pub name: StringId,
    marks: Vec<Mark>,
    calls: Vec<Span>,
    first: i64,
    last: i64,
}

/// The start or the end of a call.
#[derive(Clone, Copy)]
pub enum Step {
    Enter(FrameId),
    /// Ends the innermost call.
    Exit,
    /// Ends the innermost call, which should be of this function.
    ExitExpecting(FrameId),
    /// Ends the innermost call of this function, with all that it called; none if it is not running.
    ExitOf(FrameId),
}

impl ThreadLog {
    pub fn new(pid: StringId, tid: StringId) -> Self {
        let (marks, calls) = Default::default();
        Self { pid, tid, name: StringId::EMPTY, marks, calls, first: i64::MAX, last: i64::MIN }
    }

    /// Notes that the thread was alive.
    #[inline]
    pub fn touch(&mut self, time: i64) {
        (self.first, self.last) = (self.first.min(time), self.last.max(time));
    }

    #[inline]
    pub fn mark(&mut self, time: i64, step: Step) {
        self.touch(time);
        self.marks.push(Mark::new(time, step));
    }

    #[inline]
    pub fn call(&mut self, start: i64, end: i64, frame: FrameId) {
        self.touch(start);
        self.touch(end);
        self.calls.push(Span { start, end, frame, depth: 0 });
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty() || self.marks.iter().any(|mark| mark.is_entry())
    }
}

/// The section of all threads that made a call, if any did. Time zero is the earliest time of any log.
/// `frames` holds the frame for each number that the logs use.
pub fn section(mut logs: Vec<ThreadLog>, frames: &[FrameId], out: &mut Builder) -> Option<Section> {
    let origin = logs.iter().map(|log| log.first).min()?;
    // By length first, so that numbers are in order. A process starts with its main thread.
    let text = |id| (out.symbols.bytes(id).len(), out.symbols.bytes(id));
    let key = |log: &ThreadLog| (text(log.pid), log.tid != log.pid, text(log.tid));
    order::sort_by(&mut logs, |a, b| key(a).cmp(&key(b)));

    let (mut threads, mut trace) = (ThreadTable::default(), TraceBuilder::default());
    let mut running = vec![0; frames.len()];
    for ThreadLog { pid, tid, name, marks, mut calls, last, .. } in logs {
        let mut spans = pair(marks, last, &mut running, out);
        let mut overlapping = Vec::new();
        if !calls.is_empty() {
            nesting::put_callers_first(&mut calls);
            if spans.is_empty() {
                spans = calls;
            } else {
                spans.extend(calls);
            }
            overlapping = nesting::nest(&mut spans, out);
        }
        if spans.is_empty() {
            continue;
        }
        let thread = threads.add(pid, tid);
        threads.name(thread, name);
        for mut track in [spans].into_iter().chain(overlapping) {
            for span in &mut track {
                (span.start, span.end) = (span.start - origin, span.end - origin);
                span.frame = frames[span.frame.index()];
            }
            trace.add_track(thread, &track);
        }
    }
    if trace.is_empty() {
        return None;
    }
    let threads = threads.finish(&mut out.symbols);
    Some(trace.finish("Calls", threads, out))
}
