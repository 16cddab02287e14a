//! One small input for each rule of the Callgrind format.

use formats::{FORMATS, Loader, Match, load};
use model::{CallGraph, Document, Shape, Unit};
use query::{AtLine, CostGraph, Grouping, Scope, cost_graph, replay};
use report::api;

const VALGRIND: &str = "version: 1\ncreator: callgrind-3.22.0\n";
const XDEBUG: &str = "version: 1\ncreator: xdebug 3.3.0 (PHP 8.3.0)\nevents: Time_(10ns) Memory_(bytes)\n";

/// `|` stands for a line end.
fn open(text: &str) -> Document {
    load(text.replace('|', "\n").as_bytes()).unwrap()
}

fn refusal(text: &str) -> String {
    load(text.replace('|', "\n").as_bytes()).unwrap_err().message
}

fn graph(document: &Document) -> &CallGraph {
    let Shape::CallGraph(graph) = &document.sections[0].shape else { panic!("not a call graph") };
    graph
}

fn totals(document: &Document) -> Vec<i64> {
    document.sections[0].metrics.iter().map(|metric| metric.total).collect()
}

/// "name self inclusive calls", with `~` before an approximation and `-` for no figure.
fn rows_by(document: &Document, by: Grouping) -> Vec<String> {
    let show = |amount: Option<api::Amount>| amount.map_or("-".to_owned(), |amount| amount.value.to_string());
    let rows = testing::top(document, &Scope::default(), by).unwrap().rows.into_iter();
    rows.map(|row| {
        let mark = if row.approximate { "~" } else { "" };
        format!("{} {} {mark}{} {}", row.name, row.self_cost.value, show(row.inclusive), show(row.calls))
    })
    .collect()
}

fn rows(document: &Document) -> Vec<String> {
    rows_by(document, Grouping::Function)
}

fn edges(document: &Document) -> Vec<String> {
    let CostGraph { nodes, edges, .. } = cost_graph(graph(document), &[(1, 0)], None);
    let name = |node: u32| document.symbols.name(nodes[node as usize].function);
    let shown = edges.iter().map(|edge| {
        let mark = if edge.is_approximate { "~" } else { "" };
        format!("{}>{} {mark}{} {}", name(edge.caller), name(edge.callee), edge.cost, edge.calls.unwrap())
    });
    shown.collect()
}

#[track_caller]
fn assert_warns(document: &Document, words: &str) {
    let [warning] = &document.warnings[..] else { panic!("{:?}", document.warnings) };
    assert!(warning.message.contains(words), "{warning:?}");
}

#[test]
fn costs_add_up_in_any_spelling() {
    let document = open("events:\tA  B |fn=f|1\t0x10  2 \r|# note|+1 5|+1|  7 . 4|fn=g|1 1|fn=f|1 -3|");
    assert_eq!(totals(&document), [19, 6]);
    assert_eq!(rows(&document), ["f 18 18 -", "g 1 1 -"]);
    assert_eq!(document.warnings, []);
}

#[test]
fn large_costs_are_exact_and_overflow_warns() {
    assert_eq!(totals(&open("events: A|fn=f|1 9007199254740993|1 2|")), [9007199254740995]);
    for costs in ["1 9223372036854775807|1 1", "1 99999999999999999999999", "1 0xffffffffffffffffff"] {
        let document = open(&format!("events: A|fn=f|{costs}|"));
        assert_eq!(totals(&document), [i64::MAX]);
        assert_warns(&document, "64 bits");
    }
}

#[test]
fn positions_are_relative_to_the_last_cost_line_and_not_to_targets() {
    let document = open(
        "positions: instr bb line|events: A|fl=a.c|fn=f|0x100 0x100 10 1|+4 * +2 2|cfn=g|calls=3 0x900 * 90|\
         +1 * * 50|jcnd=1/2 +64 * +30|+1 * -1|-6 * * 4|",
    );
    let (mut lines, mut calls) = (Vec::new(), Vec::new());
    let f = graph(&document).parts[0].entries[0].function;
    replay(graph(&document), &[(1, 0)], None, query::Wanted::AddressesOf(f), &mut |found| match found {
        AtLine::SelfCost(at) => lines.push((at.address.unwrap(), at.line, at.cost)),
        AtLine::Call(call) => {
            let from = call.from;
            calls.push((document.symbols.name(call.callee), call.calls, from.address, from.line, from.cost));
        }
    });
    assert_eq!(lines, [(0x100, 10, 1), (0x104, 12, 2), (0x100, 11, 4)]);
    assert_eq!(calls, [("g", Some(3), Some(0x105), 12, 50)]);
}

#[test]
fn ids_have_three_tables_and_any_key_defines_them() {
    let document = open(
        "events: A|ob=(0) lib|fl=(0) a.c|fn=(0) (below main)|1 9|jfi=(1) b.c|jfn=(99999999999) cold|\
         jump=1 5|*|fl=(1)|fn=(99999999999)|5 2|fn=(0) later|fn=(0)|6 1|",
    );
    assert_eq!(rows(&document), ["(below main) 9 9 -", "cold 2 2 -", "later 1 1 -"]);
    assert_eq!(rows_by(&document, Grouping::File), ["a.c 9 - -", "b.c 3 - -"]);
    assert_eq!(rows_by(&document, Grouping::Module), ["lib 12 - -"]);
}

#[test]
fn an_undefined_id_warns_and_keeps_its_cost() {
    let document = open("events: A|fn=(4)|1 7|");
    assert_eq!(rows(&document), ["(unnamed 4) 7 7 -"]);
    assert_warns(&document, "never defined");
}

#[test]
fn a_call_with_count_zero_is_not_self_cost() {
    let document = open("events: A|fn=f|cfn=g|calls=0 1|1 8|fn=g|1 8|");
    assert_eq!(rows(&document), ["g 8 8 -", "f 0 8 -"]);
}

#[test]
fn functions_differ_by_object_and_file_and_a_callee_file_lasts_one_call() {
    let document = open(&format!(
        "{VALGRIND}events: A|ob=app|fl=a.c|fn=main|cfi=b.c|cfn=h|calls=1 1|1 30|cob=lib|cfn=h|calls=2 1|1 20|\
         cfn=h|calls=3 1|1 10|fn=h|1 10|ob=lib|fn=h|1 20|ob=app|fl=b.c|fn=h|1 30|totals: 60|"
    ));
    assert_eq!(rows(&document), ["h 30 30 1", "h 20 20 2", "h 10 10 3", "main 0 60 0"]);
}

#[test]
fn inlining_changes_the_file_of_lines_and_callees_but_not_the_function() {
    let document = open(&format!(
        "{VALGRIND}events: A|fl=a.c|fn=f|1 1|fi=b.h|7 4|cfn=g|calls=1 9|7 2|fe=a.c|1 8|\
         fl=b.h|fn=g|9 2|totals: 15|"
    ));
    assert_eq!(rows(&document), ["f 13 15 0", "g 2 2 1"]);
    assert_eq!(rows_by(&document, Grouping::Line), ["a.c:1 9 - -", "b.h:7 4 - -", "b.h:9 2 - -"]);
}

/// `main` calls `a`, then `b`. Each of these calls the other, and the first `b` calls `a` again.
const MUTUAL: &str = "events: A|fn=main|1 1|cfn=a|calls=1 1|1 70|cfn=b|calls=1 1|1 30|\
    fn=a|1 20|cfn=b|calls=1 1|1 60|fn=b|1 35|cfn=a'2|calls=1 1|1 45|cfn=a|calls=1 1|1 10|\
    fn=a'2|1 40|cfn=leaf|calls=1 1|1 5|fn=leaf|1 5|totals: 101|";

#[test]
fn depth_suffixes_make_mutual_recursion_exact() {
    let document = open(&format!("{VALGRIND}{MUTUAL}"));
    assert_eq!(rows(&document), ["a 60 80 3", "b 35 90 2", "leaf 5 5 1", "main 1 101 0"]);
    assert_eq!(edges(&document), ["main>a 70 1", "main>b 30 1", "a>b 60 1", "b>a 10 2", "a>leaf 5 1"]);
    assert_eq!(cost_graph(graph(&document), &[(1, 0)], None).cycles, [[1, 2]]);
}

#[test]
fn without_suffixes_a_cycle_is_approximate() {
    let document = open(&format!("{VALGRIND}{}", MUTUAL.replace("'2", "")));
    assert_eq!(rows(&document), ["a 60 ~65 3", "b 35 ~35 2", "leaf 5 5 1", "main 1 101 0"]);
    assert_eq!(edges(&document), ["main>a 70 1", "main>b 30 1", "a>b ~60 1", "b>a ~55 2", "a>leaf 5 1"]);
}

#[test]
fn direct_recursion_counts_once() {
    let document = open("events: A|fn=main|cfn=f|calls=1 1|1 10|fn=f|1 10|cfn=f|calls=9 1|1 45|");
    assert_eq!(rows(&document), ["f 10 10 10", "main 0 10 0"]);
    assert_eq!(edges(&document), ["main>f 10 1", "f>f 0 9"]);
}

#[test]
fn suffixes_are_stripped_only_from_callgrinds_own_names() {
    for (written, bare) in [
        ("f'12'g'main", "f"),
        ("f'0x10'main", "f"),
        ("run::<for<'a, 'b> fn(&'a str)>'2", "run::<for<'a, 'b> fn(&'a str)>"),
        ("pad::<'x', 3>'main", "pad::<'x', 3>"),
        ("(1) f|fn=(2) main|fn=(3) (1)'2'(2)", "f"),
    ] {
        let document = open(&format!("{VALGRIND}events: A|fn={written}|1 1|totals: 1|"));
        assert_eq!(
            testing::top(&document, &Scope::default(), Grouping::Function).unwrap().rows[0].name,
            bare
        );
    }
    assert_eq!(rows(&open("events: A|fn=f'2|1 1|")), ["f'2 1 1 -"]);
}

#[test]
fn a_long_cycle_needs_no_deep_stack() {
    let step = |at: u32| format!("fn=f{at}|1 1|cfn=f{}|calls=1 1|1 1|", (at + 1) % 100_000);
    let document = open(&format!("events: A|{}", (0..100_000).map(step).collect::<String>()));
    assert_eq!(cost_graph(graph(&document), &[(1, 0)], None).cycles[0].len(), 100_000);
}

#[test]
fn parts_are_summed_by_event_name_and_can_be_told_apart() {
    let document = open(&format!(
        "{VALGRIND}part: 1|desc: Trigger: early|events: A B|fn=(1) f|1 1 2|totals: 1 2|\
         part: 2|positions: instr line|events: C A|fn=(1)|0x10 1 40 50|totals: 40 50|"
    ));
    assert_eq!((totals(&document), &document.warnings[..]), (vec![51, 2, 40], &[][..]));
    let labels: Vec<_> = graph(&document).parts.iter().map(|part| &part.label).collect();
    assert_eq!(labels, ["Dump 1 (early)", "Dump 2"]);
    let own = |metric, part| cost_graph(graph(&document), &[(1, metric)], Some(part)).nodes[0].self_cost;
    assert_eq!([own(0, 0), own(0, 1), own(1, 1), own(2, 1)], [1, 50, 0, 40]);
}

#[test]
fn files_opened_together_form_one_section_with_ids_of_their_own() {
    let mut loader = Loader::default();
    for (thread, first, second) in [(1, "f", "g"), (2, "g", "f")] {
        let body = format!("fn=(1) {first}\n1 {thread}\nfn=(2) {second}\n1 10\ntotals: 1{thread}\n");
        loader.push(format!("{VALGRIND}part: 1\nthread: {thread}\nevents: A\n{body}").as_bytes()).unwrap();
        loader.end_file().unwrap();
    }
    let document = loader.finish().unwrap();
    assert_eq!(rows(&document), ["g 12 12 -", "f 11 11 -"]);
    assert_eq!(graph(&document).parts[1].label, "Thread 2");
}

#[test]
fn headers_give_titles_units_formulas_and_details() {
    let document = open(
        "creator: tool 1|desc: I1 cache: 32768 B|desc: LL cache:|event: Dr : Loads|\
         event: S = Ir + 4 * Dr+2 D1mr : Sum|event: sysTime : sysTime (elapsed us)|\
         event: curBk : held Blocks|event: r : Bytes per call|\
         events: Ir Dr D1mr sysTime curBk cpu(ms) r|cmd:  ./app 1|fn=f|1 1|",
    );
    let metrics = document.sections[0].metrics.iter();
    assert_eq!(
        metrics.map(|metric| (&*metric.title, metric.measure.unit)).collect::<Vec<_>>(),
        [
            ("Instructions executed", Unit::Instructions),
            ("Loads", Unit::Count),
            ("L1 data read misses", Unit::Count),
            ("sysTime (elapsed us)", Unit::Microseconds),
            ("held Blocks", Unit::Blocks),
            ("cpu(ms)", Unit::Milliseconds),
            ("Bytes per call", Unit::Count),
        ]
    );
    let [sum] = &graph(&document).derived_events[..] else { panic!() };
    assert_eq!((&*sum.name, &*sum.title), ("S", "Sum"));
    assert_eq!(sum.terms, [(1, "Ir".into()), (4, "Dr".into()), (2, "D1mr".into())]);
    assert_eq!(document.command.as_deref(), Some("./app 1"));
    assert_eq!(
        document
            .details
            .iter()
            .map(|(label, detail)| (label.clone(), detail.text().unwrap().to_owned()))
            .collect::<Vec<_>>(),
        [("Creator".into(), "tool 1".into()), ("I1 cache".into(), "32768 B".into())]
    );
}

#[test]
fn the_total_is_the_sum_whatever_the_file_claims() {
    assert_eq!(open("events: A|summary: 18446744073709551548|fn=f|1 5|totals: 5|").warnings, []);
    let document = open("events: A|fn=f|1 5|totals: 9|");
    assert_eq!(totals(&document), [5]);
    assert_warns(&document, "gives 9 A, but the cost lines add up to 5");
    assert_eq!(totals(&open(&format!("{VALGRIND}events: A|totals: 0|"))), [0]);
}

#[test]
fn calls_that_exceed_the_total_are_shown_as_given() {
    let document = open("events: A|fn=f|1 1|cfn=g|calls=1 1|1 50|fn=g|1 40|");
    assert_eq!(rows(&document), ["g 40 40 1", "f 1 51 0"]);
    assert_warns(&document, "as given");
}

#[test]
fn every_cut_of_a_valgrind_file_warns_and_misreads_no_number() {
    let text = format!("{VALGRIND}events: A\nfn=f\n1 100\ncfn=g\ncalls=1 1\n1 200\nfn=g\n1 200\ntotals: 300");
    for end in text.find("fn=").unwrap()..text.len() {
        let document = open(&text[..end]);
        assert!(document.truncated, "{}", &text[..end]);
        assert_eq!(totals(&document)[0] % 100, 0);
    }
    assert_eq!(open(&text).warnings, []);
    assert!(open(&format!("{text}|part: 2|")).truncated);
    assert_eq!(rows(&open(&text[..text.rfind("fn=").unwrap()])), ["f 100 300 0", "g 0 200 1"]);
}

#[test]
fn a_damaged_line_is_skipped_without_turning_a_call_into_self_cost() {
    for damage in ["1 2x", "1 +2", "what", "xyz=1", "cfn=f|calls=? 1|1 7", "cfn=f|calls=1 1|1 ?", "1 0 7"] {
        let document = open(&format!("events: A|fn=f|1 1|{damage}|1 2|"));
        assert_eq!((totals(&document), document.warnings.len()), (vec![3], 1), "{damage}");
        assert!(document.warnings[0].line >= Some(4));
    }
}

#[test]
fn costs_without_a_meaning_are_refused() {
    assert!(refusal("fl=a.c|fn=f|1 2|").starts_with("Line 3: no \"events:\" line"));
    assert!(refusal(VALGRIND).contains("ends before its \"events:\" line"));
    assert!(refusal("positions: column|events: A|fn=f|1 2|").starts_with("Line 1: \"positions:\""));
    assert!(refusal(&format!("events:{}|fn=f|1 2|", " A".repeat(300))).contains("the limit"));
}

#[test]
fn xdebug_runs_are_summed_and_their_ids_restart() {
    let run =
        |name: &str| format!("|==== NEW PROFILING FILE ====|{XDEBUG}fn=(1) {name}|1 5 8|summary: 9 99|");
    let document = open(&["f", "g", "f"].map(run).concat());
    assert_eq!((totals(&document), &document.warnings[..]), (vec![15, 24], &[][..]));
    assert_eq!(rows(&document), ["f 10 10 -", "g 5 5 -"]);
    assert_eq!(document.sections[0].metrics[0].measure.unit, Unit::TenNanoseconds);
}

#[test]
fn a_killed_xdebug_run_drops_its_last_partial_line() {
    let document = open(&format!("{XDEBUG}fn=f|1 5 8|fn=f|1 70 1"));
    assert_eq!((totals(&document), document.truncated), (vec![5, 8], true));
}

#[test]
fn old_xdebug_callees_are_found_by_name() {
    let document = open(
        "version: 0.9.6|events: Time Memory|fl=lib.php|fn=f|1 5 -64|fl=app.php|fn={main}||summary: 7||0 2 0|\
         cfn=f|calls=1 0 0|3 5 -64|",
    );
    assert_eq!(rows(&document), ["f 5 5 1", "{main} 2 7 0"]);
    assert_eq!((totals(&document), &document.warnings[..]), (vec![7, -64], &[][..]));
    assert_eq!(document.sections[0].metrics[0].measure.unit, Unit::Microseconds);
}

#[test]
fn bzr_names_files_with_fi_and_after_the_callee() {
    let document = open("events: Ticks|fi=a.py|fn=f|1 1|cfn=f|cfi=b.py|calls=2 1|1 4|fi=b.py|fn=f|1 4|");
    assert_eq!(rows(&document), ["f 4 4 2", "f 1 5 0"]);
}

#[test]
fn yappi_declares_names_first_and_ends_without_a_newline() {
    let document =
        open("creator: yappi|events: Ticks|fl=(0) a.py|fl=(1) b.py|fn=(0) f a.py:1|fl=(0)|fn=(0)|1 25");
    assert_eq!((rows(&document), &document.warnings[..]), (vec!["f a.py:1 25 25 -".into()], &[][..]));
}

#[test]
fn cachegrind_is_not_claimed_for_certain() {
    let detect = FORMATS.iter().find(|format| format.name == "callgrind").unwrap().detect;
    assert!(detect(b"cmd: ./app\nevents: Ir\nfl=a.c\nfn=(below main)\n1 2\nsummary: 2\n") < Match::Certain);
    assert_eq!(detect(b"events: Ir\nfn=f\ncfn=g\n"), Match::Certain);
    assert_eq!(detect(b"events: a talk\nand a walk\n"), Match::No);
}

#[test]
fn numbers_in_the_text_below_a_profile_are_no_costs() {
    let text = "events: Ir\nfn=f\n1 5\ntotals: 5\n\nCall me:\n+44 20\n";
    let document = formats::load(text.as_bytes()).unwrap();
    assert_eq!((document.sections[0].metrics[0].total, document.warnings.len()), (5, 0));
}

/// Padding keeps a line from being remembered, so the padded file takes the plain path.
#[test]
fn remembered_cost_lines_give_what_parsing_them_gives() {
    const STEPS: [&str; 10] = ["+1", "+14", "*", "-3", "0x4F0a", "+0x10", "+9", "+59", "+64", "+140"];
    const LINES: [&str; 5] = ["*", "+1", "-1", "700", "*"];
    const COSTS: [&str; 7] = ["5", "5 0 2", "", ". 1", "-4 9", "1099511627776", "1 2 3 4 5 6"];
    const OTHERS: [&str; 5] = ["jump=1 +2 *", "fi=b.h", "fe=a.c", "fn=g", "fn=f|cfn=g|calls=2 0x1 1"];
    let noise = |step: usize| step.wrapping_mul(0x9e37_79b9) >> 7;
    let profile = |padding: &str| {
        let mut text = "positions: instr line|events: A B C D E F|fl=a.c|fn=f|0x100000 90000 1|".to_owned();
        for noise in (0..5000).map(noise) {
            text += &OTHERS.get(noise % 41).map_or(String::new(), |other| format!("{other}|"));
            text += &format!(
                "{} {}{padding} {}|",
                STEPS[noise / 7 % 10],
                LINES[noise / 97 % 5],
                COSTS[noise / 11 % 7]
            );
        }
        open(&(text + &format!("+3 *{padding} 5|jcnd=1/2 +2 *|* * |").repeat(200) + "?|"))
    };
    let (plain, padded) = (profile(""), profile(&" ".repeat(16)));
    assert!(plain == padded);
    let mut records = 0;
    graph(&plain).parts[0].instructions.as_ref().unwrap().replay(&|_| true, &mut |_, _, _| records += 1);
    let is_bare_position = |noise: &usize| COSTS[noise / 11 % 7].is_empty() && noise % 41 != 4;
    assert_eq!(records, 5201 - (0..5000).map(noise).filter(is_bare_position).count());
    let [plain, padded] = [plain, padded].map(|document| model::transfer::save(&document).len());
    assert!(plain < padded, "only the plain file is stored with repeats");
}

/// "file:line cost" of each self cost.
fn lines(document: &Document) -> Vec<String> {
    let mut lines = Vec::new();
    replay(graph(document), &[(1, 0)], None, query::Wanted::Lines, &mut |found| {
        if let AtLine::SelfCost(at) = found {
            lines.push(format!("{}:{} {}", document.symbols.text(at.file), at.line, at.cost));
        }
    });
    lines
}

#[test]
fn in_valgrinds_files_only_self_costs_move_the_position() {
    let body = "events: Ir|fl=a.c|fn=f|20 1|cfn=g|calls=0 -9|+5 70|jump=1 +3|+2|+1 4|fn=g|11 70|totals: 75|";
    assert_eq!(lines(&open(&format!("{VALGRIND}{body}"))), ["a.c:20 1", "a.c:21 4", "a.c:11 70"]);
    assert_eq!(lines(&open(body)), ["a.c:20 1", "a.c:28 4", "a.c:11 70"]);
}

#[test]
fn a_jump_among_repeated_instructions_moves_no_position() {
    let body = "+2 * 1|jcnd=1/2 +9 *|+4 +7 |".repeat(500);
    let text = format!("{VALGRIND}positions: instr line|events: Ir|fl=a.c|fn=f|0x10 3 1|{body}totals: 501|");
    let document = open(&text);
    assert!(lines(&document).iter().all(|line| line.starts_with("a.c:3 ")), "{:?}", lines(&document));
    assert_eq!(totals(&document), [501]);
}

#[test]
fn a_file_that_is_named_for_a_running_call_holds_for_that_call_alone() {
    let document = open(&format!(
        "{VALGRIND}events: Ir|fl=a.c|fn=f|5 1|fi=b.h|cfn=g|calls=0 9|30 7|+1 2|fn=g|9 7|totals: 10|"
    ));
    assert_eq!(rows(&document), ["g 7 7 -", "f 3 10 -"]);
    assert_eq!(lines(&document), ["a.c:5 1", "a.c:6 2", "a.c:9 7"]);
}

#[test]
fn a_callee_without_its_object_is_the_one_function_that_fits() {
    let library = "ob=libm.so|fl=m.c|fn=sin|1 8|";
    let calling = |name| {
        format!("events: cpu(ms)|{library}ob=app|fl=a.c|fn=main|1 1|cfl=m.c|cfn={name}|calls=0 1|1 8|")
    };
    for name in ["sin", "sin [2/3]"] {
        assert_eq!(rows(&open(&calling(name))), ["sin 8 8 -", "main 1 9 -"]);
    }
    let with_twin = open(&(calling("sin") + "ob=libm2.so|fl=m.c|fn=sin|1 3|"));
    assert_eq!(rows(&with_twin).len(), 4, "two fit, so neither is taken");
}

#[test]
fn sample_counts_are_no_calls() {
    let with_count = |count| open(&format!("events: Hits|fn=f|cfn=g|calls={count} 1|1 900|fn=g|1 900|"));
    assert_eq!(rows(&with_count(900)), ["g 900 900 -", "f 0 900 -"]);
    assert_eq!(rows(&with_count(3)), ["g 900 900 3", "f 0 900 0"]);
}

#[test]
fn a_function_called_once_costs_that_call_even_in_a_cycle() {
    // exec > app > load > exec > module, as when Python imports inside a function.
    let document = open(
        "events: ns|fn=exec|1 2|cfn=app|calls=1 1|1 109|cfn=module|calls=1 1|1 3|\
         fn=app|1 100|cfn=load|calls=1 1|1 9|fn=load|1 5|cfn=exec|calls=1 1|1 4|fn=module|1 3|",
    );
    assert_eq!(rows(&document), ["app 100 109 1", "load 5 9 1", "module 3 3 1", "exec 2 ~109 1"]);
}

#[test]
fn a_leak_report_opens_on_its_worst_loss() {
    for (costs, worst) in [("9 8 7 6", "DB"), ("9 8 7 0", "IB"), ("9 8 0 0", "PB"), ("9 0 0 0", "RB")] {
        let text = format!("creator: xtree-1|events: RB PB IB DB|fn=f|1 {costs}|totals: {costs}|");
        assert_eq!(api::info(&open(&text)).sections[0].default_metric, worst);
    }
}

#[test]
fn a_time_that_wrapped_is_lost_data() {
    let with_time = |time: u64| {
        open(&format!("version: 0.9.6|events: Time|fl=a.php|fn=f|1 {time}|fn={{main}}|summary: 50|0 9|"))
    };
    assert_warns(&with_time((1 << 32) - 20), "negative time");
    assert!(with_time((1 << 32) - 20).lost_data());
    assert_eq!(with_time(700).warnings, []);
}

#[test]
fn a_run_without_its_last_dump_warns_and_loses_nothing() {
    let dump =
        |part, trigger| format!("part: {part}|desc: Trigger: {trigger}|events: Ir|fn=f|1 1|totals: 1|");
    let early = format!("{VALGRIND}{}", dump(1, "--dump-every-bb=100"));
    assert_warns(&open(&early), "not the program's end");
    assert!(!open(&early).lost_data());
    assert_eq!(open(&(early + &dump(2, "Program termination"))).warnings, []);
}
