//! Limits for CI. All arithmetic is on integers, so a value at the limit passes and one above it fails.

mod limit;

use std::rc::Rc;

use model::{Document, Error, Measure, Metric, Result, TextInterner};
use query::compare::{Against, Change, Comparison, Covered, counterparts};
use query::runs::{Figure, Held, Trend};
use query::{Filter, Scope, formulas};
use serde::{Deserialize, Serialize};

use crate::api::Amount;
use crate::text;
use crate::text::{ChangeText, printable};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct BudgetRequest {
    /// Each section's default if absent.
    pub metric: Option<String>,
    /// Every section that has the metric if absent.
    pub section: Option<u32>,
    /// What an increase is measured from; each section's counterpart if absent.
    pub baseline_section: Option<u32>,
    pub limit: String,
    /// Holds this function's cost to the limit, in place of the total.
    pub function: Option<String>,
    /// The function's cost is with what it calls.
    pub inclusive: Option<bool>,
    pub filter: Option<Filter>,
}

/// The figures are those of the section that is furthest over its limit, or else nearest to it.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Budget {
    pub passes: bool,
    /// The verdict as a sentence.
    pub text: String,
    /// The total or the increase, in the metric's unit.
    pub value: Amount,
    /// The greatest `value` that passes.
    pub limit: Amount,
    /// Absent unless a profile has several sections.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub sections: Option<Vec<SectionBudget>>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SectionBudget {
    /// Null for a section that only the baseline has.
    pub section: Option<u32>,
    /// Null where there is no baseline, or no counterpart in it.
    pub baseline_section: Option<u32>,
    pub passes: bool,
    pub text: String,
    pub value: Amount,
    pub limit: Amount,
}

/// Enough to tell runs apart. A linker's command line has thousands of characters.
const LONGEST_COMMAND: usize = 60;

impl BudgetRequest {
    fn held(&self) -> Option<Held<'_>> {
        self.function.as_deref().map(|name| Held { name, is_inclusive: self.inclusive == Some(true) })
    }

    /// What the limit applies to in a section: the function's cost, a heap's true maximum, or the metric's total.
    fn metric_of(&self, document: &Document, section: u32) -> Result<Metric> {
        let filter = self.filter.clone().unwrap_or_default();
        let scope = Scope { section, metric: self.metric.clone(), filter, ..Scope::default() }.as_printed();
        let (section, is_whole) =
            (scope.section(document)?, scope.filter.rules.is_empty() && self.function.is_none());
        let mut metric = scope.formula(section)?.metric;
        let is_heap = scope.heap(document).is_ok();
        if is_heap {
            metric.title = "Heap at its maximum".into();
        } else if is_whole {
            return Ok(metric);
        }
        let Figure { value, is_estimated } = Figure::new(document, &scope, self.held())?;
        metric.title += &match self.held() {
            Some(Held { name, is_inclusive }) => {
                format!(" in {name}{}", if is_inclusive { ", with what it calls" } else { "" })
            }
            None if is_whole => String::new(),
            None => " that the filters keep".to_owned(),
        };
        metric.title += if is_estimated { " (an estimate)" } else { "" };
        Ok(Metric { total: value, ..metric })
    }

    /// A name with a typing error would cost 0, and pass.
    fn check_function(&self, documents: &[&Document]) -> Result<()> {
        match self.held().filter(|held| !documents.iter().any(|document| held.is_in(document))) {
            Some(held) => Err(Error::new(format!("No function is named \"{}\".", printable(held.name)))),
            None => Ok(()),
        }
    }

    /// The chosen section, or else all that have the metric. Never empty.
    fn covered<'a>(
        &self,
        document: &'a Document,
        chosen: Option<u32>,
        which: &str,
    ) -> Result<Vec<Covered<'a>>> {
        if document.lost_data() {
            return Err(Error::new(format!(
                "{which} has lost data, so its total cannot be held to a limit."
            )));
        }
        let sections: Vec<_> = match chosen {
            Some(section) => vec![(section, Scope { section, ..Scope::default() }.section(document)?)],
            None => (0..).zip(&document.sections).collect(),
        };
        let cover = |&(index, section): &(u32, &'a model::Section)| {
            Some(Covered { index, section, total: self.metric_of(document, index).ok()?.total })
        };
        let covered: Vec<_> = sections.iter().filter_map(cover).collect();
        if !covered.is_empty() {
            return Ok(covered);
        }
        let (mut seen, mut names) = (TextInterner::default(), Vec::new());
        for formula in sections.iter().flat_map(|(_, section)| formulas(section)) {
            if seen.find(formula.metric.name.as_bytes()).is_none() {
                seen.intern(formula.metric.name.as_bytes());
                names.push(formula.metric.name);
            }
        }
        let place = chosen.map(|index| format!(" in section {index}")).unwrap_or_default();
        let (wanted, names) = (self.metric.as_deref().unwrap_or_default(), names.join(", "));
        Err(Error::new(format!("{which} has no metric \"{wanted}\"{place}. The choices are: {names}.")))
    }

    /// `pair` is the section before and the one after. A percentage is of `base`.
    fn verdict(
        &self,
        pair: [Option<Covered>; 2],
        figures: String,
        (value, measure): (i64, Measure),
        base: Option<i64>,
    ) -> Result<SectionBudget> {
        let most = limit::parse(&self.limit, measure, base)?;
        let (passes, given) = (value <= most, printable(self.limit.trim()));
        let excess = text::with_unit(value.saturating_sub(most), measure);
        let text = match passes {
            true => format!("{figures}, within the limit of {given}."),
            false => format!("{figures}, over the limit of {given} by {excess}."),
        };
        let [baseline_section, section] = pair.map(|covered| Some(covered?.index));
        let [value, limit] = [value, most].map(|it| Amount::new(it, measure));
        Ok(SectionBudget { section, baseline_section, passes, text, value, limit })
    }
}

/// As in `section 1 (massif.out.77: cc1plus -quiet x.cpp)`.
fn name_of(Covered { index, section, .. }: Covered) -> String {
    let mut name = section.title.clone();
    if let Some(command) = &section.command {
        name = format!("{name}: {}", crate::short_command(command, LONGEST_COMMAND));
    }
    format!("section {index} ({})", printable(&name))
}

/// Puts `place` before a verdict or an error.
fn placed(place: &str, verdict: Result<SectionBudget>) -> Result<SectionBudget> {
    let verdict = verdict.map_err(|error| Error::new(format!("{place}: {}", error.message)))?;
    Ok(SectionBudget { text: format!("{place}: {}", verdict.text), ..verdict })
}

fn overall(sections: Vec<SectionBudget>, has_several: bool) -> Result<Budget> {
    let excess = |it: &&SectionBudget| {
        (!it.passes, it.section.is_some(), it.value.value.saturating_sub(it.limit.value))
    };
    let worst = sections.iter().rev().max_by_key(excess);
    let worst = worst.ok_or_else(|| Error::new("There is no section to hold to a limit."))?;
    let (passes, text, value, limit) = (worst.passes, worst.text.clone(), worst.value, worst.limit);
    Ok(Budget { passes, text, value, limit, sections: has_several.then_some(sections) })
}

/// Checks each section against the limit.
pub fn greatest_total(document: &Document, request: &BudgetRequest) -> Result<Budget> {
    request.check_function(&[document])?;
    let has_several = document.sections.len() > 1;
    let judge = |covered: Covered| {
        let Metric { title, total, measure, .. } = request.metric_of(document, covered.index)?;
        let figures = format!("{}: {}", printable(&title), text::readable(total, measure));
        let verdict = request.verdict([None, Some(covered)], figures, (total, measure), None);
        if has_several { placed(&format!("In {}", name_of(covered)), verdict) } else { verdict }
    };
    let covered = request.covered(document, request.section, "This profile")?;
    overall(covered.into_iter().map(judge).collect::<Result<_>>()?, has_several)
}

type Compare<'a> = &'a dyn Fn(&Scope, Against) -> Result<Rc<Comparison>>;

/// Checks each section's increase over its counterpart. A missing counterpart counts as 0.
pub fn greatest_increase(
    [before, after]: [&Document; 2],
    request: &BudgetRequest,
    compare: Compare,
) -> Result<Budget> {
    request.check_function(&[before, after])?;
    let has_several = before.sections.len() > 1 || after.sections.len() > 1;
    let earlier = request.covered(before, request.baseline_section, "The profile before")?;
    let later = request.covered(after, request.section, "The profile after")?;
    let pairs = match (request.section, request.baseline_section) {
        (None, None) => counterparts([earlier, later]),
        // All sections are paired first, so that choosing one does not change its counterpart.
        (Some(chosen), None) if earlier.len() > 1 => {
            let mut pairs = counterparts([earlier, request.covered(after, None, "The profile after")?]);
            pairs.retain(|[_, covered]| covered.is_some_and(|covered| covered.index == chosen));
            pairs
        }
        _ => later.into_iter().map(|covered| [earlier.first().copied(), Some(covered)]).collect(),
    };
    let judge = |pair: [Option<Covered>; 2]| {
        let verdict = increase([before, after], pair, request, compare);
        let place = match pair.map(|covered| covered.map(name_of)) {
            _ if !has_several => return verdict,
            [Some(old), Some(new)] if old == new => format!("In {new}"),
            [Some(old), Some(new)] => format!("In {new}, against {old} before"),
            [None, new] => format!("In {}, which has no counterpart before", new.unwrap_or_default()),
            [Some(old), None] => format!("In {old} before, which has no counterpart after"),
        };
        placed(&place, verdict)
    };
    overall(pairs.into_iter().map(judge).collect::<Result<_>>()?, has_several)
}

/// Checks the change from a trend's last run but one to its last.
pub fn last_increase(trend: &Trend, request: &BudgetRequest) -> Result<Budget> {
    if let Some(run) = trend.runs.iter().find(|run| run.total.is_err()) {
        return Err(Error::new(format!("{} is left out, so the trend cannot be held to a limit.", run.name)));
    }
    let [.., (_, before), (last, after)] = trend.totals()[..] else {
        return Err(Error::new("A limit needs two runs."));
    };
    let (change, measure) = (Change { before, after }, trend.metric.measure);
    let figures = format!(
        "{} in {}: {}",
        crate::trend::title(trend),
        crate::trend::short_names(trend)[last],
        change.phrase(measure)
    );
    overall(vec![request.verdict([None; 2], figures, (change.delta(), measure), Some(before))?], false)
}

fn increase(
    documents: [&Document; 2],
    pair: [Option<Covered>; 2],
    request: &BudgetRequest,
    compare: Compare,
) -> Result<SectionBudget> {
    let (mut change, mut title, mut measure) = (Change::default(), String::new(), Measure::default());
    let (mut request_of_both, mut common) = (request.clone(), None);
    if let [Some(before), Some(after)] = pair {
        let scope = Scope { section: after.index, metric: request.metric.clone(), ..Scope::default() };
        let comparison = compare(&scope, Against { section: before.index, ..Against::default() })?;
        (request_of_both.metric, common) =
            (Some(comparison.sides[1].formula.metric.name.clone()), Some(comparison.absolute));
    }
    for (side, covered) in pair.iter().enumerate() {
        let Some(covered) = covered else { continue };
        let metric = request_of_both.metric_of(documents[side], covered.index)?;
        let (unit, factors) = common.unwrap_or((metric.measure, [1; 2]));
        (*change.side(side), title, measure) =
            (metric.total.saturating_mul(factors[side]), metric.title, unit);
    }
    let figures = format!("{}: {}", printable(&title), change.phrase(measure));
    request.verdict(pair, figures, (change.delta(), measure), Some(change.before))
}
