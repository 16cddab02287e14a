//! Checks a program against what Callgrind saw of it. Its addresses are those of the file.

use super::{Misfit, tolerance};
use crate::Certainty;
use crate::decode::Flow;
use crate::program::Program;

const LOCK_PREFIX: u8 = 0xf0;

#[derive(Default)]
pub struct Executed {
    /// Every instruction that has a cost, in order. Empty without `--dump-instr=yes`.
    pub instructions: Vec<u64>,
    /// Where each function without a name was entered.
    pub entries: Vec<u64>,
    /// Each function that has a name, with its lowest address.
    pub named: Vec<(String, u64)>,
}

impl Executed {
    pub fn check(&self, program: &Program, is_namesake: bool) -> Result<Certainty, Misfit> {
        let has_code = program.machine().is_some() && !self.instructions.is_empty();
        let (fits, evidence) = match has_code {
            true => (self.fits_code(program), self.instructions.len() / 4),
            false if program.is_stripped() => return Err(Misfit::Stripped),
            false => (self.fits_symbols(program), self.entries.len() + self.named.len()),
        };
        match (fits, evidence >= if is_namesake { 1 } else { 5 }) {
            (false, _) => Err(Misfit::OtherBuild),
            (true, false) => Err(Misfit::TooFewAddresses),
            (true, true) if has_code || !self.entries.is_empty() => Ok(Certainty::Checked),
            (true, true) => Ok(Certainty::Rough),
        }
    }

    /// No instruction that ran overlaps the next, and one that goes nowhere else is followed by the next.
    fn fits_code(&self, program: &Program) -> bool {
        let mut breaks = 0;
        for (at, &address) in self.instructions.iter().enumerate() {
            let Some(decoded) = program.decode(address) else { return false };
            let Some(&next) = self.instructions.get(at + 1) else { break };
            // With one thread, glibc jumps past the prefix.
            let is_locked = program.code_at(address).is_some_and(|code| code[0] == LOCK_PREFIX);
            if next < decoded.end() && !is_locked {
                return false;
            }
            breaks += usize::from(decoded.flow == Flow::Next && next > decoded.end());
        }
        // Collection can be switched on and off in the middle of a function.
        breaks <= 2 + self.instructions.len() / 200
    }

    fn fits_symbols(&self, program: &Program) -> bool {
        let symbols = program.symbols();
        let is_start = |&&entry: &&u64| symbols.at(entry).is_some_and(|symbol| symbol.range.start == entry);
        let is_right = |(name, at): &&(String, u64)| symbols.at(*at).is_some_and(|it| it.answers_to(name));
        let right = self.entries.iter().filter(is_start).count() + self.named.iter().filter(is_right).count();
        let all = self.entries.len() + self.named.len();
        all - right <= tolerance(all)
    }
}
