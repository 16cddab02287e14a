//! Finds the callees that a call does not name in full. Xdebug 2.0 writes no `cfl=`, and pprof no `cob=`, even
//! where the callee is in another file or object.

use model::{CallGraph, Entry, Function, FunctionId, StringId, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a call says of its callee besides the name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stated {
    pub object: Option<StringId>,
    pub file: Option<StringId>,
}

#[derive(Default)]
pub struct Callees {
    /// By the function that the format's defaults give.
    called: FxHashMap<FunctionId, Stated>,
    with_body: FxHashSet<FunctionId>,
    /// `None` where several functions fit.
    fitting: FxHashMap<(StringId, Stated), Option<FunctionId>>,
}

impl Callees {
    pub fn add_call(&mut self, callee: FunctionId, stated: Stated) {
        self.called.insert(callee, stated);
    }

    pub fn add_body(&mut self, function: FunctionId, symbols: &Symbols) {
        if !self.with_body.insert(function) {
            return;
        }
        let Function { name, module, file } = symbols.function(function);
        for object in [None, Some(module)] {
            for file in [None, Some(file)] {
                let fitting = self.fitting.entry((name, Stated { object, file }));
                fitting.and_modify(|only| *only = None).or_insert(Some(function));
            }
        }
    }

    /// Redirects each callee that has no costs under an `fn=` line to the one function that has some and fits the call.
    #[inline(never)] // Or a browser optimizes all of `finish` for this loop.
    pub fn resolve(&self, graph: &mut CallGraph, symbols: &Symbols) {
        for Entry { function, .. } in graph.parts.iter_mut().flat_map(|part| &mut part.entries) {
            if !self.with_body.contains(function)
                && let Some(&stated) = self.called.get(function)
                && let Some(name) = symbols.find_string(without_numbering(symbols.name(*function)))
                && let Some(&Some(only)) = self.fitting.get(&(name, stated))
            {
                *function = only;
            }
        }
    }
}

/// With `-call_tree`, pprof calls `f [1/2]` and `f [2/2]`, and names both `f` in their `fn=` lines.
fn without_numbering(name: &str) -> &str {
    let is_numbering = |text: &str| {
        text.split_once('/').is_some_and(|(nth, all)| [nth, all].iter().all(|n| n.parse::<u32>().is_ok()))
    };
    match name.strip_suffix(']').and_then(|name| name.rsplit_once(" [")) {
        Some((bare, numbering)) if is_numbering(numbering) => bare,
        _ => name,
    }
}
