//! Which of a route's places are worth reading, and which routes have one cause.

use model::{FunctionId, Symbols, order, sum};

use super::{Role, Route, Step};
use crate::{is_at_least, is_entry_point, is_nameless};

const MOST_PLACES: usize = 6;
/// Names without lines say less, so fewer are given.
const MOST_NAMES: usize = 4;
const MOST_LINES: usize = 3;
/// Percentages of a step's cost, from which a further line is named, and from which it goes before a further caller.
const LEAST_LINE: u8 = 10;
const LARGE_LINE: u8 = 30;
/// Callers this near to a cost are told though nothing else marks them, and functions this near can have one cause.
const NEAR: usize = 2;
/// The first frame in another file uses what the file below it offers. Leaks lie within the next two.
const MOST_FILES: usize = 2;

/// Why a place is worth reading, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Cost,
    /// A loop, a branch, or where stacks meet.
    Key,
    NewFile,
    LargeLine,
    Caller,
    Companion,
    Line,
}

impl Route {
    /// Takes in a smaller cost if one of the two functions calls the other, directly or nearly so.
    pub fn absorbs_neighbour(&mut self, other: &Self, symbols: &Symbols) -> bool {
        let calls = |outer: &Self, inner: &Self| {
            let function = outer.steps[0].function;
            !is_entry_point(symbols.name(function))
                && inner.callers().take(NEAR).any(|it| it.function == function)
        };
        (calls(self, other) || calls(other, self)).then(|| self.absorb(other)).is_some()
    }

    /// Takes in another site if their stacks meet near to both, or on a line that calls one of them.
    pub fn absorbs_sibling(&mut self, other: &Self, symbols: &Symbols) -> bool {
        self.absorbs_if_met(other, true, symbols)
    }

    /// The same for two changes. One function often makes unrelated calls, so only such a line counts.
    pub fn absorbs_twin(&mut self, other: &Self, symbols: &Symbols) -> bool {
        self.absorbs_if_met(other, false, symbols)
    }

    fn absorbs_if_met(&mut self, other: &Self, may_be_near: bool, symbols: &Symbols) -> bool {
        let place = |step: &Step| step.lines.first().map(|at| (at.file, at.line));
        let meeting = self.callers().take(MOST_PLACES).enumerate().find_map(|(far, ours)| {
            let (other_far, theirs) =
                other.callers().take(MOST_PLACES).enumerate().find(|it| it.1.function == ours.function)?;
            let is_one_line = place(ours).is_some() && place(ours) == place(theirs);
            Some((
                ours.function,
                may_be_near && far.max(other_far) <= NEAR || is_one_line && far.min(other_far) == 0,
            ))
        });
        let Some((function, true)) = meeting.filter(|it| !is_entry_point(symbols.name(it.0))) else {
            return false;
        };
        let outermost =
            self.steps.iter().rfind(|it| it.function == function || Some(it.function) == self.key);
        self.key = outermost.map(|it| it.function);
        self.absorb(other);
        true
    }

    pub fn absorb(&mut self, other: &Self) {
        self.companions.push(Step { role: Role::Companion, ..other.steps[0].clone() });
    }

    pub fn callers(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.role == Role::Caller)
    }

    /// Leaves out what lies beyond the first caller of which this holds.
    pub fn end_at(&mut self, is_last: &dyn Fn(FunctionId) -> bool) {
        let last = self.steps.iter().position(|it| it.role == Role::Caller && is_last(it.function));
        self.steps.truncate(last.map_or(usize::MAX, |last| last + 1));
    }

    /// What each step is worth. Nothing is beyond the outermost loop, or beyond where stacks meet.
    fn worths(&self, symbols: &Symbols) -> Vec<Option<Worth>> {
        let mut files = Vec::from_iter(self.steps[0].lines.first().map(|at| at.file));
        let is_key = |step: &Step| step.is_loop(self.side) || Some(step.function) == self.key;
        let is_counted = self.steps.iter().any(|step| step.calls.is_some());
        let (last_key, mut worths) = (self.steps.iter().rposition(is_key), vec![Some(Worth::Cost)]);
        for (index, step) in self.steps.iter().enumerate().skip(1) {
            let (name, file) = (symbols.name(step.function), step.lines.first().map(|at| at.file));
            let is_beyond = last_key.is_some_and(|last| index > last);
            let new_file = file.filter(|it| !files.contains(it) && files.len() <= MOST_FILES);
            files.extend(new_file.filter(|_| step.role == Role::Caller));
            worths.push(match () {
                () if is_counted && is_beyond || is_nameless(name) => None,
                () if is_key(step) || step.role == Role::Branch && !is_beyond => Some(Worth::Key),
                // That `main` leads to a function is no news, unless it tells a line.
                () if step.role == Role::Branch || is_entry_point(name) && file.is_none() => None,
                () if self.steps[index - 1].role == Role::Branch => Some(Worth::Key),
                () if is_counted && last_key.is_none() && index > NEAR && is_entry_point(name) => None,
                () if new_file.is_some() => Some(Worth::NewFile),
                () if is_beyond => None,
                () if index > NEAR && (is_entry_point(name) || is_counted && last_key.is_none()) => None,
                () => Some(Worth::Caller),
            });
        }
        worths
    }

    /// Has at most six places. A line's cost stays as it was, and a companion may be left without lines.
    #[must_use]
    pub fn shortened(&self, symbols: &Symbols) -> Self {
        let steps: Vec<_> = self.steps.iter().chain(&self.companions).collect();
        let worths = self.worths(symbols).into_iter().chain(std::iter::repeat(Some(Worth::Companion)));
        let mut places = Vec::new();
        for (index, (step, worth)) in steps.iter().zip(worths).enumerate() {
            let Some(worth) = worth else { continue };
            places.push((worth, index, 0));
            let all = sum(step.lines.iter().map(|at| at.cost));
            for (rank, at) in step.lines.iter().enumerate().take(MOST_LINES).skip(1) {
                if at.file == step.lines[0].file && is_at_least(at.cost, LEAST_LINE, all) {
                    let is_large = is_at_least(at.cost, LARGE_LINE, all) && worth <= Worth::NewFile;
                    places.push((if is_large { Worth::LargeLine } else { Worth::Line }, index, rank));
                }
            }
        }
        order::sort_by(&mut places, Ord::cmp);
        let is_key = |place: &&(Worth, usize, usize)| place.0 <= Worth::Key;
        let has_lines = steps.iter().any(|step| !step.lines.is_empty());
        let most = if has_lines { MOST_PLACES } else { MOST_NAMES.max(places.iter().filter(is_key).count()) };
        places.truncate(most.min(MOST_PLACES));
        let mut route = Self { side: self.side, key: self.key, ..Self::default() };
        for (index, step) in steps.into_iter().enumerate() {
            let is_named = |rank: usize| places.iter().any(|place| (place.1, place.2) == (index, rank));
            let named: Vec<_> = (0..step.lines.len()).filter(|&rank| is_named(rank)).collect();
            let lines: Vec<_> = named.into_iter().map(|rank| step.lines[rank]).collect();
            let all = |lines: &[super::SpentAt]| sum(lines.iter().map(|at| at.cost));
            let unnamed = all(&step.lines).saturating_sub(all(&lines));
            match step.role {
                Role::Companion => route.companions.push(Step { lines, unnamed, ..step.clone() }),
                _ if is_named(0) => route.steps.push(Step { lines, unnamed, ..step.clone() }),
                _ => {}
            }
        }
        route
    }
}
