//! The Callgrind format, as Valgrind, Xdebug, pprof and the Python and Ruby profilers write it.

mod body;
mod callees;
mod checks;
mod cost_cache;
mod cost_line;
pub mod detect;
pub mod events;
pub mod grammar;
mod header;
pub mod names;
mod number;
pub mod part;
mod stretch;

use model::{Builder, CallGraph, Error, Loss, Result, Section, Shape};

use self::body::Context;
use self::callees::Callees;
use self::cost_cache::CostCache;
use self::cost_line::CostLine;
use self::events::Events;
use self::grammar::{Header, Statement};
use self::header::{PartHeader, Producer};
use self::names::Names;
use self::part::PartWriter;
use self::stretch::Stretch;
use crate::common::other_text::OtherText;
use crate::common::{Format, Parser};
use crate::input::{Line, Lines};

pub const FORMAT: Format = Format::new::<Callgrind>("callgrind", "Callgrind", detect::detect);

/// Cachegrind's format is a subset of this one, in which a function is its name alone.
pub fn cachegrind_parser() -> Box<dyn Parser> {
    let mut parser = Callgrind { implied_producer: Producer::Cachegrind, ..Callgrind::default() };
    parser.start_run();
    Box::new(parser)
}

#[derive(Default)]
struct Callgrind {
    /// Who wrote a file that has no `creator:` line.
    implied_producer: Producer,
    graph: CallGraph,
    events: Events,
    callees: Callees,
    /// What the headers said of each part of `graph`.
    origins: Vec<header::Origin>,
    has_foreign_parts: bool,
    is_cut: bool,
    other_text: OtherText,
    state: FileState,
}

/// What starts afresh with each file, and with each run appended to one.
#[derive(Default)]
struct FileState {
    header: PartHeader,
    names: Names,
    context: Context,
    cost_line: CostLine,
    /// Opened by the first cost line after a header.
    part: Option<PartWriter>,
    /// Of the open part.
    cost_cache: CostCache,
    stretch: Stretch,
    last_line: u64,
}

impl Parser for Callgrind {
    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        loop {
            let key = self
                .state
                .cost_line
                .is_by_instruction()
                .then(|| self.state.read_cached_lines(lines))
                .flatten();
            let Some(line) = lines.next() else { return Ok(()) };
            match line.text {
                [] => continue,
                text if grammar::is_cost_line(text) => self.read_costs(line, key, out)?,
                _ => self.read_other(line, out)?,
            }
            self.state.last_line = line.number;
        }
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        if let Some(line) = unfinished {
            self.read_unfinished(Line { text: line.text.trim_ascii_start(), ..line }, out)?;
        }
        self.end_run(out);
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Builder) -> Result<()> {
        if self.events.is_empty() {
            return Err(Error::new(
                "This profile ends before its \"events:\" line, so it holds no costs. \
                 Let the program exit, and record again.",
            ));
        }
        self.callees.resolve(&mut self.graph, &out.symbols);
        header::label_parts(&mut self.graph, &self.origins, out);
        let (metrics, derived_events) = self.events.finish(&self.graph, out);
        let default_metric = self.events.default_metric(&metrics);
        header::check_dumps(&self.origins, out);
        self.graph.derived_events = derived_events;
        self.graph.records_lines = true;
        self.graph.records_depth &= !self.has_foreign_parts;
        if !self.is_cut {
            checks::compare_calls_with_total(&self.graph, &metrics, self.has_foreign_parts, out);
        }
        self.other_text.report(out);
        let title = if self.implied_producer == Producer::Cachegrind { "Functions" } else { "Call graph" };
        out.sections
            .push(Section { default_metric, ..Section::new(title, metrics, Shape::CallGraph(self.graph)) });
        Ok(())
    }
}

impl Callgrind {
    fn read_other(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        let line = Line { text: line.text.trim_ascii_start(), ..line };
        match grammar::statement(line.text) {
            Statement::Costs => self.read_costs(line, None, out)?,
            Statement::Specification(specification) => {
                self.read_specification(specification, line.number, out)
            }
            Statement::Header(Header::Summary(totals))
                if self.state.header.producer == Producer::Cachegrind =>
            {
                self.read_header(Header::Totals(totals), line.number, out)?;
            }
            Statement::Header(field) => self.read_header(field, line.number, out)?,
            Statement::Mark | Statement::Comment => {}
            Statement::NewRun => self.end_run(out),
            Statement::Text if self.continue_name(line, out) => {}
            Statement::Text => self.skip_line(line.number, out),
        }
        Ok(())
    }

    /// Before the header and after the closing line, text is what the profile was pasted into.
    fn is_outside_profile(&self) -> bool {
        let FileState { header, context, .. } = &self.state;
        header.is_closed || header.metrics.is_empty() && !context.has_function()
    }

    #[cold]
    fn skip_line(&mut self, line: u64, out: &mut Builder) {
        if self.is_outside_profile() {
            return self.other_text.add(line);
        }
        let message = "A line is not in the profile's format and was skipped, so costs may be missing.";
        out.warn(Loss::Data, Some(line), message);
    }

    /// A last line without a newline is whole in yappi's files, and may end inside a number in Valgrind's.
    fn read_unfinished(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        let statement = grammar::statement(line.text);
        if self.state.header.is_closed
            && !matches!(statement, Statement::Header(_) | Statement::Specification(_))
        {
            self.other_text.add(line.number);
            return Ok(());
        }
        let FileState { header, cost_line, last_line, .. } = &mut self.state;
        *last_line = line.number;
        let is_whole = match (statement, header.producer == Producer::Cachegrind) {
            (Statement::Header(Header::Totals(totals)), false)
            | (Statement::Header(Header::Summary(totals)), true) => {
                let part = self.state.part.as_mut();
                !totals.is_empty()
                    && part.is_none_or(|part| checks::first_mismatch(totals, &part.totals()).is_none())
            }
            (Statement::Header(Header::Summary(_)) | Statement::Mark | Statement::Comment, _) => true,
            (Statement::Header(_), _) => !header.lacks_end(),
            (Statement::Specification(_), _) => false,
            _ if header.lacks_end() || header.producer == Producer::Xdebug => false,
            _ => cost_line.clone().read(line.text).is_some(),
        };
        if is_whole {
            return self.read_other(line, out);
        }
        self.state.header.ends_mid_line = true;
        Ok(())
    }

    fn end_part(&mut self, out: &mut Builder) {
        let FileState { header, context, part, cost_cache, last_line, .. } = &mut self.state;
        *cost_cache = CostCache::default();
        let is_call_open = context.leave_part();
        if let Some(cause) = header.why_cut(is_call_open) {
            self.is_cut = true;
            let message = format!("The profile is cut off: {cause}. Its costs are incomplete.");
            out.warn(Loss::End, Some(*last_line), &message);
        }
        let summary = header.summary.take();
        let (origin, totals) = header.leave_part();
        let Some(mut part) = part.take() else { return };
        if let Some((line, totals)) = totals
            && let Some((column, stated, sum)) = checks::first_mismatch(&totals, &part.totals())
        {
            let event = self.events.name(header.metrics[column]);
            let key = header.totals_key();
            let message = format!(
                "The \"{key}:\" line gives {stated} {event}, but the cost lines add up to {sum}. The sum is shown."
            );
            out.warn(Loss::Data, Some(line), &message);
        }
        if let (Producer::Xdebug, Some((line, summary))) = (header.producer, summary)
            && self.events.name(header.metrics[0]) == "Time"
        {
            checks::compare_time_with_summary(part.totals()[0], &summary, line, out);
        }
        let part = part.finish(out);
        self.graph.records_depth |= part.entries.iter().any(|entry| entry.is_nested);
        // A sampler knows no calls, so gperftools and stackprof write each edge's cost as its count too.
        let has_samples_as_calls =
            header.producer != Producer::Callgrind && part.edge_calls == part.edge_costs;
        self.graph.counts_calls |= !has_samples_as_calls && part.edge_calls.iter().any(|&calls| calls != 0);
        self.has_foreign_parts |= header.producer != Producer::Callgrind;
        self.graph.parts.push(part);
        self.origins.push(origin);
    }

    fn end_run(&mut self, out: &mut Builder) {
        self.end_part(out);
        self.start_run();
    }

    fn start_run(&mut self) {
        self.state = FileState::default();
        self.state.header.producer = self.implied_producer;
    }
}
