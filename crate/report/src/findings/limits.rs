//! What a heap recording cannot tell, and how to record one that can.

use model::{Document, Placeholder, Snapshots};
use query::history::{ENOUGH_DETAILED, Histories, Shaped, Unseen, unseen_memory};
use query::{is_at_least, is_nameless};

use super::phrase::{name, share, size};
use super::sentence::{Sentence, say};
use super::{Finding, Kind, Link};

/// The percentage of the heap that must lack a site, or a shape.
const NOTABLE: u8 = 20;

pub fn findings(
    document: &Document,
    heap: &Snapshots,
    histories: &Histories,
    told: &[Shaped],
) -> Vec<Finding> {
    let (snapshots, fullest, mut findings) = (&heap.snapshots, heap.fullest(), Vec::new());
    let mut add = |index: usize, fact: Sentence, option: &str| {
        let text = if heap.is_converted { fact } else { say!("{} Record with {}.", fact, option) };
        findings.push(Finding::new(
            Kind::Limits,
            text,
            Link { snapshot: Some(index as u32), ..Link::to("heap") },
        ));
    };
    match unseen_memory(document, heap) {
        Some(Unseen::PythonArenas) => {
            add(
                fullest,
                say!("Python by default keeps small objects in arenas, which are missing here."),
                "PYTHONMALLOC=malloc",
            );
        }
        Some(Unseen::Mapped) => {
            add(fullest, say!("Memory that the program maps itself is missing here."), "--pages-as-heap=yes")
        }
        Some(Unseen::PerhapsMapped) => {
            let fact = say!(
                "The heap is small for this run. If the program maps memory of its own, Massif did not count it."
            );
            add(fullest, fact, "--pages-as-heap=yes")
        }
        None => {}
    }
    let most = snapshots[heap.largest()].heap;
    if most == 0 {
        return findings;
    }
    let detailed = snapshots.iter().filter(|snapshot| snapshot.is_detailed()).count();
    let unnamed = |index: &usize| histories.unattributed[*index] as i64;
    let blindest =
        (0..=histories.end).max_by_key(unnamed).filter(|index| is_at_least(unnamed(index), NOTABLE, most));
    let is_undecided = |&site: &usize| {
        let is_large =
            is_at_least(histories.at_end(Some(site)).least, NOTABLE, histories.totals[histories.end] as i64);
        let is_told = histories.shape(site).is_some() || told.iter().any(|it| it.site == Some(site));
        is_large
            && !is_told
            && !histories.sites[site].function.is_placeholder()
            && !is_nameless(document.symbols.name(histories.sites[site].function))
            && detailed < snapshots.len() / 2
    };
    let sparse = match (detailed, blindest, (0..histories.sites.len()).find(is_undecided)) {
        _ if heap.is_excerpt() && detailed > 0 => None,
        (0, ..) => Some((fullest, say!("No snapshot is detailed, so no function can be named."))),
        (1, ..) => Some((fullest, say!("Only one snapshot is detailed, too few to tell which site grows."))),
        (..ENOUGH_DETAILED, ..) => Some((
            fullest,
            say!("Only {} snapshots are detailed, too few to be sure which site grows.", detailed),
        )),
        (_, Some(index), _) => {
            let [unnamed, total] = [unnamed(&index), snapshots[index].heap].map(size);
            Some((
                index,
                say!(
                    "No site is known for {} of the {} at snapshot {}.",
                    unnamed,
                    total,
                    snapshots[index].number
                ),
            ))
        }
        (_, _, Some(site)) => {
            let site = name(histories.sites[site].function, &document.symbols);
            Some((fullest, say!("The snapshots do not tell whether {} keeps growing or levels off.", site)))
        }
        _ => None,
    };
    sparse.into_iter().for_each(|(index, fact)| add(index, fact, "--detailed-freq=1"));
    let hidden = histories.find(Placeholder::BelowThreshold.function()).map(|site| &histories.sites[site]);
    let (hidden, total) = (hidden.map_or(0, |site| site.bytes_at(fullest)), snapshots[fullest].heap);
    if hidden > 0 && is_at_least(hidden, NOTABLE, total) {
        let fact = say!(
            "Stacks below the profiler's threshold hide {}{}.",
            size(hidden),
            share(hidden, total, "the heap")
        );
        add(fullest, fact, "a lower --threshold, such as 0.1");
    }
    if heap.is_excerpt() && snapshots.len() > 1 {
        let [first, last] = [0, snapshots.len() - 1].map(|index| snapshots[index].number);
        let text =
            say!("These are only snapshots {} to {}, which say nothing of the rest of the run.", first, last);
        findings.push(Finding::new(Kind::Limits, text, Link::default()));
    }
    findings
}
