//! My code, and the user's marks on what is theirs.

use std::collections::BTreeMap;

use model::{Error, Result};
use query::Filter;
use query::ownership::{Owner, Owners, is_shared_library};
use report::text::printable;

use crate::parts::FilterField;
use crate::parts::{Chip, Context, Control, Flag, choice, set};
use crate::state::ViewState;

pub const FILTERS: &[FilterField] = &[MY_CODE, MINE, NOT_MINE];

const FOLDING: &str = "Give the cost of libraries to the function and line of yours that called them";

const MY_CODE: FilterField = FilterField {
    field: "fold_libraries",
    is_undoable: false,
    apply: |context, scope| scope.filter.fold_libraries = context.state.fold_libraries == Some(true),
    control: |context| {
        let is_on = context.scope.filter.fold_libraries;
        let (session, filter) = (context.session, context.scope.filter.clone());
        let checkbox = context.checkbox("My code", is_on, move |state, on| {
            state.fold_libraries = on.then_some(true);
            // Its row is gone, with its cost in the user's functions.
            let is_folded = |function| {
                let role = Owners::new(&session.document, &filter).of(function);
                !role.is_own() && !role.has_own_lines()
            };
            if on && session.function(&state.selected).is_some_and(is_folded) {
                (state.selected, state.line) = (None, None);
            }
        });
        context.overview.has_calls.then_some(checkbox)
    },
    is_in_toolbar: true,
    flags: &[Flag::switch("fold-libraries", FOLDING, |_, state, _| set(&mut state.fold_libraries, true))],
    ..FilterField::PLAIN
};

const MINE: FilterField = FilterField {
    field: "mine",
    apply: |context, scope| scope.filter.mine = context.state.mine.clone().unwrap_or_default(),
    chips: |context| chips(context, true),
    control: |context| picker(context, true),
    flags: &[Flag {
        repeats: true,
        ..Flag::new("mine", "NAME", "Count a module, folder or crate as your code", |context, state, name| {
            read_mark(context, state, name, true)
        })
    }],
    ..FilterField::PLAIN
};

const NOT_MINE: FilterField = FilterField {
    field: "not_mine",
    apply: |context, scope| scope.filter.not_mine = context.state.not_mine.clone().unwrap_or_default(),
    chips: |context| chips(context, false),
    control: |context| picker(context, false),
    flags: &[Flag {
        repeats: true,
        ..Flag::new(
            "not-mine",
            "NAME",
            "Count a module, folder or crate as a library",
            |context, state, name| read_mark(context, state, name, false),
        )
    }],
    ..FilterField::PLAIN
};

fn marks(state: &mut ViewState, is_mine: bool) -> &mut Option<Vec<String>> {
    if is_mine { &mut state.mine } else { &mut state.not_mine }
}

fn unmark(state: &mut ViewState, name: &str) {
    for is_mine in [true, false] {
        let marks = marks(state, is_mine);
        marks.iter_mut().for_each(|marks| marks.retain(|mark| mark != name));
        marks.take_if(|marks| marks.is_empty());
    }
}

fn mark(state: &mut ViewState, name: &str, is_mine: bool) {
    unmark(state, name);
    marks(state, is_mine).get_or_insert_default().push(name.to_owned());
}

fn read_mark(context: &Context, state: &mut ViewState, name: &str, is_mine: bool) -> Result<()> {
    let mut documents = [&context.session.document].into_iter().chain(context.session.baseline());
    let marked = Filter { mine: vec![name.to_owned()], ..Filter::default() };
    if !documents.any(|document| Owners::new(document, &marked).has_marks) {
        let all: Vec<_> = listed(context).into_keys().collect();
        let all = report::text::cut(&all.join(", "), 600);
        let cause = format!("This profile has no module, folder or crate \"{name}\". It has: {all}");
        return Err(Error::new(printable(&cause)));
    }
    mark(state, name, is_mine);
    Ok(())
}

/// Each module, folder or crate with whether it is the user's, without the many of a standard library.
fn listed(context: &Context) -> BTreeMap<String, bool> {
    let mut packages = BTreeMap::new();
    for it in &Owners::new(&context.session.document, &context.scope.filter).reasons {
        if !it.package.is_empty()
            && (matches!(it.owner, Owner::Own | Owner::Dependency) || is_shared_library(&it.package))
        {
            *packages.entry(it.package.clone()).or_default() |= it.owner == Owner::Own;
        }
    }
    packages
}

fn title(is_mine: bool) -> &'static str {
    if is_mine { "Mine" } else { "Not mine" }
}

fn chips(context: &Context, is_mine: bool) -> Vec<Chip> {
    let filter = &context.scope.filter;
    let chip = |name: &String| {
        let (text, name) = (format!("{}: {name}", title(is_mine)), name.clone());
        context.chip(text, move |state| unmark(state, &name))
    };
    if is_mine { &filter.mine } else { &filter.not_mine }.iter().map(chip).collect()
}

/// Offered with My code alone, since the list takes a pass over all names.
fn picker(context: &Context, is_mine: bool) -> Option<Control> {
    const MOST_CHOICES: usize = 500;
    let packages = context.scope.filter.fold_libraries.then(|| listed(context))?;
    let others = packages.iter().filter(|&(_, &is_own)| is_own != is_mine).take(MOST_CHOICES);
    let others = others.map(|(name, _)| choice(name, printable(name)));
    let choices: Vec<_> = [choice("", "Choose…")].into_iter().chain(others).collect();
    let label = if is_mine { "Mark as mine" } else { "Mark as not mine" };
    (choices.len() > 1).then(|| {
        context.picker(label, choices, Some(""), move |state, name| {
            if !name.is_empty() {
                mark(state, name, is_mine);
            }
        })
    })
}
