//! Limits for CI. All arithmetic is on integers, so a value at the limit passes and one above it fails.

mod exponent;
mod limit;
mod verdict;

pub use exponent::greatest_exponent;
use model::{Document, Error, Result, Section, TextInterner, sum};
use query::compare::{
    Against, Comparison, Covered, Pair, counterparts, setting_changes, shared_metric, site_changes,
};
use query::figure::{Doubt, Figure, Held};
use query::runs::{Portion, last_steps};
use query::{Filter, Scope, formulas, units};
use serde::{Deserialize, Serialize};
use verdict::Question;
pub use verdict::{Outcome, Verdict, reason};

use crate::text::{printable, words};

#[derive(Clone, Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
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
    /// With the runs' sizes, the limit is one on exponents.
    pub sizes: Option<String>,
    /// Judges by what was measured, whatever else the true figure may hold.
    #[ts(as = "Option<bool>", optional)]
    pub allow_incomplete: bool,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Budget {
    /// That of the section that is furthest over its limit, or else nearest to it.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Absent unless a profile has several sections.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub sections: Option<Vec<SectionBudget>>,
}

#[derive(Debug, PartialEq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct SectionBudget {
    /// Null for a section that only the baseline has.
    pub section: Option<u32>,
    /// Null where there is no baseline, or no counterpart in it.
    pub baseline_section: Option<u32>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// Enough to tell runs apart. A linker's command line has thousands of characters.
const LONGEST_COMMAND: usize = 60;

impl BudgetRequest {
    fn held(&self) -> Option<Held<'_>> {
        self.function.as_deref().map(|name| Held { name, is_inclusive: self.inclusive == Some(true) })
    }

    fn scope(&self, place: Portion) -> Scope {
        let filter = self.filter.clone().unwrap_or_default();
        place.within(&Scope { metric: self.metric.clone(), filter, ..Scope::default() })
    }

    /// About one run alone.
    fn question(&self, document: &Document, scope: &Scope) -> Result<Question> {
        let metric = scope.formula(scope.section(document)?)?.metric;
        let what = if scope.heap(document).is_ok() { "Heap at its maximum" } else { &metric.title };
        let title = match self.held() {
            Some(Held { name, is_inclusive: true }) => format!("{what} in {name}, with what it calls"),
            Some(Held { name, .. }) => format!("{what} in {name}"),
            None if scope.filter.rules.is_empty() => what.to_owned(),
            None => format!("{what} that the filters keep"),
        };
        let after = Figure::new(document, scope, self.held())?;
        Ok(Question { title, measure: metric.measure, before: None, after, mismatch: None, new_growth: None })
    }

    /// About the increase from one run to another. A missing run counts as 0.
    fn increase(&self, documents: [&Document; 2], places: [Option<Portion>; 2]) -> Result<Question> {
        let mut scopes = match places.map(|place| Some(self.scope(place?))) {
            [Some(before), Some(after)] => [before, after],
            [Some(before), None] => {
                let gone = self.question(documents[0], &before)?;
                return Ok(Question { before: Some(gone.after), after: Figure::exact(0), ..gone });
            }
            [None, after] => {
                let new = self.question(documents[1], &after.unwrap_or_default())?;
                return Ok(Question { before: Some(Figure::exact(0)), ..new });
            }
        };
        let sections = [scopes[0].section(documents[0])?, scopes[1].section(documents[1])?];
        let metric = shared_metric([sections[1], sections[0]], self.metric.as_deref())?;
        scopes.iter_mut().for_each(|scope| scope.metric = Some(metric.clone()));
        let (before, mut after) =
            (self.question(documents[0], &scopes[0])?, self.question(documents[1], &scopes[1])?);
        let (measure, factors) =
            units::common([before.measure, after.measure]).unwrap_or((after.measure, [1; 2]));
        let before = before.after.times(factors[0]);
        after.after = after.after.times(factors[1]);
        if self.held().is_some_and(|held| !held.is_in(documents[1])) {
            // If the function was inlined or renamed, all that the run gained may be its cost.
            let total =
                |side: usize| Ok(Figure::new(documents[side], &scopes[side], None)?.times(factors[side]));
            let gain = total(1)?.most.saturating_sub(total(0)?.least);
            after.after.widen(if gain > 0 { before.most.saturating_add(gain) } else { 0 }, Doubt::Unnamed);
        }
        let changes = setting_changes(documents, &scopes)?;
        let [old, new] =
            changes.each_ref().map(|it| if it.is_empty() { "nothing".into() } else { it.join(", ") });
        let mismatch = changes.iter().any(|settings| !settings.is_empty()).then(|| {
            format!("The runs were recorded differently: only the earlier has {old}, and only the later {new}. Record both alike.")
        });
        let is_heap = self.held().is_none() && (0..2).all(|side| scopes[side].heap(documents[side]).is_ok());
        let new_growth = if is_heap { new_growth(documents, &scopes)? } else { None };
        Ok(Question { measure, before: Some(before), mismatch, new_growth, ..after })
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
        // Damage can raise a figure as well as lower it, so neither bound holds.
        if document.lost_data() && !self.allow_incomplete {
            return Err(Error::new(format!(
                "{which} has lost data, so its total cannot be held to a limit."
            )));
        }
        let sections: Vec<_> = match chosen {
            Some(section) => vec![(section, Scope { section, ..Scope::default() }.section(document)?)],
            None => (0..).zip(&document.sections).collect(),
        };
        let mut covered = Vec::new();
        for &(index, section) in &sections {
            let scope = self.scope(Portion::of(index));
            if scope.formula(section).is_ok() {
                covered.push(Covered {
                    index,
                    section,
                    total: Figure::new(document, &scope, self.held())?.measured,
                });
            }
        }
        if covered.is_empty() {
            let place = chosen.map(|index| format!(" in section {index}")).unwrap_or_default();
            let (wanted, names) = (self.metric.as_deref().unwrap_or_default(), metric_names(&sections));
            return Err(Error::new(format!(
                "{which} has no metric \"{wanted}\"{place}. The choices are: {names}."
            )));
        }
        Ok(covered)
    }

    /// Puts `place` before the verdict or the error. `pair` is the section before and the one after.
    fn judge(
        &self,
        question: Result<Question>,
        pair: [Option<u32>; 2],
        place: Option<String>,
    ) -> Result<SectionBudget> {
        let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
        let verdict = question.and_then(|question| question.judge(self));
        let mut verdict = verdict.map_err(|error| Error::new(format!("{place}{}", error.message)))?;
        verdict.text.insert_str(0, &place);
        Ok(SectionBudget { section: pair[1], baseline_section: pair[0], verdict })
    }
}

/// What the sites that keep growing only in the later run are proven to have gained, and the largest of them.
/// A spike at start-up can set the maximum of both runs, and so hide a leak.
fn new_growth(documents: [&Document; 2], scopes: &[Scope; 2]) -> Result<Option<(i64, String)>> {
    let pair = Pair::new([1, 0].map(|side| (documents[side], scopes[side].section)), false)?;
    let comparison = Comparison::new(pair.into(), &scopes[1], Against::default())?.for_findings()?;
    let mut sites = site_changes(&comparison)?;
    sites.retain(|site| site.is_new_growth && site.end.change.least > 0 && !site.function.is_placeholder());
    let largest = sites.iter().max_by_key(|site| site.end.change.least);
    let bytes = sum(sites.iter().map(|site| site.end.change.least));
    Ok(largest.map(|site| (bytes, words::name(site.function, comparison.symbols()))))
}

fn metric_names(sections: &[(u32, &Section)]) -> String {
    let (mut seen, mut names) = (TextInterner::default(), Vec::new());
    for formula in sections.iter().flat_map(|(_, section)| formulas(section)) {
        if seen.intern(formula.metric.name.as_bytes()) as usize == names.len() {
            names.push(formula.metric.name);
        }
    }
    names.join(", ")
}

/// As in `section 1 (massif.out.77: cc1plus -quiet x.cpp)`.
fn name_of(Covered { index, section, .. }: Covered) -> String {
    let mut name = section.title.clone();
    if let Some(command) = &section.command {
        name = format!("{name}: {}", crate::short_command(command, LONGEST_COMMAND));
    }
    format!("section {index} ({})", printable(&name))
}

fn overall(sections: Vec<SectionBudget>, has_several: bool) -> Result<Budget> {
    let excess = |it: &&SectionBudget| {
        let Verdict { outcome, value, limit, .. } = &it.verdict;
        (*outcome, it.section.is_some(), value.value.saturating_sub(limit.value))
    };
    let worst = sections.iter().rev().max_by_key(excess);
    let verdict = worst.ok_or_else(|| Error::new("There is no section to hold to a limit."))?.verdict.clone();
    Ok(Budget { verdict, sections: has_several.then_some(sections) })
}

/// Checks each section against the limit.
pub fn greatest_total(document: &Document, request: &BudgetRequest) -> Result<Budget> {
    request.check_function(&[document])?;
    let has_several = document.sections.len() > 1;
    let judge = |covered: Covered| {
        let question = request.question(document, &request.scope(Portion::of(covered.index)));
        request.judge(
            question,
            [None, Some(covered.index)],
            has_several.then(|| format!("In {}", name_of(covered))),
        )
    };
    let covered = request.covered(document, request.section, "This profile")?;
    overall(covered.into_iter().map(judge).collect::<Result<_>>()?, has_several)
}

/// Checks each section's increase over its counterpart. A missing counterpart counts as 0.
pub fn greatest_increase([before, after]: [&Document; 2], request: &BudgetRequest) -> Result<Budget> {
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
        let place = match pair.map(|covered| covered.map(name_of)) {
            [Some(old), Some(new)] if old == new => format!("In {new}"),
            [Some(old), Some(new)] => format!("In {new}, against {old} before"),
            [None, new] => format!("In {}, which has no counterpart before", new.unwrap_or_default()),
            [Some(old), None] => format!("In {old} before, which has no counterpart after"),
        };
        let sections = pair.map(|covered| Some(covered?.index));
        let question = request.increase([before, after], sections.map(|section| section.map(Portion::of)));
        request.judge(question, sections, has_several.then_some(place))
    };
    overall(pairs.into_iter().map(judge).collect::<Result<_>>()?, has_several)
}

/// Checks the last run of each series within one profile against the run before it.
pub fn last_increase(document: &Document, request: &BudgetRequest) -> Result<Budget> {
    request.check_function(&[document])?;
    let covered = request.covered(document, request.section, "This profile")?;
    let steps = last_steps(document, &mut covered.iter().map(|covered| covered.index));
    let has_several = steps.len() > 1;
    let judge = |[(_, before), (name, after)]: [(String, Portion); 2]| {
        let question = request.increase([document; 2], [Some(before), Some(after)]);
        request.judge(
            question,
            [Some(before.section), Some(after.section)],
            Some(format!("In {}", printable(&name))),
        )
    };
    overall(steps.into_iter().map(judge).collect::<Result<_>>()?, has_several)
}
