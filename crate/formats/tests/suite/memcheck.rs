use formats::load;
use model::Document;
use query::Scope;
use testing::{assert_refused, assert_warns, costs, fixture, in_metric, places, samples};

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

fn gaps(document: &Document) -> Vec<usize> {
    document.sections[0].gaps.iter().map(|gap| gap.metric).collect()
}

fn definitely_lost(document: &Document) -> Vec<i64> {
    document.sections.iter().map(|section| section.metrics[0].total).collect()
}

const BANNER: &str = "==7== Memcheck, a memory error detector\n==7== Command: ./app\n";
const EXIT: &str = "==7== HEAP SUMMARY:\n";
const END: &str = "==7== ERROR SUMMARY: 1 errors from 1 contexts (suppressed: 0 from 0)\n";

/// A record of the function, with this text between its bytes and its number.
fn record(function: &str, bytes: &str, kind: &str, number: &str) -> String {
    RECORD
        .replace("64", bytes)
        .replace("definitely lost", kind)
        .replace("1 of 1", number)
        .replace("lose", function)
}

fn summary(bytes: [i64; 4]) -> String {
    let kinds = ["definitely lost", "indirectly lost", "possibly lost", "still reachable"];
    kinds
        .iter()
        .zip(bytes)
        .map(|(kind, bytes)| format!("==7==    {kind}: {bytes} bytes in 1 blocks\n"))
        .collect()
}

fn xml_start(options: &str) -> String {
    let options: String = options.split(' ').map(|option| format!("<arg>{option}</arg>")).collect();
    format!(
        "<valgrindoutput>\n<protocoltool>memcheck</protocoltool>\n<line>Command: ./app</line>\n<pid>7</pid>\n\
         <vargv>{options}</vargv>\n<argv><arg>--show-reachable=yes</arg></argv>\n"
    )
}

const XML_EXIT: &str = "<status>\n<state>FINISHED</state>\n</status>\n";
const XML_END: &str = "</valgrindoutput>\n";

fn xml_leak(bytes: i64) -> String {
    format!(
        "<error>\n<kind>Leak_DefinitelyLost</kind>\n<xwhat>\n<text>{bytes} bytes in 1 blocks are definitely lost in \
         loss record 1 of 1</text>\n<leakedbytes>{bytes}</leakedbytes>\n</xwhat>\n\
         <stack>\n<frame><ip>0x10</ip><fn>lose</fn></frame>\n</stack>\n</error>\n"
    )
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
    assert_eq!((totals(&document, 0), gaps(&document)), (vec![512_128, 384, 1000, 0], vec![3]));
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

#[test]
fn runs_with_one_process_id_are_sections_but_an_exec_is_not() {
    let run = |bytes| format!("{EXIT}{}{END}", summary([bytes, 0, 0, 0]));
    let document = open(&[BANNER, BANNER, &run(64), BANNER, &run(5), &run(9)].concat());
    assert_eq!((definitely_lost(&document), &document.warnings), (vec![64, 5, 9], &vec![]));
    assert_eq!(document.sections[1].title, "Leaks, process 2 of 3");
}

#[test]
fn forked_children_in_one_xml_file_are_sections() {
    let exit = |bytes| [XML_EXIT, &xml_leak(bytes), XML_END].concat();
    let document = open(&[&xml_start("-q"), &exit(7000), XML_EXIT, XML_END, &exit(16)].concat());
    assert_eq!((definitely_lost(&document), &document.warnings), (vec![7000, 0, 16], &vec![]));
    let mixed = open(&[&xml_start("-q"), XML_EXIT, &exit(7000), &xml_leak(16), XML_END].concat());
    assert!(mixed.lost_data());
    assert_warns(&mixed, "%p");
    let traced = |file| open(&(xml_start(&format!("--trace-children=yes --xml-file={file}")) + &exit(16)));
    assert!(traced("a.xml").lost_data() && !traced("a.%p.xml").lost_data());
}

#[test]
fn without_summaries_the_numbers_tell_searches_apart() {
    let lost = |function, bytes, number| record(function, bytes, "definitely lost", number);
    let first = lost("head", "100", "1 of 1");
    let again = [&*first, &lost("head", "100", "2 of 3"), &lost("body", "5,000", "3 of 3")].concat();
    let added = first.clone() + &lost("body", "5,000 (+5,000)", "2 of 2").replace("in loss", "in new loss");
    let reordered = lost("body", "5,000", "3 of 3") + &lost("head", "100", "2 of 3").repeat(2);
    for text in [again, added, reordered] {
        let document = open(&text);
        assert_eq!((definitely_lost(&document), gaps(&document)), (vec![5100], vec![0, 1, 2, 3]), "{text}");
        assert!(!document.lost_data());
    }
}

#[test]
fn a_search_before_the_exit_is_a_lower_bound_until_one_at_the_exit_replaces_it() {
    let midway = [BANNER, RECORD, &summary([64, 0, 0, 0])].concat();
    for text in [[&midway, EXIT, END].concat(), midway.clone()] {
        let document = open(&text);
        assert_eq!((costs(&document, &Scope::default())["lose"].1, gaps(&document)), (64, vec![0, 1, 2, 3]));
        assert_warns(&document, "middle of the run");
    }
    let whole = open(&[&midway, EXIT, &summary([80, 0, 0, 0]), END].concat());
    assert_eq!((samples(&whole, 0), gaps(&whole)), (vec!["(other: no stack) 80 0 0 0".to_owned()], vec![]));
    let xml = open(&[&xml_start("-q"), &xml_leak(64), XML_EXIT, &xml_leak(80), XML_END].concat());
    assert_eq!((definitely_lost(&xml), gaps(&xml)), (vec![80], vec![3]));
}

#[test]
fn the_options_tell_which_kinds_xml_without_a_summary_hides() {
    let cases: [(&str, &[usize]); 8] = [
        ("--leak-check=no", &[3]),
        ("--show-leak-kinds=definite", &[2, 3]),
        ("--memcheck:show-leak-kinds=possible,reachable", &[0, 1]),
        ("--show-possibly-lost=no", &[2, 3]),
        ("--show-leak-kinds=none --show-reachable=yes", &[]),
        ("--show-leak-kinds=all --show-reachable=no", &[3]),
        ("--xtree-leak=yes --show-leak-kinds=all", &[0, 1, 2, 3]),
        ("--exit-on-first-error=yes", &[3]),
    ];
    for (options, hidden) in cases {
        assert_eq!(gaps(&open(&[&xml_start(options), XML_EXIT, XML_END].concat())), hidden, "{options}");
    }
    let stopped = [&xml_start("--exit-on-first-error=yes"), XML_EXIT, &xml_leak(8), XML_END].concat();
    assert_eq!(gaps(&open(&stopped)), [0, 1, 2, 3]);
}

#[test]
fn indirect_losses_lie_once_with_the_record_that_holds_them() {
    let book = record("book", "2,016 (16 direct, 2,000 indirect)", "definitely lost", "2 of 2");
    let pages = record("page", "2,000", "indirectly lost", "1 of 2");
    let run = |records: &str, indirect| open(&[EXIT, records, &summary([16, indirect, 0, 0]), END].concat());
    let sites = |document: &Document, metric| {
        let costs = costs(document, &in_metric(metric));
        ["book", "page"].map(|name| costs.get(name).map_or(0, |cost| cost.1))
    };
    let all_kinds = run(&(pages + &book), 2000);
    for document in [&run(&book, 2000), &all_kinds, &open(&book)] {
        assert_eq!((sites(document, "indirectly_lost"), totals(document, 0)[1]), ([2000, 0], 2000));
    }
    assert_eq!(sites(&all_kinds, "indirectly_lost_by_allocation"), [0, 2000]);
    // Half of the pages are suppressed.
    let suppressed = run(&book, 1000);
    assert_eq!((totals(&suppressed, 0)[1], suppressed.lost_data()), (1000, false));
}

#[test]
fn an_excerpt_may_begin_inside_a_prefix_or_at_an_error() {
    for cut in 1..=6 {
        let second = record("other", "8", "definitely lost", "2 of 2");
        let first = RECORD.replace("1 of 1", "1 of 2");
        let document = open(&format!("{}And also:\n{}", &first[cut..], &second[cut..]));
        assert_eq!(samples(&document, 0), ["lose;malloc 64 0 0 0", "other;malloc 8 0 0 0"], "{cut}");
    }
    let document = open(&xml_leak(320));
    assert_eq!(
        (samples(&document, 0), gaps(&document)),
        (vec!["lose 320 0 0 0".to_owned()], vec![0, 1, 2, 3])
    );
}

#[test]
fn no_damaged_byte_of_an_xml_record_hides_its_leak() {
    let leak = xml_leak(512);
    for at in 0..leak.len() {
        for byte in ["K", "1", " "] {
            let damaged = [&leak[..at], byte, &leak[at + 1..]].concat();
            let document = open(&[&xml_start("-q"), XML_EXIT, &damaged, XML_END].concat());
            assert!(document.lost_data() || definitely_lost(&document) == [512], "{damaged}");
        }
    }
}

#[test]
fn only_errors_count_as_other_errors() {
    let stack = "==7==    at 0x109186: main (a.c:3)\n==7== \n";
    let read = format!("==7== Invalid read of size 1\n{stack}");
    let signal = format!("==7== Process terminating with default action of signal 2 (SIGINT)\n{stack}");
    let count = |text: &str| open(text).sections[0].other_errors;
    assert_eq!(count(&[&signal, RECORD].concat()), 0);
    assert_eq!(count(&[BANNER, &read, &signal, EXIT, &summary([0, 0, 0, 8]), END, &read, END].concat()), 1);
    assert_eq!(count(&[EXIT, &summary([0; 4]), END].concat()), 1, "a paste without the error itself");
    let heuristic = "<reachable_heuristic><kind>newarray</kind></reachable_heuristic>";
    assert_eq!(count(&[&xml_start("-q"), XML_EXIT, heuristic, XML_END].concat()), 0);
}

#[test]
fn it_opens_on_the_worst_kind_that_is_not_zero() {
    for (bytes, metric) in [([1, 0, 9, 9], 0), ([0, 0, 9, 99], 2), ([0, 0, 0, 9], 3), ([0; 4], 0)] {
        let document = open(&format!("==7== LEAK SUMMARY:\n{}", summary(bytes)));
        assert_eq!((document.sections[0].default_metric, gaps(&document)), (metric, vec![]));
    }
}
