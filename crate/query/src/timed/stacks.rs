//! The stacks of some threads in a stretch of time.

use model::{
    Activity, Placeholder, Samples, Section, StackId, Stacks, Sums, Thread, Threads, Trace, Track, add_to,
    order,
};

use crate::{FrameTree, Window};

/// With `is_apart`, each thread is a root above its own stacks.
pub fn tree(
    (section, samples, threads): (&Section, &Samples, &Threads),
    window: &Window,
    metric: usize,
    is_apart: bool,
) -> FrameTree {
    let stacks = &samples.stacks;
    let thread_of_sample = match &threads.activity {
        Activity::Traced(trace) if is_apart => return traced_apart(trace, stacks, &threads.list, window),
        Activity::Traced(trace) => return traced(indexed_sums(trace, stacks, window), stacks),
        Activity::Sampled { thread, .. } => thread,
    };
    if !is_apart {
        return FrameTree::of_samples(samples, metric, |sample| window.has_sample(section, sample))
            .without_idle_rows();
    }
    let mut kept: Vec<u32> =
        (0..samples.stack.len() as u32).filter(|&at| window.has_sample(section, at as usize)).collect();
    order::sort_indices(&mut kept, &mut |a, b| thread_of_sample[a].cmp(&thread_of_sample[b]));
    let mut apart = Apart::new(stacks);
    for sample in kept.into_iter().map(|sample| sample as usize) {
        let thread = threads.list[thread_of_sample[sample] as usize];
        apart.add(thread, samples.stack[sample], samples.values[metric][sample], 0);
    }
    FrameTree::new(&apart.stacks, &apart.stack_cost, &[]).without_idle_rows()
}

/// Entry 0 of the time is that of outermost calls which are too short to keep.
pub fn indexed_sums(trace: &Trace, stacks: &Stacks, window: &Window) -> Sums {
    let mut sums = Sums::new(stacks.count());
    if window.has_all_threads() && window.shortest <= 0 {
        trace.index.add_range(&trace.tracks, &window.time, &mut sums);
    } else {
        picked(trace, window).for_each(|track| add_track(track, window, &mut sums));
    }
    sums
}

/// The same as [`indexed_sums`] by looking at every call: the oracle of its tests and its benchmark.
pub fn scanned_sums(trace: &Trace, stacks: &Stacks, window: &Window) -> Sums {
    let (mut sums, time) = (Sums::new(stacks.count()), &window.time);
    for track in picked(trace, window).filter(|_| !time.is_empty()) {
        let outermost = track.row(0);
        for call in 0..track.start.len() {
            let (start, end) = (track.start[call], track.end[call]);
            if start >= time.end || start < time.start && end <= time.start {
                continue;
            } else if end - start >= window.shortest {
                sums.add(track.stack[call], track.clipped(call, time), 1);
            } else if outermost.contains(&call) {
                sums.add(0, track.clipped(call, time), 0);
            }
        }
    }
    sums
}

pub fn picked<'a>(trace: &'a Trace, window: &Window) -> impl Iterator<Item = &'a Track> {
    trace.tracks.iter().filter(|track| window.has_thread(track.thread))
}

/// The index sums all calls, so with a minimum duration each call in the range is looked at.
fn add_track(track: &Track, window: &Window, sums: &mut Sums) {
    if window.shortest <= 0 || window.time.is_empty() {
        return track.index.add_range(std::slice::from_ref(track), &window.time, sums);
    }
    for (depth, row) in track.rows().enumerate() {
        let mut has_long_call = false;
        for call in track.within(&row, &window.time) {
            if track.duration(call) >= window.shortest {
                sums.add(track.stack[call], track.clipped(call, &window.time), 1);
                has_long_call = true;
            } else if depth == 0 {
                sums.add(0, track.clipped(call, &window.time), 0);
            }
        }
        // No callee is longer than its caller.
        if !has_long_call {
            break;
        }
    }
}

/// A short call's time stays with its caller. Without one it is "other", so that the total is unchanged.
pub fn traced(Sums { time: mut stack_cost, calls }: Sums, stacks: &Stacks) -> FrameTree {
    stacks.subtract_callees(&mut stack_cost);
    let has_short_calls = stack_cost[0] != 0;
    let mut tree = FrameTree::new(stacks, &stack_cost, &calls);
    if let Some(frame) = tree.frame.last_mut().filter(|_| has_short_calls) {
        *frame = Placeholder::Hidden.frame();
    }
    tree.without_idle_rows()
}

fn traced_apart(trace: &Trace, stacks: &Stacks, threads: &[Thread], window: &Window) -> FrameTree {
    let (mut apart, mut sums) = (Apart::new(stacks), Sums::new(stacks.count()));
    apart.stackless = Placeholder::Hidden;
    for track in picked(trace, window) {
        let thread = threads[track.thread as usize];
        add_track(track, window, &mut sums);
        for &stack in track.index.stacks.iter().chain(&[0]) {
            let time = std::mem::take(&mut sums.time[stack as usize]);
            let calls = std::mem::take(&mut sums.calls[stack as usize]);
            if time == 0 && calls == 0 {
                continue;
            }
            apart.add(thread, StackId(stack), time, calls);
            let caller = stacks.node(StackId(stack)).0;
            if caller != StackId::EMPTY {
                apart.add(thread, caller, -time, 0);
            }
        }
    }
    FrameTree::new(&apart.stacks, &apart.stack_cost, &apart.calls).without_idle_rows()
}

/// Copies stacks under their threads, one thread after the other.
struct Apart<'a> {
    recorded: &'a Stacks,
    /// For each recorded stack, its last copy and the root that this is under.
    copies: Vec<(StackId, StackId)>,
    stackless: Placeholder,
    stacks: Stacks,
    stack_cost: Vec<i64>,
    calls: Vec<i64>,
}

impl<'a> Apart<'a> {
    fn new(recorded: &'a Stacks) -> Self {
        Self {
            recorded,
            copies: vec![Default::default(); recorded.count()],
            stackless: Placeholder::NoStack,
            stacks: Stacks::default(),
            stack_cost: vec![0],
            calls: vec![0],
        }
    }

    fn add(&mut self, thread: Thread, stack: StackId, stack_cost: i64, calls: i64) {
        let root = self.stacks.child(StackId::EMPTY, thread.frame);
        self.copies[0] = (root, root);
        let (mut known, mut missing) = (stack, Vec::new());
        while self.copies[known.index()].1 != root {
            missing.push(known);
            known = self.recorded.node(known).0;
        }
        let mut copy = self.copies[known.index()].0;
        for stack in missing.into_iter().rev() {
            copy = self.stacks.child(copy, self.recorded.node(stack).1);
            self.copies[stack.index()] = (copy, root);
        }
        if stack == StackId::EMPTY {
            copy = self.stacks.child(root, self.stackless.frame());
        }
        self.stack_cost.resize(self.stacks.count(), 0);
        self.calls.resize(self.stacks.count(), 0);
        add_to(&mut self.stack_cost[copy.index()], stack_cost);
        self.calls[copy.index()] += calls;
    }
}
