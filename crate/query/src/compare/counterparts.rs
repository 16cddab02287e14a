//! Which section of one profile stands for which of another, when runs differ in order or number.

use std::collections::VecDeque;

use model::{Section, order};
use rustc_hash::FxHashSet;

use crate::base_name;
use crate::numbers::Keyed;

/// A section that a budget covers.
#[derive(Clone, Copy)]
pub struct Covered<'a> {
    pub index: u32,
    pub section: &'a Section,
    /// What the limit applies to.
    pub total: i64,
}

/// Takes and gives the side before, then the side after. Each section is in exactly one pair.
pub fn counterparts(mut sides: [Vec<Covered>; 2]) -> Vec<[Option<Covered>; 2]> {
    if let [[before], [after]] = sides.each_ref().map(Vec::as_slice) {
        return vec![[Some(*before), Some(*after)]];
    }
    // Runs of one command, such as forked workers, come in any order, so they are paired by rank.
    let rank = |covered: &Covered| covered.section.command.as_ref().map(|_| covered.total);
    for side in &mut sides {
        order::sort_by(side, |a, b| rank(b).cmp(&rank(a)).then(a.index.cmp(&b.index)));
    }
    let mut pairs = Vec::new();
    pair_by(&mut sides, &mut pairs, &|section| section.command.as_ref().unwrap_or(&section.title).clone());

    // The rest are paired without what varies between runs: arguments that only one side has, such as a
    // temporary file's name, and the digits in a title.
    let known = sides.each_ref().map(|side| arguments_of(side));
    let is_shared = |word: &&str| known.iter().all(|words| words.contains(word));
    pair_by(&mut sides, &mut pairs, &|section| match &section.command {
        Some(command) => {
            let mut words = command.split_whitespace();
            let program = base_name(words.next().unwrap_or_default());
            words.filter(is_shared).fold(program.to_owned(), |key, word| key + " " + word)
        }
        None => section.title.chars().filter(|c| c.is_alphabetic()).collect(),
    });

    let [gone, new] = sides;
    pairs.extend(new.into_iter().map(|after| [None, Some(after)]));
    pairs.extend(gone.into_iter().map(|before| [Some(before), None]));
    let place = |pair: &[Option<Covered>; 2]| [pair[1], pair[0]].map(|it| it.map_or(u32::MAX, |it| it.index));
    order::sort_by(&mut pairs, |a, b| place(a).cmp(&place(b)));
    pairs
}

fn arguments_of<'a>(side: &[Covered<'a>]) -> FxHashSet<&'a str> {
    let commands = side.iter().filter_map(|covered| covered.section.command.as_ref());
    commands.flat_map(|command| command.split_whitespace().skip(1)).collect()
}

/// Moves the sections whose keys are equal from `sides` to `pairs`, first with first.
fn pair_by<'a>(
    sides: &mut [Vec<Covered<'a>>; 2],
    pairs: &mut Vec<[Option<Covered<'a>>; 2]>,
    key_of: &dyn Fn(&Section) -> String,
) {
    let mut waiting = Keyed::new();
    let [before, after] = sides;
    for (at, covered) in before.iter().enumerate() {
        waiting.entry(key_of(covered.section), VecDeque::new).push_back(at);
    }
    let mut unpaired: Vec<_> = before.iter().copied().map(Some).collect();
    after.retain(|covered| {
        let found = waiting.entry(key_of(covered.section), VecDeque::new).pop_front();
        pairs.extend(found.map(|at| [unpaired[at].take(), Some(*covered)]));
        found.is_none()
    });
    *before = unpaired.into_iter().flatten().collect();
}
