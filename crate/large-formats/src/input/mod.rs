//! Undoes compression and encodings, a chunk at a time, and cuts the result into lines.

mod binary;
mod checksum;
mod compression;
mod encoding;
pub mod json;
pub mod limits;
mod lines;

pub use binary::explain_binary;
pub use binary::is_program;
pub use checksum::Checksum;
pub use compression::Decompressor;
pub use encoding::Transcoder;
pub use lines::LineSplitter;
pub use lines::{Line, Lines};

use model::Result;

/// Where a stage sends its output.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Holds back the first bytes of a stream until there are enough to tell what it is.
#[derive(Default)]
pub struct Prefix(pub Vec<u8>);

impl Prefix {
    /// Takes from `bytes` up to a length of `wanted`, and says whether that was reached.
    pub fn fill(&mut self, bytes: &mut &[u8], wanted: usize) -> bool {
        let (taken, rest) = bytes.split_at(bytes.len().min(wanted - self.0.len()));
        self.0.extend_from_slice(taken);
        *bytes = rest;
        self.0.len() == wanted
    }
}
