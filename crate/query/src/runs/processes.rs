use model::{Document, Measure, Result, Shape, order};

use super::Portion;
use super::summary::total;
use crate::Scope;

pub struct Process<'a> {
    pub portion: Portion,
    pub command: &'a str,
    pub pid: Option<u64>,
    /// A heap's true maximum, or else the total of the metric.
    pub cost: i64,
    pub measure: Measure,
}

/// Largest first. Empty unless the document has several. One that lacks the metric has its default.
pub fn processes<'a>(document: &'a Document, metric: Option<&str>) -> Result<Vec<Process<'a>>> {
    let mut found = Vec::new();
    for (index, section) in (0..).zip(&document.sections) {
        let whole = Portion::of(index);
        match (&section.shape, &section.command) {
            (Shape::CallGraph(graph), _) => {
                let parts = graph.stretches(|part| part.process).filter(|it| it.1.process.is_some());
                let portion = |part: usize| Portion { part: Some(part as u32), ..whole };
                found.extend(parts.map(|(part, first)| (portion(part), &first.command, first.process)));
            }
            (_, Some(command)) => found.push((whole, command, section.process)),
            _ => {}
        }
    }
    let mut processes = Vec::new();
    for &(portion, command, pid) in found.iter().filter(|_| found.len() > 1) {
        let chosen = portion.within(&Scope { metric: metric.map(str::to_owned), ..Scope::default() });
        let (cost, measure) =
            total(document, &chosen).or_else(|_| total(document, &portion.within(&Scope::default())))?;
        processes.push(Process { portion, command, pid, cost, measure });
    }
    order::sort_by(&mut processes, |a, b| b.cost.cmp(&a.cost));
    Ok(processes)
}
