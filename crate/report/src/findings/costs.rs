//! Where the cost of a profile without snapshots goes.

use model::{Document, FunctionId, Result, Shape};
use query::ownership::Owners;
use query::{Analysis, Scope, sample_count};

use super::finding::{Priority, ranked_as};
use super::phrase::name;
use super::sentence::say;
use super::shares::{CostFindings, before_tie};
use super::{Finding, Kind, Link, blocks, contention, misses, recording, tails};
use crate::text::grouped;

/// With fewer, a function that seems to take a tenth may as well take a twentieth, or a fifth.
const ENOUGH_SAMPLES: i64 = 100;

pub fn findings(document: &Document, scope: &Scope, owners: &Owners) -> Result<Vec<Finding>> {
    let section = scope.section(document)?;
    let is_table = matches!(section.shape, Shape::Table(_));
    let analysis = Analysis::new(document, scope)?;
    let writer = CostFindings::new(document, &analysis);
    let mut findings = blocks::findings(document, scope);
    if section.contention.is_some() {
        findings.extend(contention::findings(document, &analysis)?);
    }
    findings.extend(tails::finding(&section.histograms));
    if is_table {
        findings.extend(writer.largest_key());
    } else {
        let mut functions = writer.hot_functions(owners)?;
        let others = misses::findings(document, scope)?;
        // Without any function of the user's, the libraries' are all there is to name.
        if scope.filter.fold_libraries && !writer.functions.iter().any(|it| writer.is_own(it.0, owners)) {
            let mut unfolded = scope.clone();
            unfolded.filter.fold_libraries = false;
            let analysis = Analysis::new(document, &unfolded)?;
            let mut named = CostFindings::new(document, &analysis).hot_functions(owners)?;
            named.retain(|it| it.kind == Kind::HotFunction);
            functions.retain(|it| named.is_empty() || it.priority == Priority::Needed);
            functions.extend(named);
        }
        functions
            .retain(|it| it.function.is_none() || findings.iter().all(|told| told.function != it.function));
        let leading = if findings.is_empty() { 2 } else { 1 };
        findings.extend(ranked_as(Priority::Usual, leading, functions).chain(others));
    }
    if findings.is_empty() {
        findings.push(writer.dominant_row().filter(|_| !is_table).unwrap_or_else(|| writer.nothing()));
    }
    if let Some(samples @ 1..ENOUGH_SAMPLES) = sample_count(section) {
        let text = say!(
            "{} too few to tell where the time goes. Record for longer.",
            match samples {
                1 => say!("One sample is"),
                _ => say!("{} samples are", samples),
            }
        );
        findings.retain(|it| it.kind != Kind::None);
        findings.push(Finding {
            priority: Priority::Needed,
            ..Finding::new(Kind::Limits, text, Link::default())
        });
    }
    recording::add_stackless(document, &analysis, &mut findings);
    Ok(findings)
}

impl CostFindings<'_> {
    fn largest_key(&self) -> Option<Finding> {
        let &(key, value) = before_tie(&self.functions).first().filter(|_| self.functions.len() > 1)?;
        let (name, count) = (name(key, self.symbols), grouped(self.functions.len() as i64));
        let text = say!("{} is the largest of {} keys: {}.", name, count, self.amount(value));
        Some(Finding::new(Kind::LargestKey, text, self.link("top")).about(key, self.symbols))
    }

    /// A row that has most of the cost stands out, even if it is no function of the user's.
    fn dominant_row(&self) -> Option<Finding> {
        let costs = self.analysis.self_costs(self.symbols);
        let (index, &cost) =
            costs.written().find(|&(_, &cost)| self.has_shares && cost > self.analysis.total / 2)?;
        let text = say!("{} {}.", name(FunctionId(index as u32), self.symbols), self.takes(cost, false));
        Some(Finding::new(Kind::Outside, text, self.link("top")))
    }

    fn nothing(&self) -> Finding {
        let section = self.analysis.section(self.document);
        let reason = match (self.functions.first(), &section.shape) {
            _ if !section.histograms.is_empty() => say!("no histogram has a long tail"),
            (None, _) if self.analysis.total == 0 => say!("the total is zero"),
            (None, _) => say!("no cost has a name"),
            (_, Shape::Table(_)) if self.functions.len() == 1 => say!("there is only one value"),
            (_, Shape::Table(_)) => say!("several keys share the largest value"),
            (Some(&(_, cost)), _) if self.has_shares && cost < self.analysis.total / 1000 => {
                say!("every function has less than 0.1%")
            }
            (Some(&(_, cost)), _) => say!("no function has more than {}", self.amount(cost)),
        };
        Finding::new(Kind::None, say!("Nothing stands out: {}.", reason), Link::default())
    }
}
