//! One ELF file: an executable, a library or a separate debug file.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use addr2line::gimli::{Dwarf, EndianSlice, RunTimeEndian, SectionId};
use model::{Error, Result};
use object::elf::{ELF_NOTE_GNU, FileHeader32, FileHeader64, NT_GNU_BUILD_ID};
use object::read::elf::{FileHeader, ProgramHeader};
use object::{CompressionFormat, Endianness, File, Object, ObjectKind, ObjectSection, SectionKind};
use query::printable;

use crate::decode::Machine;

/// Debug information packs to between a third and a tenth of its size, where zstd can make a gigabyte of 35 kB.
const MOST_GROWTH: u64 = 40;
/// What a file of any size may unpack to.
const SMALL_UNPACKED: u64 = 1 << 20;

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
        let (mut code, mut unpacked_size) = (Vec::new(), 0_u64);
        for section in file.sections() {
            let packed = section.compressed_data().ok().filter(|it| it.format != CompressionFormat::None);
            unpacked_size = unpacked_size.saturating_add(packed.map_or(0, |it| it.uncompressed_size));
            let data = section.data().map_err(damage)?;
            code.extend((section.kind() == SectionKind::Text).then_some((section.address(), data)));
        }
        if unpacked_size > SMALL_UNPACKED.max(bytes.len() as u64 * MOST_GROWTH) {
            return Err(refusal(&format!(
                "unpacks to more than {MOST_GROWTH} times its size, the limit. If it is not damaged, unpack it \
                 with objcopy --decompress-debug-sections."
            )));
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

/// The build id in the first bytes of an ELF file, in hexadecimal.
pub fn build_id_in(head: &[u8]) -> Option<String> {
    fn find<Header: FileHeader<Endian = Endianness>>(head: &[u8]) -> Option<&[u8]> {
        let header = Header::parse(head).ok()?;
        let endian = header.endian().ok()?;
        let segments = header.program_headers(endian, head).ok()?.iter();
        let notes = segments.filter_map(|segment| segment.notes(endian, head).ok()?);
        let mut notes = notes.flat_map(|notes| notes.map_while(|note| note.ok()));
        Some(notes.find(|it| it.name() == ELF_NOTE_GNU && it.n_type(endian) == NT_GNU_BUILD_ID)?.desc())
    }
    find::<FileHeader64<_>>(head).or_else(|| find::<FileHeader32<_>>(head)).map(hexadecimal)
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
