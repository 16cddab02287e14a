//! The state is public: links, stored views and scripts hold it. Add fields, and never change one.

use query::{Grouping, Rule};
use report::{Expansion, FunctionKey};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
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

/// Each field has its type, and the name of its check in `www/engine/state.ts`.
macro_rules! state {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $check:literal,)*) => {
        /// All that the user has chosen in a viewer, as plain JSON. What is absent has its default.
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        #[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
        #[serde(rename_all = "camelCase")]
        pub struct ViewState {
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        /// Names and checks, in the order that links list them.
        pub const FIELDS: &[(&str, &str)] = &[$((stringify!($field), $check)),*];

        impl ViewState {
            /// Indices into [`FIELDS`].
            pub fn differences(&self, other: &Self) -> Vec<usize> {
                let differs = [$(self.$field != other.$field),*];
                (0..differs.len()).filter(|&index| differs[index]).collect()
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
    by: Grouping = "grouping",
    /// How many rows the top-N chart ranks.
    top: u32 = "index",
    /// A column's id, or "name".
    sort: String = "text",
    ascending: bool = "flag",
    search: String = "text",
    selected: FunctionKey = "function",
    /// An index into the heap's snapshots.
    snapshot: u32 = "index",
    /// A range of the heap's time axis.
    zoom: (f64, f64) = "range",
    /// An index into the section's histograms.
    histogram: u32 = "index",
    expansion: Expansion = "expansion",
    /// The snapshot that `snapshot` is compared with.
    since: u32 = "index",
    /// The part of the flame graph in view, when the whole runs from 0 to 1.
    span: (f64, f64) = "range",
    /// The flame graph and call tree run bottom-up.
    inverted: bool = "flag",
    /// A source file, as the profile names it, and a line in it.
    line: (String, u32) = "line",
    /// Costs are listed by address in place of source.
    addresses: bool = "flag",
    /// A row of DHAT's ranked stacks, or a run of a trend.
    row: u32 = "index",
    /// An index into a call graph's parts or threads.
    part: u32 = "index",
    /// False leaves allocator frames as they were recorded.
    fold: bool = "flag",
    wrappers: Vec<String> = "texts",
    rules: Vec<Rule> = "rules",
    /// Joins direct recursion.
    collapse: bool = "flag",
    /// The one label whose stacks are kept.
    key: String = "text",
    /// In percent of the total.
    minimum: f64 = "percent",
    /// The baseline's section to compare with; without a baseline, another section of this profile.
    against: u32 = "index",
    /// The baseline is "after".
    swapped: bool = "flag",
    /// Compares shares of each total, in place of costs.
    shares: bool = "flag",
    /// What a comparison ranks functions by.
    quantity: Quantity = "quantity",
    /// Nanoseconds from the first event. Every view is about this stretch of time.
    range: (f64, f64) = "risingRange",
    /// Indices of the threads that are kept.
    threads: Vec<u32> = "indices",
    /// The thread that the timeline scrolls to, and draws with names.
    thread: u32 = "index",
    /// The timeline's rows are thin. By default they are if there are many threads.
    dense: bool = "flag",
    /// The flame graph and call tree have each thread as a root.
    apart: bool = "flag",
    /// Calls that take fewer nanoseconds are ignored.
    shortest: f64 = "duration",
    /// The keys that memory accesses are grouped by, in order.
    group: Vec<String> = "texts",
    /// The cache line whose map is shown.
    cacheline: String = "text",
    line_size: u32 = "lineSize",
    /// My code: libraries' cost goes to the user's functions that called them.
    fold_libraries: bool = "flag",
    /// Modules, folders and crates that the user has marked.
    mine: Vec<String> = "texts",
    not_mine: Vec<String> = "texts",
    /// What DHAT's stacks are ranked by. Without it, `sort` may name a ranking.
    ranking: String = "text",
    /// What several files are: "trend" for runs over time, or "processes". Without it they are one profile.
    runs: String = "text",
    /// A trend's runs in the order to show them, each by its place among those that were given.
    order: Vec<u32> = "indices",
    /// Two runs of a trend that are compared, by the same places.
    step: (u32, u32) = "pair",
    /// The flame graph has the frames that start the program and its threads.
    start_up: bool = "flag",
}
