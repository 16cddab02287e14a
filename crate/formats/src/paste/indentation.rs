//! Indentation that every line of the profile has gained.

use super::{Head, Layer, is_blank, push_line};
use crate::common::Layout;

#[derive(Clone)]
struct Indentation {
    margin: Vec<u8>,
    /// Whether the lines without the margin are prose around indented code in Markdown.
    is_in_prose: bool,
    first_skipped: Option<u64>,
}

pub fn find(head: &Head) -> Option<Box<dyn Layer>> {
    let mut margin: Option<&[u8]> = None;
    let (mut prose, mut was_indented) = (Vec::new(), None);
    for line in head.lines() {
        if is_blank(line) {
            was_indented = None;
            continue;
        }
        let indent = &line[..line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()];
        // Only a blank line can separate prose from a profile.
        if was_indented.replace(!indent.is_empty()) == Some(indent.is_empty()) {
            return None;
        }
        if indent.is_empty() {
            push_line(&mut prose, line);
        } else {
            let common = margin.unwrap_or(indent).iter().zip(indent).take_while(|(a, b)| a == b).count();
            margin = Some(&indent[..common]);
        }
    }
    let margin = margin.filter(|margin| !margin.is_empty())?;
    let mut inner = Vec::new();
    head.lines().for_each(|line| push_line(&mut inner, line.strip_prefix(margin).unwrap_or_default()));
    let (inner, outer) = (head.detector.judge(&inner), head.verdict);
    let is_in_prose = !prose.is_empty();
    let is_markdown_code = margin.starts_with(b"    ") || margin.starts_with(b"\t");
    if is_in_prose && (!is_markdown_code || head.detector.judge(&prose).format.is_some()) {
        return None;
    }
    let indents_itself = inner.is(Layout::Indented) || inner.is(Layout::FreeForm);
    let is_no_worse = inner.format.is_some() && inner.certainty == outer.certainty && !indents_itself;
    let is_better = inner.certainty > outer.certainty || is_no_worse || head.goes_by_looks && !is_in_prose;
    is_better
        .then(|| Box::new(Indentation { margin: margin.to_vec(), is_in_prose, first_skipped: None }) as _)
}

impl Layer for Indentation {
    fn peel<'a>(&mut self, line: &'a [u8], number: u64) -> Option<&'a [u8]> {
        if self.is_in_prose && line.first().is_some_and(|first| !first.is_ascii_whitespace()) {
            self.first_skipped.get_or_insert(number);
            return None;
        }
        Some(&line[self.margin.iter().zip(line).take_while(|(a, b)| a == b).count()..])
    }

    fn name(&self) -> &'static str {
        "indentation"
    }

    fn warnings(&self) -> Vec<(Option<u64>, &'static str)> {
        vec![(self.first_skipped, "Text around the indented profile was skipped.")]
    }
}
