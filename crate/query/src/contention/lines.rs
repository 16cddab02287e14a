//! Which accesses touch the same memory.

use std::cmp::Reverse;

use model::{Error, Result, StringId};
use rustc_hash::FxHashMap;

use super::accesses::Accesses;
use crate::numbers::Keyed;

pub struct Line {
    /// As its first access in the file gives them.
    pub address: u64,
    pub physical: u64,
    pub pid: StringId,
    /// Counts the lines that have this address from 1, and is 0 if there is no other.
    pub namesake: u32,
    /// Those that the scope keeps.
    pub samples: Vec<u32>,
}

impl Line {
    /// Names it in links: `0x404080`, or `0x404080:2` for the second line at that address.
    pub fn id(&self) -> String {
        match self.namesake {
            0 => format!("{:#x}", self.address),
            number => format!("{:#x}:{number}", self.address),
        }
    }
}

/// All of the file's lines in order of first appearance, so that no filter changes their names.
pub struct Lines {
    pub list: Vec<Line>,
    /// For each sample; `None` if it has no address.
    pub of_sample: Vec<Option<u32>>,
}

impl Lines {
    pub fn new(accesses: &Accesses) -> Self {
        const PHYSICAL: u32 = u32::MAX;
        let start = |address| accesses.line_start(address);
        // perf does not find the physical address of every sample. The others of the line then tell it.
        let mut mapped = FxHashMap::default();
        for access in accesses.all.iter().filter(|access| access.physical != 0) {
            mapped.entry((access.space, start(access.address))).or_insert(start(access.physical));
        }
        let mut lines = Keyed::new();
        let of_sample = accesses.all.iter().map(|access| {
            let (address, pid) = (start(access.address), access.pid);
            let physical = match access.physical {
                _ if access.address == 0 => return None,
                0 => mapped.get(&(access.space, address)).copied(),
                physical => Some(start(physical)),
            };
            let place = physical.map_or((access.space, address), |at| (PHYSICAL, at));
            let physical = physical.unwrap_or(0);
            let new = || Line { address, physical, pid, namesake: 0, samples: Vec::new() };
            Some(lines.index(place, new) as u32)
        });
        let of_sample: Vec<_> = of_sample.collect();
        let mut list = lines.values;
        let mut seen = FxHashMap::<u64, u32>::default();
        for line in &mut list {
            line.namesake = *seen.entry(line.address).and_modify(|count| *count += 1).or_insert(1);
        }
        list.iter_mut().filter(|line| seen[&line.address] == 1).for_each(|line| line.namesake = 0);
        for sample in accesses.kept() {
            if let Some(line) = of_sample[sample] {
                list[line as usize].samples.push(sample as u32);
            }
        }
        Self { list, of_sample }
    }

    /// Larger is worse.
    fn rank(&self, line: usize, accesses: &Accesses) -> (i64, i64, i64, Reverse<(u64, usize)>) {
        let (counts, address) = (accesses.sum(&self.list[line].samples).counts, self.list[line].address);
        (counts[accesses.ranked], counts.transfers(), counts.accesses(), Reverse((address, line)))
    }

    /// The line with that id, or the worst that contains that address; without either, the worst of all.
    /// `None` if the scope keeps nothing of it.
    pub fn find(&self, id: Option<&str>, accesses: &Accesses) -> Result<Option<&Line>> {
        let mut is_meant = vec![id.is_none(); self.list.len()];
        if let Some(id) = id {
            let (address, namesake) = read_id(id).ok_or_else(|| {
                Error::new(format!("\"{id}\" is no cache line: give an address such as 0x404080."))
            })?;
            let start = accesses.line_start(address);
            for (access, line) in accesses.all.iter().zip(&self.of_sample) {
                if let Some(line) = line.filter(|_| accesses.line_start(access.address) == start) {
                    let Line { address, namesake: number, .. } = self.list[line as usize];
                    is_meant[line as usize] = namesake.is_none_or(|n| address == start && n == number.max(1));
                }
            }
            if !is_meant.contains(&true) {
                return Err(Error::new(format!("This profile has no access to the cache line {id}.")));
            }
        }
        let lines =
            (0..self.list.len()).filter(|&line| is_meant[line] && !self.list[line].samples.is_empty());
        Ok(lines.max_by_key(|&line| self.rank(line, accesses)).map(|line| &self.list[line]))
    }
}

fn read_id(id: &str) -> Option<(u64, Option<u32>)> {
    let (address, namesake) = match id.split_once(':') {
        Some((address, namesake)) => (address, Some(namesake.parse().ok()?)),
        None => (id, None),
    };
    Some((u64::from_str_radix(address.trim_start_matches("0x"), 16).ok()?, namesake))
}
