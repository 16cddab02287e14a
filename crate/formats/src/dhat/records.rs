//! The records of a file, one for each stack. Their frames are numbers until the table of names, which
//! comes last, has been read.

use model::{AccessRun, Builder, Error, FrameId, Life, Loss, Result, StackId, Stacks};

use super::header::whole_number;
use crate::input::json::Token;
use crate::input::limits::DEEPEST_STACK;

/// Total bytes and blocks, bytes at the peak and at exit, bytes read and written.
pub const VALUES: usize = 6;

#[derive(Clone, Copy, Default)]
enum Field {
    #[default]
    Unknown,
    Value(usize),
    Lifetimes,
    Life(fn(&mut Life) -> &mut i64),
    Accesses,
    Frames,
}

#[derive(Default)]
struct Draft {
    values: [Option<i64>; VALUES],
    life: Life,
    access_length: u32,
    /// How often the next access count occurs, if a negative number has said so.
    repeats: Option<i64>,
    has_bad_accesses: bool,
}

/// The columns have one row for each record.
#[derive(Default)]
pub struct Records {
    /// Outermost first. In place of frames it holds indexes into the file's table.
    pub stacks: Stacks,
    pub stack: Vec<StackId>,
    pub values: [Vec<i64>; VALUES],
    pub lives: Vec<Life>,
    pub access_ends: Vec<usize>,
    pub access_runs: Vec<AccessRun>,
    /// Which values any record has.
    pub is_given: [bool; VALUES],
    field: Field,
    draft: Draft,
    frames: Vec<FrameId>,
}

impl Records {
    /// `depth` is 0 for a record's own braces.
    #[inline]
    pub fn read(&mut self, token: Token, depth: usize, line: u64, out: &mut Builder) -> Result<()> {
        match (depth, token, self.field) {
            (0, Token::BeginObject, _) => self.field = Field::Unknown,
            (0, Token::EndObject, _) => self.end_record(line, out),
            (0, ..) => return Err(Error::at(line, "the list of records holds something that is no record.")),
            (1, Token::Key(key), _) => self.field = field(key),
            (_, _, Field::Unknown) | (1, Token::Null, _) => {}
            (1, Token::BeginArray | Token::EndArray, Field::Frames | Field::Accesses) => {}
            (2, Token::Number(text), Field::Accesses) => self.read_access(text),
            (2, Token::Number(text), Field::Frames) => self.read_frame(count(text, line)?, line)?,
            (1, Token::Number(text), _) => self.read_value(text, line, out)?,
            _ => return Err(Error::at(line, "a record holds something else where DHAT writes a number.")),
        }
        Ok(())
    }

    fn read_value(&mut self, text: &[u8], line: u64, out: &mut Builder) -> Result<()> {
        let (value, life) = (count(text, line)?, &mut self.draft.life);
        match self.field {
            Field::Value(index) => self.draft.values[index] = Some(value),
            Field::Lifetimes => {
                let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).take(40);
                life.lifetimes = digits.fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
                return Ok(());
            }
            Field::Life(figure) => *figure(life) = value,
            _ => return Err(Error::at(line, "a record holds a number where DHAT writes a list.")),
        }
        if value == i64::MAX {
            out.warn_overflow(Some(line));
        }
        Ok(())
    }

    fn read_frame(&mut self, index: i64, line: u64) -> Result<()> {
        if self.frames.len() == DEEPEST_STACK {
            let cause = format!("this stack has more than {DEEPEST_STACK} frames, the limit.");
            return Err(Error::at(line, cause));
        }
        // Frame 0 is `[root]`.
        if index != 0 {
            self.frames.push(FrameId(index.try_into().unwrap_or(u32::MAX)));
        }
        Ok(())
    }

    /// `[5,-3,4,2]` stands for 5, 4, 4, 4, 2. Runs are kept as they are, so no length is trusted.
    fn read_access(&mut self, text: &[u8]) {
        let draft = &mut self.draft;
        let repeats = draft.repeats.take();
        if let (Some(digits), None) = (text.strip_prefix(b"-"), repeats) {
            draft.repeats = Some(whole_number(digits).unwrap_or(0));
            return;
        }
        let room = AccessRun::LARGEST_BLOCK - draft.access_length;
        let length = u32::try_from(repeats.unwrap_or(1)).ok().filter(|length| (1..=room).contains(length));
        match (length, whole_number(text).and_then(|count| count.try_into().ok())) {
            (Some(length), Some(count)) => {
                draft.access_length += length;
                self.access_runs.push(AccessRun { length, count });
            }
            _ => draft.has_bad_accesses = true,
        }
    }

    fn end_record(&mut self, line: u64, out: &mut Builder) {
        let Draft { values, life, repeats, has_bad_accesses, .. } = std::mem::take(&mut self.draft);
        if has_bad_accesses || repeats.is_some() {
            let message = "A record's access counts are damaged or too long, and were left out.";
            out.warn(Loss::None, Some(line), message);
            self.access_runs.truncate(self.access_ends.last().copied().unwrap_or(0));
        }
        if values[..2].contains(&None) {
            out.warn(Loss::Data, Some(line), "A record lacks its bytes or blocks, which are taken to be 0.");
        }
        for (index, value) in values.into_iter().enumerate() {
            self.is_given[index] |= value.is_some();
            self.values[index].push(value.unwrap_or(0));
        }
        self.stack.push(self.stacks.add(self.frames.drain(..).rev()));
        self.lives.push(life);
        self.access_ends.push(self.access_runs.len());
    }
}

/// The second names are those of version 1.
fn field(key: &[u8]) -> Field {
    match key {
        b"tb" => Field::Value(0),
        b"tbk" => Field::Value(1),
        b"gb" => Field::Value(2),
        b"eb" | b"fb" => Field::Value(3),
        b"rb" => Field::Value(4),
        b"wb" => Field::Value(5),
        b"tl" | b"tli" => Field::Lifetimes,
        b"mb" => Field::Life(|life| &mut life.most_bytes),
        b"mbk" => Field::Life(|life| &mut life.most_blocks),
        b"gbk" => Field::Life(|life| &mut life.peak_blocks),
        b"ebk" | b"fbk" => Field::Life(|life| &mut life.end_blocks),
        b"acc" => Field::Accesses,
        b"fs" => Field::Frames,
        _ => Field::Unknown,
    }
}

#[inline]
fn count(text: &[u8], line: u64) -> Result<i64> {
    whole_number(text)
        .ok_or_else(|| Error::at(line, "a record holds a number that is negative or not whole."))
}
