use std::collections::BTreeMap;

use formats::load;
use query::Grouping;
use query::compare::Status;
use views::{RowsRequest, Session};

use super::{fixture, pair, row};

fn findings(session: &Session, request: &RowsRequest) -> Vec<String> {
    let found = super::findings_of(session, request);
    found.into_iter().map(|finding| format!("{}: {}", testing::kind(&finding), finding.text)).collect()
}

#[test]
fn cachegrind_changes_equal_those_of_cg_diff() {
    let session = pair(fixture("cachegrind/shop.out.gz"), fixture("cachegrind/shop-after.out.gz"));
    let recorded = load(&fixture("cachegrind/shop-diff.out.gz")).unwrap();
    let sums = |rows: Vec<(String, Option<String>, i64)>| {
        let mut sums = BTreeMap::new();
        rows.into_iter().for_each(|(name, file, value)| *sums.entry((name, file)).or_insert(0) += value);
        sums.retain(|_, sum| *sum != 0);
        sums
    };
    for metric in &recorded.sections[0].metrics {
        for by in [Grouping::Function, Grouping::File] {
            let mut request = RowsRequest { by: Some(by), ..RowsRequest::default() };
            request.scope.metric = Some(metric.name.clone());
            let (ours, theirs) =
                (session.compare(&request).unwrap(), testing::top(&recorded, &request.scope, by).unwrap());
            assert_eq!(ours.delta, theirs.total);
            let ours = sums(ours.rows.into_iter().map(|row| (row.name, row.file, row.delta.value)).collect());
            let theirs =
                sums(theirs.rows.into_iter().map(|row| (row.name, row.file, row.self_cost.value)).collect());
            assert!(ours == theirs, "{} by {by:?}", metric.name);
        }
    }
}

#[test]
fn the_second_build_of_the_shop_is_slower_in_two_places() {
    let session = pair(fixture("examples/callgrind.out"), fixture("callgrind/shop-after.out.gz"));
    let compared = session.compare(&RowsRequest::default()).unwrap();
    let coupon = row(&compared, "find_coupon");
    let inclusive = coupon.inclusive.as_ref().unwrap();
    assert_eq!((inclusive.before.value, inclusive.after.value), (298_189, 6_393_697));
    assert_eq!(coupon.calls.as_ref().unwrap().delta, 0);
    let audit = row(&compared, "audit_order");
    assert_eq!((audit.status, audit.inclusive.as_ref().unwrap().delta.value), (Status::New, 3_881_143));
    assert_eq!(row(&compared, "count_in_stock").delta, 0);

    let found = findings(&session, &RowsRequest::default());
    assert!(
        found[0].starts_with("increase: find_coupon") && found[0].contains("dearer calls: still 3,000"),
        "{found:#?}"
    );
    assert!(
        found[1].starts_with("new: audit_order")
            && found[1].contains("+3.9M in 3,000 calls, nearly all in snprintf"),
        "{found:#?}"
    );
}

#[test]
fn the_second_build_of_the_shop_holds_more() {
    let session = pair(fixture("examples/massif.out"), fixture("massif/shop-after.out.gz"));
    let mut request = RowsRequest::default();
    request.scope.filter.fold_allocators = true;
    let compared = session.compare(&request).unwrap();
    assert_eq!((compared.before.value, compared.after.value), (12_135_392, 13_592_288));
    assert_eq!(&compared.rows[0], row(&compared, "open_session"));
    assert_eq!((compared.rows[0].before.value, compared.rows[0].after.value), (1_921_024, 2_881_536));
    let found = findings(&session, &request);
    assert!(
        found[0].starts_with("increase: open_session") && found[1].starts_with("new: audit_order"),
        "{found:#?}"
    );
}

#[test]
fn a_profile_does_not_differ_from_itself() {
    let names = [
        "examples/callgrind.out",
        "examples/massif.out",
        "examples/dtrace.txt",
        "callgrind/parts.out",
        "cachegrind/calls.out.gz",
        "cachegrind/shop-diff.out.gz",
        "massif/pages.out",
        "massif-legacy/editor.txt",
        "dhat/heap.out",
        "folded/shop.folded",
        "bpftrace/shop.txt",
        "annotate/callgrind-tree.txt.gz",
    ];
    for name in names {
        let session = pair(fixture(name), fixture(name));
        for section in 0..session.document.sections.len() as u32 {
            let mut request = RowsRequest::default();
            (request.scope.section, request.against.section) = (section, section);
            assert_eq!(findings(&session, &request), ["none: Nothing changed in this metric."], "{name}");
            for by in [Grouping::Function, Grouping::File, Grouping::Module, Grouping::Line] {
                request.by = Some(by);
                let rows = session.compare(&request).unwrap().rows;
                assert!(
                    rows.iter().all(|row| row.delta.value == 0 && row.status == Status::Both),
                    "{name} by {by:?}"
                );
            }
        }
    }
}
