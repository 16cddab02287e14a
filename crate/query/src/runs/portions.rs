//! The runs within one document.

use std::mem::discriminant;
use std::rc::Rc;

use model::{Document, Section, Shape, key_of};

use crate::numbers::Keyed;
use crate::{Scope, base_name};

/// A section, or some of its parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portion {
    pub section: u32,
    pub part: Option<u32>,
}

impl Portion {
    pub fn of(section: u32) -> Self {
        Self { section, part: None }
    }

    pub fn within(self, scope: &Scope) -> Scope {
        Scope { section: self.section, part: self.part, snapshot: None, ..scope.clone() }
    }
}

/// A section's dumps, or else the sections like it, each with its name.
pub fn portions(document: &Document, index: u32) -> Vec<(String, Portion)> {
    let Some(chosen) = document.sections.get(index as usize) else { return Vec::new() };
    if let Shape::CallGraph(graph) = &chosen.shape {
        // Runs that were appended to one file have no numbers, and each stands alone.
        let is_numbered = graph.parts.iter().any(|part| part.dump.is_some() || part.thread.is_some());
        let named = |part: usize| (graph.label(part), Portion { section: index, part: Some(part as u32) });
        if !is_numbered {
            return (0..graph.parts.len()).map(named).collect();
        }
        let program = |command: &'_ str| command.split(' ').next().map(str::to_owned);
        let dumps = graph.stretches(|part| (part.process, part.dump));
        let alike = dumps.filter(|(_, part)| program(&part.command) == program(&graph.parts[0].command));
        return alike.map(|(part, _)| named(part)).collect();
    }
    let portion = |&section: &u32| (document.sections[section as usize].title.clone(), Portion::of(section));
    Kinds::of(document).like(index).iter().map(portion).collect()
}

/// The last two runs of each series that one of these sections is in.
pub fn last_steps(
    document: &Document,
    sections: &mut dyn Iterator<Item = u32>,
) -> Vec<[(String, Portion); 2]> {
    let (mut steps, mut is_done) = (Vec::new(), vec![false; document.sections.len()]);
    for section in sections {
        if !is_done[section as usize] {
            let runs = portions(document, section);
            runs.iter().for_each(|(_, portion)| is_done[portion.section as usize] = true);
            steps.extend(runs.last_chunk().cloned());
        }
    }
    steps
}

pub fn series_length(document: &Document, index: u32) -> usize {
    match document.sections.get(index as usize).map(|section| &section.shape) {
        None | Some(Shape::CallGraph(_)) => portions(document, index).len(),
        _ => Kinds::of(document).like(index).len(),
    }
}

/// Sections are of one kind if they measure the same, and are runs of one program or differ only in the figures
/// of their titles.
struct Kinds {
    /// One with histograms is like no other.
    of_section: Vec<Option<usize>>,
    sections: Vec<Vec<u32>>,
}

impl Kinds {
    fn of(document: &Document) -> Rc<Self> {
        document.cache.value("kinds", &(), || {
            let (mut kinds, mut of_section) = (Keyed::new(), Vec::new());
            for (index, section) in (0..).zip(&document.sections) {
                let kind = kinds.index(likeness(section), Vec::new);
                kinds.values[kind].push(index);
                of_section.push(section.histograms.is_empty().then_some(kind));
            }
            Self { of_section, sections: kinds.values }
        })
    }

    fn like(&self, section: u32) -> &[u32] {
        self.of_section[section as usize].map_or(&[], |kind| &self.sections[kind])
    }
}

fn likeness(section: &Section) -> String {
    let metric = &section.metrics[section.default_metric];
    let name = section.command.as_deref().map(|it| base_name(it.split(' ').next().unwrap_or_default()));
    let letters: String = name.unwrap_or(&section.title).chars().filter(|c| c.is_alphabetic()).collect();
    key_of(&(letters, discriminant(&section.shape), metric.measure, &metric.name))
}
