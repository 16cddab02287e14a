//! The processes of the files that are opened together. Each that searched for leaks becomes a section.

use model::{Builder, Error, Result, Section, Shape};
use rustc_hash::FxHashMap;

use super::process::Process;

#[derive(Default)]
pub struct Processes {
    all: Vec<Process>,
    /// The places of this file's processes, by their ids.
    open: FxHashMap<u64, usize>,
    /// How many are of earlier files.
    closed: usize,
}

impl Processes {
    pub fn has(&self, id: u64) -> bool {
        self.open.contains_key(&id)
    }

    pub fn of(&mut self, id: u64) -> &mut Process {
        let place = *self.open.entry(id).or_insert(self.all.len());
        self.all.extend((place == self.all.len()).then(|| Process {
            id,
            file: self.closed,
            ..Process::default()
        }));
        &mut self.all[place]
    }

    /// Another process takes over the id: every container's first process has 1.
    pub fn replace(&mut self, id: u64) -> &mut Process {
        self.open.remove(&id);
        self.of(id)
    }

    pub fn end_file(&mut self, out: &mut Builder) {
        self.open.clear();
        let first = std::mem::replace(&mut self.closed, self.all.len());
        self.all[first..].iter().for_each(|process| process.warn(out));
    }

    /// If there are sections already, they are of the heap profile that the log was added to.
    pub fn add_sections(mut self, out: &mut Builder) -> Result<()> {
        self.all.retain(Process::has_search);
        if self.all.is_empty() {
            return Err(Error::new(
                "This Memcheck output has no search for leaks, and proflens reads no other errors. Let the program \
                 exit under `valgrind --leak-check=full`, and open all that it prints.",
            ));
        }
        let heaps = out.sections.len();
        let mut uses = FxHashMap::<u64, usize>::default();
        self.all.iter().for_each(|process| *uses.entry(process.id).or_default() += 1);
        for (process, number) in self.all.iter().zip(1..) {
            let title = match self.all.len() {
                1 => "Leaks".to_owned(),
                _ if process.id > 0 && uses[&process.id] == 1 => format!("Leaks of process {}", process.id),
                count => format!("Leaks, process {number} of {count}"),
            };
            let (mut section, index) = (process.section(title, out), out.sections.len() as u32);
            let command = process.command.clone().filter(|command| !command.is_empty());
            for other in &mut out.sections[..heaps] {
                let is_same = other
                    .command
                    .as_deref()
                    .zip(command.as_deref())
                    .is_none_or(|(a, b)| program(a) == program(b));
                if let (Shape::Snapshots(heap), true) = (&mut other.shape, is_same) {
                    // A later log replaces an earlier one. Within a log, the first process is the parent.
                    let file_of = |section: u32| self.all[section as usize - heaps].file;
                    heap.leak_check =
                        heap.leak_check.filter(|&it| file_of(it) == process.file).or(Some(index));
                }
            }
            if heaps == 0 {
                out.command = out.command.take().or(command.clone());
                (section.command, section.process) = (command, Some(process.id).filter(|&id| id > 0));
            }
            out.sections.push(section);
        }
        let is_checked =
            |section: &Section| matches!(&section.shape, Shape::Snapshots(heap) if heap.leak_check.is_some());
        if heaps > 0 && !out.sections.iter().any(is_checked) {
            out.warn(
                model::Loss::None,
                None,
                "Memcheck's output is not of this heap's program, so the findings do not use it.",
            );
        }
        Ok(())
    }
}

fn program(command: &str) -> Option<&str> {
    command.split(' ').next()?.rsplit('/').next()
}
