#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    proflens_fuzz::fuzz_family(bytes, &["pprof"]);
});
