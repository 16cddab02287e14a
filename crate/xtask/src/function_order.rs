//! An order of a wasm module's functions that compresses well. Gzip looks back 32 kB, so it finds the likeness
//! of two functions only if they lie close together.

use std::collections::{HashMap, VecDeque};

use wasm_encoder::{NameMap, NameSection, Section};
use wasmparser::{Parser, Payload, TypeRef};

use crate::Result;

/// The bytes that two functions must have in common for it to count.
const GRAM: usize = 8;
/// A gram that so many functions have is near wherever a function goes.
const COMMON: usize = 40;
/// The bytes of the functions placed last, to which the next is matched.
const WINDOW: usize = 16_000;

/// Names the functions by their place in that order, for `wasm-opt --reorder-functions-by-name`.
pub fn name_by_place(module: &mut Vec<u8>) -> Result {
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        if let Payload::CodeSectionEntry(body) = payload? {
            bodies.push(body.as_bytes());
        }
    }
    let mut names = NameMap::new();
    for (index, place) in (imported_functions(module)?..).zip(places(&bodies)) {
        names.append(index, &format!("{place:06}"));
    }
    let mut section = NameSection::new();
    section.functions(&names);
    section.append_to(module);
    Ok(())
}

/// They come first in the numbering of functions.
pub fn imported_functions(module: &[u8]) -> Result<u32> {
    for payload in Parser::new(0).parse_all(module) {
        if let Payload::ImportSection(imports) = payload? {
            let functions = imports.into_imports().flatten().filter(|it| matches!(it.ty, TypeRef::Func(_)));
            return Ok(functions.count() as u32);
        }
    }
    Ok(0)
}

/// Places next whichever function has the largest part of its grams in the window.
fn places(bodies: &[&[u8]]) -> Vec<usize> {
    let grams: Vec<Vec<&[u8]>> = bodies.iter().map(|body| distinct_grams(body)).collect();
    let mut holders: HashMap<&[u8], Holders> = HashMap::new();
    for (function, grams) in grams.iter().enumerate() {
        grams.iter().for_each(|gram| holders.entry(gram).or_default().functions.push(function));
    }
    holders.retain(|_, it| (2..COMMON).contains(&it.functions.len()));

    let mut scores = vec![0; bodies.len()];
    let mut places = vec![None; bodies.len()];
    let (mut window, mut size) = (VecDeque::new(), 0);
    for place in 0..bodies.len() {
        let left = (0..bodies.len()).filter(|&it| places[it].is_none());
        let Some(next) = left.max_by_key(|&it| scores[it] / (grams[it].len() as i64 + 20)) else { break };
        places[next] = Some(place);
        let mut count = |function: usize, change: i64| {
            for gram in &grams[function] {
                holders.get_mut(gram).into_iter().for_each(|it| it.count(change, &mut scores));
            }
        };
        count(next, 1);
        window.push_back(next);
        size += bodies[next].len();
        while size > WINDOW
            && let Some(oldest) = window.pop_front_if(|oldest| *oldest != next)
        {
            count(oldest, -1);
            size -= bodies[oldest].len();
        }
    }
    places.into_iter().flatten().collect()
}

fn distinct_grams(body: &[u8]) -> Vec<&[u8]> {
    let mut grams: Vec<_> = body.windows(GRAM).collect();
    grams.sort_unstable();
    grams.dedup();
    grams
}

/// The functions that have a gram.
#[derive(Default)]
struct Holders {
    functions: Vec<usize>,
    in_window: i64,
}

impl Holders {
    /// While the gram is in the window it adds to the score of all that have it, the more the rarer it is.
    fn count(&mut self, change: i64, scores: &mut [i64]) {
        self.in_window += change;
        if self.in_window == change.max(0) {
            let weight = 1_000_000 / self.functions.len() as i64;
            self.functions.iter().for_each(|&it| scores[it] += change * weight);
        }
    }
}
