//! Where each track and each of its rows lies, from top to bottom.

use std::ops::Range;

use model::Track;
use query::Window;

use super::TimelineOptions;

const NAMED_ROW_HEIGHT: i32 = 17;
const THIN_ROW_HEIGHT: i32 = 3;
/// Rows below so many thin ones get one pixel, so that one deep stack pushes no thread out of sight.
const MOST_THIN_ROWS: i64 = 16;
/// A row has room for names if one of its calls is this many pixels wide.
const WIDTH_FOR_A_NAME: i64 = 14;
/// Browsers lay out nothing much taller.
const MOST_HEIGHT: i64 = 16_000_000;

pub struct Lane {
    pub track: usize,
    /// From the top of the first lane.
    pub top: i32,
    pub bottom: i32,
    /// Room for the thread's name.
    pub head_height: i32,
    /// The rows below these are thin.
    named_rows: usize,
}

impl Lane {
    /// From the bottom of the head.
    pub fn row_top(&self, depth: usize) -> i32 {
        let named = depth.min(self.named_rows) as i64;
        let thin = (depth as i64 - named).min(MOST_THIN_ROWS);
        let rest = depth as i64 - named - thin;
        (named * i64::from(NAMED_ROW_HEIGHT) + thin * i64::from(THIN_ROW_HEIGHT) + rest).min(MOST_HEIGHT)
            as i32
    }
}

/// `time` is in view, on `width` pixels.
pub fn lanes(
    tracks: &[Track],
    window: &Window,
    options: &TimelineOptions,
    time: &Range<i64>,
    width: i32,
) -> Vec<Lane> {
    let wide = ((time.end - time.start) / i64::from(width)).saturating_mul(WIDTH_FOR_A_NAME).max(1);
    let mut bottom = 0;
    let kept = tracks.iter().enumerate().filter(|(_, track)| window.has_thread(track.thread));
    let lane = |(index, track): (usize, &Track)| {
        let is_dense = options.is_dense && options.thread != Some(track.thread);
        let (head_height, gap, named_rows) = match is_dense {
            true => (15, 2, 0),
            false => {
                (19, 5, track.rows().take_while(|row| has_call_of(wide, track, row, time)).count().max(1))
            }
        };
        let mut lane = Lane { track: index, top: bottom, bottom, head_height, named_rows };
        bottom = (bottom + head_height + lane.row_top(track.depth()) + gap).min(MOST_HEIGHT as i32);
        lane.bottom = bottom;
        lane
    };
    kept.map(lane).collect()
}

/// Whether a call in the row lasts `duration`. It skips ahead by that much, which passes over only shorter calls.
fn has_call_of(duration: i64, track: &Track, row: &Range<usize>, time: &Range<i64>) -> bool {
    let mut calls = track.within(row, time);
    while !calls.is_empty() {
        if track.clipped(calls.start, time) >= duration {
            return true;
        }
        let limit = track.end[calls.start].saturating_add(duration);
        calls.start += track.end[calls.clone()].partition_point(|&end| end < limit).max(1);
    }
    false
}
