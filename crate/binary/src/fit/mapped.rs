//! Checks a program against a profile whose addresses do not depend on where it was loaded, as pprof's mappings give them.

use model::{Mapping, Symbols};

use super::Misfit;
use super::callers::{Caller, Checker};
use crate::Certainty;
use crate::program::Program;

pub struct Fit {
    /// What the profile's addresses exceed the program's by, in wrapping arithmetic.
    pub base: u64,
    /// Some profilers give where a call returns to, and others the byte before.
    pub has_returns: bool,
}

impl Fit {
    pub fn base_of(&self, caller: &Caller) -> u64 {
        self.base.wrapping_add(u64::from(self.has_returns && caller.calls))
    }
}

pub fn fit(
    program: &Program,
    callers: &[Caller],
    (mapping, symbols): (&Mapping, &Symbols),
    is_namesake: bool,
) -> Result<(Fit, Certainty), Misfit> {
    let build_id = symbols.text(mapping.build_id);
    // Go also has ids of its own, which are no hexadecimal.
    let is_comparable = !build_id.is_empty() && build_id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_same = program.build_id().filter(|_| is_comparable).map(|id| id.eq_ignore_ascii_case(build_id));
    if is_same == Some(false) {
        return Err(Misfit::OtherBuild);
    }
    let bases = if mapping.has_virtual_addresses { vec![0] } else { program.file_bases() };
    // A stripped library still names what it exports, and says nothing of the other addresses.
    let is_known = |caller: &&Caller| {
        let address = caller.address.wrapping_sub(bases[0]);
        !program.is_stripped() || program.symbols().at(address).is_some()
    };
    let (named, nameless): (Vec<_>, Vec<_>) =
        callers.iter().filter(|it| it.name.is_none()).partition(is_known);
    if program.is_stripped() && named.is_empty() {
        return Err(Misfit::Stripped);
    }
    let tried: Vec<_> = bases.iter().flat_map(|base| [*base, base.wrapping_add(1)]).collect();
    let calling: Vec<_> = callers.iter().filter(is_known).filter(|caller| caller.calls).cloned().collect();
    let (fit, certainty) =
        match Checker::new(program).choose(&tried, &calling, is_namesake || is_same.is_some()) {
            Ok((found, certainty)) => {
                let has_returns = !bases.contains(&found);
                let certainty = if is_same.is_some() { Certainty::Checked } else { certainty };
                (Fit { base: found.wrapping_sub(has_returns.into()), has_returns }, certainty)
            }
            // The byte before a return address is in the call, and so is the byte before a call's last.
            Err(_) if let (Some(true), &[base]) = (is_same, &bases[..]) => {
                (Fit { base, has_returns: true }, Certainty::Checked)
            }
            Err(misfit) => return Err(misfit),
        };
    Ok((fit, if nameless.is_empty() { certainty } else { Certainty::Partial }))
}
