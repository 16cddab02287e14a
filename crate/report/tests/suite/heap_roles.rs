//! Generated programs with known roles, sampled as Massif does by default. `SEED` gives other programs.
//! Of 3,000, every true size lies within its bounds, 92% of the leaks are named, and about 0.1% get a false shape.

use std::fmt::Write;

use formats::load;
use query::history::{Bounds, HeapShape, Histories};
use query::{Filter, Scope};
use report::findings::findings;

const SITES: [&str; 7] = ["leak", "cache", "table", "temporary", "batch", "container", "phase"];
const LEAK: usize = 0;
const CACHE: usize = 1;
const TABLE: usize = 2;
const TEMPORARY: usize = 3;
const BATCH: usize = 4;
/// Grows for the whole run, and is freed at the exit.
const CONTAINER: usize = 5;
/// Is built over some rounds, kept for some, and freed.
const PHASE: usize = 6;
/// A site's bytes lie under two callers, and the threshold applies to each.
const SMALLER_STACK: i64 = 8;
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
    /// `--time-unit=B`
    counts_bytes: bool,
    /// When the temporary began, when it was whole, and when it was gone.
    built: [i64; 3],
}

impl Massif {
    fn change(&mut self, site: usize, bytes: i64, instructions: i64) {
        self.now.time += if self.counts_bytes { 0 } else { instructions };
        let total: i64 = self.now.sizes.iter().sum();
        if bytes < 0 && total * 100 > self.peak * 101 {
            self.peak = total;
            self.snapshots.iter_mut().for_each(|snapshot| snapshot.is_peak = false);
            self.take(true);
        }
        self.now.sizes[site] += bytes;
        self.now.time += if self.counts_bytes { bytes.abs() } else { 0 };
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
        let mut text =
            format!("desc: (none)\ncmd: ./made\ntime_unit: {}\n", if self.counts_bytes { 'B' } else { 'i' });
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
                for (size, name) in listed {
                    let mut stacks = vec![size - size / SMALLER_STACK, size / SMALLER_STACK];
                    stacks.retain(|bytes| bytes * 100 >= heap);
                    writeln!(text, " n{}: {size} 0x1: xmalloc (util.c:1)", stacks.len() + 1).unwrap();
                    for (line, bytes) in (1..).zip(&stacks) {
                        writeln!(text, "  n0: {bytes} 0x{line}: {name} (made.c:{line})").unwrap();
                    }
                    let rest = size - stacks.iter().sum::<i64>();
                    writeln!(text, "  n0: {rest} in 2 places, all below massif's threshold (1.00%)").unwrap();
                }
                writeln!(text, " n0: {rest} in 2 places, all below massif's threshold (1.00%)").unwrap();
            }
        }
        text
    }
}

/// A server's loop. Gives the sites that grow.
fn run(random: &mut Random) -> (Massif, Vec<usize>) {
    let mut massif = Massif { counts_bytes: random.chance(20), ..Massif::default() };
    massif.take(false);
    let (rounds, work) = (random.within(2000, 8000), random.within(300, 3000));
    let leak = if random.chance(75) { random.within(150, 900) } else { 0 };
    let (entries, entry) = (rounds * random.within(3, 55) / 100, random.within(500, 3000));
    let (start, megabytes) = (rounds * random.within(0, 99) / 100, random.within(2, 16));
    let block = if random.chance(40) { megabytes << 20 } else { random.within(500, 4000) };
    let sort = if random.chance(60) { rounds * work * random.within(5, 150) / 100 } else { 0 };
    let batch = if random.chance(25) { rounds / random.within(5, 12) } else { 0 };
    let container = if random.chance(30) { random.within(150, 900) } else { 0 };
    let phase =
        random.chance(25).then(|| (rounds * random.within(5, 45) / 100, rounds * random.within(3, 15) / 100));
    massif.change(TABLE, random.within(50_000, 1_500_000), random.within(1000, 2_000_000));
    for round in 0..rounds {
        massif.change(LEAK, leak + i64::from(leak > 0) * random.within(0, 64), work);
        if container > 0 {
            massif.change(CONTAINER, container, 100);
        }
        match phase.map(|(start, length)| (round - start, length)) {
            Some((done, length)) if (0..length).contains(&done) => massif.change(PHASE, 2500, 100),
            Some((done, length)) if done == length * 2 => massif.free_all(PHASE, 2500),
            _ => {}
        }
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
            massif.built[0] = massif.now.time;
            (0..(megabytes << 20) / block).for_each(|_| massif.change(TEMPORARY, block, 300));
            massif.built[1] = massif.now.time;
            massif.now.time += if massif.counts_bytes { 0 } else { sort };
            massif.free_all(TEMPORARY, block);
            massif.built[2] = massif.now.time;
        }
    }
    massif.free_all(CONTAINER, container);
    if random.chance(60) {
        [(BATCH, 1200), (CACHE, entry), (TABLE, i64::MAX)]
            .into_iter()
            .for_each(|(site, block)| massif.free_all(site, block));
    }
    (
        massif,
        [(LEAK, leak), (CONTAINER, container)].into_iter().filter(|it| it.1 > 0).map(|it| it.0).collect(),
    )
}

fn is_true(massif: &Massif, site: usize, shape: HeapShape) -> bool {
    let share = |time: i64| time as f64 / massif.now.time as f64;
    match (site, shape) {
        (LEAK | CONTAINER, HeapShape::Growth) | (CACHE | TABLE, HeapShape::Plateau) => true,
        (TEMPORARY | PHASE, HeapShape::Spike) | (BATCH, HeapShape::Sawtooth) => true,
        // A temporary that takes much of the run to build, and is freed only as that ends, is a container in all but
        // name. Whatever grew before it is level from then on.
        (TEMPORARY, HeapShape::Growth) | (LEAK | CONTAINER, HeapShape::Plateau) => {
            share(massif.built[1] - massif.built[0]) > 0.3 && share(massif.built[2]) > 0.85
        }
        _ => false,
    }
}

#[test]
fn the_bounds_hold_few_shapes_are_false_and_nine_of_ten_leaks_are_named() {
    const PROGRAMS: usize = 3000;
    let mut random = Random(std::env::var("SEED").map_or(16, |seed| seed.parse().unwrap()));
    let (mut outside, mut false_shapes, mut leaks, mut named) = (Vec::new(), Vec::new(), 0, 0);
    let scope = Scope { filter: Filter { fold_allocators: true, ..Filter::default() }, ..Scope::default() };
    for program in 0..PROGRAMS {
        let (massif, growing) = run(&mut random);
        let document = load(massif.written().as_bytes()).unwrap();
        let (histories, found) =
            (Histories::new(&document, &scope).unwrap(), findings(&document, &scope).unwrap());
        let mut wrong = Vec::new();
        for (site, name) in SITES.into_iter().enumerate() {
            let place = histories.sites.iter().position(|it| document.symbols.name(it.function) == name);
            for (index, snapshot) in massif.snapshots.iter().enumerate() {
                let Bounds { least, most } = histories.bounds(place, index);
                let is_within = (least..=most).contains(&snapshot.sizes[site]);
                outside
                    .extend((!is_within).then(|| {
                        format!("{program} {name} {index} {least} {} {most}", snapshot.sizes[site])
                    }));
            }
            let shape = place.and_then(|place| histories.shape(place)).map(|it| it.shape);
            wrong.extend(shape.filter(|&shape| !is_true(&massif, site, shape)).map(|shape| (name, shape)));
        }
        false_shapes.extend((!wrong.is_empty()).then(|| format!("{program}: {wrong:?}")));
        let is_named = |site: &&usize| {
            found.iter().any(|it| testing::kind(it) == "growth" && it.text.contains(SITES[**site]))
        };
        (leaks, named) = (leaks + growing.len(), named + growing.iter().filter(is_named).count());
    }
    println!("{named} of {leaks} leaks named, {} programs with a false shape", false_shapes.len());
    assert_eq!(outside, [""; 0]);
    assert!(false_shapes.len() * 500 < PROGRAMS, "{false_shapes:?}");
    assert!(named * 10 >= leaks * 9, "{named} of {leaks} leaks named");
}
