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

pub fn markdown_text(text: &str) -> String {
    let characters: Vec<_> = printable(text).chars().collect();
    let mut markdown = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let (before, after) = (characters.get(index.wrapping_sub(1)), characters.get(index + 1));
        let is_inside_word =
            [before, after].iter().all(|side| side.is_some_and(|side| side.is_alphanumeric()));
        match character {
            '_' if is_inside_word => markdown.push('_'),
            // As entities, they cannot end a cell or start a tag whatever precedes them.
            '<' => markdown += "&lt;",
            '>' => markdown += "&gt;",
            '&' => markdown += "&amp;",
            '|' => markdown += "&#124;",
            // An invisible joiner keeps a forge from making a mention, a reference or a link of it.
            '@' | '#' => markdown.extend([character, '\u{2060}']),
            ':' if after == Some(&'/') => markdown += ":\u{2060}",
            '.' if characters[..index].ends_with(&['w'; 3]) => markdown += "\u{2060}.",
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => markdown.extend(['\\', character]),
            _ => markdown.push(character),
        }
    }
    markdown
}
