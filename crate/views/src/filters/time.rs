//! The filters that keep a time, some threads, or long calls.

use chart::ActivityStrip;
use model::{Error, Result, Threads};
use query::{Scope, Window, timed};
use report::text;

use crate::parts::{ChartPanel, Context, Control, FilterField, Flag, Panel, ZoomField, parse_time, set};
use crate::state::ViewState;
use crate::view::timeline::is_traced;

pub const FILTERS: &[FilterField] = &[RANGE, THREADS, MINIMUM_DURATION];

// The help of the flags.
const FROM: &str = "Start this long after the first event: nanoseconds, or such as 1.5ms";
const TO: &str = "End just before this time; calls are clipped to the range";
const THREAD: &str = "Keep the threads with this number or name; may be repeated";
const APART: &str = "Make each thread a root of the flame graph, the tree and folded stacks";
const SHORTEST: &str = "Ignore shorter calls; their time stays with their callers";

const MOST_LISTED_THREADS: usize = 8;

/// Its control is the strip.
const RANGE: FilterField = FilterField {
    field: "range",
    is_undoable: false,
    needs: Some(("timestamps", |context| context.section.threads.as_ref().is_some_and(Threads::has_times))),
    apply: |context, scope| (scope.from, scope.to) = context.state.range.unzip(),
    flags: &[
        Flag::new("from", "TIME", FROM, |_, state, text| {
            set(&mut state.range, (Flag::time("from", text)?, f64::MAX))
        }),
        Flag::new("to", "TIME", TO, |_, state, text| {
            let (from, to) = (state.range.map_or(0.0, |range| range.0), Flag::time("to", text)?);
            if from > to {
                Err(Error::new("--to is before --from."))
            } else {
                set(&mut state.range, (from, to))
            }
        }),
    ],
    ..FilterField::PLAIN
};

/// The whole run's activity, in which a range is picked.
pub fn time_strip(context: &Context) -> Option<Panel> {
    let Scope { section, from, to, threads, .. } = context.scope.clone();
    let scope = Scope { section, from, to, threads, ..Scope::default() };
    let strip = Panel::chart("activity", scope, |session, scope, _| {
        let section = scope.section(&session.document)?;
        let (window, (_, threads)) = (Window::new(scope, section)?, timed::parts(section)?);
        let count = || Ok(timed::activity(threads, &window, ActivityStrip::SLOTS));
        let counts = session.document.cache.get("activity", &(scope.section, &scope.threads), count)?;
        Ok(Box::new(ActivityStrip::new(counts, threads, &window)))
    });
    RANGE.applies(context).then(|| strip.with_options(ChartPanel::zooming(ZoomField::Range)))
}

/// The page has a menu of its own for them.
const THREADS: FilterField = FilterField {
    field: "threads",
    needs: Some(("threads", |context| context.section.threads.is_some())),
    apply: |context, scope| {
        let count = context.section.threads.as_ref().map_or(0, |threads| threads.list.len() as u32);
        scope.threads =
            context.state.threads.iter().flatten().copied().filter(|&thread| thread < count).collect();
    },
    chips: |context| {
        let names = &context.overview.threads;
        let text = match context.scope.threads[..] {
            [] => return Vec::new(),
            [only] => format!("Only {}", names[only as usize]),
            ref several => format!("Only {} of {} threads", several.len(), names.len()),
        };
        vec![context.chip(text, |state| state.threads = None)]
    },
    flags: &[
        Flag { repeats: true, ..Flag::new("thread", "NAME", THREAD, add_threads) },
        Flag::switch("threads-apart", APART, |_, state, _| set(&mut state.apart, true)),
    ],
    ..FilterField::PLAIN
};

/// A thread's title is "worker [4101]" or "worker [4100/4101]". A process' number picks all its threads.
fn add_threads(context: &Context, state: &mut ViewState, wanted: &str) -> Result<()> {
    let titles = &context.overview.threads;
    let fits = |title: &String| {
        let parts = title.strip_suffix(']').and_then(|title| title.rsplit_once(" ["));
        let mut names = parts.into_iter().flat_map(|(name, ids)| ids.split('/').chain([name, ids]));
        title == wanted || names.any(|name| name == wanted)
    };
    if !titles.iter().any(fits) {
        let listed = titles[..titles.len().min(MOST_LISTED_THREADS)].join(", ");
        let more = if titles.len() > MOST_LISTED_THREADS { ", …" } else { "" };
        return Err(Error::new(format!("No thread is \"{wanted}\". The threads are: {listed}{more}")));
    }
    let threads = state.threads.get_or_insert_default();
    let found = (0..).zip(titles).filter(|(index, title)| fits(title) && !threads.contains(index));
    threads.extend(found.map(|(index, _)| index).collect::<Vec<_>>());
    Ok(())
}

const MINIMUM_DURATION: FilterField = FilterField {
    field: "shortest",
    needs: Some(("traced calls", |context| is_traced(context.section))),
    apply: |context, scope| scope.filter.shortest = context.state.shortest,
    chips: |context| {
        let chip = |time| context.chip(format!("Calls of at least {time}"), |state| state.shortest = None);
        Vec::from_iter(minimum_duration(context).map(chip))
    },
    control: |context| {
        let effect = context.on_value(|state, text| {
            let time = if text.is_empty() { Some(0.0) } else { parse_time(text) };
            let time = time.ok_or_else(|| Error::new("Give a time such as 10000, 10us or 1.5ms."))?;
            state.shortest = (time > 0.0).then_some(time);
            Ok(())
        });
        let value = minimum_duration(context).unwrap_or_default();
        Some(Control::Field { label: "Ignore calls shorter than", placeholder: "10,000 ns", value, effect })
    },
    flags: &[Flag::new("min-duration", "TIME", SHORTEST, |_, state, text| {
        set(&mut state.shortest, Flag::time("min-duration", text)?)
    })],
    ..FilterField::PLAIN
};

/// Calls take whole nanoseconds, so rounding up keeps the same ones.
fn minimum_duration(context: &Context) -> Option<String> {
    let time = context.scope.filter.shortest.filter(|&time| time > 0.0)?;
    Some(format!("{} ns", text::grouped(time.ceil() as i64)))
}
