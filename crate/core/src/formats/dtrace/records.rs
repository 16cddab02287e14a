//! Lines that a probe prints each time it fires, plain or with flowindent. Each counts 1.

use rustc_hash::FxHashMap;

use super::line::Step;
use super::names;
use super::sections::{Titles, counted};
use crate::model::{Builder, FrameId, Samples, Shape, StackId, StringId, Symbols};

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
    /// `:BEGIN`, `:END` and `:tick-1s` are mostly there to print something else.
    WithStack,
    Never,
}

impl Counts {
    pub fn of(probe: &[u8], symbols: &mut Symbols) -> Self {
        if matches!(probe, b":BEGIN" | b":END") || probe.starts_with(b":tick-") {
            Self::WithStack
        } else {
            Self::Always(symbols.add_named_frame(probe, b""))
        }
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

    pub fn close(&mut self, out: &mut Builder) {
        if let Some((position, samples)) = self.0.take() {
            let title = std::mem::take(&mut out.sections[position].title);
            out.sections[position] = counted(title, samples, Shape::Samples, out);
        }
    }
}

#[derive(Default)]
pub struct Flow {
    events: Events,
    open_calls: FxHashMap<u32, StackId>,
}

impl Flow {
    pub fn step(&mut self, cpu: u32, step: Step, text: &[u8], titles: &mut Titles, out: &mut Builder) {
        if step == Step::Within || step == Step::Return && self.events.is_empty() {
            return;
        }
        let frame = names::add_frame(names::leading_symbol(text), &mut out.symbols);
        let samples = self.events.samples("Calls", titles, out);
        let open = self.open_calls.entry(cpu).or_default();
        if step == Step::Call {
            *open = samples.stacks.child(*open, frame);
            return samples.push(*open, StringId::EMPTY, &[1]);
        }
        // A return from a call made before tracing began closes nothing.
        let mut at = *open;
        for _ in 0..MOST_MISSED_RETURNS {
            if at == StackId::EMPTY {
                break;
            }
            let (caller, called) = samples.stacks.node(at);
            if called == frame {
                *open = caller;
                break;
            }
            at = caller;
        }
    }

    pub fn close(&mut self, out: &mut Builder) {
        self.events.close(out);
        self.open_calls.clear();
    }
}
