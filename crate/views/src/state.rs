//! The state is public: links, stored views and scripts hold it. Add fields, and never change one.

use query::{Grouping, Rule};
use report::{Expansion, FunctionKey};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    #[default]
    #[serde(rename = "self")]
    SelfCost,
    Inclusive,
    Calls,
}

impl Quantity {
    pub const ALL: [Self; 3] = [Self::SelfCost, Self::Inclusive, Self::Calls];

    pub fn name(self) -> &'static str {
        ["self", "inclusive", "calls"][self as usize]
    }
}

/// A change after which some fields would mean something else, or nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Section,
    /// Other costs are on screen: a filter changed, or the sides were swapped.
    Filter,
    View,
    /// A comparison began or ended.
    Pairing,
    /// A binary has named the addresses.
    Names,
    /// The link of a finding is followed, and nothing may hide what it points at.
    Finding,
}

pub struct Field {
    pub name: &'static str,
    /// The name of its check in `www/engine/state.ts`.
    pub check: &'static str,
    pub cleared_by: &'static [Cause],
}

/// Each field has its type, its check, and what clears it.
macro_rules! state {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $check:literal $(until $($cause:ident)|+)?,)*) => {
        /// All that the user has chosen in a viewer, as plain JSON. What is absent has its default.
        #[derive(Clone, Debug, Default, Serialize, Deserialize, ts_rs::TS)]
        #[ts(optional_fields)]
        #[serde(rename_all = "camelCase")]
        pub struct ViewState {
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        /// In the order that links list them.
        pub const FIELDS: &[Field] =
            &[$(Field { name: stringify!($field), check: $check, cleared_by: &[$($(Cause::$cause),+)?] }),*];

        impl ViewState {
            /// Indices into [`FIELDS`].
            pub fn differences(&self, other: &Self) -> Vec<usize> {
                let differs = [$(self.$field != other.$field),*];
                (0..differs.len()).filter(|&index| differs[index]).collect()
            }

            pub fn without(&self, fields: &[usize]) -> Self {
                let is_kept = |name| !fields.iter().any(|&field| FIELDS[field].name == name);
                Self { $($field: self.$field.clone().filter(|_| is_kept(stringify!($field)))),* }
            }
        }
    };
}

state! {
    /// Overrides the detected format.
    format: String = "text",
    view: String = "text",
    section: u32 = "index",
    metric: String = "text",
    by: Grouping = "grouping" until Section | Finding,
    /// How many rows the top-N chart ranks.
    top: u32 = "index",
    /// A column's id, or "name".
    sort: String = "text" until Section | View | Finding,
    ascending: bool = "flag" until Section | View | Finding,
    search: String = "text" until View | Finding,
    selected: FunctionKey = "function" until Names | Finding,
    /// An index into the heap's snapshots.
    snapshot: u32 = "index" until Section | Finding,
    /// A range of the heap's time axis.
    zoom: (f64, f64) = "range" until Section | Finding,
    /// An index into the section's histograms.
    histogram: u32 = "index" until Section,
    expansion: Expansion = "expansion" until Section | Names,
    /// The snapshot that `snapshot` is compared with.
    since: u32 = "index" until Section | Finding,
    /// The part of the flame graph in view, when the whole runs from 0 to 1.
    span: (f64, f64) = "range" until Section | Filter | Pairing | Names | Finding,
    /// The flame graph and call tree run bottom-up.
    inverted: bool = "flag",
    /// A source file, as the profile names it, and a line in it.
    line: (String, u32) = "line" until Section | Pairing | Finding,
    /// Costs are listed by address in place of source.
    addresses: bool = "flag" until Section | Finding,
    /// A row of DHAT's ranked stacks, or a run of a trend.
    row: u32 = "index" until Section | Pairing | Finding,
    /// An index into a call graph's parts or threads.
    part: u32 = "index" until Section,
    /// False leaves allocator frames as they were recorded.
    fold: bool = "flag" until Finding,
    wrappers: Vec<String> = "texts",
    rules: Vec<Rule> = "rules" until Finding,
    /// Joins direct recursion.
    collapse: bool = "flag" until Finding,
    /// The one label whose stacks are kept.
    key: String = "text" until Section | Finding,
    /// In percent of the total.
    minimum: f64 = "percent" until Finding,
    /// The baseline's section to compare with; without a baseline, another section of this profile.
    against: u32 = "index" until Pairing,
    /// The baseline is "after".
    swapped: bool = "flag" until Pairing,
    /// Compares shares of each total, in place of costs.
    shares: bool = "flag" until Pairing,
    /// What a comparison ranks functions by.
    quantity: Quantity = "quantity" until Section | Pairing | Finding,
    /// Nanoseconds from the first event. Every view is about this stretch of time.
    range: (f64, f64) = "risingRange" until Finding,
    /// Indices of the threads that are kept.
    threads: Vec<u32> = "indices" until Section | Finding,
    /// The thread that the timeline scrolls to, and draws with names.
    thread: u32 = "index" until Section,
    /// The timeline's rows are thin. By default they are if there are many threads.
    dense: bool = "flag" until Section,
    /// The flame graph and call tree have each thread as a root.
    apart: bool = "flag" until Section,
    /// Calls that take fewer nanoseconds are ignored.
    shortest: f64 = "duration" until Finding,
    /// The keys that memory accesses are grouped by, in order.
    group: Vec<String> = "texts" until Section | Finding,
    /// The cache line whose map is shown.
    cacheline: String = "text" until Section | Finding,
    line_size: u32 = "lineSize" until Section,
    /// My code: libraries' cost goes to the user's functions that called them.
    fold_libraries: bool = "flag",
    /// Modules, folders and crates that the user has marked.
    mine: Vec<String> = "texts",
    not_mine: Vec<String> = "texts",
    /// What DHAT's stacks are ranked by. Without it, `sort` may name a ranking.
    ranking: String = "text" until Section | Finding,
    /// What several files are: "trend" for runs over time, or "processes". Without it they are one profile.
    runs: String = "text",
    /// A trend's runs in the order to show them, each by its place among those that were given.
    order: Vec<u32> = "indices",
    /// Two runs of a trend that are compared, by the same places.
    step: (u32, u32) = "pair" until Section | Pairing,
    /// The flame graph has the frames that start the program and its threads.
    start_up: bool = "flag",
    /// The size of each run's input, in the order that they were given in: "250,500,1000".
    sizes: String = "text" until Section,
}
