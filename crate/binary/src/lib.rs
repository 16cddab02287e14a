//! Gives a profile the names, source lines and instructions of its executables.
//!
//! A binary is used only where the profile's addresses fit it, since a wrong name is worse than none.

mod code;
mod debug_info;
mod decode;
mod elf;
mod fit;
mod graph;
mod program;
mod stacks;
mod symbols;

use model::{Detail, Document, Shape, StringId, Warning};
use query::{base_name, printable};

pub use elf::{Binary, build_id_in};
use fit::Misfit;
use program::{Program, programs};

const BY_ADDRESS: &str =
    "By address, as the profile has no build id. A build with a small edit can fit too, with other lines.";

/// What cannot be used becomes a warning.
pub fn add_binaries(document: &mut Document, binaries: &[Binary]) {
    document.cache = Default::default();
    let programs = programs(binaries);
    let mut outcomes =
        Outcomes { programs: &programs, tried: Vec::new(), hides_jumps: false, messages: Vec::new() };
    for section in &mut document.sections {
        match &mut section.shape {
            Shape::CallGraph(graph) => {
                graph::name(graph, &mut document.symbols, &mut document.code, &mut outcomes)
            }
            _ => {
                let named = stacks::name(section, &mut document.symbols, &mut outcomes);
                outcomes.messages.extend(named.err().map(|error| error.message));
            }
        }
    }
    outcomes.report(document);
}

/// What became of each program that was tried on a module.
struct Outcomes<'p, 'a> {
    programs: &'p [Program<'a>],
    tried: Vec<(usize, StringId, Result<Certainty, Misfit>)>,
    /// A function may have the cost of another that it jumps to.
    hides_jumps: bool,
    messages: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    Checked,
    /// There was neither code nor a list of calls to check against.
    Rough,
    /// It is stripped, and some addresses are in functions that it does not export.
    Partial,
}

impl<'p, 'a> Outcomes<'p, 'a> {
    /// For each program, whether it is named like none of these modules.
    fn strangers(&self, paths: &[String]) -> Vec<bool> {
        self.programs.iter().map(|it| !paths.iter().any(|path| it.is_named_like(path))).collect()
    }

    /// The first program that fits a module, of those with its name and then of the strangers.
    fn find<T>(
        &mut self,
        (module, path): (StringId, &str),
        strangers: &[bool],
        fit: impl Fn(&Program, bool) -> Result<(T, Certainty), Misfit>,
    ) -> Option<(&'p Program<'a>, T)> {
        let programs = || self.programs.iter().enumerate();
        let namesakes = programs().filter(|(_, it)| it.is_named_like(path)).map(|it| (it, true));
        let others = programs().filter(|&(index, _)| strangers[index]);
        let mut misfits = Vec::new();
        for ((index, program), is_namesake) in namesakes.chain(others.map(|it| (it, false))) {
            if self
                .programs
                .iter()
                .any(|it| it.is_stripped() && it.is_named_like(path) && program.is_other_build_than(it))
            {
                misfits.extend(is_namesake.then_some((index, module, Err(Misfit::OtherBuild))));
                continue;
            }
            match fit(program, is_namesake) {
                Ok((found, certainty)) => {
                    self.tried.push((index, module, Ok(certainty)));
                    return Some((program, found));
                }
                Err(misfit) if is_namesake => misfits.push((index, module, Err(misfit))),
                Err(_) => {}
            }
        }
        self.tried.extend(misfits);
        None
    }

    fn report(&self, document: &mut Document) {
        let mut messages = self.messages.clone();
        for &(index, module, outcome) in &self.tried {
            let (program, module) = (&self.programs[index], document.symbols.text(module));
            let (name, module) = (program.name(), base_name(module));
            for used in program.file_names().filter(|_| outcome.is_ok()) {
                let detail = ("Binary".to_owned(), Detail::Text(used.to_owned()));
                document.details.extend((!document.details.contains(&detail)).then_some(detail));
            }
            let detail = ("Matched".to_owned(), Detail::Text(BY_ADDRESS.to_owned()));
            let is_guess = outcome.is_ok() && document.format != "pprof" && program.file_names().count() == 1;
            document.details.extend((is_guess && !document.details.contains(&detail)).then_some(detail));
            messages.push(match outcome {
                Ok(_) if program.is_damaged() => {
                    format!("The debug information of {name} is damaged, so some lines are missing.")
                }
                Ok(Certainty::Checked) => continue,
                Ok(Certainty::Rough) => format!(
                    "{name} holds no code, so it could only roughly be checked against this profile. \
                     To be sure of its names, also add the stripped {module}."
                ),
                Ok(Certainty::Partial) => format!(
                    "{name} is stripped, so it names only the functions that it exports. \
                     Add the unstripped build, or its debug file."
                ),
                Err(Misfit::OtherBuild) => format!(
                    "{name} does not fit the addresses in this profile, so it gives no names. \
                     Add the very build of {module} that was recorded."
                ),
                Err(Misfit::TooFewAddresses) => format!(
                    "This profile has too few addresses in {module} to tell whether {name} fits, so it gives no names."
                ),
                Err(Misfit::Stripped) => format!(
                    "{name} is stripped, so it gives no names. Add the unstripped build, or its debug file."
                ),
            });
        }
        if self.tried.is_empty() {
            let names: Vec<_> = self.programs.iter().map(Program::name).collect();
            let names = names.join(" or ");
            messages.push(format!("No code in this profile that lacks names or lines fits {names}."));
        }
        if self.hides_jumps {
            let cause = "In a stripped program, Callgrind counts a function that is called by a jump as its caller's own code.";
            messages.push(format!("{cause} Record with --dump-instr=yes to tell them apart."));
        }
        for message in messages {
            let warning = Warning { message: printable(&message).into_owned(), line: None, lost_data: false };
            if !document.warnings.contains(&warning) {
                document.warnings.push(warning);
            }
        }
    }
}
