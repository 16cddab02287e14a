//! Folded stacks, as flame graph tools read them: one stack a line, with one count or two.

mod detect;
mod syntax;
mod wrapping;

use model::{
    Builder, Error, Loss, Measure, Metric, Result, Samples, Section, Shape, StackId, Stacks, StringId,
    TextInterner, Unit,
};

use self::syntax::DECIMALS;
use self::wrapping::Pieces;
use crate::common::frame_cache::FrameCache;
use crate::common::sections::saturate;
use crate::common::{Format, Layout, Parser, terminal};
use crate::input::{Line, Lines};

pub const FORMAT: Format =
    Format::new::<Folded>("folded", "folded stacks", detect::detect).with(Layout::Unmarked);

const NO_COUNT: &str = "A line does not end in a count and was skipped.";
const PERHAPS_WRAPPED: &str = "A stack has no count and was skipped. If the line was wrapped, the stack below \
                               it lacks its outer frames: open the original file.";

#[derive(Default)]
struct Folded {
    stacks: Stacks,
    frames: FrameCache,
    stack: Vec<StackId>,
    /// Empty unless the stacks have two counts.
    before: Vec<i128>,
    after: Vec<i128>,
    file: File,
}

#[derive(Default)]
struct File {
    /// `thread 4101 6` has two counts only if every line does. Such lines wait until one has a single count.
    undecided: Vec<Undecided>,
    leaves: TextInterner,
    has_single_count: bool,
    /// heaptrack ends every stack in `;`. That is a blank frame only if some stack does not, so such
    /// samples wait for one.
    unended: Vec<usize>,
    has_named_leaf: bool,
    pieces: Pieces,
    last_stack_line: u64,
}

struct Undecided {
    callers: StackId,
    /// The last frame, with the number that may be a count.
    leaf: u32,
    count: i128,
}

impl Folded {
    fn take(&mut self, line: Line, out: &mut Builder) {
        self.file.pieces.measure(line.text);
        if !self.file.pieces.text.is_empty() {
            if !line.text.is_empty() && self.file.pieces.extend(line.text) {
                return self.take_joined(line, out);
            }
            self.drop_pieces(out);
        }
        if line.text.is_empty() || syntax::is_remark(line.text) {
            return;
        }
        let is_below_stack = self.file.last_stack_line > 0 && self.file.last_stack_line + 1 == line.number;
        match syntax::split_count(line.text) {
            Some((stack, _)) if !is_below_stack && syntax::is_sentence(stack) => {
                let message = "A line ends in a number but reads as prose, and was skipped.";
                out.warn(Loss::None, Some(line.number), message);
            }
            Some((stack, count)) => self.add(stack, count, line.number, out),
            None if self.file.pieces.start(line) => {}
            None if syntax::is_prose(line.text, is_below_stack) => {
                out.warn(Loss::None, Some(line.number), "A line of other text was skipped.");
            }
            None => out.warn(Loss::Data, Some(line.number), NO_COUNT),
        }
    }

    fn take_joined(&mut self, last_piece: Line, out: &mut Builder) {
        let text = std::mem::take(&mut self.file.pieces.text);
        // Looking at the last piece alone keeps a stack of many pieces linear.
        let tail = &text[text.len() - last_piece.text.len() - 1..];
        match syntax::split_count(tail).and_then(|_| syntax::split_count(&text)) {
            Some((stack, count)) => {
                let message = "A stack seems to be wrapped, and its lines were joined.";
                out.warn(Loss::None, Some(self.file.pieces.first_line), message);
                self.add(stack, count, last_piece.number, out);
            }
            None => self.file.pieces.text = text,
        }
    }

    fn drop_pieces(&mut self, out: &mut Builder) {
        if !std::mem::take(&mut self.file.pieces.text).is_empty() {
            out.warn(Loss::Data, Some(self.file.pieces.first_line), PERHAPS_WRAPPED);
        }
    }

    fn add(&mut self, stack: &[u8], count: i128, line: u64, out: &mut Builder) {
        self.file.last_stack_line = line;
        let (mut callers, mut frames) = (StackId::EMPTY, syntax::frames(stack));
        let mut leaf = frames.next().unwrap_or_default();
        for next in frames {
            callers = self.child(callers, std::mem::replace(&mut leaf, next), out);
        }
        if !self.file.has_single_count {
            if syntax::split_count(leaf).is_some() {
                let leaf = self.file.leaves.intern(leaf);
                return self.file.undecided.push(Undecided { callers, leaf, count });
            }
            self.file.has_single_count = true;
            self.decide(out);
        }
        self.push(callers, leaf, count, out);
    }

    #[inline]
    fn child(&mut self, parent: StackId, text: &[u8], out: &mut Builder) -> StackId {
        let frame = self.frames.get_or_add(text, || {
            if text.contains(&0) {
                out.warn(Loss::Data, None, terminal::ZEROS);
            }
            let (name, module) = syntax::name_and_module(text);
            out.symbols.add_named_frame(name, module)
        });
        self.stacks.child(parent, frame)
    }

    fn push(&mut self, callers: StackId, leaf: &[u8], count: i128, out: &mut Builder) {
        let stack = match leaf {
            [] if callers == StackId::EMPTY => callers,
            [] if !self.file.has_named_leaf => {
                self.file.unended.push(self.stack.len());
                callers
            }
            _ => {
                self.file.has_named_leaf = true;
                while let Some(sample) = self.file.unended.pop() {
                    self.stack[sample] = self.child(self.stack[sample], b"", out);
                }
                self.child(callers, leaf, out)
            }
        };
        self.stack.push(stack);
        self.after.push(count);
    }

    fn decide(&mut self, out: &mut Builder) {
        let leaves = std::mem::take(&mut self.file.leaves);
        for Undecided { callers, leaf, count } in std::mem::take(&mut self.file.undecided) {
            let mut leaf = leaves.get(leaf);
            if let (false, Some((name, before))) = (self.file.has_single_count, syntax::split_count(leaf)) {
                self.before.push(before);
                leaf = name;
            }
            self.push(callers, leaf, count, out);
        }
    }
}

impl Parser for Folded {
    fn read(&mut self, lines: &mut Lines, out: &mut Builder) -> Result<()> {
        lines.for_each(|line| self.take(line, out));
        Ok(())
    }

    fn end_file(&mut self, unfinished: Option<Line>, out: &mut Builder) -> Result<()> {
        if let Some(line) = unfinished {
            self.take(line, out);
            if !std::mem::take(&mut self.file.pieces.text).is_empty() {
                let message =
                    "The file ends in the middle of a stack, which was left out. Totals may be too low.";
                out.warn(Loss::End, Some(line.number), message);
            }
        }
        self.drop_pieces(out);
        self.decide(out);
        self.file = File::default();
        if self.before.is_empty() || self.before.len() == self.after.len() {
            return Ok(());
        }
        Err(Error::new(
            "Some of these files have two counts a stack, and some have one. Open them one at a time.",
        ))
    }

    fn finish(self: Box<Self>, out: &mut Builder) -> Result<()> {
        let Self { stacks, stack, before, after, .. } = *self;
        if stack.is_empty() {
            return Err(Error::new(
                "No line is a folded stack: frames joined by \";\", a space and a count.",
            ));
        }
        let (names, columns): (&[_], _) = if before.is_empty() {
            (&[("count", "Count")], vec![after])
        } else {
            (&[("before", "Before"), ("after", "After")], vec![before, after])
        };
        let (values, measure) = scale(&columns, out);
        let metrics = names.iter().zip(&values);
        let metrics = metrics
            .map(|(&(name, title), column)| Metric::new(name, title, measure, out.total(column)))
            .collect();
        let samples =
            Samples { stacks, label: vec![StringId::EMPTY; stack.len()], stack, values, calls: Vec::new() };
        let section = Section::new("Stacks", metrics, Shape::Samples(samples));
        out.sections.push(Section { default_metric: names.len() - 1, ..section });
        Ok(())
    }
}

/// Turns counts that may have fractions into whole numbers of one scale.
/// Keeps as many decimals as the counts need, and as fit in 64 bits with their sum.
fn scale(columns: &[Vec<i128>], out: &mut Builder) -> (Vec<Vec<i64>>, Measure) {
    let step = |decimals: u8| 10_i128.pow((DECIMALS - decimals).into());
    let mut needed = 0;
    for count in columns.iter().flatten() {
        while count % step(needed) != 0 {
            needed += 1;
        }
    }
    let largest_sum = columns.iter().map(|column| column.iter().sum::<i128>()).max().unwrap_or(0);
    let decimals = (0..=needed).rfind(|&kept| largest_sum / step(kept) < i64::MAX.into()).unwrap_or(0);
    if decimals < needed {
        let message =
            format!("Counts were rounded to {decimals} decimals, so that their sum fits in 64 bits.");
        out.warn(Loss::None, None, &message);
    }
    let step = step(decimals);
    let mut scaled = Vec::new();
    for column in columns {
        scaled.push(column.iter().map(|count| saturate((count + step / 2) / step, None, out)).collect());
    }
    (scaled, Measure { unit: Unit::Count, decimals })
}
