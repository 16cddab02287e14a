use model::{Activity, Threads};

use crate::Window;

/// How many calls start, or samples fall, in each of `slots` equal parts of the run. Only the window's
/// threads count, and its time is ignored.
pub fn activity(threads: &Threads, window: &Window, slots: usize) -> Vec<u32> {
    let mut counts = vec![0; slots];
    let scale = slots as f64 / threads.end().unwrap_or(0).max(1) as f64;
    let mut count = |time: i64| counts[((time as f64 * scale) as usize).min(slots - 1)] += 1;
    match &threads.activity {
        Activity::Sampled { thread, time } => {
            let kept = thread.iter().zip(time).filter(|&(&thread, _)| window.has_thread(thread));
            kept.for_each(|(_, &time)| count(time));
        }
        Activity::Traced(trace) => {
            for track in trace.tracks.iter().filter(|track| window.has_thread(track.thread)) {
                track.start.iter().for_each(|&time| count(time));
            }
        }
    }
    counts
}
