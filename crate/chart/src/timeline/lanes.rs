//! Where each track lies, from top to bottom.

use proflens_core::model::Track;
use proflens_core::query::Window;

use super::TimelineOptions;

/// The heights of the thread's name, of a row, and of the gap below.
const NAMED: (i32, i32, i32) = (19, 17, 5);
const DENSE: (i32, i32, i32) = (15, 3, 1);
/// Browsers lay out nothing much taller.
const MOST_HEIGHT: i64 = 16_000_000;

pub struct Lane {
    pub track: usize,
    /// From the top of the first lane.
    pub top: i32,
    pub bottom: i32,
    pub head_height: i32,
    pub row_height: i32,
}

/// A lane is as tall as its deepest stack of the whole run, so that nothing jumps while zooming.
pub fn lanes(tracks: &[Track], window: &Window, options: &TimelineOptions) -> Vec<Lane> {
    let mut bottom = 0;
    let kept = tracks.iter().enumerate().filter(|(_, track)| window.has_thread(track.thread));
    let lane = |(index, track): (usize, &Track)| {
        let is_dense = options.is_dense && options.thread != Some(track.thread);
        let (head_height, row_height, gap) = if is_dense { DENSE } else { NAMED };
        let top = bottom;
        let rows = track.depth() as i64 * i64::from(row_height);
        bottom = (i64::from(top + head_height + gap) + rows).min(MOST_HEIGHT) as i32;
        Lane { track: index, top, bottom, head_height, row_height }
    };
    kept.map(lane).collect()
}
