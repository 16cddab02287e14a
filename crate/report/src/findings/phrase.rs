//! The names and figures of sentences.

use model::{FunctionId, Measure, Symbols, Unit};

use super::sentence::{Sentence, say};
use crate::text::{self, demangled, printable, words};

/// A tooltip has room for no more.
const LONGEST_DETAIL: usize = 400;
const LONGEST_IN_CHAIN: usize = 28;

/// A tooltip gives the profiler's name whole.
fn marked_name(shown: &str, printed: &str) -> Sentence {
    Sentence::marked(shown, &printable(&text::cut(&demangled(printed), LONGEST_DETAIL)), true)
}

pub fn name(function: FunctionId, symbols: &Symbols) -> Sentence {
    marked_name(&words::name(function, symbols), symbols.name(function))
}

/// A library function, as its caller wrote it.
pub fn call(function: FunctionId, symbols: &Symbols) -> Sentence {
    marked_name(&words::clipped(&text::call_name(symbols.name(function))), symbols.name(function))
}

/// One of several names in a row, which leave no room for a long one's namespaces.
pub fn short_name(function: FunctionId, symbols: &Symbols) -> Sentence {
    if words::name(function, symbols).len() > LONGEST_IN_CHAIN {
        call(function, symbols)
    } else {
        name(function, symbols)
    }
}

/// Outermost first.
pub fn chain(functions: &[FunctionId], symbols: &Symbols) -> Sentence {
    let names: Vec<_> = functions.iter().map(|&function| short_name(function, symbols)).collect();
    Sentence::joined(&names, " > ")
}

/// "a, b and c"
pub fn listed(items: &[Sentence]) -> Sentence {
    match items {
        [most @ .., last] if !most.is_empty() => say!("{} and {}", Sentence::joined(most, ", "), *last),
        _ => Sentence::joined(items, ""),
    }
}

pub fn figure(rounded: &str, exact: &str) -> Sentence {
    Sentence::marked(rounded, exact, false)
}

/// "32M", "7.81 MiB"
pub fn number(value: i64, measure: Measure) -> Sentence {
    figure(&text::rounded(value, measure), &text::exact(value, measure))
}

/// "32M instructions"
pub fn amount(value: i64, measure: Measure) -> Sentence {
    figure(&text::add_noun(text::rounded(value, measure), measure.unit), &text::exact(value, measure))
}

pub fn size(bytes: i64) -> Sentence {
    amount(bytes, Unit::Bytes.into())
}

pub fn count(count: i64) -> Sentence {
    number(count, Unit::Count.into())
}

/// "49%"
pub fn percent(part: i64, whole: i64, measure: Measure) -> Sentence {
    let exact = format!("{} of {}", text::exact(part, measure), text::exact(whole, measure));
    figure(&text::rounded_percent(part, whole), &exact)
}

/// ", 65% of the heap", or nothing where a share would mislead.
pub fn share(part: i64, whole: i64, of: &str) -> Sentence {
    match whole > 0 && (0..=whole).contains(&part) {
        true => say!(", {} of {}", percent(part, whole, Unit::Count.into()), of),
        false => say!(""),
    }
}
