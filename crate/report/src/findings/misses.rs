//! The lines that miss the cache and mispredict branches most, whichever metric is shown.

use model::{Document, Result};
use query::is_nameless;
use query::{Scope, is_at_least, worst_line};

use super::phrase::{count, name, share};
use super::sentence::say;
use super::{Finding, Kind, Link};
use crate::text::base_name;
use crate::text::words::clipped;

const LEAST_EVENTS: i64 = 1000;
/// Percent of the event's total.
const LEAST_SHARE: u8 = 5;

/// Its name in the profile, and in a sentence.
type Event = (&'static str, &'static str);

/// A kind of finding, its verb, and the events that it looks at.
const KINDS: [(Kind, &str, [Event; 2]); 2] = [
    (Kind::CacheMisses, "misses the cache", [("D1mr", "L1 read misses"), ("D1mw", "L1 write misses")]),
    (
        Kind::Mispredictions,
        "is mispredicted",
        [("Bcm", "conditional branches"), ("Bim", "indirect branches")],
    ),
];

pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    let (symbols, metrics) = (&document.symbols, &scope.section(document)?.metrics);
    let mut findings = Vec::new();
    for (kind, verb, events) in KINDS {
        let mut found = None;
        let mut least = LEAST_EVENTS;
        for (event, noun) in events {
            // A pass over the lines is slow, and no line has more than the total.
            if metrics.iter().any(|metric| metric.name == event && metric.total >= least)
                && let Some(worst) = worst_line(document, scope, event)?
                && worst.count >= least
                && (worst.frame.line > 0 || !is_nameless(symbols.name(worst.frame.function)))
                && is_at_least(worst.count, LEAST_SHARE, worst.total)
            {
                least = worst.count.saturating_add(1);
                found = Some((event, noun, worst));
            }
        }
        let Some((event, noun, worst)) = found else { continue };
        let (file, function) = (symbols.text(worst.frame.file), name(worst.frame.function, symbols));
        let line = (worst.frame.line > 0).then(|| (file.to_owned(), worst.frame.line));
        let place = match line {
            Some(_) => say!("{}:{} in {}", clipped(base_name(file)), worst.frame.line, function),
            None => say!("{}, which has no line numbers,", function),
        };
        let about = if worst.is_estimated { "about " } else { "" };
        let share = share(worst.count, worst.total, &format!("all {event}"));
        let text = say!("{} {} most: {}{} {}{}.", place, verb, about, count(worst.count), noun, share);
        let link = Link { metric: Some(event.to_owned()), line, ..Link::within("lines", scope) };
        findings.push(Finding::new(kind, text, link).about(worst.frame.function, symbols));
    }
    Ok(findings)
}
