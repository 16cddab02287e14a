//! The function and the line that an address stands for.

use model::{CallGraph, Function, FunctionId, StringId, Symbols};
use rustc_hash::FxHashMap;

use crate::program::Program;
use crate::symbols::Symbol;

/// Callgrind names a function without a symbol by the address that it was entered at.
pub fn entry_address(name: &str) -> Option<u64> {
    u64::from_str_radix(name.strip_prefix("0x")?, 16).ok()
}

pub struct Namer<'p, 'a> {
    pub symbols: &'p mut Symbols,
    programs: FxHashMap<StringId, &'p Program<'a>>,
    /// For each function of the profile that gains a name or a file.
    renamed: FxHashMap<FunctionId, FunctionId>,
    /// For each symbol so far, by module and address.
    functions: FxHashMap<(StringId, u64), FunctionId>,
    hot_parts: FxHashMap<(StringId, u64), Option<&'p Symbol<'a>>>,
}

impl<'p, 'a> Namer<'p, 'a> {
    pub fn new(
        programs: FxHashMap<StringId, &'p Program<'a>>,
        graph: &CallGraph,
        symbols: &'p mut Symbols,
    ) -> Self {
        let first_addresses = super::first_addresses(graph);
        let (renamed, functions, hot_parts) = Default::default();
        let mut namer = Self { symbols, programs, renamed, functions, hot_parts };
        // The names that the profiler printed go first, and stay.
        for is_named in [true, false] {
            for id in graph.parts.iter().flat_map(|part| &part.entries).map(|entry| entry.function) {
                let entered = entry_address(namer.symbols.name(id));
                if is_named == entered.is_none() && !namer.renamed.contains_key(&id) {
                    let found = namer.rename(id, entered, first_addresses.get(&id).copied());
                    namer.renamed.extend(found.map(|function| (id, function)));
                }
            }
        }
        namer
    }

    fn rename(&mut self, id: FunctionId, entered: Option<u64>, first: Option<u64>) -> Option<FunctionId> {
        let function = self.symbols.function(id);
        let program = *self.programs.get(&function.module).filter(|_| function.file == StringId::EMPTY)?;
        let symbol = program.symbols().at(entered.or(first)?)?;
        match entered {
            // Only its instructions can vouch for a function that was entered in the middle.
            Some(entered) if entered != symbol.range.start && program.machine().and(first).is_none() => None,
            Some(_) => Some(self.function_of(function.module, symbol, None)),
            None => {
                let is_right = symbol.answers_to(self.symbols.text(function.name));
                is_right.then(|| self.function_of(function.module, symbol, Some(function.name)))
            }
        }
    }

    fn function_of(&mut self, module: StringId, symbol: &Symbol, name: Option<StringId>) -> FunctionId {
        *self.functions.entry((module, symbol.range.start)).or_insert_with(|| {
            let name = name.unwrap_or_else(|| self.symbols.add_string(symbol.shown().as_bytes()));
            // The first instruction may be inlined from a header.
            let frames = self.programs[&module].debug_info().frames(symbol.range.start);
            let file = self.symbols.add_string(frames.last().map_or("", |frame| frame.file).as_bytes());
            self.symbols.add_function(Function { name, module, file })
        })
    }

    pub fn renamed(&self, function: FunctionId) -> FunctionId {
        self.renamed.get(&function).copied().unwrap_or(function)
    }

    /// The program that names a function of the profile.
    pub fn program(&self, function: FunctionId) -> Option<&'p Program<'a>> {
        self.renamed.get(&function).map(|_| self.programs[&self.symbols.function(function).module])
    }

    /// The function that has this address, while `host` runs. A cold part belongs to the function that it was taken from.
    pub fn function_at(&mut self, host: FunctionId, address: u64) -> FunctionId {
        let (module, renamed) = (self.symbols.function(host).module, self.renamed(host));
        let Some(table) = self.program(host).map(Program::symbols) else { return renamed };
        let symbol = match table.at(address) {
            Some(cold) if cold.is_cold() && self.symbols.name(renamed).contains(".cold") => None,
            Some(cold) if cold.is_cold() => {
                *self.hot_parts.entry((module, cold.range.start)).or_insert_with(|| table.hot_part(cold))
            }
            symbol => symbol,
        };
        symbol.map_or(renamed, |symbol| self.function_of(module, symbol, None))
    }
}
