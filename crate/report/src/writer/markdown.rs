//! A report for a pull request or a job's summary.

use super::escape::{markdown_cell, markdown_text};
use super::terminal::DEEPEST_INDENT;
use super::{Listed, Report};
use crate::Cells;
use crate::budget::Verdict;
use crate::findings::Finding;
use crate::tables::cell;

/// The verdicts come first, where a reader of the comment looks.
pub fn paragraphs(report: &Report, heading: &str) -> Vec<Vec<String>> {
    let bullet = if report.verdicts.len() > 1 { "- " } else { "" };
    let verdict = |it: &&Verdict| format!("{bullet}**{}.** {}", it.outcome.word(), markdown_text(&it.text));
    let fact =
        |(label, value): &(String, String)| format!("{}: **{}**", markdown_text(label), markdown_text(value));
    let facts: Vec<_> = report.facts.iter().map(fact).collect();
    let mut paragraphs = vec![
        Vec::from_iter(
            (!report.title.is_empty()).then(|| format!("{heading} {}", markdown_text(&report.title))),
        ),
        report.verdicts.iter().map(verdict).collect(),
        Vec::from_iter((!facts.is_empty()).then(|| facts.join(" · "))),
        report.findings.iter().flat_map(finding).collect(),
    ];
    paragraphs.extend(report.tables.iter().flat_map(table));
    paragraphs.extend(report.sections.iter().flat_map(|section| self::paragraphs(section, "####")));
    paragraphs
}

/// Its route is a list within the list.
fn finding(finding: &Finding) -> Vec<String> {
    let rows = finding.frames_to_show().iter().map(|frame| {
        let cells = frame.cells.iter().chain(&frame.source).filter(|cell| !cell.is_empty());
        format!("  - {}", cells.map(|cell| markdown_text(cell)).collect::<Vec<_>>().join(" · "))
    });
    [format!("- {}", markdown_text(&finding.text))].into_iter().chain(rows).collect()
}

/// Its rows and its caption.
fn table(listed @ &Listed { table, symbols, .. }: &Listed) -> [Vec<String>; 2] {
    let columns: Vec<_> =
        table.columns.iter().filter(|column| !matches!(column.cells, Cells::Sparks(_))).collect();
    let titles: String =
        columns.iter().map(|column| format!(" {} |", markdown_cell(&column.title))).collect();
    let mut lines = vec![
        format!("| {} |{titles}", table.name_title),
        format!("| --- |{}", " ---: |".repeat(columns.len())),
    ];
    let wholes: Vec<_> = columns.iter().map(|column| column.estimated_whole()).collect();
    for row in listed.rows().iter().map(|&row| row as usize) {
        let label = table.rows[row].label(symbols);
        let indent = "· "
            .repeat(table.branches.get(row).map_or(0, |branch| branch.depth.min(DEEPEST_INDENT) as usize));
        let gutter = table.rows[row].code().map(|line| format!("{}: ", line.gutter)).unwrap_or_default();
        let place =
            if label.short_place.is_empty() { String::new() } else { format!(" ({})", label.short_place) };
        let mut line = format!("| {indent}{gutter}{} |", markdown_cell(&(label.short + &place)));
        for (column, &whole) in columns.iter().zip(&wholes) {
            let cell = cell(column, row, whole);
            let share = cell.share.map(|share| format!(" ({share})")).unwrap_or_default();
            line += &format!(" {} |", markdown_cell(&(cell.text + &share)));
        }
        lines.push(line);
    }
    [lines, vec![markdown_text(table.caption.trim())]]
}
