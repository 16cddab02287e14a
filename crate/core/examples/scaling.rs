//! Prints how time and memory grow when a profile of an awkward shape gets ten times as large.
//! Linux only. `cargo run --release -p proflens-core --example scaling [PART OF A SHAPE'S NAME]`

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/properties/questions.rs"]
mod questions;

use std::process::Command;

use proflens_core::query::Scope;

const CALLGRIND: &str = "# callgrind format\nevents: Ir\nfl=a.c\n";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn call(callee: &str, cost: usize) -> String {
    format!("cfn={callee}\ncalls=1 1\n1 {cost}\n")
}

/// A name, the larger size, and the profile of a size.
type Shape = (&'static str, usize, fn(usize) -> String);

const SHAPES: &[Shape] = &[
    ("deep folded stack", 1_000_000, |size| lines(size, |at| format!("f{at};")) + "leaf 1\nmain;b 2\n"),
    ("deep DTrace recursion", 1_000_000, |size| {
        lines(size, |at| format!("              app`f{}+0x1\n", at % 3)) + "                5\n"
    }),
    ("long call chain", 200_000, |size| {
        let function = |at| format!("fn=f{at}\n1 1\n{}", call(&format!("f{}", at + 1), size - at));
        format!("{CALLGRIND}{}fn=f{size}\n1 1\n", lines(size, function))
    }),
    ("long cycle", 200_000, |size| {
        let function = |at| format!("fn=f{at}\n1 1\n{}", call(&format!("f{}", (at + 1) % size), size));
        format!("{CALLGRIND}fn=main\n1 1\n{}{}", call("f0", size), lines(size, function))
    }),
    ("ladder of diamonds", 100_000, |size| {
        let level = |at: usize| {
            let calls = call(&format!("a{}", at + 1), size - at) + &call(&format!("b{}", at + 1), size - at);
            format!("fn=a{at}\n1 2\n{calls}fn=b{at}\n1 2\n{calls}")
        };
        format!("{CALLGRIND}{}fn=a{size}\n1 2\nfn=b{size}\n1 2\n", lines(size, level))
    }),
    ("distinct Callgrind names", 1_000_000, |size| {
        CALLGRIND.to_owned() + &lines(size, |at| format!("fn=f{at}\n1 {at}\n"))
    }),
    ("distinct folded names", 1_000_000, |size| lines(size, |at| format!("main;f{at} {at}\n"))),
    ("distinct DTrace keys", 1_000_000, |size| lines(size, |at| format!("  key{at:<30} {at:20}\n"))),
    ("distinct Massif sites", 1_000_000, |size| {
        let totals = format!("snapshot=0\ntime=0\nmem_heap_B={size}\nmem_heap_extra_B=0\nmem_stacks_B=0\n");
        let sites = lines(size, |at| format!(" n0: 1 0x1: f{at} (a.c:1)\n"));
        format!("desc: (none)\ncmd: a\ntime_unit: i\n{totals}heap_tree=peak\nn{size}: {size} (heap)\n{sites}")
    }),
];

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if let [_, shape, size] = &arguments[..] {
        return measure(SHAPES[shape.parse::<usize>().unwrap()].2(size.parse().unwrap()));
    }
    for (index, (name, size, _)) in SHAPES.iter().enumerate() {
        if arguments.get(1).is_some_and(|wanted| !name.contains(wanted)) {
            continue;
        }
        // A process each, so that each has its own peak of memory.
        let [small, large] = [size / 10, *size].map(|size| {
            let run =
                Command::new(&arguments[0]).args([index.to_string(), size.to_string()]).output().unwrap();
            eprint!("{}", String::from_utf8_lossy(&run.stderr));
            String::from_utf8(run.stdout).unwrap()
        });
        println!("{name}: {} and {size}", size / 10);
        for (small, large) in small.lines().zip(large.lines()) {
            let [(step, small), (_, large)] = [small, large].map(|line| line.split_once('\t').unwrap());
            let [small, large] = [small, large].map(|figure| figure.parse::<f64>().unwrap());
            println!("  {step:24}{small:9.0}{large:9.0}{:7.1} times", large / small.max(1.0));
        }
    }
}

fn measure(profile: String) {
    let mut last = cpu_milliseconds();
    let mut done = |step: &str| {
        let now = cpu_milliseconds();
        println!("{step}, ms\t{}", now - std::mem::replace(&mut last, now));
    };
    let document = proflens_core::load(profile.as_bytes()).unwrap();
    done("load");
    println!("peak after load, MB\t{}", peak_megabytes());
    questions::ask(&document, &Scope::default(), &mut |step| done(step));
    for choice in 0..6 {
        let scope = Scope { filter: questions::filter(choice), ..Scope::default() };
        proflens_core::query::Analysis::new(&document, &scope).unwrap();
    }
    done("filters");
    println!("peak, MB\t{}", peak_megabytes());
}

fn first_number(text: &str) -> f64 {
    text.split_whitespace().next().unwrap().parse().unwrap()
}

fn cpu_milliseconds() -> f64 {
    // The kernel brings the figure up to date when the process yields.
    std::thread::yield_now();
    first_number(&std::fs::read_to_string("/proc/self/schedstat").unwrap()) / 1e6
}

fn peak_megabytes() -> f64 {
    first_number(std::fs::read_to_string("/proc/self/status").unwrap().split_once("VmHWM:").unwrap().1) / 1e3
}
