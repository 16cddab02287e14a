use query::Scope;

use super::{Chip, Context, Control, Flag};

type Test = fn(&Context) -> bool;

/// A filter: its field of the state, where it applies, its chips, its control and its flags.
pub struct FilterField {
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

impl FilterField {
    pub const PLAIN: Self = Self {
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
        self.needs.is_none_or(|(_, has)| context.against().is_none() && has(context))
    }
}
