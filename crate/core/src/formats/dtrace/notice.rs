//! Lines that are never data and end nothing: messages from `dtrace`, prompts and elisions.

use super::line::{contains, words};
use crate::model::Builder;

#[derive(Clone, Copy, PartialEq)]
pub enum Notice<'a> {
    /// Data was lost.
    Warning(&'static str),
    /// Tracing did not start.
    Failure,
    /// A message that only `dtrace` prints.
    Status,
    /// With the command that follows it.
    Prompt(&'a [u8]),
    Interrupt,
    Other,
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

const MESSAGES: &[(&str, Notice)] = &[
    (" matched ", Notice::Status),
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
    if let Some(message) = text.strip_prefix(b"dtrace:") {
        let known = MESSAGES.iter().find(|(phrase, _)| contains(message, phrase.as_bytes()));
        return Some(known.map_or(Notice::Other, |&(_, notice)| notice));
    }
    match text {
        b"^C" => Some(Notice::Interrupt),
        _ if is_elision(text) => Some(Notice::Other),
        _ => command(text).map(Notice::Prompt),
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
            let is_data = rest.starts_with(b"   ") || prompt.contains(&b'`') || prompt.contains(&b'|');
            return (is_prompt && !is_data).then_some(command);
        }
        length += 1;
    }
    None
}
