use model::Result;

use super::{Prefix, Sink};

/// Enough to tell UTF-16 without a byte-order mark from binary data.
const SNIFFED_BYTES: usize = 32;

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Anything else passes unchanged: invalid
/// UTF-8 is replaced only where a name is stored.
#[derive(Default)]
pub(crate) struct Transcoder {
    prefix: Prefix,
    encoding: Option<Encoding>,
}

enum Encoding {
    Utf8,
    Utf16(Utf16),
}

impl Transcoder {
    pub fn push(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        if self.encoding.is_none() {
            if !self.prefix.fill(&mut bytes, SNIFFED_BYTES) {
                return Ok(());
            }
            self.decide(sink)?;
        }
        match &mut self.encoding {
            Some(Encoding::Utf16(decoder)) => decoder.push(bytes, sink),
            _ => sink(bytes),
        }
    }

    pub fn finish(&mut self, sink: Sink) -> Result<()> {
        if self.encoding.is_none() { self.decide(sink) } else { Ok(()) }
    }

    fn decide(&mut self, sink: Sink) -> Result<()> {
        let prefix = std::mem::take(&mut self.prefix.0);
        let is_ascii_in_pairs = |zero_at: usize| {
            prefix.len() >= 4
                && prefix.chunks_exact(2).all(|pair| pair[zero_at] == 0 && pair[1 - zero_at] != 0)
        };
        let utf16 = |big_endian| Encoding::Utf16(Utf16 { big_endian, pending: Vec::new() });
        let (encoding, mark) = match prefix[..] {
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
            [0xff, 0xfe, ..] => (utf16(false), 2),
            [0xfe, 0xff, ..] => (utf16(true), 2),
            _ if is_ascii_in_pairs(1) => (utf16(false), 0),
            _ if is_ascii_in_pairs(0) => (utf16(true), 0),
            _ => (Encoding::Utf8, 0),
        };
        self.encoding = Some(encoding);
        self.push(&prefix[mark..], sink)
    }
}

struct Utf16 {
    big_endian: bool,
    /// Half a code unit, or half a surrogate pair, left from the last chunk.
    pending: Vec<u8>,
}

impl Utf16 {
    fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<()> {
        self.pending.extend_from_slice(bytes);
        let read = if self.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let (mut pairs, _) = self.pending.as_chunks::<2>();
        if let Some((&last, before)) = pairs.split_last()
            && (0xd800..0xdc00).contains(&read(last))
        {
            pairs = before;
        }
        let characters = char::decode_utf16(pairs.iter().map(|&pair| read(pair)));
        let text: String = characters.map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
        self.pending.drain(..pairs.len() * 2);
        sink(text.as_bytes())
    }
}
