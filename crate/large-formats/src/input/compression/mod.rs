mod bomb;
mod gzip;
mod zstd;

use bomb::Guard;
use educe::Educe;
use model::Result;

use super::{Prefix, Sink};

const MAGIC_LENGTH: usize = 4;

pub trait Decoder {
    fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<()>;

    /// Gives out all that is readable, and returns what is wrong with the stream, if anything.
    fn finish(&mut self, sink: Sink) -> Result<Option<&'static str>>;
}

/// Recognises compression by its magic bytes.
#[derive(Educe)]
#[educe(Default)]
pub struct Decompressor {
    #[educe(Default = Some(Prefix::default()))]
    prefix: Option<Prefix>,
    decoder: Option<Box<dyn Decoder>>,
    guard: Guard,
}

impl Decompressor {
    /// Whether a file that was compressed ends early or is damaged.
    pub fn is_cut_short(bytes: &[u8]) -> bool {
        let (mut decompressor, sink): (Self, Sink) = (Self::default(), &mut |_| Ok(()));
        let damage = decompressor.push(bytes, sink).and_then(|()| decompressor.finish(sink));
        bytes.len() < MAGIC_LENGTH || matches!(damage, Ok(Some(_)))
    }

    pub fn push(&mut self, mut bytes: &[u8], sink: Sink) -> Result<()> {
        if self.prefix.as_mut().is_some_and(|prefix| !prefix.fill(&mut bytes, MAGIC_LENGTH)) {
            return Ok(());
        }
        self.decide(sink)?;
        match &mut self.decoder {
            Some(decoder) => decoder.push(bytes, &mut |plain| self.guard.push(plain, sink)),
            None => sink(bytes),
        }
    }

    /// Returns what is wrong with the compressed stream, if anything.
    pub fn finish(&mut self, sink: Sink) -> Result<Option<&'static str>> {
        self.decide(sink)?;
        match &mut self.decoder {
            Some(decoder) => decoder.finish(&mut |plain| self.guard.push(plain, sink)),
            None => Ok(None),
        }
    }

    fn decide(&mut self, sink: Sink) -> Result<()> {
        let Some(Prefix(magic)) = self.prefix.take() else { return Ok(()) };
        self.decoder = gzip::decoder(&magic).or_else(|| zstd::decoder(&magic));
        self.push(&magic, sink)
    }
}
