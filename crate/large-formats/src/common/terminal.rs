//! What a shell, a crash or a person adds to a tracer's output: prompts, signals, zeros and elisions.

use super::numbers::integer;
use super::text::{contains, words};

pub const ZEROS: &str = "The file has zero bytes in place of text, as a crash or a full disk leaves them.";
pub const KILLED: &str = "The shell reports that the program was killed, so the output may end early.";
pub const ELIDED: &str = "Lines were left out of the text, so totals may be too low.";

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

/// On Solaris any word may be a prompt, as in `host# dtrace`, so only the command shows that it is one.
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

/// Three spaces in a row show a table's key, however much it looks like a message or a prompt. A quoted
/// script may contain any spaces, so the search stops at `'` or `{`.
pub fn is_padded(message: &[u8]) -> bool {
    contains(message.split(|byte| b"'{".contains(byte)).next().unwrap_or_default(), b"   ")
}
