//! A route in words.

use model::{FunctionId, Measure, Symbols, order, sum};
use query::Analysis;
use query::compare::{Change, Comparison};
use query::route::{Role, Route, Step};

use super::phrase::{self, count, listed};
use super::sentence::{Sentence, say};
use crate::text::base_name;
use crate::text::words::clipped;

pub struct RouteWriter<'a> {
    pub symbols: &'a Symbols,
    pub measure: Measure,
    /// What shares are shares of, before and after. 0 for none.
    pub wholes: Change,
    pub shows: Shows,
}

/// The figure of a frame, besides its share.
#[derive(Clone, Copy, PartialEq)]
pub enum Shows {
    Nothing,
    Amount,
    /// The amount, though the route follows what it gained.
    Growth,
    Change,
}

impl<'a> RouteWriter<'a> {
    pub fn new(analysis: &Analysis, symbols: &'a Symbols, shows: Shows) -> Self {
        Self { symbols, measure: analysis.measure, wholes: [0, analysis.whole].into(), shows }
    }

    pub fn of_changes(comparison: &'a Comparison) -> Self {
        let (symbols, measure) = (comparison.symbols(), comparison.measure);
        Self { symbols, measure, wholes: comparison.total(), shows: Shows::Change }
    }

    /// ", from cJSON.c:618, 621 and 624": the lines of the cost itself.
    pub fn lines(&self, route: &Route) -> Sentence {
        let step = &route.steps[0];
        let is_guess = step.lines.iter().any(|at| at.estimated > at.cost / 2);
        let words = match (sum(step.lines.iter().map(|at| at.cost)) > step.unnamed, is_guess) {
            // The code's name is its place already.
            (true, false) if step.lines.len() == 1 && self.is_named_by_line(step) => return say!(""),
            // Some profilers give all of a function's cost to its first line.
            (true, false) if step.lines.len() == 1 && step.unnamed == 0 && self.shows == Shows::Nothing => {
                "at"
            }
            (true, false) => "from",
            (true, true) => "from around",
            (false, false) => "with the most at",
            (false, true) => "with the most around",
        };
        self.place(step).map(|place| say!(", {} {}", words, place)).unwrap_or_default()
    }

    fn is_named_by_line(&self, step: &Step) -> bool {
        step.inlined_at.is_some_and(|at| (at.file, at.line) == (step.lines[0].file, step.lines[0].line))
    }

    /// "a.c:12 and 14"
    pub(super) fn place(&self, step: &Step) -> Option<Sentence> {
        let mut numbers: Vec<_> = step.lines.iter().map(|at| at.line).collect();
        order::sort_by(&mut numbers, Ord::cmp);
        self.in_file(step, &numbers)
    }

    fn in_file(&self, step: &Step, numbers: &[u32]) -> Option<Sentence> {
        let file = self.symbols.text(step.lines.first()?.file);
        let file = if file.is_empty() { "???".to_owned() } else { clipped(base_name(file)) };
        Some(say!("{}:{}", file, listed(&numbers.iter().map(|it| say!("{}", it)).collect::<Vec<_>>())))
    }

    /// "load (a.c:12)"
    fn located(&self, step: &Step) -> Sentence {
        let (name, is_guess) = (phrase::short_name(step.function, self.symbols), Self::is_guess(step));
        match self.place(step) {
            Some(place) if step.inlined_at.is_some() || step.is_shared => place,
            Some(place) => say!("{} ({}{})", name, if is_guess { "around " } else { "" }, place),
            None => name,
        }
    }

    pub(super) fn is_guess(step: &Step) -> bool {
        step.lines.first().is_some_and(|at| at.estimated > at.cost / 2)
    }

    /// The sentences on all but the first step. That on a loop is about the outermost that does little but lead to the cost.
    pub fn callers(&self, route: &Route) -> Sentence {
        let mut loops = route.callers().filter(|it| self.shows != Shows::Change && it.is_loop(1)).peekable();
        let innermost = loops.peek().map_or(0, |step| step.cost.after);
        let told = loops.take_while(|step| step.cost.after / 2 <= innermost).last();
        let text = told.map(|step| self.loop_of(step, route)).unwrap_or_default();
        say!("{}{}", text, self.callers_but(route, told.map(|step| step.function)))
    }

    pub fn callers_but(&self, route: &Route, told: Option<FunctionId>) -> Sentence {
        let others: Vec<_> = route.steps[1..].iter().filter(|it| Some(it.function) != told).collect();
        let mut text = say!("");
        let what = match self.shows {
            Shows::Nothing | Shows::Amount => "it",
            Shows::Growth => "the growth",
            Shows::Change => "the change",
        };
        for steps in others.chunk_by(|a, b| a.role == b.role) {
            let (most, all) =
                steps.split_at(steps.iter().rposition(|it| !it.has_all).map_or(0, |last| last + 1));
            let [most_named, all_named] = [most, all].map(|steps| self.chain(steps, route.key));
            text = match (most, all) {
                _ if steps[0].role == Role::Branch => {
                    let named: Vec<_> = steps.iter().map(|step| self.located(step)).collect();
                    let above = if route.steps[1].role == Role::Branch { "No" } else { "Above that, no" };
                    say!("{} {} caller dominates: the largest are {}.", text, above, listed(&named))
                }
                ([], _) => say!("{} All of {} comes through {}.", text, what, all_named),
                (_, []) => say!("{} Most of {} comes through {}.", text, what, most_named),
                _ => say!(
                    "{} Most of {} comes through {}, and all through {}.",
                    text,
                    what,
                    most_named,
                    all_named
                ),
            };
        }
        if !route.companions.is_empty() {
            let mut all = Step::default();
            route.companions.iter().for_each(|step| all.cost.add(step.cost));
            all.is_estimated = route.companions.iter().any(|step| step.is_estimated);
            let named: Vec<_> = route.companions.iter().map(|step| self.located(step)).collect();
            text = say!("{} The same route also has {} in {}.", text, self.figure(&all), listed(&named));
        }
        match route.side == 0 && route.steps.iter().any(|step| !step.lines.is_empty()) {
            true => say!("{} Lines are those of the run before.", text),
            false => text,
        }
    }

    /// " at a.c:12", and whether all of the step's calls are made there.
    fn calling_place(&self, step: &Step, calls: i64) -> (Sentence, bool) {
        let word = if Self::is_guess(step) { "around" } else { "at" };
        let place = self.place(step).map(|place| say!(" {} {}", word, place)).unwrap_or_default();
        (place, step.lines.is_empty() || sum(step.lines.iter().map(|at| at.calls)) == calls)
    }

    /// " Its calls to load went from 1 to 200, at clean.c:300."
    pub fn changed_calls(&self, step: &Step) -> Sentence {
        let at = self.calling_place(step, 0).0;
        let Some((callee, calls)) = step.calls.filter(|it| it.1.delta() != 0) else {
            return if at.is_empty() { at } else { say!(" Its call is{}.", at) };
        };
        let (callee, about) =
            (phrase::short_name(callee, self.symbols), if step.is_estimated { "about " } else { "" });
        let comma = if at.is_empty() { "" } else { "," };
        say!(
            " Its calls to {} went from {}{} to {}{}{}.",
            callee,
            about,
            count(calls.before),
            count(calls.after),
            comma,
            at
        )
    }

    fn loop_of(&self, step: &Step, route: &Route) -> Sentence {
        let Some((callee, calls)) = step.calls else { return say!("") };
        let times =
            |times: i64| say!("{}{}", if step.is_estimated { "about " } else { "" }, phrase::times(times));
        let is_subject = callee == route.steps[0].function;
        let callee = if is_subject { say!("it") } else { phrase::short_name(callee, self.symbols) };
        let (at, has_all) = self.calling_place(step, calls.after);
        let made = match has_all {
            true => say!("{} {}{}, for {}", callee, times(calls.after), at, self.figure(step)),
            false => {
                say!("{} {}, for {}, with the most{}", callee, times(calls.after), self.figure(step), at)
            }
        };
        let caller = phrase::short_name(step.function, self.symbols);
        match step.runs.filter(|runs| runs.after > 0) {
            _ if step.is_shared || step.inlined_at.is_some() => say!(" Inlined code calls {}.", made),
            Some(runs) => say!(" {} runs {} and calls {}.", caller, times(runs.after), made),
            None => say!(" {} calls {}.", caller, made),
        }
    }

    /// Innermost first. A long chain gives the frames in one file by their lines alone, but for the `key`.
    fn chain(&self, steps: &[&Step], key: Option<FunctionId>) -> Sentence {
        const MOST_NAMED: usize = 3;
        let is_brief = |step: &Step| steps.len() > MOST_NAMED && Some(step.function) != key;
        let file = |step: &Step| step.lines.first().map(|at| at.file).filter(|_| is_brief(step));
        let stretch = |steps: &[&Step]| {
            let numbers: Vec<_> = steps.iter().flat_map(|step| &step.lines).map(|at| at.line).collect();
            self.in_file(steps[0], &numbers).filter(|_| steps.len() > 1).unwrap_or(self.located(steps[0]))
        };
        let stretches: Vec<_> =
            steps.chunk_by(|a, b| file(a).is_some() && file(a) == file(b)).map(stretch).collect();
        Sentence::joined(&stretches, ", then ")
    }

    pub(super) fn figure(&self, step: &Step) -> Sentence {
        let figure = match self.shows {
            Shows::Nothing if self.wholes.after > 0 => {
                phrase::percent(step.cost.after, self.wholes.after, self.measure)
            }
            Shows::Change => phrase::change(step.cost, self.measure),
            _ => phrase::amount(step.cost.after, self.measure),
        };
        say!("{}{}", if step.is_estimated { "about " } else { "" }, figure)
    }
}
