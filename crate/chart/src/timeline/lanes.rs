//! Where each track lies, from top to bottom.

use proflens_core::model::Track;
use proflens_core::query::Window;

use super::TimelineOptions;

/// Room for the thread's name.
pub const HEAD_HEIGHT: i32 = 19;
const NAMED_ROW_HEIGHT: i32 = 17;
const DENSE_ROW_HEIGHT: i32 = 3;
const GAP: i32 = 5;
/// Browsers lay out nothing much taller.
const MOST_HEIGHT: i64 = 16_000_000;

pub struct Lane {
    pub track: usize,
    /// From the top of the first lane.
    pub top: i32,
    pub bottom: i32,
    pub row_height: i32,
}

/// A lane is as tall as its deepest stack of the whole run, so that nothing jumps while zooming.
pub fn lanes(tracks: &[Track], window: &Window, options: &TimelineOptions) -> Vec<Lane> {
    let mut bottom = 0;
    let kept = tracks.iter().enumerate().filter(|(_, track)| window.has_thread(track.thread));
    let lane = |(index, track): (usize, &Track)| {
        let is_dense = options.is_dense && options.thread != Some(track.thread);
        let row_height = if is_dense { DENSE_ROW_HEIGHT } else { NAMED_ROW_HEIGHT };
        let top = bottom;
        let rows = track.depth() as i64 * i64::from(row_height);
        bottom = (i64::from(top + HEAD_HEIGHT + GAP) + rows).min(MOST_HEIGHT) as i32;
        Lane { track: index, top, bottom, row_height }
    };
    kept.map(lane).collect()
}
