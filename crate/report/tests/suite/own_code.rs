//! My code, and the findings that rest on it, on profiles small enough to work out by head.

use formats::load;
use model::Document;
use query::compare::{Against, Comparison, Pair};
use query::{Action, Filter, Grouping, Rule, Scope, Subject, Target};
use report::findings::{self, Finding};
use report::{Label, api};

const HEADER: &str = "version: 1\ncreator: callgrind-3.19.0\ncmd: ./app\npositions: line\nevents: Ir\n";

fn graph(body: &str) -> Document {
    load(format!("{HEADER}{body}").as_bytes()).unwrap()
}

/// `print` calls `sprintf` from two lines, and `main` sorts with a comparison of its own.
fn printer(printed: i64) -> Document {
    let (all, print) = (printed + 200, printed + 210);
    graph(&format!(
        "ob=/src/app\nfl=/src/app.c\nfn=main\n3 10\ncfn=print\ncalls=1 7\n4 {print}\n\
         cob=/lib/libc.so.6\ncfi=msort.c\ncfn=qsort\ncalls=1 1\n5 80\n\
         fn=print\n7 10\ncob=/lib/libc.so.6\ncfi=sprintf.c\ncfn=__sprintf_chk\ncalls=9 1\n8 {printed}\n\
         cob=/lib/libc.so.6\ncfi=sprintf.c\ncfn=__sprintf_chk\ncalls=9 1\n9 200\nfn=by_name\n12 30\n\
         ob=/lib/libc.so.6\nfl=msort.c\nfn=qsort\n1 50\ncob=/src/app\ncfi=/src/app.c\ncfn=by_name\ncalls=6 12\n2 30\n\
         fl=sprintf.c\nfn=__sprintf_chk\n1 0\ncfn=hack_digit\ncalls=5000 1\n2 {all}\nfn=hack_digit\n1 {all}\n\
         totals: {}\n",
        all + 100
    ))
}

fn rows(document: &Document, filter: Filter, by: Grouping) -> String {
    let top = testing::top(document, &Scope { filter, ..Scope::default() }, by).unwrap();
    assert_eq!(top.other, 0);
    let row = |row: &api::TopRow| {
        format!("{} {}{}", row.name, row.self_cost.value, if row.approximate { "~" } else { "" })
    };
    top.rows.iter().filter(|row| row.self_cost != 0).map(row).collect::<Vec<_>>().join(", ")
}

fn my_code() -> Filter {
    Filter { fold_libraries: true, ..Filter::default() }
}

fn folded() -> Filter {
    Filter { fold_allocators: true, ..Filter::default() }
}

fn found(document: &Document) -> Vec<Finding> {
    findings::findings(document, &Scope::default()).unwrap()
}

fn texts(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.text.as_str()).collect()
}

#[test]
fn library_cost_goes_to_the_function_and_line_that_called() {
    let document = printer(700);
    assert_eq!(rows(&document, my_code(), Grouping::Function), "print 910, main 60, by_name 30");
    assert_eq!(
        rows(&document, my_code(), Grouping::Line),
        "/src/app.c:8 700, /src/app.c:9 200, /src/app.c:5 50~, /src/app.c:12 30, /src/app.c:3 10, /src/app.c:7 10"
    );
    let marked = Filter { mine: vec!["libc.so.6".into()], ..my_code() };
    assert!(rows(&document, marked, Grouping::Function).starts_with("hack_digit 900"));
}

#[test]
fn the_first_finding_names_the_own_function_its_library_call_and_its_lines() {
    let found = found(&printer(700));
    assert_eq!(
        texts(&found),
        [
            "print takes 91%, nearly all in sprintf, from app.c:8 and 9. All of it comes through main (app.c:4)."
        ]
    );
    let Finding { link, parts, .. } = &found[0];
    assert_eq!((link.view, link.fold_libraries), (Some("lines"), Some(true)));
    assert_eq!(link.line, Some(("/src/app.c".to_owned(), 8)));
    let marked: Vec<_> = parts
        .iter()
        .filter(|it| it.is_name || it.detail.is_some())
        .map(|it| (&*it.text, it.detail.as_deref()))
        .collect();
    assert_eq!(
        marked,
        [
            ("print", None),
            ("91%", Some("910 instructions of 1,000 instructions")),
            ("sprintf", Some("__sprintf_chk")),
            ("main", None)
        ]
    );
}

#[test]
fn a_comparison_leads_with_the_own_function_and_its_library_call() {
    let pair = Pair::new([(&printer(32_000_700), 0), (&printer(700), 0)], false).unwrap();
    let comparison = Comparison::new(pair.into(), &Scope::default(), Against::default()).unwrap();
    assert_eq!(comparison.rows(Grouping::Function)[0].subject.name(comparison.symbols()), "hack_digit");
    let found = report::findings::compare::findings(&comparison).unwrap();
    assert_eq!(
        found[0].text,
        "print +32M, +3,516,484%, all in sprintf, from app.c:8. All of the change comes through main (app.c:4)."
    );
}

#[test]
fn a_function_that_starts_in_an_inlined_header_has_its_own_file() {
    let document = graph(
        "fl=/src/a.cc\nfn=main\n9 10\ncfi=/usr/include/c++/12/bits/stl_iterator.h\ncfn=total()\ncalls=1 1\n9 90\n\
         fl=/usr/include/c++/12/bits/stl_iterator.h\nfn=total()\n1000 20\nfi=/src/a.cc\n4 70\ntotals: 100\n",
    );
    let rules =
        vec![Rule { action: Action::Only, target: Target::Pattern, text: "^/src/".into(), file: None }];
    assert_eq!(
        rows(&document, Filter { rules, ..Filter::default() }, Grouping::Function),
        "total() 90, main 10"
    );
    assert_eq!(rows(&document, my_code(), Grouping::Line), "/src/a.cc:4 90~, /src/a.cc:9 10");
    let total = found(&document)[0].link.selected.clone().unwrap().find(&document.symbols).unwrap();
    assert_eq!(Label::of(Subject::Function(total), &document.symbols).short_place, "a.cc");
}

#[test]
fn static_functions_of_one_name_show_the_folder_that_tells_them_apart() {
    let document = graph(
        "fl=/src/net/util.c\nfn=helper\n1 3\nfn=send\n2 1\nfl=/src/db/util.c\nfn=helper\n1 2\ntotals: 6\n",
    );
    let analysis = query::Analysis::new(&document, &Scope::default()).unwrap();
    let rows = query::rows(&document, &analysis, Grouping::Function);
    let places: Vec<_> =
        rows.iter().map(|row| Label::of(row.subject, &document.symbols).short_place).collect();
    assert_eq!(places, ["net/util.c", "db/util.c", "util.c"]);
}

#[test]
fn a_thread_is_no_call_back_from_pthread_create() {
    let document = graph(
        "fl=app.c\nfn=main\n1 10\ncfn=pthread_create\ncalls=1 1\n2 5\nfn=pthread_create\n1 3\ncfn=clone\ncalls=1 1\n1 2\n\
         fn=clone\n1 2\ncfn=start_thread\ncalls=1 1\n1 985\nfn=start_thread\n1 5\ncfn=work\ncalls=1 1\n1 980\n\
         fn=work\n5 80\ncfn=hash\ncalls=1 1\n6 900\nfn=hash\n8 900\ntotals: 1000\n",
    );
    assert_eq!(
        rows(&document, my_code(), Grouping::Function),
        "hash 900, work 80, main 15, (other: hidden) 5"
    );
    assert_eq!(
        texts(&found(&document)),
        ["hash takes 90%, at app.c:8. All of it comes through work (app.c:6)."]
    );
}

/// Each stack has its bytes, and its frames from the allocator outwards.
fn heap(stacks: &[(i64, &[&str])]) -> Document {
    let total: i64 = stacks.iter().map(|stack| stack.0).sum();
    let mut text = format!(
        "desc: (none)\ncmd: ./app\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=0\nmem_heap_B={total}\n\
         mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\nn{}: {total} (heap allocation functions) malloc\n",
        stacks.len()
    );
    for (bytes, frames) in stacks {
        for (depth, frame) in (1..).zip(*frames) {
            text += &format!("{:depth$}n{}: {bytes} {frame}\n", "", usize::from(depth < frames.len()));
        }
    }
    load(text.as_bytes()).unwrap()
}

#[test]
fn folding_reaches_the_last_own_frame_and_names_what_every_program_has() {
    let stdio = ["0x48CB8CB: _IO_file_doallocate (filedoalloc.c:101)", "0x48D0000: fseek (fseek.c:36)"];
    let loader = "0x4004B03: _dl_init (dl-init.c:121)";
    let document = heap(&[
        (72704, &["0x48FB7B9: ??? (in /usr/lib/libstdc++.so.6)", loader, "0x6: ???", "0x1FFF0008EA: ???"]),
        (9000, &[stdio[0], stdio[1], "0x109100: skip (app.c:3)"]),
        (
            8000,
            &[
                "0x109200: worker_malloc (app.c:5)",
                "0x48DF1F4: start_thread (pthread_create.c:442)",
                "0x495EB4F: clone (clone.S:100)",
            ],
        ),
        (700, &["0x5CB0100: ???", "0x5CB0300: ??? (in /usr/lib/libGLX.so.0)", "0x109300: draw (app.c:7)"]),
        (600, &["0x400AB00: _dl_new_object (dl-object.c:92)", loader]),
        (500, &["0x48CB8CC: _IO_file_doallocate (filedoalloc.c:102)"]),
    ]);
    assert_eq!(
        rows(&document, folded(), Grouping::Function),
        "(libstdc++ emergency pool) 72704, skip 9000, worker_malloc 8000, draw 700, (loaded libraries) 600, (stdio buffers) 500"
    );
    let named: Vec<_> = found(&document).into_iter().filter_map(|finding| finding.function).collect();
    assert_eq!(named, ["worker_malloc"]);
}

#[test]
fn a_closure_is_named_by_the_function_that_it_is_in() {
    let document = heap(&[
        (
            30,
            &[
                "0x1100: {closure#0} (main.rs:4)",
                "0x1100: fold (iterator.rs:9)",
                "0x1200: app::make (main.rs:5)",
            ],
        ),
        (20, &["0x1300: {closure#0} (main.rs:9)", "0x1300: app::main (main.rs:9)"]),
    ]);
    assert_eq!(
        rows(&document, folded(), Grouping::Function),
        "app::make::{closure#0} 30, app::main::{closure#0} 20"
    );
}

#[test]
fn ties_and_addresses_make_no_finding_and_a_long_name_keeps_its_end() {
    let of = |text: &str| found(&load(text.as_bytes()).unwrap());
    assert_eq!(texts(&of("main;a 1\nmain;b 1\n")), ["Nothing stands out: no function has more than 50%."]);
    let many: String = (0..3000).map(|at| format!("main;f{at} 1\n")).collect();
    assert_eq!(texts(&of(&many)), ["Nothing stands out: every function has less than 0.1%."]);
    assert_eq!(
        texts(&of("app`0x7ba0;libz.so.1`inflate 6\napp`0x7ba0;app`0x81c0 4\n")),
        ["Unnamed code in app takes 100%, mostly in inflate. Record with its symbols to see the functions."]
    );
    let long = of(
        "example.org/team/inventory-service/internal/transport/httpserver.(*Server).writeBody 3\nmain;b 1\n",
    );
    assert_eq!(long[0].text, "…/internal/transport/httpserver.(*Server).writeBody takes 75%.");
}

#[test]
fn cost_without_an_own_frame_keeps_its_outermost_name() {
    let text =
        "main.main;main.build;regexp.Compile 6\nruntime.goexit;runtime.gcBgMarkWorker;runtime.scanobject 4\n";
    let document = load(text.as_bytes()).unwrap();
    assert_eq!(rows(&document, my_code(), Grouping::Function), "main.build 6, runtime.gcBgMarkWorker 4");
    assert_eq!(
        found(&document)[1].text,
        "Code with none of your functions in its stack takes 40%, all in runtime.gcBgMarkWorker."
    );
}

/// A thread's lambda, which is inlined into the library.
fn threaded(folder: &str, cost: i64) -> Document {
    graph(&format!(
        "ob={folder}/app\nfl={folder}/jobs.cc\nfn=main\n9 30\nfl=/usr/include/c++/12/bits/invoke.h\n\
         fn=std::thread::_State_impl<Job>::_M_run()\n61 4\nfi={folder}/jobs.cc\n5 {cost}\n\
         ob=/lib/libc.so.6\nfl=pthread_create.c\nfn=start_thread\n1 6\ncob={folder}/app\n\
         cfi=/usr/include/c++/12/bits/invoke.h\ncfn=std::thread::_State_impl<Job>::_M_run()\ncalls=1 61\n2 {}\n",
        cost + 4
    ))
}

fn compared(before: &Document, after: &Document) -> Vec<Finding> {
    let pair = Pair::new([(after, 0), (before, 0)], false).unwrap();
    findings::compare::findings(&Comparison::new(pair.into(), &Scope::default(), Against::default()).unwrap())
        .unwrap()
}

#[test]
fn a_comparison_names_inlined_code_by_its_place_though_the_folder_moved() {
    let found = compared(&threaded("/old/shop", 96), &threaded("/new/build", 896));
    assert!(
        found[0].text.starts_with("The code at jobs.cc:5, inlined into std::thread, +800, +800%"),
        "{found:?}"
    );
}

#[test]
fn cost_outside_the_users_functions_is_told_even_without_a_name() {
    let of = |cost: i64| {
        graph(&format!(
            "ob=/src/app\nfl=/src/a.c\nfn=main\n1 2\nob=/lib/libz.so.1\nfl=???\nfn=0x4000\n0 {cost}\nob=/src/app\nfl=/src/a.c\nfn=main\ncfn=f\ncalls=1 1\n1 0\n"
        ))
    };
    assert_eq!(texts(&found(&of(98))), ["Code with none of your functions in its stack takes 98%."]);
    assert_eq!(
        compared(&of(10), &of(98))[0].text,
        "Code with none of your functions in its stack +88, +880%."
    );
}

#[test]
fn inlined_code_is_not_guessed_onto_a_line_outside_its_loop() {
    let document = graph(
        "fl=/src/a.cc\nfn=main\n3 2\nfi=/usr/include/c++/12/bits/stl_algo.h\n70 900\nfe=/src/a.cc\n8 90\n\
         cob=/lib/libc.so.6\ncfn=puts\ncalls=1 1\n9 8\nob=/lib/libc.so.6\nfn=puts\n1 8\n",
    );
    assert_eq!(rows(&document, my_code(), Grouping::Line), "/src/a.cc:8 990~, /src/a.cc:9 8, /src/a.cc:3 2");
    assert_eq!(
        found(&document)[0].text,
        "main takes 100%, from around a.cc:8. For the exact line, record with --dump-instr=yes and add the binary."
    );
}

#[test]
fn a_built_in_function_of_php_has_no_lines_of_the_users() {
    let document =
        graph("fl=/srv/a.php\nfn=php::sort\n3 90\nfn={main}\n1 10\ncfn=php::sort\ncalls=1 0\n3 90\n");
    assert_eq!(rows(&document, my_code(), Grouping::Function), "{main} 100");
}

#[test]
fn a_stub_stands_for_the_function_that_it_leads_to() {
    let document = graph(
        "ob=/src/app\nfl=/src/a.c\nfn=main\n4 20\ncob=???\ncfi=???\ncfn=0x109090\ncalls=5 0\n4 80\n\
         ob=???\nfl=???\nfn=0x109090\n0 10\ncob=/lib/libc.so.6\ncfn=strcmp\ncalls=5 0\n0 70\n\
         ob=/lib/libc.so.6\nfn=strcmp\n0 70\n",
    );
    assert_eq!(found(&document)[0].text, "main takes 100%, mostly in strcmp, at a.c:4.");
}

#[test]
fn a_profilers_own_frames_and_buffers_are_no_finding() {
    let sampled = load(b"main;grind;_sigtramp;backtrace::backtrace::trace 7\nmain;sift 3\n").unwrap();
    assert_eq!(found(&sampled)[0].text, "grind takes 70%.");
    let document = heap(&[
        (900, &["0x1: runtime/pprof.StartCPUProfile (pprof.go:1)", "0x2: main.open (till.go:4)"]),
        (100, &["0x3: main.load (till.go:9)"]),
    ]);
    assert!(found(&document).iter().all(|finding| !finding.text.contains("main.open")));
}

#[test]
fn two_findings_never_share_a_shortened_name() {
    let name = |last| format!("shop::orders::Cart::total(std::vector<int> const&, {last})");
    let document = load(format!("main;{} 6\nmain;{} 4\n", name("int"), name("long")).as_bytes()).unwrap();
    assert_eq!(texts(&found(&document))[..2], [name("int") + " takes 60%.", name("long") + " takes 40%."]);
}

#[test]
fn a_rule_matches_a_name_as_the_table_shows_it() {
    let document =
        load(b"main;void shop::fill<shop::Item>(std::vector<shop::Item>&, int) 6\nmain 4\n").unwrap();
    let hide =
        Rule {
            action: Action::Hide, target: Target::Function, text: "shop::fill<…>(…)".into(), file: None
        };
    assert_eq!(
        rows(&document, Filter { rules: vec![hide], ..Filter::default() }, Grouping::Function),
        "main 4"
    );
}
