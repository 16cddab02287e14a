use formats::load;
use model::Document;
use query::{Grouping, Scope};
use report::findings;
use testing::{assert_refused, assert_warns, costs, fixture, in_metric, load_in_chunks};

const OLD_TABLE: &str = "Shared Data Cache Line Table
#                     Total     Tot  - LLC Load Hitm -  -- Store Reference --  - Load Dram -  Total  - LLC Load Hit -
# Index  Cacheline  records    Hitm  Total   Lcl   Rmt  Total  L1Hit   L1Miss    Lcl     Rmt  Loads     Llc       Rmt
";
const OLD_PARETO: &str = "Shared Cache Line Distribution Pareto
#        -- HITM --  -- Store Refs --  Data address                                 Shared
#   Num   Rmt   Lcl   L1 Hit  L1 Miss        Offset  Pid  Code address      Symbol  Object  Source:Line  Node
";
const PEER: &str = "Shared Data Cache Line Table
#        - Double-Cacheline -   Peer  ---- Load Peer -----  Total   Total  - LLC Load Hit -  - RMT Load Hit -
# Index    Address       Node  Snoop  Total  Local  Remote  Loads  Stores   LclHit  LclHitm   RmtHit  RmtHitm
      0     0x1080        N/A   100%      9      6       3     12       2        0        1        0        0
Shared Cache Line Distribution Pareto
#        - Peer Snoop -  ---- Store Refs ----                                   Total
#   Num     Rmt     Lcl  L1 Hit  L1 Miss  N/A  Offset       Tid  Code address  records  Node{cpu list}
      0       3       6       0        0    2  0x1080
        100.00%   0.00%   0.00%    0.00%  0.00%  0x48    5:a  b:c          0x10        5  0{0-1,4}  1{24}
            |
            ---main
          0.00%  100.00%  0.00%    0.00%  100.00%  0x0   6:other           0x20        9
";

fn open(text: &str) -> Document {
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(&*document.format, "perf-c2c");
    document
}

/// Names and values, with "~" before an estimate.
fn top(document: &Document, scope: &Scope, by: Grouping) -> String {
    let top = testing::top(document, scope, by).unwrap();
    assert_eq!(top.other.value, 0);
    let rows = top.rows.iter().filter(|row| row.self_cost.value != 0);
    let rows = rows
        .map(|row| format!("{}={}{}", row.name, if row.approximate { "~" } else { "" }, row.self_cost.value));
    rows.collect::<Vec<_>>().join(" ")
}

fn old_report(local: u32) -> String {
    format!(
        "Trace Event Information
  Locked Load/Store Operations : 999
  Load Local HITM : {}
  Load Remote HITM : 4
  Store Operations : 5
{OLD_TABLE}0  0x1040  0  100.00%  0  {local}  4  5  4  1  77  88  90000  0  0
{OLD_PARETO}0  4  {local}  4  1  0x1040
  100.00%  33.33%    0.00%    0.00%   0x0  7  0x400  [.] get<a, b>  demo  d.c:3  0  1
    0.00%  33.33%  100.00%  100.00%   0x8  7  0x500  [k] put  demo  ??:0  0
    0.00%  33.33%    0.00%    0.00%  0x10  7  0x600  [.] see  demo  d.c:9  0
",
        local + 2
    )
}

#[test]
fn a_report_agrees_with_its_samples() {
    let bytes = fixture("contention/c2c.txt");
    let (report, samples) = (load(&bytes).unwrap(), load(&fixture("contention/false-sharing.txt")).unwrap());
    assert_eq!(report.warnings, []);
    assert_eq!(load_in_chunks(&bytes, &[1, 50]).unwrap(), report);
    for scope in ["hitm", "hitm_local", "hitm_remote", "stores"].map(in_metric) {
        for by in [Grouping::CacheLine, Grouping::Function, Grouping::Thread] {
            assert_eq!(top(&report, &scope, by), top(&samples, &scope, by));
        }
    }
    assert_eq!(costs(&report, &in_metric("loads"))["count_request"].0, 36);
    assert!(testing::top(&report, &in_metric("weight"), Grouping::Function).is_err());
}

#[test]
fn columns_are_found_by_group_and_name() {
    let document = open(&old_report(9));
    let by_line = |metric| top(&document, &in_metric(metric), Grouping::CacheLine);
    assert_eq!(document.warnings, []);
    assert_eq!(by_line("hitm_local"), "0x1040=9 (other: below threshold)=2");
    assert_eq!(
        [by_line("hitm_remote"), by_line("loads"), by_line("stores")],
        ["0x1040=4", "0x1040=90000", "0x1040=5"]
    );
    let by_function = |metric| top(&document, &in_metric(metric), Grouping::Function);
    assert_eq!(by_function("hitm"), "get<a, b>=7 put=3 see=3 (other: below threshold)=2");
    assert_eq!(by_function("loads"), "(other: no stack)=89987 get<a, b>=7 put=3 see=3");
}

#[test]
fn large_counts_are_exact_by_line_and_estimates_by_function() {
    let (document, scope) = (open(&old_report(30_000)), in_metric("hitm_local"));
    assert_eq!(top(&document, &scope, Grouping::CacheLine), "0x1040=30000 (other: below threshold)=2");
    assert_eq!(
        top(&document, &scope, Grouping::Function),
        "get<a, b>=~9999 put=~9999 see=~9999 (other: no stack)=~3 (other: below threshold)=2"
    );
    let says_so = |document: &Document| {
        views::section_overview(document, &scope).unwrap().facts.iter().any(|fact| fact.value == "Estimated")
    };
    assert!(says_so(&document) && !says_so(&open(&old_report(9_000))));
}

#[test]
fn peers_are_not_hitm_and_double_lines_stay_whole() {
    let document = open(PEER);
    assert_eq!(document.warnings, []);
    assert_eq!(top(&document, &Scope::default(), Grouping::Thread), "other [6]=6 a  b:c [5]=3");
    assert_eq!(top(&document, &in_metric("peer_remote"), Grouping::Function), "0x10=3");
    assert_eq!(top(&document, &in_metric("hitm"), Grouping::CacheLine), "0x1080=1");
    assert_eq!(query::line_sizes(&document.sections[0]), [128]);
    let split = Scope { line_size: Some(64), ..Scope::default() };
    assert!(
        testing::top(&document, &split, Grouping::CacheLine).unwrap_err().message.contains("cannot be split")
    );
}

#[test]
fn findings_say_what_a_report_cannot_tell() {
    let first = |text: &str| findings::findings(&open(text), &Scope::default()).unwrap().remove(0);
    let finding = first(&old_report(9));
    assert_eq!(testing::kind(&finding), "false-sharing");
    assert!(finding.text.contains("offset 0x8 is written by put") && finding.text.contains("no threads"));
    let summary = |hitm| format!("Trace Event Information\nLoad Operations : 50\nLoad Local HITM : {hitm}\n");
    assert_eq!(testing::kind(&first(&format!("{}{OLD_TABLE}{OLD_PARETO}", summary(0)))), "no-contention");
    assert_eq!(testing::kind(&first(&summary(3))), "unknown-sharing");
}

#[test]
fn damage_keeps_the_exact_counts() {
    let whole = old_report(9);
    let cut = open(&whole[..whole.find("Shared Cache Line Distribution").unwrap()]);
    assert!(cut.truncated);
    assert_eq!(
        top(&cut, &in_metric("hitm"), Grouping::Function),
        "(other: no stack)=13 (other: below threshold)=2"
    );
    let damaged = open(&whole.replace("0x10  7", "oops  7"));
    assert_warns(&damaged, "does not fit");
    assert!(top(&damaged, &in_metric("hitm"), Grouping::Function).contains("(other: no stack)=3"));
    assert_refused(load(whole.replace("LLC Load Hitm", "Something New").as_bytes()), "Line 8: This heading");
    assert_eq!(open(&whole.repeat(2)).sections.len(), 2);
}
