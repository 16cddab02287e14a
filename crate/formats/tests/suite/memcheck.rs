use formats::load;
use model::Document;
use query::Scope;
use testing::{assert_refused, assert_warns, costs, fixture, in_metric, places};

const RECORD: &str = "==7== 64 bytes in 2 blocks are definitely lost in loss record 1 of 1\n\
    ==7==    at 0x48417B4: malloc (vg_replace_malloc.c:381)\n==7==    by 0x109186: lose (a.c:3)\n==7== \n";

fn text(name: &str) -> String {
    String::from_utf8(fixture(&format!("neighbours/{name}"))).unwrap()
}

fn open(text: &str) -> Document {
    load(text.as_bytes()).unwrap()
}

fn totals(document: &Document, section: usize) -> Vec<i64> {
    document.sections[section].metrics.iter().map(|metric| metric.total).collect()
}

#[test]
fn totals_are_the_summary_s_and_no_byte_counts_twice() {
    let document = open(&text("full.log"));
    assert_eq!(totals(&document, 0), [511_872, 384, 1256, 256_000]);
    assert_eq!(totals(&document, 0).iter().sum::<i64>(), 769_512, "in use at exit");
    let lost = costs(&document, &Scope::default());
    assert_eq!((lost["drop_list"].1, lost["open_ticket"].1), (128, 511_744));
    assert!(!lost.contains_key("format_reply") && costs(&document, &in_metric("still_reachable")).is_empty());
    assert_warns(&document, "Other errors were skipped: 1.");
    assert_eq!(costs(&open(&text("all-kinds.log")), &in_metric("still_reachable"))["remember"].1, 256_000);
}

#[test]
fn xml_gives_its_records_and_any_summary() {
    let document = open(&text("full.xml"));
    assert_eq!(costs(&document, &Scope::default())["open_ticket"].1, 512_000);
    // It does not say what is still reachable, and 0 would be wrong.
    assert_eq!(totals(&document, 0), [512_128, 384, 1000]);
    assert_eq!(places(&document, "drop_list"), [("/src/leaks.c", 37)]);

    let summary = "<leak_summary><still_reachable><bytes>256,000</bytes></still_reachable></leak_summary></valgrindoutput>";
    let newer =
        open(&text("full.xml").replace("</valgrindoutput>", summary).replace("drop_list", "f&lt;a&amp;&gt;"));
    assert_eq!((totals(&newer, 0)[3], costs(&newer, &Scope::default())["f<a&>"].1), (256_000, 128));
}

#[test]
fn a_paste_gives_the_same_with_or_without_prefixes_times_or_wrapping() {
    let forms = [
        RECORD.to_owned(),
        format!("Why does this leak?\n{}Thanks", RECORD.replace("==7== ", "")),
        RECORD.replace("==7==", "==00:00:00:01.250 7=="),
        RECORD.replace(" in loss", "\nin loss").replace("lose (", "lose\n("),
    ];
    for form in forms {
        let document = open(&form);
        assert_eq!(costs(&document, &Scope::default())["lose"].1, 64, "{form}");
        assert_eq!(places(&document, "lose"), [("a.c", 3)]);
        assert_warns(&document, "no leak summary");
    }
}

#[test]
fn processes_are_sections_and_a_later_search_replaces_the_earlier() {
    let child = RECORD.replace("==7==", "==8==").replace("64", "1,000");
    let mixed: String = RECORD.lines().zip(child.lines()).map(|(a, b)| format!("{a}\n{b}\n")).collect();
    let document = open(&mixed);
    assert_eq!((totals(&document, 0)[0], totals(&document, 1)[0]), (64, 1000));
    assert_eq!(totals(&open(&(RECORD.to_owned() + &RECORD.replace("64 ", "96 (+32) "))), 0)[0], 96);
}

#[test]
fn a_cut_file_keeps_its_records_and_one_without_a_search_is_refused() {
    for name in ["full.log", "full.xml"] {
        let whole = text(name);
        let cut = open(
            &whole[..whole.find(" bytes in 1,999").or(whole.find(" bytes in 2,000 blocks are")).unwrap()],
        );
        assert!(cut.truncated && totals(&cut, 0)[0] == 128, "{name}");
    }
    let log = text("full.log");
    assert_refused(load(&log.as_bytes()[..log.find("HEAP SUMMARY").unwrap()]), "--leak-check=full");
}
