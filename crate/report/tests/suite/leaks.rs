//! What Memcheck and heaptrack add to the findings, on recordings of `programs/leaks.c`.

use query::Scope;
use report::budget::{BudgetRequest, greatest_total};
use report::findings::findings;
use testing::{fixture, load_together};

fn open(names: &[&str]) -> model::Document {
    let files: Vec<_> = names.iter().map(|name| fixture(&format!("neighbours/{name}"))).collect();
    load_together(&files.iter().map(|bytes| ("", &bytes[..])).collect::<Vec<_>>()).unwrap()
}

/// The text of the finding of this kind about this function.
#[track_caller]
fn told(names: &[&str], kind: &str, function: &str) -> String {
    let found = findings(&open(names), &Scope::default()).unwrap();
    let finding = found.iter().find(|it| it.kind == kind && it.function.as_deref() == Some(function));
    finding.unwrap_or_else(|| panic!("no {kind} of {function} in {found:#?}")).text.clone()
}

#[test]
fn memcheck_names_the_line_that_leaks() {
    assert!(told(&["full.log"], "leak", "new_ticket").contains("leaks.c:16"));
    assert!(told(&["all-kinds.log"], "reachable", "remember").contains("250 KiB"));
}

#[test]
fn memcheck_tells_a_leak_from_growth_that_is_still_reachable() {
    assert!(told(&["leaks.massif.gz"], "growth", "new_ticket").contains("keeps growing"));
    for files in [["leaks.massif.gz", "all-kinds.log"], ["all-kinds.log", "leaks.heaptrack.zst"]] {
        assert!(told(&files, "growth", "new_ticket").contains(" leaks"), "{files:?}");
        let kept = told(&files, "growth", "remember");
        assert!(kept.contains("still reachable") && !kept.contains(" leaks "), "{kept}");
    }
    let unlisted = told(&["leaks.massif.gz", "full.log"], "growth", "remember");
    assert!(unlisted.contains("none of it lost"), "{unlisted}");
}

#[test]
fn heaptrack_names_temporary_blocks() {
    assert!(told(&["leaks.heaptrack.zst"], "temporary", "format_reply").contains("freed at once"));
}

#[test]
fn a_budget_holds_a_metric_of_the_whole_run() {
    let passes = |name, metric: &str, limit: &str| {
        let request =
            BudgetRequest { metric: Some(metric.into()), limit: limit.into(), ..BudgetRequest::default() };
        greatest_total(&open(&[name]), &request).unwrap().verdict.passes
    };
    assert!(passes("leaks.heaptrack.zst", "total_blocks", "6006"));
    assert!(!passes("leaks.heaptrack.zst", "total_blocks", "6005"));
    assert!(passes("full.log", "possibly_lost", "1256") && !passes("full.log", "definitely_lost", "0"));
}
