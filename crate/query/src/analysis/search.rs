use std::cell::RefCell;

use memchr::memmem::Finder;
use model::{FunctionId, Symbols, add_to};

use crate::demangled;
use crate::{Analysis, Costs};

/// Finds a text in names, files and modules, in any case.
pub struct Search {
    finder: Finder<'static>,
    lowered: RefCell<Vec<u8>>,
}

impl Search {
    /// `None` for a blank text, which searches for nothing.
    pub fn new(text: &str) -> Option<Self> {
        let text = lower(text.trim());
        (!text.is_empty())
            .then(|| Self { finder: Finder::new(&text).into_owned(), lowered: RefCell::default() })
    }

    pub fn matches_text(&self, text: &str) -> bool {
        if !text.is_ascii() {
            return self.finder.find(lower(text).as_bytes()).is_some();
        }
        let mut lowered = self.lowered.borrow_mut();
        lowered.clear();
        lowered.extend_from_slice(text.as_bytes());
        lowered.make_ascii_lowercase();
        self.finder.find(&lowered).is_some()
    }

    pub fn matches(&self, function: FunctionId, symbols: &Symbols) -> bool {
        let function = symbols.function(function);
        let name = symbols.text(function.name);
        let shown = demangled(name);
        [&shown, symbols.text(function.file), symbols.text(function.module)]
            .iter()
            .any(|text| self.matches_text(text))
            || shown.len() != name.len() && self.matches_text(name)
    }

    /// For each function of the document.
    pub fn marks(&self, symbols: &Symbols) -> Vec<bool> {
        (0..symbols.functions().len()).map(|id| self.matches(FunctionId(id as u32), symbols)).collect()
    }
}

fn lower(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

/// The cost in or under any marked function, counted once. From a call graph it is an estimate.
pub fn marked_cost(analysis: &Analysis, symbols: &Symbols, is_marked: &[bool]) -> i64 {
    match &analysis.costs {
        Costs::Stacks(tree) => {
            let (mut cost, mut row) = (0, 1);
            while row < tree.parent.len() {
                let is_match = is_marked[symbols.frame(tree.frame[row]).function.index()];
                add_to(&mut cost, if is_match { tree.inclusive[row] } else { 0 });
                row = if is_match { tree.end[row] as usize } else { row + 1 };
            }
            cost
        }
        Costs::Graph(graph) => {
            let shares = analysis.flows(symbols).under(&|node| is_marked[graph.nodes[node].function.index()]);
            let costs = graph.nodes.iter().zip(shares).map(|(node, share)| node.self_cost as f64 * share);
            costs.sum::<f64>().round() as i64
        }
    }
}
