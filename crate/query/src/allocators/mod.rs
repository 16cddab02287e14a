//! Tells allocator and standard-library plumbing from the code that wanted the memory.
//!
//! Folding a function of the user's hides the answer, while a frame left unfolded only costs a click. So a
//! name or a file that a program could well have itself needs a second sign.

mod c;
mod cpp;
mod name;
mod rust;
mod wrappers;

use model::{FrameId, Symbols};

use self::name::Name;
use crate::{base_name, demangled};

/// Everything a profile says about one frame.
struct Evidence<'a> {
    name: Name<'a>,
    /// As recorded: a whole path, its tail, or a bare file name.
    path: &'a str,
    file: &'a str,
    line: u32,
    /// Without its folder.
    module: &'a str,
}

/// `wrappers` are further function names that the user counts as plumbing.
pub fn is_plumbing(frame: FrameId, symbols: &Symbols, wrappers: &[String]) -> bool {
    let frame = symbols.frame(frame);
    let function = symbols.function(frame.function);
    let printed = symbols.text(function.name);
    let demangled = demangled(printed);
    let name = Name::new(&demangled);
    if frame.function.is_placeholder() || name.path == "main" {
        return false;
    }
    if wrappers.iter().any(|wrapper| wrapper == printed || name.answers_to(wrapper)) {
        return true;
    }
    let path = symbols.text(frame.file);
    let module = base_name(symbols.text(function.module));
    let frame = Evidence { name, path, file: base_name(path), line: frame.line, module };
    c::is_runtime(&frame)
        || cpp::is_library(&frame, symbols)
        || rust::is_library(&frame, symbols)
        || wrappers::is_common(&frame.name)
}

/// Lists are words between spaces, which takes far less room in the wasm than slices of strings.
fn any_of(list: &str, mut test: impl FnMut(&str) -> bool) -> bool {
    list.split(' ').any(&mut test as &mut dyn FnMut(&str) -> bool)
}

/// An entry that ends in `*` stands for every word with that prefix.
fn is_listed(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some(&initial) = word.first() else { return false };
    // Every frame meets hundreds of entries, so only those with the right initial are read.
    memchr::memchr_iter(initial, list).filter(|&at| at == 0 || list[at - 1] == b' ').any(|at| {
        let same =
            list[at..].iter().zip(word).take_while(|(a, b)| a == b && !matches!(a, b' ' | b'*')).count();
        match list.get(at + same) {
            Some(b'*') => true,
            Some(b' ') | None => same == word.len(),
            _ => false,
        }
    })
}
