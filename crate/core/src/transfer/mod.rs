//! A document as one buffer, for another instance of the same build. It is private: the layout follows
//! the model, so whoever keeps a buffer must key it by the build that wrote it.
//!
//! The buffer is [`MAGIC`], a CRC-32 of the rest, and the model in postcard's encoding.

use postcard::ser_flavors::Flavor;

use crate::formats::FORMATS;
use crate::model::{Document, Warning};
use crate::{Error, Result};

const MAGIC: &[u8] = concat!("proflens ", env!("CARGO_PKG_VERSION"), "\0").as_bytes();
const HEADER: usize = MAGIC.len() + size_of::<u32>();

/// The format, the warnings and the rest of the document.
type Stored<'a> = (&'a str, Vec<(String, Option<u64>)>, Document);

/// Appends to a buffer that already holds the header.
struct Appender(Vec<u8>);

impl Flavor for Appender {
    type Output = Vec<u8>;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        // Most numbers take one byte, for which a call to copy memory is slow.
        match bytes {
            &[byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

pub fn save(document: &Document) -> Vec<u8> {
    let warnings: Vec<_> = document.warnings.iter().map(|warning| (&warning.message, warning.line)).collect();
    let header = Appender([MAGIC, &[0; 4]].concat());
    // Only a sequence of unknown length fails, and `restore` refuses the empty buffer.
    let Ok(mut buffer) = postcard::serialize_with_flavor(&(document.format, warnings, document), header)
    else {
        return Vec::new();
    };
    let checksum = crc32fast::hash(&buffer[HEADER..]);
    buffer[MAGIC.len()..HEADER].copy_from_slice(&checksum.to_le_bytes());
    buffer
}

pub fn restore(buffer: &[u8]) -> Result<Document> {
    read(buffer).ok_or_else(|| {
        Error::new(
            "This saved profile is damaged, or another version wrote it. Open the original file again.",
        )
    })
}

fn read(buffer: &[u8]) -> Option<Document> {
    let (checksum, body) = buffer.strip_prefix(MAGIC)?.split_first_chunk()?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return None;
    }
    let ((format, warnings, document), rest) = postcard::take_from_bytes::<Stored>(body).ok()?;
    let format = FORMATS.iter().find(|known| known.name == format)?.name;
    let warnings = warnings.into_iter().map(|(message, line)| Warning { message, line }).collect();
    (rest.is_empty() && !document.sections.is_empty()).then_some(Document { format, warnings, ..document })
}
