//! The leak records of Valgrind's Memcheck, from its log or its XML.

mod grammar;
mod log;
mod process;
mod processes;
mod search;
mod xml;

use model::{Builder, Result};

use crate::common::text::contains;
use crate::common::{Format, Match, Parser};
use crate::input::Line;
use processes::Processes;

pub const FORMAT: Format = Format::new::<Reader>("memcheck", "Memcheck", detect);

fn detect(head: &[u8]) -> Match {
    let marks = [
        "Memcheck, a memory error detector",
        "<protocoltool>memcheck<",
        " in loss record ",
        " in new loss record ",
        " blocks are definitely lost",
        "LEAK SUMMARY:",
        "   definitely lost: ",
        "== All heap blocks were freed",
    ];
    Match::certain_if(marks.iter().any(|mark| contains(head, mark.as_bytes())))
}

#[derive(Default)]
struct Reader {
    processes: Processes,
    log: log::Log,
    xml: Option<xml::Xml>,
}

impl Parser for Reader {
    fn read_line(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        let has = |mark: &str| contains(line.text, mark.as_bytes());
        // A paste may begin at any error.
        let is_excerpt = || has("<unique>0x") || has("<kind>Leak_") || has("<text>") && has(" loss record ");
        if has("<valgrindoutput>") || self.xml.is_none() && is_excerpt() {
            self.xml = Some(xml::Xml::default());
        }
        match &mut self.xml {
            Some(xml) => xml.read(line, &mut self.processes, out),
            None => self.log.read(line, &mut self.processes, out),
        }
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        // A paste often lacks its last newline. Of a line that was cut, the grammar takes no figure.
        unfinished.into_iter().try_for_each(|line| self.read_line(line, out))?;
        std::mem::take(&mut self.log).end(&mut self.processes, out);
        self.xml = None;
        self.processes.end_file(out);
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        self.processes.add_sections(out)
    }
}
