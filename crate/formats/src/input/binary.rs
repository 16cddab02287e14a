//! Recognises binary files that are no profile, and says what to do instead.

use model::Error;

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

pub(crate) fn explain_binary(head: &[u8]) -> Option<Error> {
    let is_tar = head.get(257..262) == Some(b"ustar") && head.get(99) == Some(&0);
    let known =
        BINARIES.iter().find(|(magic, ..)| head.starts_with(magic)).map(|&(_, kind, way)| (kind, way));
    let (kind, way) = known.or(is_tar.then_some(("a tar archive", UNPACK)))?;
    Some(Error::new(format!("This file is {kind}. {way}")))
}
