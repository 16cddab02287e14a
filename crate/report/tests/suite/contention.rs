use formats::load;
use model::{Document, Result};
use query::{Action, Analysis, Grouping, Rule, Scope, Target};
use report::Arrangement;
use report::findings::{Finding, findings};
use report::tables::contention;
use testing::{fixture, in_metric};

const LOCAL: u64 = 0x106_6880_0842;
const REMOTE: u64 = 0x136_6880_0042;
const CLEAN: u64 = 0x102_6810_0142;
const STORE: u64 = 0x508_0144;

/// Each sample is a pid, a tid, an address, a physical address and a kind. Thread N runs `fN`.
fn profile(samples: &[(u32, u32, u64, u64, u64)]) -> Document {
    let rows = samples.iter().map(|(pid, tid, address, physical, source)| {
        format!("{pid} {tid} 0x40{tid} {address:#x} {physical:#x} 10 {source:#x} a:f{tid}\n")
    });
    load(rows.collect::<String>().as_bytes()).unwrap()
}

/// Each sample is a tid, an offset and a kind.
fn one_line(samples: &[(u32, u64, u64)]) -> Document {
    profile(
        &samples.iter().map(|&(tid, offset, kind)| (1, tid, 0x1000 + offset, 0, kind)).collect::<Vec<_>>(),
    )
}

/// The name and the first cells of each row.
fn rows(document: &Document, scope: &Scope, keys: &[&str], cells: usize) -> Result<Vec<String>> {
    let keys: Vec<_> = keys.iter().map(|&key| key.to_owned()).collect();
    let table = contention::table(document, &Analysis::new(document, scope)?, &keys)?;
    let shown = report::arrange(&table, &document.symbols, &Arrangement::default());
    let page = report::page(&table, &document.symbols, &shown, 0, usize::MAX);
    let rows = page.rows.into_iter().map(|row| {
        let cells = row.cells.into_iter().take(cells).map(|cell| cell.text);
        [row.label.name].into_iter().chain(cells).collect::<Vec<_>>().join("|")
    });
    Ok(rows.collect())
}

fn lines(document: &Document, scope: &Scope) -> Vec<String> {
    rows(document, scope, &[], 2).unwrap()
}

fn first_finding(document: &Document) -> Finding {
    findings(document, &Scope::default()).unwrap().remove(0)
}

#[test]
fn verdicts_follow_offsets_writers_and_hitm() {
    let judged = |samples: &[_], verdict: &str, kind| {
        let document = one_line(samples);
        assert!(lines(&document, &Scope::default())[0].ends_with(verdict), "{samples:x?}");
        assert_eq!(testing::kind(&first_finding(&document)), kind, "{samples:x?}");
    };
    judged(&[(1, 0, STORE), (2, 8, LOCAL)], "|False sharing", "false-sharing");
    judged(&[(1, 0, STORE), (2, 0, LOCAL)], "|True sharing", "true-sharing");
    // Two readers of a field suffer from the writer of its neighbour.
    judged(&[(1, 0, LOCAL), (2, 0, LOCAL), (3, 8, STORE)], "|False sharing", "false-sharing");
    // A lock and what it guards have two offsets, but both threads want both.
    let guarded = [1, 2].map(|tid| [(tid, 0, STORE), (tid, 0, LOCAL), (tid, 8, STORE), (tid, 8, LOCAL)]);
    judged(guarded.as_flattened(), "|True sharing", "true-sharing");
    judged(
        &[(1, 0, STORE), (2, 0, LOCAL), (3, 8, LOCAL), (3, 8, REMOTE)],
        "|Mostly false sharing",
        "false-sharing",
    );
    // Each of eight counters has two threads, and suffers mainly from the seven others.
    let striped = (0..320).flat_map(|at| [STORE, LOCAL].map(|kind| (at % 16, u64::from(at % 8 * 8), kind)));
    judged(&striped.collect::<Vec<_>>(), "|False sharing", "false-sharing");
    judged(&guarded.as_flattened().repeat(10), "|True sharing", "true-sharing");
    judged(&[(1, 0, LOCAL), (2, 8, LOCAL)], "|False sharing", "false-sharing");
    judged(&[(1, 0, CLEAN), (2, 8, CLEAN)], "|Read-only", "no-contention");
    judged(&[(1, 0, STORE), (2, 8, CLEAN)], "|Not contended", "no-contention");
    judged(&[(1, 0, STORE), (1, 8, LOCAL)], "|One thread", "unknown-sharing");
}

#[test]
fn processes_share_a_line_only_through_its_physical_address() {
    let lines = |samples: &[_]| lines(&profile(samples), &Scope::default());
    let apart = ["0x1000:2 (pid 2)|1|One thread", "0x1000:1 (pid 1)|0|One thread"];
    assert_eq!(lines(&[(1, 1, 0x1000, 0, STORE), (2, 2, 0x1008, 0, LOCAL)]), apart);
    assert_eq!(lines(&[(1, 1, 0x1000, 0x5000, STORE), (2, 2, 0x1008, 0x6008, LOCAL)]), apart);
    let mapped_twice =
        [(1, 1, 0x1000, 0x5000, STORE), (2, 2, 0x7008, 0x5008, LOCAL), (2, 2, 0x7008, 0, LOCAL)];
    assert_eq!(lines(&mapped_twice), ["0x1000|2|False sharing"]);
    let kernel = 0xffff_8880_0000_1000;
    assert_eq!(
        lines(&[(1, 1, kernel, 0, STORE), (2, 2, kernel, 0, LOCAL)]),
        ["0xffff888000001000|1|True sharing"]
    );
}

#[test]
fn a_map_is_found_by_its_id_or_any_address_in_it() {
    let document = profile(&[(1, 1, 0x1000, 0, STORE), (2, 2, 0x1008, 0, LOCAL), (2, 3, 0x1010, 0, STORE)]);
    let analysis = Analysis::new(&document, &Scope::default()).unwrap();
    let threads = |id| report::line_map(&document, &analysis, id).map(|map| map.unwrap().rows.join(","));
    assert_eq!(threads(Some("0x1000:1")).unwrap(), "Thread [1/1]");
    for id in [None, Some("0x1000:2"), Some("0x103f")] {
        assert_eq!(threads(id).unwrap(), "Thread [2/2],Thread [2/3]");
    }
    assert!(threads(Some("0x1040")).unwrap_err().message.contains("no access"));
    assert!(threads(Some("line")).unwrap_err().message.contains("is no cache line"));
}

#[test]
fn the_line_size_joins_neighbours() {
    let document = one_line(&[(1, 63, STORE), (2, 64, LOCAL)]);
    let sized = |size| Scope { line_size: Some(size), ..Scope::default() };
    assert_eq!(lines(&document, &sized(64)), ["0x1040|1|One thread", "0x1000|0|One thread"]);
    assert_eq!(lines(&document, &sized(128)), ["0x1000|1|False sharing"]);
    assert_eq!(testing::top(&document, &sized(128), Grouping::CacheLine).unwrap().rows[0].name, "0x1000");
    assert!(rows(&document, &sized(32), &[], 0).unwrap_err().message.ends_with("choose from 64, 128."));
}

#[test]
fn keys_group_and_sort_in_their_order() {
    let samples = [
        (1, 0, LOCAL),
        (1, 0, LOCAL),
        (1, 0, REMOTE),
        (1, 0, REMOTE),
        (1, 0, REMOTE),
        (2, 0, LOCAL),
        (2, 0, LOCAL),
    ];
    let (document, scope) = (one_line(&samples), Scope::default());
    assert_eq!(
        rows(&document, &scope, &["tid", "snoop"], 2).unwrap(),
        ["Thread [1]|Remote HITM|3", "Thread [1]|Local HITM|2", "Thread [2]|Local HITM|2"]
    );
    assert_eq!(
        rows(&document, &scope, &["snoop", "code"], 2).unwrap(),
        ["Local HITM|0x401 f1|2", "Local HITM|0x402 f2|2", "Remote HITM|0x401 f1|3"]
    );
    assert_eq!(
        rows(&document, &in_metric("weight"), &["level", "pid", "address"], 3).unwrap(),
        ["L3|1|0x1000|40", "Remote cache|1|0x1000|30"]
    );
    let choices = "choose from cacheline, address, code, pid, tid, level, snoop.";
    for key in ["colour", "physical"] {
        assert!(rows(&document, &scope, &[key], 0).unwrap_err().message.ends_with(choices));
    }
}

#[test]
fn every_grouping_adds_up_to_the_scopes_total() {
    let rule =
        |action, text: &str| Rule { action, target: Target::Function, text: text.to_owned(), file: None };
    let mut scopes = vec![Scope::default(); 6];
    scopes[1].threads = vec![0, 2];
    (scopes[2].from, scopes[2].to) = (Some(1e7), Some(5e7));
    scopes[3].filter.rules = vec![rule(Action::Hide, "count_error")];
    scopes[4].filter.rules = vec![rule(Action::Focus, "lock_queue")];
    scopes[5].filter.minimum = 25.0;
    let document = load(&fixture("contention/false-sharing.txt")).unwrap();
    let mut totals = Vec::new();
    for scope in &scopes {
        let top = testing::top(&document, scope, Grouping::CacheLine).unwrap();
        assert_eq!(top.other.value, 0);
        for key in query::contention::Key::recorded(&document.sections[0]).map(|key| key.names().0) {
            let rows = rows(&document, scope, &[key], 1).unwrap();
            let sum: i64 =
                rows.iter().map(|row| row.rsplit('|').next().unwrap().parse::<i64>().unwrap()).sum();
            assert_eq!(sum, top.total.value, "{key}");
        }
        totals.push(top.total.value);
    }
    assert!(totals[1..3].iter().all(|total| (1..100).contains(total)));
    assert_eq!(totals[3..], [76, 20, 100]);
}

#[test]
fn findings_name_functions_and_offsets_and_link_to_the_map() {
    let found =
        findings(&load(&fixture("contention/false-sharing.txt")).unwrap(), &Scope::default()).unwrap();
    assert_eq!(
        (testing::kind(&found[0]), found[0].function.as_deref()),
        ("false-sharing", Some("count_request"))
    );
    assert!(
        found[0].text.contains("offset 0x8 is written by count_error in worker 2 [7302]"),
        "{}",
        found[0].text
    );
    assert_eq!(
        (found[0].link.view, found[0].link.cacheline.as_deref()),
        (Some("contention"), Some("0x4c2040"))
    );
    assert_eq!(
        found[1].text,
        "Cache line 0x4c2100 looks like true sharing: offset 0x0 is written by lock_queue and unlock_queue in 2 \
         threads. It has 20 HITM, 20% of all."
    );
}
