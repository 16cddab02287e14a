//! Finds where a program was loaded, from the callers in recorded stacks. Valgrind gives each as the last byte of
//! its call.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Misfit, tolerance};
use crate::Certainty;
use crate::decode::{Decoded, Flow};
use crate::program::Program;
use crate::symbols::Symbol;

const PAGE: u64 = 4096;
/// Where Valgrind loads a program that can be moved: 3.19 at the first, and 3.27 at the second.
const USUAL_BASES: [u64; 2] = [0x10_8000, 0x400_0000];
/// The size of a program's code bounds the bases to try, and a damaged file can claim any.
const MOST_BASES: usize = 1 << 18;

/// Another build is the same up to its first change, and has few rows in the right places from there on.
const MOST_ROWLESS: usize = 10;

#[derive(Clone, Default)]
pub struct Caller {
    pub address: u64,
    /// As the profiler printed it, if it had one.
    pub name: Option<String>,
    /// An address in the same module that it called.
    pub callee: Option<u64>,
    /// It has a frame under it. A sample's innermost frame is at any instruction.
    pub calls: bool,
    pub is_above_start: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// Code or debug information has a call there.
    Call,
    /// Without either: a row of the line table starts after it, as after most calls.
    Row,
    NoRow,
    Wrong,
}

pub struct Checker<'p, 'a> {
    program: &'p Program<'a>,
    /// The calls of each symbol so far, by its address.
    calls: RefCell<FxHashMap<u64, Vec<Decoded>>>,
}

impl<'p, 'a> Checker<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self { program, calls: RefCell::default() }
    }

    /// The one base at which the callers fit, and by more than chance. They are in order of address.
    pub fn base(&self, callers: &[Caller], is_namesake: bool) -> Result<(u64, Certainty), Misfit> {
        if self.program.is_stripped() {
            return Err(Misfit::Stripped);
        }
        if !self.program.is_movable() {
            return self.choose(&[0], callers, is_namesake);
        }
        self.choose(&USUAL_BASES, callers, is_namesake).or_else(|usual| {
            let (text, addresses) = (self.program.text(), || callers.iter().map(|it| it.address));
            let lowest = addresses().max().unwrap_or(0).saturating_sub(text.end) / PAGE;
            let highest = addresses().min().unwrap_or(0).saturating_sub(text.start) / PAGE;
            let bases: Vec<_> = (lowest..=highest).take(MOST_BASES).map(|page| page * PAGE).collect();
            let found = self.choose(&bases, callers, is_namesake);
            found.map_err(|other| if other == Misfit::OtherBuild { usual } else { other })
        })
    }

    pub fn choose(
        &self,
        bases: &[u64],
        callers: &[Caller],
        is_namesake: bool,
    ) -> Result<(u64, Certainty), Misfit> {
        let mut fits: Vec<_> =
            bases.iter().filter_map(|&base| Some((self.weigh(callers, base)?, base))).collect();
        fits.sort_by_key(|&((bits, _), _)| std::cmp::Reverse(bits));
        let &((bits, certainty), base) = fits.first().ok_or(Misfit::OtherBuild)?;
        let by_chance = bases.len().ilog2() + if is_namesake { 3 } else { 16 };
        let next_best = fits.get(1).map_or(0, |&((bits, _), _)| bits + 6);
        if bits >= by_chance.max(next_best) { Ok((base, certainty)) } else { Err(Misfit::TooFewAddresses) }
    }

    /// The evidence for a base in bits: each halves the odds of an accident. None if the callers contradict it.
    fn weigh(&self, callers: &[Caller], base: u64) -> Option<(u32, Certainty)> {
        let (mut bits, mut counts, mut rowless) = (0, [0; 4], 0);
        for caller in callers {
            let (sign, more) = self.sign(caller, base);
            counts[sign as usize] += 1;
            bits += more;
            rowless = if sign == Sign::NoRow { rowless + 1 } else { 0 };
            if counts[Sign::Wrong as usize] > tolerance(callers.len()) || rowless > MOST_ROWLESS {
                return None;
            }
        }
        let [calls, rows, no_rows, _] = counts;
        let certainty = if calls > rows + no_rows { Certainty::Checked } else { Certainty::Rough };
        (no_rows <= (calls + rows) * 2).then_some((bits, certainty))
    }

    pub fn fits(&self, caller: &Caller, base: u64) -> bool {
        self.sign(caller, base).0 != Sign::Wrong
    }

    /// With its evidence in bits.
    fn sign(&self, caller: &Caller, base: u64) -> (Sign, u32) {
        let (symbols, address) = (self.program.symbols(), caller.address.wrapping_sub(base));
        let symbol =
            symbols.at(address).filter(|it| caller.name.as_ref().is_none_or(|name| it.answers_to(name)));
        let Some(symbol) = symbol else { return (Sign::Wrong, 0) };
        let is_pinned = caller.name.is_some() || caller.is_above_start && symbol.names.contains(&"main");
        let pin = if is_pinned { 6 } else { 0 };
        if self.program.machine().is_some() {
            let Some(call) = self.call_ending_at(symbol, address) else { return (Sign::Wrong, 0) };
            let callee = caller.callee.and_then(|callee| symbols.at(callee.wrapping_sub(base)));
            let leads_there = callee.is_some_and(|callee| call.target == Some(callee.range.start));
            return (Sign::Call, pin + if leads_there { 10 } else { 4 });
        }
        let info = self.program.debug_info();
        match (info.ends_call(address), info.starts_row(address.wrapping_add(1))) {
            (Some(true), _) => (Sign::Call, pin + 4),
            (_, true) => (Sign::Row, pin + 2),
            (None, false) => (Sign::NoRow, pin),
            (Some(false), false) => (Sign::Wrong, 0),
        }
    }

    fn call_ending_at(&self, symbol: &Symbol, address: u64) -> Option<Decoded> {
        let mut known = self.calls.borrow_mut();
        let calls = known.entry(symbol.range.start).or_insert_with(|| {
            let all = crate::code::sweep(self.program, symbol.range.clone(), &[]);
            all.into_iter().filter(|it| it.flow == Flow::Call).collect()
        });
        Some(calls[calls.binary_search_by_key(&address, |call| call.end() - 1).ok()?])
    }
}
