//! Sampled memory accesses, from `perf mem report -D` or from `perf script` with `data_src`.

mod data_source;
mod dump;
mod script;

use model::{Access, Builder, Count, Error, Frame, FrameId, Loss, Result, StringId, Symbols};

use self::data_source::DataSource;
use crate::common::access_log::{AccessLog, Entry};
use crate::common::sections::saturate;
use crate::common::{Format, Layout, Match, Parser};
use crate::input::{Line, Lines};
use crate::perf_script::frame::{FrameText, source_line};
use crate::perf_script::header::Header;

pub const FORMAT: Format = Format::new::<PerfMem>("perf-mem", "perf mem", detect).with(Layout::Indented);

fn detect(head: &[u8]) -> Match {
    let is_ours = |line| dump::is_header(line) || dump::row(line).is_some() || script::split(line).is_some();
    Match::certain_if(Lines::new(head).any(|line| is_ours(line.text.trim_ascii_start())))
}

#[derive(Default)]
struct PerfMem {
    log: AccessLog,
    /// The sample that more lines may add to.
    open: Option<Entry>,
    /// Its frames, leaf first.
    frames: Vec<FrameId>,
    has_weights: bool,
    /// The frames below a line that was skipped belong to it.
    is_skipping: bool,
}

impl PerfMem {
    /// Whether the line was understood.
    fn take(&mut self, line: Line, out: &mut Builder) -> bool {
        let text = line.text.trim_ascii_start();
        if let Some(row) = dump::row(text) {
            self.start(&row.sample, row.code, out);
            self.frames.push(out.symbols.add_named_frame(row.symbol, row.module));
            self.close();
        } else if let Some(sample) = script::sample(line.text) {
            if sample.address.is_none() {
                let message = "A sample has no data address. Print it with `perf script -F +addr`.";
                out.warn(Loss::Data, Some(line.number), message);
            }
            self.start(&sample, 0, out);
            sample.frame.into_iter().for_each(|frame| self.add_frame(frame, &mut out.symbols));
        } else if text.is_empty() || text.starts_with(b"#") {
            self.close();
        } else if let Some(header) = Header::timed(line.text) {
            self.close();
            self.is_skipping = true;
            return header.is_record();
        } else if !self.continue_sample(line.text, &mut out.symbols) {
            let is_part_of_skipped = self.is_skipping && FrameText::of_line(line.text).is_some();
            self.close();
            self.is_skipping = true;
            return is_part_of_skipped;
        }
        true
    }

    fn start(&mut self, sample: &script::Sample, code: u64, out: &mut Builder) {
        self.close();
        let script::Sample { header, address, source, weight, physical, .. } = *sample;
        let mut access = Access { address: address.unwrap_or(0), physical, code, ..Access::default() };
        let [pid, tid, name] = [header.pid, header.tid, header.comm].map(|text| out.symbols.add_string(text));
        // All processes share the kernel's half of the addresses.
        (access.pid, access.space) = (pid, if access.address >> 63 == 0 { pid.0 } else { 0 });
        let mut counts = DataSource(source).classify(&mut access);
        counts[Count::Weight] = saturate(weight.unwrap_or(0).into(), None, out);
        self.has_weights |= weight.is_some();
        let thread = (tid != StringId::EMPTY).then(|| self.log.threads.add(pid, tid));
        thread.into_iter().for_each(|thread| self.log.threads.name(thread, name));
        self.open = Some(Entry { access, counts, thread, time: header.time, ..Entry::default() });
    }

    fn continue_sample(&mut self, line: &[u8], symbols: &mut Symbols) -> bool {
        let Some(open) = &mut self.open else { return false };
        if let Some(physical) = script::lone_physical(line) {
            open.access.physical = physical;
        } else if let Some(frame) = FrameText::of_line(line).filter(|_| script::split(line).is_none()) {
            self.add_frame(frame, symbols);
        } else {
            // `-F +srcline` comes between the frame and the physical address.
            let gap = memchr::memmem::rfind(line, b"  ").unwrap_or(0);
            let physical = script::lone_physical(&line[gap..]).filter(|_| gap > 0);
            let place = source_line(if physical.is_some() { line[..gap].trim_ascii_end() } else { line });
            let (Some((file, line)), Some(frame)) = (place, self.frames.last_mut()) else { return false };
            let (function, file) = (symbols.frame(*frame).function, symbols.add_string(file));
            *frame = symbols.add_frame(Frame { function, file, line });
            open.access.physical = physical.unwrap_or(open.access.physical);
        }
        true
    }

    fn add_frame(&mut self, frame: FrameText, symbols: &mut Symbols) {
        if let Some(open) = self.open.as_mut().filter(|_| self.frames.is_empty()) {
            open.access.code = frame.address;
        }
        self.frames.push(frame.add(symbols));
    }

    fn close(&mut self) {
        self.is_skipping = false;
        if let Some(entry) = self.open.take() {
            let stack = self.log.stacks.add(self.frames.drain(..).rev());
            self.log.push(Entry { stack, ..entry });
        }
    }
}

impl Parser for PerfMem {
    fn read_line(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        if !self.take(line, out) {
            out.warn(Loss::Data, Some(line.number), "A line is no memory sample and was skipped.");
        }
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        if let Some(line) = unfinished {
            // A sample that was cut before its symbol would read as one with other fields.
            let has_symbols = self.open.is_some() && !self.frames.is_empty();
            let is_cut = has_symbols && script::sample(line.text).is_some_and(|it| it.frame.is_none());
            if is_cut || !self.take(line, out) {
                let message = "The file ends in the middle of a sample, which was left out.";
                out.warn(Loss::End, Some(line.number), message);
            }
        }
        self.close();
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        let Self { log, has_weights, .. } = *self;
        if log.is_empty() {
            return Err(Error::new("This file has no memory samples. Record some with `perf mem record`."));
        }
        let has_peers = log.has(Count::Peer);
        let is_offered =
            |count: Count| if count == Count::Weight { has_weights } else { has_peers || !count.is_peer() };
        log.finish(None, &is_offered, out);
        Ok(())
    }
}
