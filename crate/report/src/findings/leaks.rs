//! What Memcheck proved, by itself and of a heap's sites, and heaptrack's temporary blocks.

use model::{Document, FunctionId, Placeholder, Result, Section, Symbols, Unit, order, sum};
use query::ownership::{Owners, is_listed};
use query::route::{Route, Router};
use query::{Analysis, Scope, is_at_least, library_calls};

use super::finding::Priority;
use super::phrase::{amount, count, name, percent, size};
use super::route::{RouteWriter, Shows};
use super::sentence::{Sentence, say};
use super::shares::{NOTABLE, ranked};
use super::spending::in_calls;
use super::{Finding, Kind, Link};

const LIST_ALL: &str = "--leak-check=full --show-leak-kinds=all";
/// So many sites are looked at, and so many findings made of them.
const MOST_SITES: usize = 5;
const MOST_LEAKS: usize = 3;
const LEAST_TEMPORARY_BLOCKS: i64 = 1000;
/// A leak check's metrics. Those before `REACHABLE` are lost.
const DEFINITE: usize = 0;
const INDIRECT: usize = 1;
const REACHABLE: usize = 3;
const BY_ALLOCATION: usize = 4;
/// What a site does with each of a leak check's metrics, and the kind of the finding.
const DEEDS: [(Kind, &str, &str); 5] = [
    (Kind::Leak, "leaks", ""),
    (Kind::IndirectLeak, "loses", " indirectly, in blocks that only lost blocks point to"),
    (Kind::PossibleLeak, "possibly leaks", ""),
    (Kind::Reachable, "leaves", " still reachable at exit"),
    (Kind::IndirectLeak, "allocated", " that only lost blocks point to"),
];

const ONCE: &str = " It is allocated once and kept until the exit, which is harmless.";
const UNJOINED: &str =
    " That is the storage of a thread that was never joined, or was still running at the exit.";
/// Calls whose memory Memcheck is known to list, as possibly lost or still reachable.
const WELL_KNOWN: [(&str, &str); 2] = [
    ("pthread_create* std::thread::* std::sys::*thread* _dl_allocate_tls* GOMP_parallel*", UNJOINED),
    (
        "dlopen* setlocale tzset* localtime* getpw* getgr* getaddrinfo iconv_open OPENSSL_init_* curl_global_init \
      gtk_init* FcInit* SDL_Init",
        ONCE,
    ),
];

fn well_known(call: &str) -> &'static str {
    WELL_KNOWN.iter().find(|(calls, _)| is_listed(calls, call)).map_or("", |known| known.1)
}

fn in_metric(document: &Document, scope: &Scope, metric: usize) -> Result<Analysis> {
    let metric = Some(scope.section(document)?.metrics[metric].name.clone());
    Analysis::new(document, &Scope { metric, ..scope.clone() })
}

/// The bytes that the summary counts and no record lists.
fn unlisted_bytes(analysis: &Analysis, symbols: &Symbols) -> i64 {
    let costs = analysis.self_costs(symbols);
    sum(costs.written().filter(|it| it.0 == Placeholder::NoStack.function().index()).map(|it| *it.1))
}

/// Why there may be more lost bytes than the section has.
fn unknown_losses(section: &Section) -> Option<&str> {
    section.gaps.iter().find(|gap| gap.metric < REACHABLE).map(|gap| &*gap.reason)
}

/// The sites of the chosen metric, and then the largest of each other one.
pub fn findings(document: &Document, scope: &Scope) -> Result<Vec<Finding>> {
    let (section, symbols) = (scope.section(document)?, &document.symbols);
    let chosen = scope.formula(section)?.terms[0].1;
    let (mut findings, mut told) = (Vec::new(), Vec::new());
    let indirect = in_metric(document, scope, INDIRECT)?.self_costs(symbols);
    for metric in [chosen].into_iter().chain((0..=REACHABLE).filter(|&it| it != chosen)) {
        let (analysis, (kind, verb, rest)) = (in_metric(document, scope, metric)?, DEEDS[metric]);
        let link = || Link { metric: analysis.scope.metric.clone(), ..Link::within("top", scope) };
        let (mut sites, unlisted) = (ranked(&analysis, symbols), unlisted_bytes(&analysis, symbols));
        let of_runtime = analysis.total - unlisted - sum(sites.iter().map(|site| site.1));
        // A few lost bytes can hold megabytes, which mending the leak frees too.
        let held = |site: FunctionId| if metric == DEFINITE { indirect[site.index()] } else { 0 };
        order::sort_by(&mut sites, |a, b| b.1.saturating_add(held(b.0)).cmp(&a.1.saturating_add(held(a.0))));
        let is_new = metric != INDIRECT || chosen != DEFINITE;
        sites.retain(|site| is_new || !told.contains(&site.0));
        let (router, writer) =
            (Router::new(document, &analysis), RouteWriter::new(&analysis, symbols, Shows::Amount));
        let calls = library_calls(document, &analysis, &Owners::new(document, &scope.filter))?;
        let mut routes: Vec<Route> = Vec::new();
        for route in
            sites.iter().take(if metric == chosen { MOST_SITES } else { 1 }).map(|it| router.route(it.0))
        {
            if !routes.iter_mut().any(|told| told.absorbs_sibling(&route, symbols)) {
                routes.push(route);
            }
        }
        for route in routes.iter().take(MOST_LEAKS).map(|route| route.shortened(symbols)) {
            let (site, bytes) = (route.steps[0].function, route.steps[0].cost.after);
            let calls: Vec<_> =
                calls.iter().filter(|it| it.caller == site).map(|it| (it.callee, it.cost)).collect();
            // Lost blocks hold the indirect bytes, and did not allocate them.
            let by = if metric == INDIRECT || held(site) > 0 {
                say!("")
            } else {
                in_calls(&calls, bytes, symbols)
            };
            let (who, place, callers) = (name(site, symbols), writer.lines(&route), writer.callers(&route));
            let more = if held(site) > 0 {
                say!(" and loses {} more through them", size(held(site)))
            } else {
                say!("")
            };
            let known =
                calls.first().filter(|_| metric > INDIRECT).map(|call| well_known(symbols.name(call.0)));
            let text = say!("{} {} {}{}{}{}{}.{}", who, verb, size(bytes), rest, more, by, place, callers);
            let text = say!("{}{}", text, known.unwrap_or_default());
            told.push(site);
            findings.push(writer.attach(&route, Finding::new(kind, text, link()).about(site, symbols)));
        }
        let is_told = metric == chosen || sites.is_empty() && of_runtime + unlisted == analysis.total;
        if of_runtime > 0 && is_told {
            let loaded = analysis.self_costs(symbols)[Placeholder::LoadedLibraries.function().index()];
            let (who, why) =
                if loaded > of_runtime / 2 { ("A library's start-up", ONCE) } else { ("The runtime", "") };
            findings.push(Finding::new(
                kind,
                say!("{} {} {}{}.{}", who, verb, size(of_runtime), rest, why),
                link(),
            ));
        }
        if unlisted > 0 && is_told {
            let what = section.metrics[metric].name.replace('_', " ");
            let text =
                say!("No site is listed for {} that is {}. Record with {}.", size(unlisted), what, LIST_ALL);
            findings.push(Finding::new(Kind::Limits, text, link()));
        }
    }
    let has_losses = section.metrics[..REACHABLE].iter().any(|metric| metric.total > 0);
    let of_chosen = section.gaps.iter().find(|gap| gap.metric == chosen).map(|gap| &*gap.reason);
    if let Some(reason) = of_chosen.or(unknown_losses(section)) {
        let limits = Finding {
            priority: Priority::Needed,
            ..Finding::new(Kind::Limits, say!("{}", reason), Link::default())
        };
        findings.insert(if has_losses { findings.len() } else { 0 }, limits);
    } else if !has_losses {
        let hidden = if section.suppressed > 0 {
            say!(", but suppressions hide {}", size(section.suppressed))
        } else {
            say!("")
        };
        findings.insert(
            0,
            Finding::new(Kind::None, say!("Memcheck found nothing lost{}.", hidden), Link::default()),
        );
    }
    if let Some(first) = findings.first_mut().filter(|_| section.other_errors > 0) {
        let what = if section.other_errors == 1 { "error" } else { "errors" };
        let errors = count(section.other_errors as i64);
        let sentence = say!(
            "{} Memcheck's output has {} {} other than leaks.",
            Sentence(first.parts.clone()),
            errors,
            what
        );
        (first.text, first.parts) = (sentence.text(), sentence.0);
    }
    Ok(findings)
}

pub enum Verdict {
    Leaks(i64),
    Reachable,
    /// What is known short of either, as a sentence.
    Remark(Sentence),
}

/// Memcheck's word on a site that has grown to so many bytes. Its run may have been a shorter one.
pub fn verdict(
    document: &Document,
    scope: &Scope,
    section: u32,
    (site, grown): (FunctionId, i64),
) -> Result<Verdict> {
    let (scope, symbols) = (Scope { section, ..scope.clone() }, &document.symbols);
    let section = scope.section(document)?;
    let (mut own, mut unlisted) = ([0; 5], [0; 5]);
    for metric in 0..section.metrics.len() {
        let analysis = in_metric(document, &scope, metric)?;
        let sites = ranked(&analysis, symbols);
        // The two tools may not name the same module or file for a function.
        own[metric] = sum(sites.iter().filter(|it| symbols.name(it.0) == symbols.name(site)).map(|it| it.1));
        unlisted[metric] = unlisted_bytes(&analysis, symbols);
    }
    // A heap's site is what allocated the blocks, whatever holds them.
    (own[INDIRECT], unlisted[INDIRECT]) = match section.metrics.get(BY_ALLOCATION) {
        Some(_) => (own[BY_ALLOCATION], unlisted[BY_ALLOCATION]),
        None => (0, section.metrics[INDIRECT].total),
    };
    let [lost, possibly, reachable] = [own[0].saturating_add(own[1]), own[2], own[3]];
    let explains =
        |bytes: i64| bytes > 0 && is_at_least(bytes, 1, grown) && bytes >= lost.max(possibly).max(reachable);
    Ok(if explains(lost) {
        Verdict::Leaks(lost)
    } else if explains(reachable) {
        Verdict::Reachable
    } else if explains(possibly) {
        Verdict::Remark(say!("Memcheck finds {} possibly lost.", size(possibly)))
    } else if is_at_least(sum(unlisted[..REACHABLE].iter().copied()), 1, grown) {
        Verdict::Remark(say!("Memcheck does not list it; record with {}.", LIST_ALL))
    } else if let Some(reason) = unknown_losses(section) {
        Verdict::Remark(say!("Memcheck's output does not tell whether it is lost. {}", reason))
    } else {
        let how_much = if lost > 0 { say!("only {}", size(lost)) } else { say!("none") };
        let rest = if is_at_least(unlisted[REACHABLE], 1, grown) {
            ", so it is freed or still reachable at exit"
        } else {
            ""
        };
        Verdict::Remark(say!("Memcheck finds {} of it lost{}.", how_much, rest))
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
        let route = Router::new(document, &analysis).route(site).shortened(symbols);
        let (who, writer) = (name(site, symbols), RouteWriter::new(&analysis, symbols, Shows::Amount));
        let text = say!("{} allocates {} that are freed at once, {} of all allocations", who, blocks, share);
        let text = say!("{}{}.{}", text, writer.lines(&route), writer.callers(&route));
        let link = Link { metric: analysis.scope.metric.clone(), ..Link::within("top", scope) };
        writer.attach(&route, Finding::new(Kind::Temporary, text, link).about(site, symbols))
    }))
}
