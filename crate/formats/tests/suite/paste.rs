use formats::{Loader, load};
use model::{Document, Result};
use query::Scope;
use testing::wrappers::{HARMLESS, SURROUNDING};
use testing::{assert_refused, assert_warns, costs, fixture, fixtures, load_in_chunks};

const CALLS: &str = "# callgrind format\nevents: Ir\nfl=a.c\nfn=main\n1 10\nfn=work\n2 30\n";

fn open(text: &str) -> Document {
    load(text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

fn total(document: &Document) -> i64 {
    document.sections[0].metrics[0].total
}

fn removed(document: &Document) -> Option<&str> {
    document
        .details
        .iter()
        .find(|(label, _)| label == "Removed from the text")
        .and_then(|(_, what)| what.text())
}

fn texts() -> impl Iterator<Item = (String, String)> {
    fixtures()
        .into_iter()
        // Only programs handle these.
        .filter(|(name, _)| !name.ends_with(".pb.gz") && !name.ends_with(".heaptrack.zst"))
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap().trim_end().to_owned() + "\n"))
}

#[test]
fn a_clean_file_is_left_alone() {
    for (name, text) in texts() {
        assert_eq!(removed(&open(&text)), None, "{name}");
    }
}

#[test]
fn a_wrapped_fixture_reads_as_the_clean_one() {
    let mut differing = Vec::new();
    for (name, text) in texts() {
        let clean = open(&text);
        for (index, (how, wrap)) in HARMLESS.iter().chain(SURROUNDING).enumerate() {
            let is_same = load(wrap(&text).as_bytes()).is_ok_and(|mut wrapped| {
                // The line above a DTrace table is its title, be it prose.
                wrapped.sections[0].title.clone_from(&clean.sections[0].title);
                (&*wrapped.format, wrapped.truncated) == (&*clean.format, clean.truncated)
                    && (&wrapped.sections, &wrapped.symbols) == (&clean.sections, &clean.symbols)
                    && (index >= HARMLESS.len() || wrapped.warnings == clean.warnings)
            });
            differing.extend((!is_same).then(|| format!("{name} {how}")));
        }
    }
    assert!(differing.is_empty(), "{differing:#?}");
}

#[test]
fn chunks_change_nothing_in_a_paste() {
    // Longer than the head that decides what is removed.
    let long = format!("{CALLS}{}", "fn=größe\n1 1\n".repeat(6000));
    for (how, wrap) in HARMLESS.iter().chain(SURROUNDING) {
        let wrapped = wrap(&long);
        let whole = open(&wrapped);
        assert_eq!(costs(&whole, &Scope::default())["größe"].0, 6000, "{how}");
        assert!(load_in_chunks(wrapped.as_bytes(), &[1, 2, 7]).unwrap() == whole, "{how}");
    }
}

#[test]
fn harmless_layers_are_a_detail_and_skipped_text_is_a_warning() {
    let quoted = open(&format!("> ```\n> {}```\n", CALLS.replace('\n', "\n> ")));
    assert_eq!((removed(&quoted), quoted.warnings.len()), (Some("quoting, code fences"), 0));
    let in_prose = open(&format!("\nSee:\n```\n{CALLS}```\n5 7\n"));
    assert_warns(&in_prose, "Text around the profile was skipped");
    assert_eq!((total(&in_prose), in_prose.warnings[0].line), (40, Some(2)));
}

#[test]
fn line_numbers_are_those_of_the_pasted_text() {
    let document = open(&format!("See:\n\n```\n{CALLS}?\n```\n"));
    let damage = document.warnings.iter().find(|warning| warning.message.contains("A line is not in"));
    assert_eq!(damage.unwrap().line, Some(11));
}

#[test]
fn two_profiles_in_one_text_are_not_summed_silently() {
    assert_warns(&open(&format!("Before:\n```\n{CALLS}```\nAfter:\n```\n{CALLS}```\n")), "Several blocks");
}

#[test]
fn other_fences_and_a_fence_that_was_half_copied() {
    for (start, end) in [
        ("{code}\n", "\n{code}"),
        ("{{{\n", "\n}}}"),
        ("```", "```\n"),
        ("", "\n```\n9 9\n"),
        ("```\n", "\n"),
    ] {
        assert_eq!(total(&open(&format!("{start}{}{end}", CALLS.trim_end()))), 40, "{start}{end}");
    }
}

#[test]
fn a_signature_is_no_data() {
    assert_eq!(total(&open(&format!("{CALLS}\n-- \nSam\n+44 20 7946 0000\n"))), 40);
}

#[test]
fn other_margins() {
    let margins: [fn(usize) -> String; 7] = [
        |number| format!("{number}:"),
        |number| format!("{number:7} "),
        |number| format!("{number:4} │ "),
        |number| format!("Mar  4 05:06:{number:02} "),
        |number| format!("[{number:5}.000123] "),
        |number| format!("#7 {number}.25 "),
        |number| format!("test\tRun it\t2025-03-04T05:06:{number:02}.1Z "),
    ];
    for margin in margins {
        let text: String =
            CALLS.lines().zip(8..).map(|(line, number)| margin(number) + line + "\n").collect();
        let document = open(&text);
        assert_eq!((total(&document), document.warnings.len()), (40, 0), "{text}");
    }
}

#[test]
fn a_stray_carriage_return_ends_a_line() {
    assert_eq!(total(&open(&CALLS.replace("10\n", "10\r"))), 40);
}

#[test]
fn cursor_moves_stand_for_spaces() {
    assert_eq!(total(&open(&CALLS.replace("1 10", "1\x1b[3C10"))), 40);
}

#[test]
fn odd_characters_in_the_names_of_a_clean_file_survive() {
    for name in ["a\u{a0}b", "a\u{200b}b", "\x1b[31mred\x1b[0m", "a\rb", "```", "> a", "me@box:~$ ls"] {
        let document = open(&CALLS.replace("work", name));
        assert_eq!((costs(&document, &Scope::default())[name].0, removed(&document)), (30, None), "{name:?}");
    }
}

#[test]
fn a_column_of_rising_keys_is_no_margin() {
    let rows: String = (1..6).map(|key| format!("{key:9} read {:30}\n", key * 10)).collect();
    let document = open(&rows);
    assert_eq!((costs(&document, &Scope::default())["3 read"].0, removed(&document)), (30, None));
}

#[test]
fn prose_and_logs_are_refused_however_they_are_wrapped() {
    let prose = "My program is slow.\nIt got worse in version 2\nand nobody knows why.\n";
    for (how, wrap) in HARMLESS.iter().chain(SURROUNDING) {
        assert!(load(wrap(prose).as_bytes()).is_err(), "{how}");
    }
    let log: String = (1..9).map(|step| format!("2025-03-04 05:06:0{step} finished step {step}\n")).collect();
    assert_refused(load(log.as_bytes()), "No profile was recognised");
}

#[test]
fn a_line_of_megabytes_passes_through_a_layer() {
    let name = "n".repeat(3 << 20);
    let document = open(&format!("```\n{CALLS}fn={name}\n1 2\n```\n{name}\n"));
    assert_eq!((costs(&document, &Scope::default())[&name].0, total(&document)), (2, 42));
}

fn load_as(format: &str, bytes: &[u8]) -> Result<Document> {
    let mut loader = Loader::with_format(format)?;
    loader.push(bytes)?;
    loader.end_file()?;
    loader.finish()
}

#[test]
fn a_named_format_overrides_detection() {
    let rows = b"> 12:00:01 read    5\n> 12:00:02 write   2\n> 12:00:03 open    9\n";
    assert_refused(load(rows), "No profile was recognised");
    let document = load_as("dtrace", rows).unwrap();
    assert_eq!((&*document.format, total(&document), removed(&document)), ("dtrace", 16, Some("quoting")));
    assert_refused(load_as("massif", &fixture("callgrind/calls.out")), "Massif");
    assert_refused(load_as("gprof", b""), "massif, cachegrind, callgrind");
}
