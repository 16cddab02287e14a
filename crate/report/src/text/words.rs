//! Names in a sentence.

use model::{FunctionId, Symbols};
use query::is_nameless;

use super::{base_name, ending, printable, short_name};

/// Names in a sentence are cut here, so that the numbers stay in sight.
const LONGEST_NAME: usize = 56;
/// What GCC adds to the name of a specialized copy.
const CLONES: [&str; 4] = [" [clone ", ".constprop.", ".isra.", ".lto_priv."];

pub fn name(function: FunctionId, symbols: &Symbols) -> String {
    match symbols.name(function) {
        name if !is_nameless(name) || name.contains("0x") => name_of(name),
        _ => unnamed_code(symbols.text(symbols.function(function).module)),
    }
}

pub fn name_of(printed: &str) -> String {
    let short = short_name(printed);
    clipped(CLONES.iter().fold(&short, |name: &str, suffix| name.split(suffix).next().unwrap_or(name)))
}

pub fn unnamed_code(module: &str) -> String {
    match base_name(module) {
        "" | "???" | "[unknown]" => "Unnamed code".to_owned(),
        module => format!("Unnamed code in {}", clipped(module)),
    }
}

pub fn clipped(text: &str) -> String {
    printable(&ending(text, LONGEST_NAME)).into_owned()
}

/// "bytes allocated" for "Bytes allocated", but "CPU time" and "L1 misses" stay.
pub fn in_sentence(title: &str) -> String {
    match title.as_bytes() {
        [first @ b'A'..=b'Z', b'a'..=b'z', ..] => {
            format!("{}{}", char::from(first.to_ascii_lowercase()), &title[1..])
        }
        _ => title.to_owned(),
    }
}
