//! Collects accesses, and makes a section of them.

use model::{
    Access, Activity, Builder, Contention, Count, Counts, Loss, Metric, Samples, Section, Shape, StackId,
    Stacks, StringId, Thread, ThreadTable, Threads, Unit,
};

/// The thread of a sample that names none.
const NO_THREAD: u32 = u32::MAX;

#[derive(Default)]
pub struct AccessLog {
    pub stacks: Stacks,
    pub threads: ThreadTable,
    accesses: Vec<Access>,
    stack: Vec<StackId>,
    values: [Vec<i64>; Count::ALL.len()],
    thread: Vec<u32>,
    /// Shorter than the other columns if some sample has no time.
    time: Vec<i64>,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub access: Access,
    /// The sums of local and remote are filled in.
    pub counts: Counts,
    pub stack: StackId,
    pub thread: Option<u32>,
    pub time: Option<i64>,
}

impl AccessLog {
    pub fn push(&mut self, Entry { access, mut counts, stack, thread, time }: Entry) {
        counts[Count::Hitm] = counts[Count::LocalHitm].saturating_add(counts[Count::RemoteHitm]);
        counts[Count::Peer] = counts[Count::LocalPeer].saturating_add(counts[Count::RemotePeer]);
        for count in Count::ALL {
            // A column starts with its first value, since most files leave some empty.
            if counts[count] != 0 {
                let column = &mut self.values[count as usize];
                column.resize(self.accesses.len(), 0);
                column.push(counts[count]);
            }
        }
        self.accesses.push(access);
        self.stack.push(stack);
        self.thread.push(thread.unwrap_or(NO_THREAD));
        self.time.extend(time);
    }

    pub fn is_empty(&self) -> bool {
        self.accesses.is_empty()
    }

    pub fn has(&self, count: Count) -> bool {
        !self.values[count as usize].is_empty()
    }

    /// `is_offered` chooses the metrics.
    pub fn finish(
        mut self,
        report_line_size: Option<u32>,
        is_offered: &dyn Fn(Count) -> bool,
        out: &mut Builder,
    ) {
        let threads = self.finish_threads(out);
        let total = |count: Count| model::sum(self.values[count as usize].iter().copied());
        let leads_with_peers = total(Count::Peer) > total(Count::Hitm);
        let (mut metrics, mut values, mut default_metric) = (Vec::new(), Vec::new(), 0);
        for (count, mut column) in Count::ALL.into_iter().zip(self.values).filter(|it| is_offered(it.0)) {
            if count == Count::Peer && leads_with_peers {
                default_metric = metrics.len();
            }
            column.resize(self.accesses.len(), 0);
            let (name, title) = count.names();
            metrics.push(Metric::new(name, title, Unit::Count, out.total(&column)));
            values.push(column);
        }
        let label = vec![StringId::EMPTY; self.stack.len()];
        let samples = Samples { stacks: self.stacks, stack: self.stack, label, values, calls: Vec::new() };
        out.sections.push(Section {
            default_metric,
            threads,
            contention: Some(Contention { accesses: self.accesses, report_line_size }),
            ..Section::new("Memory accesses", metrics, Shape::Samples(samples))
        });
    }

    fn finish_threads(&mut self, out: &mut Builder) -> Option<Threads> {
        let (mut thread, mut time) = (std::mem::take(&mut self.thread), std::mem::take(&mut self.time));
        if time.len() != thread.len() && !time.is_empty() {
            out.warn(Loss::None, None, "Some samples have no time, so no time range can be chosen.");
            time.clear();
        }
        let mut list = self.threads.finish(&mut out.symbols);
        if list.is_empty() && time.is_empty() {
            return None;
        }
        if thread.contains(&NO_THREAD) {
            thread.iter_mut().for_each(|thread| *thread = (*thread).min(list.len() as u32));
            let frame = out.symbols.add_named_frame(b"(other: no thread)", b"");
            list.push(Thread { frame, pid: StringId::EMPTY, tid: StringId::EMPTY });
        }
        let start = time.iter().copied().min().unwrap_or(0);
        time.iter_mut().for_each(|time| *time = time.saturating_sub(start));
        Some(Threads { list, activity: Activity::Sampled { thread, time } })
    }
}
