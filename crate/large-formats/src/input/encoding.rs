//! Turns bytes into text by their byte-order mark. Without a mark they are UTF-8.
//!
//! This does not use `encoding_rs::Decoder`, which links the tables of every legacy encoding: 122 kB of
//! gzipped wasm. UTF-8 passes unchanged, and invalid bytes are replaced only where a name is stored.

use encoding_rs::mem::convert_utf16_to_utf8;
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use model::Result;

use super::Sink;

const LONGEST_MARK: usize = 3;

#[derive(Default)]
pub struct Transcoder {
    encoding: Option<&'static Encoding>,
    /// The start of the mark or of a UTF-16 character, left from the last chunk.
    pending: Vec<u8>,
}

impl Transcoder {
    pub fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<()> {
        if self.encoding == Some(UTF_8) {
            return sink(bytes);
        }
        self.pending.extend_from_slice(bytes);
        if self.pending.len() < LONGEST_MARK { Ok(()) } else { self.flush(sink) }
    }

    /// Passes on every whole character.
    pub fn flush(&mut self, sink: Sink) -> Result<()> {
        let encoding = *self.encoding.get_or_insert_with(|| {
            let (encoding, mark_length) = Encoding::for_bom(&self.pending).unwrap_or((UTF_8, 0));
            self.pending.drain(..mark_length);
            encoding
        });
        if encoding == UTF_8 {
            return sink(&std::mem::take(&mut self.pending));
        }
        let read = if encoding == UTF_16BE { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut units: Vec<_> = self.pending.as_chunks().0.iter().map(|&pair| read(pair)).collect();
        // The first half of a surrogate pair waits for the second.
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.pending.drain(..2 * units.len());
        let mut text = vec![0; 3 * units.len()];
        let length = convert_utf16_to_utf8(&units, &mut text);
        sink(&text[..length])
    }
}
