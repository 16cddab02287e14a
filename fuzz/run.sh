#!/bin/bash
# Usage: fuzz/run.sh [SECONDS [TARGET...]]
# Seeds each target from the fixtures, and from the folders in SEEDS, and runs it. Fails if any crashed.
set -u
cd "$(dirname "$0")/.."
seconds=${1:-300}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(heap call_graph aggregations trace_event perf_script lttng contention heaptrack pprof memcheck raw binary)
longest=8192

family() {
  case $1 in
    *heaptrack*) echo heaptrack ;;
    *.pb.gz) echo pprof ;;
    *memcheck* | *neighbours/*.log | *.xml) echo memcheck ;;
    *annotate* | *inclusive* | *grind*) echo call_graph ;;
    *massif* | *dhat* | *ms_print*) echo heap ;;
    *c2c* | *contention* | */mem-*) echo contention ;;
    *lttng* | *.nm.txt) echo lttng ;;
    *perf*) echo perf_script ;;
    *threads.json | *trace-*.json* | *uftrace*) echo trace_event ;;
    *) echo aggregations ;;
  esac
}

mkdir -p fuzz/corpus/{heap,call_graph,aggregations,trace_event,perf_script,lttng,contention,heaptrack,pprof,memcheck,raw,binary}
find fixtures ${SEEDS:-} -type f ! -path '*/programs/*' ! -name '*.md' ! -name '*.sh' | while read -r file; do
  name=seed${file//\//-}
  seed=fuzz/corpus/$(family "$file")/$name
  unpack=$([[ $file = *.zst ]] && echo zstd || echo gzip)
  "$unpack" -dcf "$file" 2>/dev/null | head -c $longest >"$seed"
  raw=fuzz/corpus/raw/$name
  [[ $file = fixtures/* ]] || continue
  head -c 1500 "$seed" >"$raw"
  gzip -c "$raw" >"$raw.gz"
  command -v zstd >/dev/null && zstd -qc "$raw" >"$raw.zst"
  { printf 'See:\r\n> ```\n' && nl -ba "$raw" | sed 's/^/> \x1b[1m/' && printf '\n> ```\nme@box:~$ \n'; } >"$raw.pasted"
done

for file in fixtures/programs/built/{mail,mail.debug,mail.stripped}.gz; do
  gzip -dc "$file" >"fuzz/corpus/binary/seed-$(basename "$file" .gz)"
done

# A trace with the listing that names it.
cat fixtures/threads/threads.nm.txt fuzz/corpus/lttng/*threads.lttng.txt.gz >fuzz/corpus/lttng/seed-named

# No sanitizer: it needs a nightly toolchain, and the core has no unsafe code. Overflow checks are on.
cargo fetch --locked --manifest-path fuzz/Cargo.toml || exit
cargo fuzz build -s none --codegen-units 16 || exit
failed=0
for target in "${targets[@]}"; do
  length=$([ "$target" = binary ] && echo 32768 || echo $longest)
  cargo fuzz run -s none --codegen-units 16 "$target" -- \
    -max_total_time="$seconds" -max_len="$length" -timeout=20 -rss_limit_mb=2048 -print_final_stats=1 || failed=1
done
exit $failed
