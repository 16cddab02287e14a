//! Checks a program against a profile whose addresses are places in its file, as pprof's mappings give them.

use super::Misfit;
use super::callers::{Caller, Checker};
use crate::Certainty;
use crate::program::Program;

pub struct Fit {
    /// What a place in the file exceeds its address by, in wrapping arithmetic.
    base: u64,
    /// Some profilers give where a call returns to, and others the byte before.
    has_returns: bool,
}

impl Fit {
    pub fn base_of(&self, caller: &Caller) -> u64 {
        self.base.wrapping_add(u64::from(self.has_returns && caller.calls))
    }
}

pub fn fit(
    program: &Program,
    callers: &[Caller],
    build_id: &str,
    is_namesake: bool,
) -> Result<(Fit, Certainty), Misfit> {
    if program.is_stripped() {
        return Err(Misfit::Stripped);
    }
    // Go also has ids of its own, which are no hexadecimal.
    let is_comparable = !build_id.is_empty() && build_id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_same = program.build_id().filter(|_| is_comparable).map(|id| id.eq_ignore_ascii_case(build_id));
    if is_same == Some(false) {
        return Err(Misfit::OtherBuild);
    }
    let bases = program.file_bases();
    let tried: Vec<_> = bases.iter().flat_map(|base| [*base, base.wrapping_add(1)]).collect();
    let calling: Vec<_> = callers.iter().filter(|caller| caller.calls).cloned().collect();
    match Checker::new(program).choose(&tried, &calling, is_namesake || is_same.is_some()) {
        Ok((found, certainty)) => {
            let has_returns = !bases.contains(&found);
            let certainty = if is_same.is_some() { Certainty::Checked } else { certainty };
            Ok((Fit { base: found.wrapping_sub(has_returns.into()), has_returns }, certainty))
        }
        // The byte before a return address is in the call, and so is the byte before a call's last.
        Err(_) if let (Some(true), &[base]) = (is_same, &bases[..]) => {
            Ok((Fit { base, has_returns: true }, Certainty::Checked))
        }
        Err(misfit) => Err(misfit),
    }
}
