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
    let finding =
        found.iter().find(|it| testing::kind(it) == kind && it.function.as_deref() == Some(function));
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

fn texts(files: &[&str]) -> Vec<String> {
    let document =
        load_together(&files.iter().map(|text| ("", text.as_bytes())).collect::<Vec<_>>()).unwrap();
    findings(&document, &Scope::default()).unwrap().into_iter().map(|finding| finding.text).collect()
}

fn text(name: &str) -> String {
    String::from_utf8(fixture(&format!("neighbours/{name}"))).unwrap()
}

#[test]
fn the_first_finding_counts_the_other_errors() {
    assert!(texts(&[&text("full.log")])[0].ends_with("has 1 error other than leaks."));
    let clean = "==7== All heap blocks were freed\n==7== ERROR SUMMARY: 9 errors from 2 contexts\n";
    assert_eq!(
        texts(&[clean]),
        ["Memcheck found nothing lost. Memcheck's output has 2 errors other than leaks."]
    );
}

#[test]
fn nothing_is_called_clean_that_was_not_measured() {
    let reachable = "==7== 8 bytes in 1 blocks are still reachable in loss record 1 of 9\n\
                     ==7==    at 0x109186: keep (a.c:3)\n==7== \n";
    let alone = texts(&[reachable]).concat();
    assert!(alone.starts_with("There is no leak summary") && !alone.contains("nothing lost"), "{alone}");
    let with_heap = texts(&[&text("leaks.massif.gz"), reachable]).concat();
    assert!(with_heap.contains("does not tell") && !with_heap.contains("none of it"), "{with_heap}");
}

#[test]
fn a_listed_record_of_the_runtime_is_not_called_unlisted() {
    let log = "==7== 96 bytes in 1 blocks are definitely lost in loss record 1 of 1\n\
               ==7==    at 0x48417B4: malloc (vg_replace_malloc.c:381)\n\
               ==7==    by 0x400B5B7: _dl_open (dl-open.c:884)\n==7== \n";
    let found = texts(&[log]).concat();
    assert!(found.contains("leaks 96 B") && !found.contains("No site"), "{found}");
}

#[test]
fn indirect_losses_are_told_of_their_holder() {
    for log in ["full.log", "all-kinds.log"] {
        assert!(told(&[log], "leak", "drop_list").contains("384 B more through"), "{log}");
    }
}

#[test]
fn records_without_stacks_are_counts_and_take_nothing() {
    let record = |probe| format!("  0     12 {probe:>32} took 900 ns\n");
    let text =
        format!("CPU     ID FUNCTION:NAME\n{}{}", record("mix:return").repeat(3), record("pour:return"));
    assert_eq!(texts(&[&text]), ["mix:return is the largest of 2 keys: 3, 75%."]);
}
