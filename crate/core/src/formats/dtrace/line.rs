//! What a line looks like, whatever surrounds it.

use memchr::{memchr, memmem};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{char, digit1, space0, space1, u32 as cpu};
use nom::combinator::{opt, success, value};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::names;

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// Offsets count from the end of the indentation.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// `CPU ID FUNCTION:NAME` or `CPU FUNCTION`.
    RecordHeader,
    Record {
        probe_start: usize,
        probe_end: usize,
    },
    Flow {
        cpu: u32,
        step: Step,
        name_start: usize,
    },
    HistogramHeader,
    /// The header of `agghist` or `aggpack`, which draw one line a key.
    ChartHeader(Chart),
    Bucket(Edge, i128),
    Integer(i128),
    Row(Row),
    Frame,
    /// `[ file:line (function) ]`, from a ustack helper.
    Annotation,
    /// Oracle's `[CPU 3]`, one CPU's share of the entry above.
    PerCpu,
    Text,
    /// Stands after a file's last line.
    #[default]
    End,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Call,
    Return,
    Within,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Chart {
    Bars,
    Packed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    At(i128),
    /// Everything less than this.
    Below(i128),
    From(i128),
    /// `abs() < N`
    AroundZero(i128),
}

/// Text that ends in an integer, and perhaps a percentage after it.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub key_end: usize,
    pub value_end: usize,
    pub value: i128,
    /// Two or more spaces precede the value.
    pub is_padded: bool,
}

/// `text` has no indentation.
pub fn classify(text: &[u8]) -> Kind {
    if let Some(value) = integer(text) {
        return Kind::Integer(value);
    }
    let marked = match text.first() {
        Some(b'0'..=b'9') => record(text).or_else(|| flow(text)).or_else(|| bucket(text)),
        Some(b'-' | b'<' | b'>' | b'a') => bucket(text),
        Some(b'[') if text.starts_with(b"[ ") && text.ends_with(b"]") => Some(Kind::Annotation),
        Some(b'[') if text.starts_with(b"[CPU ") => Some(Kind::PerCpu),
        Some(b'C' | b'v' | b'k') => header(text),
        _ => None,
    };
    let unmarked = || if names::is_frame(text) { Kind::Frame } else { Kind::Text };
    marked.or_else(|| row(text).map(Kind::Row)).unwrap_or_else(unmarked)
}

pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub fn contains(text: &[u8], part: &[u8]) -> bool {
    memmem::find(text, part).is_some()
}

/// What precedes the last word, with its spaces, and that word.
pub fn split_last_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1))
}

/// Wide enough to tell that a value does not fit in 64 bits.
pub fn integer(word: &[u8]) -> Option<i128> {
    signed(word).ok().filter(|(rest, _)| rest.is_empty()).map(|(_, value)| value)
}

fn signed(input: &[u8]) -> Parsed<'_, i128> {
    let (rest, (minus, digits)) = (opt(char('-')), digit1).parse(input)?;
    let add = |size: u64, digit: &u8| size.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
    let size = i128::from(digits.iter().fold(0, add));
    Ok((rest, if minus.is_some() { -size } else { size }))
}

fn row(text: &[u8]) -> Option<Row> {
    let (before, last) = split_last_word(text);
    let is_share = |number: &[u8]| number.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    let text = if last.strip_suffix(b"%").is_some_and(is_share) { before.trim_ascii_end() } else { text };
    let (before, last) = split_last_word(text);
    let (value, key_end) = (integer(last)?, before.trim_ascii_end().len());
    let is_padded = before.len() - key_end > 1 || before.ends_with(b"\t");
    (key_end > 0).then_some(Row { key_end, value_end: text.len(), value, is_padded })
}

fn header(text: &[u8]) -> Option<Kind> {
    let mut words = words(text);
    match (words.next()?, words.next()?, words.next()) {
        (b"CPU", b"ID", Some(b"FUNCTION:NAME")) | (b"CPU", b"FUNCTION", None) => Some(Kind::RecordHeader),
        _ if !text.ends_with(b" count") => None,
        (b"value", _, Some(b"Distribution")) => Some(Kind::HistogramHeader),
        (b"key", _, Some(b"Distribution")) => Some(Kind::ChartHeader(Chart::Bars)),
        (b"key", b"min", _) => Some(Kind::ChartHeader(Chart::Packed)),
        _ => None,
    }
}

/// `0  5512  malloc:entry size 48`
fn record(text: &[u8]) -> Option<Kind> {
    let ids: Parsed<_> = (digit1, space1, digit1, space1).parse(text);
    let (rest, _) = ids.ok()?;
    let probe = names::leading_symbol(rest);
    let colon = probe.iter().rposition(|&byte| byte == b':')?;
    let (function, name) = (&probe[..colon], &probe[colon + 1..]);
    // Times, addresses and C++ names hold colons too. The pid provider names probes by offset.
    let is_function = !function.ends_with(b":") && !function.first().is_some_and(u8::is_ascii_digit);
    let is_name =
        !name.is_empty() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte));
    let probe_start = text.len() - rest.len();
    (is_function && is_name).then_some(Kind::Record { probe_start, probe_end: probe_start + probe.len() })
}

/// `0    -> copen`
fn flow(text: &[u8]) -> Option<Kind> {
    let step = alt((
        value(Step::Call, alt((tag("->"), tag("=>")))),
        value(Step::Return, alt((tag("<-"), tag("<=")))),
        value(Step::Within, tag("|")),
    ));
    let parsed: Parsed<_> = (cpu, delimited(space1, step, space1)).parse(text);
    let (name, (cpu, step)) = parsed.ok()?;
    let is_flow = step != Step::Within || memchr(b':', name).is_some();
    is_flow.then_some(Kind::Flow { cpu, step, name_start: text.len() - name.len() })
}

pub fn is_bar(byte: u8) -> bool {
    byte == b'@' || byte == b' ' || !byte.is_ascii()
}

/// `>= 10 |@@@@   150`; the bar may be left of the axis.
fn bucket(text: &[u8]) -> Option<Kind> {
    type ToEdge = fn(i128) -> Edge;
    let relation = alt((
        value((|edge| Edge::Below(edge + 1)) as ToEdge, tag("<=")),
        value(Edge::Below as ToEdge, tag("<")),
        value(Edge::From as ToEdge, tag(">=")),
        value(Edge::AroundZero as ToEdge, tag("abs() <")),
        success(Edge::At as ToEdge),
    ));
    let bar = (take_while(is_bar), char('|'), take_while(is_bar));
    let (count, (to_edge, edge, _)) = (terminated(relation, space0), signed, bar).parse(text).ok()?;
    Some(Kind::Bucket(to_edge(edge), integer(count)?))
}
