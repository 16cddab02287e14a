//! Generates data, prints it as libdtrace and bpftrace do, and reads it back.

use formats::load;
use model::Document;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use testing::samples;

const FUNCTIONS: &[&str] = &[
    "main",
    "read",
    "Shelf::count() const",
    "operator new[](unsigned long)",
    "operator<<(Sink&, Item const&)",
    "void sort<Item, Less>(Item*, Item*)",
    "std::map<int, std::pair<long, long> >::find(int const&) const",
    "(anonymous namespace)::scan(char const*)",
    "label[abi:cxx11]::size()",
    "-[Cart add:count:]",
];

const STRINGS: &[&str] = &[
    "nginx",
    "Web Content 2",
    "kworker/3:1",
    "queue:5672",
    "open:entry",
    "dtrace:write",
    "dtrace: 3 drops",
    "404",
    "7 zip",
    "12:30:01",
    "note:",
    "It failed.",
    "# two",
    "Killed",
    "a;b",
    "größe",
    "/var/lib/shop/a path with spaces that is longer than fifty columns 9",
    "exactly-fifty-bytes-long-and-so-it-has-no-padding0",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Type {
    Integer(usize),
    String,
    Symbol,
    Stack,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Integer(usize, i64),
    String(&'static str),
    Symbol(&'static str),
    /// Leaf first.
    Stack(Vec<&'static str>),
}

fn key(of: Type) -> BoxedStrategy<Key> {
    let integers = |width| match width {
        3 => (0..256_i64).boxed(),
        5 => (0..65_536_i64).boxed(),
        8 => prop_oneof![0..100_i64, -9..4_000_000_i64, 0..2_000_000_000_i64].boxed(),
        _ => prop_oneof![0..100_i64, any::<i64>()].boxed(),
    };
    match of {
        Type::Integer(width) => integers(width).prop_map(move |number| Key::Integer(width, number)).boxed(),
        Type::String => select([STRINGS, FUNCTIONS].concat()).prop_map(Key::String).boxed(),
        Type::Symbol => select(FUNCTIONS).prop_map(Key::Symbol).boxed(),
        Type::Stack => vec(select(FUNCTIONS), 0..4).prop_map(Key::Stack).boxed(),
    }
}

fn plain_types(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Type>> {
    let (int, long) = (Type::Integer(8), Type::Integer(16));
    vec(select(vec![int, int, long, Type::Integer(5), Type::String, Type::String, Type::Symbol]), count)
}

fn stack_types() -> impl Strategy<Value = Vec<Type>> {
    (plain_types(0..3), 1..3_usize)
        .prop_map(|(types, stacks)| [types, vec![Type::Stack; stacks]].concat())
        .prop_shuffle()
}

/// Distinct tuples of keys, in ascending order of their values.
fn aggregation<V: Ord + Clone + std::fmt::Debug>(
    types: impl Strategy<Value = Vec<Type>>,
    value: impl Strategy<Value = V> + Clone,
) -> impl Strategy<Value = Vec<(Vec<Key>, V)>> {
    types
        .prop_flat_map(move |types| {
            btree_map(types.into_iter().map(key).collect::<Vec<_>>(), value.clone(), 1..7)
        })
        .prop_map(|entries| {
            let mut entries = Vec::from_iter(entries);
            entries.sort_by(|a, b| a.1.cmp(&b.1));
            entries
        })
}

fn values() -> impl Strategy<Value = i64> + Clone {
    prop_oneof![0..20_i64, -50..100_000_i64, 0..1_i64 << 59]
}

/// Counts for consecutive powers of two; the first and last are not zero.
fn counts() -> impl Strategy<Value = Vec<i64>> + Clone {
    let count = || prop_oneof![1..5_i64, 1..1_000_000_000_i64];
    (count(), vec(prop_oneof![Just(0), count()], 0..5), count())
        .prop_map(|(first, middle, last)| [vec![first], middle, vec![last]].concat())
}

fn label(keys: &[Key]) -> String {
    let text = |key: &Key| match key {
        Key::Integer(_, number) => Some(number.to_string()),
        Key::String(text) | Key::Symbol(text) => Some((*text).to_owned()),
        Key::Stack(_) => None,
    };
    keys.iter().filter_map(text).collect::<Vec<_>>().join(" ")
}

fn frames(keys: &[Key]) -> Vec<&str> {
    keys.iter()
        .flat_map(|key| if let Key::Stack(frames) = key { &frames[..] } else { &[] })
        .copied()
        .collect()
}

/// As `samples` describes an entry.
fn described(keys: &[Key], value: i64) -> String {
    let label = label(keys);
    if !keys.iter().any(|key| matches!(key, Key::Stack(_))) {
        return format!("{label} {value}");
    }
    let frames: Vec<_> = frames(keys).into_iter().rev().collect();
    format!("{label}{}{} {value}", if label.is_empty() { "" } else { ": " }, frames.join(";"))
}

/// Reads the text as it is, and with white space added to the end of every line.
#[track_caller]
fn read_back(text: &str, format: &str, expected: Vec<String>) -> Document {
    // DTrace pads its keys, and only a line before them shows how much of that was added.
    let start = if format == "dtrace" && !text.contains("dtrace: script") { dtrace::START } else { "" };
    let end = [" ", "\t", "  ", " \t", "     "][text.len() % 5];
    read_exactly(&format!("{start}{text}").replace('\n', &format!("{end}\n")), format, expected.clone());
    read_exactly(text, format, expected)
}

#[track_caller]
fn read_exactly(text: &str, format: &str, expected: Vec<String>) -> Document {
    let document = load(text.as_bytes()).unwrap_or_else(|error| panic!("{}\n{text}", error.message));
    let sections: Vec<_> = (0..document.sections.len()).map(|section| samples(&document, section)).collect();
    assert_eq!(
        (&*document.format, sections, &document.warnings[..]),
        (format, vec![expected], &[][..]),
        "\n{text}"
    );
    document
}

fn assert_counts(document: &Document, entries: &[(Vec<Key>, Vec<i64>)], first_low: i64) {
    for (histogram, (_, counts)) in document.sections[0].histograms.iter().zip(entries) {
        let filled = histogram.buckets.iter().filter(|bucket| bucket.count > 0);
        let read: Vec<_> = filled.map(|bucket| (bucket.low, bucket.high, bucket.count)).collect();
        let bucket = |(power, &count)| (Some(first_low << power), Some(first_low << power << 1), count);
        assert_eq!(read, counts.iter().enumerate().map(bucket).filter(|row| row.2 > 0).collect::<Vec<_>>());
    }
    assert_eq!(document.sections[0].histograms.len(), entries.len());
}

mod dtrace {
    use super::{Key, frames, label};

    pub const START: &str = "dtrace: script 'shop.d' matched 4 probes\n";

    /// C pads by bytes.
    fn padded(text: &str) -> String {
        format!("  {text}{}", " ".repeat(50_usize.saturating_sub(text.len())))
    }

    pub fn stack(frames: &[&str]) -> String {
        frames.iter().fold("\n".to_owned(), |text, frame| format!("{text}{:14}shop`{frame}+0x1c\n", ""))
    }

    pub fn keys(keys: &[Key]) -> String {
        let field = |key: &Key| match key {
            Key::Integer(width, number) => format!(" {number:>width$}"),
            Key::String(text) => padded(text),
            Key::Symbol(name) => padded(&format!("shop`{name}")),
            Key::Stack(frames) => stack(frames),
        };
        keys.iter().map(field).collect()
    }

    pub fn quantize(counts: &[i64]) -> String {
        let total: i64 = counts.iter().sum();
        let mut text =
            format!("\n{:>16} {:>41} {:<9}\n", "value", "------------- Distribution -------------", "count");
        for (power, count) in [&[0], counts, &[0]].concat().into_iter().enumerate() {
            let bar = "@".repeat(((80 * count + total) / (2 * total)) as usize);
            text += &format!("{:>16} |{bar:<40} {count:<9}\n", 2 << power);
        }
        text
    }

    /// The histogram of an empty stack without other keys is printed exactly as one without a key.
    pub fn are_histograms_of_one_kind<V>(entries: &[(Vec<Key>, V)]) -> bool {
        let is_named = |(keys, _): &(Vec<Key>, V)| !frames(keys).is_empty() || !label(keys).is_empty();
        let has_stack = entries[0].0.iter().any(|key| matches!(key, Key::Stack(_)));
        !has_stack || starts_with_frames(entries) && entries.iter().all(is_named)
    }

    /// A first entry without frames, or with a key of 64 bits before an empty stack, is printed exactly
    /// as other aggregations before this one would be.
    pub fn starts_with_frames<V>(entries: &[(Vec<Key>, V)]) -> bool {
        let is_like_value =
            |pair: &[Key]| matches!(pair, [Key::Integer(16, _), Key::Stack(frames)] if frames.is_empty());
        !frames(&entries[0].0).is_empty() && !entries[0].0.windows(2).any(is_like_value)
    }
}

mod bpftrace {
    use super::Key;

    pub fn keys(keys: &[Key]) -> String {
        let field = |key: &Key| match key {
            Key::Integer(_, number) => number.to_string(),
            Key::String(text) | Key::Symbol(text) => (*text).to_owned(),
            Key::Stack(frames) if frames.is_empty() => String::new(),
            Key::Stack(frames) => {
                frames.iter().fold("\n".to_owned(), |text, frame| format!("{text}    {frame}+28\n"))
            }
        };
        format!("@m[{}]:", keys.iter().map(field).collect::<Vec<_>>().join(", "))
    }

    pub fn hist(counts: &[i64], first_low: i64) -> String {
        let most = counts.iter().max().unwrap();
        let row = |(power, count): (usize, &i64)| {
            let label = format!("[{}, {})", first_low << power, first_low << power << 1);
            format!("{label:<16}{count:>8} |{:<52}|\n", "@".repeat((52 * count / most) as usize))
        };
        counts.iter().enumerate().map(row).collect()
    }
}

/// As a mail or a web page indents it, and with or without the spaces that end lines.
fn pasted(text: &str, margin: usize, is_trimmed: bool) -> String {
    text.lines()
        .map(|line| format!("{:margin$}{}\n", "", if is_trimmed { line.trim_end() } else { line }))
        .collect()
}

fn has_frames<V>(entries: &[(Vec<Key>, V)]) -> bool {
    entries.iter().any(|(keys, _)| !frames(keys).is_empty())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        cases: 1500,
        ..ProptestConfig::default()
    })]

    #[test]
    fn dtrace_tables(entries in aggregation(plain_types(1..5), values()), margin in 0..5_usize) {
        let rows: String = entries.iter().map(|(keys, value)| format!("{} {value:>16}\n", dtrace::keys(keys))).collect();
        let expected = entries.iter().map(|(keys, value)| described(keys, *value)).collect();
        read_back(&pasted(&format!("\n{rows}"), margin, false), "dtrace", expected);
    }

    #[test]
    fn dtrace_stacks(
        entries in aggregation(stack_types(), values()).prop_filter("", |entries| dtrace::starts_with_frames(entries)),
        margin in 0..5_usize,
    ) {
        let text: String = entries.iter().map(|(keys, value)| format!("{} {value:>16}\n", dtrace::keys(keys))).collect();
        let expected = entries.iter().map(|(keys, value)| described(keys, *value)).collect();
        read_back(&pasted(&format!("{}\n{text}", dtrace::START), margin, false), "dtrace", expected);
    }

    #[test]
    fn dtrace_histograms(
        entries in aggregation(prop_oneof![plain_types(1..4), stack_types()], counts())
            .prop_filter("", |entries| dtrace::are_histograms_of_one_kind(entries)),
        margin in 0..5_usize,
    ) {
        let text: String = entries.iter().map(|(keys, counts)| dtrace::keys(keys) + &dtrace::quantize(counts) + "\n").collect();
        let expected = entries.iter().map(|(keys, counts)| described(keys, counts.iter().sum())).collect();
        assert_counts(&read_back(&pasted(&format!("\n{text}"), margin, false), "dtrace", expected), &entries, 4);
    }

    #[test]
    fn dtrace_values_before_their_keys(
        entries in aggregation(Just(vec![Type::Symbol]), 0..1_000_000_000_i64),
        width in select(vec![0, 8, 16_usize]),
        probe in select(vec!["", "  0      2                             :END "]),
    ) {
        let row = |(keys, value): &(Vec<Key>, i64)| format!("{value:>width$} shop`{}+0x1c\n", label(keys));
        let text = format!("{}{probe}{}\n", dtrace::START, entries.iter().map(row).collect::<String>());
        read_back(&text, "dtrace", entries.iter().map(|(keys, value)| described(keys, *value)).collect());
    }

    #[test]
    fn dtrace_records(
        records in vec((0..200, 1..2_000_000, select(FUNCTIONS), select(vec!["entry", "return", "1c", "on-cpu"])), 1..6),
        traced in plain_types(0..3).prop_flat_map(|types| types.into_iter().map(key).collect::<Vec<_>>()),
        stack in vec(select(FUNCTIONS), 0..3),
        (margin, is_trimmed) in (0..5_usize, any::<bool>()),
    ) {
        let mut text = format!("CPU {:>6} {:>32}\n", "ID", "FUNCTION:NAME");
        let mut expected = Vec::new();
        for (cpu, id, function, name) in records {
            let probe = format!("{function}:{name}");
            let frames = if stack.is_empty() { String::new() } else { dtrace::stack(&stack) };
            text += &format!("{cpu:>3} {id:>6} {probe:>32} {}{frames}\n", dtrace::keys(&traced));
            expected.push(if stack.is_empty() { format!("{probe} 1") } else { described(&[Key::Stack(stack.clone())], 1) });
        }
        read_back(&pasted(&text, margin, is_trimmed), "dtrace", expected);
    }

    #[test]
    fn dtrace_flow(steps in vec(prop::option::of(select(FUNCTIONS)), 0..40), traced in select(vec!["", "       12"])) {
        let (mut text, mut open, mut expected) = (format!("CPU {:<41}\n", "FUNCTION"), Vec::new(), Vec::new());
        for call in [Some("main")].into_iter().chain(steps) {
            let Some(name) = call.or_else(|| open.pop()) else { continue };
            let field = format!("{} {} {name}", "  ".repeat(open.len()), if call.is_some() { "->" } else { "<-" });
            text += &format!("  0 {field:<41} {traced}\n");
            open.extend(call);
            expected.extend(call.map(|_| format!("{} 1", open.join(";"))));
        }
        read_back(&text, "dtrace", expected);
    }

    #[test]
    fn bpftrace_maps(
        entries in prop_oneof![
            aggregation(plain_types(1..4), values()),
            aggregation(stack_types(), values()).prop_filter("", |entries| has_frames(entries)),
        ],
    ) {
        let text: String = entries.iter().map(|(keys, value)| format!("{} {value}\n", bpftrace::keys(keys))).collect();
        let expected = entries.iter().map(|(keys, value)| described(keys, *value)).collect();
        read_back(&format!("Attached 1 probe\n\n{text}"), "bpftrace", expected);
    }

    #[test]
    fn bpftrace_histograms(
        entries in prop_oneof![
            aggregation(plain_types(1..4), counts()),
            aggregation(stack_types(), counts()).prop_filter("", |entries| has_frames(entries)),
        ],
        first_low in select(vec![2, 1_000_000_i64]),
    ) {
        let entry = |(keys, counts): &(Vec<Key>, Vec<i64>)| format!("{}\n{}\n", bpftrace::keys(keys), bpftrace::hist(counts, first_low));
        let expected = entries.iter().map(|(keys, counts)| described(keys, counts.iter().sum())).collect();
        let document = read_back(&entries.iter().map(entry).collect::<String>(), "bpftrace", expected);
        assert_counts(&document, &entries, first_low);
    }
}
