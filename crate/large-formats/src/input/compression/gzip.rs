use std::io::Write;

use flate2::write::MultiGzDecoder;
use model::Result;

use super::Decoder;
use crate::input::Sink;

pub fn decoder(magic: &[u8]) -> Option<Box<dyn Decoder>> {
    magic
        .starts_with(&[0x1f, 0x8b])
        .then(|| Box::new(Gzip::Members(Box::new(MultiGzDecoder::new(Vec::new())))) as _)
}

enum Gzip {
    Members(Box<MultiGzDecoder<Vec<u8>>>),
    /// Zeros after the last member, which writers of fixed-size records add.
    Padding,
    /// The rest is unreadable, and skipped.
    Damaged,
}

impl Decoder for Gzip {
    fn push(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        let decoder = match self {
            Self::Members(decoder) => decoder,
            Self::Padding if bytes.iter().all(|&byte| byte == 0) => return Ok(()),
            Self::Padding | Self::Damaged => {
                *self = Self::Damaged;
                return Ok(());
            }
        };
        // One write inflates a few kilobytes at most, so a compression bomb never sits in memory.
        while !bytes.is_empty() {
            let was_in_member = decoder.header().is_some();
            let written = decoder.write(bytes);
            drain(decoder, sink)?;
            if was_in_member && decoder.header().is_none() && bytes[0] == 0 {
                *self = Self::Padding;
                return self.push(bytes, sink);
            }
            match written {
                Ok(taken) if taken > 0 => bytes = &bytes[taken..],
                _ => {
                    let _ = decoder.flush();
                    drain(decoder, sink)?;
                    *self = Self::Damaged;
                    break;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, sink: Sink) -> Result<Option<&'static str>> {
        Ok(match self {
            Self::Padding => None,
            Self::Damaged => Some("The gzip data is damaged"),
            Self::Members(decoder) => {
                let _ = decoder.flush();
                let is_whole = decoder.try_finish().is_ok();
                drain(decoder, sink)?;
                (!is_whole).then_some("The gzip data is cut off or fails its checksum")
            }
        })
    }
}

fn drain(decoder: &mut MultiGzDecoder<Vec<u8>>, sink: Sink) -> Result<()> {
    sink(decoder.get_ref())?;
    decoder.get_mut().clear();
    Ok(())
}
