use super::{FrameId, Interner, StackId};

/// Sequences of frames that share their beginnings. A parent always comes before its children, and
/// row 0 is the empty sequence.
#[derive(Clone, Debug, PartialEq)]
pub struct Stacks {
    nodes: Interner<(StackId, FrameId)>,
}

impl Default for Stacks {
    fn default() -> Self {
        let mut nodes = Interner::default();
        nodes.intern((StackId(u32::MAX), FrameId::default()));
        Self { nodes }
    }
}

impl Stacks {
    #[inline]
    pub fn child(&mut self, parent: StackId, frame: FrameId) -> StackId {
        StackId(self.nodes.intern((parent, frame)))
    }

    pub fn add(&mut self, frames: impl IntoIterator<Item = FrameId>) -> StackId {
        frames.into_iter().fold(StackId::EMPTY, |parent, frame| self.child(parent, frame))
    }

    /// The parent and last frame of any row but the empty one.
    #[inline]
    pub fn node(&self, id: StackId) -> (StackId, FrameId) {
        self.nodes.rows()[id.index()]
    }

    /// The number of rows, the empty one included.
    pub fn count(&self) -> usize {
        self.nodes.rows().len()
    }

    /// Each row but the empty one, with its parent and last frame; parents first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (StackId, StackId, FrameId)> {
        let rows = self.nodes.rows().iter().enumerate().skip(1);
        rows.map(|(row, &(parent, frame))| (StackId(row as u32), parent, frame))
    }

    /// The frames of a row, last first.
    pub fn walk_back(&self, mut id: StackId) -> impl Iterator<Item = FrameId> {
        std::iter::from_fn(move || {
            (id != StackId::EMPTY).then(|| {
                let (parent, frame) = self.node(id);
                id = parent;
                frame
            })
        })
    }
}
