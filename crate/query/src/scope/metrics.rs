//! The metrics that a section offers: those it recorded, and weighted sums of them.

use model::{Metric, Section, Shape, Unit, sum};

/// A factor and an index into the section's recorded metrics.
pub type Term = (i64, usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub metric: Metric,
    pub terms: Vec<Term>,
}

type Definition = (&'static str, &'static str, &'static [(i64, &'static str)]);

/// KCachegrind's names and weights. Absent events are dropped; old files say L2 for LL.
const STANDARD: &[Definition] = &[
    ("L1m", "L1 misses", &[(1, "I1mr"), (1, "D1mr"), (1, "D1mw")]),
    ("L2m", "L2 misses", &[(1, "I2mr"), (1, "D2mr"), (1, "D2mw")]),
    ("LLm", "Last-level misses", &[(1, "ILmr"), (1, "DLmr"), (1, "DLmw")]),
    ("Bm", "Mispredicted branches", &[(1, "Bim"), (1, "Bcm")]),
    (
        "CEst",
        "Estimated cycles",
        &[(1, "Ir"), (10, "Bm"), (10, "L1m"), (20, "Ge"), (100, "L2m"), (100, "LLm")],
    ),
];

/// Misses, the events that could have missed, and what those are called.
const RATES: &[(&[&str], &[&str], &str)] = &[
    (&["I1mr", "I2mr", "ILmr"], &["Ir"], "instruction fetches"),
    (&["D1mr", "D2mr", "DLmr"], &["Dr"], "data reads"),
    (&["D1mw", "D2mw", "DLmw"], &["Dw"], "data writes"),
    (&["L1m", "L2m", "LLm"], &["Ir", "Dr", "Dw"], "fetches, reads and writes"),
    (&["Bcm"], &["Bc"], "conditional branches"),
    (&["Bim"], &["Bi"], "indirect branches"),
    (&["Bm"], &["Bc", "Bi"], "branches"),
];

/// The recorded metrics in their order, then the derived ones.
pub fn formulas(section: &Section) -> Vec<Formula> {
    let recorded = section.metrics.iter().cloned().enumerate();
    let mut formulas: Vec<_> =
        recorded.map(|(index, metric)| Formula { metric, terms: vec![(1, index)] }).collect();
    let Shape::CallGraph(graph) = &section.shape else { return formulas };
    for event in graph.derived_events.iter().take(64) {
        let terms: Vec<_> = event.terms.iter().map(|(factor, name)| (*factor, name.as_str())).collect();
        formulas.extend(derive(section, &formulas, (&event.name, &event.title, &terms), 1));
    }
    for &definition in STANDARD {
        formulas.extend(derive(section, &formulas, definition, 2));
    }
    formulas
}

fn derive(
    section: &Section,
    known: &[Formula],
    (name, title, named_terms): (&str, &str, &[(i64, &str)]),
    least_terms: usize,
) -> Option<Formula> {
    let find = |name: &str| known.iter().find(|formula| formula.metric.name == name);
    let mut factors = vec![0_i64; section.metrics.len()];
    for &(factor, name) in named_terms {
        for &(inner, index) in find(name).map_or(&[][..], |formula| &formula.terms) {
            factors[index] = factors[index].saturating_add(factor.saturating_mul(inner));
        }
    }
    let terms: Vec<Term> = factors.into_iter().zip(0..).filter(|&(factor, _)| factor != 0).collect();
    let total = weigh(&terms, |index| section.metrics[index].total);
    let metric = Metric::new(name, if title.is_empty() { name } else { title }, Unit::Count, total);
    (terms.len() >= least_terms && find(name).is_none()).then_some(Formula { metric, terms })
}

pub fn weigh(terms: &[Term], value: impl Fn(usize) -> i64) -> i64 {
    match *terms {
        [(1, index)] => value(index),
        _ => sum(terms.iter().map(|&(factor, index)| factor.saturating_mul(value(index)))),
    }
}

/// What a count of misses is divided by to give a rate.
pub fn attempts(section: &Section, misses: &str) -> Option<Formula> {
    let (_, events, title) = RATES.iter().find(|(names, ..)| names.contains(&misses))?;
    let terms: Vec<_> = events.iter().map(|&event| (1, event)).collect();
    derive(section, &formulas(section), ("", title, &terms), terms.len())
}
