//! Applies a filter to stacks or to a call graph.

mod branches;
mod graph;
mod inlined;
mod lines;
mod merge;
mod scale;
mod stacks;

pub(super) use graph::{Changes, filter_graph};
pub(super) use inlined::Recorded;
pub(super) use lines::LineFilter;
use model::{Error, Function, FunctionId, Result, StringId, Symbols};
use regex_lite::RegexBuilder;

use crate::is_placed_address;
use crate::ownership::home_file;
use crate::{Action, CostGraph, Rule, Target, base_name, demangled, short_name};
pub use stacks::Rewriter;

/// One bit each in [`Marks`].
const MOST_RULES: usize = 32;

/// What the rules say of one function or frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    /// A bit for each focus rule that matches.
    focus: u32,
    is_hidden: bool,
    is_merged: bool,
}

impl Marks {
    /// Focus and hiding pass along a stack, and merging does not.
    pub(crate) fn under(self, before: Self) -> Self {
        Self { focus: self.focus | before.focus, is_hidden: self.is_hidden | before.is_hidden, ..self }
    }
}

struct Matcher<'a> {
    rules: Vec<(&'a Rule, Option<regex_lite::Regex>)>,
    symbols: &'a Symbols,
}

impl<'a> Matcher<'a> {
    fn new(rules: &'a [Rule], symbols: &'a Symbols) -> Result<Self> {
        if rules.len() > MOST_RULES {
            return Err(Error::new(format!("At most {MOST_RULES} filters can be combined.")));
        }
        let compile = |rule: &'a Rule| {
            let build = || RegexBuilder::new(&rule.text).size_limit(1 << 16).build();
            let refusal = |error| Error::new(format!("\"{}\" is no regular expression: {error}.", rule.text));
            Ok((rule, (rule.target == Target::Pattern).then(build).transpose().map_err(refusal)?))
        };
        Ok(Self { rules: rules.iter().map(compile).collect::<Result<_>>()?, symbols })
    }

    fn focus_bits(&self) -> u32 {
        let focused = self.rules.iter().enumerate().filter(|(_, (rule, _))| rule.action == Action::Focus);
        focused.map(|(index, _)| 1 << index).sum()
    }

    /// `file` is where this frame of the function is, which the function itself may not record.
    fn marks(&self, id: FunctionId, file: StringId) -> Marks {
        let mut marks = Marks::default();
        if id.is_placeholder() || self.rules.is_empty() {
            return marks;
        }
        let Function { name, module, file: filed } = self.symbols.function(id);
        let [name, module, file, filed] = [name, module, file, filed].map(|text| self.symbols.text(text));
        let shown = demangled(name);
        let mut is_kept = None;
        for (index, (rule, pattern)) in self.rules.iter().enumerate() {
            let matches = match (pattern, rule.target) {
                (Some(pattern), _) => {
                    [&shown, file, module].iter().any(|text| !text.is_empty() && pattern.is_match(text))
                }
                (_, Target::Module) => rule.text == module || rule.text == base_name(module),
                _ => {
                    let bare = shown.split('(').next().unwrap_or_default();
                    ([name, &shown, bare].contains(&rule.text.as_str())
                        || is_shown_as(name, &rule.text)
                        || rule.text == "???" && is_placed_address(name))
                        && rule.file.as_ref().is_none_or(|it| it == file || it == filed)
                }
            };
            match rule.action {
                Action::Focus => marks.focus |= u32::from(matches) << index,
                Action::Hide => marks.is_hidden |= matches,
                Action::Merge => marks.is_merged |= matches,
                Action::Only => *is_kept.get_or_insert(false) |= matches,
            }
        }
        marks.is_merged = marks.focus == 0 && (marks.is_merged || is_kept == Some(false));
        marks
    }
}

/// For each node, whether one of the rules names its function.
pub(crate) fn matching_nodes(graph: &CostGraph, rules: &[Rule], symbols: &Symbols) -> Result<Vec<bool>> {
    let matcher = Matcher::new(rules, symbols)?;
    let marks =
        graph.nodes.iter().map(|node| matcher.marks(node.function, home_file(node.function, symbols)));
    Ok(marks.map(|marks| marks.is_hidden || marks.focus != 0).collect())
}

/// Whether a rule names any of the functions that count.
pub fn matches_any(rule: &Rule, symbols: &Symbols, counts: &dyn Fn(FunctionId) -> bool) -> bool {
    let rules = [Rule { action: Action::Hide, ..rule.clone() }];
    let functions =
        (0..symbols.functions().len() as u32).map(FunctionId).map(|it| (it, home_file(it, symbols)));
    let mut places = functions.chain(symbols.frames().iter().map(|frame| (frame.function, frame.file)));
    Matcher::new(&rules, symbols)
        .is_ok_and(|matcher| places.any(|(it, file)| counts(it) && matcher.marks(it, file).is_hidden))
}

/// Whether a table shows a name as this text. Shortening is slow, and keeps the text's longest word.
fn is_shown_as(name: &str, text: &str) -> bool {
    let word = text.split(|c: char| !c.is_alphanumeric() && c != '_').max_by_key(|word| word.len());
    (name.starts_with(['_', '0']) || name.contains(word.unwrap_or_default())) && short_name(name) == text
}
