//! Costs summed by function, file, module, line, thread or cache line.

mod accesses;

use model::{Document, Error, Frame, Result, Section, Symbols, add_to, order, sum};
use serde::{Deserialize, Serialize};

use crate::analysis::visit_places;
use crate::numbers::Keyed;
use crate::{Analysis, AtLine, CostGraph, Costs, FrameTree, Scope, Subject, Wanted};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    #[default]
    Function,
    File,
    Module,
    Line,
    Thread,
    CacheLine,
}

impl Grouping {
    pub fn title(self) -> &'static str {
        match self {
            Self::Function => "Function",
            Self::File => "File",
            Self::Module => "Module",
            Self::Line => "Line",
            Self::Thread => "Thread",
            Self::CacheLine => "Cache line",
        }
    }

    /// Refuses a grouping by what the section does not record.
    pub fn check(self, section: &Section) -> Result<()> {
        match self {
            Self::Thread if section.threads.is_none() => {
                Err(Error::new("This profile has no threads to group by."))
            }
            Self::CacheLine if section.contention.is_none() => {
                Err(Error::new("This profile has no memory addresses, so it has no cache lines."))
            }
            _ => Ok(()),
        }
    }

    pub fn subject(self, frame: Frame, symbols: &Symbols) -> Subject {
        match self {
            _ if frame.function.is_placeholder() => Subject::Function(frame.function),
            Self::Function | Self::Thread | Self::CacheLine => Subject::Function(frame.function),
            Self::File => Subject::File(frame.file),
            Self::Module => Subject::Module(symbols.function(frame.function).module),
            Self::Line => Subject::Line(frame.file, frame.line),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub subject: Subject,
    pub self_cost: i64,
    /// `None` where the profile cannot tell: a call graph does not say how often a module was re-entered.
    pub inclusive: Option<i64>,
    pub calls: Option<i64>,
    /// Applies to `inclusive` alone.
    pub is_approximate: bool,
    /// A filter on a call graph had to estimate `self_cost` and `calls`.
    pub is_estimated: bool,
}

impl Row {
    pub fn empty(subject: Subject) -> Self {
        Self { subject, ..Self::default() }
    }

    fn add_self_cost(&mut self, cost: i64, is_estimated: bool) {
        add_to(&mut self.self_cost, cost);
        self.is_estimated |= is_estimated;
    }
}

/// All rows, largest first. Their self costs add up to the total, if the profile breaks it down at all.
pub fn rows(document: &Document, analysis: &Analysis, by: Grouping) -> Vec<Row> {
    let mut rows = unsorted_rows(document, analysis, by);
    let size = |row: &Row| [row.self_cost, row.inclusive.unwrap_or(0), 0];
    order::sort_by_size(&mut rows, size, |a, b| a.subject.compare(b.subject, &document.symbols));
    rows
}

pub(crate) fn unsorted_rows(document: &Document, analysis: &Analysis, by: Grouping) -> Vec<Row> {
    let symbols = &document.symbols;
    let mut rows = match &analysis.costs {
        _ if by == Grouping::CacheLine => accesses::rows(document, analysis),
        _ if by == Grouping::Thread => from_threads(document, analysis),
        Costs::Stacks(tree) => from_stacks(tree, symbols, by),
        Costs::Graph(_) if matches!(by, Grouping::File | Grouping::Line) => {
            from_lines(document, analysis, by)
        }
        Costs::Graph(graph) => from_graph(graph, symbols, by),
    };
    accesses::mark_estimates(document, analysis, by, &mut rows);
    sum_small_rows(&mut rows, analysis.least_cost());
    rows
}

fn row_of(rows: &mut Keyed<Subject, Row>, subject: Subject) -> &mut Row {
    rows.entry(subject, || Row::empty(subject))
}

fn from_stacks(tree: &FrameTree, symbols: &Symbols, by: Grouping) -> Vec<Row> {
    let mut groups = Keyed::new();
    let mut group_of_frame = vec![None; symbols.frames().len()];
    // A subject's outermost frame covers its whole subtree, so recursion counts once.
    let mut covered_until = Vec::new();
    for node in tree.rows() {
        let frame = tree.frame[node];
        let group = *group_of_frame[frame.index()].get_or_insert_with(|| {
            let subject = by.subject(symbols.frame(frame), symbols);
            groups.index(subject, || Row::empty(subject)) as u32
        }) as usize;
        covered_until.resize(groups.values.len(), 0);
        let row = &mut groups.values[group];
        add_to(&mut row.self_cost, tree.self_cost(node));
        if let (Some(&calls), Grouping::Function) = (tree.calls.get(node), by) {
            add_to(row.calls.get_or_insert(0), calls);
        }
        if row.subject.is_other() {
            // Callers that were left out have nothing in common to be inclusive of.
            row.inclusive = Some(row.self_cost);
        } else if node >= covered_until[group] {
            add_to(row.inclusive.get_or_insert(0), tree.inclusive[node]);
            covered_until[group] = tree.end[node] as usize;
        }
    }
    groups.values.retain(|row| !row.subject.is_other() || row.self_cost != 0);
    groups.values
}

fn from_threads(document: &Document, analysis: &Analysis) -> Vec<Row> {
    let scope = Scope { apart: true, ..analysis.scope.clone() };
    let apart = Analysis::of_formula(document, &scope, analysis.formula.clone()).map(|apart| apart.costs);
    let Ok(Costs::Stacks(tree)) = apart else { return Vec::new() };
    let row = |root: usize| {
        let name = document.symbols.function(document.symbols.frame(tree.frame[root]).function).name;
        let calls = tree.calls.get(root..tree.end[root] as usize).map(|calls| sum(calls.iter().copied()));
        Row { self_cost: tree.inclusive[root], calls, ..Row::empty(Subject::Thread(name)) }
    };
    tree.rows().filter(|&row| tree.parent[row] == 0).map(row).collect()
}

fn from_graph(graph: &CostGraph, symbols: &Symbols, by: Grouping) -> Vec<Row> {
    if by == Grouping::Function {
        let rows = graph.nodes.iter().map(|node| Row {
            subject: Subject::Function(node.function),
            self_cost: node.self_cost,
            inclusive: Some(node.inclusive),
            calls: node.calls,
            is_approximate: node.is_approximate,
            is_estimated: node.is_estimated,
        });
        return rows.collect();
    }
    let mut groups = Keyed::new();
    for node in &graph.nodes {
        let frame = Frame { function: node.function, file: symbols.function(node.function).file, line: 0 };
        row_of(&mut groups, by.subject(frame, symbols)).add_self_cost(node.self_cost, node.is_estimated);
    }
    groups.values
}

/// Inlined code counts for the file that it was written in, not for that of its function.
fn from_lines(document: &Document, analysis: &Analysis, by: Grouping) -> Vec<Row> {
    let mut groups = Keyed::new();
    visit_places(document, analysis, Wanted::Lines, &mut |found, is_estimated| {
        if let AtLine::SelfCost(at) = found {
            row_of(&mut groups, by.subject(at.frame(), &document.symbols))
                .add_self_cost(at.cost, is_estimated);
        }
    });
    groups.values
}

fn sum_small_rows(rows: &mut Vec<Row>, least_cost: u64) {
    let mut other = Row::default();
    let size = |row: &Row| row.self_cost.unsigned_abs().max(row.inclusive.unwrap_or(0).unsigned_abs());
    for row in rows.extract_if(.., |row| size(row) < least_cost || row.subject == Subject::default()) {
        other.add_self_cost(row.self_cost, row.is_estimated);
    }
    rows.extend((other.self_cost != 0).then_some(other));
}
