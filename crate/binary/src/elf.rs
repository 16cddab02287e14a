//! One ELF file: an executable, a library or a separate debug file.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian, SectionId};
use model::{Error, Result};
use object::{CompressionFormat, File, Object, ObjectKind, ObjectSection, SectionKind};
use query::printable;

use crate::decode::Machine;

pub(crate) type Reader<'a> = EndianSlice<'a, RunTimeEndian>;

pub struct Binary<'a> {
    pub(crate) name: String,
    pub(crate) file: File<'a>,
    /// For each DWARF section that is compressed: its data from the first use on, or None if that is damaged.
    unpacked: Vec<OnceCell<Option<Vec<u8>>>>,
    /// The sections that hold instructions, each with its address. A debug file has none.
    code: Vec<(u64, &'a [u8])>,
}

impl<'a> Binary<'a> {
    pub fn open(name: &str, bytes: &'a [u8]) -> Result<Self> {
        let refusal = |cause: &str| Error::new(format!("{} {cause}", printable(name)));
        if !bytes.starts_with(b"\x7fELF") {
            return Err(refusal("is no ELF file. Add a Linux executable, library or debug file."));
        }
        let damage = |error: object::Error| refusal(&format!("is damaged or cut off: {error}."));
        let file = File::parse(bytes).map_err(damage)?;
        let is_supplement = || file.section_by_name(".text").is_none() && file.has_debug_symbols();
        if !matches!(file.kind(), ObjectKind::Executable | ObjectKind::Dynamic) && !is_supplement() {
            return Err(refusal("is no linked program. Add the executable or library itself."));
        }
        let mut code = Vec::new();
        for section in file.sections() {
            let data = section.data().map_err(damage)?;
            code.extend((section.kind() == SectionKind::Text).then_some((section.address(), data)));
        }
        code.retain(|(_, data)| !data.is_empty());
        Ok(Self { name: name.to_owned(), file, unpacked: vec![OnceCell::new(); usize::from(u8::MAX)], code })
    }

    /// Valgrind names a module only for addresses in here.
    pub(crate) fn text(&self) -> Range<u64> {
        let text = self.file.section_by_name(".text");
        text.map_or(0..0, |text| text.address()..text.address().saturating_add(text.size()))
    }

    pub(crate) fn build_id(&self) -> Option<&'a [u8]> {
        self.file.build_id().ok().flatten()
    }

    /// None without code, or for a processor whose code is not read.
    pub(crate) fn machine(&self) -> Option<Machine> {
        Machine::of(self.file.architecture()).filter(|_| !self.code.is_empty())
    }

    /// From an address to the end of its section.
    pub(crate) fn code_at(&self, address: u64) -> Option<&'a [u8]> {
        self.code.iter().find_map(|&(start, data)| {
            data.get(usize::try_from(address.checked_sub(start)?).ok()?..).filter(|rest| !rest.is_empty())
        })
    }

    /// None if a section cannot be unpacked.
    pub(crate) fn dwarf(&self) -> Option<Dwarf<Reader<'_>>> {
        let endian = if self.file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let data = |id: SectionId| {
            // Where variables live is much of the data, and is never asked.
            let is_needed = !id.name().starts_with(".debug_loc") && !id.name().starts_with(".debug_mac");
            let Some(section) = self.file.section_by_name(id.name()).filter(|_| is_needed) else {
                return Some(&[][..]);
            };
            match section.compressed_data().ok()? {
                packed if packed.format == CompressionFormat::None => Some(packed.data),
                packed => self.unpacked[id as usize]
                    .get_or_init(|| packed.decompress().ok().map(Cow::into_owned))
                    .as_deref(),
            }
        };
        Dwarf::load(|id| data(id).map(|data| Reader::new(data, endian)).ok_or(())).ok()
    }
}
