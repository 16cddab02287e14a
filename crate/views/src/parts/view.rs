use model::{Document, Section};

use super::{Context, Control, Flag, Layout};

pub struct View {
    /// Public: links, the element's `view` attribute and `--view` use it.
    pub id: &'static str,
    pub title: &'static str,
    pub is_offered: fn(&Document, &Section) -> bool,
    /// It is offered for a comparison too, if both sections offer it.
    pub compares: bool,
    /// It is not offered for a heap's metrics of the whole run.
    pub needs_snapshots: bool,
    /// It is about the selected function.
    pub centres: bool,
    /// Why no filter applies to it, if none does.
    pub unfiltered: Option<&'static str>,
    pub layout: fn(&Context) -> Layout,
    /// What it adds to the bar of the selected function, while another view is shown or this one.
    pub for_selection: fn(&Context, is_shown: bool) -> Option<Control>,
    /// Its options of the command, and what a profile needs for them, in words.
    pub flags: (&'static [Flag], &'static str),
}

impl View {
    pub const fn new(
        id: &'static str,
        title: &'static str,
        is_offered: fn(&Document, &Section) -> bool,
        layout: fn(&Context) -> Layout,
    ) -> Self {
        Self {
            id,
            title,
            is_offered,
            compares: false,
            needs_snapshots: false,
            centres: false,
            unfiltered: None,
            layout,
            for_selection: |_, _| None,
            flags: (&[], ""),
        }
    }

    pub const fn comparing(self) -> Self {
        Self { compares: true, ..self }
    }
}
