use crate::text::printable;

/// A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe keeps it text.
pub fn csv_text(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.is_empty() { String::new() } else { format!("\"{guard}{}\"", text.replace('"', "\"\"")) }
}

/// Text that stays text in a paragraph of Markdown or MDX, and in a pull request names no user or issue.
pub fn markdown_text(text: &str) -> String {
    markdown(text, false)
}

/// The same for a table, which has no `<` at all and reads well as plain text too.
pub fn markdown_cell(text: &str) -> String {
    markdown(text, true)
}

/// Whether a line that starts with this text is a list, a rule, a directive or, in MDX, code.
fn starts_block(text: &str) -> bool {
    let word = text.split(' ').next().unwrap_or_default();
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    matches!(word, "import" | "export")
        || word.starts_with(":::")
        || word.bytes().all(|byte| b"-+=".contains(&byte))
        || word.strip_suffix(['.', ')']).is_some_and(is_number)
}

fn markdown(text: &str, in_table: bool) -> String {
    // Invisible, and keeps a forge from making a mention, a reference or a link. MDX refuses an HTML comment.
    let gap = '\u{2060}';
    let (text, mut markdown) = (printable(text), String::new());
    for (index, character) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + character.len_utf8()..]);
        let is_inside_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let follows_www =
            || before.as_bytes().last_chunk::<3>().is_some_and(|it| it.eq_ignore_ascii_case(b"www"));
        match (character, in_table) {
            (_, false) if index == 0 && starts_block(&text) => {
                markdown += &format!("&#{};", u32::from(character))
            }
            // MDX runs what follows it, and Liquid and Jinja do so even after a backslash.
            ('{', _) => markdown += "&#123;",
            ('_', true) if is_inside_word => markdown.push('_'),
            // As entities, they cannot end a cell or start a tag whatever precedes them.
            ('<', true) => markdown += "&lt;",
            ('>', true) => markdown += "&gt;",
            ('&', true) => markdown += "&amp;",
            ('|', true) => markdown += "&#124;",
            ('@' | '#', _) => markdown += &format!("{character}{gap}"),
            (':', _) if after.starts_with(if in_table { "/" } else { "//" }) => {
                markdown += &format!(":{gap}")
            }
            ('.', true) if before.ends_with("www") => markdown += &format!("{gap}."),
            ('.', false) if follows_www() => markdown += &format!(".{gap}"),
            ('\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '<' | '>' | '&' | '|', _) => {
                markdown.extend(['\\', character])
            }
            _ => markdown.push(character),
        }
    }
    markdown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_makes_no_tag_mention_or_link() {
        let text = "<b>a_b|@x http://www.y";
        assert_eq!(markdown_text(text), "\\<b\\>a\\_b\\|@\u{2060}x http:\u{2060}//www.\u{2060}y");
        assert_eq!(markdown_cell(text), "&lt;b&gt;a_b&#124;@\u{2060}x http:\u{2060}//www\u{2060}.y");
    }

    #[test]
    fn markdown_starts_no_expression_or_block() {
        assert_eq!(markdown_cell("{{a}} {% b"), "&#123;&#123;a}} &#123;% b");
        let starts = ["import a", "- a", "1. a", "---", "imports", "-5%", "1.5 s", ""];
        let escaped = ["&#105;mport a", "&#45; a", "&#49;. a", "&#45;--", "imports", "-5%", "1.5 s", ""];
        assert_eq!(starts.map(markdown_text), escaped);
    }
}
