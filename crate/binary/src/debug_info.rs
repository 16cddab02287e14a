//! Lines, inlined functions and calls, from DWARF.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use addr2line::Context;
use addr2line::gimli::{self, UnitRef};
use rustc_hash::FxHashMap;

use crate::elf::{Binary, Reader};

pub struct DebugInfo<'a> {
    context: Option<Context<Reader<'a>>>,
    /// For each unit so far, where its calls return to, in order.
    returns: RefCell<FxHashMap<usize, Vec<u64>>>,
    pub is_damaged: Cell<bool>,
}

/// A function that an address is in. The line is 0 if it is unknown.
#[derive(Default)]
pub struct SourceFrame<'a> {
    pub name: Option<String>,
    pub file: &'a str,
    pub line: u32,
}

impl<'a> DebugInfo<'a> {
    /// `supplement` holds what `dwz` has moved out of the binary.
    pub fn new(binary: &'a Binary, supplement: Option<&'a Binary>) -> Self {
        let context = binary.dwarf().and_then(|mut dwarf| {
            dwarf.sup = supplement.and_then(Binary::dwarf).map(Arc::new);
            Context::from_dwarf(dwarf).ok()
        });
        Self { is_damaged: Cell::new(context.is_none()), context, returns: RefCell::default() }
    }

    fn noting_damage<T: Default>(&self, read: gimli::Result<T>) -> T {
        self.is_damaged.set(self.is_damaged.get() || read.is_err());
        read.unwrap_or_default()
    }

    /// The innermost line.
    pub fn line(&self, address: u64) -> (&str, u32) {
        let found =
            self.context.as_ref().and_then(|context| self.noting_damage(context.find_location(address)));
        found.and_then(|at| Some((at.file?, at.line.unwrap_or(0)))).unwrap_or_default()
    }

    /// Innermost first. All but the last were inlined.
    pub fn frames(&self, address: u64) -> Vec<SourceFrame<'_>> {
        let Some(context) = &self.context else { return Vec::new() };
        let read = || {
            let (mut found, mut frames) = (context.find_frames(address).skip_all_loads()?, Vec::new());
            while let Some(frame) = found.next()? {
                let name = frame.function.and_then(|function| Some(function.raw_name().ok()?.into_owned()));
                let (file, line) =
                    frame.location.and_then(|at| Some((at.file?, at.line.unwrap_or(0)))).unwrap_or_default();
                frames.push(SourceFrame { name, file, line });
            }
            Ok(frames)
        };
        self.noting_damage(read())
    }

    /// Whether the line table has a row for this very address.
    pub fn starts_row(&self, address: u64) -> bool {
        let rows = self
            .context
            .as_ref()
            .and_then(|it| it.find_location_range(address, address.saturating_add(1)).ok());
        rows.into_iter().flatten().any(|(start, ..)| start == address)
    }

    /// Whether a call ends at this byte. None if its unit lists no calls, as unoptimized ones do not.
    pub fn ends_call(&self, address: u64) -> Option<bool> {
        let unit = self.context.as_ref()?.find_dwarf_and_unit(address).skip_all_loads()?;
        let mut known = self.returns.borrow_mut();
        let returns =
            known.entry(unit.header.offset().0).or_insert_with(|| self.noting_damage(returns_in(unit)));
        (!returns.is_empty()).then(|| returns.binary_search(&address.wrapping_add(1)).is_ok())
    }
}

fn returns_in(unit: UnitRef<Reader>) -> gimli::Result<Vec<u64>> {
    let (mut entries, mut returns) = (unit.entries(), Vec::new());
    while let Some(entry) = entries.next_dfs()? {
        let attribute = match entry.tag() {
            gimli::DW_TAG_call_site => gimli::DW_AT_call_return_pc,
            gimli::DW_TAG_GNU_call_site => gimli::DW_AT_low_pc,
            _ => continue,
        };
        if let Some(value) = entry.attr_value(attribute) {
            returns.extend(unit.attr_address(value)?);
        }
    }
    returns.sort_unstable();
    Ok(returns)
}
