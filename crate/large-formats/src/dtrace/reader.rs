//! Takes lines whose role is settled, and opens, fills and closes sections.

use model::{Builder, Loss, Section, Shape, StringId};

use super::grammar::{Kind, Row};
use super::histogram::{Keyed, Rows};
use super::records::{Counts, Events, Flow, Record};
use super::stacks::{Entry, KeyLayout, Stacks};
use super::table::Table;
use super::window::Token;
use super::{grammar, histogram};
use crate::common::sections::{Titles, keyless, saturate, value_metric};

/// What a line means. [`super::role`] decides it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The line's [`Kind`] says all that there is to know.
    Plain,
    Frame,
    /// A key of the stack entry or histogram that follows or surrounds it.
    Key,
    /// Ends a stack entry, perhaps after more keys.
    Value {
        key_end: usize,
        value: i128,
    },
    /// `printa("%@d %k\n")`
    ValueAboveStack,
    Row(Row),
    TableHeader,
    /// One of two lines that may be rows without their padding, or prose.
    DoubtfulRow(Loss),
    KeyWithoutValue(Loss),
    /// Text that a probe printed after its name.
    Traced,
    Text,
}

/// A number alone on its line: an aggregation without keys, or an empty stack if stacks follow.
struct LoneValue {
    value: i64,
    is_after_blank: bool,
    title: String,
}

/// At most one of `stacks`, `table`, `keyed` and `lone_values` is open.
#[derive(Default)]
pub struct Reader {
    pub entry: Entry,
    pub stacks: Stacks,
    pub table: Table,
    keyed: Option<Keyed>,
    lone_values: Vec<LoneValue>,
    /// The histogram being read, whose keys are in `entry`.
    rows: Option<Rows>,
    is_after_cpu_mark: bool,
    records: Events,
    /// How many blank lines the last record had above and within its stack.
    record_gaps: usize,
    pub has_record_header: bool,
    flow: Flow,
    /// The kind and margin of the line above, if that was data in DTrace's own layout.
    pub above: Option<(Kind, usize)>,
    titles: Titles,
    /// Where an entry was first dropped.
    pub first_broken_line: Option<u64>,
}

impl Reader {
    #[inline]
    pub fn push_cached_frame(&mut self, line: &[u8]) -> bool {
        self.rows.is_none() && self.entry.push_cached_frame(line)
    }

    pub fn read(&mut self, role: Role, line: &Token, out: &mut Builder) {
        if line.is_after_prompt {
            self.titles.offer(b"");
        }
        match role {
            Role::Plain => self.read_plain(line, out),
            Role::Frame => self.entry.push_frame(line, &mut out.symbols),
            Role::Key => self.read_keys(line, out),
            Role::Value { key_end, value } => self.read_value(line, key_end, value, out),
            Role::ValueAboveStack => {
                self.end_stack_below_value(out);
                self.read_keys(line, out);
                self.entry.key_layout.indent_above = Some(line.indent);
            }
            Role::Row(row) => {
                if !(self.entry.is_empty() && self.table.continues_with(line, row)) {
                    self.start_table(out);
                }
                self.table.push(line, row, out);
            }
            Role::TableHeader => self.start_table(out).header.clone_from(&line.text),
            Role::DoubtfulRow(loss) => {
                if !self.entry.is_record() {
                    let message = "Two lines with numbers were taken for prose and left out. \
                                   If they are rows, pad each value with spaces.";
                    out.warn(loss, Some(line.number), message);
                }
                self.end_everything(out);
            }
            Role::Traced => self.titles.offer(&line.text),
            Role::KeyWithoutValue(loss) => {
                self.first_broken_line.get_or_insert(line.number);
                self.end_everything(out);
                out.warn(loss, Some(line.number), "A key has no value or histogram, so entries are missing.");
            }
            Role::Text => {
                // Text directly below a record is what its probe printed.
                let is_traced = line.blanks == 0 && self.entry.is_record() && !line.is_title();
                self.end_everything(out);
                self.titles.offer(if is_traced || line.is_sentence() { b"" } else { &line.text });
            }
        }
        self.above = match (role, line.kind) {
            (Role::Plain, Kind::Bucket(_)) => self.above.map(|(_, margin)| (line.kind, margin)),
            (Role::Value { .. }, Kind::Integer(_)) if self.stacks.key_layout.indent_above.is_none() => None,
            (Role::Plain, Kind::HistogramHeader) | (Role::Value { .. } | Role::Row(_), _) => {
                line.margin().map(|margin| (line.kind, margin))
            }
            _ => None,
        };
        self.is_after_cpu_mark = matches!(line.kind, Kind::PerCpu) && line.text.ends_with(b"]");
    }

    fn read_plain(&mut self, line: &Token, out: &mut Builder) {
        match line.kind {
            Kind::Record { probe_start, probe_end, is_exact } => {
                if !is_exact && !self.has_record_header {
                    let message = "Lines without DTrace's header and padding were read as probe records: \
                                   CPU, ID and function:name. Each counts 1.";
                    out.warn(Loss::None, Some(line.number), message);
                }
                let counts = Counts::of(&line.text[probe_start..probe_end], &mut out.symbols);
                self.start_record(line, counts, out);
            }
            Kind::Flow { cpu, arrow, name_start, name_end } => {
                self.start_record(line, Counts::Never, out);
                self.flow.push(cpu, arrow, &line.text[name_start..name_end], &mut self.titles, out);
            }
            Kind::RecordHeader => {
                self.has_record_header = true;
                self.end_everything(out);
                self.titles.offer(b"");
            }
            Kind::ChartHeader(chart) => self.start_table(out).chart = Some(chart),
            Kind::HistogramHeader => {
                self.end_record(false, out);
                self.entry.has_gap_for_stack |= line.blanks > 0 && !self.entry.keys.is_empty();
                self.rows = Some(Rows::new(line.number, self.is_after_cpu_mark));
            }
            Kind::Bucket(bucket) => self.read_bucket(line, bucket, out),
            Kind::Integer(value) => self.read_lone_value(line, value, out),
            Kind::Annotation => self.entry.annotate(&line.text, &mut out.symbols),
            _ => {}
        }
    }

    fn read_keys(&mut self, line: &Token, out: &mut Builder) {
        self.end_record(false, out);
        let is_after_gap =
            line.blanks > if self.stacks.is_open() { self.stacks.blanks_after_entry() } else { 1 };
        let is_after_stack = !self.entry.is_empty()
            || !self.entry.keys.is_empty()
            || is_after_gap && self.stacks.key_layout.may_follow_stack;
        self.entry.has_gap_for_stack |= is_after_stack;
        let layout = &mut self.entry.key_layout;
        layout.indent_above = layout.indent_above.or((!is_after_stack).then_some(line.indent));
        layout.may_follow_stack |= layout.lines == 0 && (is_after_stack || is_after_gap);
        layout.lines += 1;
        layout.is_like_value |= line.ends_like_value(0);
        self.entry.push_keys(&line.text);
    }

    fn start_table(&mut self, out: &mut Builder) -> &mut Table {
        self.end_everything(out);
        self.table.title = self.titles.take();
        &mut self.table
    }

    fn start_record(&mut self, line: &Token, counts: Counts, out: &mut Builder) {
        self.end_record(true, out);
        self.end_everything(out);
        self.entry.record = Some(Record { indent: line.indent, counts });
        self.titles.offer(b"");
    }

    /// Counts the open record. Frames after a blank line belong to the record if another record follows
    /// them, or if the record before had such frames. Otherwise they begin an aggregation.
    fn end_record(&mut self, is_before_record: bool, out: &mut Builder) {
        let Entry { record, frames, gaps, .. } = &mut self.entry;
        let Some(record) = record.take() else { return };
        if is_before_record && !frames.is_empty() {
            self.record_gaps = gaps.len();
        }
        let depth = gaps.get(self.record_gaps).copied().unwrap_or(frames.len());
        gaps.clear();
        let stack_frames = frames.drain(..depth).rev();
        let name = match record.counts {
            Counts::Never => return,
            _ if stack_frames.len() > 0 => None,
            Counts::Always(probe) => Some(probe),
            Counts::WithStack => return,
        };
        let samples = self.records.samples("Records", &mut self.titles, out);
        let stack = samples.stacks.add(stack_frames.chain(name));
        samples.push(stack, StringId::EMPTY, &[1]);
    }

    fn read_value(&mut self, line: &Token, key_end: usize, value: i128, out: &mut Builder) {
        if self.entry.record.as_ref().is_some_and(|record| record.counts == Counts::WithStack)
            && self.entry.is_record()
            && line.blanks == 0
        {
            // A tick printed this aggregation, and the blank line between them was lost.
            self.entry.record = None;
        }
        if self.entry.record.is_some() {
            self.end_record(false, out);
            if self.entry.is_empty() {
                // A number directly below a record's stack is traced text. Further down it is an aggregation.
                match line.kind {
                    _ if line.blanks == 0 && !line.is_after_prompt => {}
                    Kind::Row(row) => self.read(Role::Row(row), line, out),
                    _ => self.read_lone_value(line, value, out),
                }
                return;
            }
        }
        let value = saturate(value, Some(line.number), out);
        if !self.stacks.is_open() || self.stacks.has_histograms() {
            self.open_stacks(value, key_end > 0, out);
        }
        if key_end > 0 {
            self.entry.push_keys(&line.text[..key_end]);
        }
        self.stacks.key_layout = KeyLayout { is_beside_value: key_end > 0, ..self.entry.key_layout };
        self.stacks.push(&self.entry.frames, &self.entry.keys, value, &mut out.symbols);
        self.entry.clear();
    }

    fn end_stack_below_value(&mut self, out: &mut Builder) {
        let Some(value) = self.entry.number_above() else { return };
        if !self.stacks.has_values_above {
            self.close_sections(out);
            self.stacks.open(self.titles.take());
            self.stacks.has_values_above = true;
            out.warn(Loss::None, Some(self.entry.line), "The number above each stack was read as its value.");
        }
        let value = saturate(value, Some(self.entry.line), out);
        self.stacks.push(&self.entry.frames, b"", value, &mut out.symbols);
        self.entry.clear();
    }

    /// Entries ascend by value. So a lone value or row just above the first stack is an entry with an empty
    /// stack, unless it exceeds `first_value`.
    fn open_stacks(&mut self, first_value: i64, has_keys_beside_value: bool, out: &mut Builder) {
        let is_empty_stack = |lone: &&LoneValue| lone.is_after_blank && lone.value <= first_value;
        let kept = self.lone_values.len() - self.lone_values.iter().rev().take_while(is_empty_stack).count();
        let mut empty_stacks = self.lone_values.split_off(kept);
        let row = self.table.only_row().filter(|&(_, value)| has_keys_beside_value && value <= first_value);
        let row = row.map(|(keys, value)| (keys.to_vec(), value));
        if row.is_some() {
            self.table = Table::default();
        }
        self.close_sections(out);
        let title = empty_stacks.first_mut().map(|first| std::mem::take(&mut first.title));
        self.stacks.open(title.unwrap_or_else(|| self.titles.take()));
        for (keys, value) in empty_stacks.iter().map(|lone| (Vec::new(), lone.value)).chain(row) {
            self.stacks.push(&[], &keys, value, &mut out.symbols);
        }
    }

    fn read_lone_value(&mut self, line: &Token, value: i128, out: &mut Builder) {
        let is_among_stacks = line.blanks > 0 && self.stacks.is_open() && !self.stacks.has_histograms();
        if is_among_stacks || !self.entry.keys.is_empty() {
            return self.read_value(line, 0, value, out);
        }
        if self.lone_values.is_empty() {
            self.end_everything(out);
        }
        let value = saturate(value, Some(line.number), out);
        self.lone_values.push(LoneValue {
            value,
            is_after_blank: line.blanks > 0,
            title: self.titles.take(),
        });
    }

    fn read_bucket(&mut self, line: &Token, bucket: grammar::Bucket, out: &mut Builder) {
        let grammar::Bucket { edge, bar, count } = bucket;
        if !self.rows.as_ref().is_some_and(|rows| rows.continues_with(edge)) {
            self.end_histogram(Loss::Data, out);
            self.end_everything(out);
            let message = "A histogram lacks its header, so its key and first rows may be missing.";
            out.warn(Loss::Data, Some(line.number), message);
        }
        let count = saturate(count, Some(line.number), out);
        self.rows.get_or_insert_with(|| Rows::new(line.number, false)).push(edge, bar, count);
    }

    /// `loss` is reported if the histogram lacks rows.
    pub fn end_histogram(&mut self, loss: Loss, out: &mut Builder) {
        let Some(rows) = self.rows.take() else { return };
        if rows.lacks_rows() {
            out.warn(loss, Some(rows.line), "A histogram lacks some of its rows, so its counts are too low.");
        }
        if rows.is_empty() {
            self.first_broken_line.get_or_insert(rows.line);
        } else if rows.is_share {
            // Already counted in the histogram above.
        } else if !self.entry.is_empty()
            || self.entry.has_gap_for_stack
                && self.stacks.has_histograms()
                && self.stacks.key_layout.lines > 0
        {
            if !self.stacks.has_histograms() {
                self.close_sections(out);
                self.stacks.open(self.titles.take());
            }
            self.stacks.push(&self.entry.frames, &self.entry.keys, rows.total(out), &mut out.symbols);
            self.stacks.key_layout = self.entry.key_layout;
            self.stacks.push_histogram(&self.entry.frames, rows.buckets(), &out.symbols);
        } else if self.entry.keys.is_empty() {
            self.close_sections(out);
            histogram::add_keyless(&rows, &mut self.titles, out);
        } else {
            if self.keyed.as_ref().is_none_or(|keyed| keyed.contains(&self.entry.keys)) {
                self.close_sections(out);
            }
            self.keyed.get_or_insert_with(|| Keyed::new(self.titles.take())).push(
                &self.entry.keys,
                &rows,
                out,
            );
        }
        self.entry.clear();
    }

    fn end_everything(&mut self, out: &mut Builder) {
        self.end_record(false, out);
        self.drop_stack(out);
        self.entry.clear();
        self.close_sections(out);
    }

    pub fn drop_stack(&mut self, out: &mut Builder) {
        if self.stacks.has_values_above {
            self.end_stack_below_value(out);
        }
        if !self.entry.is_empty() && self.entry.record.is_none() && self.rows.is_none() {
            self.first_broken_line.get_or_insert(self.entry.line);
            out.warn(Loss::Data, Some(self.entry.line), "A stack without a value was left out.");
            self.entry.clear();
        }
    }

    fn close_sections(&mut self, out: &mut Builder) {
        self.stacks.close(&mut self.titles, out);
        if self.table.is_open() {
            std::mem::take(&mut self.table).finish(&mut self.titles, out);
        }
        if let Some(keyed) = self.keyed.take() {
            keyed.finish(&mut self.titles, out);
        }
        for LoneValue { value, title, .. } in self.lone_values.drain(..) {
            let shape = Shape::Table(keyless(b"(value)", value, out));
            self.titles.add(Section::new(title, vec![value_metric(value)], shape), "Value", out);
        }
    }

    pub fn end_file(&mut self, out: &mut Builder) {
        self.end_histogram(Loss::End, out);
        if self.stacks.has_values_above {
            self.end_stack_below_value(out);
        }
        self.end_record(false, out);
        if !self.entry.is_empty() {
            self.first_broken_line.get_or_insert(self.entry.line);
            let message = "The file ends inside a stack, which was left out. DTrace prints the largest entries \
                           last, so they may be missing.";
            out.warn(Loss::End, Some(self.entry.line), message);
        }
        self.entry.clear();
        self.close_sections(out);
        self.records.close_records(out);
        self.flow.close(out);
        (self.record_gaps, self.has_record_header, self.above) = (0, false, None);
        self.titles.offer(b"");
    }
}
