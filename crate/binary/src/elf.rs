//! One ELF file: an executable, a library or a separate debug file.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian, SectionId};
use model::{Error, Result};
use object::{CompressedData, CompressionFormat, File, Object, ObjectKind, ObjectSection, SectionKind};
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
                packed => self.unpacked[id as usize].get_or_init(|| unpack(packed)).as_deref(),
            }
        };
        Dwarf::load(|id| data(id).map(|data| Reader::new(data, endian)).ok_or(())).ok()
    }
}

fn unpack(packed: CompressedData) -> Option<Vec<u8>> {
    can_hold_its_size(&packed).then(|| packed.decompress().ok().map(Cow::into_owned))?
}

/// The size in the header is allocated before anything is unpacked, and a damaged one may be gigabytes.
fn can_hold_its_size(packed: &CompressedData) -> bool {
    // The most that each format can make of one byte.
    let ratio = if packed.format == CompressionFormat::Zlib { 1032 } else { 1 << 15 };
    packed.uncompressed_size <= packed.data.len() as u64 * ratio
}

#[cfg(test)]
mod tests {
    use object::{CompressedData, CompressionFormat};

    #[test]
    fn a_size_that_the_data_cannot_hold_is_not_believed() {
        for format in [CompressionFormat::Zlib, CompressionFormat::Zstandard] {
            let holds = |uncompressed_size| {
                super::can_hold_its_size(&CompressedData { format, data: &[0; 300], uncompressed_size })
            };
            assert_eq!([417, 300_000, (1 << 32) + 417].map(holds), [true, true, false]);
        }
    }
}
