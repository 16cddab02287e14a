//! Works out from their times alone which calls lie within which.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use model::{Builder, Loss, Span, order};

/// How many tracks are searched for a call's caller. Any others hold calls without callees, so that the
/// work stays near linear.
const SEARCHED_TRACKS: usize = 16;

/// Of two calls with the same times the first is taken for the caller. A tracer that writes each call
/// when it ends has them the other way round.
pub fn put_callers_first(calls: &mut [Span]) {
    if calls.is_sorted_by_key(|call| call.end) && !calls.is_sorted_by_key(|call| call.start) {
        calls.reverse();
    }
}

/// Orders the calls and sets their depths. Those that overlap another without nesting are taken out, and
/// returned as further tracks.
pub fn nest(spans: &mut Vec<Span>, out: &mut Builder) -> Vec<Vec<Span>> {
    let key = |span: &Span| (span.start, Reverse(span.end));
    if !spans.is_sorted_by_key(key) {
        order::sort_by(spans, |a, b| key(a).cmp(&key(b)));
    }
    let mut tracks = Tracks { open: vec![Vec::new()], others: BinaryHeap::new() };
    let mut further: Vec<Vec<Span>> = Vec::new();
    spans.retain_mut(|span| {
        let track = tracks.choose(span);
        span.depth = tracks.open[track].len() as u32;
        tracks.open[track].push((span.start, span.end));
        if track > 0 {
            if span.depth == 0 {
                out.warn(Loss::None, None, OVERLAP);
            }
            further.resize_with(tracks.open.len() - 1, Vec::new);
            further[track - 1].push(*span);
        }
        track == 0
    });
    further
}

const OVERLAP: &str = "A call overlaps another of its thread without lying within it. Both are kept whole, \
                       so the time they share counts twice.";

struct Tracks {
    /// For each track, the start and end of the calls that are running, outermost first.
    open: Vec<Vec<(i64, i64)>>,
    /// The tracks that are not searched, by when their one call ends.
    others: BinaryHeap<Reverse<(i64, usize)>>,
}

impl Tracks {
    /// The track with the closest caller, or else one that is idle.
    fn choose(&mut self, span: &Span) -> usize {
        let (mut closest, mut idle) = (None, None);
        for track in 0..self.open.len().min(SEARCHED_TRACKS) {
            match self.innermost(track, span.start) {
                None => idle = idle.or(Some(track)),
                Some((start, end)) if end >= span.end => closest = closest.max(Some((start, Reverse(track)))),
                Some(_) => {}
            }
        }
        closest.map(|(_, track)| track.0).or(idle).unwrap_or_else(|| self.spare(span))
    }

    fn spare(&mut self, span: &Span) -> usize {
        let mut track = self.open.len();
        match self.others.peek() {
            Some(&Reverse((end, idle))) if end <= span.start => {
                self.others.pop();
                self.open[idle].clear();
                track = idle;
            }
            _ => self.open.push(Vec::new()),
        }
        if track >= SEARCHED_TRACKS {
            self.others.push(Reverse((span.end, track)));
        }
        track
    }

    #[inline]
    fn innermost(&mut self, track: usize, time: i64) -> Option<(i64, i64)> {
        let open = &mut self.open[track];
        while open.pop_if(|&mut (_, end)| end <= time).is_some() {}
        open.last().copied()
    }
}
