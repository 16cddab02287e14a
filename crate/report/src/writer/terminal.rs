//! A report in aligned columns.

use super::{Listed, Report};
use crate::findings::{Finding, RouteFrame};
use crate::text::printable;
use crate::{Page, PageRow, page};

/// Deeper rows are indented no further, so that the output stays linear in size.
pub(super) const DEEPEST_INDENT: u32 = 40;

pub fn paragraphs(report: &Report) -> Vec<Vec<String>> {
    let facts: Vec<_> =
        report.facts.iter().map(|(label, value)| vec![label.clone(), value.clone()]).collect();
    let title = Some(report.title.clone()).filter(|title| !title.is_empty());
    let mut paragraphs = vec![
        title.into_iter().chain(aligned(&facts, true)).collect(),
        report.findings.iter().flat_map(finding).collect(),
    ];
    paragraphs.extend(report.tables.iter().flat_map(table));
    paragraphs.push(report.verdicts.iter().map(|it| format!("{}. {}", it.outcome.word(), it.text)).collect());
    for line in paragraphs.iter_mut().flatten() {
        *line = printable(line).trim_end().to_owned();
    }
    for mut section in report.sections.iter().map(self::paragraphs) {
        section.iter_mut().flatten().skip(1).for_each(|line| line.insert_str(0, "  "));
        paragraphs.extend(section);
    }
    paragraphs
}

/// Its sentence, above the rows of its route.
fn finding(finding: &Finding) -> Vec<String> {
    let frames = finding.frames_to_show();
    let width = |at: usize| frames.iter().map(|frame| frame.cells[at].chars().count()).max().unwrap_or(0);
    let row = |frame: &RouteFrame| {
        let cells = frame.cells.iter().enumerate().filter(|&(at, _)| width(at) > 0).map(|(at, cell)| {
            if at < RouteFrame::FIGURES {
                format!("{cell:>0$}", width(at))
            } else {
                format!("{cell:<0$}", width(at))
            }
        });
        format!("    {}", cells.chain(frame.source.clone()).collect::<Vec<_>>().join("  "))
    };
    [format!("- {}", finding.text)].into_iter().chain(frames.iter().map(row)).collect()
}

/// Pads every column but the last, which may hold text of any length.
fn aligned(rows: &[Vec<String>], is_left: bool) -> Vec<String> {
    let count = rows.first().map_or(0, Vec::len);
    let widest = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().filter(|_| at + 1 < count);
    let widths: Vec<_> = (0..count).map(|at| widest(at).unwrap_or(0)).collect();
    let padded = |(cell, &width): (&String, &usize)| {
        let room = " ".repeat(width.saturating_sub(cell.chars().count()));
        if is_left { format!("{cell}{room}") } else { room + cell }
    };
    rows.iter().map(|row| row.iter().zip(&widths).map(padded).collect::<Vec<_>>().join("  ")).collect()
}

fn name(PageRow { label, branch, code, .. }: &PageRow, gutter: usize) -> String {
    let (name, place) = (&label.short, &label.short_place);
    if let Some(code) = code {
        let gap = if name.is_empty() { "" } else { "   " };
        return format!("{:>gutter$} {} {name}{gap}{place}", code.gutter, code.lanes);
    }
    let name = if place.is_empty() { name.clone() } else { format!("{name}  ({place})") };
    let Some(branch) = branch else { return name };
    let mark = branch.open.map_or(' ', |is_open| if is_open { '-' } else { '+' });
    format!("{}{mark} {name}", "  ".repeat(branch.depth.min(DEEPEST_INDENT) as usize))
}

/// The heads and each row as texts, with the name last.
pub fn grid(page: &Page) -> Vec<Vec<String>> {
    let mut lines = vec![Vec::new(); page.rows.len() + 1];
    for (at, column) in page.columns.iter().enumerate() {
        let cells = || page.rows.iter().map(|row| &row.cells[at]);
        // A column of small charts has no text.
        if cells().all(|cell| cell.text.is_empty()) {
            continue;
        }
        let texts = cells().map(|cell| [cell.text.as_str(), cell.share.as_deref().unwrap_or_default()]);
        for (line, texts) in lines.iter_mut().zip([[column.title.as_str(), "%"]].into_iter().chain(texts)) {
            line.extend(texts.map(str::to_owned).into_iter().take(1 + usize::from(column.has_share)));
        }
    }
    let gutter = page.listing.as_ref().map_or(0, |listing| listing.gutter as usize);
    let names = [page.name_title.to_owned()].into_iter().chain(page.rows.iter().map(|row| name(row, gutter)));
    lines.iter_mut().zip(names).for_each(|(line, name)| line.push(name));
    lines
}

/// Its caption, its rows and their count. The numbers come first, so that a long name leaves them in line.
fn table(&Listed { table, symbols, shown, limit }: &Listed) -> [Vec<String>; 3] {
    let page = page(table, symbols, shown, 0, limit);
    let mut lines = grid(&page);
    // Rows that are grouped by several keys read from the first key on.
    let has_words = page.columns.iter().any(|column| column.is_words);
    lines.iter_mut().for_each(|line| line.rotate_right(usize::from(has_words)));
    let count = match page.rows.len() {
        first if first < shown.len() => {
            format!("The first {first} of {}; --limit all prints them all.", page.count_text)
        }
        _ => page.count_text,
    };
    [Vec::from_iter(Some(page.caption).filter(|it| !it.is_empty())), aligned(&lines, has_words), vec![count]]
}
