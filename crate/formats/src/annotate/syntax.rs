//! Rows such as `401,606 (63.07%)  app.c:walk [/bin/app]`, and the headings between them.

use memchr::{memchr, memmem};

use crate::callgrind::events::MOST_EVENTS;
use crate::common::numbers::capped;
use crate::common::parsing::*;
use crate::common::text::{rsplit_once, words};

#[derive(Default)]
pub struct Row<'a> {
    /// `<` or `>` before the counts: in cg_annotate since 3.21, the first row of a group.
    pub starts_group: bool,
    pub counts: Vec<i128>,
    /// The first count's share, in whole percent.
    pub percent: Option<u32>,
    pub has_shares: bool,
    /// `<`, `>` or `*` after the counts: with `--tree`, a caller, a callee or the function itself.
    pub tree_mark: Option<char>,
    pub name: &'a [u8],
}

/// `1,234`, `-5` or `.`
fn count(input: &[u8]) -> Parsed<'_, i128> {
    let thousands = (char(','), take_while_m_n(3, 3, |byte: u8| byte.is_ascii_digit()));
    let (rest, text) = alt((recognize((signed_digits, many0_count(thousands))), tag("."))).parse(input)?;
    let size = i128::from(capped(text.iter().filter(|byte| byte.is_ascii_digit())));
    Ok((rest, if text[0] == b'-' { -size } else { size }))
}

/// `( 4.39%)`, `(52.9%, 83.3%)` or `(n/a)`
fn share(input: &[u8]) -> Parsed<'_, &[u8]> {
    let inside = take_while1(|byte: u8| byte.is_ascii_digit() || b" .,%-n/a".contains(&byte));
    delimited((space0, char('(')), inside, char(')')).parse(input)
}

fn mark<'a>(marks: &str, input: &'a [u8]) -> (&'a [u8], Option<char>) {
    let parsed: Parsed<_> = terminated(one_of(marks), space1).parse(input);
    parsed.map_or((input, None), |(rest, mark)| (rest, Some(mark)))
}

/// Any line that starts with a count.
pub fn row(line: &[u8]) -> Option<Row<'_>> {
    let (mut rest, group_mark) = mark("<>", line.trim_ascii_start());
    let mut row = Row { starts_group: group_mark.is_some(), ..Row::default() };
    while row.counts.len() < MOST_EVENTS
        && let Ok((after, (count, share))) = terminated((count, opt(share)), alt((space1, eof))).parse(rest)
    {
        if let Some(share) = share {
            // Only a group's first row has a running share, so that identifies it if its mark is lost.
            row.starts_group |= share.contains(&b',');
            row.has_shares = true;
            if row.counts.is_empty() {
                row.percent = leading_number(share.trim_ascii_start());
            }
        }
        row.counts.push(count);
        rest = after;
    }
    (row.name, row.tree_mark) = mark("<>*", rest);
    (!row.counts.is_empty()).then_some(row)
}

pub fn leading_number(text: &[u8]) -> Option<u32> {
    u32::<_, ()>(text).ok().map(|(_, number)| number)
}

pub fn is_totals(name: &[u8]) -> bool {
    words(name).take(2).eq([&b"PROGRAM"[..], b"TOTALS"])
}

pub fn is_rule(line: &[u8]) -> bool {
    !line.is_empty() && line.iter().all(|&byte| byte == b'-')
}

/// Splits `app.c:Grid::at(int)`, unless it is prose or code.
pub fn file_and_function(name: &[u8]) -> Option<(&[u8], &[u8])> {
    // A drive letter and Xdebug's built-in functions put a colon in the file.
    let from = match name {
        [_, b':', b'\\' | b'/', ..] => 2,
        _ if name.starts_with(b"php:internal:") => 4,
        _ => 0,
    };
    let colon = from + memchr(b':', &name[from..])?;
    let (file, function) = (&name[..colon], &name[colon + 1..]);
    let is_path = !file.contains(&b' ')
        || words(file).next().is_some_and(|word| word.contains(&b'/'))
        || file[0] == b'<';
    (is_path && !matches!(function, [] | [b' ' | b':', ..] | [b'/', b'/', ..])).then_some((file, function))
}

/// Splits `Grid::at(int):app.c`.
pub fn function_and_file(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let (function, file) = rsplit_once(name, b':')?;
    (!function.ends_with(b":") && !matches!(file, [] | [b' ', ..])).then_some((function, file))
}

/// Splits off ` [/bin/app]`, but not ` [clone .isra.0]`.
pub fn function_and_object(text: &[u8]) -> (&[u8], &[u8]) {
    let split = text.strip_suffix(b"]").and_then(|inner| {
        let open = memmem::rfind(inner, b" [")?;
        let (function, object) = (inner[..open].trim_ascii_end(), &inner[open + 2..]);
        let is_object = object == b"???" || words(object).next()?.iter().any(|byte| b"/.".contains(byte));
        is_object.then_some((function, object))
    });
    split.unwrap_or((text, b""))
}
