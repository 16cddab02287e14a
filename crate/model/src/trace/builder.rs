//! Turns nested calls into stacks, tracks and their index, in one pass over each track.

use super::{Checkpoints, Sums, Trace, Track};
use crate::{
    Activity, Builder, FrameId, Metric, Samples, Section, Shape, StackId, Stacks, StringId, Thread, Threads,
    Unit, order,
};

/// One call, in nanoseconds from the file's first event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start: i64,
    pub end: i64,
    pub frame: FrameId,
    /// 0 for a call that nothing encloses.
    pub depth: u32,
}

#[derive(Default)]
pub struct TraceBuilder {
    stacks: Stacks,
    tracks: Vec<Track>,
    /// For each stack, how many tracks there were when it was last seen.
    last_seen: Vec<usize>,
}

impl TraceBuilder {
    /// Each call comes before its callees and lies within its caller, and the calls of one depth follow
    /// each other without overlap. No time is negative.
    pub fn add_track(&mut self, thread: u32, spans: &[Span]) {
        let Some(deepest) = spans.iter().map(|span| span.depth as usize).max() else { return };
        let mut next = vec![0_u32; deepest + 2];
        spans.iter().for_each(|span| next[span.depth as usize + 1] += 1);
        (1..next.len()).for_each(|depth| next[depth] += next[depth - 1]);
        let mut track = Track {
            thread,
            row_ends: next[1..].to_vec(),
            start: vec![0; spans.len()],
            end: vec![0; spans.len()],
            stack: vec![0; spans.len()],
            index: Checkpoints::default(),
        };
        let mut open = vec![StackId::EMPTY; deepest + 2];
        let serial = self.tracks.len() + 1;
        for span in spans {
            let depth = span.depth as usize;
            let stack = self.stacks.child(open[depth], span.frame);
            open[depth + 1] = stack;
            self.last_seen.resize(self.stacks.count(), 0);
            if std::mem::replace(&mut self.last_seen[stack.index()], serial) != serial {
                track.index.stacks.push(stack.0);
            }
            let call = next[depth] as usize;
            next[depth] += 1;
            (track.start[call], track.end[call], track.stack[call]) = (span.start, span.end, stack.0);
        }
        self.tracks.push(track);
    }

    pub fn is_empty(&self) -> bool {
        self.tracks.is_empty()
    }

    /// The stacks of the calls, and their tracks without an index: enough to draw them.
    pub fn into_tracks(self) -> (Stacks, Vec<Track>) {
        (self.stacks, self.tracks)
    }

    /// A section with the one metric `time`. The tracks' threads index `threads`.
    pub fn finish(self, title: &str, threads: Vec<Thread>, out: &mut Builder) -> Section {
        let Self { stacks, mut tracks, .. } = self;
        let mut sums = Sums::new(stacks.count());
        for track in &mut tracks {
            let stacks = std::mem::take(&mut track.index.stacks);
            track.index = Checkpoints::new(std::slice::from_ref(track), stacks, &mut sums);
        }
        order::sort_by(&mut tracks, |a, b| a.thread.cmp(&b.thread));
        let index = Checkpoints::new(&tracks, (1..stacks.count() as u32).collect(), &mut sums);
        index.add_range(&tracks, &(i64::MIN..i64::MAX), &mut sums);
        if sums.time.contains(&i64::MAX) {
            out.warn_overflow(None);
        }
        let Sums { time: mut self_time, calls } = sums;
        stacks.subtract_callees(&mut self_time);
        let metric = Metric::new("time", "Time", Unit::Nanoseconds, out.total(&self_time));
        let (stack, label) =
            ((0..self_time.len() as u32).map(StackId).collect(), vec![StringId::EMPTY; self_time.len()]);
        let samples = Samples { stacks, stack, label, values: vec![self_time], calls };
        let end = tracks.iter().map(|track| track.end[track.row(0).end - 1]).max().unwrap_or(0);
        let activity = Activity::Traced(Trace { tracks, index, end });
        let threads = Some(Threads { list: threads, activity });
        Section { threads, ..Section::new(title, vec![metric], Shape::Samples(samples)) }
    }
}
