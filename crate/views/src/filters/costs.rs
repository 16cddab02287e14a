//! The filters that go by functions and their costs.

use model::{Document, Error, Result};
use query::matching::used_symbols;
use query::{Action, Rule, Scope, Target, matches_any};

use crate::opened::Opened;
use crate::parts::{Context, Control, FilterField, Flag, List, all, choice, set};
use crate::state::ViewState;

pub const FILTERS: &[FilterField] = &[KEY, FOLD, RULES, COLLAPSE, MINIMUM_COST, WRAPPERS];

const KEY: FilterField = FilterField {
    field: "key",
    apply: |context, scope| scope.filter.key = context.state.key.clone(),
    control: |context| {
        let picker = context.picker("Key", all(), context.state.key.as_ref(), |state, key| {
            state.key = (!key.is_empty()).then(|| key.to_owned());
        });
        (!context.overview.keys.is_empty()).then(|| picker.followed_by(List::Keys))
    },
    is_in_toolbar: true,
    ..FilterField::PLAIN
};

const FOLDING: &str = "Give each allocation to its first caller that is no allocator";
const NOT_FOLDING: &str = "Leave each allocation where the profiler put it";

const FOLD: FilterField = FilterField {
    field: "fold",
    apply: |context, scope| scope.filter.fold_allocators = context.state.fold.unwrap_or(true),
    control: |context| {
        let is_on = context.scope.filter.fold_allocators;
        let checkbox =
            context.checkbox("Fold allocators", is_on, |state, on| state.fold = (!on).then_some(false));
        context.section.has_plumbing().then_some(checkbox)
    },
    is_in_toolbar: true,
    flags: &[
        Flag::switch("fold-allocators", FOLDING, |_, _, _| Ok(())),
        Flag::switch("no-fold-allocators", NOT_FOLDING, |_, state, _| set(&mut state.fold, false)),
    ],
    ..FilterField::PLAIN
};

/// The page has a form of its own for them.
const RULES: FilterField = FilterField {
    field: "rules",
    apply: |context, scope| scope.filter.rules = context.state.rules.clone().unwrap_or_default(),
    chips: |context| {
        let chips = context.scope.filter.rules.iter().enumerate().map(|(index, rule)| {
            let action = match rule.action {
                Action::Only => "Only",
                Action::Focus => "Focus on",
                Action::Hide => "Hide",
                Action::Merge => "Merge",
            };
            let target = match rule.target {
                Target::Function => "",
                Target::Module => "module ",
                Target::Pattern => "pattern ",
            };
            let remark = if matches_here(context, rule) { "" } else { " (matches nothing)" };
            context.chip(format!("{action} {target}{}{remark}", rule.text), move |state| {
                state.rules.iter_mut().for_each(|rules| _ = rules.remove(index));
                state.rules.take_if(|rules| rules.is_empty());
            })
        });
        chips.collect()
    },
    flags: &[rule_flag::<0>(), rule_flag::<1>(), rule_flag::<2>(), rule_flag::<3>()],
    ..FilterField::PLAIN
};

/// Whether a rule names a function of the sections on screen.
fn matches_here(context: &Context, rule: &Rule) -> bool {
    let (session, section) = (context.session, context.scope.section);
    let theirs =
        context.against().map(|against| (session.baseline().unwrap_or(&session.document), against.section));
    let mut sides = [(&session.document, section)].into_iter().chain(theirs);
    let is_in = |(document, section): (&Document, u32)| {
        let used = used_symbols(document, &Scope { section, ..Scope::default() }, false);
        used.is_ok_and(|(used, _)| {
            matches_any(rule, &document.symbols, &|it| used.binary_search_by_key(&it.0, |it| it.0).is_ok())
        })
    };
    // The other runs of a series may have it.
    context.opened == Opened::Series
        || *session.pair_cache.value("rule", &(rule, section, context.opened), || sides.any(is_in))
}

/// Each with its name and its help.
const RULE_FLAGS: [(Action, &str, &str); 4] = [
    (Action::Only, "only", "Give all other cost to its callers"),
    (Action::Hide, "hide", "Remove the cost in and under it"),
    (Action::Focus, "focus", "Keep only the cost in and under it"),
    (Action::Merge, "merge", "Give its own cost to its callers"),
];

/// A flag's `read` can capture nothing, so its place in [`RULE_FLAGS`] is a constant.
const fn rule_flag<const AT: usize>() -> Flag {
    let (_, name, help) = RULE_FLAGS[AT];
    Flag { repeats: true, ..Flag::new(name, "NAME", help, add_rule::<AT>) }
}

/// The text is a function's name, or else a module's, or else a regular expression.
fn add_rule<const AT: usize>(context: &Context, state: &mut ViewState, text: &str) -> Result<()> {
    let rules = [Target::Function, Target::Module, Target::Pattern].map(|target| Rule {
        action: RULE_FLAGS[AT].0,
        target,
        text: text.into(),
        file: None,
    });
    let refusal = || {
        Error::new(format!(
            "\"{text}\" names no function or module, and matches none as a regular expression."
        ))
    };
    let documents = || [&context.session.document].into_iter().chain(context.session.baseline());
    let matches = |rule: &Rule| documents().any(|document| matches_any(rule, &document.symbols, &|_| true));
    let rule = rules.into_iter().find(matches).ok_or_else(refusal)?;
    state.rules.get_or_insert_default().push(rule);
    Ok(())
}

/// What one of the rules' flags means if its text is a function's name.
pub fn function_rule(flag: &str, text: &str) -> Option<Rule> {
    let (action, ..) = RULE_FLAGS.into_iter().find(|known| known.1 == flag)?;
    Some(Rule { action, target: Target::Function, text: text.into(), file: None })
}

const COLLAPSE: FilterField = FilterField {
    field: "collapse",
    apply: |context, scope| scope.filter.collapse_recursion = context.state.collapse == Some(true),
    chips: |context| {
        let chip = || context.chip("Recursion collapsed".into(), |state| state.collapse = None);
        Vec::from_iter(context.scope.filter.collapse_recursion.then(chip))
    },
    control: |context| {
        let (label, is_on) = ("Collapse direct recursion", context.scope.filter.collapse_recursion);
        Some(context.checkbox(label, is_on, |state, on| state.collapse = on.then_some(true)))
    },
    ..FilterField::PLAIN
};

const MINIMUM_COST: FilterField = FilterField {
    field: "minimum",
    apply: |context, scope| scope.filter.minimum = context.state.minimum.unwrap_or(0.0),
    chips: |context| {
        let share = context.scope.filter.minimum;
        let chip = || context.chip(format!("At least {share}% of the total"), |state| state.minimum = None);
        Vec::from_iter((share > 0.0).then(chip))
    },
    control: |context| {
        const USUAL: [f64; 5] = [0.0, 0.1, 0.5, 1.0, 5.0];
        let chosen = context.scope.filter.minimum;
        let shares = USUAL.into_iter().chain((!USUAL.contains(&chosen)).then_some(chosen));
        let text = |share| if share > 0.0 { format!("{share}% of the total") } else { "None".to_owned() };
        let choices = shares.clone().map(|share| choice(share, text(share))).collect();
        Some(context.picker("Minimum cost", choices, Some(chosen), move |state, picked| {
            state.minimum = shares.clone().find(|share| *share > 0.0 && share.to_string() == picked);
        }))
    },
    ..FilterField::PLAIN
};

const WRAPPERS: FilterField = FilterField {
    field: "wrappers",
    apply: |context, scope| scope.filter.wrappers = context.state.wrappers.clone().unwrap_or_default(),
    chips: |context| {
        let names = &context.scope.filter.wrappers;
        let chip = || context.chip(format!("Also fold {}", names.join(", ")), |state| state.wrappers = None);
        Vec::from_iter((!names.is_empty()).then(chip))
    },
    control: |context| {
        let effect = context.on_value(|state, text| {
            let names = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty());
            state.wrappers =
                Some(names.map(str::to_owned).collect()).filter(|names: &Vec<_>| !names.is_empty());
            Ok(())
        });
        let value = context.scope.filter.wrappers.join(", ");
        let field = Control::Field { label: "Also fold", placeholder: "pool_alloc, my_new", value, effect };
        context.section.has_plumbing().then_some(field)
    },
    ..FilterField::PLAIN
};
