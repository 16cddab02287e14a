//! Lines that a probe prints each time it fires, plain or with flowindent. Each counts 1.

use model::{Builder, FrameId, Loss, Samples, Shape, StackId, StringId, Symbols};
use rustc_hash::FxHashMap;

use super::grammar::Arrow;
use super::names;
use crate::common::sections::{Titles, counted};

/// How many open calls a return may close at once; the limit keeps time linear.
const MOST_MISSED_RETURNS: usize = 256;

/// A record whose stack may follow.
pub struct Record {
    pub indent: usize,
    pub counts: Counts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Counts {
    /// Under this name, if it has no stack.
    Always(FrameId),
    WithStack,
    Never,
}

/// `:BEGIN`, `:END` and `:tick-1s` are mostly there to print something else.
pub fn is_reporting(probe: &[u8]) -> bool {
    matches!(probe, b":BEGIN" | b":END") || probe.starts_with(b":tick-")
}

impl Counts {
    pub fn of(probe: &[u8], symbols: &mut Symbols) -> Self {
        if is_reporting(probe) { Self::WithStack } else { Self::Always(symbols.add_named_frame(probe, b"")) }
    }
}

/// A section that grows through the whole file, and stands where its first event did.
#[derive(Default)]
pub struct Events(Option<(usize, Samples)>);

impl Events {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn samples(&mut self, kind: &str, titles: &mut Titles, out: &mut Builder) -> &mut Samples {
        let (_, samples) = self.0.get_or_insert_with(|| {
            titles.add(counted(String::new(), Samples::new(1), Shape::Samples, out), kind, out);
            (out.sections.len() - 1, Samples::new(1))
        });
        samples
    }

    /// Records without stacks only tell how often each probe fired, which is a table and no share of time.
    pub fn close_records(&mut self, out: &mut Builder) {
        let is_flat =
            |samples: &Samples| samples.stacks.iter().all(|(_, parent, _)| parent == StackId::EMPTY);
        let is_table = self.0.as_ref().is_some_and(|(_, samples)| is_flat(samples));
        self.close(if is_table { Shape::Table } else { Shape::Samples }, out);
    }

    fn close(&mut self, shape: fn(Samples) -> Shape, out: &mut Builder) {
        if let Some((position, samples)) = self.0.take() {
            let title = std::mem::take(&mut out.sections[position].title);
            out.sections[position] = counted(title, samples, shape, out);
        }
    }
}

/// flowindent names the CPU and not the thread, so each CPU has a stack.
#[derive(Default)]
pub struct Flow {
    events: Events,
    cpus: FxHashMap<u32, Cpu>,
    /// The CPU on which a function last was the innermost open call.
    innermost: FxHashMap<FrameId, u32>,
}

#[derive(Default)]
struct Cpu {
    open_calls: StackId,
    /// The indices of the samples for this CPU's calls.
    calls: Vec<usize>,
    /// How many samples there were at this CPU's last line.
    seen_at: usize,
}

impl Flow {
    pub fn push(&mut self, cpu: u32, arrow: Arrow, name: &[u8], titles: &mut Titles, out: &mut Builder) {
        if arrow == Arrow::Within || arrow == Arrow::Return && self.events.is_empty() {
            return;
        }
        let frame = names::add_frame(name, &mut out.symbols);
        let samples = self.events.samples("Calls", titles, out);
        let mut here = self.cpus.remove(&cpu).unwrap_or_default();
        let is_innermost =
            |other: &&mut Cpu| samples.stacks.walk_back(other.open_calls).next() == Some(frame);
        if arrow == Arrow::Call {
            here.open_calls = samples.stacks.child(here.open_calls, frame);
            here.calls.push(samples.stack.len());
            samples.push(here.open_calls, StringId::EMPTY, &[1]);
        } else if let Some(callers) = callers_of(frame, here.open_calls, samples) {
            here.open_calls = callers;
        } else if let Some(origin) =
            self.innermost.get(&frame).and_then(|other| self.cpus.get_mut(other)).filter(is_innermost)
        {
            here.take_over(origin, samples);
            let message = "A call returns on another CPU. flowindent names no threads, so its thread is \
                           assumed to have moved there.";
            out.warn(Loss::None, None, message);
        }
        self.innermost.extend(samples.stacks.walk_back(here.open_calls).next().map(|frame| (frame, cpu)));
        here.seen_at = samples.stack.len();
        self.cpus.insert(cpu, here);
    }

    pub fn close(&mut self, out: &mut Builder) {
        self.events.close(Shape::Samples, out);
        *self = Self::default();
    }
}

/// `None` if the function is not open, as when it was called before tracing began.
fn callers_of(function: FrameId, mut open_calls: StackId, samples: &Samples) -> Option<StackId> {
    for _ in 0..MOST_MISSED_RETURNS {
        let (callers, called) = (open_calls != StackId::EMPTY).then(|| samples.stacks.node(open_calls))?;
        if called == function {
            return Some(callers);
        }
        open_calls = callers;
    }
    None
}

impl Cpu {
    /// A thread moved here from `origin`, and its innermost call returns. The calls on this CPU since
    /// `origin`'s last line were made inside that call, so they get its stack as their callers.
    fn take_over(&mut self, origin: &mut Cpu, samples: &mut Samples) {
        let open_calls = std::mem::take(&mut origin.open_calls);
        let mut moved = FxHashMap::from_iter([(StackId::EMPTY, open_calls)]);
        for call in self.calls.drain(..).filter(|&call| call >= origin.seen_at) {
            let (callers, called) = samples.stacks.node(samples.stack[call]);
            if let (Some(&callers), StackId::EMPTY) = (moved.get(&callers), self.open_calls) {
                let stack = samples.stacks.child(callers, called);
                moved.insert(std::mem::replace(&mut samples.stack[call], stack), stack);
            }
        }
        self.open_calls = samples.stacks.node(open_calls).0;
    }
}
