//! The lines of a Callgrind file. A file has one or more parts, each a header and a body:
//!
//! ```text
//! positions: instr line     what the first columns of a cost line are
//! events: Ir Dr             what the other columns count
//! fl=(1) app.c              defines file 1, and makes it the current file
//! fn=(1) main               the current function
//! 0x1139 12 3 1             self cost: address, line, Ir, Dr
//! cfn=(2) work              the function that the next call goes to
//! calls=5 0x1200 30         a count, and the callee's position
//! +4 * 900 200              the inclusive cost of those calls, 4 bytes on and on the same line
//! totals: 3 1               the sum of the self costs
//! ```
//!
//! A value that is damaged is `None`, so that the reader can say what was lost.

use super::number::number;
use crate::common::parsing::*;

/// `instr`, `bb` and `line`.
pub const MOST_POSITIONS: usize = 3;

#[derive(Clone)]
pub enum Statement<'a> {
    /// A [`position`] for each column that `positions:` lists, then a [`cost`] for each event. Zeros at the
    /// end may be left out.
    Costs,
    Specification(Specification<'a>),
    Header(Header<'a>),
    /// The optional first line.
    Mark,
    Comment,
    /// Xdebug puts a banner before each run that it appends to a file.
    NewRun,
    /// No line of this format.
    Text,
}

/// `key=value`, which says whose cost comes next.
#[derive(Clone, Copy)]
pub enum Specification<'a> {
    Object(Name<'a>),
    File(Name<'a>),
    /// The source file changes to that of inlined code, and the function stays.
    InlinedFile(Name<'a>),
    /// The source file changes back.
    ResumedFile(Name<'a>),
    Function(Name<'a>),
    CalleeObject(Name<'a>),
    CalleeFile(Name<'a>),
    Callee(Name<'a>),
    /// The next cost line is the inclusive cost of this many calls.
    Calls(Option<u64>),
    /// The same, in old files.
    RecursiveCalls(Option<u64>),
    /// Jumps carry no cost, but their names can define ids.
    JumpFile(Name<'a>),
    JumpFunction(Name<'a>),
    /// The next line is the position that the jump leaves.
    Jump(Jump<'a>),
    /// A line without a cost or a name.
    Ignored,
    Unknown,
}

/// `jump=3 +20 *`, or `jcnd=3/5 +20 *` for one that has a condition.
#[derive(Clone, Copy)]
pub struct Jump<'a> {
    pub taken: u64,
    pub reached: u64,
    /// The target's positions.
    pub target: &'a [u8],
}

#[derive(Clone, Copy)]
pub enum Name<'a> {
    /// `(7) main`
    Definition(u64, &'a [u8]),
    /// `(7)`
    Reference(u64),
    /// `main` or `(below main)`
    Plain(&'a [u8]),
}

/// `key: value`, which may stand anywhere.
#[derive(Clone)]
pub enum Header<'a> {
    Version(&'a [u8]),
    Creator(&'a [u8]),
    Command(&'a [u8]),
    Process(Option<u64>),
    Part(Option<u64>),
    Thread(Option<u64>),
    /// A label and a text.
    Description((&'a [u8], &'a [u8])),
    Event(Option<Event<'a>>),
    /// A word for each column of costs.
    Events(&'a [u8]),
    Positions(Option<Vec<Column>>),
    /// A number for each event.
    Totals(&'a [u8]),
    Summary(&'a [u8]),
    Unknown,
}

#[derive(Clone)]
pub struct Event<'a> {
    pub name: &'a [u8],
    /// Factors and event names, if the event is a sum of others.
    pub terms: Vec<(u64, &'a [u8])>,
    pub title: &'a [u8],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Instruction,
    BasicBlock,
    Line,
}

/// `line` has no white space around it.
#[inline]
pub fn statement(line: &[u8]) -> Statement<'_> {
    if is_cost_line(line) {
        return Statement::Costs;
    }
    let mut any = alt((
        specification.map(Statement::Specification),
        header.map(Statement::Header),
        value(Statement::Mark, (tag("# callgrind format"), eof)),
        value(Statement::Comment, alt((tag("#"), eof))),
        value(Statement::NewRun, tag("==== NEW PROFILING FILE")),
    ));
    any.parse(line).map_or(Statement::Text, |(_, statement)| statement)
}

#[inline(always)]
pub fn is_cost_line(line: &[u8]) -> bool {
    matches!(line.first(), Some(b'0'..=b'9' | b'+' | b'-' | b'*'))
}

/// An address or a line number, which may be relative to the `last` one in its column.
///
/// Cost lines are most of a file, so this and the next two parsers match by hand. With `alt`, opening a file
/// by instruction takes 8 to 13% longer in wasm.
#[inline(always)]
pub fn position(input: &[u8], last: u64) -> Parsed<'_, u64> {
    let (after, position) = match input {
        [b'+', step @ ..] => number(step).map(|(after, step)| (after, last.wrapping_add(step)))?,
        [b'*', after @ ..] => (after, last),
        [b'-', step @ ..] => number(step).map(|(after, step)| (after, last.wrapping_sub(step)))?,
        _ => number(input)?,
    };
    Ok((end_of_column(after)?.0, position))
}

/// Whether a cost is negative, as in cg_diff's output, and its size. Old Cachegrind writes zero as `.`.
#[inline(always)]
pub fn cost(input: &[u8]) -> Parsed<'_, (bool, u64)> {
    let (after, size) = match input {
        [b'.', after @ ..] => (after, 0),
        [b'-', digits @ ..] | digits => number(digits)?,
    };
    Ok((end_of_column(after)?.0, (input.starts_with(b"-"), size)))
}

/// Spaces and tabs, or the end of the line.
#[inline(always)]
fn end_of_column(input: &[u8]) -> Parsed<'_> {
    let [b' ' | b'\t', after @ ..] = input else { return value((), eof).parse(input) };
    let mut after = after;
    while let [b' ' | b'\t', more @ ..] = after {
        after = more;
    }
    Ok((after, ()))
}

/// The most frequent lines come first.
#[inline]
fn specification(line: &[u8]) -> Parsed<'_, Specification<'_>> {
    let count = || preceded(blanks, opt(terminated(number, end_of_word)));
    alt((
        preceded(tag("calls="), count()).map(Specification::Calls),
        jump.map(Specification::Jump),
        preceded(tag("cfn="), name).map(Specification::Callee),
        preceded(alt((tag("cfi="), tag("cfl="))), name).map(Specification::CalleeFile),
        preceded(tag("cob="), name).map(Specification::CalleeObject),
        preceded(tag("fn="), name).map(Specification::Function),
        preceded(tag("fl="), name).map(Specification::File),
        preceded(tag("fi="), name).map(Specification::InlinedFile),
        preceded(tag("fe="), name).map(Specification::ResumedFile),
        preceded(tag("ob="), name).map(Specification::Object),
        value(Specification::Ignored, alt((tag("jcnd="), tag("jump="), tag("bb="), tag("ln="), tag("rec=")))),
        preceded(tag("jfi="), name).map(Specification::JumpFile),
        preceded(alt((tag("jfn="), tag("frfn="))), name).map(Specification::JumpFunction),
        preceded(tag("rcalls="), count()).map(Specification::RecursiveCalls),
        value(Specification::Unknown, (alpha1, char('='))),
    ))
    .parse(line)
}

/// Valgrind writes `taken/reached`, and its manual says `reached taken`.
#[inline(always)]
pub fn jump(line: &[u8]) -> Parsed<'_, Jump<'_>> {
    let (after, has_condition) = alt((value(true, tag("jcnd=")), value(false, tag("jump=")))).parse(line)?;
    let (after, first) = number(after)?;
    let (after, (taken, reached)) = match (has_condition, after) {
        (true, [b'/', after @ ..]) => number(after).map(|(after, reached)| (after, (first, reached)))?,
        (true, [b' ', after @ ..]) => number(after).map(|(after, taken)| (after, (taken, first)))?,
        _ => (after, (first, first)),
    };
    Ok((&[], Jump { taken, reached, target: end_of_column(after)?.0 }))
}

pub fn name(input: &[u8]) -> Parsed<'_, Name<'_>> {
    let id = delimited(char('('), number, char(')'));
    let compressed = (id, text).map(|(id, text)| match text {
        [] => Name::Reference(id),
        _ => Name::Definition(id, text),
    });
    preceded(blanks, alt((compressed, rest.map(Name::Plain)))).parse(input)
}

#[inline(never)]
fn header(line: &[u8]) -> Parsed<'_, Header<'_>> {
    let id = || preceded(blanks, opt(terminated(number, eof)));
    alt((
        preceded(tag("version:"), text).map(Header::Version),
        preceded(tag("creator:"), text).map(Header::Creator),
        preceded(tag("cmd:"), text).map(Header::Command),
        preceded(tag("pid:"), id()).map(Header::Process),
        preceded(tag("part:"), id()).map(Header::Part),
        preceded(tag("thread:"), id()).map(Header::Thread),
        preceded(tag("desc:"), description).map(Header::Description),
        preceded((tag("event:"), blanks), opt(event)).map(Header::Event),
        preceded(tag("events:"), text).map(Header::Events),
        preceded(tag("positions:"), opt(columns)).map(Header::Positions),
        preceded(tag("totals:"), text).map(Header::Totals),
        preceded(tag("summary:"), text).map(Header::Summary),
        value(Header::Unknown, (alpha1, char(':'))),
    ))
    .parse(line)
}

/// `Trigger: Program termination`, or a text alone.
fn description(input: &[u8]) -> Parsed<'_, (&[u8], &[u8])> {
    let label = take_until(":").map(<[u8]>::trim_ascii);
    alt((separated_pair(label, char(':'), text), (success(&b"Description"[..]), text))).parse(input)
}

/// `S = A + 4 * B : long name`. The sum and the long name are optional.
fn event(input: &[u8]) -> Parsed<'_, Event<'_>> {
    let name = || delimited(space0, take_till1(|byte| b" \t=:+*".contains(&byte)), space0);
    let factor = alt((delimited(space0, number, (space0, opt(char('*')))), success(1)));
    let terms = many0(preceded(alt((char('='), char('+'))), (factor, name())));
    let title = alt((eof, preceded(char(':'), text)));
    (name(), terms, title).map(|(name, terms, title)| Event { name, terms, title }).parse(input)
}

/// `instr line`
fn columns(input: &[u8]) -> Parsed<'_, Vec<Column>> {
    let column = alt((
        value(Column::Instruction, tag("instr")),
        value(Column::BasicBlock, tag("bb")),
        value(Column::Line, tag("line")),
    ));
    terminated(many_m_n(1, MOST_POSITIONS, delimited(blanks, column, end_of_word)), eof).parse(input)
}

/// The rest of the line.
fn text(input: &[u8]) -> Parsed<'_, &[u8]> {
    preceded(blanks, rest).parse(input)
}

fn blanks(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while(|byte: u8| byte.is_ascii_whitespace()).parse(input)
}

fn end_of_word(input: &[u8]) -> Parsed<'_> {
    alt((value((), satisfy(|next| next.is_ascii_whitespace())), value((), eof))).parse(input)
}
