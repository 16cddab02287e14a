use serde::Deserialize;

use crate::model::{Document, Section, Shape, Snapshots};
use crate::{Error, Result};

/// Which costs of a document a question is about.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct Scope {
    pub section: u32,
    /// By name; the section's default if absent.
    pub metric: Option<String>,
    /// A heap snapshot, as an index; the peak if absent.
    pub snapshot: Option<u32>,
}

impl Scope {
    pub fn section<'a>(&self, document: &'a Document) -> Result<&'a Section> {
        document.sections.get(self.section as usize).ok_or_else(|| {
            let last = document.sections.len() - 1;
            Error::new(format!(
                "There is no section {}: this profile has sections 0 to {last}.",
                self.section
            ))
        })
    }

    pub fn heap<'a>(&self, document: &'a Document) -> Result<&'a Snapshots> {
        match &self.section(document)?.shape {
            Shape::Snapshots(heap) => Ok(heap),
            _ => Err(Error::new("This profile has no heap snapshots, so it has no timeline.")),
        }
    }

    /// An index into the section's metrics.
    pub fn metric(&self, section: &Section) -> Result<usize> {
        let Some(name) = &self.metric else { return Ok(section.default_metric) };
        section.metrics.iter().position(|metric| &metric.name == name).ok_or_else(|| {
            let names: Vec<_> = section.metrics.iter().map(|metric| metric.name.as_str()).collect();
            Error::new(format!("There is no metric \"{name}\": choose from {}.", names.join(", ")))
        })
    }
}
