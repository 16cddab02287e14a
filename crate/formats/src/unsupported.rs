//! Says what a file that no format claims is, and what to do instead.

use model::Error;

use crate::common::text::contains;

const WITH_PERF: &str =
    "Record with `perf record -g node --perf-basic-prof`, and open the output of `perf script`.";
const WITH_CALLGRIND: &str = "Record with `valgrind --tool=callgrind` instead.";
const WITHOUT_JSON: &str = "Record again without `-f json`.";

/// The texts that a file has near its start, what it is, and the way on.
const OTHERS: &[(&[&str], &str, &str)] = &[
    (
        &["heap profile: ", "@ heap"],
        "a heap profile in gperftools' text form",
        "Convert it with `pprof -proto PROGRAM FILE > heap.pb.gz`.",
    ),
    (
        &["heap_v2/", "t*: "],
        "a jemalloc heap profile",
        "Convert it with `jeprof --collapsed PROGRAM FILE > heap.folded`.",
    ),
    (
        &["speedscope.app/file-format"],
        "speedscope's JSON",
        "Record folded stacks instead, as `py-spy record -f raw` does.",
    ),
    (&["\"nodes\"", "\"callFrame\""], "a V8 .cpuprofile", WITH_PERF),
    (&["\"callFrame\"", "\"selfSize\""], "a V8 heap profile", "Open it in the browser's developer tools."),
    (&["\"snapshot\"", "\"node_fields\""], "a V8 heap snapshot", "Open it in the browser's developer tools."),
    (
        &["\"meta\"", "\"interval\"", "\"categories\""],
        "a Firefox Profiler or samply recording",
        "Open it at profiler.firefox.com.",
    ),
    (
        &["Analysis of sampling ", "Call graph:"],
        "the output of macOS `sample`",
        "Convert it with `inferno-collapse-sample FILE > sample.folded`.",
    ),
    (&["Flat profile:", "cumulative"], "gprof's report", WITH_CALLGRIND),
    (&["index % time    self  children"], "gprof's report", WITH_CALLGRIND),
    (
        &["LeakSanitizer: detected memory leaks"],
        "a LeakSanitizer report",
        "Record a build without it under `valgrind --leak-check=full`.",
    ),
    (&["flat  flat%   sum%"], "pprof's text report", "Open the profile that it was made from."),
    (
        &["MOST CALLS TO ALLOCATION FUNCTIONS"],
        "heaptrack_print's report",
        "Open heaptrack's own .zst or .gz file.",
    ),
    (&["\"data\":", "\"type\": \"attached_probes\""], "bpftrace's JSON output", WITHOUT_JSON),
    (&["\"data\":", "\"type\": \"map\""], "bpftrace's JSON output", WITHOUT_JSON),
    (&["\"data\":", "\"type\": \"hist\""], "bpftrace's JSON output", WITHOUT_JSON),
];

/// Asked before a format that goes by the shape of lines alone, which may fit these too.
pub(crate) fn explain_other(head: &[u8]) -> Option<Error> {
    let has = |mark: &&str| contains(&head[..head.len().min(64 << 10)], mark.as_bytes());
    let (_, kind, way) = OTHERS.iter().find(|(marks, ..)| marks.iter().all(has))?;
    Some(Error::new(format!("This is {kind}, which proflens does not read. {way}")))
}

pub(crate) fn explain_text(head: &[u8]) -> Error {
    let start = head.trim_ascii_start();
    let start = start[..start.len().min(4096)].to_ascii_lowercase();
    let readable =
        "proflens reads the output of Massif, Callgrind, DTrace, heaptrack, pprof, `perf script` and more.";
    Error::new(if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") {
        "This is a web page, not a profile. Download the raw file and open that.".to_owned()
    } else if start.starts_with(b"==") && contains(&start, b"valgrind") {
        "This is Valgrind's log, not its profile. Open the file that the run wrote, such as massif.out.PID \
         or callgrind.out.PID."
            .to_owned()
    } else if start.contains(&0) {
        format!("This is a binary file of an unknown kind. {readable}")
    } else {
        format!("No profile was recognised in this text. {readable}")
    })
}
