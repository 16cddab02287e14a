//! The tree of contexts, which a report prints breadth first.

use model::{Builder, FrameId, Loss, Placeholder, Samples, StackId, Stacks, StringId, TextInterner, add_to};

use crate::common::label::Label;

#[derive(Clone, Copy, Default)]
struct Context {
    /// In tenths of a percent, if the text gives it.
    share: Option<i64>,
    has_insignificant_callers: bool,
}

/// Contexts are joined by their paths of addresses, since two addresses can have one name and line.
#[derive(Default)]
pub struct Contexts {
    addresses: TextInterner,
    /// One for each address.
    frames: Vec<FrameId>,
    /// Site first. In place of frames it holds rows of `addresses`.
    paths: Stacks,
    contexts: Vec<Context>,
}

impl Contexts {
    /// `label` starts with its address.
    pub fn child(&mut self, parent: StackId, label: &[u8], out: &mut Builder) -> StackId {
        let address = self.addresses.intern(label.split(|&byte| byte == b':').next().unwrap_or_default());
        if address as usize == self.frames.len() {
            self.frames.push(Label::frame(label, &mut out.symbols));
        }
        self.paths.child(parent, FrameId(address))
    }

    fn context(&mut self, path: StackId) -> &mut Context {
        self.contexts.resize(self.paths.count(), Context::default());
        &mut self.contexts[path.index()]
    }

    /// A context's heading repeats its entry among the callers of its parent. Says whether the two agree.
    pub fn set_share(&mut self, path: StackId, share: i64) -> bool {
        *self.context(path).share.get_or_insert(share) == share
    }

    pub fn mark_insignificant_callers(&mut self, path: StackId) {
        self.context(path).has_insignificant_callers = true;
    }

    pub fn is_empty(&self) -> bool {
        self.contexts.iter().all(|context| context.share.is_none())
    }

    pub fn has_total(&self) -> bool {
        self.contexts.first().is_some_and(|root| root.share.is_some())
    }

    /// Each sample is what a context holds beyond its callers. That is negative where they exceed it, so
    /// that every figure comes out as the report gives it.
    pub fn into_samples(mut self, out: &mut Builder) -> Samples {
        self.context(StackId::EMPTY);
        let mut below = vec![0_i64; self.paths.count()];
        for (path, parent, _) in self.paths.iter().rev() {
            let share = self.contexts[path.index()].share.unwrap_or(below[path.index()]);
            add_to(&mut below[parent.index()], share);
        }
        let mut samples = Samples::new(1);
        let mut contradiction: Option<(usize, i64, i64)> = None;
        for (row, (context, &below)) in self.contexts.iter().zip(&below).enumerate() {
            let Some(share) = context.share.filter(|&share| share != below) else { continue };
            let frames =
                self.paths.walk_back(StackId(row as u32)).map(|address| self.frames[address.index()]);
            let is_pruned = share > below && context.has_insignificant_callers;
            let other = is_pruned.then_some(Placeholder::BelowThreshold.frame());
            let stack = samples.stacks.add(other.into_iter().chain(frames));
            samples.push(stack, StringId::EMPTY, &[share.saturating_sub(below)]);
            let worst_excess = contradiction.map_or(0, |(_, share, below)| below - share);
            if below - share > worst_excess {
                contradiction = Some((row, share, below));
            }
        }
        if let Some((row, share, below)) = contradiction {
            let outermost = self.paths.walk_back(StackId(row as u32)).next();
            let function = outermost.map(|address| out.symbols.frame(self.frames[address.index()]).function);
            let name = function.map_or("the heap", |function| out.symbols.name(function));
            let [share, below] = [share, below].map(|tenths| format!("{}.{}%", tenths / 10, tenths % 10));
            let message = format!(
                "The report's figures contradict each other: the callers of {name} add up to {below}, though \
                 it has {share}. They are shown as given."
            );
            out.warn(Loss::None, None, &message);
        }
        samples
    }
}
