//! Makes sections, each with a title of its own.

use model::{
    Builder, FrameId, Metric, Samples, Section, Shape, StackId, StringId, Symbols, TextInterner, Unit,
};

use super::text::words;

/// Longer text is prose.
const LONGEST_TITLE: usize = 80;

#[derive(Default)]
pub struct Titles {
    /// The text above the next section.
    offered: Vec<u8>,
    used: TextInterner,
}

impl Titles {
    pub fn offer(&mut self, text: &[u8]) {
        self.offered.clear();
        let text = text.strip_suffix(b":").or(text.strip_suffix(b",")).unwrap_or(text);
        if text.len() <= LONGEST_TITLE && text.iter().any(u8::is_ascii_alphanumeric) {
            self.offered.extend(words(text).flat_map(|word| b" ".iter().chain(word)).skip(1));
        }
    }

    /// Empty if no text was offered.
    pub fn take(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.offered)).into_owned()
    }

    /// Adds a section under its own title or, failing that, its kind and position.
    pub fn add(&mut self, mut section: Section, kind: &str, out: &mut Builder) {
        let position = out.sections.len() + 1;
        if section.title.is_empty() {
            section.title = if position == 1 { kind.to_owned() } else { format!("{kind} {position}") };
        }
        while self.used.find(section.title.as_bytes()).is_some() {
            section.title += &format!(" ({position})");
        }
        self.used.intern(section.title.as_bytes());
        out.sections.push(section);
    }
}

/// The title of the next section: its file's name if several are opened together, or else its kind.
pub fn run_title(kind: &str, out: &Builder) -> String {
    match (out.file_prefix.strip_suffix(": "), out.sections.len()) {
        (Some(file), _) => file.to_owned(),
        (None, 0) => kind.to_owned(),
        (None, earlier) => format!("{kind}, run {}", earlier + 1),
    }
}

/// The first command is the document's, and any other is a detail.
pub fn add_command(text: &[u8], out: &mut Builder) -> String {
    let command = String::from_utf8_lossy(text).into_owned();
    if *out.command.get_or_insert_with(|| command.clone()) != command {
        out.add_detail("Other command", text);
    }
    command
}

/// A section with one metric, the number of events.
pub fn counted(title: String, samples: Samples, shape: fn(Samples) -> Shape, out: &mut Builder) -> Section {
    let total = out.total(&samples.values[0]);
    Section::new(title, vec![Metric::new("count", "Count", Unit::Count, total)], shape(samples))
}

/// Nothing says whether a bare number is a count, a sum or an average.
pub fn value_metric(total: i64) -> Metric {
    Metric::new("value", "Value", Unit::Count, total)
}

/// The one row of an aggregation without keys.
pub fn keyless(name: &[u8], value: i64, out: &mut Builder) -> Samples {
    let mut samples = Samples::new(1);
    let stack = samples.stacks.child(StackId::EMPTY, out.symbols.add_named_frame(name, b""));
    samples.push(stack, StringId::EMPTY, &[value]);
    samples
}

/// The other keys and then the frames, leaf first.
pub fn histogram_key(label: &[u8], frames: &[FrameId], symbols: &Symbols) -> String {
    let names: Vec<_> = frames.iter().map(|&frame| symbols.name(symbols.frame(frame).function)).collect();
    let separator = if label.is_empty() || names.is_empty() { "" } else { ": " };
    format!("{}{separator}{}", String::from_utf8_lossy(label), names.join(" ← "))
}

pub fn saturate(value: i128, line: Option<u64>, out: &mut Builder) -> i64 {
    i64::try_from(value).unwrap_or_else(|_| {
        out.warn_overflow(line);
        if value < 0 { i64::MIN } else { i64::MAX }
    })
}
