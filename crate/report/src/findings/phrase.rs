//! Pieces of sentences, in which names and rounded figures are marked for the page.
//!
//! The marks are control characters, which no text from a profile has once it is `printable`.

use model::{FunctionId, Measure, Symbols, Unit};
use serde::Serialize;

use crate::text::{self, demangled, printable, words};

const NAME: char = '\u{1}';
const FIGURE: char = '\u{2}';
const DETAIL: char = '\u{3}';
const END: char = '\u{4}';
/// A tooltip has room for no more.
const LONGEST_DETAIL: usize = 400;
const LONGEST_STEP: usize = 28;

/// A stretch of a finding's text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct FindingPart {
    pub text: String,
    pub is_name: bool,
    /// The whole name, or the exact value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

pub fn parts(sentence: &str) -> Vec<FindingPart> {
    let mut parts = Vec::new();
    for piece in sentence.split(END) {
        let (plain, marked) = piece.split_at(piece.find([NAME, FIGURE]).unwrap_or(piece.len()));
        parts.push(FindingPart { text: plain.to_owned(), is_name: false, detail: None });
        if let Some((text, detail)) = marked.get(1..).and_then(|marked| marked.split_once(DETAIL)) {
            let detail = (detail != text).then(|| detail.to_owned());
            parts.push(FindingPart { text: text.to_owned(), is_name: marked.starts_with(NAME), detail });
        }
    }
    parts.retain(|part| !part.text.is_empty());
    parts
}

/// `printed` is the profiler's name, which a tooltip gives whole.
pub fn marked_name(shown: &str, printed: &str) -> String {
    let whole = text::cut(&demangled(printed), LONGEST_DETAIL);
    format!("{NAME}{shown}{DETAIL}{}{END}", printable(&whole))
}

pub fn name(function: FunctionId, symbols: &Symbols) -> String {
    marked_name(&words::name(function, symbols), symbols.name(function))
}

/// A library function, as its caller wrote it.
pub fn call(function: FunctionId, symbols: &Symbols) -> String {
    marked_name(&words::clipped(&text::call_name(symbols.name(function))), symbols.name(function))
}

/// One of several names in a row, which leave no room for a long one's namespaces.
pub fn step(function: FunctionId, symbols: &Symbols) -> String {
    if words::name(function, symbols).len() > LONGEST_STEP {
        call(function, symbols)
    } else {
        name(function, symbols)
    }
}

/// Outermost first.
pub fn chain(functions: &[FunctionId], symbols: &Symbols) -> String {
    let names: Vec<_> = functions.iter().map(|&function| step(function, symbols)).collect();
    names.join(" > ")
}

/// "a, b and c"
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

pub fn figure(rounded: &str, exact: &str) -> String {
    format!("{FIGURE}{rounded}{DETAIL}{exact}{END}")
}

/// "32M", "7.81 MiB"
pub fn number(value: i64, measure: Measure) -> String {
    figure(&text::rounded(value, measure), &text::exact(value, measure))
}

/// "32M instructions"
pub fn amount(value: i64, measure: Measure) -> String {
    figure(&text::add_noun(text::rounded(value, measure), measure.unit), &text::exact(value, measure))
}

pub fn size(bytes: i64) -> String {
    amount(bytes, Unit::Bytes.into())
}

pub fn count(count: i64) -> String {
    number(count, Unit::Count.into())
}

/// "49%"
pub fn percent(part: i64, whole: i64, measure: Measure) -> String {
    let exact = format!("{} of {}", text::exact(part, measure), text::exact(whole, measure));
    figure(&text::rounded_percent(part, whole), &exact)
}

/// ", 65% of the heap", or nothing where a share would mislead.
pub fn share(part: i64, whole: i64, of: &str) -> String {
    match whole > 0 && (0..=whole).contains(&part) {
        true => format!(", {} of {of}", percent(part, whole, Unit::Count.into())),
        false => String::new(),
    }
}
