//! Lines that are never data: messages from `dtrace` and the shell, prompts, elisions, and the output
//! of tools that is easily taken for DTrace's.

use super::line::{contains, integer, split_last_word, words};
use crate::model::Builder;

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

/// The text that a profile was pasted into. Nothing is lost with it, so it is a detail and no warning.
#[derive(Default)]
pub struct OtherText {
    lines: u64,
    first_line: u64,
}

impl OtherText {
    pub fn add(&mut self, line: u64) {
        if self.lines == 0 {
            self.first_line = line;
        }
        self.lines += 1;
    }

    pub fn report(&self, out: &mut Builder) {
        if self.lines > 0 {
            let text = format!("{}, the first at line {}", self.lines, self.first_line);
            out.add_detail("Lines of other text skipped", text.as_bytes());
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
pub const ZEROS: &str = "The file has zero bytes in place of text, as a crash or a full disk leaves them.";
pub const KILLED: &str = "The shell reports that the program was killed, so the output may end early.";
pub const ELIDED: &str = "Lines were left out of the text, so totals may be too low.";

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

/// Padding marks a key that only begins like a message or a prompt. Those may quote a script, spaces and all.
fn is_padded(message: &[u8]) -> bool {
    contains(message.split(|byte| b"'{".contains(byte)).next().unwrap_or_default(), b"   ")
}

fn known_message(message: &[u8]) -> Option<Notice<'static>> {
    MESSAGES.iter().find(|(phrase, _)| contains(message, phrase.as_bytes())).map(|&(_, notice)| notice)
}

/// Standard output is buffered and standard error is not, so under `2>&1` a message can start anywhere.
pub fn inside_line(text: &[u8]) -> Option<Notice<'static>> {
    let start = memchr::memmem::find(text, b"dtrace: ")?;
    known_message(&text[start..]).filter(|_| !is_padded(&text[start..])).map(|_| Notice::Warning(SPLIT))
}

/// `Killed`, `Killed: 9`, `zsh: killed  dtrace`, `[1]+  Terminated  dtrace` or `a.sh: line 3: 71 Killed`.
pub fn is_killed(text: &[u8]) -> bool {
    const SIGNALS: [&str; 7] =
        ["Killed", "Terminated", "Aborted", "Abort trap", "Hangup", "Segmentation fault", "Bus error"];
    let mut rest = text;
    while let Some(word) = words(rest).next() {
        let signal = SIGNALS.iter().find_map(|signal| {
            let (start, after) = rest.split_at_checked(signal.len())?;
            start.eq_ignore_ascii_case(signal.as_bytes()).then_some(after)
        });
        if let Some(after) = signal {
            let has_job = rest.len() < text.len() && after.starts_with(b"  ");
            return has_job || matches!(after, [] | [b':', b' ', b'0'..=b'9', ..] | [b' ', b'(', b'c', ..]);
        }
        if !(word.ends_with(b":")
            || word[0] == b'['
            || matches!(word, b"line" | b"+")
            || rest.len() < text.len() && integer(word).is_some())
        {
            break;
        }
        rest = rest.trim_ascii_start()[word.len()..].trim_ascii_start();
    }
    false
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

/// `...`, `[...]` or `[... 200 lines left out ...]`
pub fn is_elision(text: &[u8]) -> bool {
    let Some(inner) = text.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]")) else {
        return text == b"..." || text == "…".as_bytes();
    };
    let inner = inner.trim_ascii();
    inner.starts_with(b"...") || inner.ends_with(b"..") || inner == "…".as_bytes()
}

/// The terminal echoes Ctrl-C in front of whatever is printed next.
pub fn without_interrupt(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"^C").filter(|rest| !rest.is_empty()).unwrap_or(text)
}

pub fn runs_dtrace(command: &[u8]) -> bool {
    let program = words(command).find(|word| !matches!(*word, b"sudo" | b"pfexec" | b"doas"));
    program.is_some_and(|name| name == b"dtrace" || name.ends_with(b"/dtrace") || name.ends_with(b".d"))
}

/// What follows `#`, `$`, `bash-3.2#`, `me@host:~$` or `[me@host src]$`.
pub fn command(text: &[u8]) -> Option<&[u8]> {
    let mut length = 0;
    for word in text.split(|&byte| byte == b' ').take(3) {
        length += word.len();
        let (prompt, rest) = text.split_at(length);
        if matches!(word.last(), Some(b'#' | b'$' | b'%')) {
            let command = rest.trim_ascii_start();
            let is_prompt = prompt.len() == 1 || prompt.contains(&b'@') || runs_dtrace(command);
            // A key may look like a prompt, but padding follows it.
            let is_data = is_padded(rest) || prompt.contains(&b'`') || prompt.contains(&b'|');
            return (is_prompt && !is_data).then_some(command);
        }
        length += 1;
    }
    None
}
