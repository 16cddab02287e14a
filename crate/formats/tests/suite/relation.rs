use formats::Relation::{self, Addition, OneRun, Processes, Runs, Unsure};
use testing::{fixture, gzip, utf16, zstd};

fn callgrind(header: &str) -> Vec<u8> {
    let costs: String = (1..30_000).map(|line| format!("{line} {}\n", line * 7919 % 1009)).collect();
    format!("# callgrind format\n{header}\nevents: Ir\nfn=f\n{costs}").into_bytes()
}

fn relation(first: (&str, &[u8]), second: (&str, &[u8])) -> Relation {
    formats::relation(&[first, second].map(|(name, bytes)| (name, &bytes[..bytes.len().min(64 << 10)])))
}

#[test]
fn dumps_and_threads_of_one_process_are_one_run_however_they_are_stored() {
    let as_utf16 = |text: &[u8]| {
        utf16(&format!("\u{feff}{}", text.escape_ascii()).replace("\\n", "\n"), u16::to_le_bytes)
    };
    let stores = [<[u8]>::to_vec, gzip, |text: &[u8]| zstd(&text[..20_000]), as_utf16];
    for store in stores {
        let first = store(&callgrind("pid: 7\npart: 1\nthread: 1"));
        let with = |header| relation(("a", &first), ("b", &store(&callgrind(header))));
        assert_eq!(with("pid: 7\npart: 2\nthread: 1"), OneRun);
        assert_eq!(with("pid: 7\npart: 1\nthread: 2"), OneRun);
        assert_eq!(with("pid: 7\npart: 1\nthread: 1"), Runs);
        assert_eq!(with("pid: 8\npart: 2\nthread: 1"), Runs);
    }
}

#[test]
fn names_decide_where_headers_do_not() {
    let text = callgrind("");
    let named = |first, second| relation((first, &text), (second, &text));
    for part in ["out.4101.1", "out.4101-02", "out.4101.12-003.gz", "out.4101.zst"] {
        assert_eq!(named("out.4101", part), OneRun, "{part}");
    }
    for other in ["out.4101", "out.4102", "out.4101.123", "out.4101-2", "other"] {
        assert_eq!(named("out.4101", other), Runs, "{other}");
    }
    assert_eq!(relation(("out.1", &callgrind("pid: 7")), ("out.2", &callgrind("pid: 8"))), Runs);
}

#[test]
fn only_callgrind_files_are_named_as_parts() {
    let massif = fixture("massif/default.out");
    assert_eq!(relation(("out.1", &massif), ("out.2", &massif)), Runs);
    assert_eq!(relation(("out.1.zst", &zstd(&massif)), ("out.2.zst", &zstd(&massif))), Runs);
    let unreadable = &zstd(&callgrind(""))[..100];
    assert_eq!(relation(("out.1.zst", unreadable), ("out.2.zst", unreadable)), OneRun);
    assert_eq!(relation(("out.1", b""), ("out.2", b"\x1f\x8b\xff\xff")), Runs);
}

#[test]
fn a_listing_may_come_first_or_second() {
    let other = fixture("massif/default.out");
    for listing in [
        "0000000000001139 T main\n0000000000004010 B count\n",
        "app:00001139 0000002a t f(int)\n",
        "\napp:\n                 U malloc\n                 w __gmon_start__\n",
    ] {
        assert_eq!(relation(("a", listing.as_bytes()), ("b", &other)), Addition);
        assert_eq!(relation(("a", &other), ("b", &gzip(listing.as_bytes()))), Addition);
    }
    assert_eq!(relation(("a", b"Results:\nw 5\n"), ("b", &other)), Runs);
}

#[test]
fn many_files_are_parts_processes_or_runs() {
    let of = |files: &[(&str, String)]| {
        formats::relation(&files.iter().map(|(name, text)| (*name, text.as_bytes())).collect::<Vec<_>>())
    };
    let part = |pid: u32, thread: u32| {
        format!("# callgrind format\npid: {pid}\ncmd: ./app\nthread: {thread}\nevents: Ir\n")
    };
    let heap = |command: &str| format!("desc: (none)\ncmd: {command}\ntime_unit: i\n");
    let threads = [("out.700", String::new()), ("out.700-01", part(700, 1)), ("out.700-02", part(700, 2))];
    assert_eq!(of(&threads), OneRun);
    assert_eq!(
        of(&[("out.700", part(700, 1)), ("out.701", part(701, 1)), ("out.703", part(703, 1))]),
        Unsure { are_near: true }
    );
    assert_eq!(
        of(&[("out.700", part(700, 1)), ("out.790", part(790, 1)), ("out.860", part(860, 1))]),
        Unsure { are_near: false }
    );
    assert_eq!(of(&[("a", part(700, 1)), ("b", part(701, 1)), ("c", part(702, 1))]), Runs);
    let named = |names: [&'static str; 3], commands: [&str; 3]| {
        of(&[0, 1, 2].map(|at| (names[at], heap(commands[at]))))
    };
    let by_id = ["massif.out.500", "massif.out.530", "massif.out.999.gz"];
    assert_eq!(named(by_id, ["g++ a.cc", "/lib/cc1plus a.cc", "as"]), Processes);
    assert_eq!(named(by_id, ["./app-1", "./app-2", "old/app-3"]), Unsure { are_near: false });
    assert_eq!(
        named(["massif.out.500", "massif.out.501", "massif.out.502"], ["./app"; 3]),
        Unsure { are_near: true }
    );
    assert_eq!(named(["build-500", "build-501", "build-502"], ["./app"; 3]), Runs);
}

#[test]
fn memcheck_adds_to_a_heap_profile_of_its_program_only() {
    let [heap, log] = ["leaks.massif.gz", "full.log"].map(|name| fixture(&format!("neighbours/{name}")));
    assert_eq!(relation(("a", &heap), ("b", &log)), Addition);
    assert_eq!(relation(("a", &log), ("b", &fixture("neighbours/leaks.heaptrack.zst"))), Addition);
    assert_eq!(relation(("a", &fixture("examples/massif.out")), ("b", &log)), Runs);
    assert_eq!(relation(("a", &log), ("b", &log)), Runs);
}
