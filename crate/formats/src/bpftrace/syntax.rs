//! The lines that bpftrace prints for a map. All are given without their indentation.

use memchr::memmem;

use crate::common::numbers::integer;
use crate::common::parsing::*;
use crate::common::text::{contains, words};

/// `@name`, and what follows from its `[` or `:` on.
pub fn map_name(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let letters = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    let parsed: Parsed<_> = recognize((char('@'), letters)).parse(line);
    parsed.ok().filter(|(rest, _)| matches!(rest, [b'[' | b':', ..])).map(|(rest, name)| (name, rest))
}

/// The keys before the last `]:`, and the value after it. `name[abi:cxx11]::f` ends no keys.
pub fn split_keys(text: &[u8]) -> Option<(&[u8], &[u8])> {
    memmem::rfind_iter(text, b"]:")
        .find(|&end| text.get(end + 2) != Some(&b':'))
        .map(|end| (&text[..end], &text[end + 2..]))
}

/// Whether the keys so far end where a key would start, which is how a stack's newline leaves them.
pub fn ends_before_stack(keys: &[u8]) -> bool {
    let is_field = keys.ends_with(b" =") && contains(keys, b"{ .");
    is_field || matches!(keys, [] | [.., b','] | [b'('] | [.., b' ', b'('])
}

/// Whether the line goes on with the keys, a tuple or a record after a stack.
pub fn follows_stack(line: &[u8]) -> bool {
    matches!(line, [b',' | b']' | b')' | b'}', ..])
}

/// One number, the three of `stats()`, or none if nothing follows the colon, as above a histogram.
pub fn values(text: &[u8]) -> Option<Vec<i128>> {
    match text.trim_ascii() {
        [] => Some(Vec::new()),
        text => integer(text).map(|number| vec![number]).or_else(|| stats(text)),
    }
}

/// `count 3, average 2, total 6`, or since 0.24 `{ .count = 3, .average = 2, .total = 6 }`.
fn stats(text: &[u8]) -> Option<Vec<i128>> {
    let mut words = text.split(|byte| b" \t,{}.=".contains(byte)).filter(|word| !word.is_empty());
    let mut field =
        |name: &[u8]| words.next().filter(|word| *word == name).and_then(|_| integer(words.next()?));
    let fields = vec![field(b"count")?, field(b"average")?, field(b"total")?];
    words.next().is_none().then_some(fields)
}

const BAR_WIDTH: usize = 52;

/// One line of a histogram.
#[derive(Clone, Copy)]
pub struct Row {
    pub low: Option<i128>,
    pub high: Option<i128>,
    pub count: i128,
    pub has_bar: bool,
    /// The bar has its full field and does not fill it, so another row has a larger count.
    pub is_outdone: bool,
}

/// `None` is an open end.
fn edge(input: &[u8]) -> Parsed<'_, Option<i128>> {
    const SUFFIXES: &str = "KMGTPE";
    let scaled = (signed, opt(one_of(SUFFIXES))).map(|(number, suffix)| {
        let power = suffix.and_then(|suffix| SUFFIXES.find(suffix)).map_or(0, |index| index + 1);
        Some(number << (10 * power))
    });
    delimited(space0, alt((scaled, alt((tag("..."), tag("…"))).map(|_| None))), space0).parse(input)
}

/// `[2K, 4K)   230 |@@@@   |`, printed as `"%-16s%8d |%-52s|"`: a wide label touches a long count.
pub fn row(line: &[u8]) -> Option<Row> {
    let label = (one_of("[("), edge, opt(preceded(char(','), edge)), one_of("])"));
    let bar = preceded((space0, char('|')), take_while(|_| true));
    let ((_, low, high, bracket), _, count, bar) = parse_all((label, space0, signed, opt(bar)), line)?;
    let high = match (low, high) {
        (_, None) => Some(low? + 1),
        // `[0, 1]`. The `(...,N]` of old versions did not include N.
        (Some(_), Some(Some(last))) if bracket == ']' => Some(last + 1),
        (_, Some(high)) => high,
    };
    let is_outdone = bar.is_some_and(|bar: &[u8]| bar.len() == BAR_WIDTH + 1 && bar.ends_with(b" |"));
    Some(Row { low, high, count, has_bar: bar.is_some(), is_outdone })
}

/// What a narrow window leaves of a bar on the next line.
pub fn is_rest_of_bar(line: &[u8]) -> bool {
    line.iter().all(|byte| b"@| ".contains(byte))
}

/// `Attaching 3 probes...`, or since 0.24 `Attached 3 probes`.
pub fn is_start_notice(line: &[u8]) -> bool {
    is_notice(line, b"Attach", b"probe")
}

pub fn is_loss_notice(line: &[u8]) -> bool {
    is_notice(line, b"Lost", b"event")
}

fn is_notice(line: &[u8], verb: &[u8], noun: &[u8]) -> bool {
    let mut words = words(line).skip(1);
    line.starts_with(verb)
        && words.next().and_then(integer).is_some()
        && words.next().is_some_and(|word| word.starts_with(noun))
        && words.next().is_none()
}

/// A line of `-f json`: `{"type": "map", "data": ...`.
pub fn is_json(line: &[u8]) -> bool {
    const TYPES: [&str; 9] =
        ["attached_probes", "map", "hist", "stats", "tseries", "printf", "time", "value", "lost_events"];
    let token = |text: &'static str| (tag(text), space0);
    let name = delimited(char('"'), take_while(|byte| byte != b'"'), token("\","));
    let parsed: Parsed<_> = preceded((token("{"), token("\"type\":")), name).parse(line);
    parsed.is_ok_and(|(rest, name)| {
        TYPES.iter().any(|known| known.as_bytes() == name) && contains(rest, b"\"data\":")
    })
}
