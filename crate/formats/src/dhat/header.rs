//! The plain values at the top of a file.

use educe::Educe;
use model::Unit;

use crate::common::numbers::number;
use crate::input::json::Token;

/// Valgrind's threshold, which version 1 does not write.
const SHORT_LIVED_INSTRUCTIONS: i64 = 500;

/// What version 1 leaves out has the value that it implies.
#[derive(Educe)]
#[educe(Default)]
pub struct Header {
    pub version: Option<i64>,
    #[educe(Default = "heap")]
    pub mode: String,
    #[educe(Default = "Allocated")]
    pub verb: String,
    pub has_lifetimes: Option<bool>,
    pub has_accesses: Option<bool>,
    #[educe(Default = "bytes")]
    pub bytes_word: String,
    #[educe(Default = "blocks")]
    pub blocks_word: String,
    #[educe(Default = Unit::Instructions)]
    pub time_unit: Unit,
    #[educe(Default = SHORT_LIVED_INSTRUCTIONS)]
    pub short_lived: i64,
    pub command: Option<String>,
    pub process: Option<i64>,
    pub peak_time: i64,
    pub end_time: i64,
}

impl Header {
    pub fn read(&mut self, key: &[u8], value: Token) {
        match value {
            Token::Bool(flag) if key == b"bklt" => self.has_lifetimes = Some(flag),
            Token::Bool(flag) if key == b"bkacc" => self.has_accesses = Some(flag),
            Token::Text(text) => self.read_text(key, String::from_utf8_lossy(text).into_owned()),
            Token::Number(digits) => match (key, whole_number(digits)) {
                (b"dhatFileVersion", version) => self.version = version,
                (b"pid", process) => self.process = process,
                (b"tuth", Some(time)) => self.short_lived = time,
                (b"tg" | b"mi", Some(time)) => self.peak_time = time,
                (b"te" | b"ei", Some(time)) => self.end_time = time,
                _ => {}
            },
            _ => {}
        }
    }

    fn read_text(&mut self, key: &[u8], text: String) {
        match key {
            b"mode" => self.mode = text,
            b"verb" => self.verb = text,
            b"bsu" => self.bytes_word = text,
            b"bksu" => self.blocks_word = text,
            b"cmd" => self.command = Some(text),
            b"tu" => {
                self.time_unit = match text.as_str() {
                    "instrs" => Unit::Instructions,
                    "ns" => Unit::Nanoseconds,
                    "µs" | "μs" | "us" => Unit::Microseconds,
                    "ms" => Unit::Milliseconds,
                    "s" => Unit::Seconds,
                    _ => Unit::Count,
                }
            }
            _ => {}
        }
    }
}

/// Gives `i64::MAX` for anything larger. A script that rewrites the file may add `.0`.
pub fn whole_number(text: &[u8]) -> Option<i64> {
    match number(text) {
        Ok((b"" | b".0", number)) => Some(number),
        _ => None,
    }
}
