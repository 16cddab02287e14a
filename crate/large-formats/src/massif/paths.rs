//! Finds the path of a tree's node from its label, at little cost for the labels that every snapshot repeats.

use model::bytes::is_same;
use model::{FrameId, StackId, Stacks, Symbols, TextInterner};

use crate::common::label::Label;

/// A node as it was last seen.
#[derive(Clone, Copy)]
struct Guess {
    parent: StackId,
    /// A row of `labels`.
    label: u32,
    path: StackId,
}

/// Serves one table of paths.
#[derive(Default)]
pub struct PathFinder {
    labels: TextInterner,
    /// One for each label, so that it is parsed only once.
    frames: Vec<FrameId>,
    /// For each path, the node that came after it last time. Trees change little between snapshots.
    next: Vec<Option<Guess>>,
    latest: StackId,
}

impl PathFinder {
    #[inline(always)]
    pub fn child(
        &mut self,
        parent: StackId,
        label: &[u8],
        paths: &mut Stacks,
        symbols: &mut Symbols,
    ) -> StackId {
        self.latest = match self.next.get(self.latest.index()) {
            Some(Some(guess)) if guess.parent == parent && is_same(self.labels.get(guess.label), label) => {
                guess.path
            }
            _ => self.look_up(parent, label, paths, symbols),
        };
        self.latest
    }

    #[inline(never)]
    fn look_up(
        &mut self,
        parent: StackId,
        text: &[u8],
        paths: &mut Stacks,
        symbols: &mut Symbols,
    ) -> StackId {
        let label = self.labels.intern(text);
        if label as usize == self.frames.len() {
            self.frames.push(Label::frame(text, symbols));
        }
        let path = paths.child(parent, self.frames[label as usize]);
        self.next.resize(paths.count(), None);
        self.next[self.latest.index()] = Some(Guess { parent, label, path });
        path
    }
}
