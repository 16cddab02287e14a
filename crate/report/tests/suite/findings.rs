//! Findings, on recordings of our own programs and on made-up profiles.

use std::fmt::Write;

use formats::load;
use query::compare::{Against, Comparison, Pair};
use query::history::{HeapShape, Histories};
use query::{Action, Rule, Scope, Target};
use report::budget::{BudgetRequest, greatest_increase};
use report::findings::{Finding, findings};
use testing::fixture;

fn found_in(bytes: &[u8], scope: &Scope) -> Vec<Finding> {
    let found = findings(&load(bytes).unwrap(), scope).unwrap();
    assert!((1..=5).contains(&found.len()));
    found
}

fn found(bytes: impl AsRef<[u8]>) -> Vec<Finding> {
    found_in(bytes.as_ref(), &Scope::default())
}

fn recorded(name: &str) -> Vec<Finding> {
    found(fixture(&format!("findings/{name}.gz")))
}

fn functions<'a>(found: &'a [Finding], kind: &str) -> Vec<&'a str> {
    found
        .iter()
        .filter(|it| testing::kind(it) == kind)
        .map(|it| it.function.as_deref().unwrap_or(""))
        .collect()
}

#[track_caller]
fn telling<'a>(found: &'a [Finding], kind: &str, words: &str) -> &'a Finding {
    let finding = found.iter().find(|it| testing::kind(it) == kind && it.text.contains(words));
    finding.unwrap_or_else(|| panic!("no {kind} with {words:?} in {found:#?}"))
}

/// Callers from the site outwards, and its bytes at a share of the run.
type Made<'a> = (&'a str, &'a dyn Fn(f64) -> f64);

/// A Massif file of 100 snapshots, in which every `every`th is detailed.
fn massif(every: usize, stacks: &[Made]) -> String {
    let mut text = "desc: (none)\ncmd: ./made\ntime_unit: i\n".to_owned();
    for index in 0..100 {
        let bytes = |size: &dyn Fn(f64) -> f64| {
            if index == 0 { 0 } else { (size(index as f64 / 100.0) * 1e6) as i64 }
        };
        let heap: i64 = stacks.iter().map(|(_, size)| bytes(size)).sum();
        let tree = if index % every == every - 1 { "detailed" } else { "empty" };
        write!(
            text,
            "#-----------\nsnapshot={index}\n#-----------\ntime={}\nmem_heap_B={heap}\nmem_heap_extra_B=0\n\
            mem_stacks_B=0\nheap_tree={tree}\n",
            index * 1000
        )
        .unwrap();
        if tree == "detailed" {
            writeln!(text, "n{}: {heap} (heap allocation functions) malloc/new/new[]", stacks.len()).unwrap();
            for (names, size) in stacks {
                let count = names.split(' ').count();
                for (depth, name) in (1..).zip(names.split(' ')) {
                    let label = match name {
                        "small" => "in 90 places, all below massif's threshold (1.00%)".to_owned(),
                        _ => format!("0x1: {name} (made.c:1)"),
                    };
                    writeln!(text, "{:depth$}n{}: {} {label}", "", usize::from(depth < count), bytes(size))
                        .unwrap();
                }
            }
        }
    }
    text
}

fn trend_beside(every: usize, size: &dyn Fn(f64) -> f64, other: &dyn Fn(f64) -> f64) -> Option<HeapShape> {
    let document = load(massif(every, &[("site", size), ("other", other)]).as_bytes()).unwrap();
    let histories = Histories::new(&document, &Scope::default()).unwrap();
    let site = histories.sites.iter().position(|site| document.symbols.name(site.function) == "site")?;
    Some(histories.shape(site)?.shape)
}

fn trend(every: usize, size: &dyn Fn(f64) -> f64) -> Option<HeapShape> {
    trend_beside(every, size, &|_| 0.2)
}

fn tooth(time: f64, teeth: f64) -> f64 {
    (time * teeth).fract()
}

#[test]
fn a_c_server_has_one_site_of_each_shape() {
    let found = recorded("server.massif");
    assert_eq!(testing::kind(&found[0]), "growth");
    assert_eq!(functions(&found, "growth"), ["log_request"]);
    telling(&found, "growth", "comes through handle_request (server.c:20), then main (server.c:39).");
    assert_eq!(functions(&found, "spike"), ["export_all"]);
    telling(&found, "spike", "8.58 MiB at the peak");
    assert!(functions(&found, "plateau").contains(&"remember_reply"));
    assert_eq!(functions(&found, "sawtooth"), ["queue_write"]);
    assert_eq!(functions(&recorded("server-fixed.massif"), "growth"), [""; 0]);
}

#[test]
fn cpp_containers_grow_until_they_are_destroyed() {
    for name in ["index.massif", "index-debug.massif"] {
        let found = recorded(name);
        let mut growing = functions(&found, "growth");
        growing.sort_unstable();
        assert_eq!(growing, ["Index::name(int)", "Index::record(int)"], "{name}");
        assert_eq!(functions(&found, "plateau").first(), Some(&"Index::touch()"), "{name}");
    }
}

#[test]
fn rust_collections_carry_the_programs_names() {
    for name in ["jobs.massif", "jobs-debug.massif"] {
        let found = recorded(name);
        assert_eq!(functions(&found, "growth"), ["jobs::archive"], "{name}");
        assert_eq!(functions(&found, "spike"), ["jobs::rank"], "{name}");
        assert_eq!(functions(&found, "plateau")[0], "jobs::enqueue", "{name}");
    }
}

#[test]
fn what_keeps_rising_is_growth() {
    let shapes: [Made; 8] = [
        ("line", &|t| t),
        ("curve", &|t| t * t),
        ("root", &f64::sqrt),
        ("on a base", &|t| 5.0 + t),
        ("late start", &|t| (t - 0.55).max(0.0)),
        ("stairs", &|t| (t * 5.0).floor()),
        ("doubling", &|t| (t * 1.3).log2().ceil().exp2()),
        ("freed at exit", &|t| if t < 0.985 { t } else { 0.0 }),
    ];
    for every in [1, 7, 10] {
        for (name, size) in shapes {
            assert_eq!(trend(every, size), Some(HeapShape::Growth), "{name}, every {every}");
        }
        for teeth in [6.0, 9.3, 17.0, 41.7] {
            let beside = trend_beside(every, &|t| t * 0.2, &|t| tooth(t, teeth));
            assert_eq!(beside, Some(HeapShape::Growth), "beside {teeth} teeth, every {every}");
            let under = trend(every, &|t| t + tooth(t, teeth));
            let is_too_sparse = every > 1 && matches!(under, None | Some(HeapShape::Sawtooth));
            assert!(
                under == Some(HeapShape::Growth) || is_too_sparse,
                "under {teeth} teeth, every {every}: {under:?}"
            );
        }
    }
}

#[test]
fn what_is_bounded_is_no_growth() {
    for every in [1, 7, 10] {
        for full in [0.05, 0.3, 0.5, 0.7] {
            assert_eq!(
                trend(every, &|t| t.min(full)),
                Some(HeapShape::Plateau),
                "full at {full}, every {every}"
            );
        }
        let shapes: [Made; 5] = [
            ("saturating", &|t| 1.0 - (-5.0 * t).exp()),
            ("one step", &|t| if t < 0.8 { 1.0 } else { 2.0 }),
            ("last phase", &|t| (t - 0.85).max(0.0)),
            ("hill", &|t| t.min(1.2 - t)),
            ("shrinking", &|t| 1.0 - t),
        ];
        for (name, size) in shapes {
            assert_ne!(trend(every, size), Some(HeapShape::Growth), "{name}, every {every}");
        }
    }
}

#[test]
fn a_sawtooth_is_no_growth_however_it_is_sampled() {
    let mut mistaken = Vec::new();
    for every in [1, 7, 10] {
        for tenths in (35..450).step_by(if every == 1 { 7 } else { 1 }) {
            let teeth = f64::from(tenths) / 10.0;
            for base in [0.0, 3.0] {
                let trend = trend_beside(every, &|t| tooth(t, teeth), &|_| base);
                mistaken.extend((trend == Some(HeapShape::Growth)).then_some((teeth, base, every)));
            }
        }
        assert_eq!(trend(every, &|t| tooth(t, 7.3)), Some(HeapShape::Sawtooth));
    }
    assert_eq!(mistaken, []);
}

#[test]
fn the_caller_that_adds_is_named_and_not_the_one_that_holds_most() {
    let text = massif(10, &[("make_row load main", &|_| 3.0), ("make_row append serve main", &|t| t)]);
    let found = found(&text);
    let growth = telling(&found, "growth", "make_row keeps growing: 3.81 MiB at the end, 100% of the heap,");
    assert!(
        growth.text.ends_with("the growth comes through append (made.c:1), then serve (made.c:1)."),
        "{}",
        growth.text
    );
    assert_eq!((growth.link.view, growth.link.snapshot), (Some("heap"), Some(99)));
    assert_eq!(growth.link.selected.as_ref().unwrap().name, "make_row");
}

#[test]
fn filters_and_wrappers_apply() {
    let text = massif(10, &[("grab append main", &|t| t), ("load main", &|_| 1.0)]);
    let mut scope = Scope::default();
    scope.filter.wrappers.push("grab".to_owned());
    assert_eq!(functions(&found_in(text.as_bytes(), &scope), "growth"), ["append"]);
    let text_of_rule = "append".to_owned();
    scope.filter.rules.push(Rule {
        action: Action::Hide,
        target: Target::Function,
        text: text_of_rule,
        file: None,
    });
    assert_eq!(functions(&found_in(text.as_bytes(), &scope), "growth"), [""; 0]);
}

#[test]
fn limits_come_with_the_option_that_lifts_them() {
    let undetailed = found(massif(1000, &[("append", &|t| t)]));
    assert_eq!(telling(&undetailed, "growth", "The heap keeps growing").function, None);
    telling(&undetailed, "limits", "no function can be named. Record with --detailed-freq=1.");
    let sparse = found(massif(90, &[("append main", &|t| t)]));
    assert_eq!(functions(&sparse, "growth"), ["append"]);
    telling(&sparse, "limits", "Only one snapshot is detailed");
    let scattered = found(massif(10, &[("small", &|t| t), ("load", &|_| 0.99)]));
    assert_eq!(functions(&scattered, "growth"), [""]);
    telling(&scattered, "limits", "50% of the heap. Record with a lower --threshold");
    let missed = found(massif(10, &[("load", &|t| if t == 0.55 { 9.0 } else { 1.0 })]));
    assert_eq!(telling(&missed, "limits", "7.63 MiB of the 8.58 MiB at snapshot 55").link.snapshot, Some(55));
    telling(&found(massif(10, &[])), "none", "the heap is empty");
}

#[test]
fn a_call_graph_tells_calls_misses_and_mispredictions() {
    let found = recorded("grid.callgrind");
    telling(&found, "hot-function", "The same route also has 24% in mix (grid.c:7).");
    let misses =
        telling(&found, "cache-misses", "grid.c:12 in sum_columns misses the cache most: 262k L1 read");
    assert_eq!(misses.link.metric.as_deref(), Some("D1mr"));
    assert_eq!(misses.link.line, Some(("/demo/grid.c".to_owned(), 12)));
    telling(&found, "mispredictions", "grid.c:19 in toss_coins");
    telling(&found, "hot-function", "sum_columns takes 41%, from grid.c:11 and 12.");
}

fn stacks(stacks: &[(&str, u32)]) -> String {
    let frames = |stack: &str| {
        stack.rsplit(' ').map(|name| format!("              app`{name}+0x1\n")).collect::<String>()
    };
    stacks.iter().map(|(stack, count)| format!("\n{}               {count}\n", frames(stack))).collect()
}

#[test]
fn stacks_tell_the_dominant_function_and_path() {
    let found = found(stacks(&[("main draw", 10), ("main save hash", 30), ("main load parse hash", 60)]));
    telling(&found, "hot-function", "hash takes 90%. Most of it comes through parse, then load.");
}

#[test]
fn an_even_spread_is_not_notable() {
    let names: Vec<_> = (0..20).map(|index| format!("main step{index}")).collect();
    let found = found(stacks(&names.iter().map(|name| (name.as_str(), 5)).collect::<Vec<_>>()));
    assert_eq!(found.len(), 1);
    telling(&found, "none", "no function has more than 5%");
}

#[test]
fn tables_tell_their_largest_key_and_histograms_their_tail() {
    let table = "\n  sshd                                        10\n  nginx                                       30\n";
    telling(&found(table), "largest-key", "nginx is the largest of 2 keys: 30, 75%.");
    let histogram = |counts: &[u32]| {
        let mut text =
            "\n  read\n           value  ------------- Distribution ------------- count\n".to_owned();
        for (power, count) in counts.iter().enumerate() {
            writeln!(text, "{:16} |{:40} {count}", 1 << power, "").unwrap();
        }
        found(text)
    };
    let tailed = histogram(&[0, 90, 5, 0, 0, 0, 3, 2, 0]);
    telling(&tailed, "long-tail", "the median is 2–3, but 5 values are at least 64, 5% of all values.");
    telling(&histogram(&[0, 30, 50, 20, 0]), "none", "no histogram has a long tail");
}

fn histories_of(text: &str, scope: &Scope) -> (model::Document, Histories) {
    let document = load(text.as_bytes()).unwrap();
    let histories = Histories::new(&document, scope).unwrap();
    (document, histories)
}

#[test]
fn a_fall_after_the_last_tree_goes_to_the_site_of_its_size() {
    let spike = |t: f64| if (0.85..0.93).contains(&t) { 8.0 } else { 0.0 };
    let text = massif(30, &[("leak", &|t| t), ("cache", &|_| 0.5), ("export", &spike)]);
    let (document, histories) = histories_of(&text, &Scope::default());
    let at = |index: usize| -> Vec<_> {
        let named = |site: usize| document.symbols.name(histories.sites[site].function);
        (0..3).map(|site| (named(site), (histories.estimate(site, index) / 1e5).round() as i64)).collect()
    };
    assert_eq!(at(92), [("export", 80), ("leak", 9), ("cache", 5)]);
    assert_eq!(at(99), [("export", 0), ("leak", 9), ("cache", 5)]);
    assert_eq!(at(45), [("export", 0), ("leak", 5), ("cache", 5)]);
    assert_eq!(functions(&found(&text), "spike"), ["export"]);

    let mut hiding = Scope::default();
    hiding.filter.rules.push(Rule {
        action: Action::Hide,
        target: Target::Function,
        text: "export".into(),
        file: None,
    });
    assert!(histories_of(&text, &hiding).1.totals.iter().all(|&total| total < 1.5e6));
}

fn changes(before: &[u8], after: &[u8]) -> Vec<String> {
    let [before, after] = [before, after].map(|text| load(text).unwrap());
    let pair = Pair::new([(&after, 0), (&before, 0)], false).unwrap();
    let comparison = Comparison::new(pair.into(), &Scope::default(), Against::default()).unwrap();
    report::findings::compare::findings(&comparison).unwrap().into_iter().map(|it| it.text).collect()
}

#[test]
fn heaps_are_compared_over_the_run_and_not_at_their_peaks() {
    let early = |t: f64| if (0.08..0.1).contains(&t) { 8.0 } else { 0.0 };
    let run = |leak: f64, spike: f64| {
        massif(10, &[("leak", &|t| t * leak), ("load", &|t| early(t) * spike), ("cache", &|_| 1.0)])
    };
    let fixed = changes(run(2.0, 1.0).as_bytes(), run(0.0, 1.0).as_bytes());
    assert_eq!(
        fixed,
        [
            "leak is gone: between -1.89 MiB and -1.93 MiB at the end, from made.c:1. Lines are those of the run before."
        ]
    );
    let calmed = changes(run(2.0, 1.0).as_bytes(), run(2.0, 0.0).as_bytes());
    assert_eq!(
        calmed,
        [
            "load is gone: between -6.66 MiB and -8.74 MiB at its largest, from made.c:1. Lines are those of the run before."
        ]
    );
}

#[test]
fn a_comparison_of_blocks_looks_at_every_metric() {
    let run = |at_exit: i64| {
        format!(
            r#"{{"dhatFileVersion":2,"mode":"heap","verb":"Allocated","bklt":true,"bkacc":false,"tu":"instrs",
            "Mtu":"Minstr","tuth":500,"cmd":"a","pid":1,"te":900,"tg":5,"pps":[{{"tb":4096,"tbk":4,"tl":9,"mb":4096,
            "mbk":4,"gb":4096,"gbk":4,"eb":{at_exit},"ebk":0,"fs":[1]}}],"ftbl":["[root]","0x1: open (a.c:1)"]}}"#
        )
    };
    assert_eq!(
        changes(run(4096).as_bytes(), run(0).as_bytes())[0],
        "open -4.00 KiB, -100% in bytes at exit, from a.c:1. Lines are those of the run before."
    );
}

#[test]
fn memory_that_massif_misses_is_told() {
    let of = |command: &str| found(massif(10, &[("load", &|_| 1.0)]).replace("./made", command));
    telling(&of("/usr/bin/python3 job.py"), "limits", "Record with PYTHONMALLOC=malloc.");
    telling(&of("node job.js"), "limits", "Record with --pages-as-heap=yes.");
    assert_eq!(functions(&of("./made"), "limits"), [""; 0]);
}

#[test]
fn the_example_with_default_options_has_the_roles_of_the_detailed_one() {
    let [sparse, detailed] = ["massif-default", "massif"].map(|name| {
        found(fixture(&format!("examples/{name}.out")))
            .into_iter()
            .map(|it| (testing::kind(&it), it.function))
            .collect::<Vec<_>>()
    });
    assert_eq!(sparse, detailed);
}

#[test]
fn a_container_that_is_freed_at_exit_grows_beside_a_spike() {
    let container = |t: f64| if t < 0.97 { t } else { (1.0 - t) * 20.0 };
    let report = |t: f64| if (0.6..0.8).contains(&t) { (t - 0.59) * 15.0 } else { 0.0 };
    for every in [1, 7] {
        let found = found(massif(every, &[("record", &container), ("report", &report)]));
        assert_eq!(
            [functions(&found, "growth"), functions(&found, "spike")],
            [["record"], ["report"]],
            "{every}"
        );
    }
}

#[test]
fn a_small_rise_within_the_teardown_does_not_end_it() {
    let size = |t: f64| {
        [0.9, 0.91, 0.6, 0.3, 0.1]
            .get(((t * 100.0).round() as usize).wrapping_sub(95))
            .copied()
            .unwrap_or(t / 0.94)
    };
    let (_, histories) = histories_of(&massif(10, &[("load", &size)]), &Scope::default());
    assert_eq!(histories.end, 94);
}

#[test]
fn a_spike_that_one_run_did_not_catch_is_no_change() {
    let brief = |t: f64| if t == 0.09 { 0.9 } else { 0.0 };
    let (before, after) =
        (massif(10, &[("parse", &brief), ("keep", &|_| 0.1)]), massif(10, &[("keep", &|t| 0.1 + t)]));
    let found = changes(before.as_bytes(), after.as_bytes());
    assert!(found.len() == 1 && found[0].starts_with("keep changes by between"), "{found:?}");
}

#[test]
fn a_small_leak_that_was_fixed_is_told_beside_a_large_spike() {
    let spike = |t: f64| if (0.4..0.5).contains(&t) { 9.0 } else { 0.0 };
    let run = |leak: f64| massif(10, &[("leak", &|t| t * leak), ("load", &spike), ("cache", &|_| 0.6)]);
    let found = changes(run(0.08).as_bytes(), run(0.0).as_bytes());
    assert!(found.len() == 1 && found[0].starts_with("leak is gone"), "{found:?}");
}

#[test]
fn a_growth_that_a_spike_hides_fails_a_budget() {
    let spike = |t: f64| if t == 0.09 { 2.0 } else { 0.0 };
    let run = |leak: f64| {
        load(massif(10, &[("leak", &|t| (t - 0.1).max(0.0) * leak), ("load", &spike)]).as_bytes()).unwrap()
    };
    let request = BudgetRequest { limit: "5%".into(), ..BudgetRequest::default() };
    let judge = |before, after| greatest_increase([&run(before), &run(after)], &request).unwrap().verdict;
    assert!(judge(0.0, 1.0).text.contains("only the later run keeps growing, most in leak"));
    assert_eq!(
        [judge(0.0, 1.0), judge(0.0, 0.05), judge(1.0, 1.01)].map(|it| it.passes),
        [false, true, true]
    );
}

#[test]
fn the_heap_at_the_end_is_a_metric_whose_rows_add_up() {
    let document = load(massif(30, &[("leak", &|t| t)]).as_bytes()).unwrap();
    let scope = Scope { metric: Some("end_bytes".into()), ..Scope::default() };
    let top = testing::top(&document, &scope, query::Grouping::Function).unwrap();
    let rows: Vec<_> = top.rows.iter().map(|row| (row.name.as_str(), row.self_cost.value)).collect();
    assert_eq!((top.total.value, rows), (990_000, vec![("leak", 890_000), ("(other: no stack)", 100_000)]));
}

#[test]
fn an_excerpt_says_nothing_of_the_whole_run() {
    let whole = massif(10, &[("load", &|_| 1.0)]);
    let (header, rest) = (whole.find("#---").unwrap(), whole.find("#-----------\nsnapshot=70").unwrap());
    let found = found([&whole[..header], &whole[rest..]].concat());
    assert_eq!(functions(&found, "plateau"), [""; 0]);
    telling(&found, "limits", "only snapshots 70 to 99");
}

#[test]
fn a_spike_has_the_spacetime_that_the_graph_draws() {
    let text = massif(10, &[("load", &|t| if t == 0.49 { 9.0 } else { 0.0 })]);
    let (document, histories) = histories_of(&text, &Scope::default());
    assert_eq!(histories.spacetime(0, Scope::default().heap(&document).unwrap()), 9e6 * 1000.0);
}

#[test]
fn a_heaptrack_run_that_allocates_and_then_idles_does_not_grow() {
    let blocks = "+ 0\n".repeat(800);
    let text =
        format!("v 10400 3\nX ./app\ns 3 app\ns 4 load\ni 1 1 2\nt 1 0\na 200 1\n{blocks}c a\nc fa0\n");
    assert_eq!(functions(&found(text), "growth"), [""; 0]);
}

fn leak_log(records: &[(&str, &str)], summary: [i64; 5]) -> String {
    let mut text =
        "==1== Memcheck, a memory error detector\n==1== Command: ./made\n==1== HEAP SUMMARY:\n".to_owned();
    for (number, (heading, frames)) in (1..).zip(records) {
        writeln!(text, "==1== {heading} in loss record {number} of {}", records.len()).unwrap();
        for (depth, frame) in frames.split(';').enumerate() {
            writeln!(text, "==1==    {} 0x1: {frame}", if depth == 0 { "at" } else { "by" }).unwrap();
        }
        text += "==1== \n";
    }
    text += "==1== LEAK SUMMARY:\n";
    for (kind, bytes) in
        ["definitely lost", "indirectly lost", "possibly lost", "still reachable", "suppressed"]
            .iter()
            .zip(summary)
    {
        writeln!(text, "==1==    {kind}: {bytes} bytes in 1 blocks").unwrap();
    }
    text + "==1== ERROR SUMMARY: 0 errors from 0 contexts (suppressed: 0 from 0)\n"
}

#[test]
fn a_leak_is_ranked_with_what_is_lost_through_it() {
    let records = [
        (
            "48 bytes in 1 blocks are definitely lost",
            "malloc (vg_replace_malloc.c:1);label (a.c:7);main (a.c:9)",
        ),
        (
            "95,216 (216 direct, 95,000 indirect) bytes in 1 blocks are definitely lost",
            "malloc (vg_replace_malloc.c:1);book (a.c:3);main (a.c:8)",
        ),
    ];
    let found = found(leak_log(&records, [264, 95_000, 0, 0, 0]));
    assert_eq!(found.iter().map(|it| it.function.as_deref().unwrap()).collect::<Vec<_>>(), ["book", "label"]);
    assert!(
        found[0].text.starts_with("book leaks 216 B and loses 92.8 KiB more through them"),
        "{}",
        found[0].text
    );
}

#[test]
fn a_thread_that_was_never_joined_and_suppressed_bytes_are_told() {
    let stack = "calloc (vg_replace_malloc.c:1);_dl_allocate_tls (dl-tls.c:6);pthread_create@@GLIBC_2.34 (pthread_create.c:6);main (a.c:8)";
    let thread = found(leak_log(&[("272 bytes in 1 blocks are possibly lost", stack)], [0, 0, 272, 0, 0]));
    telling(&thread, "possible-leak", "a thread that was never joined");
    telling(&found(leak_log(&[], [0, 0, 0, 0, 2048])), "none", "but suppressions hide 2.00 KiB.");
}
