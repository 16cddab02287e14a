//! Frames that a profile asks to drop with all that they call, as it may an allocator's.

use std::borrow::Cow;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Error, Result, Samples, StackId, Stacks, StringId, Symbols, demangled};

/// pprof's own longest pattern, for allocators, has under 1 KiB.
const LONGEST_PATTERN: usize = 16 << 10;
const LARGEST_PROGRAM: usize = 512 << 10;
/// The automaton is built as the names need it, and is never rebuilt. That keeps the time linear in the names,
/// where `.*a.{50}` would need a new state for nearly every byte.
const LARGEST_AUTOMATON: usize = 2 << 20;

/// The rule applies to names, which a binary may give later. So the recorded stacks are kept beside the shown ones.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Pruning {
    /// Regular expressions for whole names. `keep` wins, and may be empty.
    drop: String,
    keep: String,
    /// The names that the profiler has demangled itself, which are matched with their template arguments.
    pub finished_names: Vec<StringId>,
    recorded: Option<(Stacks, Vec<StackId>)>,
}

impl Pruning {
    pub fn new(drop: String, keep: String) -> Self {
        Self { drop, keep, finished_names: Vec::new(), recorded: None }
    }

    /// Gives the samples their recorded stacks back.
    pub fn undo(&mut self, samples: &mut Samples) {
        if let Some(recorded) = self.recorded.take() {
            (samples.stacks, samples.stack) = recorded;
        }
    }

    /// Cuts each recorded stack before its first dropped frame. After an error the samples are as they were.
    pub fn apply(&mut self, samples: &mut Samples, symbols: &Symbols) -> Result<()> {
        let is_dropped = self.dropped_functions(symbols).ok_or_else(|| {
            Error::new(
                "The file's pattern of frames to drop is invalid or too complex, so all frames are shown.",
            )
        })?;
        #[derive(Clone, Copy, PartialEq)]
        enum Walk {
            /// Dropped frames stay at the root, or nothing would.
            AtRoot,
            Kept,
            Cut,
        }
        let mut shown = Stacks::default();
        let mut moved = vec![(StackId::EMPTY, Walk::AtRoot); samples.stacks.count()];
        for (stack, parent, frame) in samples.stacks.iter() {
            let (at, walk) = moved[parent.index()];
            moved[stack.index()] = match (walk, is_dropped[symbols.frame(frame).function.index()]) {
                (Walk::Cut, _) | (Walk::Kept, true) => (at, Walk::Cut),
                (Walk::AtRoot, true) => (shown.child(at, frame), Walk::AtRoot),
                (_, false) => (shown.child(at, frame), Walk::Kept),
            };
        }
        let ends = samples.stack.iter().map(|end| moved[end.index()].0).collect();
        self.recorded = Some((
            std::mem::replace(&mut samples.stacks, shown),
            std::mem::replace(&mut samples.stack, ends),
        ));
        Ok(())
    }

    fn dropped_functions(&self, symbols: &Symbols) -> Option<Vec<bool>> {
        let (mut drop, mut keep) = (Pattern::new(&self.drop)?, Pattern::new(&self.keep)?);
        let mut judge = |name: &str, is_finished: bool| {
            let shown = demangled(name);
            let name = if is_finished && shown == name { name.into() } else { without_templates(&shown) };
            let name = without_parameters(&name);
            Some(drop.matches(name)? && !keep.matches(name)?)
        };
        let mut is_finished = vec![false; symbols.string_count()];
        self.finished_names.iter().for_each(|name| is_finished[name.index()] = true);
        let mut known = FxHashMap::default();
        let mut dropped = vec![false; symbols.functions().len()];
        for (id, frame) in (0..).map(super::FrameId).zip(symbols.frames()) {
            let name = symbols.function(frame.function).name;
            if !frame.function.is_placeholder() && !symbols.is_unnamed(id) {
                let verdict = || judge(symbols.text(name), is_finished[name.index()]);
                dropped[frame.function.index()] = (*known.entry(name).or_insert_with(verdict))?;
            }
        }
        Some(dropped)
    }
}

struct Pattern(DFA, Cache);

impl Pattern {
    fn new(pattern: &str) -> Option<Self> {
        if pattern.len() > LONGEST_PATTERN {
            return None;
        }
        let automaton = DFA::builder()
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .thompson(thompson::Config::new().utf8(false).nfa_size_limit(Some(LARGEST_PROGRAM)))
            .configure(DFA::config().cache_capacity(LARGEST_AUTOMATON).minimum_cache_clear_count(Some(0)))
            .build(&format!("^({pattern})$"))
            .ok()?;
        let cache = automaton.create_cache();
        Some(Self(automaton, cache))
    }

    /// None once the automaton is too large.
    fn matches(&mut self, name: &str) -> Option<bool> {
        let input = Input::new(name).anchored(Anchored::Yes).earliest(true);
        Some(self.0.try_search_fwd(&mut self.1, &input).ok()?.is_some())
    }
}

/// `Pool::get(int)` for `char* Pool<char>::get<8>(int)`, as pprof demangles. Only a template has its result's type.
fn without_templates(name: &str) -> Cow<'_, str> {
    // Rust's `<Cart as Drop>::drop` and Java's `Cart.<init>` have no template.
    if name.starts_with('<') || name.contains(".<") || !name.contains('<') {
        return name.into();
    }
    let (mut plain, mut depth) = (String::new(), 0);
    for character in name.chars() {
        let is_operator = depth == 0 && (plain.ends_with("operator") || plain.ends_with("operator<"));
        match character {
            '<' if !is_operator => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    let head = without_parameters(&plain).split("operator").next().unwrap_or_default();
    let space = head.rmatch_indices(' ').find(|&(at, _)| !head[..at].ends_with("(anonymous"));
    plain[space.map_or(0, |(at, _)| at + 1)..].to_owned().into()
}

fn without_parameters(name: &str) -> &str {
    let is_list =
        |&(at, _): &(usize, _)| !name[at..].starts_with("(anonymous") && !name[..at].ends_with("operator");
    name[..name.match_indices('(').find(is_list).map_or(name.len(), |found| found.0)].trim_start_matches('.')
}
