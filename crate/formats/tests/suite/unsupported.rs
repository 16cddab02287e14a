use formats::load;
use testing::{assert_refused, gzip};

#[test]
fn another_profiler_s_file_is_named_with_the_way_on() {
    let files: [(&[u8], &str, &str); 8] = [
        (
            b"heap profile:  1:  64 [  1:  64] @ heapprofile\n 1: 64 [ 1: 64] @ 0x1 0x2\n",
            "gperftools",
            "pprof -proto",
        ),
        (b"\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x10\x27\0\0", "gperftools", "pprof -proto"),
        (
            b"heap_v2/524288\n  t*: 1: 64 [0: 0]\n@ 0x1 0x2\n  t*: 1: 64 [0: 0]\n",
            "jemalloc",
            "jeprof --collapsed",
        ),
        (
            br#"{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"}}],"samples":[]}"#,
            ".cpuprofile",
            "perf record",
        ),
        (br#"{"$schema":"https://www.speedscope.app/file-format-schema.json"}"#, "speedscope", "folded"),
        (
            b"Analysis of sampling app (pid 1) every 1 millisecond\n\nCall graph:\n  9 main  (in app) + 5\n",
            "macOS",
            "inferno",
        ),
        (
            b"Flat profile:\n\n  %   cumulative   self\n time   seconds   seconds\n 50.0 0.1 0.1 main\n",
            "gprof",
            "callgrind",
        ),
        (b"gmon\x01\0\0\0\0\0\0\0", "gprof", "callgrind"),
    ];
    for (bytes, name, way) in files {
        assert_refused(load(bytes), name);
        assert_refused(load(&gzip(bytes)), way);
    }
}
