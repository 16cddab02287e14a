//! What the user can leave out. A filter is a value, and never changes the document.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::hash_float;

#[derive(Clone, Debug, Default, Educe, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default, rename_all = "camelCase")]
#[educe(Hash)]
pub struct Filter {
    /// Gives an allocation to its first caller that is not allocator or standard-library plumbing.
    #[ts(as = "Option<bool>", optional)]
    pub fold_allocators: bool,
    /// More names to fold.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub wrappers: Vec<String>,
    /// Gives the cost of libraries to the user's function, and line, that called them.
    #[ts(as = "Option<bool>", optional)]
    pub fold_libraries: bool,
    /// Modules, folders and crates that the user has marked.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub mine: Vec<String>,
    #[ts(as = "Option<Vec<String>>", optional)]
    pub not_mine: Vec<String>,
    /// With allocators folded, stdio's buffers are not given to the function that first read or wrote.
    #[serde(skip)]
    pub separates_buffers: bool,
    /// A module's frames without a name are one function, `???`, since addresses differ from run to run.
    #[serde(skip)]
    pub joins_unnamed: bool,
    #[ts(as = "Option<Vec<Rule>>", optional)]
    pub rules: Vec<Rule>,
    /// Joins a function's direct calls to itself.
    #[ts(as = "Option<bool>", optional)]
    pub collapse_recursion: bool,
    /// Keeps the samples with this label, such as the key beside a DTrace stack.
    pub key: Option<String>,
    /// Ignores calls that take fewer nanoseconds. Their time stays with their callers.
    #[educe(Hash(method(hash_float)))]
    pub shortest: Option<f64>,
    /// Lists and trees sum what is below this percentage of the total as "other".
    #[ts(as = "Option<f64>", optional)]
    #[educe(Hash(method(hash_float)))]
    pub minimum: f64,
}

impl Filter {
    /// Whether it can take functions out of a stack or a call graph.
    pub fn removes_functions(&self) -> bool {
        self.fold_libraries || !self.rules.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize, ts_rs::TS)]
pub struct Rule {
    pub action: Action,
    pub target: Target,
    pub text: String,
    /// Tells two functions of one name apart.
    #[serde(default)]
    #[ts(optional)]
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Keeps the cost in and under it, with it as the root.
    Focus,
    /// Removes the cost in and under it.
    Hide,
    /// Gives its self cost to its callers.
    Merge,
    /// Merges everything else.
    Only,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Function,
    Module,
    /// A regular expression, tried on the name, the file and the module.
    Pattern,
}
