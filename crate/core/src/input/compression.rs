use std::io::Write;

use flate2::write::MultiGzDecoder;

use super::{Prefix, Sink};
use crate::Result;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Recognises compression by its magic bytes.
#[derive(Default)]
pub(crate) struct Decompressor {
    prefix: Prefix,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Undecided,
    Plain,
    Gzip(Box<MultiGzDecoder<Vec<u8>>>),
    /// Zeros after the last member, which writers of fixed-size blocks add.
    Padding,
    /// The rest is unreadable, and skipped.
    Damaged,
}

impl Decompressor {
    pub fn push(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        if matches!(self.state, State::Undecided) {
            if !self.prefix.fill(&mut bytes, GZIP_MAGIC.len()) {
                return Ok(());
            }
            let prefix = std::mem::take(&mut self.prefix.0);
            self.state = match prefix == GZIP_MAGIC {
                true => State::Gzip(Box::new(MultiGzDecoder::new(Vec::new()))),
                false => State::Plain,
            };
            self.decode(&prefix, sink)?;
        }
        self.decode(bytes, sink)
    }

    fn decode(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        let decoder = match &mut self.state {
            State::Gzip(decoder) => decoder,
            State::Padding if bytes.iter().all(|&byte| byte == 0) => return Ok(()),
            State::Padding | State::Damaged => {
                self.state = State::Damaged;
                return Ok(());
            }
            State::Undecided | State::Plain => return sink(bytes),
        };
        // One write inflates a few kilobytes at most, so a compression bomb never sits in memory.
        while !bytes.is_empty() {
            let was_in_member = decoder.header().is_some();
            let written = decoder.write(bytes);
            drain(decoder, sink)?;
            if was_in_member && decoder.header().is_none() && bytes[0] == 0 {
                self.state = State::Padding;
                return self.decode(bytes, sink);
            }
            match written {
                Ok(taken) if taken > 0 => bytes = &bytes[taken..],
                _ => {
                    let _ = decoder.flush();
                    drain(decoder, sink)?;
                    self.state = State::Damaged;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns what is wrong with the compressed stream, if anything.
    pub fn finish(&mut self, sink: Sink) -> Result<Option<&'static str>> {
        Ok(match &mut self.state {
            State::Undecided => sink(&self.prefix.0).map(|()| None)?,
            State::Plain | State::Padding => None,
            State::Damaged => Some("The gzip data is damaged"),
            State::Gzip(decoder) => {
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
