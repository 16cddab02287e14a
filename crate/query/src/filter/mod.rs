//! What the user can leave out. A filter is a value, and never changes the document.

mod graph;
mod stacks;

pub(super) use graph::filter_graph;
use model::{Error, Function, FunctionId, Result, Symbols};
use regex_lite::RegexBuilder;
use serde::Deserialize;

use crate::{base_name, demangled};
pub use stacks::Rewriter;

/// One bit each in [`Marks`].
const MOST_RULES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    /// Gives an allocation to its first caller that is not allocator or standard-library plumbing.
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub fold_allocators: bool,
    /// More names to fold.
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<String>>", optional))]
    pub wrappers: Vec<String>,
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<Rule>>", optional))]
    pub rules: Vec<Rule>,
    /// Joins a function's direct calls to itself.
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub collapse_recursion: bool,
    /// Keeps the samples with this label, such as the key beside a DTrace stack.
    pub key: Option<String>,
    /// Ignores calls that take fewer nanoseconds. Their time stays with their callers.
    pub shortest: Option<f64>,
    /// Lists and trees sum what is below this percentage of the total as "other".
    #[cfg_attr(feature = "bindings", ts(as = "Option<f64>", optional))]
    pub minimum: f64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Rule {
    pub action: Action,
    pub target: Target,
    pub text: String,
    /// Tells two functions of one name apart.
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Keeps the cost in and under it, with it as the root.
    Focus,
    /// Removes the cost in and under it.
    Hide,
    /// Gives its own cost to its callers.
    Merge,
    /// Merges everything else.
    Only,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Function,
    Module,
    /// A regular expression, tried on the name, the file and the module.
    Pattern,
}

impl Filter {
    /// The least cost that is listed by itself.
    pub fn least_cost(&self, total: i64) -> u64 {
        (total.unsigned_abs() as f64 * self.minimum / 100.0).ceil() as u64
    }
}

/// What the rules say of one function or frame.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// A bit for each focus rule that matches.
    focus: u32,
    is_hidden: bool,
    is_merged: bool,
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
        let compile = |rule: &'a Rule| match rule.target {
            Target::Pattern => match RegexBuilder::new(&rule.text).size_limit(1 << 16).build() {
                Ok(pattern) => Ok((rule, Some(pattern))),
                Err(error) => {
                    Err(Error::new(format!("\"{}\" is no regular expression: {error}.", rule.text)))
                }
            },
            _ => Ok((rule, None)),
        };
        Ok(Self { rules: rules.iter().map(compile).collect::<Result<_>>()?, symbols })
    }

    fn focus_bits(&self) -> u32 {
        let focused = self.rules.iter().enumerate().filter(|(_, (rule, _))| rule.action == Action::Focus);
        focused.map(|(index, _)| 1 << index).sum()
    }

    /// `file` is where this frame of the function is, which the function itself may not record.
    fn marks(&self, id: FunctionId, file: &str) -> Marks {
        let mut marks = Marks::default();
        if id.is_placeholder() || self.rules.is_empty() {
            return marks;
        }
        let Function { name, module, .. } = self.symbols.function(id);
        let (name, module) = (self.symbols.text(name), self.symbols.text(module));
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
                    [name, &shown, bare].contains(&rule.text.as_str())
                        && rule.file.as_ref().is_none_or(|it| it == file)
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
