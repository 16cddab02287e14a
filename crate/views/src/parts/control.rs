//! The kinds of control that `www/viewer/parts/controls.ts` can show.

use model::Result;
use serde::Serialize;

use super::{Context, Input};
use crate::state::ViewState;

#[derive(Debug, Serialize, ts_rs::TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Control {
    Picker {
        label: &'static str,
        choices: Vec<Choice>,
        /// A list whose choices follow.
        #[ts(optional)]
        more: Option<List>,
        chosen: String,
        effect: u32,
    },
    Checkbox {
        label: &'static str,
        is_on: bool,
        effect: u32,
    },
    Button {
        label: String,
        effect: u32,
    },
    /// A small cross.
    Remove {
        label: String,
        effect: u32,
    },
    Field {
        label: &'static str,
        placeholder: &'static str,
        value: String,
        effect: u32,
    },
    Search,
    /// Controls that a style sheet knows by their class.
    Group {
        class: &'static str,
        controls: Vec<Control>,
    },
}

/// A filter in force, with the effect that removes it.
#[derive(Debug, Serialize, ts_rs::TS)]
pub struct Chip {
    pub text: String,
    pub effect: u32,
}

/// The overview's lists that can be too long to send with every change of state.
#[derive(Clone, Copy, Debug, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum List {
    Snapshots,
    Parts,
    Keys,
}

#[derive(Clone, Debug, Serialize, ts_rs::TS)]
pub struct Choice {
    pub value: String,
    pub text: String,
}

pub fn choice(value: impl ToString, text: impl ToString) -> Choice {
    Choice { value: value.to_string(), text: text.to_string() }
}

/// The first choice of a picker that keeps one thing of many.
pub fn all() -> Vec<Choice> {
    vec![choice("", "All")]
}

impl Control {
    pub fn followed_by(mut self, list: List) -> Self {
        if let Self::Picker { more, .. } = &mut self {
            *more = Some(list);
        }
        self
    }
}

impl<'a> Context<'a> {
    /// For an effect that takes a control's value, and may refuse it.
    pub fn on_value(&self, effect: impl Fn(&mut ViewState, &str) -> Result<()> + 'a) -> u32 {
        self.add_effect(Box::new(move |state, input| match input {
            Input::Value(value) => effect(state, &value),
            Input::Row(_) | Input::Hit(_) => Ok(()),
        }))
    }

    fn on_change(&self, effect: impl Fn(&mut ViewState, &str) + 'a) -> u32 {
        self.on_value(move |state, value| {
            effect(state, value);
            Ok(())
        })
    }

    pub fn picker(
        &self,
        label: &'static str,
        choices: Vec<Choice>,
        chosen: Option<impl ToString>,
        pick: impl Fn(&mut ViewState, &str) + 'a,
    ) -> Control {
        let chosen = chosen.map(|chosen| chosen.to_string()).unwrap_or_default();
        Control::Picker { label, choices, more: None, chosen, effect: self.on_change(pick) }
    }

    pub fn checkbox(
        &self,
        label: &'static str,
        is_on: bool,
        set: impl Fn(&mut ViewState, bool) + 'a,
    ) -> Control {
        Control::Checkbox { label, is_on, effect: self.on_change(move |state, on| set(state, on == "true")) }
    }

    pub fn button(&self, label: impl Into<String>, press: impl Fn(&mut ViewState) + 'a) -> Control {
        Control::Button { label: label.into(), effect: self.on_change(move |state, _| press(state)) }
    }

    pub fn remove_button(&self, label: String, press: impl Fn(&mut ViewState) + 'a) -> Control {
        Control::Remove { label, effect: self.on_change(move |state, _| press(state)) }
    }

    pub fn chip(&self, text: String, remove: impl Fn(&mut ViewState) + 'a) -> Chip {
        Chip { text, effect: self.on_change(move |state, _| remove(state)) }
    }

    pub fn snapshot_picker(&self) -> Option<Control> {
        let chosen = self.scope.snapshot.or(self.overview.peak);
        let (session, scope) = (self.session, self.scope.clone());
        // A view of one function would otherwise return to a snapshot that has it.
        let pick = move |state: &mut ViewState, index: &str| {
            state.snapshot = index.parse().ok();
            let is_there = |index: u32| session.has_function(&scope, &state.selected, index as usize);
            if !state.snapshot.is_none_or(is_there) {
                (state.selected, state.line) = (None, None);
            }
        };
        let has_any = !self.overview.snapshots.is_empty();
        has_any.then(|| self.picker("Snapshot", Vec::new(), chosen, pick).followed_by(List::Snapshots))
    }
}
