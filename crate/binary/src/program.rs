//! The files of one build: the one with the best names, and one with its code.

use std::cell::OnceCell;
use std::ops::Range;

use object::{
    Object, ObjectKind, ObjectSection, ObjectSegment, ObjectSymbol, ObjectSymbolTable, Relocation,
    RelocationTarget,
};
use query::base_name;
use rustc_hash::FxHashMap;

use crate::debug_info::DebugInfo;
use crate::decode::{Decoded, Machine};
use crate::elf::{Binary, hexadecimal};
use crate::symbols::SymbolTable;

/// What people and tools add to a program's name.
const ENDINGS: [&str; 6] = [".debug", ".dbg", ".sym", ".unstripped", ".stripped", ".full"];

pub struct Program<'a> {
    /// Never empty. The first has the best names.
    files: Vec<&'a Binary<'a>>,
    supplement: Option<&'a Binary<'a>>,
    code: Option<(&'a Binary<'a>, Machine)>,
    symbols: OnceCell<SymbolTable<'a>>,
    debug_info: OnceCell<DebugInfo<'a>>,
}

pub fn programs<'a>(binaries: &'a [Binary<'a>]) -> Vec<Program<'a>> {
    let mut builds: Vec<Vec<&Binary>> = Vec::new();
    for binary in binaries.iter().filter(|binary| !binary.text().is_empty()) {
        let is_same = |other: &Binary| match (binary.build_id(), other.build_id()) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => binary.text() == other.text(),
        };
        match builds.iter_mut().find(|files| is_same(files[0])) {
            Some(files) => files.push(binary),
            None => builds.push(vec![binary]),
        }
    }
    let program = |mut files: Vec<&'a Binary<'a>>| {
        files.sort_by_key(|it| (!it.file.has_debug_symbols(), it.file.symbol_table().is_none()));
        let link = files[0].file.gnu_debugaltlink().ok().flatten();
        Program {
            supplement: link.and_then(|(_, id)| binaries.iter().find(|it| it.build_id() == Some(id))),
            code: files.iter().find_map(|&file| Some((file, file.machine()?))),
            files,
            symbols: OnceCell::new(),
            debug_info: OnceCell::new(),
        }
    };
    let mut programs: Vec<_> = builds.into_iter().map(program).collect();
    programs.sort_by_key(Program::is_stripped);
    programs
}

/// `libz` for `/lib/libz.so.1.3` and for `libz.so.debug`.
fn stem(path: &str) -> &str {
    let name = base_name(path);
    let name = ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    name.strip_suffix(".so").or(name.split(".so.").next()).unwrap_or(name)
}

impl<'a> Program<'a> {
    pub fn name(&self) -> &str {
        &self.files[0].name
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    pub fn is_named_like(&self, module: &str) -> bool {
        self.file_names().any(|name| stem(name) == stem(module))
    }

    /// A stripped program is given only because it ran. One that came with its own stripped file may be another run's.
    pub fn is_other_build_than(&self, stripped: &Self) -> bool {
        let ids = self.build_id().zip(stripped.build_id());
        !self.is_stripped() && self.files.len() == 1 && ids.is_some_and(|(ours, theirs)| ours != theirs)
    }

    pub fn text(&self) -> Range<u64> {
        self.files[0].text()
    }

    /// In hexadecimal.
    pub fn build_id(&self) -> Option<String> {
        self.files[0].build_id().map(hexadecimal)
    }

    /// What a place in the file may exceed its address by, in wrapping arithmetic. Only a file with code tells for sure.
    pub fn file_bases(&self) -> Vec<u64> {
        let exact = self.files.iter().find_map(|it| {
            let text = it.file.section_by_name(".text")?;
            Some(text.file_range()?.0.wrapping_sub(text.address()))
        });
        exact.map_or_else(|| self.likely_bases(), |base| vec![base])
    }

    /// A debug file's offsets are its own. A linker puts a segment at the first free offset that agrees with its
    /// address within a page: lld, with pages of 64 KiB, puts address 0x107a0 at 0x7a0. Some leave no gap at all.
    fn likely_bases(&self) -> Vec<u64> {
        let (mut bases, mut free) = (Vec::new(), 0_u64);
        for segment in self.files[0].file.segments().take_while(|it| it.address() <= self.text().start) {
            let offset = free.wrapping_add(segment.address().wrapping_sub(free) % segment.align().max(1));
            free = offset.wrapping_add(segment.size());
            bases.truncate(1);
            bases.push(offset.wrapping_sub(segment.address()));
        }
        bases.dedup();
        if bases.is_empty() { vec![0] } else { bases }
    }

    pub fn is_movable(&self) -> bool {
        self.files[0].file.kind() == ObjectKind::Dynamic
    }

    /// It has no names but those that it exports.
    pub fn is_stripped(&self) -> bool {
        self.files[0].file.symbol_table().is_none()
    }

    pub fn is_damaged(&self) -> bool {
        self.debug_info.get().is_some_and(|info| info.is_damaged.get())
    }

    pub fn symbols(&self) -> &SymbolTable<'a> {
        self.symbols.get_or_init(|| SymbolTable::new(&self.files[0].file))
    }

    pub fn debug_info(&self) -> &DebugInfo<'a> {
        self.debug_info.get_or_init(|| DebugInfo::new(self.files[0], self.supplement))
    }

    pub fn machine(&self) -> Option<Machine> {
        self.code.map(|(_, machine)| machine)
    }

    pub fn code_at(&self, address: u64) -> Option<&'a [u8]> {
        self.code?.0.code_at(address)
    }

    /// The function that the loader puts in each slot.
    pub fn imports(&self) -> FxHashMap<u64, String> {
        let Some((Binary { file, .. }, _)) = self.code else { return FxHashMap::default() };
        let name = |(slot, relocation): (u64, Relocation)| {
            let RelocationTarget::Symbol(index) = relocation.target() else { return None };
            Some((slot, file.dynamic_symbol_table()?.symbol_by_index(index).ok()?.name().ok()?.to_owned()))
        };
        file.dynamic_relocations().into_iter().flatten().filter_map(name).collect()
    }

    pub fn decode(&self, address: u64) -> Option<Decoded> {
        self.machine()?.decode(self.code_at(address)?, address)
    }
}
