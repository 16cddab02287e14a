//! Lines that are never data: messages from `dtrace` and the shell, prompts, elisions, and the output
//! of tools that is easily taken for DTrace's.

use crate::common::numbers::integer;
use crate::common::terminal::{command, is_elision, is_killed, is_padded};
use crate::common::text::{contains, split_last_word, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Notice<'a> {
    /// Data was lost.
    Warning(&'static str),
    /// Tracing did not start.
    Failure,
    /// Tracing starts.
    Start,
    /// A message that only `dtrace` prints.
    Status,
    /// With the command that follows it.
    Prompt(&'a [u8]),
    Interrupt,
    /// The shell says that a signal ended a program.
    Killed,
    Elision,
    Foreign(Foreign),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Foreign {
    Dtruss,
    Bcc,
    Structured,
}

impl Foreign {
    /// What it is, and the way on.
    pub fn explain(self) -> (&'static str, &'static str) {
        match self {
            Self::Dtruss => (
                "dtruss's log of system calls",
                "Its last number is errno, not a cost. Run `dtruss -c`, whose table of counts can be read.",
            ),
            Self::Bcc => ("a histogram from a BCC tool", "Record with bpftrace's hist() instead."),
            Self::Structured => ("DTrace's JSON or XML output", "Record again without `-x oformat` or `-O`."),
        }
    }
}

const DROPS: &str = "DTrace dropped data, so values may be too low. \
                     Raise bufsize, aggsize or dynvarsize (-x) and record again.";
const OVERFLOWS: &str = "DTrace reported overflows, so some stacks or values are incomplete.";
const ERRORS: &str = "A probe's action failed, so some events are missing.";
const ABORTED: &str = "DTrace stopped early, so some events are missing.";

const SPLIT: &str =
    "A message from dtrace cuts a line in two, so an entry is damaged. Record with `-o FILE`.";

const MESSAGES: &[(&str, Notice)] = &[
    (" matched ", Notice::Start),
    ("error on enabled probe", Notice::Warning(ERRORS)),
    ("failed to ", Notice::Failure),
    ("invalid probe specifier", Notice::Failure),
    (" drop", Notice::Warning(DROPS)),
    (" overflow", Notice::Warning(OVERFLOWS)),
    (" failed speculation", Notice::Warning(DROPS)),
    (" error", Notice::Warning(ERRORS)),
    ("processing aborted", Notice::Warning(ABORTED)),
    (" has exited", Notice::Status),
    ("system integrity protection", Notice::Status),
];

/// `text` has no indentation.
pub fn recognise(text: &[u8]) -> Option<Notice<'_>> {
    if let Some(message) = text.strip_prefix(b"dtrace: ").filter(|message| !is_padded(message)) {
        return Some(known_message(message).unwrap_or(Notice::Other));
    }
    match text {
        b"^C" => Some(Notice::Interrupt),
        _ if is_elision(text) => Some(Notice::Elision),
        _ if is_killed(text) => Some(Notice::Killed),
        _ => foreign(text).map(Notice::Foreign).or_else(|| command(text).map(Notice::Prompt)),
    }
}

fn known_message(message: &[u8]) -> Option<Notice<'static>> {
    MESSAGES.iter().find(|(phrase, _)| contains(message, phrase.as_bytes())).map(|&(_, notice)| notice)
}

/// Standard output is buffered and standard error is not, so under `2>&1` a message can start anywhere.
pub fn inside_line(text: &[u8]) -> Option<Notice<'static>> {
    let start = memchr::memmem::find(text, b"dtrace: ")?;
    known_message(&text[start..]).filter(|_| !is_padded(&text[start..])).map(|_| Notice::Warning(SPLIT))
}

fn foreign(text: &[u8]) -> Option<Foreign> {
    let mut last = words(text).rev();
    let is_number = |word: &[u8]| matches!(word, [b'0'..=b'9' | b'-', ..]) || word.starts_with(b"Err#");
    match (last.next()?, last.next(), last.next(), last.next()) {
        (b"return", Some(b"="), Some(b"SYSCALL(args)"), _) => Some(Foreign::Dtruss),
        (errno, Some(result), Some(b"="), Some([.., b')'])) if is_number(errno) && is_number(result) => {
            Some(Foreign::Dtruss)
        }
        (b"distribution", Some(b"count"), Some(b":"), _) => Some(Foreign::Bcc),
        ([.., b'|'], ..) => {
            // `256 -> 511 : 400 |****  |`
            let before_bar = text[..text.iter().position(|&byte| byte == b'|')?].trim_ascii_end();
            let (label, count) = split_last_word(before_bar);
            let is_bar = text[before_bar.len()..].iter().all(|byte| b"|*+ ".contains(byte));
            (is_bar && label.ends_with(b": ") && integer(count).is_some()).then_some(Foreign::Bcc)
        }
        _ => {
            let start = text.strip_prefix(b"{").unwrap_or(text).trim_ascii_start();
            let is_json = start
                .strip_prefix(b"\"dtrace\":")
                .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{"));
            (is_json || text.starts_with(b"<dtrace>")).then_some(Foreign::Structured)
        }
    }
}
