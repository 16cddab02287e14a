//! Findings, on recordings of our own programs and on made-up profiles.

use std::fmt::Write;

use formats::load;
use query::compare::{Against, Comparison, Pair};
use query::history::{HeapShape, Histories};
use query::{Action, Rule, Scope, Target};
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
        assert_eq!(functions(&found, "plateau")[0], "Index::touch()", "{name}");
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
        (0..3).map(|site| (named(site), (histories.bytes(site, index) / 1e5).round() as i64)).collect()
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
        ["leak is gone: -1.89 MiB at the end, from made.c:1. Lines are those of the run before."]
    );
    let calmed = changes(run(2.0, 1.0).as_bytes(), run(2.0, 0.0).as_bytes());
    assert_eq!(
        calmed,
        ["load is gone: -7.63 MiB at its largest, from made.c:1. Lines are those of the run before."]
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
