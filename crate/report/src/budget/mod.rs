//! Limits for CI. All arithmetic is on integers, so a value at the limit passes and one above it fails.

mod limit;

use std::rc::Rc;

use model::{Document, Error, Measure, Metric, Result, Section, Shape, TextInterner};
use query::compare::{Against, Change, Comparison, Covered, counterparts, most_heap};
use query::{Scope, formulas};
use serde::{Deserialize, Serialize};

use crate::api::Amount;
use crate::text;
use crate::text::{ChangeText, base_name, printable};

#[derive(Debug, Default, Deserialize)]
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

/// What a limit applies to in a section: a heap's true maximum, or else the metric's total.
fn limited(section: &Section, metric: Metric) -> Metric {
    match &section.shape {
        Shape::Snapshots(heap) => {
            Metric { title: "Heap at its maximum".into(), total: most_heap(heap), ..metric }
        }
        _ => metric,
    }
}

impl BudgetRequest {
    fn metric_of(&self, section: &Section) -> Result<Metric> {
        let scope = Scope { metric: self.metric.clone(), ..Scope::default() };
        Ok(limited(section, scope.formula(section)?.metric))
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
        let cover = |&(index, section): &(u32, &'a Section)| {
            Some(Covered { index, section, total: self.metric_of(section).ok()?.total })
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
        let program = command.split(' ').next().unwrap_or_default();
        let short = [base_name(program), &command[program.len()..]].concat();
        name = format!("{name}: {}", text::cut(&short, LONGEST_COMMAND));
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
    let has_several = document.sections.len() > 1;
    let judge = |covered: Covered| {
        let Metric { title, total, measure, .. } = request.metric_of(covered.section)?;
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
        let verdict = increase(pair, request, compare);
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

fn increase(pair: [Option<Covered>; 2], request: &BudgetRequest, compare: Compare) -> Result<SectionBudget> {
    let (mut change, mut title, mut measure) = (Change::default(), String::new(), Measure::default());
    if let [Some(before), Some(after)] = pair {
        let scope = Scope { section: after.index, metric: request.metric.clone(), ..Scope::default() };
        let comparison = compare(&scope, Against { section: before.index, ..Against::default() })?;
        for (side, analysis) in comparison.sides.iter().enumerate() {
            let metric = limited(comparison.section(side), analysis.formula.metric.clone());
            *change.side(side) = metric.total.saturating_mul(comparison.absolute.1[side]);
            (title, measure) = (metric.title, comparison.absolute.0);
        }
    } else {
        for (side, covered) in pair.iter().enumerate() {
            let Some(covered) = covered else { continue };
            let metric = request.metric_of(covered.section)?;
            (*change.side(side), title, measure) = (metric.total, metric.title, metric.measure);
        }
    }
    let figures = format!("{}: {}", printable(&title), change.phrase(measure));
    request.verdict(pair, figures, (change.delta(), measure), Some(change.before))
}
