use model::{Document, Section, Unit, Warning};
use query::{Formula, formulas};
use serde::Serialize;

use super::Amount;
use crate::findings::Finding;
use crate::text::with_unit;

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Info {
    pub format: String,
    /// The profiled command line, where the format records it.
    pub command: Option<String>,
    /// Other facts from the file's header.
    pub details: Vec<Detail>,
    /// The input ends early, so totals may be too low.
    pub truncated: bool,
    pub warnings: Vec<Warning>,
    pub sections: Vec<SectionInfo>,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Detail {
    pub label: String,
    pub text: String,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct SectionInfo {
    pub title: String,
    pub default_metric: String,
    pub metrics: Vec<MetricInfo>,
    /// Weighted sums of the metrics, such as `L1m`. They can be asked for by name too.
    pub derived_metrics: Vec<MetricInfo>,
    /// Only the command adds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub findings: Option<Vec<Finding>>,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct MetricInfo {
    pub name: String,
    pub title: String,
    pub unit: Unit,
    pub total: Amount,
}

pub fn info(document: &Document) -> Info {
    let details = document.details.iter().cloned().map(|(label, detail)| match detail {
        model::Detail::Text(text) => Detail { label, text },
        model::Detail::Amount(value, measure) => Detail { label, text: with_unit(value, measure) },
    });
    Info {
        format: document.format.clone(),
        command: document.command.clone(),
        details: details.collect(),
        truncated: document.truncated,
        warnings: document.warnings.clone(),
        sections: document.sections.iter().map(section_info).collect(),
    }
}

fn section_info(section: &Section) -> SectionInfo {
    let mut metrics = formulas(section).into_iter().map(|Formula { metric, .. }| MetricInfo {
        name: metric.name,
        title: metric.title,
        unit: metric.measure.unit,
        total: Amount::new(metric.total, metric.measure),
    });
    SectionInfo {
        title: section.title.clone(),
        default_metric: section.metrics[section.default_metric].name.clone(),
        metrics: metrics.by_ref().take(section.metrics.len()).collect(),
        derived_metrics: metrics.collect(),
        findings: None,
    }
}
