//! What a function spends its cost on.

use model::{FunctionId, Symbols, add_to, order, sum};
use query::{is_at_least, is_nameless};

use super::phrase::{call, listed};
use super::sentence::{Sentence, say};
use crate::text::{call_name, rounded_percent};

const MOST_NAMED: usize = 3;
/// Percentages of the function's cost.
const LEAST_NAMED: u8 = 10;
const LEAST_TOLD: u8 = 20;
const NEARLY_ALL: u8 = 85;

/// ", nearly all in sprintf and sscanf". `cost` is the function's, or a change in it, as are those of `calls`.
pub fn in_calls(calls: &[(FunctionId, i64)], cost: i64, symbols: &Symbols) -> Sentence {
    // A template's instances, and `sprintf` with `__sprintf_chk`, are one call to the reader.
    let mut groups: Vec<(String, FunctionId, i64)> = Vec::new();
    for &(function, spent) in calls.iter().filter(|call| !is_nameless(symbols.name(call.0))).take(100) {
        let (name, spent) = (call_name(symbols.name(function)), spent.saturating_mul(cost.signum()));
        match groups.iter_mut().find(|group| group.0 == name) {
            Some(group) => add_to(&mut group.2, spent),
            None => groups.push((name, function, spent)),
        }
    }
    let cost = cost.saturating_abs();
    order::sort_by(&mut groups, |a, b| b.2.cmp(&a.2));
    groups.retain(|group| is_at_least(group.2, LEAST_NAMED, cost));
    groups.truncate(MOST_NAMED);
    let how_much = match sum(groups.iter().map(|group| group.2)) {
        spent if cost == 0 || !is_at_least(spent, LEAST_TOLD, cost) => return say!(""),
        spent if spent >= cost => say!("all"),
        spent if is_at_least(spent, NEARLY_ALL, cost) => say!("nearly all"),
        spent if spent > cost / 2 => say!("mostly"),
        spent => say!("{} of that", rounded_percent(spent, cost)),
    };
    let names: Vec<_> = groups.iter().map(|group| call(group.1, symbols)).collect();
    say!(", {} in {}", how_much, listed(&names))
}
