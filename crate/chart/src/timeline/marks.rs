//! The boxes of one row. There are at most as many as pixels, and each takes one search.

use std::ops::Range;

use model::Track;

/// Narrower calls are joined, if they are no further apart than this too.
const LEAST_WIDTH: f64 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// One call, unless it stands for several that are too narrow.
    pub calls: Range<usize>,
    pub depth: usize,
    pub left: i32,
    pub right: i32,
}

pub fn marks(track: &Track, depth: usize, time: &Range<i64>, shortest: i64, width: i32) -> Vec<Mark> {
    let per_pixel = (time.end - time.start) as f64 / f64::from(width);
    let pixels_per_time = 1.0 / per_pixel;
    let x = |at: i64| (at.clamp(time.start, time.end) - time.start) as f64 * pixels_per_time;
    let Range { start: mut call, end } = track.within(&track.row(depth), time);
    let (mut marks, mut is_last_narrow) = (Vec::<Mark>::new(), false);
    while let Some(first) = (call..end).find(|&call| track.duration(call) >= shortest) {
        let (left, right) = (x(track.start[first]), x(track.end[first]));
        let is_narrow = right - left < LEAST_WIDTH;
        call = first + 1;
        if is_narrow {
            let limit = time.start.saturating_add(((left + LEAST_WIDTH) * per_pixel) as i64);
            call += count_up_to(&track.end[call..end], limit);
        }
        let last = (first..call).rfind(|&call| track.duration(call) >= shortest).unwrap_or(first);
        let left = (left as i32).min(width - 1);
        let right = (x(track.end[last]) as i32).max(left + 1);
        match marks.last_mut() {
            Some(before) if is_narrow && is_last_narrow && left <= before.right + LEAST_WIDTH as i32 => {
                (before.calls.end, before.right) = (last + 1, right);
            }
            _ => marks.push(Mark { calls: first..last + 1, depth, left, right }),
        }
        is_last_narrow = is_narrow;
    }
    marks
}

/// An exponential search, since the answer is near the start of a row that can have millions of calls.
fn count_up_to(ends: &[i64], limit: i64) -> usize {
    let mut reach = 1;
    while ends.get(reach - 1).is_some_and(|&end| end <= limit) {
        reach *= 2;
    }
    reach / 2 + ends[reach / 2..reach.min(ends.len())].partition_point(|&end| end <= limit)
}

#[cfg(test)]
mod tests {
    use model::{FrameId, Span, TraceBuilder};

    use super::*;

    fn track(calls: impl Iterator<Item = (i64, i64)>) -> Track {
        let spans: Vec<_> =
            calls.map(|(start, end)| Span { start, end, frame: FrameId(3), depth: 0 }).collect();
        let mut builder = TraceBuilder::default();
        builder.add_track(0, &spans);
        builder.into_tracks().1.remove(0)
    }

    #[test]
    fn narrow_calls_are_joined_and_a_wide_one_among_them_stands_alone() {
        let narrow = |from: i64| (0..10_000).map(move |index| (from + index * 4, from + index * 4 + 3));
        let track = track(narrow(0).chain([(40_000, 50_000)]).chain(narrow(60_000)));
        let found = |shortest| {
            let marks = marks(&track, 0, &(0..100_000), shortest, 100).into_iter();
            marks.map(|mark| (mark.calls, mark.left, mark.right)).collect::<Vec<_>>()
        };
        assert_eq!(found(0), [(0..10_000, 0, 39), (10_000..10_001, 40, 50), (10_001..20_001, 60, 99)]);
        assert_eq!(found(4), [(10_000..10_001, 40, 50)]);
    }
}
