//! Flaws of the recording itself.

use query::Scope;
use report::budget::{BudgetRequest, Outcome, greatest_total};
use report::findings::findings;

fn texts(profile: &str) -> Vec<String> {
    let found = findings(&formats::load(profile.as_bytes()).unwrap(), &Scope::default()).unwrap();
    found.into_iter().map(|finding| finding.text).collect()
}

fn outcome(profile: &str) -> Outcome {
    let request = BudgetRequest { limit: "1000000".into(), ..BudgetRequest::default() };
    greatest_total(&formats::load(profile.as_bytes()).unwrap(), &request).unwrap().verdict.outcome
}

fn callgrind(command: &str, module: &str, file: &str, callee: &str) -> String {
    format!(
        "creator: callgrind-3.19.0\ncmd: {command}\npositions: line\nevents: Ir\nob={module}\nfl={file}\nfn=work\n{} 900\n\
         cob=/usr/lib/libc.so.6\ncfi=libc.c\ncfn={callee}\ncalls=1 1\n0 9\nob=/usr/lib/libc.so.6\nfl=libc.c\nfn={callee}\n1 9\ntotals: 909\n",
        if file == "???" { 0 } else { 4 }
    )
}

#[test]
fn a_shell_without_its_child_is_the_only_finding_and_passes_no_budget() {
    for (command, module) in
        [("./bench", "/usr/bin/dash"), ("timeout 5 ./app", "/usr/bin/timeout"), ("make", "/usr/bin/make")]
    {
        let profile = callgrind(command, module, "???", "vfork");
        assert!(matches!(&texts(&profile)[..], [only] if only.contains("--trace-children=yes")), "{command}");
        assert_eq!(outcome(&profile), Outcome::Unknown);
    }
    // One's own build of make, and a script that starts nothing.
    for profile in [
        callgrind("./make", "/src/make", "job.c", "vfork"),
        callgrind("./a.sh", "/usr/bin/dash", "???", "read"),
    ] {
        assert!(!texts(&profile).concat().contains("trace-children"));
        assert_eq!(outcome(&profile), Outcome::Passed);
    }
}

#[test]
fn a_build_is_told_only_if_it_misleads() {
    let told = |command, file, callee| texts(&callgrind(command, "/src/app", file, callee));
    assert_eq!(told("./app", "a.c", "read").len(), 1);
    assert!(told("./app", "???", "read")[1].contains("Build it with -g"));
    assert!(told("./app", "a.c", "usleep")[1].contains("calls usleep"));
    assert!(told("target/debug/app", "a.rs", "read")[0].contains("Rust debug build"));
    assert!(told("./app", "a.c", "__asan_init")[0].contains("sanitizer"));
}

#[test]
fn a_sanitizer_hides_the_heap() {
    let profile = "desc: (none)\ncmd: ./app\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=0\nmem_heap_B=80\n\
        mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\nn1: 80 (heap allocation functions)\n n0: 80 0x1: __asan_init (in /src/app)\n";
    assert!(texts(profile)[0].starts_with("A sanitizer replaced the allocator"));
    assert_eq!(outcome(profile), Outcome::Unknown);
}

#[test]
fn samples_without_stacks_lead() {
    let profile = "\n\n              app`work+0x14\n              app`main+0x4\n              100\n\n              900\n";
    assert!(texts(profile)[0].starts_with("90% of the cost has no stack"), "{:?}", texts(profile));
}
