//! The frames of the sample being read. Nearly every frame's text was seen before, and is not parsed again.

use model::{Frame, FrameId, Function, StackId, Stacks, Symbols};

use super::frame::FrameText;
use crate::common::frame_cache::FrameCache;

#[derive(Clone, Copy, Default)]
struct Entry {
    frame: FrameId,
    address: u64,
    has_module: bool,
}

#[derive(Default)]
pub struct Stack {
    /// Leaf first.
    frames: Vec<Entry>,
    known: FrameCache<Entry>,
}

impl Stack {
    /// Says whether the text is that of an earlier frame.
    #[inline]
    pub fn push_known(&mut self, text: &[u8]) -> bool {
        self.known.find(text).map(|entry| self.frames.push(entry)).is_some()
    }

    pub fn push(&mut self, text: &[u8], frame: FrameText, symbols: &mut Symbols) {
        let has_module = frame.dso.is_some_and(|dso| dso != b"inlined");
        let parse = || Entry { frame: frame.add(symbols), address: frame.address, has_module };
        self.frames.push(self.known.get_or_add(text, parse));
    }

    /// Places the last frame in the source.
    pub fn locate(&mut self, file: &[u8], line: u32, symbols: &mut Symbols) {
        if let Some(Entry { frame, .. }) = self.frames.last_mut() {
            let (function, file) = (symbols.frame(*frame).function, symbols.add_string(file));
            *frame = symbols.add_frame(Frame { function, file, line });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn drop_leaf(&mut self) {
        self.frames.remove(0);
    }

    /// An inlined frame names no module. It gets that of the frame around it, which has the same address,
    /// so that a function is one row whether it was inlined or not.
    pub fn take(&mut self, stacks: &mut Stacks, symbols: &mut Symbols) -> StackId {
        let mut host: Option<Entry> = None;
        stacks.add(self.frames.drain(..).rev().map(|entry| {
            if entry.has_module {
                host = Some(entry);
            } else if let Some(host) = host.filter(|host| host.address == entry.address) {
                let module = symbols.function(symbols.frame(host.frame).function).module;
                let frame = symbols.frame(entry.frame);
                let function = symbols.add_function(Function { module, ..symbols.function(frame.function) });
                return symbols.add_frame(Frame { function, ..frame });
            }
            entry.frame
        }))
    }
}
