//! Collects what parsers find, and freezes it into a document.

use serde::{Deserialize, Serialize};

use super::{Document, Measure, Section, Symbols};

/// A damaged file can be wrong on every line; the user needs the kinds, not each case.
const MOST_WARNINGS: usize = 40;
/// Of details and of settings. Each new one is compared with all before it.
const MOST_DETAILS: usize = 40;

/// What a warning means for the numbers. Every warning states it, and only `None` lets a budget pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// All that the profiler recorded was read.
    None,
    /// Something that the profiler measured is missing or unreadable.
    Data,
    /// The input ends early.
    End,
}

#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Warning {
    pub message: String,
    /// Where it was first seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "number")]
    pub line: Option<u64>,
    /// Data is missing or unreadable, so totals may be wrong and no budget passes.
    pub lost_data: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    Text(String),
    Amount(i64, Measure),
}

impl Detail {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// An option of the recording that changes what is counted, so that runs which differ in it cannot be compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub text: String,
    /// The metrics that it changes, by name; all if empty.
    pub metrics: Vec<String>,
}

#[derive(Default)]
pub struct Builder {
    pub symbols: Symbols,
    pub sections: Vec<Section>,
    pub command: Option<String>,
    details: Vec<(String, Detail)>,
    settings: Vec<Setting>,
    /// Each with how often it was raised.
    warnings: Vec<(Warning, u64)>,
    unlisted_warnings: u64,
    truncated: bool,
    /// Put before messages when several files are opened together.
    pub file_prefix: String,
}

impl Builder {
    /// Equal messages are merged and counted, so keep the line number out of the text.
    #[cold]
    pub fn warn(&mut self, loss: Loss, line: Option<u64>, message: &str) {
        let lost_data = loss != Loss::None;
        // The first loss and the first cut are listed however many warnings came before.
        let is_first = (loss == Loss::End && !self.truncated)
            || (lost_data && !self.warnings.iter().any(|(known, _)| known.lost_data));
        self.truncated |= loss == Loss::End;
        let is_same = |known: &Warning| known.message.strip_prefix(&self.file_prefix) == Some(message);
        if let Some((known, times)) = self.warnings.iter_mut().find(|(known, _)| is_same(known)) {
            known.lost_data |= lost_data;
            *times += 1;
        } else if is_first || self.warnings.len() < MOST_WARNINGS {
            let message = format!("{}{message}", self.file_prefix);
            self.warnings.push((Warning { message, line, lost_data }, 1));
        } else {
            self.unlisted_warnings += 1;
        }
    }

    #[cold]
    pub fn warn_overflow(&mut self, line: Option<u64>) {
        let message =
            "Some values do not fit in 64 bits and were capped, so sums that hold them are inexact.";
        self.warn(Loss::Data, line, message);
    }

    /// Records a fact from the header. Repeats are dropped.
    pub fn add_detail(&mut self, label: &str, text: &[u8]) {
        self.add(label, Detail::Text(String::from_utf8_lossy(text).into_owned()));
    }

    pub fn add_amount(&mut self, label: &str, value: i64, measure: Measure) {
        self.add(label, Detail::Amount(value, measure));
    }

    fn add(&mut self, label: &str, detail: Detail) {
        let detail = (label.to_owned(), detail);
        if self.details.len() < MOST_DETAILS && !self.details.contains(&detail) {
            self.details.push(detail);
        }
    }

    pub fn add_setting(&mut self, text: &str, metrics: &[&str]) {
        let setting =
            Setting { text: text.to_owned(), metrics: metrics.iter().map(|&it| it.to_owned()).collect() };
        if self.settings.len() < MOST_DETAILS && !self.settings.contains(&setting) {
            self.settings.push(setting);
        }
    }

    /// The sum of a column. Warns if it, or the sum of any part of it, could overflow.
    pub fn total(&mut self, values: &[i64]) -> i64 {
        let (mut gains, mut losses) = (0_i128, 0_i128);
        for &value in values {
            *(if value < 0 { &mut losses } else { &mut gains }) += i128::from(value);
        }
        if gains > i64::MAX.into() || losses < i64::MIN.into() {
            self.warn_overflow(None);
        }
        (gains + losses).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    pub fn freeze(self, format: &str, title: &str) -> Document {
        let mut warnings = Vec::new();
        for (mut warning, times) in self.warnings {
            if times > 1 {
                warning.message += &format!(" ({times} times)");
            }
            warnings.push(warning);
        }
        if self.unlisted_warnings > 0 {
            let message = format!("{} more warnings are not listed.", self.unlisted_warnings);
            warnings.push(Warning { message, line: None, lost_data: false });
        }
        let Self { command, details, settings, truncated, symbols, sections, .. } = self;
        Document {
            format: format.into(),
            format_title: title.into(),
            command,
            details,
            settings,
            warnings,
            truncated,
            symbols,
            sections,
            ..Document::default()
        }
    }
}
