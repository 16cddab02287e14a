//! Functions that programs put around `malloc`.

use super::signs::is_listed;
use crate::Name;

const VERBS: &str = "*malloc *calloc *realloc *strdup *strndup *memdup *memalign";
/// What may stand beside the verb, as may any word of two letters. Others say what is allocated: `realloc_rows`.
const MODIFIERS: &str = "zero zeroed clear raw array aligned align die free fail nofail abort null safe checked \
    check try wrapper wrap impl internal usable tagged debug hook atomic default mem";
/// A function with such a word tests the allocator.
const EXERCISES: &str = "test bench benchmark stress fuzz leak leaky";
/// A project's prefix starts at least one in this many of its names.
const RAREST_PREFIX: usize = 4;

/// `xmalloc`, `js_malloc_rt`, `sqlite3DbMallocZero`, `malloc_or_die`. A bare `alloc` counts only after the prefix of
/// the whole project: `Jim_Alloc` is plumbing, but `node_alloc` is the answer.
#[inline(never)]
pub fn is_named_after_allocator(name: &str, all: &[Name]) -> bool {
    if !name.as_bytes().windows(3).any(|part| matches!(part, b"llo" | b"dup" | b"Dup" | b"lig")) {
        return false;
    }
    let spaced = spaced(name);
    let words: Vec<_> = spaced.split_ascii_whitespace().collect();
    let is_modifier = |word: &str| word.len() <= 2 || is_listed(MODIFIERS, word);
    let Some(last) = words.iter().rposition(|word| !is_modifier(word)) else { return false };
    let verb = words[last].trim_end_matches("array").trim_end_matches(['z', 'f']);
    let is_prefixed = || {
        let has_prefix =
            |it: &&Name| it.path.get(..words[0].len()).is_some_and(|it| it.eq_ignore_ascii_case(words[0]));
        let is_common = |count: usize| count > 2 && count * RAREST_PREFIX >= all.len();
        words[1..last].iter().all(|word| is_modifier(word))
            && is_common(all.iter().filter(has_prefix).count())
    };
    // `prealloc` contains `realloc` by accident.
    let is_verb = is_listed(VERBS, verb) && !verb.ends_with("prealloc");
    (is_verb || last > 0 && matches!(verb, "alloc" | "allocator") && is_prefixed())
        && !words.iter().any(|word| is_listed(EXERCISES, word))
}

/// `sqlite db strdup` for `sqlite3DbStrDup`.
fn spaced(name: &str) -> String {
    let mut spaced = String::new();
    let mut follows_lowercase = false;
    for c in name.chars() {
        if !c.is_alphabetic() || c.is_uppercase() && follows_lowercase {
            spaced.push(' ');
        }
        if c.is_alphabetic() {
            spaced.push(c.to_ascii_lowercase());
        }
        follows_lowercase = c.is_lowercase();
    }
    spaced.replace("str dup", "strdup").replace("str ndup", "strndup").replace("mem alloc", "malloc")
}
