use query::{source_refusal, wanted_files};

fn sources(profile: &str) -> Vec<String> {
    let document = formats::load(profile.as_bytes()).unwrap();
    wanted_files(&document).sources.into_iter().map(|(path, _)| path).collect()
}

#[test]
fn only_source_code_on_a_visible_path_is_taken() {
    for path in ["a.c", "src/lib.rs", "boot.S", "v1.2/a.test.js", "c++/12/vector", r"src\a.cpp"] {
        assert_eq!(source_refusal(path), None, "{path}");
    }
    for path in ["server.pem", "id_rsa", "config.json", "a.c/credentials", "a.c.key", "a.", ""] {
        assert_eq!(source_refusal(path), Some("it is not named like source code"), "{path}");
    }
    for path in [".env", ".a.c", ".ssh/a.c", "src/.old/a.c", r"src\.old\a.c", "../a.c"] {
        assert_eq!(source_refusal(path), Some("its path is hidden"), "{path}");
    }
}

#[test]
fn a_call_graph_wants_the_files_with_self_cost_or_a_costly_call() {
    let profile = "events: Ir Dr\nfl=zero.c\nfn=zero\n1 0\nfl=caller.c\nfn=main\ncfl=callee.c\ncfn=absent\n\
        calls=1 1\n2 9\nfl=own.c\nfn=work\n1 0 5\nfi=inlined.h\n2 4\nfi=idle.h\n3 0\n";
    assert_eq!(sources(profile), ["caller.c", "own.c", "inlined.h"]);
}

#[test]
fn stacks_want_the_files_of_frames_with_cost() {
    let profile = "desc: (none)\ncmd: a\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=0\n\
        mem_heap_B=8\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\n\
        n2: 8 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n \
        n1: 8 0x1: grow (grow.c:1)\n  n0: 8 0x2: main (main.c:2)\n n0: 0 0x3: idle (idle.c:3)\n";
    assert_eq!(sources(profile), ["grow.c", "main.c"]);
}
