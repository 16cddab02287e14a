//! Keeps the samples of each event apart, since they must never be added together.

use educe::Educe;
use model::{
    Activity, Builder, Error, Loss, Metric, Result, Samples, Section, Shape, StringId, Symbols, TextInterner,
    ThreadTable, Threads, Unit,
};

use super::header::Header;
use super::stack::Stack;
use crate::common::frame_cache::FrameCache;

pub const HEADLESS: &str = "Frames without the first line of their sample were skipped.";

/// A file with more is damaged, and each costs memory.
const MOST_EVENTS: usize = 10_000;

/// A header, kept until its frames are read.
#[derive(Default)]
pub struct Sample {
    /// The event, and then a byte for whether there is a time.
    event: Vec<u8>,
    /// The pid, the tid and the name, with a space after the first two.
    thread: Vec<u8>,
    time: Option<i64>,
    period: Option<i64>,
    pub line: u64,
}

impl Sample {
    pub fn set(&mut self, header: &Header, line: u64) {
        (self.time, self.period, self.line) = (header.time, header.period, line);
        header.event.clone_into(&mut self.event);
        self.event.push(header.time.is_some().into());
        self.thread.clear();
        for part in [header.pid, b" ", header.tid, b" ", header.comm] {
            self.thread.extend_from_slice(part);
        }
    }
}

#[derive(Educe)]
#[educe(Default)]
struct Event {
    name: String,
    first_line: u64,
    #[educe(Default = Samples::new(2))]
    samples: Samples,
    threads: ThreadTable,
    thread: Vec<u32>,
    time: Vec<i64>,
    with_period: usize,
}

#[derive(Default)]
pub struct Sections {
    keys: TextInterner,
    events: Vec<Event>,
    /// The pid, tid and name for each [`Sample::thread`].
    threads: FrameCache<[StringId; 3]>,
}

impl Sections {
    pub fn has_event(&self, sample: &Sample) -> bool {
        self.keys.find(&sample.event).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn add(&mut self, sample: &Sample, stack: &mut Stack, symbols: &mut Symbols) -> Result<()> {
        let [pid, tid, name] = self.thread(&sample.thread, symbols);
        let number = self.keys.intern(&sample.event) as usize;
        if number == MOST_EVENTS {
            let cause = format!("there are more than {MOST_EVENTS} events, the limit.");
            return Err(Error::at(sample.line, cause));
        } else if number == self.events.len() {
            self.events.push(Event {
                name: String::from_utf8_lossy(&sample.event[..sample.event.len() - 1]).into_owned(),
                first_line: sample.line,
                ..Event::default()
            });
        }
        let event = &mut self.events[number];
        let thread = event.threads.add(pid, tid);
        event.threads.name(thread, name);
        event.thread.push(thread);
        event.time.extend(sample.time);
        event.with_period += usize::from(sample.period.is_some());
        let stack = stack.take(&mut event.samples.stacks, symbols);
        event.samples.push(stack, StringId::EMPTY, &[1, sample.period.unwrap_or(0)]);
        Ok(())
    }

    fn thread(&mut self, key: &[u8], symbols: &mut Symbols) -> [StringId; 3] {
        self.threads.get_or_add(key, || {
            let mut parts = key.splitn(3, |&byte| byte == b' ');
            let [pid, tid, name] = [(); 3].map(|()| symbols.add_string(parts.next().unwrap_or_default()));
            // Without a number, only its name tells a thread from another.
            if tid == StringId::EMPTY { [pid, name, tid] } else { [pid, tid, name] }
        })
    }

    pub fn finish(mut self, out: &mut Builder) {
        let is_headless = |event: &Event| event.name.is_empty() && event.time.is_empty();
        if let Some(at) = self.events.iter().position(is_headless).filter(|_| self.events.len() > 1) {
            out.warn(Loss::Data, Some(self.events.remove(at).first_line), HEADLESS);
        }
        let origin = self.events.iter().flat_map(|event| &event.time).copied().min().unwrap_or(0);
        for Event { name, mut samples, threads, thread, mut time, with_period, .. } in self.events {
            time.iter_mut().for_each(|time| *time -= origin);
            let mut metrics = vec![Metric::new("samples", "Samples", Unit::Samples, thread.len() as i64)];
            if with_period == 0 {
                samples.values.pop();
            } else {
                let is_clock = name.starts_with("cpu-clock") || name.starts_with("task-clock");
                let (title, unit) =
                    if is_clock { ("CPU time", Unit::Nanoseconds) } else { ("Events", Unit::Count) };
                metrics.push(Metric::new("period", title, unit, out.total(&samples.values[1])));
            }
            let has_every_period = with_period == thread.len();
            if with_period > 0 && !has_every_period {
                out.warn(Loss::Data, None, "Some samples have no period, and add nothing to that metric.");
            }
            let list = threads.finish(&mut out.symbols);
            let title = if name.is_empty() { "Samples" } else { &name };
            out.sections.push(Section {
                // As in `perf report`: with a varying period, samples differ in weight.
                default_metric: usize::from(has_every_period),
                threads: Some(Threads { list, activity: Activity::Sampled { thread, time } }),
                ..Section::new(title, metrics, Shape::Samples(samples))
            });
        }
    }
}
