//! A route as rows, for the page, the terminal and programs.

use model::Unit;
use query::route::{Role, Route, Step};
use serde::Serialize;

use super::phrase::count;
use super::route::{RouteWriter, Shows};
use super::{Finding, Link};
use crate::FunctionKey;
use crate::api::Amount;
use crate::text::words::clipped;
use crate::text::{self, words};

/// One frame of a finding's route.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct RouteFrame {
    /// As the profiler printed it.
    pub function: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// In the costlier run, if two are compared.
    pub cost: Amount,
    /// Of that run's total, from 0 to 1.
    pub share: Option<f64>,
    /// After less before.
    pub delta: Option<Amount>,
    /// How many calls the line makes.
    pub calls: Option<Amount>,
    pub estimated: bool,
    /// The line's text. Only the command has it.
    pub source: Option<String>,
    /// For people: its amount, share, calls, place and name.
    pub cells: [String; 5],
    /// It has no `line` if that is numbered as in the run before.
    pub link: Link,
}

impl RouteFrame {
    /// So many of the cells are figures.
    pub const FIGURES: usize = 3;
}

impl RouteWriter<'_> {
    /// Gives a finding its rows, whose links are the finding's at another place.
    pub fn attach(&self, route: &Route, finding: Finding) -> Finding {
        let companions = route.companions.iter().filter(|step| !step.lines.is_empty());
        let steps = route.steps[..1].iter().chain(companions).chain(&route.steps[1..]);
        Finding { route: steps.map(|step| self.frame(step, route.side, &finding.link)).collect(), ..finding }
    }

    fn frame(&self, step: &Step, side: usize, link: &Link) -> RouteFrame {
        let (symbols, is_change) = (self.symbols, self.shows == Shows::Change);
        let (cost, whole, calls) = (step.cost.of(side), self.wholes.of(side), step.calls.map(|it| it.1));
        let at = step.lines.first().map(|at| (symbols.text(at.file).to_owned(), at.line));
        let has_share = whole > 0 && (0..=whole.saturating_add(whole / 1000)).contains(&cost);
        let mark = if step.is_estimated { "≈ " } else { "" };
        let amount = if self.shows == Shows::Nothing { String::new() } else { self.figure(step).text() };
        let counted = |calls: i64| text::add_noun(text::rounded(calls, Unit::Calls.into()), Unit::Calls);
        let name = match (step.inlined_at, step.is_shared) {
            (Some(_), _) => {
                format!("inlined into {}", clipped(&text::host_name(symbols.name(step.function))))
            }
            (_, true) => format!("{} and others", words::name(step.function, symbols)),
            _ => words::name(step.function, symbols),
        };
        let lead = match step.role {
            Role::Cost | Role::Caller => "",
            Role::Branch => "partly ",
            Role::Companion => "also ",
        };
        let cells = [
            amount.replace("about ", mark),
            if has_share {
                format!("{mark}{}", text::rounded_percent(cost.min(whole), whole))
            } else {
                String::new()
            },
            calls.map_or_else(String::new, |calls| match is_change && calls.delta() != 0 {
                true => format!("{} → {}", count(calls.before).text(), counted(calls.after)),
                false => counted(calls.after),
            }),
            self.place(step).map_or_else(String::new, |place| {
                format!("{}{}", if Self::is_guess(step) { "≈ " } else { "" }, place.text())
            }),
            format!("{lead}{name}"),
        ];
        RouteFrame {
            function: symbols.name(step.function).to_owned(),
            file: at.clone().map(|at| at.0),
            line: at.as_ref().map(|at| at.1),
            cost: Amount::new(cost, self.measure),
            share: has_share.then(|| (cost as f64 / whole as f64).min(1.0)),
            delta: is_change.then(|| Amount::new(step.cost.delta(), self.measure)),
            calls: calls.map(|calls| calls.of(side).into()),
            estimated: step.is_estimated || Self::is_guess(step),
            source: None,
            cells,
            link: Link {
                view: Some(if at.is_some() { "lines" } else { "callers" }),
                selected: Some(FunctionKey::of(step.function, symbols)),
                line: at.filter(|_| side == 1),
                sort: None,
                ranking: None,
                ..link.clone()
            },
        }
    }
}
