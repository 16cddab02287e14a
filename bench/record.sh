#!/usr/bin/env bash
# Writes one profile into the current folder. Usage: record.sh NAME
# The Valgrind files are real and depend on the compiler's build; the DTrace file is seeded.
set -euo pipefail
programs=$(dirname "$(realpath "$0")")/programs

compile() {
  g++ -std=c++11 -E "$programs/${unit:-sum}.cc" -o unit.ii
  valgrind -q "$@" "$(g++ -print-prog-name=cc1plus)" -quiet -fpreprocessed -std=c++11 -O2 ${debug:-} -frandom-seed=1 unit.ii \
    -o /dev/null
}

# An interrupted run must not leave what passes for the whole file.
part=$1.part
case $1 in
  callgrind-big.out)
    compile --tool=callgrind --callgrind-out-file="$part" --dump-instr=yes --collect-jumps=yes --cache-sim=yes \
      --separate-callers=2 --I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64 ;;
  callgrind-default.out)
    unit=words debug=-g compile --tool=callgrind --callgrind-out-file="$part" ;;
  callgrind-callers.out)
    compile --tool=callgrind --callgrind-out-file="$part" --separate-callers=4 ;;
  massif-wide.out)
    compile --tool=massif --massif-out-file="$part" --detailed-freq=1 --threshold=0 --depth=12 ;;
  massif-big.out)
    PERL_HASH_SEED=0 valgrind -q --tool=massif --massif-out-file="$part" --detailed-freq=1 --threshold=0 \
      --max-snapshots=1000 --depth=100 perl "$programs/nest.pl" ;;
  large-program)
    # Copies of one unit with much debug information, all of which the profiles touch.
    g++ -O2 -g -fno-gnu-unique -c "$programs/unit.cc" -o unit.o
    ld -r --force-group-allocation unit.o -o whole.o
    for copy in $(seq 160); do
      objcopy --redefine-sym "unit=unit$copy" -G "unit$copy" whole.o "unit$copy.o"
      echo "extern \"C\" int unit$copy(); static int used$copy = unit$copy();"
    done > main.cc
    echo 'int main() {}' >> main.cc
    g++ main.cc unit[0-9]*.o -o "$part"
    rm unit*.o whole.o main.cc
    mkdir -p stripped && strip "$part" -o "stripped/$1"
    valgrind -q --tool=massif --massif-out-file="$1.massif" --threshold=0 "stripped/$1"
    valgrind -q --tool=callgrind --callgrind-out-file="$1.callgrind" --dump-instr=yes --collect-jumps=yes "stripped/$1" ;;
  heaptrack-perl.zst)
    PERL_HASH_SEED=0 heaptrack -o "$part" perl "$programs/sessions.pl" >&2
    mv "$part.zst" "$part" ;;
  heaptrack-random.zst)
    gcc -g "$programs/churn.c" -o churn
    heaptrack -o "$part" ./churn >&2
    mv "$part.zst" "$part" ;;
  dtrace-big.txt)
    perl "$programs/stacks.pl" > "$part" ;;
  *)
    echo "There is no workload $1." >&2
    exit 2 ;;
esac
mv "$part" "$1"
