//! The ways in which a profile's text reaches people.

const BEFORE: &str = "Hi all,\n\nNote: since version 2 my program is slow.\n3 runs gave the same result:\n- it takes 40 s\n* and 2 GB\n\n";
const AFTER: &str = "\n2 things puzzle me. Any ideas?\n\n-- \nSam\n";
const CODE: &str = "```c\nint total = 0;\n*next = 5;\n10 20\n```\n";
const PROMPT: &str = "\x1b[?2004h\x1b]0;sam@box: ~\x07\x1b[01;32msam@box\x1b[00m:\x1b[01;34m~\x1b[00m$ ";

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().zip(1..).map(|(line, number)| change(number, line) + "\n").collect()
}

fn prefixed(text: &str, prefix: &str) -> String {
    each_line(text, |_, line| format!("{prefix}{line}").trim_end().to_owned())
}

fn fenced(text: &str) -> String {
    format!("{BEFORE}{CODE}\n```text\n{text}```\n{AFTER}")
}

fn numbered(text: &str) -> String {
    each_line(text, |number, line| format!("{number:6}\t{line}"))
}

fn logged(text: &str) -> String {
    each_line(text, |number, line| format!("2025-03-04T05:06:07.{number:07}Z {line}"))
}

pub type Wrapper = (&'static str, fn(&str) -> String);

/// Each takes text that ends in a newline. These add no line, and leave nothing to warn of.
pub const HARMLESS: &[Wrapper] = &[
    ("quoted", |text| prefixed(text, "> ")),
    ("quoted three deep", |text| prefixed(text, "> > > ")),
    ("quoted two deep, tightly", |text| prefixed(text, ">> ")),
    ("quoted without a space", |text| prefixed(text, ">")),
    ("coloured", |text| each_line(text, |_, line| format!("\x1b[1;32m{line}\x1b[0m\x1b[K"))),
    ("with CR alone", |text| text.replace('\n', "\r")),
    ("with LF CR", |text| text.replace('\n', "\n\r")),
    ("with CR CR LF", |text| text.replace('\n', "\r\r\n")),
    ("with non-breaking spaces", |text| text.replace(' ', "\u{a0}")),
    ("with spaces as in HTML mail", |text| text.replace("  ", "\u{a0} ")),
    ("with zero-width spaces", |text| each_line(text, |_, line| format!("\u{200b}{line}\u{feff}"))),
    ("indented", |text| prefixed(text, "    ")),
    ("numbered", numbered),
    ("in a CI log", logged),
    ("in a Jenkins log", |text| prefixed(text, "[2025-03-04T05:06:07.123Z] ")),
    ("numbered, quoted and logged", |text| logged(&prefixed(&numbered(text), "> "))),
];

/// These add other text.
pub const SURROUNDING: &[Wrapper] = &[
    ("in a bare fence", |text| format!("~~~\n{text}~~~")),
    ("in a fence among prose", fenced),
    ("in a fence in a list", |text| format!("1. Run it:\n{}2. Wait.\n", prefixed(&fenced(text), "   "))),
    ("in a quoted fence", |text| format!("Sam wrote:\n{}\nSo do I.\n", prefixed(&fenced(text), "> "))),
    ("numbered in a fence", |text| fenced(&numbered(text))),
    ("in a reply", |text| format!("{BEFORE}> Kim wrote:\n{}>\n> Me too.\n{AFTER}", prefixed(text, "> > "))),
    ("in prose", |text| format!("{BEFORE}{text}{AFTER}")),
    ("indented in prose", |text| format!("{BEFORE}{}{AFTER}", prefixed(text, "    "))),
    ("in a terminal", |text| {
        let run = "./demo\n\x1b[?2004l\rloading\n10 files read\n";
        format!("{PROMPT}{run}{PROMPT}cat out\n\x1b[?2004l\r{text}{PROMPT}").replace('\n', "\r\n")
    }),
];
