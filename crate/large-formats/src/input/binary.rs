//! Recognises binary files, which no parser should try, and says what to do instead.

use model::Error;

const UNPACK: &str = "Unpack it and open the profile inside.";
const PROFILE_IT: &str = "Open the file that a profiler wrote of it, and then add the program for its names.";
const GPERFTOOLS: &str = "Convert it with `pprof -proto PROGRAM FILE > cpu.pb.gz`.";
const CPROFILE: &str = "Convert it with `pyprof2calltree -i FILE -o callgrind.out`.";
const ELF: &[u8] = b"\x7fELF";

/// Magic bytes, what they mean, and the way on.
const BINARIES: &[(&[u8], &str, &str)] = &[
    (b"PERFILE2", "a binary perf.data file", "Run `perf script > perf.txt` to turn it into text."),
    (b"2ELIFREP", "a binary perf.data file", "Run `perf script > perf.txt` to turn it into text."),
    (ELF, "a program, not a profile", PROFILE_IT),
    (b"\x1f\x8b", "compressed with gzip twice", UNPACK),
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"BZh91AY", "compressed with bzip2", UNPACK),
    (b"\xfd7zXZ\0", "compressed with xz", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd, in a way that is not read here", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"\x89PNG", "a picture", "Open the profiler's own output instead."),
    (b"%PDF-", "a PDF document", "Open the profiler's own output instead."),
    (b"\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0", "a gperftools CPU profile", GPERFTOOLS),
    (b"\0\0\0\0\x03\0\0\0\0\0\0\0", "a gperftools CPU profile", GPERFTOOLS),
    (b"FLR\0", "a Java Flight Recorder file", "Convert it with `jfrconv -o collapsed FILE out.folded`."),
    (b"\xfb\xa9\x03", "a Python cProfile file", CPROFILE),
    (b"\xfb\x29\x03", "a Python cProfile file", CPROFILE),
    (b"memray\0", "a Memray capture", "Open it with `memray flamegraph FILE`."),
    (b"gmon\x01", "gprof's binary output", "Record with `valgrind --tool=callgrind` instead."),
];

/// Whether a file's first bytes are those of an executable, a library or a debug file. A core dump is none.
pub fn is_program(head: &[u8]) -> bool {
    head.starts_with(ELF) && !matches!(head.get(16..18), Some([4, 0] | [0, 4]))
}

pub fn explain_binary(head: &[u8]) -> Option<Error> {
    let (kind, way) = match BINARIES.iter().find(|(magic, ..)| head.starts_with(magic)) {
        Some(&(_, kind, way)) => (kind, way),
        None if head.get(257..262) == Some(b"ustar") && head[99] == 0 => ("a tar archive", UNPACK),
        None if is_utf16(head) => {
            ("UTF-16 text without a byte-order mark", "Save it as UTF-8 and open that.")
        }
        None => return None,
    };
    Some(Error::new(format!("This file is {kind}. {way}")))
}

/// In UTF-16, every other byte of ASCII text is zero.
fn is_utf16(head: &[u8]) -> bool {
    let pairs = head.as_chunks::<2>().0.iter().take(16);
    let is_zero_at = |at: usize| pairs.clone().all(|pair| pair[at] == 0 && pair[1 - at] != 0);
    head.len() >= 4 && (is_zero_at(0) || is_zero_at(1))
}
