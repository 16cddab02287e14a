//! Pieces of sentences.

use model::{FunctionId, Symbols};

use super::{base_name, cut, percent, printable, short_name};

/// Names in a sentence are cut here, so that the numbers stay in sight.
const LONGEST_NAME: usize = 70;

pub fn name(function: FunctionId, symbols: &Symbols) -> String {
    let function = symbols.function(function);
    match (symbols.text(function.name), base_name(symbols.text(function.module))) {
        ("???", "" | "???") => "Unnamed code".to_owned(),
        ("???", module) => format!("Unnamed code in {}", clipped(module)),
        (name, _) => clipped(&short_name(name)),
    }
}

pub fn clipped(text: &str) -> String {
    printable(&cut(text, LONGEST_NAME)).into_owned()
}

/// Outermost first.
pub fn chain(functions: &[FunctionId], symbols: &Symbols) -> String {
    let names: Vec<_> = functions.iter().map(|&function| name(function, symbols)).collect();
    names.join(" > ")
}

/// ", 65.0% of the heap", or nothing where a share would mislead.
pub fn share(part: i64, whole: i64, of: &str) -> String {
    let share = percent(part, whole).filter(|_| (0..=whole).contains(&part));
    share.map_or_else(String::new, |share| format!(", {share} of {of}"))
}
