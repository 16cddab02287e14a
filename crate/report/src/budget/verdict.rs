//! The one rule: a budget passes if its figure's upper bound does, and fails if the lower one is over.

use model::{Measure, Result};
use query::compare::Change;
use query::figure::{Doubt, Figure, UNBOUNDED};
use serde::Serialize;

use super::{BudgetRequest, limit};
use crate::api::Amount;
use crate::text::{self, ChangeText, printable};

pub const OVERRULE: &str = "--allow-incomplete judges by what was measured.";

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Unknown,
    Failed,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        ["Passed", "Unknown", "Failed"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Verdict {
    pub passes: bool,
    pub outcome: Outcome,
    /// The verdict as sentences.
    pub text: String,
    /// The total or the increase as it was measured, in the metric's unit.
    pub value: Amount,
    /// The greatest `value` that passes.
    pub limit: Amount,
}

/// What a limit is about: the figure of one run, or its increase over another.
pub struct Question {
    pub title: String,
    pub measure: Measure,
    pub before: Option<Figure>,
    pub after: Figure,
    /// Why the runs cannot be compared.
    pub mismatch: Option<String>,
    /// The bytes of a growth that only the later run has, and its largest site.
    pub new_growth: Option<(i64, String)>,
}

impl Question {
    pub fn judge(mut self, request: &BudgetRequest) -> Result<Verdict> {
        let mut remark = "";
        if request.allow_incomplete {
            for figure in self.before.iter_mut().chain([&mut self.after]).filter(|it| !it.is_exact()) {
                (*figure, remark) = (Figure::exact(figure.measured), ", as far as measured");
            }
            self.mismatch = None;
        }
        let (measure, after) = (self.measure, &self.after);
        let before = self.before.clone().unwrap_or_default();
        let limit = |base: i64| limit::parse(&request.limit, measure, self.before.as_ref().map(|_| base));
        let least_excess = after.least.saturating_sub(before.most).saturating_sub(limit(before.most)?);
        let is_within =
            after.most != UNBOUNDED && after.most.saturating_sub(before.least) <= limit(before.least)?;
        let outcome = match self.mismatch {
            None if is_within => Outcome::Passed,
            None if least_excess > 0 => Outcome::Failed,
            _ => Outcome::Unknown,
        };

        let is_exact = before.is_exact() && after.is_exact();
        let figures = match self.before {
            None => bounds(after, measure),
            Some(_) if is_exact => Change { before: before.measured, after: after.measured }.phrase(measure),
            Some(_) => format!("{} → {}", bounds(&before, measure), bounds(after, measure)),
        };
        let given = printable(request.limit.trim());
        let judgement = match outcome {
            Outcome::Passed => format!("within the limit of {given}."),
            Outcome::Failed => {
                let (by, excess) =
                    (if is_exact { "by" } else { "by at least" }, text::with_unit(least_excess, measure));
                format!("over the limit of {given} {by} {excess}.")
            }
            Outcome::Unknown => {
                format!("which may be over the limit of {given}. {} {OVERRULE}", self.reasons())
            }
        };
        let allowed = limit(before.most)?;
        if let Some((bytes, site)) = self
            .new_growth
            .as_ref()
            .filter(|it| it.0 > allowed && outcome != Outcome::Failed && self.mismatch.is_none())
        {
            let (title, size) = (printable(&self.title), text::size(*bytes));
            let text = format!(
                "{title}: {figures}, but only the later run keeps growing, most in {site}: by at least {size}, \
                 which is over the limit of {given}."
            );
            let [value, limit] = [*bytes, allowed].map(|it| Amount::new(it, measure));
            return Ok(Verdict { passes: false, outcome: Outcome::Failed, text, value, limit });
        }
        Ok(Verdict {
            passes: outcome == Outcome::Passed,
            outcome,
            text: format!("{}{remark}: {figures}, {judgement}", printable(&self.title)),
            value: Amount::new(after.measured.saturating_sub(before.measured), measure),
            limit: Amount::new(limit(before.measured)?, measure),
        })
    }

    fn reasons(&self) -> String {
        let mut reasons: Vec<_> = self.mismatch.as_deref().into_iter().collect();
        for reason in self.before.iter().chain([&self.after]).flat_map(|figure| &figure.doubts).map(reason) {
            reasons.extend((!reasons.contains(&reason)).then_some(reason));
        }
        printable(&reasons.join(" ")).into_owned()
    }
}

fn bounds(figure: &Figure, measure: Measure) -> String {
    let [least, most] = [figure.least, figure.most].map(|bound| text::readable(bound, measure));
    match figure.most {
        _ if least == most => least,
        UNBOUNDED => format!("at least {least}"),
        _ => format!("between {least} and {most}"),
    }
}

/// What is unknown, and how to record it.
pub fn reason(doubt: &Doubt) -> &str {
    match doubt {
        Doubt::NothingMeasured => {
            "The profiler measured nothing. If the program is linked statically or has its own allocator, record a \
             dynamic build, or give Valgrind --soname-synonyms=somalloc=NONE."
        }
        Doubt::Wrapper => {
            "The program that does the work was not recorded: record with --trace-children=yes."
        }
        Doubt::Sanitizer => "A sanitizer replaced the allocator: record a build without -fsanitize.",
        Doubt::Gap(reason) => reason,
        Doubt::NotDetailed => "Some snapshots name no sites: record with --detailed-freq=1.",
        Doubt::BetweenSnapshots => {
            "Its stacks may have held their most at one time between two snapshots: hold a metric of the whole run, \
             such as total_bytes, to the limit."
        }
        Doubt::BelowThreshold => "Some cost is below the profiler's threshold: record with --threshold=0.",
        Doubt::NoStack => {
            "Some cost has no stack. Memcheck lists all of them with --leak-check=full --show-leak-kinds=all."
        }
        Doubt::CutStack => {
            "Some stacks end before their outermost caller: record deeper ones, as with Massif's --depth or \
             Memcheck's --num-callers."
        }
        Doubt::Unnamed => {
            "One run does not name the function, whose cost may lie in unnamed code or in a caller that inlined it: \
             record a build with symbols."
        }
        Doubt::Estimated => {
            "A call graph does not record how a function's cost divides among its callers: hold the self cost to \
             the limit, without filters."
        }
    }
}
