use formats::load;
use model::{Access, Document};
use query::{Grouping, Scope};
use testing::{assert_refused, assert_warns, costs, fixture, in_metric, load_in_chunks};

const LOCAL: u64 = 0x106_6880_0842;
const WORDS: &str = "|OP LOAD|LVL L3 or L3 hit|SNP HitM|TLB L1 or L2 hit|LCK No|BLK  N/A";
const HEADER: &str = "# PID, TID, IP, ADDR, LOCAL WEIGHT, DSRC, SYMBOL\n";

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap();
    assert_eq!((&*document.format, document.sections.len()), ("perf-mem", 1));
    document
}

/// Those that are not zero.
fn totals(document: &Document) -> String {
    let metrics = document.sections[0].metrics.iter().filter(|metric| metric.total != 0);
    metrics.map(|metric| format!("{}={}", metric.name, metric.total)).collect::<Vec<_>>().join(" ")
}

fn accesses(document: &Document) -> &[Access] {
    &document.sections[0].contention.as_ref().unwrap().accesses
}

/// The one sample's data, physical and code address, weight and function.
#[track_caller]
fn only_sample(text: &str) -> ([u64; 3], Option<i64>, String) {
    let document = open(text);
    assert_eq!(document.warnings, []);
    let &[Access { address, physical, code, .. }] = accesses(&document) else { panic!("not one sample") };
    let weight = document.sections[0].metrics.iter().find(|metric| metric.name == "weight");
    let leaf = costs(&document, &in_metric("loads")).into_iter().find(|(_, cost)| cost.0 == 1);
    ([address, physical, code], weight.map(|metric| metric.total), leaf.unwrap_or_default().0)
}

#[test]
fn classes_come_from_the_bits() {
    for (source, expected) in [
        (LOCAL, "hitm=1 hitm_local=1 loads=1"),
        // Remote by the level, and by the remote bit alone.
        (0x6880_8042, "hitm=1 hitm_remote=1 loads=1"),
        (0x136_6880_0042, "hitm=1 hitm_remote=1 loads=1"),
        // With a count of hops, with a clean hit too, and forwarded.
        (0x136_6880_0042 | 1 << 43, "loads=1"),
        (0x136_68a0_0042, "loads=1"),
        (0x176_6800_0042, "loads=1"),
        // The flag on an L1 load and on a store.
        (0x80_0142, "loads=1"),
        (0x80_0844, "stores=1"),
        (0x442 | 1 << 39, "peer=1 peer_local=1 loads=1"),
        (0x42 | 1 << 37 | 1 << 39, "peer=1 peer_remote=1 loads=1"),
        (0x1e_0508_0021, ""),
    ] {
        let document = open(&format!("{HEADER}1 1 0x10 0x2000 0 {source:#x} a:f\n"));
        assert_eq!(totals(&document), expected, "{source:#x}");
    }
    assert_eq!(totals(&open(&format!("{HEADER}1 1 0x10 0x0 7 {LOCAL:#x} a:f\n"))), "loads=1 weight=7");
}

#[test]
fn a_dump_has_any_separator_and_optional_columns() {
    let expected = |physical| ([0x16_4088, physical, 0x40_110a], Some(200), "a::b<c, d>".to_owned());
    for (row, physical) in [
        (" 7  8 0x000000000040110a 0x016164088   200 0x10668800842 /bin/a:a::b<c, d>", 0),
        ("7 8 0x40110a 0x164088 200 0x10668800842 /bin/a:a::b<c, d>", 0),
        ("7,8,0x40110a,0x164088,0x0000000000009088,200,0x10668800842,/bin/a:a::b<c, d>", 0x9088),
        ("7\t-1\t0x40110a\t0x164088\t4K\t200\t0x10668800842\t???:a::b<c, d>", 0),
        ("7 | 8 | 0x40110a | 0x164088 | 0x9088 | N/A | 200 | 0x10668800842 | a:a::b<c, d>", 0x9088),
    ] {
        assert_eq!(only_sample(&format!("{HEADER}{row}\n")), expected(physical));
        assert_eq!(only_sample(row), expected(physical));
    }
}

#[test]
fn a_script_has_any_choice_of_fields() {
    let sample = |header: &str, rest: &str| {
        only_sample(&format!("{header}{:16x}{LOCAL:16x} {WORDS}{rest}\n", 0x40_4088))
    };
    let expected =
        |physical, code, weight, name: &str| ([0x40_4088, physical, code], weight, name.to_owned());
    let (weight, code, physical) =
        (format!("{:16}", 37), format!(" {:16x}", 0x40_1123), format!("{:16x}", 0x9088));
    for header in ["", "  7/8 ", "a b 8 [001] 5.000001:  1000 cpu/mem-loads,ldlat=30/P: ", "a 8 ibs_op//: "] {
        // A name can look like a number.
        assert_eq!(sample(header, &format!("{weight}{code} f1")), expected(0, 0x40_1123, Some(37), "f1"));
    }
    let all = format!("{weight}{:16}{:16}{code} f(int)+0x4 (/a b){physical} 4K 2M", 50, 3);
    assert_eq!(sample("", &all), expected(0x9088, 0x40_1123, Some(37), "f(int)"));
    assert_eq!(sample("", &format!("{code} f{physical}")), expected(0x9088, 0x40_1123, None, "f"));
    assert_eq!(
        sample("", &format!("{weight}{code}{physical}")),
        expected(0x9088, 0x40_1123, Some(37), "401123")
    );
    assert_eq!(sample("", &weight), expected(0, 0, Some(37), ""));
    assert_eq!(sample("", " 37 401123 add (/a) 9088"), expected(0x9088, 0x40_1123, Some(37), "add"));
    let graph =
        format!("{weight}\n\t{:16x} leaf (/a)\n  a.c:3\n\t{:16x} main (/a)\n{physical}", 0x1123, 0x1200);
    assert_eq!(sample("a 8 5.000001: e: ", &graph), expected(0x9088, 0x1123, Some(37), "leaf"));
}

#[test]
fn the_words_of_data_src_do_not_matter() {
    for words in [
        "L1 hit|SNP None|TLB N/A|LCK No",
        "Remote Cache (1 hop) hit|SNP Hit|TLB L1 o",
        "N/A|SNP N/A|BLK |Region a",
    ] {
        let document = open(&format!("{:16x}{LOCAL:16x} {words}{:16} {:16x} f\n", 0x2000, 9, 0x10));
        assert_eq!(totals(&document), "hitm=1 hitm_local=1 loads=1 weight=9");
    }
}

#[test]
fn both_dialects_agree_in_any_chunks() {
    let [script, dump] = ["false-sharing", "dump"].map(|name| fixture(&format!("contention/{name}.txt")));
    let [script, dump] = [script, dump].map(|bytes| {
        assert_eq!(load_in_chunks(&bytes, &[1, 7, 300]), load(&bytes));
        load(&bytes).unwrap()
    });
    assert!(totals(&script).starts_with("hitm=100 hitm_local=86 hitm_remote=14 loads=127 stores=56 weight="));
    assert_eq!(totals(&script), totals(&dump));
    let by_line = |document| testing::top(document, &in_metric("weight"), Grouping::CacheLine).unwrap();
    assert_eq!(by_line(&script), by_line(&dump));
    assert_eq!(costs(&script, &Scope::default())["count_error"], (24, 24));
}

#[test]
fn damage_keeps_what_is_readable() {
    let row = format!("1 1 0x10 0x2000 5 {LOCAL:#x} a:f\n");
    let document = open(&format!("{HEADER}{row}1 1 0x10 oops\n{row}1 1 0x10 0x20"));
    assert_eq!(totals(&document), "hitm=2 hitm_local=2 loads=2 weight=10");
    assert_eq!(document.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [Some(3), Some(5)]);
    assert!(document.truncated);
    assert_refused(load(HEADER.as_bytes()), "no memory samples");

    let start = format!("a 8 5.000001: e: {:16x}{LOCAL:16x} {WORDS}", 0x2000);
    let document = open(&format!("{start}{:16} {:16x} f\n{start}{:15}", 250, 0x10, 25));
    assert!(document.truncated && totals(&document).ends_with("weight=250"));
    assert_warns(&open(&format!("a 8 5.000001: e: {LOCAL:16x} {WORDS}\n")), "no data address");
}
