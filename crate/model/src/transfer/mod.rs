//! A document as bytes, for another instance of the same build. They are private: the layout follows the
//! model, so whoever keeps them must key them by the build that wrote them.
//!
//! The bytes are [`MAGIC`] and the model in postcard's encoding, cut into checked [`chunks`].

mod chunks;

use chunks::{Reader, Writer};
use serde::Deserialize;

use crate::{Document, Error, Result, Warning};

const MAGIC: &str = concat!("proflens ", env!("CARGO_PKG_VERSION"));

/// The warnings and the rest of the document.
type Stored = (Vec<(String, Option<u64>, bool)>, Document);

/// Hands the bytes to `put` a chunk at a time. Stops and gives false once `put` does.
pub fn save_to(document: &Document, put: &mut dyn FnMut(&[u8]) -> bool) -> bool {
    let warnings: Vec<_> =
        document.warnings.iter().map(|warning| (&warning.message, warning.line, warning.lost_data)).collect();
    postcard::serialize_with_flavor(&(MAGIC, warnings, document), Writer::new(put)).is_ok()
}

pub fn save(document: &Document) -> Vec<u8> {
    let mut buffer = Vec::new();
    // Only a sequence of unknown length fails, and `restore` refuses what is incomplete.
    save_to(document, &mut |chunk| {
        buffer.extend_from_slice(chunk);
        true
    });
    buffer
}

/// Takes `size` bytes a chunk at a time. `fill` writes the next ones, or gives false if it cannot.
pub fn restore_from(size: usize, fill: &mut dyn FnMut(&mut [u8]) -> bool) -> Result<Document> {
    read(Reader::new(size, fill)).ok_or_else(|| {
        Error::new(
            "This saved profile is damaged, or another version wrote it. Open the original file again.",
        )
    })
}

pub fn restore(mut buffer: &[u8]) -> Result<Document> {
    restore_from(buffer.len(), &mut |chunk| {
        buffer.split_off(..chunk.len()).map(|next| chunk.copy_from_slice(next)).is_some()
    })
}

fn read(reader: Reader) -> Option<Document> {
    let mut decoder = postcard::Deserializer::from_flavor(reader);
    String::deserialize(&mut decoder).ok().filter(|magic| magic == MAGIC)?;
    let (warnings, document) = Stored::deserialize(&mut decoder).ok()?;
    decoder.finalize().ok()?;
    let warnings =
        warnings.into_iter().map(|(message, line, lost_data)| Warning { message, line, lost_data }).collect();
    (!document.sections.is_empty()).then_some(Document { warnings, ..document })
}
