//! What Memcheck proved, by itself and of a heap's sites, and heaptrack's temporary blocks.

use model::{Document, FunctionId, Result, Unit, sum};
use query::{Analysis, Scope, costly_lines, is_at_least};

use super::phrase::{amount, name, percent, size};
use super::shares::{NOTABLE, ranked};
use super::spending::from_lines;
use super::{Finding, Link};

const MOST_LEAKS: usize = 3;
const LEAST_TEMPORARY_BLOCKS: i64 = 1000;
/// What a site does with each of a leak check's metrics, and the kind of the finding.
const DEEDS: [(&str, &str, &str); 4] = [
    ("leak", "leaks", ""),
    ("indirect-leak", "allocated", " that only lost blocks point to"),
    ("possible-leak", "possibly leaks", ""),
    ("reachable", "leaves", " still reachable at exit"),
];

fn in_metric(document: &Document, scope: &Scope, metric: usize) -> Result<Analysis> {
    let metric = Some(scope.section(document)?.metrics[metric].name.clone());
    Analysis::new(document, &Scope { metric, ..scope.clone() })
}

/// The sites of the chosen metric, and then the largest of each other one.
pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    let (section, symbols) = (scope.section(document)?, &document.symbols);
    let chosen = scope.formula(section)?.terms[0].1;
    let mut findings = Vec::new();
    for metric in [chosen].into_iter().chain((0..section.metrics.len()).filter(|&it| it != chosen)) {
        let (analysis, (kind, verb, rest)) = (in_metric(document, scope, metric)?, DEEDS[metric]);
        let link = || Link { metric: analysis.scope.metric.clone(), ..Link::within("top", scope) };
        let sites = ranked(&analysis, symbols);
        let unlisted = analysis.total - sum(sites.iter().map(|site| site.1));
        for &(site, bytes) in sites.iter().take(if metric == chosen { MOST_LEAKS } else { 1 }) {
            let place = costly_lines(document, &analysis, &[site])
                .first()
                .map(|lines| from_lines(lines, bytes, symbols))
                .unwrap_or_default();
            let text = format!("{} {verb} {}{rest}{place}.", name(site, symbols), size(bytes));
            findings.push(Finding::new(kind, text, link()).about(site, symbols));
        }
        if unlisted > 0 && (metric == chosen || sites.is_empty()) {
            let option = if metric % 2 == 0 { "--leak-check=full" } else { "--show-leak-kinds=all" };
            let what = section.metrics[metric].title.to_ascii_lowercase();
            let text =
                format!("No site is listed for {} that is {what}. Record with {option}.", size(unlisted));
            findings.push(Finding::new("limits", text, link()));
        }
    }
    if section.metrics[..3].iter().all(|metric| metric.total == 0) {
        findings.insert(0, Finding::new("none", "Memcheck found nothing lost.".to_owned(), Link::default()));
    }
    Ok(findings)
}

pub enum Verdict {
    Leaks(i64),
    Reachable,
    /// What is known short of either, as a sentence.
    Remark(String),
}

/// Memcheck's word on a site that has grown to so many bytes. Its run may have been a shorter one.
pub fn verdict(
    document: &Document,
    scope: &Scope,
    section: u32,
    (site, grown): (FunctionId, i64),
) -> Result<Verdict> {
    let (scope, symbols) = (Scope { section, ..scope.clone() }, &document.symbols);
    let (mut own, mut unlisted) = ([0; 4], [0; 4]);
    for metric in 0..scope.section(document)?.metrics.len() {
        let analysis = in_metric(document, &scope, metric)?;
        let sites = ranked(&analysis, symbols);
        // The two tools may not name the same module or file for a function.
        own[metric] = sum(sites.iter().filter(|it| symbols.name(it.0) == symbols.name(site)).map(|it| it.1));
        unlisted[metric] = analysis.total - sum(sites.iter().map(|it| it.1));
    }
    let [lost, possibly, reachable] = [own[0].saturating_add(own[1]), own[2], own[3]];
    let explains =
        |bytes: i64| bytes > 0 && is_at_least(bytes, 1, grown) && bytes >= lost.max(possibly).max(reachable);
    Ok(if explains(lost) {
        Verdict::Leaks(lost)
    } else if explains(reachable) {
        Verdict::Reachable
    } else if explains(possibly) {
        Verdict::Remark(format!("Memcheck finds {} possibly lost.", size(possibly)))
    } else if is_at_least(sum(unlisted[..3].iter().copied()), 1, grown) {
        Verdict::Remark(
            "Memcheck does not list it; record with --leak-check=full --show-leak-kinds=all.".to_owned(),
        )
    } else {
        let how_much = if lost > 0 { format!("only {}", size(lost)) } else { "none".to_owned() };
        let rest = if is_at_least(unlisted[3], 1, grown) {
            ", so it is freed or still reachable at exit"
        } else {
            ""
        };
        Verdict::Remark(format!("Memcheck finds {how_much} of it lost{rest}."))
    })
}

/// The site that frees the most blocks before anything else is allocated or freed.
pub fn temporary(document: &Document, scope: &Scope) -> Result<Option<Finding>> {
    let (metrics, symbols) = (&scope.section(document)?.metrics, &document.symbols);
    let find = |name| metrics.iter().position(|metric| metric.name == name);
    let Some((metric, all)) = find("temporary_blocks").zip(find("total_blocks")) else { return Ok(None) };
    let (analysis, all) = (in_metric(document, scope, metric)?, metrics[all].total);
    let is_notable =
        |site: &&(FunctionId, i64)| site.1 >= LEAST_TEMPORARY_BLOCKS && is_at_least(site.1, NOTABLE, all);
    Ok(ranked(&analysis, symbols).first().filter(is_notable).map(|&(site, count)| {
        let (blocks, share) = (amount(count, Unit::Blocks.into()), percent(count, all, Unit::Blocks.into()));
        let text = format!(
            "{} allocates {blocks} that are freed at once, {share} of all allocations.",
            name(site, symbols)
        );
        let link = Link { metric: analysis.scope.metric.clone(), ..Link::within("top", scope) };
        Finding::new("temporary", text, link).about(site, symbols)
    }))
}
