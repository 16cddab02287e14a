mod profiles;

use profiles::{assert_refused, assert_warns, costs, fixture, in_metric, load_together};
use proflens_core::load;
use proflens_core::model::Document;
use proflens_core::query::Scope;

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(document.format, "folded");
    document
}

fn rows(document: &Document) -> Vec<String> {
    let costs = costs(document, &Scope::default());
    costs.iter().map(|(name, (self_cost, inclusive))| format!("{name} {self_cost} {inclusive}")).collect()
}

#[test]
fn agrees_with_perf() {
    let document = load(&fixture("folded/shop.folded")).unwrap();
    assert_eq!((document.format, &document.warnings[..]), ("folded", &[][..]));
    let (costs, mut total) = (costs(&document, &Scope::default()), 0);
    for line in String::from_utf8(fixture("folded/shop.report.txt")).unwrap().lines() {
        let (samples, name) = line.split_once("[.] ").unwrap();
        let samples: i64 = samples.trim().parse().unwrap();
        assert!(name.starts_with("0x") || costs[name].0 == samples, "{name}");
        total += samples;
    }
    assert_eq!(document.sections[0].metrics[0].total, total);
}

#[test]
fn frames_are_split_and_cleaned() {
    let document =
        open("# rate: 100\na;libc`<[u8; 32]>::f;a_[j] 2\na;read_[k] 3\na; 1\n 4\na;n::`anonymous'::g 1");
    assert_eq!(
        rows(&document),
        ["(unnamed) 1 1", "<[u8; 32]>::f 0 2", "a 2 7", "n::`anonymous'::g 1 1", "read 3 3"]
    );
    assert_eq!((document.sections[0].metrics[0].total, &document.warnings[..]), (11, &[][..]));
}

#[test]
fn fractions_are_kept_as_far_as_they_fit() {
    let metric = |text| open(text).sections.remove(0).metrics.remove(0);
    let exact = metric("a;b 31.25\na 6.\na 0.30000000000000004\n");
    assert_eq!((exact.total, exact.measure.decimals), (3755, 2));
    let large = metric("a;b 900000000000000000\na 0.125\n");
    assert_eq!((large.total, large.measure.decimals), (9_000_000_000_000_000_001, 1));
}

#[test]
fn two_counts_need_every_line_to_have_them() {
    let both = open("a;b 1 2\na 30 40\n");
    assert_eq!((costs(&both, &in_metric("before"))["a"], &rows(&both)[0][..]), ((30, 31), "a 40 42"));
    assert_eq!(rows(&open("thread 7 2\nthread 7;f 3\n")), ["f 3 3", "thread 7 2 5"]);
    assert_refused(load_together(&[("a", b"a;b 1 2\n"), ("b", b"a;b 1\n")]), "two counts");
}

#[test]
fn prose_around_stacks_is_skipped() {
    let document =
        open("It is slow; I tried it on 3\n$ head -n 2\na;b 1\nVM Periodic Task Thread 2\n\nTotal: 3\n");
    assert_eq!(rows(&document), ["VM Periodic Task Thread 2 2", "a 0 1", "b 1 1"]);
    assert_warns(&document, "reads as prose");
    assert!(document.warnings.iter().all(|warning| !warning.lost_data));
    assert!(!open("Hello\n\na;b 1\na;c 2\nThanks!\n").warnings[0].lost_data);
    for damage in ["Killed", "main 1x", "\0\0", "a;\0\0b 2"] {
        assert!(open(&format!("a;b 1\na;c 2\n{damage}\n")).warnings[0].lost_data, "{damage}");
    }
}

#[test]
fn a_semicolon_that_ends_every_stack_adds_no_frame() {
    assert_eq!(rows(&open("a (a.c);b (a.c); 3\na (a.c); 1\n")), ["a (a.c) 1 4", "b (a.c) 3 3"]);
    assert_eq!(rows(&open("a; 3\na;b 1\n")), ["(unnamed) 3 3", "a 0 4", "b 1 1"]);
}

#[test]
fn wrapped_stacks_are_joined_or_named() {
    let document = open("a;c 1\na;f(int,\nint);c 2\na;c\n4\n");
    assert_eq!(rows(&document), ["a 0 7", "c 7 7", "f(int, int) 0 2"]);
    assert_warns(&document, "were joined");
    let long = format!("a;{};c 2", "x".repeat(170));
    let cut = open(&format!("a;c 1\n{}\n{}\n{}\n", &long[..80], &long[80..160], &long[160..]));
    assert_eq!(rows(&cut), rows(&open(&format!("a;c 1\n{long}\n"))));
    assert_warns(&open("a;c 1\na;void\nf;c 2\n"), "If the line was wrapped");
    assert!(open("a;c 1\na;b").truncated);
}

#[test]
fn other_text_is_refused() {
    for text in [
        "We met in 2019; it rained on day 3\nThe next meeting is in room 12\n",
        "2024-05-01 10:00:00 GET /a;jsessionid=1 200\n2024-05-01 10:00:01 GET /b;jsessionid=2 404\n",
        "name;street\nAnn;Main Street 12\nBob;High Street 7\n",
        "id,count\n1, 5\n2, 7\n",
        "let a = 1;let b = 2\nfor(i=0;i<n;i++) x += 1\n",
        "#define A 1\n#define B 2\nint a;\n",
    ] {
        assert!(load(text.as_bytes()).is_err(), "{text}");
    }
}

#[test]
fn a_stack_may_be_very_deep() {
    assert_eq!(rows(&open(&format!("{}g 2\n", "f;".repeat(100_000)))), ["f 0 2", "g 2 2"]);
}
