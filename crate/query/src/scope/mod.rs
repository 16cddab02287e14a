mod filter;
mod line_size;
mod metrics;
mod window;

use std::hash::{Hash, Hasher};

use educe::Educe;
use model::{CallGraph, Document, Error, Result, Section, Shape, Snapshots};
use serde::{Deserialize, Serialize};

pub use self::filter::{Action, Filter, Rule, Target};
pub use self::line_size::{line_size, line_sizes};
pub use self::metrics::{Formula, Term, attempts, formulas, weigh};
pub use self::window::Window;

/// Which costs of a document a question is about.
#[derive(Clone, Debug, Default, Educe, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default, rename_all = "camelCase")]
#[educe(Hash)]
pub struct Scope {
    pub section: u32,
    /// By name; the section's default if absent.
    pub metric: Option<String>,
    /// A heap snapshot, as an index; the fullest detailed one if absent.
    pub snapshot: Option<u32>,
    /// One of a call graph's parts or threads, as an index; their sum if absent.
    pub part: Option<u32>,
    /// Nanoseconds from the first event. What happens at `to` is outside.
    #[educe(Hash(method(hash_float)))]
    pub from: Option<f64>,
    #[educe(Hash(method(hash_float)))]
    pub to: Option<f64>,
    /// Indices of the threads to keep; all if empty.
    #[ts(as = "Option<Vec<u32>>", optional)]
    pub threads: Vec<u32>,
    /// Each thread is a root above its own stacks.
    #[ts(as = "Option<bool>", optional)]
    pub apart: bool,
    /// The size of a cache line in bytes; 64 or the report's own if absent.
    pub line_size: Option<u32>,
    #[ts(as = "Option<Filter>", optional)]
    pub filter: Filter,
}

/// Floats have no hash to derive.
fn hash_float(value: &(impl Copy + Into<Option<f64>>), hasher: &mut impl Hasher) {
    (*value).into().map(f64::to_bits).hash(hasher);
}

impl Scope {
    pub fn section<'a>(&self, document: &'a Document) -> Result<&'a Section> {
        document.sections.get(self.section as usize).ok_or_else(|| {
            let (section, last) = (self.section, document.sections.len() - 1);
            Error::new(format!("There is no section {section}: this profile has sections 0 to {last}."))
        })
    }

    pub fn heap<'a>(&self, document: &'a Document) -> Result<&'a Snapshots> {
        let section = self.section(document)?;
        match &section.shape {
            Shape::Snapshots(_)
                if section.metrics[1..].iter().any(|it| Some(&it.name) == self.metric.as_ref()) =>
            {
                Err(Error::new("This metric is of the whole run, so it has no timeline."))
            }
            Shape::Snapshots(heap) => Ok(heap),
            _ => Err(Error::new("This profile has no heap snapshots, so it has no timeline.")),
        }
    }

    pub fn part(&self, graph: &CallGraph) -> Result<Option<usize>> {
        match self.part.map(|part| part as usize) {
            Some(part) if graph.selected(Some(part)).is_empty() => {
                Err(Error::new(format!("There is no part {part}.")))
            }
            part => Ok(part),
        }
    }

    pub fn formula(&self, section: &Section) -> Result<Formula> {
        let name = self.metric.as_ref().unwrap_or(&section.metrics[section.default_metric].name);
        let formulas = formulas(section);
        formulas.iter().find(|formula| &formula.metric.name == name).cloned().ok_or_else(|| {
            let names: Vec<_> = formulas.iter().map(|formula| formula.metric.name.as_str()).collect();
            Error::new(format!("There is no metric \"{name}\": choose from {}.", names.join(", ")))
        })
    }
}
