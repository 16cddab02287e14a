use std::borrow::Cow;
use std::cmp::Ordering;

use model::{FrameId, FunctionId, Placeholder, StringId, Symbols};

/// What a row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Function(FunctionId),
    /// One place in a function.
    Frame(FrameId),
    File(StringId),
    Module(StringId),
    Line(StringId, u32),
    /// By the name of its frame.
    Thread(StringId),
    /// The first byte of a cache line.
    Address(u64),
}

/// That of the "other" row.
impl Default for Subject {
    fn default() -> Self {
        Self::Function(Placeholder::Hidden.function())
    }
}

impl Subject {
    /// As the profiler printed it.
    pub fn name(self, symbols: &Symbols) -> Cow<'_, str> {
        match self {
            Self::Function(function) => symbols.name(function).into(),
            Self::Frame(frame) => symbols.name(symbols.frame(frame).function).into(),
            Self::Module(StringId::EMPTY) => "(unknown module)".into(),
            Self::File(StringId::EMPTY) | Self::Line(StringId::EMPTY, _) => "(unknown file)".into(),
            Self::File(text) | Self::Module(text) | Self::Line(text, 0) => symbols.text(text).into(),
            Self::Thread(name) => symbols.text(name).into(),
            Self::Address(address) => format!("{address:#x}").into(),
            Self::Line(file, line) => format!("{}:{line}", symbols.text(file)).into(),
        }
    }

    pub fn function(self, symbols: &Symbols) -> Option<FunctionId> {
        match self {
            Self::Function(function) => Some(function),
            Self::Frame(frame) => Some(symbols.frame(frame).function),
            _ => None,
        }
    }

    pub fn is_other(self) -> bool {
        matches!(self, Self::Function(function) if function.is_placeholder())
    }

    /// Stands for what the profiler left out as below its threshold.
    pub fn is_pruned(self) -> bool {
        self == Self::Function(Placeholder::BelowThreshold.function())
    }

    /// Orders by name, so that ties never show the order of a hash table or of the file.
    pub fn compare(self, other: Self, symbols: &Symbols) -> Ordering {
        let key = |subject| match subject {
            Self::Function(id) => {
                let function = symbols.function(id);
                ([function.name, function.module, function.file], 0)
            }
            Self::Frame(id) => {
                let frame = symbols.frame(id);
                let function = symbols.function(frame.function);
                ([function.name, function.module, frame.file], frame.line.into())
            }
            Self::File(text) | Self::Module(text) | Self::Thread(text) => {
                ([text, StringId::EMPTY, StringId::EMPTY], 0)
            }
            Self::Line(file, line) => ([file, StringId::EMPTY, StringId::EMPTY], line.into()),
            Self::Address(address) => ([StringId::EMPTY; 3], address),
        };
        let ((ours, our_line), (theirs, their_line)) = (key(self), key(other));
        match ours.iter().zip(&theirs).find(|(a, b)| a != b) {
            Some((&a, &b)) => symbols.bytes(a).cmp(symbols.bytes(b)),
            None => our_line.cmp(&their_line),
        }
    }
}
