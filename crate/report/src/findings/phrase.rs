//! The names and figures of sentences.

use model::{Frame, FunctionId, Measure, Symbols, Unit};
use query::compare::Change;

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

/// The user's code that was inlined into a library's function goes by its place: "the code at jobs.cc:5".
pub fn own_name(function: FunctionId, inlined_at: Option<Frame>, symbols: &Symbols) -> Sentence {
    inlined_at.map_or_else(|| name(function, symbols), |at| say!("the code at {}", place(at, symbols)))
}

/// The same at the start of a sentence, with the function that it was inlined into.
pub fn subject(function: FunctionId, inlined_at: Option<Frame>, symbols: &Symbols) -> Sentence {
    let Some(at) = inlined_at else { return name(function, symbols) };
    let host = marked_name(&words::clipped(&text::host_name(symbols.name(function))), symbols.name(function));
    say!("The code at {}, inlined into {},", place(at, symbols), host)
}

fn place(at: Frame, symbols: &Symbols) -> Sentence {
    let place = words::clipped(&format!("{}:{}", text::base_name(symbols.text(at.file)), at.line));
    marked_name(&place, symbols.name(at.function))
}

/// A library function, as its caller wrote it.
pub fn call(function: FunctionId, symbols: &Symbols) -> Sentence {
    marked_name(&words::clipped(&text::call_name(symbols.name(function))), symbols.name(function))
}

/// One of several names in a row, which leave no room for parameters, or for a long one's namespaces.
pub fn short_name(function: FunctionId, symbols: &Symbols) -> Sentence {
    let whole = words::name(function, symbols);
    if whole.len() > LONGEST_IN_CHAIN || whole.contains('(') {
        call(function, symbols)
    } else {
        name(function, symbols)
    }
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

pub fn times(times: i64) -> Sentence {
    match times {
        1 => say!("once"),
        2 => say!("twice"),
        _ => say!("{} times", count(times)),
    }
}

/// "+32M"
pub fn change(cost: Change, measure: Measure) -> Sentence {
    let exact = format!("{} → {}", text::exact(cost.before, measure), text::exact(cost.after, measure));
    let sign = if cost.delta() > 0 { "+" } else { "" };
    figure(&format!("{sign}{}", text::rounded(cost.delta(), measure)), &exact)
}

/// "+63%". A fall by nearly all is "-99.9%", so that the sign comes first.
pub fn relative(cost: Change) -> String {
    let size = text::rounded_percent(cost.delta().saturating_abs(), cost.before.saturating_abs());
    format!("{}{}", if cost.delta() > 0 { '+' } else { '-' }, size.trim_start_matches('>'))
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
