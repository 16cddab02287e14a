use formats::load;
use model::Document;
use query::{Grouping, Scope};
use testing::{assert_refused, assert_warns, costs, fixture, load_in_chunks};

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(&*document.format, "bpftrace");
    document
}

fn sections(document: &Document) -> Vec<String> {
    let sections = document.sections.iter();
    sections
        .map(|section| format!("{} {}", section.title, section.metrics[section.default_metric].total))
        .collect()
}

fn rows(document: &Document, section: u32) -> Vec<String> {
    let costs = costs(document, &Scope { section, ..Scope::default() });
    costs.iter().map(|(name, (self_cost, inclusive))| format!("{name} {self_cost} {inclusive}")).collect()
}

#[test]
fn each_map_is_a_section() {
    let text = fixture("bpftrace/shop.txt");
    let document = load(&text).unwrap();
    assert_eq!(document.warnings, []);
    assert_eq!(sections(&document), ["@bytes 115200", "@calls 2100", "@cpu 196", "@size 1200"]);
    assert_eq!(rows(&document, 1), ["free 4101 900 900", "malloc 4101 1200 1200"]);
    assert_eq!(
        rows(&document, 2),
        ["count_in_stock() 100 100", "main 0 194", "next_random() 45 45", "price_basket() 49 94"]
    );
    assert_eq!(load_in_chunks(&text, &[1, 7]).unwrap(), document);
}

#[test]
fn intervals_end_at_a_time_or_a_repeated_key() {
    let document =
        open("@[a]: 1\n\n@[b[0]]: -2\n@[a]: 4\n10:00:01\n@[c]: count 3, average 2, total 6\n@n: 1\n@n: 2\n");
    assert_eq!(sections(&document)[..3], ["@ -1", "@ (2) 4", "@ at 10:00:01 6"]);
    assert_eq!((document.sections.len(), &rows(&document, 0)[1][..]), (5, "b[0] -2 -2"));
}

#[test]
fn histograms_are_read_by_label_and_count() {
    let document =
        open("@h[x, 1]:\n(..., 0) 1 |@|\n[0] 2 |@@\n |\n[1, 3] 3 ||\n\n[4K, 1M) 4\n[1G, ...) 5 |@|\n");
    let histogram = &document.sections[0].histograms[0];
    let buckets: Vec<_> =
        histogram.buckets.iter().map(|bucket| (bucket.low, bucket.high, bucket.count)).collect();
    let middle = [(Some(0), Some(1), 2), (Some(1), Some(4), 3), (Some(4096), Some(1 << 20), 4)];
    assert_eq!(buckets, [&[(None, Some(0), 1)], &middle[..], &[(Some(1 << 30), None, 5)]].concat());
    assert_eq!((&histogram.key[..], document.warnings.len()), ("x 1", 0));
}

#[test]
fn frames_lose_address_offset_and_place() {
    let document = open(
        "@[\n\t55d0c0de1040 f(int, int)+16 (/bin/a (deleted))\n\t[inlined] g@/n/@x/u.h:12\n\
         \tS[abi:cxx11]::operator+(S)+4@/a.c:9\n\tmemcpy@plt+2\n\t0x7f00\n]: 4\n",
    );
    let expected =
        ["0x7f00 0 4", "S[abi:cxx11]::operator+(S) 0 4", "f(int, int) 4 4", "g 0 4", "memcpy@plt 0 4"];
    assert_eq!(rows(&document, 0), expected);
    assert!(
        ["/bin/a (deleted)", "/n/@x/u.h"].iter().all(|text| document.symbols.find_string(text).is_some())
    );
}

#[test]
fn scripts_and_prose_are_not_data() {
    let document = open(
        "I ran this 3\n$ sudo bpftrace x.bt\n  @a[comm] = count();\n  @b[pid] = 1;\n^C@a[sh]: 5\nWhy 5\n",
    );
    assert_eq!((sections(&document), &document.warnings[..]), (vec!["@a 5".to_owned()], &[][..]));
    assert_eq!(document.command.as_deref(), Some("sudo bpftrace x.bt"));
}

#[test]
fn wrapped_frames_keys_and_values_are_joined() {
    let document = open("@s[\n    f(int,\nint)+1\n    main+2\n]: 3\n@k[Web\nContent]:\n7\n");
    assert_eq!(rows(&document, 0), ["f(int, int) 3 3", "main 0 3"]);
    assert_eq!(rows(&document, 1), ["Web Content 7 7"]);
    assert_warns(&document, "wrapped");
}

#[test]
fn damage_is_named() {
    let document = open("  main+1\n]: 9\nLost 3 events\n@s[a]: text\n@[\n  f+1\n]: 2\n@[\n  g+1\n");
    assert_eq!((sections(&document), document.truncated), (vec!["@ 2".to_owned()], true));
    for words in ["start of an entry", "lost events", "not a number", "ends inside an entry"] {
        assert_warns(&document, words);
    }
    assert_refused(load(b"Attaching 1 probe...\n^C\n"), "printed no map");
    assert_refused(load(b"{\"type\": \"attached_probes\", \"data\": {\"probes\": 1}}\n"), "-f json");
}

#[test]
fn a_build_id_is_the_module() {
    let entry = |id: &str| format!("@[\n{} 0x20\n]: 2\n", id.repeat(20));
    let document = open(&(entry("c4") + &entry("e7")));
    let top = testing::top(&document, &Scope::default(), Grouping::Function).unwrap();
    let rows: Vec<_> = top.rows.iter().map(|row| (&row.name[..], row.module.clone().unwrap())).collect();
    assert_eq!(rows, [("0x20", "c4".repeat(20)), ("0x20", "e7".repeat(20))]);
}

#[test]
fn a_stack_may_be_inside_a_record_or_a_tuple() {
    for (start, end) in [("{ .pid = 7, .stack = ", " }"), ("7, (", ", sh)"), ("(7, ", "), sh")] {
        let document = open(&format!("@[{start}\n    f+1\n    main+2\n{end}]: 3\n"));
        assert_eq!(
            (rows(&document, 0), document.warnings.len()),
            (vec!["f 3 3".to_owned(), "main 0 3".to_owned()], 0)
        );
    }
}

#[test]
fn json_is_refused_whatever_comes_first() {
    assert_refused(load(br#"{"type": "hist", "data": {"@h": []}}"#), "-f json");
    assert_refused(load(b"{\n  \"type\": \"map\",\n  \"data\": {}\n}\n"), "-f json");
}

#[test]
fn cuts_are_losses() {
    let short_bar = format!("@h:\n[0]    1 |{:52}|\n", "@");
    for text in ["@ab[x]: 1\n@a", "@a[x]: 1\nKilled\n", "@a[x]: 1\n\0\0", "@a[x]: 1\n[...]\n", &short_bar] {
        assert!(open(text).warnings.iter().any(|warning| warning.lost_data), "{text}");
    }
}

#[test]
fn a_stack_may_be_very_deep() {
    let document = open(&format!("Attached 1 probe\n@[\n{}]: 2\n", "  f+1\n".repeat(100_000)));
    assert_eq!(rows(&document, 0), ["f 2 2"]);
}
