use crate::text::printable;

/// A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe keeps it text.
pub fn csv_text(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.is_empty() { String::new() } else { format!("\"{guard}{}\"", text.replace('"', "\"\"")) }
}

/// Escapes more than JSON demands, so that the text is harmless in a terminal or a `<script>` too.
pub fn json_text(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            _ if character == '<'
                || printable(character.encode_utf8(&mut [0; 4])).chars().ne([character]) =>
            {
                json += &format!("\\u{:04x}", u32::from(character));
            }
            _ => json.push(character),
        }
    }
    json + "\""
}

/// Text that stays text in a paragraph of Markdown, and in a pull request names no user or issue.
pub fn markdown_text(text: &str) -> String {
    markdown(text, false)
}

/// The same for a table, which has no `<` at all and reads well as plain text too.
pub fn markdown_cell(text: &str) -> String {
    markdown(text, true)
}

fn markdown(text: &str, in_table: bool) -> String {
    // Invisible, and keeps a forge from making a mention, a reference or a link.
    let gap = if in_table { "\u{2060}" } else { "<!-- -->" };
    let (text, mut markdown) = (printable(text), String::new());
    for (index, character) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + character.len_utf8()..]);
        let is_inside_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let follows_www =
            || before.as_bytes().last_chunk::<3>().is_some_and(|it| it.eq_ignore_ascii_case(b"www"));
        match (character, in_table) {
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
        assert_eq!(markdown_text(text), r"\<b\>a\_b\|@<!-- -->x http:<!-- -->//www.<!-- -->y");
        assert_eq!(markdown_cell(text), "&lt;b&gt;a_b&#124;@\u{2060}x http:\u{2060}//www\u{2060}.y");
    }
}
