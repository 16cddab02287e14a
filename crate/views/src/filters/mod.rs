//! Each filter's one definition: its field of the state, where it applies, its chips, its control and its flags.

mod costs;
mod ownership;
mod time;

pub use costs::function_rule;
use query::Scope;
pub use time::time_strip;

use crate::parts::{Chip, Context, Control, Flag};

/// In the order of their chips and controls.
pub fn filters() -> impl Iterator<Item = &'static Filter> {
    ownership::FILTERS.iter().chain(costs::FILTERS).chain(time::FILTERS)
}

type Test = fn(&Context) -> bool;

pub struct Filter {
    pub field: &'static str,
    /// "Undo" and "Clear all" cover it.
    pub is_undoable: bool,
    /// What a profile needs for it to apply, in words and as a test. Such a filter applies to no comparison.
    pub needs: Option<(&'static str, Test)>,
    pub apply: fn(&Context, &mut Scope),
    pub chips: fn(&Context) -> Vec<Chip>,
    pub control: fn(&Context) -> Option<Control>,
    /// Otherwise its control is in the menu.
    pub is_in_toolbar: bool,
    pub flags: &'static [Flag],
}

impl Filter {
    const PLAIN: Self = Self {
        field: "",
        is_undoable: true,
        needs: None,
        apply: |_, _| {},
        chips: |_| Vec::new(),
        control: |_| None,
        is_in_toolbar: false,
        flags: &[],
    };

    pub fn applies(&self, context: &Context) -> bool {
        self.needs.is_none_or(|(_, has)| context.against.is_none() && has(context))
    }
}
