use formats::load;
use model::Document;
use query::Scope;
use testing::{assert_refused, assert_warns, costs, fixture, in_metric, places};

/// `main` calls `keep` (100 bytes, kind 0) and `scratch` (16 bytes through `operator new`, kind 1).
const HEAD: &str = "v 10400 3\nX ./app\ns 3 app\ns 4 main\ns 3 a.c\ns 4 keep\ns 7 scratch\ns 1b operator new(unsigned long)\n\
    i 10 1 2 3 9\ni 20 1 4 3 4\ni 30 1 5 3 6\ni 40 1 6\nt 1 0\nt 2 1\nt 3 1\nt 4 3\na 64 2\na 10 4\n";

fn run(calls: &str) -> Document {
    load(format!("{HEAD}{}\nc 0\n# ips: 4\n", calls.replace(',', "\n")).as_bytes()).unwrap()
}

fn totals(document: &Document) -> Vec<(&str, i64)> {
    document.sections[0].metrics.iter().map(|metric| (&*metric.name, metric.total)).collect()
}

#[test]
fn agrees_with_heaptrack_print() {
    let document = load(&fixture("neighbours/leaks.heaptrack.zst")).unwrap();
    let report = String::from_utf8(fixture("neighbours/heaptrack.report.txt")).unwrap();
    let [peak, end, _, blocks, temporary] = std::array::from_fn(|at| totals(&document)[at].1);
    let lines = [
        format!("calls to allocation functions: {blocks} "),
        format!("peak heap memory consumption: {:.2}K", peak as f64 / 1000.0),
        format!("total memory leaked: {:.2}K", end as f64 / 1000.0),
    ];
    assert!(lines.iter().all(|line| report.contains(line)), "{lines:?}");
    // The program makes 2,000. heaptrack_print also counts the free of the very first block.
    assert_eq!((temporary, &document.warnings), (2000, &vec![]));
    let at_exit = costs(&document, &in_metric("end_bytes"));
    assert_eq!((at_exit["new_ticket"], at_exit["open_ticket"]), ((512_000, 512_000), (0, 512_000)));
    assert_eq!(places(&document, "remember"), [("/src/leaks.c", 24)]);
}

#[test]
fn the_peak_is_exact_between_snapshots() {
    let calm = "+ 1,- 1,".repeat(5000);
    let document = run(&format!("{calm}+ 0,+ 1,+ 0,- 0,- 1,{calm}"));
    let expected = [
        ("heap", 216),
        ("end_bytes", 100),
        ("total_bytes", 200 + 16 * 10_001),
        ("total_blocks", 10_003),
        ("temporary_blocks", 10_001),
    ];
    assert_eq!(totals(&document), expected);
    let at_peak = costs(&document, &Scope::default());
    assert_eq!((at_peak["keep"], at_peak["scratch"], at_peak["main"]), ((200, 200), (16, 16), (0, 216)));
    let snapshots = &Scope::default().heap(&document).unwrap().snapshots;
    assert!(snapshots.len() <= 131 && snapshots.iter().all(|snapshot| snapshot.entries.is_some()));
}

#[test]
fn every_number_of_a_kind_is_read_as_written() {
    let kinds: String = (2..70_000).map(|kind| format!("a {kind:x} 2,")).collect();
    let calls: String = (2..70_000).map(|kind| format!("+ {kind:x},")).collect();
    let document = run(&format!("{kinds}{calls}+ 00000002,+ A"));
    assert_eq!((totals(&document)[0].1, &document.warnings), ((2..70_000).sum::<i64>() + 12, &vec![]));
}

#[test]
fn a_long_run_is_laid_out_by_its_clock() {
    let calls: String = (1..=60).map(|tick| format!("+ 0,c {:x},", tick * 10)).collect();
    let document = run(&calls);
    let last = Scope::default().heap(&document).unwrap().snapshots.last().unwrap();
    assert_eq!((last.time, last.heap), (590, 6000));
}

#[test]
fn damage_keeps_what_is_readable_and_counts_as_lost_data() {
    let cut = load(format!("{HEAD}+ 0\n+ 0\n+ ").as_bytes()).unwrap();
    assert!(cut.truncated && totals(&cut)[0] == ("heap", 200));
    for bad in ["+ 7", "- 1", "+ zz", "+ p", "+ 0 0", "+ ffffffffffff"] {
        let document = run(&format!("+ 0,{bad},+ 0"));
        assert_eq!((totals(&document)[0].1, document.warnings[0].line), (200, Some(20)), "{bad}");
    }
    let stopped = run("+ 0,a 64 ff,+ 0");
    assert_warns(&stopped, "with all after it");
    assert_eq!(totals(&stopped)[0].1, 100);
}

#[test]
fn a_run_without_its_closing_time_has_lost_data() {
    let open = |head: &str, calls: &str| {
        load(format!("{head}{}\n\n# strings: 6\n# ips: 4\n", calls.replace(',', "\n")).as_bytes()).unwrap()
    };
    for killed in ["+ 0", "c a,R 10,+ 0", "+ 0,+ 1,c a,R 10,- 1", "+ 0,c a,R 10,c 14"] {
        let document = open(HEAD, killed);
        assert!(document.truncated && totals(&document)[1] == ("end_bytes", 100), "{killed}");
        assert_warns(&document, "was killed");
    }
    assert_eq!(open(HEAD, "c a,R 10,+ 0,c b,R 10").warnings, []);
    assert_eq!(open(&HEAD.replace("10400", "10000"), "+ 0,c a,R 10,- 0").warnings, []);
}

#[test]
fn an_argument_may_hold_line_breaks() {
    let command = "./app one\nselect 1\n\nX 2\nc 3\n# ips: 0\nINTO\nA";
    let head = HEAD.replace("./app", &format!("{command}\nI 1000 5e26b8"));
    let document = load(format!("{head}+ 0\nc 1\n# ips: 4\n").as_bytes()).unwrap();
    assert_eq!((totals(&document)[0].1, &document.warnings), (100, &vec![]));
    assert_eq!(document.command, Some(command.replace('\n', " ")));
}

#[test]
fn raw_data_and_later_versions_are_refused() {
    assert_refused(load(b"v 10400 3\nx 5 ./app\nX ./app\nm 1 -\n+ 40 1 5555\n"), "heaptrack_interpret");
    assert_refused(load(HEAD.replace("10400 3", "20000 4").as_bytes()), "versions 1 to 3");
}
