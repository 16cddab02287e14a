//! Name compression, and the suffixes that Callgrind puts on function names.

use model::{Builder, Loss, StringId};
use rustc_hash::FxHashMap;

use super::grammar;

/// Each has ids of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Object,
    File,
    Function,
}

#[derive(Clone, Copy, Default)]
pub struct Name {
    pub text: StringId,
    /// It had a depth suffix.
    pub is_nested: bool,
}

#[derive(Default)]
pub struct Names {
    tables: [FxHashMap<u64, Name>; 3],
    /// Only Callgrind itself adds suffixes; in other producers' names an apostrophe is just that.
    pub has_suffixes: bool,
}

impl Names {
    pub fn read(&mut self, table: Table, name: grammar::Name, line: u64, out: &mut Builder) -> Name {
        match name {
            grammar::Name::Reference(id) => self.look_up(table, id, line, out),
            grammar::Name::Definition(id, text) => {
                let name = self.read_text(table, text, line, out);
                self.tables[table as usize].insert(id, name);
                name
            }
            grammar::Name::Plain(text) => self.read_text(table, text, line, out),
        }
    }

    fn look_up(&self, table: Table, id: u64, line: u64, out: &mut Builder) -> Name {
        self.tables[table as usize].get(&id).copied().unwrap_or_else(|| {
            let message = "A name's id is never defined. Its costs are kept under \"(unnamed ID)\".";
            out.warn(Loss::Data, Some(line), message);
            Name { text: out.symbols.add_string(format!("(unnamed {id})").as_bytes()), is_nested: false }
        })
    }

    fn read_text(&self, table: Table, text: &[u8], line: u64, out: &mut Builder) -> Name {
        if table != Table::Function && text == b"???" {
            return Name::default();
        }
        if table != Table::Function || !self.has_suffixes {
            return Name { text: out.symbols.add_string(text), is_nested: false };
        }
        let (bare, suffixes) = split_suffixes(text);
        let text = match grammar::name(bare) {
            // --compress-mangled builds `(4)'2'(9)` from the ids of a function and its callers.
            Ok((_, grammar::Name::Reference(id))) => self.look_up(table, id, line, out).text,
            _ => out.symbols.add_string(bare),
        };
        Name { text, is_nested: starts_with_depth(suffixes) }
    }
}

/// Splits `f'2'g'main` into `f` and `2'g'main`. Rust has apostrophes of its own, in `for<'a> fn(&'a str)`
/// and in `f::<'x'>`.
pub fn split_suffixes(name: &[u8]) -> (&[u8], &[u8]) {
    let mut is_quote_open = false;
    for at in memchr::memchr_iter(b'\'', name) {
        let (before, after) = (&name[..at], &name[at + 1..]);
        let closes_quote = is_quote_open && matches!(after.first(), Some(b'>' | b','));
        is_quote_open = matches!(before.last(), None | Some(b'<' | b'&' | b' '));
        if !is_quote_open && !closes_quote && !after.is_empty() {
            return (before, after);
        }
    }
    (name, &[])
}

pub fn starts_with_depth(suffixes: &[u8]) -> bool {
    let digits = suffixes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && matches!(suffixes.get(digits), None | Some(b'\''))
}
