//! The cache lines that are fought over, the map of one, and the accesses to it.

use chart::EmptyChart;
use chart::line_map::LineMapChart;
use model::Result;
use query::contention::Key;
use report::PageRow;
use report::tables::contention;

use crate::parts::{Choice, Context, Control, Flag, Layout, Panel, Question, TablePanel, View, choice, set};
use crate::state::ViewState;

pub const VIEW: View = View {
    flags: (FLAGS, "of memory accesses"),
    ..View::new("contention", "Cache lines", |_, section| section.contention.is_some(), layout)
};

const DEFAULT_KEY: &str = "cacheline";

const FLAGS: &[Flag] = &[
    Flag::new("group", "KEY,...", "What the contention view groups accesses by, in this order", read_keys),
    Flag::new("cacheline", "ADDRESS", "The one cache line to list or draw", |_, state, text| {
        state.view.get_or_insert_with(|| VIEW.id.to_owned());
        set(&mut state.cacheline, text.to_owned())
    }),
    Flag::new("line-size", "BYTES", "The size of a cache line: 64 or 128", |context, state, text| {
        let sizes = query::line_sizes(context.section);
        set(&mut state.line_size, *Flag::choose("line-size", text, &sizes, u32::to_string)?)
    }),
];

fn read_keys(context: &Context, state: &mut ViewState, text: &str) -> Result<()> {
    let recorded = recorded_keys(context);
    let key = |text| Flag::pick("group", text, &recorded);
    state.group =
        Some(text.split(',').map(key).collect::<Result<Vec<_>>>()?).filter(|keys| *keys != [DEFAULT_KEY]);
    state.view.get_or_insert_with(|| VIEW.id.to_owned());
    Ok(())
}

fn recorded_keys(context: &Context) -> Vec<Choice> {
    Key::recorded(context.section).map(Key::names).map(|(id, title)| choice(id, title)).collect()
}

fn layout(context: &Context) -> Layout {
    let line = (context.scope.clone(), context.state.cacheline.clone());
    let map = Panel::chart("lineMap", line.clone(), |session, (scope, line), viewport| {
        Ok(match report::line_map(&session.document, &*session.analysis(scope)?, line.as_deref())? {
            Some(map) => Box::new(LineMapChart::new(map, viewport.scroll)),
            None => Box::new(EmptyChart("There is no access to draw.".to_owned())),
        })
    });
    let accesses = Question::new("cacheLine", line, |session, (scope, line)| {
        contention::line_table(&session.document, &*session.analysis(scope)?, line.as_deref())
    });
    let accesses = Panel {
        is_printed: context.state.cacheline.is_some(),
        ..Panel::table(accesses, TablePanel::titled("Accesses"))
    };
    [ranking(context), map, accesses].into()
}

fn ranking(context: &Context) -> Panel {
    let recorded = recorded_keys(context);
    let mut keys = Vec::new();
    for key in context.state.group.iter().flatten() {
        if recorded.iter().any(|known| known.value == *key) && !keys.contains(key) {
            keys.push(key.clone());
        }
    }
    keys.extend(keys.is_empty().then(|| DEFAULT_KEY.to_owned()));
    let line = (context.state.cacheline.clone(), keys[0] == DEFAULT_KEY);
    let chosen = Question::new("line", line, |_, (line, is_by_line)| {
        let (line, first) = (line.clone(), is_by_line.then_some(0));
        Ok(Box::new(
            move |row: &PageRow| if line.is_some() { row.key == line } else { Some(row.index) == first },
        ) as _)
    });
    let mut table = TablePanel::titled("Cache lines").or_else("No access is listed here.").marking(chosen);
    table.natural = if keys.len() == 1 { context.overview.metric.clone() } else { String::new() };
    let sizes = query::line_sizes(context.section);
    let choices = sizes.iter().map(|size| choice(size, format!("{size} bytes"))).collect();
    let size = context.scope.line_size.or(sizes.first().copied());
    let size = context.picker("Line size", choices, size, |state, size| {
        (state.line_size, state.cacheline) = (size.parse().ok(), None);
    });
    let controls = key_pickers(context, &keys, &recorded).into_iter().chain([size, Control::Search]);
    let groups = Question::new("contention", (context.scope.clone(), keys), |session, (scope, keys)| {
        contention::table(&session.document, &*session.analysis(scope)?, keys)
    });
    let panel = Panel::table(groups, table).with(controls.map(Some));
    panel.on_row(context, |state, row| state.cacheline = row.key.or(state.cacheline.take()))
}

/// A picker for each key, and one that adds the next. Picking a key that is in use swaps the two.
fn key_pickers(context: &Context, keys: &[String], recorded: &[Choice]) -> Vec<Control> {
    let regroup = |change: fn(&mut Vec<String>, usize, &str), place: usize| {
        let keys = keys.to_vec();
        move |state: &mut ViewState, picked: &str| {
            let mut keys = keys.clone();
            change(&mut keys, place, picked);
            (state.group, state.sort, state.ascending) =
                ((keys != [DEFAULT_KEY]).then_some(keys), None, None);
        }
    };
    let replace =
        |keys: &mut Vec<String>, place, picked: &str| match keys.iter().position(|key| key == picked) {
            Some(other) => keys.swap(place, other),
            None => keys[place] = picked.to_owned(),
        };
    let mut groups = Vec::new();
    for (place, key) in keys.iter().enumerate() {
        let label = if place == 0 { "Group by" } else { "then by" };
        let mut controls = vec![context.picker(label, recorded.to_vec(), Some(key), regroup(replace, place))];
        if let Some(known) = recorded.iter().find(|known| known.value == *key && keys.len() > 1) {
            let remove = regroup(|keys, place, _| _ = keys.remove(place), place);
            let label = format!("Remove {}", known.text);
            controls.push(context.remove_button(label, move |state| remove(state, "")));
        }
        groups.push(Control::Group { class: "key", controls });
    }
    let unused = recorded.iter().filter(|known| !keys.contains(&known.value)).cloned();
    let choices: Vec<_> = [choice("", "then by…")].into_iter().chain(unused).collect();
    if choices.len() > 1 {
        let add = regroup(|keys, _, picked| keys.push(picked.to_owned()), 0);
        let controls = vec![context.picker("Add a key", choices, Some(""), add)];
        groups.push(Control::Group { class: "key adding", controls });
    }
    groups
}
