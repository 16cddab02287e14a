//! A flame chart from samples: neighbouring samples that share frames are drawn as one call.

use model::{Activity, Samples, Span, StackId, Stacks, Symbols, Threads, TraceBuilder, Track, order};

/// A sample lasts until the next, unless that is more than this many usual gaps away: the thread slept.
const LONGEST_GAP: i64 = 2;

/// Only for drawing. No figure is taken from it.
#[derive(Default)]
pub struct Estimate {
    pub stacks: Stacks,
    pub tracks: Vec<Track>,
    /// The median time between two samples of a thread.
    pub usual_gap: i64,
}

impl Estimate {
    pub fn new(samples: &Samples, threads: &Threads, symbols: &Symbols) -> Self {
        let Activity::Sampled { thread, time } = &threads.activity else { return Self::default() };
        let sorted =
            order::sorted_indices(time.len(), &mut |a, b| (thread[a], time[a]).cmp(&(thread[b], time[b])));
        let by_thread = || sorted.chunk_by(|&a, &b| thread[a as usize] == thread[b as usize]);
        let pairs = by_thread().flat_map(|run| run.windows(2));
        let gaps = pairs.map(|pair| time[pair[1] as usize] - time[pair[0] as usize]);
        let gaps: Vec<_> = gaps.filter(|&gap| gap > 0).collect();
        let by_size = order::sorted_indices(gaps.len(), &mut |a, b| gaps[a].cmp(&gaps[b]));
        let usual_gap = by_size.get(gaps.len() / 2).map_or(1, |&at| gaps[at as usize]);
        let mut builder = TraceBuilder::default();
        for run in by_thread() {
            let stacks = run.iter().map(|&sample| (time[sample as usize], samples.stack[sample as usize]));
            builder.add_track(thread[run[0] as usize], &spans(stacks, &samples.stacks, usual_gap, symbols));
        }
        let (stacks, tracks) = builder.into_tracks();
        Self { stacks, tracks, usual_gap }
    }
}

fn spans(
    samples: impl Iterator<Item = (i64, StackId)>,
    stacks: &Stacks,
    gap: i64,
    symbols: &Symbols,
) -> Vec<Span> {
    let (mut spans, mut open, mut frames) = (Vec::<Span>::new(), Vec::<usize>::new(), Vec::new());
    let mut samples = samples.peekable();
    while let Some((start, stack)) = samples.next() {
        let next = samples.peek().map(|next| next.0).filter(|next| (next - start) / LONGEST_GAP <= gap);
        let end = next.unwrap_or(start.saturating_add(gap));
        frames.clear();
        frames.extend(stacks.walk_back(stack));
        frames.reverse();
        let function = |frame| symbols.frame(frame).function;
        let goes_on = |&(&span, &frame): &(&usize, &_)| function(spans[span].frame) == function(frame);
        open.truncate(open.iter().zip(&frames).take_while(goes_on).count());
        open.iter().for_each(|&span| spans[span].end = end);
        for &frame in &frames[open.len()..] {
            spans.push(Span { start, end, frame, depth: open.len() as u32 });
            open.push(spans.len() - 1);
        }
        if next.is_none() {
            open.clear();
        }
    }
    spans
}
