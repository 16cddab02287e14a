//! The functions of a symbol table.

use std::cell::OnceCell;
use std::ops::Range;

use object::{Architecture, File, Object, ObjectSection, ObjectSymbol, SymbolKind};
use query::demangled;

pub struct Symbol<'a> {
    pub range: Range<u64>,
    /// As they are stored. The first is the one to show.
    pub names: Vec<&'a str>,
    /// Demangling a long C++ name takes as long as decoding a thousand instructions.
    shown: OnceCell<String>,
}

/// In order of address, without overlaps.
pub struct SymbolTable<'a>(Vec<Symbol<'a>>);

impl<'a> SymbolTable<'a> {
    pub fn new(file: &File<'a>) -> Self {
        // On 32-bit Arm, the lowest bit marks Thumb code.
        let mask = if file.architecture() == Architecture::Arm { !1 } else { !0 };
        let functions =
            file.symbols().chain(file.dynamic_symbols()).filter(|it| it.kind() == SymbolKind::Text);
        let mut found: Vec<_> = functions
            .filter_map(|symbol| {
                let section = file.section_by_index(symbol.section_index()?).ok()?;
                // Start-up code has no sizes, and reaches to the next symbol. A stripped file may lack that one.
                let end = match symbol.size() {
                    0 if file.symbol_table().is_none() => return None,
                    0 => section.address().saturating_add(section.size()),
                    size => (symbol.address() & mask).saturating_add(size),
                };
                let name = symbol.name().ok()?.split('@').next().filter(|name| !name.is_empty())?;
                let rank = (symbol.is_local(), name.starts_with("__"), name.len());
                Some((symbol.address() & mask, rank, name, end))
            })
            .collect();
        found.sort_unstable();
        let mut symbols: Vec<Symbol> = Vec::new();
        for (start, _, name, end) in found {
            match symbols.last_mut() {
                Some(last) if last.range.start == start => last.names.push(name),
                last => {
                    last.into_iter().for_each(|last| last.range.end = last.range.end.min(start));
                    symbols.push(Symbol { range: start..end, names: vec![name], shown: OnceCell::new() });
                }
            }
        }
        Self(symbols)
    }

    /// For `f.cold`, the only function called `f`.
    pub fn hot_part(&self, cold: &Symbol) -> Option<&Symbol<'a>> {
        let name = cold.names[0].split(".cold").next()?;
        let mut named = self.0.iter().filter(|symbol| symbol.names.contains(&name));
        named.next().filter(|_| named.next().is_none())
    }

    pub fn at(&self, address: u64) -> Option<&Symbol<'a>> {
        let before = self.0.partition_point(|symbol| symbol.range.start <= address).checked_sub(1)?;
        Some(&self.0[before]).filter(|symbol| symbol.range.contains(&address))
    }
}

impl Symbol<'_> {
    pub fn shown(&self) -> &str {
        self.shown.get_or_init(|| demangled(self.names[0]).into_owned())
    }

    /// It is the rarely run part of another function.
    pub fn is_cold(&self) -> bool {
        self.names[0].contains(".cold")
    }

    /// Whether the profiler may have printed this name for it. Demanglers differ, so one word in common is enough.
    pub fn answers_to(&self, printed: &str) -> bool {
        let words =
            || printed.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|it| it.len() > 2);
        let is_plain = !printed.contains(['(', ':', '<']);
        let is_like = |shown: &str| match is_plain {
            true => Some(shown) == printed.split('@').next(),
            false => words().any(|word| shown.contains(word)) || words().next().is_none(),
        };
        is_like(self.shown()) || self.names.iter().any(|name| *name == printed || is_like(&demangled(name)))
    }
}
