//! The lines that DTrace prints, each with its `printf` format.
//!
//! ```text
//! record     "%3d %6d %32s " traced text      CPU, probe ID, function:name
//! flow       "%3d %-41s " traced text         CPU, then indentation, an arrow and a function
//! entry      key* (value | histogram) "\n"    one for each tuple of an aggregation's keys
//! key        "  %-50s" | " %*d" | stack       an integer is 3, 5, 8 or 16 wide, by its type
//! stack      "\n" (14 spaces, frame, "\n")*
//! value      " %16d"
//! histogram  "\n" header ("%16s |%-40s %-9d\n")*
//! ```
//!
//! A field that is too long overflows and is never cut. Pastes shift whole lines, so the parsers get a
//! line without its indentation and go by the widths inside it. The `loose_` parsers come last: they
//! read the formats that scripts give to `printa`, and pastes that lost their padding.

use super::names;
use crate::common::numbers::integer;
use crate::common::parsing::*;
use crate::common::text::{contains, split_last_word, words};

// Widths include the spaces that a format begins with.
pub const STRING_INDENT: usize = 2;
pub const STRING_WIDTH: usize = 52;
pub const INT_WIDTH: usize = 9;
pub const VALUE_WIDTH: usize = 17;
pub const INTEGER_WIDTHS: [usize; 4] = [4, 6, INT_WIDTH, VALUE_WIDTH];
pub const FRAME_INDENT: usize = 14;
pub const HISTOGRAM_INDENT: usize = 11;
pub const BAR_WIDTH: usize = 40;
const ID_WIDTH: usize = 7;
const PROBE_WIDTH: usize = 33;
const FLOW_WIDTH: usize = 42;
/// Each key may be a string or an integer, so more would take long to try.
const MOST_KEYS: usize = 8;

/// Offsets count from the end of the indentation.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// `CPU ID FUNCTION:NAME` or `CPU FUNCTION`.
    RecordHeader,
    Record {
        probe_start: usize,
        probe_end: usize,
        is_exact: bool,
    },
    Flow {
        cpu: u32,
        arrow: Arrow,
        name_start: usize,
        name_end: usize,
    },
    HistogramHeader,
    /// The header of `agghist` or `aggpack`, which draw one line a key.
    ChartHeader(Chart),
    Bucket(Bucket),
    Integer(i128),
    Row(Row),
    /// Keys without a value, known by the padding after the last.
    Keys,
    Frame,
    /// `[ file:line (function) ]`, from a ustack helper.
    Annotation,
    /// Oracle's `[CPU 3]`, one CPU's share of the entry above.
    PerCpu,
    /// A line of `tracemem`.
    HexDump,
    Text,
    /// Stands after a file's last line.
    #[default]
    End,
}

impl Kind {
    /// A key may read like a message or a prompt, but has padding.
    pub fn may_be_notice(self) -> bool {
        matches!(self, Self::Text | Self::Annotation | Self::Row(Row { is_padded: false, .. }))
    }
}

/// flowindent's `->`, `<-` and `|`.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrow {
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
pub struct Bucket {
    pub edge: Edge,
    /// In characters, right of the axis.
    pub bar: usize,
    pub count: i128,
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

/// Keys and a value.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Row {
    /// Zero unless the value comes first.
    pub key_start: usize,
    pub key_end: usize,
    pub value: i128,
    pub has_percentage: bool,
    /// Two or more spaces precede the value.
    pub is_padded: bool,
    /// Known only if every field has its exact width.
    pub key_types: Option<KeyTypes>,
}

/// A bit for each key, set for an integer; the first key is the lowest bit.
#[derive(Clone, Copy, PartialEq)]
pub struct KeyTypes(u32);

impl KeyTypes {
    const NONE: Self = Self(1);

    fn after(self, is_integer: bool) -> Self {
        Self(self.0 << 1 | u32::from(is_integer))
    }

    pub fn starts_with_integer(self) -> bool {
        self.0 & 1 == 1
    }
}

/// `text` has no indentation. `padded` is the same with the trailing spaces that DTrace printed.
pub fn classify(indent: usize, text: &[u8], padded: &[u8]) -> Kind {
    if let Some(value) = integer(text) {
        return Kind::Integer(value);
    }
    let marked = match text.first() {
        Some(b'0'..=b'9') => alt((record, flow, bucket, hex_dump)).parse(text).ok(),
        Some(b'-' | b'<' | b'>' | b'a') => bucket(text).ok(),
        Some(b'[') => per_cpu(text).ok(),
        Some(b'C' | b'v' | b'k' | b'm') => header(text).ok(),
        _ => None,
    };
    if let Some((_, kind)) = marked {
        return kind;
    }
    // No string key starts this far right, but a frame does.
    let is_frame_column =
        (FRAME_INDENT..STRING_WIDTH).contains(&indent) && (signed, end_of_word).parse(text).is_err();
    if padded.len() > text.len()
        && !is_frame_column
        && key_types(padded, |input| value((), eof).parse(input)).is_some()
    {
        return Kind::Keys;
    }
    let row = row(indent, text);
    match (row, loose_record(text, row)) {
        (_, Ok((_, record))) => record,
        (Some(row), _) => Kind::Row(row),
        _ if text.starts_with(b"[ ") && text.ends_with(b"]") => Kind::Annotation,
        _ if names::is_frame(text) && loose_value_first(text).is_none() => Kind::Frame,
        _ => Kind::Text,
    }
}

/// `[CPU 3]`
fn per_cpu(text: &[u8]) -> Parsed<'_, Kind> {
    value(Kind::PerCpu, (tag("[CPU "), digit1, char(']'))).parse(text)
}

/// The file and line of a [`Kind::Annotation`].
pub fn annotation_place(text: &[u8]) -> Parsed<'_, (&[u8], u32)> {
    preceded(tag("[ "), separated_pair(take_until(":"), char(':'), u32)).parse(text)
}

/// The ruler `0  1  2 ... 0123456789abcdef`, and rows such as `10: 4f 4b 0a ...`.
fn hex_dump(text: &[u8]) -> Parsed<'_, Kind> {
    let byte = || (char(' '), verify(hex_digit1, |digits: &[u8]| digits.len() == 2));
    let ruler = value((), tag("0  1  2  3  4  5  6  7  8  9  a"));
    let row = value((), (hex_digit1, char(':'), byte(), byte(), byte(), byte()));
    value(Kind::HexDump, alt((ruler, row))).parse(text)
}

fn end_of_word(input: &[u8]) -> Parsed<'_, &[u8]> {
    peek(alt((space1, eof))).parse(input)
}

/// `" %*d"`
fn integer_field(widths: &'static [usize]) -> impl Fn(&[u8]) -> Parsed<'_, ()> {
    move |input| {
        let fits = |(field, (spaces, ..)): &(&[u8], (&[u8], _, _))| {
            widths.contains(&field.len()) || spaces.len() == 1 && field.len() > widths[0]
        };
        value((), (verify(consumed((space1, opt(char('-')), digit1)), fits), end_of_word)).parse(input)
    }
}

/// `"%-50s"`. An odd string looks like other fields: it is empty, is numbers, or has two spaces in a row.
fn string_field(may_be_odd: bool) -> impl Fn(&[u8]) -> Parsed<'_, ()> {
    move |input| {
        let is_plain = |field: &[u8]| {
            let is_numbers = words(field).take(2).filter_map(integer).count() == 2;
            field[0] != b' ' && !is_numbers && !contains(field.trim_ascii_end(), b"  ")
        };
        let width = STRING_WIDTH - STRING_INDENT;
        let (after, field) = verify(take(width), |field| may_be_odd || is_plain(field)).parse(input)?;
        if field.ends_with(b"  ") {
            return Ok((after, ()));
        }
        let next_field = alt((value((), (char(' '), alt((tag(" "), eof)))), integer_field(&[INT_WIDTH])));
        value((), many0_count((not(next_field), take(1_usize)))).parse(after)
    }
}

/// The types of the keys in `text`, if `end` follows them.
fn key_types(text: &[u8], end: fn(&[u8]) -> Parsed<'_, ()>) -> Option<KeyTypes> {
    [false, true].into_iter().find_map(|may_be_odd| {
        let more = |input| more_keys(input, end, may_be_odd, MOST_KEYS);
        let string = preceded(string_field(may_be_odd), more).map(|types| types.after(false));
        let integer = preceded(signed, more).map(|types| types.after(true));
        alt((string, integer)).parse(text).ok().map(|(_, types)| types)
    })
}

/// Up to `most` further keys, and then `end`.
fn more_keys(
    input: &[u8],
    end: fn(&[u8]) -> Parsed<'_, ()>,
    may_be_odd: bool,
    most: usize,
) -> Parsed<'_, KeyTypes> {
    let Some(most) = most.checked_sub(1) else { return fail().parse(input) };
    let more = |input| more_keys(input, end, may_be_odd, most);
    let string = preceded((tag("  "), string_field(may_be_odd)), more).map(|types| types.after(false));
    let integer = preceded(integer_field(&INTEGER_WIDTHS), more).map(|types| types.after(true));
    alt((value(KeyTypes::NONE, end), string, integer)).parse(input)
}

/// Any text that ends in an integer, and perhaps a percentage after it.
fn row(indent: usize, line: &[u8]) -> Option<Row> {
    let (before, last) = split_last_word(line);
    let is_share = |number: &[u8]| number.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    let has_percentage = last.strip_suffix(b"%").is_some_and(is_share);
    let (before, last) =
        if has_percentage { split_last_word(before.trim_ascii_end()) } else { (before, last) };
    let (value, key_end) = (integer(last)?, before.trim_ascii_end().len());
    // Empty strings before the first key look like indentation.
    let key_types = key_types(line, |input| terminated(integer_field(&[VALUE_WIDTH]), eof).parse(input))
        .map(|types| (0..(indent / STRING_WIDTH).min(MOST_KEYS)).fold(types, |types, _| types.after(false)));
    let is_padded = key_types.is_some() || before.len() - key_end > 1 || before.ends_with(b"\t");
    (key_end > 0).then_some(Row { key_start: 0, key_end, value, has_percentage, is_padded, key_types })
}

/// `printa("%@8u %a\n")`
pub fn loose_value_first(text: &[u8]) -> Option<Row> {
    let (keys, value) = terminated(signed, (space1, not(char('|')))).parse(text).ok()?;
    Some(Row { key_start: text.len() - keys.len(), key_end: text.len(), value, ..Row::default() })
}

/// The line above records, a histogram or a chart.
fn header(text: &[u8]) -> Parsed<'_, Kind> {
    let word = |word: &'static str| terminated(tag(word), space0);
    let dashes = || (take_while1(|byte| byte != b' '), space1);
    let to_count = || verify(rest, |rest: &[u8]| rest.ends_with(b" count"));
    alt((
        value(Kind::RecordHeader, (word("CPU"), word("ID"), word("FUNCTION:NAME"))),
        value(Kind::RecordHeader, (word("CPU"), word("FUNCTION"), eof)),
        value(Kind::HistogramHeader, (word("value"), dashes(), tag("Distribution"), to_count())),
        value(Kind::ChartHeader(Chart::Bars), (word("key"), dashes(), tag("Distribution"), to_count())),
        value(Kind::ChartHeader(Chart::Packed), (opt(word("key")), word("min"), char('.'), to_count())),
    ))
    .parse(text)
}

/// `function:name`, where it is at least `least` long. A demangled function has spaces and `::`.
fn probe(least: usize) -> impl Fn(&[u8]) -> Parsed<'_, &[u8]> {
    move |input| {
        let name = || take_while1(|byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        // An Objective-C selector ends in a colon of its own.
        let is_selector = matches!(input.first(), Some(b'-' | b'+'));
        let colons =
            memchr::memchr_iter(b':', input).filter(|&at| is_selector || !input[..at].ends_with(b":"));
        let mut ends = colons.filter_map(|at| terminated(name(), end_of_word).parse(&input[at + 1..]).ok());
        let (after, _) =
            ends.find(|(after, _)| input.len() - after.len() >= least).ok_or(nom::Err::Error(()))?;
        Ok((after, &input[..input.len() - after.len()]))
    }
}

/// `  0   5512                     malloc:entry size 48`
fn record(text: &[u8]) -> Parsed<'_, Kind> {
    let (field, (_, _, spaces)) = (digit1, integer_field(&[ID_WIDTH]), space1).parse(text)?;
    let width = PROBE_WIDTH.saturating_sub(spaces.len());
    let fits = |probe: &[u8]| probe.len() == width || spaces.len() == 1;
    let (traced, _) = verify(probe(width), fits).parse(field)?;
    let (probe_start, probe_end) = (text.len() - field.len(), text.len() - traced.len());
    Ok((traced, Kind::Record { probe_start, probe_end, is_exact: true }))
}

/// `0 5512 malloc:entry size 48`. Keys such as `kworker/0:1` and `db:5432`, and times, have colons too.
fn loose_record(text: &[u8], row: Option<Row>) -> Parsed<'_, Kind> {
    let (field, _) = (digit1, space1, digit1, space1).parse(text)?;
    let is_probe = |probe: &[u8]| {
        let name = probe.rsplit(|&byte| byte == b':').next().unwrap_or_default();
        let is_row = row.is_some_and(|row| {
            let is_call = matches!(name, b"entry" | b"return");
            row.key_types.is_some() || name[0].is_ascii_digit() || row.is_padded && !is_call
        });
        !is_row
            && !probe[0].is_ascii_digit()
            && names::leading_function(probe).len() + 1 + name.len() >= probe.len()
    };
    let (traced, _) = verify(probe(0), is_probe).parse(field)?;
    let (probe_start, probe_end) = (text.len() - field.len(), text.len() - traced.len());
    Ok((traced, Kind::Record { probe_start, probe_end, is_exact: false }))
}

/// `  0    -> operator new(unsigned long)`
fn flow(text: &[u8]) -> Parsed<'_, Kind> {
    let any_arrow = alt((
        value(Arrow::Call, alt((tag("->"), tag("=>")))),
        value(Arrow::Return, alt((tag("<-"), tag("<=")))),
        value(Arrow::Within, terminated(tag("|"), peek(probe(0)))),
    ));
    let (field, cpu) = u32(text)?;
    let (after, (spaces, arrow)) =
        (space1, terminated(any_arrow, (space1, not((signed, end_of_word))))).parse(field)?;
    let name = names::columns(after).next().unwrap_or_default();
    // Only padding shows where a name ends and traced text begins.
    let is_padded = spaces.len() > 1 && field.len() - after.len() + name.len() <= FLOW_WIDTH;
    let name = if is_padded { name } else { names::leading_function(name) };
    let name_start = text.len() - after.len();
    Ok((after, Kind::Flow { cpu, arrow, name_start, name_end: name_start + name.len() }))
}

/// With `encoding=utf8` a bar is made of block characters.
fn is_bar(byte: u8) -> bool {
    byte == b'@' || byte == b' ' || !byte.is_ascii()
}

/// `>= 10 |@@@@   150`; the bar of a negative count is left of the axis.
fn bucket(text: &[u8]) -> Parsed<'_, Kind> {
    type ToEdge = fn(i128) -> Edge;
    let relation = alt((
        value((|edge| Edge::Below(edge + 1)) as ToEdge, tag("<=")),
        value(Edge::Below as ToEdge, tag("<")),
        value(Edge::From as ToEdge, tag(">=")),
        value(Edge::AroundZero as ToEdge, tag("abs() <")),
        success(Edge::At as ToEdge),
    ));
    let edge = (terminated(relation, space0), signed).map(|(to_edge, edge)| to_edge(edge));
    let bar = preceded((take_while(is_bar), char('|')), take_while(is_bar))
        .map(|bar: &[u8]| bar.iter().filter(|&&byte| byte == b'@' || byte >= 0xc0).count());
    (edge, bar, signed, eof)
        .map(|(edge, bar, count, _)| Kind::Bucket(Bucket { edge, bar, count }))
        .parse(text)
}

/// `XACML store |@@@@   5` or `mumble  0 : X : 2  | 1`, read from the right since a key may be anything.
pub fn chart_row(chart: Chart, text: &[u8]) -> Option<Row> {
    let (before, count) = split_last_word(text);
    let axis = before.iter().rposition(|&byte| byte == b'|')?;
    let key = match chart {
        Chart::Bars => {
            let bar_start = before[..axis].iter().rposition(|&byte| !is_bar(byte)).map_or(0, |last| last + 1);
            // A key may end in letters that are not ASCII, as the bar may; a space separates the two.
            let gap = before[bar_start..axis].iter().position(|&byte| byte == b' ');
            &before[..bar_start + gap.unwrap_or(0)]
        }
        Chart::Packed => {
            let mut parts = before[..axis].rsplitn(3, |&byte| byte == b':');
            let key = split_last_word(parts.nth(2)?.trim_ascii_end()).0.trim_ascii_end();
            if let (key, b"<") = split_last_word(key) { key } else { key }
        }
    };
    Some(Row {
        key_end: key.trim_ascii_end().len(),
        value: integer(count)?,
        is_padded: true,
        ..Row::default()
    })
}
