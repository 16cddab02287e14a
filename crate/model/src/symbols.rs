//! Names, functions and frames, shared by all sections of a document.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{FrameId, FunctionId, Interner, StringId, TextInterner, order};

/// Two functions are the same if all three fields are. `file` is set only where the format makes it
/// part of the identity (Callgrind); where stacks are recorded it is on the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Function {
    pub name: StringId,
    pub module: StringId,
    pub file: StringId,
}

/// A place in a function. Line 0 means that none was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub function: FunctionId,
    pub file: StringId,
    pub line: u32,
}

/// A module whose addresses do not depend on where it was loaded.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mapping {
    pub module: StringId,
    /// In hexadecimal, or empty.
    pub build_id: StringId,
    /// Its addresses are those of its symbols. Otherwise they are offsets in its file.
    pub has_virtual_addresses: bool,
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
    /// What libstdc++ sets aside when it is loaded, to throw exceptions without memory.
    EmergencyPool,
    LoadedLibraries,
    StdioBuffers,
    ProfilerBuffers,
}

impl Placeholder {
    const ALL: [(Self, &str); 7] = [
        (Self::BelowThreshold, "(other: below threshold)"),
        (Self::NoStack, "(other: no stack)"),
        (Self::Hidden, "(other: hidden)"),
        (Self::EmergencyPool, "(libstdc++ emergency pool)"),
        (Self::LoadedLibraries, "(loaded libraries)"),
        (Self::StdioBuffers, "(stdio buffers)"),
        (Self::ProfilerBuffers, "(profiler buffers)"),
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

    /// It stands for memory that every program has.
    pub fn is_chore(self) -> bool {
        self.is_placeholder() && self.index() >= Placeholder::EmergencyPool as usize
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Symbols {
    /// Valid UTF-8 only.
    strings: TextInterner,
    functions: Interner<Function>,
    frames: Interner<Frame>,
    /// For each function of a call graph so far, the files that its lines are in besides its own.
    inlined_files: Vec<Vec<StringId>>,
    /// Where Valgrind's heap tools saw each frame. Inlined frames share the address of their function.
    addresses: Vec<(FrameId, u64)>,
    mappings: Vec<Mapping>,
    /// For each frame so far: the one that stands for it where addresses do not count.
    joined: Vec<FrameId>,
    /// The functions that have a file, by name. Only a finished document is asked for them.
    #[serde(skip)]
    by_name: OnceLock<Vec<u32>>,
    /// For each function, the file that it is written in. A query fills this in.
    #[serde(skip)]
    pub homes: OnceLock<Vec<StringId>>,
}

/// Addresses are left out, since they move from run to run.
impl PartialEq for Symbols {
    fn eq(&self, other: &Self) -> bool {
        (&self.strings, &self.functions, &self.frames, &self.inlined_files)
            == (&other.strings, &other.functions, &other.frames, &other.inlined_files)
    }
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self {
            strings: TextInterner::default(),
            functions: Interner::default(),
            frames: Interner::default(),
            inlined_files: Vec::new(),
            addresses: Vec::new(),
            mappings: Vec::new(),
            joined: Vec::new(),
            by_name: OnceLock::new(),
            homes: OnceLock::new(),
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

    /// Gives a frame to another function.
    pub fn move_frame(&mut self, frame: FrameId, function: FunctionId) {
        self.frames.replace(frame.0, Frame { function, ..self.frame(frame) });
    }

    pub fn add_inlined_file(&mut self, function: FunctionId, file: StringId) {
        /// Each new file is compared with all before it.
        const MOST_FILES: usize = 256;
        if file == StringId::EMPTY || file == self.function(function).file {
            return;
        }
        self.homes.take();
        self.inlined_files.resize(self.inlined_files.len().max(function.index() + 1), Vec::new());
        let files = &mut self.inlined_files[function.index()];
        if files.len() < MOST_FILES && !files.contains(&file) {
            files.push(file);
        }
    }

    pub fn inlined_files(&self, function: FunctionId) -> &[StringId] {
        self.inlined_files.get(function.index()).map_or(&[], Vec::as_slice)
    }

    /// All the files that a function of a call graph has lines in.
    pub fn files(&self, function: FunctionId) -> impl Iterator<Item = StringId> {
        [self.function(function).file].into_iter().chain(self.inlined_files(function).iter().copied())
    }

    pub fn add_address(&mut self, frame: FrameId, address: u64) {
        self.addresses.push((frame, address));
    }

    /// A frame without a source line gets a copy for each address, so that a binary can place them later. One
    /// without a name also gets a function of its own, such as `git 0x389bdb`.
    pub fn add_frame_at(&mut self, joined: FrameId, address: u64) -> FrameId {
        let mut frame = self.frame(joined);
        let function = self.function(frame.function);
        if self.bytes(function.name) == b"???" {
            let module = self.text(function.module).rsplit('/').next().unwrap_or_default().replace(' ', "_");
            let name = self.add_string(format!("{module} {address:#x}").trim_start().as_bytes());
            frame.function = self.add_function(Function { name, ..function });
        }
        let copy = FrameId(self.frames.push(frame));
        self.joined.extend((self.joined.len() as u32..copy.0).map(FrameId).chain([joined]));
        self.add_address(copy, address);
        copy
    }

    /// A frame of a profiler that gives each part apart, or leaves it out.
    pub fn add_code(
        &mut self,
        name: StringId,
        module: StringId,
        (file, line): (StringId, u32),
        address: u64,
    ) -> FrameId {
        let is_unnamed = name == StringId::EMPTY;
        let name = if is_unnamed { self.add_string(b"???") } else { name };
        let function = self.add_function(Function { name, module, file: StringId::EMPTY });
        let frame = self.add_frame(Frame { function, file, line });
        if is_unnamed || file == StringId::EMPTY && module != StringId::EMPTY {
            self.add_frame_at(frame, address)
        } else {
            frame
        }
    }

    pub fn add_mapping(&mut self, mapping: Mapping) {
        self.mappings.push(mapping);
    }

    pub fn mappings(&self) -> &[Mapping] {
        &self.mappings
    }

    pub fn has_copies(&self) -> bool {
        !self.joined.is_empty()
    }

    /// The frame as the profiler printed it, without its address.
    #[inline]
    pub fn joined(&self, frame: FrameId) -> FrameId {
        self.joined.get(frame.index()).copied().unwrap_or(frame)
    }

    /// Whether only its address tells it from other frames.
    pub fn is_unnamed(&self, frame: FrameId) -> bool {
        self.frame(self.joined(frame)).function != self.frame(frame).function
    }

    pub fn addresses(&self) -> &[(FrameId, u64)] {
        &self.addresses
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

    /// The other functions of the same name that have a file.
    pub fn namesakes(&self, id: FunctionId) -> impl Iterator<Item = FunctionId> {
        let (functions, name) = (self.functions(), self.function(id).name);
        let sorted = self.by_name.get_or_init(|| {
            let mut filed: Vec<_> = (0..functions.len() as u32)
                .filter(|&it| functions[it as usize].file != StringId::EMPTY)
                .collect();
            order::sort_indices(&mut filed, &mut |a, b| functions[a].name.0.cmp(&functions[b].name.0));
            filed
        });
        let first = sorted.partition_point(|&it| functions[it as usize].name.0 < name.0);
        let same = sorted[first..]
            .iter()
            .map(|&it| FunctionId(it))
            .take_while(move |&it| self.function(it).name == name);
        same.filter(move |&it| it != id)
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
