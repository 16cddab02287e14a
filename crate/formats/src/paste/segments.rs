//! Code fences, shell prompts and the line above a mail's signature cut a text into segments. Those
//! that contain the profile are kept.

use super::{Head, Layer, is_blank, push_line};
use crate::common::detector::Verdict;
use crate::common::{Layout, Match};

#[derive(Clone, Default)]
struct Segments {
    cutter: Cutter,
    /// For each segment of the head, whether it is kept.
    choices: Vec<bool>,
    /// A segment after the head is kept if it is fenced as the profile is. `None` keeps them all.
    is_profile_fenced: Option<bool>,
    /// Prose is part of a tracer's own output, so to skip more of it is no cause for a warning.
    expects_prose: bool,
    has_skipped_prose: bool,
    keeps_command: bool,
    first_skipped: Option<u64>,
    last_read: Option<usize>,
    /// Where a second segment was read.
    first_joined: Option<u64>,
}

#[derive(Clone, Default)]
struct Cutter {
    cuts_at_prompts: bool,
    /// Chat programs let text follow the opening backticks.
    allows_text_after_fence: bool,
    segment: usize,
    /// The character and length of the fence that is open.
    fence: Option<(u8, usize)>,
    has_fences: bool,
}

struct Cut<'a> {
    segment: usize,
    is_fenced: bool,
    is_prompt: bool,
    /// Without a fence.
    text: &'a [u8],
}

/// The character and length of the fence that `line` starts with, and what follows it.
fn fence(line: &[u8]) -> Option<((u8, usize), &[u8])> {
    let line = line.trim_ascii();
    match line {
        [mark @ (b'`' | b'~'), ..] => {
            let length = line.iter().take_while(|&byte| byte == mark).count();
            (length >= 3).then_some(((*mark, length), &line[length..]))
        }
        // Jira and Trac.
        b"{code}" | b"{noformat}" | b"{{{" => Some(((b'{', 0), b"")),
        _ => None,
    }
}

fn is_language(text: &[u8]) -> bool {
    text.trim_ascii().iter().all(|byte| byte.is_ascii_alphanumeric() || b"+-_.#".contains(byte))
}

pub fn is_fence(line: &[u8]) -> bool {
    fence(line).is_some_and(|(_, rest)| is_language(rest))
}

/// `$ ls`, `me@host:~$ ls`, `[me@host src]# ls`, `bash-5.2$`, or a step of a CI log.
fn is_prompt(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    // A folded stack may start with anything.
    if line.contains(&b';') && line.last().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let start = &line[..line.len().min(200)];
    let ends_prompt =
        |&at: &usize| matches!(start[at..], [b'$' | b'#' | b'%'] | [b'$' | b'#' | b'%', b' ', ..]);
    let Some(sign) = (0..start.len()).find(ends_prompt) else {
        // In heaptrack's text, `+ a1` is an allocation.
        return matches!(line, [b'+', b' ', b'a'..=b'z' | b'.' | b'/', ..])
            && !line[2..].iter().all(u8::is_ascii_hexdigit)
            || line.starts_with(b"##[")
            || line.starts_with("❯".as_bytes());
    };
    let mut words = line[..sign]
        .split(|&byte| byte == b' ')
        .skip_while(|word| word.starts_with(b"(") && word.ends_with(b")"));
    let user = words.next().unwrap_or_default();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"[._-".contains(byte);
    let is_login = user.iter().position(|byte| !is_plain(byte)).is_some_and(|at| at > 0 && user[at] == b'@');
    let is_bare = line[sign] == b'$' && (sign == 0 || user.starts_with(b"bash-") || user.starts_with(b"~"));
    (is_login || is_bare) && words.count() <= 2
}

impl Cutter {
    fn cut<'a>(&mut self, line: &'a [u8]) -> Cut<'a> {
        let (mut text, mut starts_command) = (line, false);
        match (self.fence, fence(line)) {
            (None, Some((found, rest)))
                if is_language(rest)
                    || self.allows_text_after_fence && found.0 == b'`' && !rest.contains(&b'`') =>
            {
                (self.fence, self.has_fences) = (Some(found), true);
                self.segment += 1;
                text = if is_language(rest) { b"" } else { rest };
            }
            (Some((mark, length)), Some(((found, found_length), [])))
                if mark == found && found_length >= length =>
            {
                return self.close(b"");
            }
            (Some((b'{', _)), _) if line.trim_ascii_end() == b"}}}" => return self.close(b""),
            (Some((b'`', 3)), None) if line.trim_ascii_end().ends_with(b"```") => {
                return self.close(&line[..line.trim_ascii_end().len() - 3]);
            }
            _ if self.cuts_at_prompts && is_prompt(line) => {
                self.segment += 1;
                starts_command = true;
            }
            _ if matches!(line, b"-- " | b"-- \r") => {
                self.segment += 1;
                text = b"";
            }
            _ => {}
        }
        Cut { segment: self.segment, is_fenced: self.fence.is_some(), is_prompt: starts_command, text }
    }

    fn close<'a>(&mut self, text: &'a [u8]) -> Cut<'a> {
        self.fence = None;
        self.segment += 1;
        Cut { segment: self.segment - 1, is_fenced: true, is_prompt: false, text }
    }
}

struct Segment {
    verdict: Verdict,
    is_fenced: bool,
    length: usize,
}

impl Segment {
    fn rank(&self) -> (Match, bool, usize) {
        (self.verdict.certainty, self.is_fenced, self.length)
    }
}

fn judge_segments(head: &Head, mut cutter: Cutter) -> Vec<Segment> {
    let mut texts: Vec<(bool, Vec<u8>)> = Vec::new();
    for line in head.lines() {
        let cut = cutter.cut(line);
        texts.resize(cut.segment + 1, (cut.is_fenced, Vec::new()));
        push_line(&mut texts[cut.segment].1, if cut.is_prompt { b"" } else { cut.text });
    }
    if texts.len() == 1 {
        return Vec::new();
    }
    let judge = |(is_fenced, text): &(bool, Vec<u8>)| Segment {
        verdict: head.detector.judge(text),
        is_fenced: *is_fenced,
        length: text.len(),
    };
    texts.iter().map(judge).collect()
}

pub fn find(head: &Head) -> Option<Box<dyn Layer>> {
    let allows_text_after_fence = head.lines().any(|line| line.trim_ascii_end().ends_with(b"```"));
    for cuts_at_prompts in [true, false] {
        let cutter = Cutter { cuts_at_prompts, allows_text_after_fence, ..Cutter::default() };
        let segments = judge_segments(head, cutter.clone());
        let best = segments.iter().max_by_key(|segment| segment.rank())?;
        let is_found = best.verdict.format.is_some() && best.verdict.certainty >= head.verdict.certainty;
        // A tracer's parser reads the command, and what follows it may be recognised only by that.
        if cuts_at_prompts
            && (!is_found
                || best.verdict.is(Layout::FreeForm)
                || head.verdict.is(Layout::FreeForm) && head.verdict.certainty == Match::Certain)
        {
            continue;
        }
        if !is_found {
            let is_last_resort = head.goes_by_looks || head.verdict.format.is_some();
            return is_last_resort.then(|| Box::new(Segments { cutter, ..Segments::default() }) as _);
        }
        let is_kept = |segment: &Segment| {
            segment.verdict.is_same_format(best.verdict)
                && (segment.is_fenced == best.is_fenced || segment.verdict.certainty == Match::Certain)
        };
        let mut choices: Vec<_> = segments.iter().map(is_kept).collect();
        let is_fenced_or_prose = |segment: &Segment| segment.is_fenced || segment.verdict.format.is_none();
        let expects_prose =
            best.verdict.is(Layout::FreeForm) && best.is_fenced && segments.iter().all(is_fenced_or_prose);
        // Too little of the last segment may have been seen.
        choices.pop_if(|is_kept| !head.is_whole && !*is_kept);
        return Some(Box::new(Segments {
            cutter,
            choices,
            is_profile_fenced: Some(best.is_fenced),
            expects_prose,
            keeps_command: best.verdict.is(Layout::BelowCommand),
            ..Segments::default()
        }));
    }
    None
}

impl Layer for Segments {
    fn peel<'a>(&mut self, line: &'a [u8], number: u64) -> Option<&'a [u8]> {
        let Cut { segment, is_fenced, is_prompt, text } = self.cutter.cut(line);
        let is_like_profile = self.is_profile_fenced.is_none_or(|fenced| fenced == is_fenced);
        let is_kept = self.choices.get(segment).copied().unwrap_or(is_like_profile)
            && (!is_prompt || self.keeps_command);
        if !is_blank(text) {
            if !is_kept && !is_fenced && self.expects_prose {
                self.has_skipped_prose = true;
            } else if !is_kept {
                self.first_skipped.get_or_insert(number);
            } else if self.last_read.replace(segment).is_some_and(|last| last != segment) {
                self.first_joined.get_or_insert(number);
            }
        }
        is_kept.then_some(text)
    }

    fn name(&self) -> &'static str {
        match (self.has_skipped_prose, self.cutter.has_fences) {
            (true, _) => "code fences and the text around them",
            (_, true) => "code fences",
            _ => "prompts or a signature",
        }
    }

    fn warnings(&self) -> Vec<(Option<u64>, &'static str)> {
        let joined = "Several blocks of the text were read as one file. If they come from different runs, \
                      open them one at a time.";
        vec![(self.first_skipped, "Text around the profile was skipped."), (self.first_joined, joined)]
    }
}
