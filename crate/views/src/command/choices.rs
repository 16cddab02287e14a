//! The options that choose a view and what it shows.

use model::{Error, Result};
use query::{Grouping, Search, Subject};
use report::{FunctionKey, Label};

use crate::opened::Opened;
use crate::parts::{Context, Flag, set};
use crate::state::{Quantity, ViewState};
use crate::view::top;

const MOST_CANDIDATES: usize = 5;

pub const VIEW: Flag = Flag::new(
    "view",
    "NAME",
    "A view of the profile, such as heap or top; `info` lists them",
    |context, state, text| set(&mut state.view, Flag::pick("view", text, &context.overview.views)?),
);

pub const SNAPSHOT: Flag = Flag::new(
    "snapshot",
    "N",
    "A heap snapshot, counted from 0; the fullest detailed one by default",
    read_snapshot,
);

pub const BY: Flag = Flag::new(
    "by",
    "GROUP",
    "Group by function (the default), file, module, line, thread or cacheline",
    |context, state, text| {
        let by = *Flag::choose("by", text, &context.overview.groupings, |&by| top::name_of(by))?;
        state.by = Some(by).filter(|&by| by != Grouping::default());
        show_rows(state)
    },
);

pub const SORT: Flag = Flag::new(
    "sort",
    "COLUMN",
    "Rank by self (the default), inclusive, calls or another column",
    |context, state, text| {
        match context.overview.quantities.iter().find(|quantity| quantity.name() == text) {
            Some(&quantity) => state.quantity = Some(quantity).filter(|&it| it != Quantity::default()),
            None => (state.sort, state.ascending) = (Some(text.to_owned()), (text == "name").then_some(true)),
        }
        show_rows(state)
    },
);

pub const BARS: Flag = Flag::new("bars", "N", "", |_, state, text| {
    state.top = text.parse().ok();
    show_rows(state)
});

/// It is read last, since the filters decide which functions there are.
pub const FUNCTION: Flag = Flag::new(
    "function",
    "NAME",
    "Select the function with this name, or this part of a name",
    |context, state, text| set(&mut state.selected, named(context, text)?.swap_remove(0).0),
);

/// An option about rows means the ranking, unless another view was chosen.
fn show_rows(state: &mut ViewState) -> Result<()> {
    state.view.get_or_insert_with(|| top::VIEW.id.to_owned());
    Ok(())
}

fn read_snapshot(context: &Context, state: &mut ViewState, text: &str) -> Result<()> {
    if context.opened != Opened::One {
        return Err(Error::new("Heaps are compared at their largest, so --snapshot cannot be used."));
    } else if context.overview.snapshots.is_empty() {
        return Err(Error::new("--snapshot needs a profile with detailed heap snapshots."));
    }
    state.snapshot = Flag::pick("snapshot", text, &context.overview.snapshots)?.parse().ok();
    Ok(())
}

/// The functions of the one name that fits best, each with its place, the costliest first. Never empty.
pub fn named(context: &Context, wanted: &str) -> Result<Vec<(FunctionKey, String)>> {
    let (session, scope, search) = (context.session, &context.scope, Search::new(wanted));
    let labels = |subjects: &mut dyn Iterator<Item = Subject>, symbols| -> Vec<Label> {
        let fits = |it: &Subject| {
            it.function(symbols).zip(search.as_ref()).is_some_and(|(it, search)| search.matches(it, symbols))
        };
        subjects
            .filter(fits)
            .map(|it| Label::of(it, symbols))
            .filter(|label| label.function.is_some())
            .collect()
    };
    let (changes, series);
    let labels = match context.opened {
        Opened::One => labels(
            &mut session.rows(scope, Grouping::Function)?.iter().map(|it| it.subject),
            &session.document.symbols,
        ),
        Opened::Pair(against) => {
            changes = session.changes(scope, against, Grouping::Function)?;
            labels(&mut changes.1.iter().map(|row| row.subject), changes.0.symbols())
        }
        Opened::Series => {
            series = session.series(scope, &[])?;
            labels(
                &mut series.ranked(scope.filter.fold_libraries).iter().map(|row| row.subject()),
                &series.symbols,
            )
        }
    };
    let rules: [&dyn Fn(&Label) -> bool; 3] = [
        &|label| label.name == wanted || label.short == wanted,
        &|label| label.name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with('(')),
        &|label| label.name.contains(wanted),
    ];
    let rule = rules.into_iter().find(|rule| labels.iter().any(rule));
    let rule = rule.ok_or_else(|| Error::new(format!("No function's name holds \"{wanted}\".")))?;
    let found: Vec<_> = labels.into_iter().filter(rule).collect();
    if found.iter().any(|label| label.name != found[0].name) {
        let names: Vec<_> = found.iter().take(MOST_CANDIDATES).map(|label| label.name.as_str()).collect();
        let more = if found.len() > MOST_CANDIDATES { "; …" } else { "" };
        return Err(Error::new(format!(
            "\"{wanted}\" fits {} functions: {}{more}",
            found.len(),
            names.join("; ")
        )));
    }
    Ok(found.into_iter().filter_map(|label| Some((label.function?, label.place))).collect())
}
