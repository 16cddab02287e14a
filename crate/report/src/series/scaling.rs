//! A series with sizes, in words, as a table and for programs.

use model::Unit;
use query::Subject;
use query::compare::Change;
use query::figure::Doubt;
use query::scaling::{Cause, FARTHEST, Fit, Part, ScaledRow, Scaling, rounded};
use serde::Serialize;

use super::tables::Costs;
use crate::api::{Amount, module_and_file};
use crate::budget::reason;
use crate::facts::{Fact, fact};
use crate::findings::phrase::{self, figure};
use crate::findings::route::{RouteWriter, Shows};
use crate::findings::sentence::{Sentence, say};
use crate::findings::{Finding, Kind, Link, chosen};
use crate::{Amounts, Cells, Label, RowName, Table, text};

/// "n²", "n^1.5"
pub fn power(exponent: f64) -> String {
    match rounded(exponent) {
        1.0 => "n".to_owned(),
        2.0 => "n²".to_owned(),
        3.0 => "n³".to_owned(),
        other => format!("n^{other}"),
    }
}

/// "1,000", "2.5"
pub fn size(size: f64) -> String {
    if size.fract() == 0.0 && size < 1e18 {
        text::exact(size as i64, Unit::Count.into())
    } else {
        size.to_string()
    }
}

/// So many times the largest size. An extrapolation has two digits at most.
fn far_size(scaling: &Scaling, times: f64) -> String {
    size(format!("{:.1e}", scaling.largest().size * times).parse().unwrap_or_default())
}

/// "1.98". "≈ 2.0" is from two sizes, and "3.66?" is high but may be chance or a step.
pub fn exponent(fit: &Fit) -> String {
    let doubt = if fit.exponent > 1.5 && !fit.is_superlinear { "?" } else { "" };
    match fit.misfit {
        Some(_) => format!("{:.2}{doubt}", fit.exponent),
        None => format!("≈ {:.1}{doubt}", fit.exponent),
    }
}

/// The two largest runs, whose comparison has the lines.
pub fn step(scaling: &Scaling) -> (u32, u32) {
    let index = |back: usize| scaling.series.runs[scaling.runs[scaling.runs.len() - back].place].index;
    (index(2), index(1))
}

pub fn facts(scaling: &Scaling) -> Vec<Fact> {
    let (ends, measure) = ([scaling.runs[0], scaling.largest()], scaling.series.metric.measure);
    let at = ends.map(|run| {
        let help = format!("{}: {}", scaling.series.runs[run.place].name, text::exact(run.total, measure));
        fact(&format!("At {}", size(run.size)), text::with_unit(run.total, measure), &help)
    });
    let total = scaling
        .total
        .map(|fit| fact("Exponent", exponent(&fit), "Of the total. 1 is linear, and 2 is quadratic."));
    super::facts(&scaling.series).into_iter().take(1).chain(at).chain(total).collect()
}

/// At least one and at most five.
pub fn findings(scaling: &Scaling) -> Vec<Finding> {
    let mut doubts = scaling.digests().flat_map(|digest| &digest.doubts);
    let flaw =
        doubts.find(|it| matches!(it, Doubt::Wrapper | Doubt::Sanitizer)).map(|it| reason(it).to_owned());
    if let Some(fall) = flaw.or_else(|| fall(scaling)) {
        return vec![Finding::new(Kind::Limits, say!("{}", fall), Link::default())];
    } else if !scaling.causes.is_empty() {
        return chosen(scaling.causes.iter().map(|cause| finding(scaling, cause)).collect());
    }
    let [from, to] = [scaling.runs[0], scaling.largest()].map(|run| size(run.size));
    let (kind, rest) = match scaling.total {
        Some(fit) if fit.is_superlinear => {
            (Kind::Limits, format!(", but the total grows as {}", power(fit.exponent)))
        }
        _ if scaling.runs.len() == 2 => {
            (Kind::None, ". With two sizes, a start-up cost can hide that: add a third".into())
        }
        _ => (Kind::None, String::new()),
    };
    let what = if scaling.series.is_heap { "site" } else { "function" };
    let text = say!("No {} is shown to grow faster than n log n from {} to {}{}.", what, from, to, rest);
    vec![Finding::new(kind, text, Link::default())]
}

/// The page shows the plain trend under sizes that it cannot use.
pub fn refusal(error: &model::Error) -> Finding {
    Finding::new(Kind::Limits, say!("The sizes are not used. {}", error.message), Link::default())
}

/// Says that the sizes do not fit the runs, if so.
pub fn fall(scaling: &Scaling) -> Option<String> {
    let [small, large] =
        scaling.fall()?.map(|run| format!("{} at {}", scaling.series.runs[run.place].name, size(run.size)));
    Some(format!("{large} costs less than {small}. Check that the sizes are in the order of the runs."))
}

fn finding(scaling: &Scaling, cause: &Cause) -> Finding {
    let (row, series, largest) = (&scaling.rows[cause.row], &scaling.series, scaling.largest());
    let (symbols, measure, steep) = (&*series.symbols, series.metric.measure, &cause.steep);
    let route = cause.route.shortened(symbols);
    let writer = RouteWriter {
        symbols,
        measure,
        wholes: Change { before: 0, after: largest.total },
        shows: Shows::Growth,
    };
    let (inlined_at, fit) = (route.steps[0].inlined_at, &steep.fit);
    let who = match steep.part {
        Part::Whole => phrase::subject(row.function, inlined_at, symbols),
        _ => say!("A part of {}", phrase::own_name(row.function, inlined_at, symbols)),
    };
    let how = figure(&power(fit.exponent), &format!("The exponent is {}", exponent(fit)));
    let quality = match fit.misfit {
        None => say!("That is rough, with two sizes."),
        Some(misfit) => {
            let percent = (misfit * 100.0).ceil().max(1.0);
            say!("The exponent is {}, and {} fits within {}%.", exponent(fit), power(fit.tested), percent)
        }
    };
    let outlook = match (cause.half, cause.overtakes) {
        (Some(times), _) if times > 1.1 => {
            format!(", and by extrapolation would take half at about {}", far_size(scaling, times))
        }
        (None, Some(times)) if times > 1.1 => {
            format!(
                ", and by extrapolation would outgrow all linear cost at about {}",
                far_size(scaling, times)
            )
        }
        _ => String::new(),
    };
    let text = say!(
        "{} grows {}as {}{}. {} {}{} at {}{}. {}{}{}",
        who,
        if fit.misfit.is_none() { "roughly " } else { "" },
        how,
        writer.lines(&route),
        if route.companions.is_empty() { "It takes" } else { "With its route, it takes" },
        if route.steps[0].is_estimated { "about " } else { "" },
        phrase::percent(cause.cost.min(largest.total), largest.total, measure),
        size(largest.size),
        outlook,
        calls(row, fit, &steep.part),
        quality,
        writer.callers(&route)
    );
    let link = Link { step: Some(step(scaling)), ..Link::to("lines") };
    let mut finding =
        writer.attach(&route, Finding::new(Kind::Superlinear, text, link).about(row.function, symbols));
    finding.link.line = finding.route[0].link.line.clone();
    finding
}

/// Whether the calls grow, or the cost of each.
fn calls(row: &ScaledRow, cost: &Fit, part: &Part) -> Sentence {
    let Some(calls) = (if let Part::Calls(calls) = part { Some(*calls) } else { row.calls }) else {
        return say!("");
    };
    match [calls.exponent, cost.exponent - calls.exponent].map(|it| (rounded(it) > 0.0).then(|| power(it))) {
        [Some(calls), Some(each)] => {
            say!("Its calls grow as {}, and the cost of a call as {}. ", calls, each)
        }
        [Some(_), None] => say!("Its calls grow, and not the cost of a call. "),
        [None, _] => say!("The cost of a call grows, and not its calls. "),
    }
}

pub fn table(scaling: &Scaling) -> Table {
    let (series, rows, largest) = (&scaling.series, &scaling.rows, scaling.largest());
    let name = |row: &ScaledRow| {
        RowName::Labelled(Box::new(Label::of(Subject::Function(row.function), &series.symbols)))
    };
    let what = if series.is_heap {
        "The most that each site held"
    } else {
        "Self costs, with those of the libraries called"
    };
    let mut table = Table::new(
        "Function",
        rows.iter().map(name),
        format!("{what}. What would dominate first comes first."),
    );
    let spark = |row: &ScaledRow| {
        Costs { costs: row.costs.iter().copied().enumerate().collect(), runs: row.costs.len() }.sparkline()
    };
    table.add(
        "history",
        "By size",
        "Its cost at each size, scaled to its own maximum.",
        Cells::Sparks(rows.iter().map(spark).collect()),
    );
    let exponents = |of: fn(&ScaledRow) -> Option<Fit>| {
        let cell =
            |row| of(row).map_or((String::new(), -1), |fit| (exponent(&fit), (fit.exponent * 100.0) as i64));
        Cells::Texts(rows.iter().map(cell).collect())
    };
    table.add(
        "exponent",
        "Exponent",
        "Of its cost. 1 is linear, and 2 is quadratic. A question mark says that chance or a step may explain it.",
        exponents(|row| row.fit),
    );
    if rows.iter().any(|row| row.calls.is_some()) {
        table.add("calls", "Of calls", "The exponent of how often it is called.", exponents(|row| row.calls));
    }
    let mut costs =
        Amounts::new(rows.iter().map(|row| Some(row.cost())), series.metric.measure, Some(largest.total));
    costs.is_additive = !series.is_heap;
    table.add("self", &format!("At {}", size(largest.size)), "Its cost in the largest run.", costs);
    let outlook = |row: &ScaledRow| {
        let Some(steep) = &row.steep else { return (String::new(), 0) };
        let part = if matches!(steep.part, Part::Whole) { "" } else { "in part " };
        let when = match steep.overtakes {
            ..=1.0 => "now".to_owned(),
            FARTHEST.. => "far off".to_owned(),
            times => format!("≈ {}", far_size(scaling, times)),
        };
        (format!("{part}{}, {when}", power(steep.fit.exponent)), (1e9 / steep.overtakes.max(1e-6)) as i64)
    };
    let help = "How it grows, and from which size it would cost more than all that is linear. That is an extrapolation.";
    table.add("dominates", "Dominates", help, Cells::Texts(rows.iter().map(outlook).collect()));
    table
}

/// How one function of the user's grows with the size.
#[derive(Debug, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct TrendScaling {
    pub name: String,
    pub module: Option<String>,
    pub file: Option<String>,
    /// In the largest run, with its libraries. For a heap, the most that it held.
    pub cost: Amount,
    pub exponent: Option<f64>,
    pub calls_exponent: Option<f64>,
    /// It, or a part of it, is proven to grow faster than n log n.
    pub superlinear: bool,
    /// An extrapolation: the size from which that would cost more than all that is linear.
    pub dominates_at: Option<f64>,
}

pub fn results(scaling: &Scaling, limit: usize) -> Vec<TrendScaling> {
    let (series, hundredths) = (&scaling.series, |fit: Fit| (fit.exponent * 100.0).round() / 100.0);
    let result = |row: &ScaledRow| {
        let [module, file] = module_and_file(Subject::Function(row.function), &series.symbols);
        TrendScaling {
            name: series.symbols.name(row.function).to_owned(),
            module,
            file,
            cost: Amount::new(row.cost(), series.metric.measure),
            exponent: row.fit.map(hundredths),
            calls_exponent: row.calls.map(hundredths),
            superlinear: row.steep.is_some(),
            dominates_at: row
                .steep
                .as_ref()
                .map(|it| it.overtakes.clamp(1.0, FARTHEST) * scaling.largest().size),
        }
    };
    scaling.rows.iter().take(limit).map(result).collect()
}
