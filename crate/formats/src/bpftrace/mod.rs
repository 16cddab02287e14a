//! The maps that bpftrace prints: numbers, `stats()`, histograms and stack keys, amid any other text.

mod detect;
mod frames;
mod maps;
mod syntax;

use model::{Bucket, Builder, Error, Loss, Result};

use self::frames::Frames;
use self::maps::{Entry, Maps};
use self::syntax::Row;
use crate::common::other_text::OtherText;
use crate::common::sections::saturate;
use crate::common::text::{contains, words};
use crate::common::{Format, Layout, Parser, terminal};
use crate::input::Line;

pub const FORMAT: Format =
    Format::new::<Bpftrace>("bpftrace", "bpftrace", detect::detect).with(Layout::FreeForm);

const LOST: &str = "bpftrace lost events, so what it printed may be incomplete.";
const MAP_FULL: &str = "A map was full, so some keys are missing. Raise max_map_keys and record again.";
const NO_NUMBER: &str = "An entry's value is not a number, stats() or a histogram, and was skipped.";
const NO_PEAK: &str = "A histogram lacks the row with its longest bar, so its counts are too low.";
const NO_START: &str = "The start of an entry is missing, so its value was skipped.";

/// What the entry being read waits for.
#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    BetweenEntries,
    /// Frames, or the `]:` after them.
    InStack,
    /// The keys broke off where no stack starts: they are wrapped, or part of a script.
    InKeys,
    /// Rows, if there are more.
    BelowColon,
}

#[derive(Default)]
struct Bpftrace {
    maps: Maps,
    state: State,
    first_line: u64,
    map: Vec<u8>,
    keys: Option<Vec<u8>>,
    frames: Frames,
    rows: Vec<Row>,
    other_text: OtherText,
    first_broken_line: Option<u64>,
    /// Where the shell said so, if no entry came after that.
    killed_at: Option<u64>,
}

impl Bpftrace {
    fn start_entry(&mut self, map: &[u8], rest: &[u8], line: u64, out: &mut Builder) {
        self.end_entry(out);
        (self.map, self.first_line, self.killed_at) = (map.to_vec(), line, None);
        self.keys = (rest[0] == b'[').then(Vec::new);
        let text = &rest[1..];
        match (&self.keys, syntax::split_keys(text)) {
            (None, _) => self.take_value(text, line, out),
            (_, Some((keys, value))) => {
                self.push_keys(keys);
                self.take_value(value, line, out);
            }
            (_, None) => {
                self.push_keys(text);
                self.state = if syntax::ends_before_stack(text) { State::InStack } else { State::InKeys };
            }
        }
    }

    fn push_keys(&mut self, text: &[u8]) {
        // The space after a comma at the end of a line is lost.
        self.keys.get_or_insert_default().extend(text.iter().chain(b" "));
    }

    /// Says whether the line belongs to the entry.
    fn continue_entry(&mut self, line: Line, text: &[u8], out: &mut Builder) -> bool {
        let follows_stack = syntax::follows_stack(text);
        match self.state {
            State::BetweenEntries => return false,
            State::BelowColon => return self.continue_value(Line { text, ..line }, out),
            State::InStack | State::InKeys => {}
        }
        match syntax::split_keys(text).filter(|(_, value)| follows_stack || syntax::values(value).is_some()) {
            Some((keys, value)) => {
                self.push_keys(keys);
                self.take_value(value, line.number, out);
            }
            None if self.state == State::InKeys || syntax::is_start_notice(text) => return false,
            None if follows_stack => {
                self.frames.end_frame(&mut out.symbols);
                self.push_keys(text);
            }
            None => self.frames.push(line, out),
        }
        true
    }

    fn continue_value(&mut self, line: Line, out: &mut Builder) -> bool {
        match syntax::row(line.text) {
            Some(row) if self.rows.last().is_none_or(|last| last.low < row.low) => self.rows.push(row),
            None if self.rows.is_empty() && syntax::values(line.text).is_some() => {
                self.take_value(line.text, line.number, out);
            }
            _ => return syntax::is_rest_of_bar(line.text),
        }
        true
    }

    fn take_value(&mut self, text: &[u8], line: u64, out: &mut Builder) {
        match syntax::values(text).as_deref() {
            Some([]) => self.state = State::BelowColon,
            Some(values) => {
                let values: Vec<_> = values.iter().map(|&value| saturate(value, Some(line), out)).collect();
                self.add_entry(&values, Vec::new(), out);
            }
            None => self.drop_entry(NO_NUMBER, line, out),
        }
    }

    fn add_entry(&mut self, values: &[i64], buckets: Vec<Bucket>, out: &mut Builder) {
        let frames = self.frames.end_frame(&mut out.symbols);
        self.maps.push(Entry { map: &self.map, keys: self.keys.as_deref(), frames, values, buckets }, out);
        self.forget_entry();
    }

    fn drop_entry(&mut self, message: &str, line: u64, out: &mut Builder) {
        out.warn(Loss::Data, Some(line), message);
        self.first_broken_line.get_or_insert(line);
        self.forget_entry();
    }

    fn forget_entry(&mut self) {
        self.state = State::BetweenEntries;
        self.frames.clear();
    }

    fn end_entry(&mut self, out: &mut Builder) {
        let line = self.first_line;
        let is_script = self.keys.as_ref().is_some_and(|keys| contains(keys, b"]") && !keys.ends_with(b"] "));
        match self.state {
            State::BetweenEntries => {}
            State::BelowColon if !self.rows.is_empty() => {
                if self.rows.iter().all(|row| row.is_outdone) && self.rows.iter().any(|row| row.count > 0) {
                    out.warn(Loss::Data, Some(line), NO_PEAK);
                }
                let fit = |edge: Option<i128>| i64::try_from(edge?).ok();
                let bucket = |row: Row| Bucket {
                    low: fit(row.low),
                    high: fit(row.high),
                    count: saturate(row.count, Some(line), out),
                };
                let buckets: Vec<_> = self.rows.drain(..).map(bucket).collect();
                let total = out.total(&buckets.iter().map(|bucket| bucket.count).collect::<Vec<_>>());
                self.add_entry(&[total], buckets, out);
            }
            State::InKeys if is_script => {
                self.other_text.add(line);
                self.forget_entry();
            }
            _ => self.drop_entry("An entry has no value and was skipped.", line, out),
        }
    }

    fn take_outside_entry(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        let Line { text, number } = line;
        self.end_entry(out);
        if let Some(row) = syntax::row(text).filter(|row| row.has_bar) {
            let message = "A histogram has no map's name above it, so rows before these may be missing.";
            out.warn(Loss::Data, Some(number), message);
            self.start_entry(b"@", b":", number, out);
            self.rows.push(row);
            return Ok(());
        }
        if syntax::is_json(text) {
            return Err(Error::at(number, "this is bpftrace's JSON output. Record again without `-f json`."));
        }
        if syntax::follows_stack(text) && syntax::split_keys(text).is_some() {
            self.drop_entry(NO_START, number, out);
            return Ok(());
        }
        self.maps.close(out);
        let is_time = text.contains(&b':') && text.iter().all(|byte| b"0123456789:.- ".contains(byte));
        self.maps.time =
            if is_time && text.len() <= 32 { String::from_utf8_lossy(text).into() } else { String::new() };
        if contains(text, b"WARNING: Map full") {
            out.warn(Loss::Data, Some(number), MAP_FULL);
        } else if terminal::is_killed(text) {
            self.killed_at = Some(number);
        } else if let Some(command) = terminal::command(text).filter(|command| runs_bpftrace(command)) {
            out.command.get_or_insert_with(|| String::from_utf8_lossy(command).into_owned());
        } else if !is_time && !syntax::is_start_notice(text) {
            self.other_text.add(number);
        }
        Ok(())
    }
}

fn runs_bpftrace(command: &[u8]) -> bool {
    words(command).take(2).any(|word| word.ends_with(b"bpftrace") || word.ends_with(b".bt"))
}

impl Parser for Bpftrace {
    fn read_line(&mut self, line: Line, out: &mut Builder) -> Result<()> {
        let text = terminal::without_interrupt(line.text.trim_ascii_start()).trim_ascii_start();
        if text.is_empty() || text == b"^C" {
            return Ok(());
        }
        if terminal::is_elision(text) {
            if self.state != State::BetweenEntries || self.maps.is_open() && text[0] == b'[' {
                out.warn(Loss::Data, Some(line.number), terminal::ELIDED);
            }
        } else if memchr::memchr(0, text).is_some() {
            out.warn(Loss::Data, Some(line.number), terminal::ZEROS);
        } else if syntax::is_loss_notice(text) {
            out.warn(Loss::Data, Some(line.number), LOST);
        } else if let Some((map, rest)) = syntax::map_name(text) {
            self.start_entry(map, rest, line.number, out);
        } else if !self.continue_entry(line, text, out) {
            self.take_outside_entry(Line { text, ..line }, out)?;
        }
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        const CUT: &str = "The output ends inside an entry, which is incomplete. Totals may be too low.";
        if let Some(line) = unfinished {
            let text = line.text.trim_ascii_start();
            let is_cut_row = self.state == State::BelowColon
                && matches!(text, [b'[' | b'(', ..])
                && !text.contains(&b'|')
                && !terminal::is_elision(text);
            let is_cut_name = self.maps.is_open() && text[0] == b'@' && self.map.starts_with(text);
            if is_cut_row || is_cut_name {
                out.warn(Loss::End, Some(line.number), CUT);
            } else {
                self.read_line(line, out)?;
            }
        }
        if self.state == State::InStack && !self.frames.is_empty() {
            out.warn(Loss::End, Some(self.first_line), CUT);
            self.first_broken_line.get_or_insert(self.first_line);
            self.forget_entry();
        }
        self.end_entry(out);
        self.maps.close(out);
        self.maps.time.clear();
        if let Some(line) = self.killed_at.take() {
            out.warn(Loss::End, Some(line), terminal::KILLED);
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        self.other_text.report(out);
        match (out.sections.is_empty(), self.first_broken_line) {
            (false, _) => Ok(()),
            (true, Some(line)) => Err(Error::at(
                line,
                "this bpftrace entry is incomplete or holds no number, and no other can be read. \
                 Copy the whole output of count(), sum(), stats() or hist().",
            )),
            (true, None) => Err(Error::new(
                "This is bpftrace output, but it printed no map. Count into one, as in `@[ustack] = count()`, \
                 and end the run with Ctrl-C.",
            )),
        }
    }
}
