//! Random profiles of each format, with the costs that they must show.

use std::collections::BTreeMap;
use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;

const NAMES: [&str; 6] =
    ["main", "parse", "größe", "add(int)", "f::{lambda(int)#1}::operator()(int) const", "<T as Trait>::run"];

/// Indices into `NAMES`, innermost first, and a cost.
type Sample = (Vec<usize>, i64);

#[derive(Clone, Debug)]
pub struct Generated {
    pub text: String,
    pub total: i64,
    pub self_cost: BTreeMap<&'static str, i64>,
    /// Empty where the format records no stacks.
    pub inclusive: BTreeMap<&'static str, i64>,
}

fn samples() -> impl Strategy<Value = Vec<Sample>> {
    let cost = prop_oneof![1..100_i64, 1..1_i64 << 40];
    vec((vec(0..NAMES.len(), 1..7), cost), 1..12)
}

/// The same stacks as a heap, which holds them innermost frame first, and as samples.
pub fn heap_and_samples() -> impl Strategy<Value = [String; 2]> {
    samples().prop_map(|samples| [massif(&samples), dtrace(&samples)])
}

pub fn profile() -> impl Strategy<Value = Generated> {
    (samples(), 0..6).prop_map(|(samples, format)| {
        let (mut self_cost, mut inclusive) = (BTreeMap::new(), BTreeMap::new());
        for (stack, cost) in &samples {
            *self_cost.entry(NAMES[stack[0]]).or_default() += cost;
            for name in (0..NAMES.len()).filter(|name| stack.contains(name)) {
                *inclusive.entry(NAMES[name]).or_default() += cost;
            }
        }
        let text = match format {
            0 => massif(&samples),
            1 => dtrace(&samples),
            2 => perf_script(&samples),
            3 => trace_event(&samples, false),
            4 => trace_event(&samples, true),
            _ => {
                inclusive.clear();
                callgrind(&samples)
            }
        };
        Generated { text, total: samples.iter().map(|(_, cost)| cost).sum(), self_cost, inclusive }
    })
}

/// A heap that gains one sample in each snapshot.
fn massif(samples: &[Sample]) -> String {
    let mut text = String::from("desc: (none)\ncmd: ./app\ntime_unit: i\n");
    for number in 0..samples.len() {
        // In this order a node comes right before its descendants.
        let mut nodes = BTreeMap::<&[usize], i64>::new();
        for (stack, cost) in &samples[..=number] {
            (0..=stack.len()).for_each(|depth| *nodes.entry(&stack[..depth]).or_default() += cost);
        }
        let heap = nodes[&[][..]];
        writeln!(text, "#-----------\nsnapshot={number}\n#-----------\ntime={number}\nmem_heap_B={heap}")
            .unwrap();
        text += "mem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree=detailed\n";
        for (path, bytes) in &nodes {
            let children =
                nodes.keys().filter(|other| other.len() == path.len() + 1 && other.starts_with(path));
            let label =
                path.last().map_or("root".into(), |&name| format!("0x{name}: {} (a.c:1)", NAMES[name]));
            writeln!(text, "{}n{}: {bytes} {label}", " ".repeat(path.len()), children.count()).unwrap();
        }
    }
    text
}

fn dtrace(samples: &[Sample]) -> String {
    let mut text = String::new();
    for (stack, cost) in samples {
        text += "\n";
        stack.iter().for_each(|&name| writeln!(text, "              app`{}+0x1f", NAMES[name]).unwrap());
        writeln!(text, "              {cost}").unwrap();
    }
    text
}

fn callgrind(samples: &[Sample]) -> String {
    let mut text = String::from("# callgrind format\nevents: Ir\nfl=a.c\n");
    for (stack, cost) in samples {
        writeln!(text, "fn={}\n1 {cost}", NAMES[stack[0]]).unwrap();
        for pair in stack.windows(2) {
            writeln!(text, "fn={}\ncfn={}\ncalls=1 1\n2 {cost}", NAMES[pair[1]], NAMES[pair[0]]).unwrap();
        }
    }
    text
}

fn perf_script(samples: &[Sample]) -> String {
    let mut text = String::new();
    for (number, (stack, cost)) in samples.iter().enumerate() {
        writeln!(text, "pool {} 7/{} 5.{number:06}: {cost:10} cycles:u: ", number % 3, 7 + number % 3)
            .unwrap();
        stack
            .iter()
            .for_each(|&name| writeln!(text, "\t{name:16x} {}+0x1f (/opt/app)", NAMES[name]).unwrap());
        text += "\n";
    }
    text
}

/// Each sample is a nest of calls that all last as long as its cost.
fn trace_event(samples: &[Sample], has_whole_calls: bool) -> String {
    let microseconds = |time: i64| format!("{}.{:03}", time / 1000, time % 1000);
    let (mut text, mut time) = (String::from("[\n"), 0);
    for (number, (stack, cost)) in samples.iter().enumerate() {
        let mut event = |phase, name: usize, time, more: &str| {
            let (name, tid, time) = (NAMES[name], number % 3, microseconds(time));
            writeln!(text, r#"{{"ph":"{phase}","name":"{name}","pid":1,"tid":{tid},"ts":{time}{more}}},"#)
                .unwrap();
        };
        if has_whole_calls {
            let duration = format!(r#","dur":{}"#, microseconds(*cost));
            stack.iter().rev().for_each(|&name| event('X', name, time, &duration));
        } else {
            stack.iter().rev().for_each(|&name| event('B', name, time, ""));
            stack.iter().for_each(|&name| event('E', name, time + cost, ""));
        }
        time += cost;
    }
    text + "]\n"
}
