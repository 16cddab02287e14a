//! pprof's `profile.proto`, as Go and many other profilers write it.

mod decode;
mod limits;
mod metrics;
mod names;
mod proto;
mod samples;
mod section;

use model::{Builder, Error, Loss, Result, Shape};
use prost::encoding::decode_varint;

use crate::common::{Format, Layout, Match, Parser};
use crate::input::{Line, LineSplitter};

pub const FORMAT: Format = Format::new::<Reader>("pprof", "pprof", detect).with(Layout::Verbatim);

/// It has no magic bytes. Its first fields must be a profile's, and one must start as no text does.
fn detect(mut head: &[u8]) -> Match {
    let mut has_mark = false;
    for _ in 0..32 {
        let Some((&key, mut rest)) = head.split_first() else { break };
        let Ok(number) = decode_varint(&mut rest) else { break };
        let length = usize::try_from(number).unwrap_or(usize::MAX).min(rest.len());
        head = match (key >> 3, key & 7) {
            (7..=10 | 12..=15, 0) => rest,
            (6 | 13, 2) => &rest[length..],
            (1..=5 | 11, 2) if number == 0 || matches!(rest, [] | [0x08 | 0x0a | 0x10 | 0x12 | 0x18, ..]) => {
                has_mark |= length > 1 && (key != b'\n' && key < b' ' || rest[0] == 0x08);
                &rest[length..]
            }
            _ => return Match::No,
        };
    }
    Match::certain_if(has_mark)
}

/// A message's fields come in any order, and the strings mostly last, so it is decoded once it is whole.
#[derive(Default)]
struct Reader {
    bytes: Vec<u8>,
}

impl Parser for Reader {
    fn read_chunk(&mut self, chunk: &[u8], _: &mut LineSplitter, _: &mut Builder) -> Result<()> {
        limits::FILE.check(self.bytes.len() + chunk.len())?;
        self.bytes.extend_from_slice(chunk);
        Ok(())
    }

    fn end_file(&mut self, _: Option<Line>, out: &mut Builder) -> Result<()> {
        let bytes = std::mem::take(&mut self.bytes);
        let profile = decode::Profile::decode(&bytes)?;
        if profile.sample_types.is_empty() {
            return Err(Error::new(
                "This pprof file is cut off or damaged: it does not say what it measures.",
            ));
        }
        if profile.readable.len() < bytes.len() {
            out.warn(Loss::End, None, "The file is cut off or damaged. What comes before that is shown.");
        }
        section::add(&profile, out)
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        for at in 0..out.sections.len() {
            let section = &mut out.sections[at];
            if let (Some(pruning), Shape::Samples(samples)) = (&mut section.pruning, &mut section.shape)
                && let Err(error) = pruning.apply(samples, &out.symbols)
            {
                out.warn(Loss::None, None, &error.message);
            }
        }
        Ok(())
    }
}
