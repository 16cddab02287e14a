//! Times the top functions of halves of a trace, by its index and by the plain scan, and prints the
//! milliseconds as JSON. `cargo xtask bench ranges` runs it.

use std::error::Error;
use std::io::Read;
use std::time::Instant;

use formats::Loader;
use model::{Document, Shape, Stacks, Sums, Trace};
use query::{Analysis, Costs, Grouping, Scope, Window, timed};
use report::api;

const HALVES: u32 = 21;
const LIMIT: usize = 20;

fn load(path: &str) -> Result<Document, Box<dyn Error>> {
    let (mut file, mut loader, mut buffer) =
        (std::fs::File::open(path)?, Loader::default(), vec![0; 1 << 20]);
    while let length @ 1.. = file.read(&mut buffer)? {
        loader.push(&buffer[..length])?;
    }
    loader.end_file()?;
    Ok(loader.finish()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let document = load(&std::env::args().nth(1).ok_or("name a trace")?)?;
    let section = &document.sections[0];
    let threads = section.threads.as_ref().ok_or("the file has no threads")?;
    let (Some(trace), Shape::Samples(samples)) = (threads.trace(), &section.shape) else {
        return Err("the file is not a trace".into());
    };
    let (mut indexed, mut scanned) = (Vec::new(), Vec::new());
    for half in 0..HALVES {
        let length = trace.end as f64 / 2.0;
        let from = length * f64::from(half) / f64::from(HALVES - 1);
        let scope = Scope { from: Some(from), to: Some(from + length), ..Scope::default() };
        let mut analysis = Analysis::new(&document, &scope)?;
        // Both ways take the same steps from the sums to the rows.
        let mut top = |sums: fn(&Trace, &Stacks, &Window) -> Sums, times: &mut Vec<f64>| {
            let start = Instant::now();
            let sums = sums(trace, &samples.stacks, &analysis.window);
            analysis.costs = Costs::Stacks(timed::traced(sums, &samples.stacks));
            let rows = query::rows(&document, &analysis, Grouping::Function);
            let top = api::top_of(&document, &analysis, &rows.iter().take(LIMIT).collect::<Vec<_>>());
            times.push(start.elapsed().as_secs_f64() * 1e3);
            top
        };
        if top(timed::scanned_sums, &mut scanned) != top(timed::indexed_sums, &mut indexed) {
            return Err(format!("the index and the scan disagree from {from} ns").into());
        }
    }
    let (threads, stacks, end) = (threads.list.len(), samples.stacks.count() - 1, trace.end);
    println!(
        r#"{{"threads":{threads},"stacks":{stacks},"end":{end},"indexed":{indexed:?},"scanned":{scanned:?}}}"#
    );
    Ok(())
}
