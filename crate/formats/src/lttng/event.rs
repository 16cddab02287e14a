//! One event: `[TIME] [(+DELTA)] [HOST] PROVIDER:NAME: { key = value, … }, …, { payload }`.

use memchr::{memchr, memchr2, memrchr};

use crate::common::numbers::hex;
use crate::common::parsing::*;
use crate::common::text::contains;
use crate::input::json::closing_quote;

pub struct Event<'a> {
    pub time: &'a [u8],
    pub name: &'a [u8],
    /// From the first brace on.
    pub fields: &'a [u8],
}

impl<'a> Event<'a> {
    #[inline]
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let mut time = delimited(char::<_, ()>('['), take_till(|byte| byte == b']'), char(']'));
        let (rest, time) = time.parse(line.trim_ascii_start()).ok()?;
        let (before, fields) = rest.split_at(memchr(b'{', rest)?);
        let before = before.strip_suffix(b": ")?;
        let name = &before[memrchr(b' ', before)? + 1..];
        (time.first()?.is_ascii_digit() && fields.ends_with(b"}")).then_some(Self { time, name, fields })
    }

    /// The contexts and the payload. Only for a payload without text, which could hold a brace.
    #[inline]
    pub fn split_payload(&self) -> (&'a [u8], &'a [u8]) {
        self.fields.split_at(memrchr(b'{', self.fields).unwrap_or(0))
    }
}

/// The value of the first field of this name. Text comes without its quotes, and with its escapes.
#[inline]
pub fn field<'a>(mut fields: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    loop {
        let (key, rest) = fields.split_at(memchr(b'=', fields)?);
        let (value, after) = match rest[1..].trim_ascii_start() {
            [b'"', text @ ..] => text.split_at(closing_quote(text, &mut false)?),
            // A structure, whose own fields come next.
            rest @ [b'{' | b'[' | b'(', ..] => rest.split_at(0),
            rest => rest.split_at(memchr2(b',', b' ', rest).unwrap_or(rest.len())),
        };
        if key.trim_ascii_end().strip_suffix(name).is_some_and(|before| before.ends_with(b" ")) {
            return Some(value);
        }
        fields = after;
    }
}

/// Undoes the escapes of quotes and backslashes.
pub fn unescaped(text: &[u8]) -> Vec<u8> {
    let (mut plain, mut rest) = (Vec::new(), text);
    while let [b'\\', byte @ (b'\\' | b'"' | b'\'' | b'?'), after @ ..] | [byte, after @ ..] = rest {
        plain.push(*byte);
        rest = after;
    }
    plain
}

#[inline]
pub fn number(fields: &[u8], name: &[u8]) -> Option<u64> {
    let digits = map_opt(hex_digit1, |digits: &[u8]| hex(digits).filter(|_| digits.len() <= 16));
    parse_all(alt((preceded(tag("0x"), digits), u64)), field(fields, name)?)
}

/// babeltrace2's "WARNING: Tracer discarded 12 events between …", in any of its wordings.
pub fn is_loss_notice(line: &[u8]) -> bool {
    contains(line, b"Tracer ") && (contains(line, b" discarded ") || contains(line, b" lost "))
}
