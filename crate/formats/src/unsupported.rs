//! Says what a file that no format claims is, and what to do instead.

use model::Error;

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
