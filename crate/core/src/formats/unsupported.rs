//! Says what a file that cannot be read is, and what to do instead.

use crate::Error;

const UNPACK: &str = "Unpack it and open the profile inside.";

/// Magic bytes, what they mean, and the way on.
const BINARIES: &[(&[u8], &str, &str)] = &[
    (b"PERFILE2", "a binary perf.data file", "Run `perf script > perf.txt` to turn it into text."),
    (b"2ELIFREP", "a binary perf.data file", "Run `perf script > perf.txt` to turn it into text."),
    (
        b"\x7fELF",
        "a program, not a profile",
        "Run it under a profiler and open the file that the profiler writes.",
    ),
    (b"\x1f\x8b", "compressed with gzip twice", UNPACK),
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"BZh91AY", "compressed with bzip2", UNPACK),
    (b"\xfd7zXZ\0", "compressed with xz", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd, in a way that is not read here", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"\x89PNG", "a picture", "Open the profiler's own output instead."),
    (b"%PDF-", "a PDF document", "Open the profiler's own output instead."),
    (b"gmon\x01", "gprof's binary output", "Record with `valgrind --tool=callgrind` instead."),
];

/// Recognises files that no parser should try.
pub(crate) fn explain_binary(head: &[u8]) -> Option<Error> {
    let is_tar = head.get(257..262) == Some(b"ustar") && head.get(99) == Some(&0);
    let known =
        BINARIES.iter().find(|(magic, ..)| head.starts_with(magic)).map(|&(_, kind, way)| (kind, way));
    let (kind, way) = known.or(is_tar.then_some(("a tar archive", UNPACK)))?;
    Some(Error::new(format!("This file is {kind}. {way}")))
}

/// For a file that no format claims.
pub(crate) fn explain_text(head: &[u8]) -> Error {
    let start = head.trim_ascii_start();
    let start = start[..start.len().min(4096)].to_ascii_lowercase();
    let contains = |text: &[u8]| memchr::memmem::find(&start, text).is_some();
    let titles: Vec<_> = super::FORMATS.iter().map(|format| format.title).collect();
    let readable = format!("proflens reads the output of: {}.", titles.join(", "));
    Error::new(if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") {
        "This is a web page, not a profile. Download the raw file and open that.".to_owned()
    } else if start.starts_with(b"==") && contains(b"valgrind") {
        "This is Valgrind's log, not its profile. Open the file that the run wrote, such as massif.out.PID \
         or callgrind.out.PID."
            .to_owned()
    } else if start.starts_with(b"v ") && contains(b"\nx ") {
        "This is heaptrack's own data. Convert it with `heaptrack_print FILE --print-massif massif.out`."
            .to_owned()
    } else if contains(b"\"data\":")
        && ["attached_probes", "map", "hist"]
            .iter()
            .any(|kind| contains(format!("\"type\": \"{kind}\"").as_bytes()))
    {
        "This is bpftrace's JSON output. Record again without `-f json`.".to_owned()
    } else if start.contains(&0) {
        format!("This is a binary file of an unknown kind. {readable}")
    } else {
        format!("No profile was recognised in this text. {readable}")
    })
}
