//! The runs within one document.

use std::mem::discriminant;

use model::{Document, Section, Shape};

use crate::{Scope, base_name};

/// A section, or some of its parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub section: u32,
    pub part: Option<u32>,
}

impl Place {
    pub fn within(self, scope: &Scope) -> Scope {
        Scope { section: self.section, part: self.part, snapshot: None, ..scope.clone() }
    }
}

/// A section's dumps, or else the sections like it, each with its name.
pub fn series(document: &Document, index: u32) -> Vec<(String, Place)> {
    let Some(chosen) = document.sections.get(index as usize) else { return Vec::new() };
    if let Shape::CallGraph(graph) = &chosen.shape {
        // Runs that were appended to one file have no numbers, and each stands alone.
        let is_numbered = graph.parts.iter().any(|part| part.dump.is_some() || part.thread.is_some());
        let place = |part: usize| Place { section: index, part: Some(part as u32) };
        if !is_numbered {
            return graph
                .parts
                .iter()
                .enumerate()
                .map(|(at, part)| (part.label.clone(), place(at)))
                .collect();
        }
        let program = |command: &'_ str| command.split(' ').next().map(str::to_owned);
        let dumps = graph.stretches(|part| (part.process, part.dump));
        let alike = dumps.filter(|(_, part)| program(&part.command) == program(&graph.parts[0].command));
        return alike.map(|(part, _)| (graph.label(part), place(part))).collect();
    }
    let alike = (0..).zip(&document.sections).filter(|(_, other)| are_alike(chosen, other));
    alike.map(|(section, it)| (it.title.clone(), Place { section, part: None })).collect()
}

/// They measure the same, and are runs of one program or differ only in the figures of their titles.
fn are_alike(a: &Section, b: &Section) -> bool {
    let [ours, theirs] = [a, b].map(|section| {
        let metric = &section.metrics[section.default_metric];
        let name = section.command.as_deref().map(|it| base_name(it.split(' ').next().unwrap_or_default()));
        let letters: String = name.unwrap_or(&section.title).chars().filter(|c| c.is_alphabetic()).collect();
        (discriminant(&section.shape), &metric.name, metric.measure, letters)
    });
    ours == theirs && a.histograms.is_empty()
}
