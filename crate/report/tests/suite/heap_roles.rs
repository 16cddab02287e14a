//! Generated programs with known roles, sampled as Massif does by default.

use std::fmt::Write;

use formats::load;
use query::Scope;
use query::history::Histories;
use report::findings::findings;

/// Each site with the only trend that is true of it.
const SITES: [(&str, &str); 5] = [
    ("leak", "growth"),
    ("cache", "plateau"),
    ("table", "plateau"),
    ("temporary", "spike"),
    ("batch", "sawtooth"),
];
const LEAK: usize = 0;
const CACHE: usize = 1;
const TABLE: usize = 2;
const TEMPORARY: usize = 3;
const BATCH: usize = 4;
const MOST_SNAPSHOTS: usize = 100;
const DETAILED_EVERY: usize = 10;

struct Random(u64);

impl Random {
    fn within(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (self.0 >> 33) as i64 % (high - low + 1)
    }

    fn chance(&mut self, percent: i64) -> bool {
        self.within(1, 100) <= percent
    }
}

#[derive(Clone, Default)]
struct Snapshot {
    time: i64,
    sizes: [i64; SITES.len()],
    is_detailed: bool,
    is_peak: bool,
}

/// Takes a snapshot at an allocation or a free once one is due, and before a free at a new peak. When it has 100,
/// it drops the half that lie closest to their neighbours.
#[derive(Default)]
struct Massif {
    now: Snapshot,
    snapshots: Vec<Snapshot>,
    peak: i64,
    since_detailed: usize,
    interval: i64,
    due: i64,
}

impl Massif {
    fn change(&mut self, site: usize, bytes: i64, instructions: i64) {
        self.now.time += instructions;
        let total: i64 = self.now.sizes.iter().sum();
        if bytes < 0 && total * 100 > self.peak * 101 {
            self.peak = total;
            self.snapshots.iter_mut().for_each(|snapshot| snapshot.is_peak = false);
            self.take(true);
        }
        self.now.sizes[site] += bytes;
        if self.now.time >= self.due {
            self.take(false);
        }
    }

    fn take(&mut self, is_peak: bool) {
        let is_detailed = is_peak || self.since_detailed + 1 == DETAILED_EVERY;
        self.since_detailed = if is_detailed { 0 } else { self.since_detailed + 1 };
        let all = &mut self.snapshots;
        all.push(Snapshot { is_detailed, is_peak, ..self.now.clone() });
        if all.len() == MOST_SNAPSHOTS {
            while all.len() > MOST_SNAPSHOTS / 2 {
                let inner = (1..all.len() - 1).filter(|&at| !all[at].is_peak);
                all.remove(inner.min_by_key(|&at| all[at + 1].time - all[at - 1].time).unwrap());
            }
            let gaps = all.windows(2).filter(|pair| !pair[0].is_peak && !pair[1].is_peak);
            self.interval = gaps.map(|pair| pair[1].time - pair[0].time).min().unwrap();
        }
        self.due = self.now.time + self.interval;
    }

    fn free_all(&mut self, site: usize, block: i64) {
        while self.now.sizes[site] > 0 {
            self.change(site, -block.min(self.now.sizes[site]), 60);
        }
    }

    fn written(&self) -> String {
        let mut text = "desc: (none)\ncmd: ./made\ntime_unit: i\n".to_owned();
        for (number, Snapshot { time, sizes, is_detailed, is_peak }) in self.snapshots.iter().enumerate() {
            let heap: i64 = sizes.iter().sum();
            let tree = if *is_peak { "peak" } else { ["empty", "detailed"][usize::from(*is_detailed)] };
            write!(text, "#-----------\nsnapshot={number}\n#-----------\ntime={time}\nmem_heap_B={heap}\n")
                .unwrap();
            writeln!(text, "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree={tree}").unwrap();
            if *is_detailed {
                let listed: Vec<_> =
                    sizes.iter().zip(SITES).filter(|(size, _)| **size * 100 >= heap.max(1)).collect();
                let rest = heap - listed.iter().map(|(size, _)| *size).sum::<i64>();
                writeln!(text, "n{}: {heap} (heap allocation functions) malloc/new/new[]", listed.len() + 1)
                    .unwrap();
                listed.iter().for_each(|(size, (name, _))| {
                    writeln!(text, " n0: {size} 0x1: {name} (made.c:1)").unwrap()
                });
                writeln!(text, " n0: {rest} in 2 places, all below massif's threshold (1.00%)").unwrap();
            }
        }
        text
    }
}

/// A server's loop. Says whether it leaks.
fn run(random: &mut Random) -> (Massif, bool) {
    let mut massif = Massif::default();
    massif.take(false);
    let (rounds, work) = (random.within(2000, 8000), random.within(300, 3000));
    let leak = if random.chance(75) { random.within(150, 900) } else { 0 };
    let (entries, entry) = (rounds * random.within(3, 55) / 100, random.within(500, 3000));
    let (start, megabytes) = (rounds * random.within(0, 99) / 100, random.within(2, 16));
    let block = if random.chance(40) { megabytes << 20 } else { random.within(500, 4000) };
    let sort = if random.chance(60) { rounds * work * random.within(5, 150) / 100 } else { 0 };
    let batch = if random.chance(25) { rounds / random.within(5, 12) } else { 0 };
    massif.change(TABLE, random.within(50_000, 1_500_000), random.within(1000, 2_000_000));
    for round in 0..rounds {
        massif.change(LEAK, leak + i64::from(leak > 0) * random.within(0, 64), work);
        massif.change(CACHE, entry, 200);
        if round >= entries {
            massif.change(CACHE, -entry, 100);
        }
        if batch > 0 {
            massif.change(BATCH, 1200, 100);
            if round % batch == batch - 1 {
                massif.free_all(BATCH, 1200);
            }
        }
        if round == start {
            (0..(megabytes << 20) / block).for_each(|_| massif.change(TEMPORARY, block, 300));
            massif.now.time += sort;
            massif.free_all(TEMPORARY, block);
        }
    }
    if random.chance(60) {
        [(BATCH, 1200), (CACHE, entry), (TABLE, i64::MAX)]
            .into_iter()
            .for_each(|(site, block)| massif.free_all(site, block));
    }
    (massif, leak > 0)
}

#[test]
fn no_trend_is_false_and_nine_of_ten_leaks_are_named() {
    let (mut random, mut false_claims) = (Random(16), Vec::new());
    let (mut leaks, mut named) = (0, 0);
    for program in 0..300 * std::env::var("EFFORT").map_or(1, |factor| factor.parse().unwrap()) {
        let (massif, does_leak) = run(&mut random);
        let document = load(massif.written().as_bytes()).unwrap();
        let histories = Histories::new(&document, &Scope::default()).unwrap();
        let shown = (0..histories.sites.len()).filter_map(|site| {
            Some((document.symbols.name(histories.sites[site].function), histories.shape(site)?.shape.name()))
        });
        let found = findings(&document, &Scope::default()).unwrap();
        let told = found
            .iter()
            .filter(|it| testing::kind(it) != "peak")
            .filter_map(|it| Some((it.function.as_deref()?, testing::kind(it))));
        let is_false = |claim: &(&str, &str)| !claim.0.starts_with('(') && !SITES.contains(claim);
        false_claims
            .extend(shown.chain(told.clone()).filter(is_false).map(|claim| format!("{program}: {claim:?}")));
        leaks += usize::from(does_leak);
        named += told.filter(|claim| *claim == SITES[LEAK]).count();
    }
    false_claims.dedup();
    println!("{named} of {leaks} leaks named");
    assert_eq!(false_claims, [""; 0]);
    assert!(named * 10 >= leaks * 9, "{named} of {leaks} leaks named");
}
