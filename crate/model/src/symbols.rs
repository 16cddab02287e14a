//! Names, functions and frames, shared by all sections of a document.

use serde::{Deserialize, Serialize};

use super::{FrameId, FunctionId, Interner, StringId, TextInterner};

/// Two functions are the same if all three fields are. `file` is set only where the format makes it
/// part of the identity (Callgrind); where stacks are recorded it is on the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Function {
    pub name: StringId,
    pub module: StringId,
    pub file: StringId,
}

/// A place in a function. Line 0 means that none was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub function: FunctionId,
    pub file: StringId,
    pub line: u32,
}

/// Takes the cost that has no function, so that totals still agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    /// The profiler left these entries out as too small.
    BelowThreshold,
    /// The cost came without a stack.
    NoStack,
    /// A filter removed every frame.
    Hidden,
}

impl Placeholder {
    const ALL: [(Self, &str); 3] = [
        (Self::BelowThreshold, "(other: below threshold)"),
        (Self::NoStack, "(other: no stack)"),
        (Self::Hidden, "(other: hidden)"),
    ];

    pub fn function(self) -> FunctionId {
        FunctionId(self as u32)
    }

    pub fn frame(self) -> FrameId {
        FrameId(self as u32)
    }
}

impl FunctionId {
    pub fn is_placeholder(self) -> bool {
        self.index() < Placeholder::ALL.len()
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbols {
    /// Valid UTF-8 only.
    strings: TextInterner,
    functions: Interner<Function>,
    frames: Interner<Frame>,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self {
            strings: TextInterner::default(),
            functions: Interner::default(),
            frames: Interner::default(),
        };
        symbols.strings.intern(b"");
        for (_, name) in Placeholder::ALL {
            symbols.add_named_frame(name.as_bytes(), b"");
        }
        symbols
    }
}

impl Symbols {
    /// Invalid UTF-8 is replaced.
    pub fn add_string(&mut self, text: &[u8]) -> StringId {
        // Most frames have no file, and many have no module.
        if text.is_empty() {
            return StringId::EMPTY;
        }
        StringId(match std::str::from_utf8(text) {
            Ok(_) => self.strings.intern(text),
            Err(_) => self.strings.intern(String::from_utf8_lossy(text).as_bytes()),
        })
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        FunctionId(self.functions.intern(function))
    }

    pub fn add_frame(&mut self, frame: Frame) -> FrameId {
        FrameId(self.frames.intern(frame))
    }

    /// A frame of a recorded stack, whose function is its name and module.
    pub fn add_stack_frame(&mut self, name: &[u8], module: &[u8], file: &[u8], line: u32) -> FrameId {
        let (name, module, file) = (self.add_string(name), self.add_string(module), self.add_string(file));
        let function = self.add_function(Function { name, module, file: StringId::EMPTY });
        self.add_frame(Frame { function, file, line })
    }

    /// A frame with no source location, or a table's key.
    pub fn add_named_frame(&mut self, name: &[u8], module: &[u8]) -> FrameId {
        self.add_stack_frame(name, module, b"", 0)
    }

    pub fn text(&self, id: StringId) -> &str {
        std::str::from_utf8(self.bytes(id)).unwrap_or_default()
    }

    /// The same as [`text`](Self::text), and cheaper for comparing and searching.
    #[inline]
    pub fn bytes(&self, id: StringId) -> &[u8] {
        self.strings.get(id.0)
    }

    pub fn find_string(&self, text: &str) -> Option<StringId> {
        self.strings.find(text.as_bytes()).map(StringId)
    }

    pub fn string_count(&self) -> usize {
        self.strings.len()
    }

    #[inline]
    pub fn function(&self, id: FunctionId) -> Function {
        self.functions.rows()[id.index()]
    }

    pub fn name(&self, id: FunctionId) -> &str {
        self.text(self.function(id).name)
    }

    #[inline]
    pub fn frame(&self, id: FrameId) -> Frame {
        self.frames.rows()[id.index()]
    }

    pub fn functions(&self) -> &[Function] {
        self.functions.rows()
    }

    pub fn frames(&self) -> &[Frame] {
        self.frames.rows()
    }
}
