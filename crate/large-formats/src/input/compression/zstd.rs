//! ruzstd pulls its input, so the stream is cut into headers and blocks here, and it is given whole ones.

use std::io::Read;

use model::{Error, Result};
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::Decoder;
use crate::input::Sink;
use crate::input::limits::LARGEST_ZSTD_WINDOW;

const CHECKSUM_LENGTH: usize = 4;

pub fn decoder(magic: &[u8]) -> Option<Box<dyn Decoder>> {
    let is_zstd = matches!(magic, [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18]);
    is_zstd.then(|| Box::new(Zstd { plain: vec![0; 128 << 10], ..Zstd::default() }) as _)
}

#[derive(Default)]
struct Zstd {
    /// The start of a header or block.
    pending: Vec<u8>,
    frame: Option<Frame>,
    /// What is left of a skippable frame.
    to_skip: usize,
    is_damaged: bool,
    fails_checksum: bool,
    plain: Vec<u8>,
}

struct Frame {
    decoder: FrameDecoder,
    has_checksum: bool,
}

impl Decoder for Zstd {
    fn push(&mut self, bytes: &[u8], sink: Sink) -> Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend_from_slice(bytes);
        let mut done = 0;
        while !self.is_damaged && done < pending.len() {
            let Some(length) = self.read_part(&pending[done..], sink)? else { break };
            done += length;
        }
        if !self.is_damaged {
            pending.drain(..done);
            self.pending = pending;
        }
        Ok(())
    }

    fn finish(&mut self, sink: Sink) -> Result<Option<&'static str>> {
        let is_cut = self.frame.is_some() || self.to_skip > 0 || !self.pending.is_empty();
        if let Some(frame) = &mut self.frame {
            // A window of text is held back until the frame ends, so end it with an empty block.
            let last_block = [1, 0, 0, 0, 0, 0, 0];
            let _ = frame.decoder.decode_blocks(&last_block[..], BlockDecodingStrategy::UptoBlocks(1));
            self.drain(sink)?;
        }
        Ok(if self.is_damaged {
            Some("The zstd data is damaged")
        } else if is_cut {
            Some("The zstd data is cut off")
        } else {
            self.fails_checksum.then_some("The zstd data fails its checksum")
        })
    }
}

impl Zstd {
    /// Returns how many bytes it took, or nothing if it needs more.
    fn read_part(&mut self, bytes: &[u8], sink: Sink) -> Result<Option<usize>> {
        if self.to_skip > 0 {
            let skipped = self.to_skip.min(bytes.len());
            self.to_skip -= skipped;
            return Ok(Some(skipped));
        }
        let Some(frame) = &mut self.frame else { return self.read_header(bytes) };
        let Some(block) = block_length(bytes, frame.has_checksum).and_then(|length| bytes.get(..length))
        else {
            return Ok(None);
        };
        let decoded = frame.decoder.decode_blocks(block, BlockDecodingStrategy::UptoBlocks(1));
        self.is_damaged = decoded.is_err();
        self.drain(sink)?;
        if let Some(Frame { decoder, has_checksum }) = self.frame.take_if(|_| matches!(decoded, Ok(true))) {
            self.fails_checksum |=
                has_checksum && decoder.get_checksum_from_data() != decoder.get_calculated_checksum();
        }
        Ok(Some(block.len()))
    }

    fn read_header(&mut self, bytes: &[u8]) -> Result<Option<usize>> {
        match *bytes {
            // Writers of fixed-size records pad with zeros.
            [0, ..] => Ok(Some(1)),
            [0x50..=0x5f, 0x2a, 0x4d, 0x18, ref rest @ ..] => Ok(rest.first_chunk().map(|&length| {
                self.to_skip = u32::from_le_bytes(length) as usize;
                8
            })),
            [0x28, 0xb5, 0x2f, 0xfd, flags, ..] => {
                let Some(header) = bytes.get(..header_length(flags)) else { return Ok(None) };
                // A decoder that is used again reserves the whole window that the header asks for.
                let mut decoder = FrameDecoder::new();
                decoder.set_max_window_size(LARGEST_ZSTD_WINDOW);
                match decoder.init(header) {
                    Ok(()) => self.frame = Some(Frame { decoder, has_checksum: flags & 4 != 0 }),
                    Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                        let limit = LARGEST_ZSTD_WINDOW >> 20;
                        return Err(unpack_first(&format!("a window of more than {limit} MiB, the limit")));
                    }
                    Err(FrameDecoderError::DictNotProvided { .. }) => {
                        return Err(unpack_first("a dictionary"));
                    }
                    Err(_) => self.is_damaged = true,
                }
                Ok(Some(header.len()))
            }
            _ => {
                self.is_damaged = bytes.len() > 4;
                Ok(None)
            }
        }
    }

    fn drain(&mut self, sink: Sink) -> Result<()> {
        while let Some(Ok(length @ 1..)) =
            self.frame.as_mut().map(|frame| frame.decoder.read(&mut self.plain))
        {
            sink(&self.plain[..length])?;
        }
        Ok(())
    }
}

fn unpack_first(need: &str) -> Error {
    Error::new(format!("This zstd file needs {need}. Unpack it and open the profile inside."))
}

/// RFC 8878, 3.1.1.1: magic bytes and flags, then a window size, a dictionary's id and a content size.
fn header_length(flags: u8) -> usize {
    let is_one_segment = usize::from(flags >> 5 & 1);
    let dictionary = [0, 1, 2, 4][usize::from(flags & 3)];
    let content_size = [is_one_segment, 2, 4, 8][usize::from(flags >> 6)];
    5 + (1 - is_one_segment) + dictionary + content_size
}

/// With its header, and with the checksum that may follow the last one.
fn block_length(bytes: &[u8], has_checksum: bool) -> Option<usize> {
    let &[low, middle, high] = bytes.first_chunk()?;
    let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
    let (is_last, is_one_byte_repeated) = (header & 1 == 1, header >> 1 & 3 == 1);
    let content = if is_one_byte_repeated { 1 } else { header >> 3 };
    Some(3 + content + if is_last && has_checksum { CHECKSUM_LENGTH } else { 0 })
}
