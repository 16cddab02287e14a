//! The ways in which a file gets damaged.

use proptest::prelude::*;
use proptest::sample::{Index, select};

const EXTREMES: &[&str] =
    &["0", "-1", "4294967296", "9223372036854775807", "-9223372036854775808", "99999999999999999999"];

#[derive(Clone, Debug)]
pub enum Mutation {
    SetByte(Index, u8),
    Remove(Index, usize),
    /// Writes a part of the file over another, as two processes that share the file do.
    Overwrite(Index, Index, usize),
    RepeatLine(Index, Index),
    /// Replaces the next few numbers.
    SetNumbers(Index, usize, &'static str),
}

pub fn mutation() -> impl Strategy<Value = Mutation> {
    let at = any::<Index>;
    let byte = prop_oneof![any::<u8>(), select(&b"\n ()=:+-*#`|0,;[]{}\"@>%\r"[..])];
    prop_oneof![
        (at(), byte).prop_map(|(at, byte)| Mutation::SetByte(at, byte)),
        (at(), 1..200_usize).prop_map(|(at, length)| Mutation::Remove(at, length)),
        (at(), at(), 1..400_usize).prop_map(|(from, to, length)| Mutation::Overwrite(from, to, length)),
        (at(), at()).prop_map(|(from, to)| Mutation::RepeatLine(from, to)),
        (at(), 1..30_usize, select(EXTREMES))
            .prop_map(|(at, count, text)| Mutation::SetNumbers(at, count, text)),
    ]
}

impl Mutation {
    pub fn apply(&self, bytes: &mut Vec<u8>) {
        let size = bytes.len();
        let next = |bytes: &[u8], from: usize, is_wanted: fn(&u8) -> bool| {
            bytes[from..].iter().position(is_wanted).map_or(bytes.len(), |offset| from + offset)
        };
        match *self {
            _ if size == 0 => {}
            Self::SetByte(at, byte) => bytes[at.index(size)] = byte,
            Self::Remove(at, length) => drop(bytes.drain(at.index(size)..size.min(at.index(size) + length))),
            Self::Overwrite(from, to, length) => {
                let (from, to) = (from.index(size), to.index(size));
                bytes.copy_within(from..from + length.min(size - from.max(to)), to);
            }
            Self::RepeatLine(from, to) => {
                let [from, to] = [from, to].map(|at| next(bytes, at.index(size), |&byte| byte == b'\n'));
                let line = bytes[from..next(bytes, size.min(from + 1), |&byte| byte == b'\n')].to_vec();
                bytes.splice(to..to, line);
            }
            Self::SetNumbers(at, count, text) => {
                let mut at = at.index(size);
                for _ in 0..count {
                    let start = next(bytes, at, u8::is_ascii_digit);
                    bytes.splice(start..next(bytes, start, |byte| !byte.is_ascii_digit()), text.bytes());
                    at = start + text.len();
                }
            }
        }
    }
}
