use formats::load;
use model::Document;
use testing::{
    assert_refused, assert_warns, calls, fixture, load_in_chunks, load_together, places, thread_names,
};

const CONTEXT: &str = r#"{ cpu_id = 0 }, { vpid = 7, procname = "a \"vtid = 1\" {", vtid = 8 }"#;
const NAMES: &str = "0000000000001130 T main\n0000000000001150 t work\n0000000000001170 T rest\n";

fn event(time: &str, kind: &str, address: u64) -> String {
    let payload = format!("{{ addr = {address:#X}, call_site = 0x1 }}");
    format!("[{time}] (+?.?????????) box lttng_ust_cyg_profile:func_{kind}: {CONTEXT}, {payload}\n")
}

/// `main` takes 9 ns and calls `work` for 3, which calls `rest` for 1.
fn run(base: u64) -> String {
    let events = [(0, 0x1130), (2, 0x1150), (3, 0x1170), (4, 0x1170), (5, 0x1150), (9, 0x1130)];
    let line = |(number, &(time, address)): (usize, &(u32, u64))| {
        event(&format!("10:00:00.{time:09}"), if number < 3 { "entry" } else { "exit" }, base + address)
    };
    events.iter().enumerate().map(line).collect()
}

fn loaded_at(base: u64, path: &str) -> String {
    let payload = format!(r#"{{ baddr = {base:#X}, memsz = 16384, path = "{path}", is_pic = 1 }}"#);
    format!("[09:59:59.000000000] box lttng_ust_statedump:bin_info: {CONTEXT}, {payload}\n")
}

fn open(trace: &str, names: &str) -> Document {
    let (trace, names) = (("trace", trace.as_bytes()), ("names", names.as_bytes()));
    let document = load_together(&[trace, names]).unwrap();
    assert_eq!(calls(&load_together(&[names, trace]).unwrap()), calls(&document));
    assert!(load_in_chunks(trace.1, &[1]) == load(trace.1));
    document
}

#[test]
fn a_relocated_program_has_the_calls_that_uftrace_counts() {
    let (trace, names) = (fixture("threads/threads.lttng.txt.gz"), fixture("threads/threads.nm.txt"));
    let document = load_together(&[("trace", &trace), ("names", &names)]).unwrap();
    assert_eq!((&*document.format, &document.warnings[..]), ("lttng", &[][..]));
    let (ours, theirs) = (calls(&document), calls(&load(&fixture("threads/threads.json")).unwrap()));
    assert_eq!((ours.len(), thread_names(&document, 0).len()), (13, 5));
    ours.iter().for_each(|(name, figures)| assert_eq!(figures.2, theirs[name].2, "{name}"));
}

#[test]
fn every_kind_of_listing_gives_names() {
    for names in [
        NAMES,
        "                 U puts\n00001170 T rest\n00001150 W alias\n00001150 T work\n00001130 T main\n00001130 d data",
        "0000000000001130 0000000000000020 T main\n0000000000001150 0000000000000020 t work\n0000000000001170 T rest\n",
        "\nother:\n0000000000001130 T wrong\n\napp:\n0000000000001130 T main\n0000000000001150 t work\n0000000000001170 T rest\n",
        "app:0000000000001130 T main\napp:                 U puts\napp:0000000000001150 t work\napp:0000000000001170 T rest\n",
    ] {
        let document = open(&run(0), names);
        let calls = calls(&document);
        assert_eq!(
            (calls["main"], calls["work"], calls["rest"]),
            ((6, 9, 1), (2, 3, 1), (1, 1, 1)),
            "{names}"
        );
        assert_eq!(thread_names(&document, 0), [r#"a "vtid = 1" { [8]"#]);
    }
    let document = open(&run(0), &NAMES.replace("work", "ns::work(int, char)\t/src/a.cc:12"));
    assert_eq!(places(&document, "ns::work(int, char)"), [("/src/a.cc", 12)]);
}

#[test]
fn each_file_alone_says_what_is_missing() {
    let document = load(run(0).as_bytes()).unwrap();
    assert_eq!(calls(&document)["0x1150"], (2, 3, 1));
    assert_warns(&document, "nm PROGRAM");
    assert_refused(load(NAMES.as_bytes()), "together with the LTTng trace");
    assert_refused(load(loaded_at(0, "/app").as_bytes()), "-finstrument-functions");
}

#[test]
fn a_listing_of_another_build_names_nothing() {
    let document = open(&run(0), &NAMES.replace("1150", "1148").replace("1170", "1168"));
    assert_eq!(calls(&document).keys().collect::<Vec<_>>(), ["0x1130", "0x1150", "0x1170"]);
    assert_warns(&document, "very build");
}

#[test]
fn a_base_is_read_or_else_inferred() {
    let (program, library) = (0x55aa_0000_3000, 0x7f00_0000_0000);
    let in_library =
        event("10:00:01.0", "entry", library + 0x1130) + &event("10:00:02.0", "exit", library + 0x1130);
    let trace = loaded_at(program, "/app") + &loaded_at(library, "/lib.so") + &run(program) + &in_library;
    let document = open(&trace, NAMES);
    assert_eq!((calls(&document)["main"], calls(&document)["0x1130"].2), ((6, 9, 1), 1));
    assert_warns(&document, "1 of 4 functions");

    let document = open(&run(program), NAMES);
    assert_eq!(calls(&document)["work"], (2, 3, 1));
    assert_warns(&document, "inferred");
    let ambiguous = NAMES.to_owned() + &NAMES.replace("00001", "00002");
    assert!(!calls(&open(&run(program), &ambiguous)).contains_key("work"));
}

#[test]
fn every_clock_gives_the_same_duration() {
    for (start, end) in [
        ("23:59:59.999999999", "00:00:01.000000001"),
        ("1798193954.999999999", "1798193956.000000001"),
        ("2024-02-29 23:59:59.999999999", "2024-03-01 00:00:01.000000001"),
        ("2024-12-31 23:59:59.999999999", "2025-01-01 00:00:01.000000001"),
        ("00000000000000000005", "00000000001000000007"),
    ] {
        let document = open(&(event(start, "entry", 0x1130) + &event(end, "exit", 0x1130)), NAMES);
        assert_eq!(calls(&document)["main"].0, 1_000_000_002, "{start}");
        assert_eq!(document.warnings.len(), usize::from(!start.contains('.')));
    }
}

#[test]
fn fast_exits_end_the_innermost_call_of_their_thread() {
    let line = |time, tid, kind, payload| {
        format!("[1.{time:09}] lttng_ust_cyg_profile_fast:func_{kind}: {{ vtid = {tid} }}, {{ {payload}}}\n")
    };
    let trace = line(0, 1, "entry", "addr = 0x1130 ") + &line(1, 2, "entry", "addr = 0x1150 ");
    let calls = calls(&open(&(trace + &line(3, 1, "exit", "") + &line(8, 2, "exit", "")), NAMES));
    assert_eq!((calls["main"], calls["work"]), ((3, 3, 1), (7, 7, 1)));
}

#[test]
fn lost_events_warn_and_spoil_only_their_own_call() {
    let whole = run(0);
    let without = |lost: usize| {
        let notice =
            "WARNING: Tracer discarded 1 events between [10:00:00.1] and [10:00:00.2] in trace \"box\".";
        let lines = whole.lines().enumerate().map(|(at, line)| if at == lost { notice } else { line });
        open(&(lines.collect::<Vec<_>>().join("\n")), NAMES)
    };
    for lost in [2, 3] {
        assert_eq!((calls(&without(lost))["main"], calls(&without(lost))["work"].1), ((6, 9, 1), 3));
        assert_warns(&without(lost), "discarded");
    }
    assert!(open(&whole[..whole.rfind(", { addr").unwrap()], NAMES).truncated);
    assert_warns(&open(&whole.replace(", vtid = 8", ""), NAMES), "add-context");
}
