//! One row of a DHAT ranking: how often each byte of its blocks was accessed, and its stack.

mod grid;
mod shades;

use std::ops::Range;

use model::{Document, Measure, Result, Unit};
use query::blocks::Accesses;
use query::{Scope, Subject};
use report::block_detail::{Detail, detail, why_missing};
use report::{Label, text};

use self::grid::Grid;
use self::shades::Shades;
use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Point, Rect, Rgb, TipLine};

const MARGIN: i32 = 8;
const LINE_HEIGHT: i32 = 18;
/// Room for the reason why there are no counts, which takes several lines on a phone.
const REASON_LINES: i32 = 3;
/// Keeps the canvas to a size that browsers allow.
const MOST_FRAMES: usize = 200;

pub struct AccessChart {
    detail: Detail,
    grid: Grid,
    stack_area: Rect,
}

impl AccessChart {
    /// `row` is an index into the rows of [`report::tables::blocks::table`] for the same scope and ranking.
    pub fn new(document: &Document, scope: &Scope, ranking: &str, row: usize) -> Result<Self> {
        let detail = detail(document, scope, ranking, row)?;
        let grid = Grid::new(counts(&detail));
        Ok(Self { detail, grid, stack_area: Rect::default() })
    }

    fn shown_frames(&self) -> usize {
        self.detail.frames.len().min(MOST_FRAMES)
    }

    /// Gives its lower edge.
    fn draw_grid(&mut self, painter: &Painter, context: &Context) -> i32 {
        let (counts, theme) = (counts(&self.detail), context.theme);
        let row_length = self.grid.row_length;
        let name = |line: &Range<usize>| {
            if line.len() > row_length { span(line) } else { text::grouped(line.start as i64) }
        };
        let widths = self.grid.lines.iter().map(|line| painter.width(&name(line), Font::SMALL));
        let left = 2 * MARGIN + widths.chain([painter.width("Offset", Font::SMALL)]).max().unwrap_or(0);
        self.grid.place((left, LINE_HEIGHT + 2), painter.bounds().right - left - MARGIN);

        let (grid, shades) = (&self.grid, Shades::new(counts, theme));
        let note = |words: &str, at, align| painter.text(words, at, align, Font::SMALL, theme.muted);
        note("Offset", (left - MARGIN, LINE_HEIGHT / 2), Align::Right);
        for column in (0..row_length.min(counts.len())).step_by(row_length / 4) {
            note(&format!("+{column}"), (grid.x(column), LINE_HEIGHT / 2), Align::Left);
        }
        for (index, line) in grid.lines.iter().enumerate() {
            note(&name(line), (left - MARGIN, grid.cells(index, &(0..1)).middle().1), Align::Right);
            for (columns, count) in grid.runs(index, counts) {
                let (cells, color) = (grid.cells(index, &columns), shades.color(count));
                painter.fill(cells, color);
                // Notches, so that bytes can be counted without cutting through the figure.
                for column in columns.skip(1).filter(|_| grid.x(1) - grid.x(0) >= 6) {
                    let x = grid.x(column);
                    painter.fill(Rect::new(x - 1, cells.bottom - 3, x, cells.bottom), theme.background);
                }
                let figure = count.map_or("∞".to_owned(), text::grouped);
                if cells.width() > 8 && painter.width(&figure, Font::SMALL) + 2 <= cells.width() {
                    let ink = Rgb::hex(if color.is_dark() { 0xffffff } else { 0x000000 });
                    painter.text(&figure, cells.middle(), Align::Center, Font::SMALL, ink);
                }
            }
        }
        grid.area.bottom
    }

    fn draw_stack(&mut self, top: i32, painter: &Painter, context: &Context) {
        let (right, theme) = (painter.bounds().right - MARGIN, context.theme);
        let heading = match (self.detail.frames.len(), self.detail.stacks) {
            (0, _) => return,
            (length, _) if length > MOST_FRAMES => {
                format!("Stack: the innermost {MOST_FRAMES} of {length} frames")
            }
            (_, 1) => "Stack, innermost first".to_owned(),
            (_, stacks) => format!("Site of {} small stacks", text::grouped(stacks as i64)),
        };
        painter.text(&heading, (MARGIN, top + LINE_HEIGHT / 2), Align::Left, Font::BOLD, theme.text);
        let top = top + LINE_HEIGHT;
        self.stack_area = Rect::new(0, top, right + MARGIN, top + self.shown_frames() as i32 * LINE_HEIGHT);
        for (index, &frame) in self.detail.frames.iter().take(MOST_FRAMES).enumerate() {
            let label = context.label(Subject::Frame(frame));
            let y = top + index as i32 * LINE_HEIGHT + LINE_HEIGHT / 2;
            let place = painter.fit(&label.short_place, Font::SMALL, right / 2);
            let room = right - 2 * MARGIN - painter.width(&place, Font::SMALL);
            let name = painter.fit(&label.short, Font::NORMAL, room);
            painter.text(&name, (MARGIN, y), Align::Left, Font::NORMAL, theme.text);
            let left = 2 * MARGIN + painter.width(&name, Font::NORMAL);
            painter.text(&place, (left, y), Align::Left, Font::SMALL, theme.muted);
        }
    }

    /// How to read the counts, or why there are none.
    fn explanation(&self) -> String {
        let (counts, has_wrapped) = match &self.detail.accesses {
            Accesses::Counted { counts, has_wrapped } => (counts, *has_wrapped),
            Accesses::Missing(reason) => return why_missing(*reason).to_owned(),
        };
        let blocks = text::with_unit(self.detail.blocks, Unit::Blocks.into());
        let unused = counts.iter().filter(|&&count| count == Some(0)).count();
        let [unused, size] = [unused, counts.len()].map(|bytes| text::grouped(bytes as i64));
        let remark = match unused.as_str() {
            _ if has_wrapped => {
                "Some counts are too low, since DHAT's sums start again at 65,536.".to_owned()
            }
            "0" => "Every byte was accessed.".to_owned(),
            _ => format!("Never accessed: {unused} of {size} bytes."),
        };
        format!("Reads and writes of each byte, summed over {blocks} and shaded on a log scale. {remark}")
    }

    fn hit_byte(&self, point: Point) -> Option<Hit> {
        let (line, column) = self.grid.at(point)?;
        let (columns, count) =
            self.grid.runs(line, counts(&self.detail)).find(|(run, _)| run.contains(&column))?;
        let offsets = &self.grid.lines[line];
        let title = match offsets.len() / self.grid.row_length {
            2.. if columns.len() == self.grid.row_length => format!("Bytes {}", span(offsets)),
            rows @ 2.. => format!("Bytes +{} of {rows} equal rows, {}", span(&columns), span(offsets)),
            _ => {
                let plural = if columns.len() == 1 { "" } else { "s" };
                let bytes = offsets.start + columns.start..offsets.start + columns.end;
                format!("Byte{plural} {}", span(&bytes))
            }
        };
        let mut lines =
            vec![TipLine::new("Accesses of each", count.map_or("65,535 or more".to_owned(), text::grouped))];
        if let (Some(count @ 1..), blocks @ 2..) = (count, self.detail.blocks) {
            let average = text::average(count as f64 / blocks as f64, Measure::default());
            lines.push(TipLine::new("Per block", average));
        }
        let has_wrapped = matches!(self.detail.accesses, Accesses::Counted { has_wrapped: true, .. });
        let hint = if has_wrapped { "May be too low by a multiple of 65,536" } else { "" };
        Some(Hit::new(self.grid.cells(line, &columns), Label::plain(&title), lines, hint))
    }
}

impl Chart for AccessChart {
    fn height(&self, offered: u32) -> u32 {
        let above = match self.grid.height() {
            0 => REASON_LINES * LINE_HEIGHT,
            grid => LINE_HEIGHT + grid,
        };
        offered.max((above + (self.shown_frames() as i32 + 1) * LINE_HEIGHT + 3 * MARGIN) as u32)
    }

    fn whole_height(&self, _: u32, _: u32, _: &Context) -> u32 {
        self.height(0)
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (explanation, summary) = (self.explanation(), self.detail.summary.clone());
        let (bottom, note) = if self.grid.lines.is_empty() {
            (draw_paragraph(&explanation, painter, context), summary.clone())
        } else {
            (self.draw_grid(painter, context), format!("{summary}. {explanation}"))
        };
        self.draw_stack(bottom + MARGIN, painter, context);
        let site = self.detail.frames.first().map(|&site| context.label(Subject::Frame(site)).short);
        let title = site.unwrap_or_else(|| "Other stacks".to_owned());
        Drawn {
            description: format!("{title}. {summary}. {explanation}"),
            title,
            note,
            legend: Shades::new(counts(&self.detail), context.theme).legend(),
            plot: self.grid.area,
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        let area = self.stack_area;
        if !area.contains(point) {
            return self.hit_byte(point);
        }
        let index = (point.1 - area.top) / LINE_HEIGHT;
        let top = area.top + index * LINE_HEIGHT;
        let label = context.label(Subject::Frame(*self.detail.frames.get(index as usize)?));
        Some(Hit::new(Rect { top, bottom: top + LINE_HEIGHT, ..area }, label, Vec::new(), ""))
    }
}

fn counts(detail: &Detail) -> &[Option<i64>] {
    match &detail.accesses {
        Accesses::Counted { counts, .. } => counts,
        Accesses::Missing(_) => &[],
    }
}

/// `8–15`
fn span(offsets: &Range<usize>) -> String {
    let [first, last] = [offsets.start, offsets.end - 1].map(|offset| text::grouped(offset as i64));
    if first == last { first } else { format!("{first}–{last}") }
}

/// Gives its lower edge.
fn draw_paragraph(words: &str, painter: &Painter, context: &Context) -> i32 {
    let lines = painter.wrap(words, Font::NORMAL, painter.bounds().right - 2 * MARGIN);
    for (index, line) in (0..).zip(&lines) {
        let at = (MARGIN, index * LINE_HEIGHT + 12);
        painter.text(line, at, Align::Left, Font::NORMAL, context.theme.muted);
    }
    lines.len() as i32 * LINE_HEIGHT + 3
}
