//! One cache line as a map of offsets by threads. False sharing shows as a diagonal, true sharing as a column.

mod layout;
mod words;

use model::Count;
use query::Subject;
use report::{Label, LineMap};

use self::layout::{Cell, HEAD_HEIGHT, LOW_ROW, Layout, TALL_ROW};
use self::words::{ACCESSES, ALL, Summary, TRANSFERS, counted, offsets};
use crate::{Align, Chart, Context, Drawn, Font, Hit, LegendItem, Painter, Palette, Point, Rect, Rgb, Theme};

const MARGIN: i32 = 4;
const TEXT_HEIGHT: i32 = 14;

pub struct LineMapChart {
    map: LineMap,
    scroll: u32,
    layout: Layout,
}

fn color(writes: bool, theme: &Theme) -> Rgb {
    Palette::nth(usize::from(writes), theme)
}

impl LineMapChart {
    pub fn new(map: LineMap, scroll: u32) -> Self {
        Self { map, scroll, layout: Layout::default() }
    }

    fn draw_rows(&self, painter: &Painter, context: &Context) {
        let (map, layout, theme) = (&self.map, &self.layout, context.theme);
        for row in layout.visible_rows(map) {
            let first = layout.rect(row, 0);
            let name = fit_name(&map.rows[row], layout.plot.left - 3 * MARGIN, painter);
            let at = (layout.plot.left - 2 * MARGIN, first.middle().1);
            painter.text(&name, at, Align::Right, Font::NORMAL, theme.text);
            (0..layout.columns.len())
                .for_each(|column| painter.fill(layout.rect(row, column), theme.grey(0.06)));
        }
        // Of all cells, so that scrolling changes no shade.
        let transfers = |cell: &Cell| {
            map.uses[cell.uses.clone()].iter().map(|it| it.tally.counts.transfers() as f32).sum()
        };
        let most = layout.cells(map, 0..map.rows.len()).iter().map(transfers).fold(1.0, f32::max);
        for cell in layout.cells(map, layout.visible_rows(map)) {
            let summary = Summary::of(&map.uses[cell.uses.clone()]);
            let (color, rect) = (color(summary.writes, theme), cell.rect);
            painter.fill(rect, theme.background.mix(color, 0.14 + 0.36 * transfers(&cell) / most));
            painter.fill(Rect { right: rect.left + 3, ..rect }, color);
            self.draw_words(rect, &summary, painter, context);
        }
    }

    /// As much as fits, in the longest form that does. A figure is never cut.
    fn draw_words(&self, rect: Rect, summary: &Summary, painter: &Painter, context: &Context) {
        let (room, tally) = (rect.width() - 2 * MARGIN - 1, &summary.tally);
        let first_fitting =
            |forms: &[String]| forms.iter().find(|it| painter.width(it, Font::SMALL) <= room).cloned();
        let figures =
            |counts: &[Count]| first_fitting(&[counted(tally, counts, false), counted(tally, counts, true)]);
        let leading =
            || ALL.into_iter().rev().find(|&it| tally.counts[it] != 0).and_then(|it| figures(&[it]));
        let code = if self.map.has_threads { summary.code(context) } else { String::new() };
        let name = Some(painter.fit(&code, Font::SMALL, room))
            .filter(|name| name == &code || name.chars().count() > 5);
        let all = || figures(&ALL).or_else(leading);
        let lines = match rect.height() / TEXT_HEIGHT {
            3.. if figures(&ACCESSES).is_some() => vec![name, figures(&ACCESSES), figures(&TRANSFERS)],
            3.. => vec![figures(&[Count::Loads]), figures(&[Count::Stores]), figures(&TRANSFERS)],
            2 if figures(&ALL).is_some() => vec![name, all()],
            2 => vec![figures(&ACCESSES), figures(&TRANSFERS)],
            _ => {
                let named =
                    [false, true].map(|is_brief| format!("{code}  {}", counted(tally, &ALL, is_brief)));
                vec![first_fitting(&named).or_else(all)]
            }
        };
        let lines: Vec<_> = lines.into_iter().flatten().filter(|line| !line.is_empty()).collect();
        let top = (rect.top + rect.bottom - (lines.len() as i32 - 1) * TEXT_HEIGHT) / 2;
        for (index, line) in (0..).zip(&lines) {
            let at = (rect.left + MARGIN + 3, top + index * TEXT_HEIGHT);
            painter.text(line.trim_start(), at, Align::Left, Font::SMALL, context.theme.text);
        }
    }

    /// The line to scale, with a ribbon from each used byte to its column.
    fn draw_head(&self, painter: &Painter, theme: &Theme) {
        let (map, layout, plot) = (&self.map, &self.layout, self.layout.plot);
        painter.fill(Rect { bottom: plot.top, ..painter.bounds() }, theme.background);
        let right = layout.rect(0, layout.columns.len().max(2) - 1).right.min(plot.right);
        let x = |offset: u32| plot.left + 1 + (right - plot.left) * offset as i32 / map.size as i32;
        let (top, bottom, names) = (MARGIN, MARGIN + 12, plot.top - 9);
        let note = |text: &str, y| {
            painter.text(text, (plot.left - 2 * MARGIN, y), Align::Right, Font::SMALL, theme.muted)
        };
        note(&format!("{} bytes", map.size), top + 6);
        note("Offset", names);
        for word in (0..map.size).step_by(8) {
            painter.fill(Rect::new(x(word), top, x(word + 8) - 1, bottom), theme.grid());
        }
        let mut free_from = plot.left - MARGIN;
        for (column, &(first, last)) in layout.columns.iter().enumerate() {
            let cell = layout.rect(0, column);
            let ribbon =
                [(x(first), bottom), (x(last + 1), bottom), (cell.right, names - 9), (cell.left, names - 9)];
            painter.polygon(&ribbon, theme.grey(0.18));
            let forms =
                [offsets((first, last)), format!("{first:#x}{}", if first == last { "" } else { "+" })];
            let name =
                forms.iter().find(|it| painter.width(it, Font::SMALL) <= cell.width()).unwrap_or(&forms[1]);
            let width = painter.width(name, Font::SMALL);
            let left = cell.left.max((cell.left + cell.right - width) / 2);
            if left >= free_from && left + width <= plot.right {
                painter.text(name, (left, names), Align::Left, Font::SMALL, theme.text);
                free_from = left + width + MARGIN;
            }
        }
        let mut writes = vec![None; map.size as usize];
        map.uses.iter().for_each(|it| *writes[it.offset as usize].get_or_insert(false) |= it.writes);
        for (offset, writes) in (0..).zip(writes).filter_map(|(offset, writes)| Some((offset, writes?))) {
            let right = (x(offset + 1) - 1).max(x(offset) + 2);
            painter.fill(Rect::new(x(offset), top, right, bottom), color(writes, theme));
        }
    }

    fn note(&self) -> String {
        let (map, mut note) = (&self.map, String::new());
        if !map.has_threads {
            note += "The file names no threads, so each row is a function. ";
        }
        let has_peers = map.uses.iter().any(|it| it.tally.counts[Count::Peer] != 0);
        let peers = if has_peers { ", P: peer snoops" } else { "" };
        note += &format!("L: loads, S: stores, H: HITM{peers}.");
        if self.layout.step > 1 {
            note += &format!(" A column joins the offsets within {} bytes.", self.layout.step);
        }
        if map.physical != 0 {
            note += &format!(" Physical address {:#x}.", map.physical);
        }
        match counted(&map.rest, &ALL, false) {
            rest if rest.is_empty() => note,
            rest => format!("{note} At no known offset: {rest}."),
        }
    }

    fn description(&self, title: &str, context: &Context) -> String {
        const MOST_CELLS: usize = 12;
        let cells = self.layout.cells(&self.map, 0..self.map.rows.len().min(MOST_CELLS));
        let told = cells.iter().take(MOST_CELLS).map(|cell| {
            let summary = Summary::of(&self.map.uses[cell.uses.clone()]);
            let counts = counted(&summary.tally, &ALL, false);
            format!(" {}: {counts} by {}.", self.cell_title(cell), summary.code(context))
        });
        format!("{title}.{}", told.collect::<String>())
    }

    fn cell_title(&self, cell: &Cell) -> String {
        let uses = &self.map.uses[cell.uses.clone()];
        format!("{} at {}", self.map.rows[cell.row], offsets((uses[0].offset, uses[uses.len() - 1].offset)))
    }
}

/// Threads often differ only in their number, so the name is shortened before that.
fn fit_name(name: &str, room: i32, painter: &Painter) -> String {
    let Some(split) = name.rfind(" [").filter(|_| painter.width(name, Font::NORMAL) > room) else {
        return painter.fit(name, Font::NORMAL, room);
    };
    let number = painter.fit(&name[split..], Font::NORMAL, room);
    painter.fit(&name[..split], Font::NORMAL, room - painter.width(&number, Font::NORMAL)) + &number
}

impl Chart for LineMapChart {
    fn whole_height(&self, _: u32, _: u32, _: &Context) -> u32 {
        let rows = self.map.rows.len() as i32;
        (HEAD_HEIGHT + rows * if rows > 16 { LOW_ROW } else { TALL_ROW }) as u32
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        const MOST_MEASURED: usize = 200;
        let (bounds, map, theme) = (painter.bounds(), &self.map, context.theme);
        let names = map.rows.iter().take(MOST_MEASURED).map(|name| painter.width(name, Font::NORMAL));
        let left = names.max().unwrap_or(0).min(bounds.right / 4).max(52) + 3 * MARGIN;
        self.layout = Layout::new(map, Rect { left, top: HEAD_HEIGHT, ..bounds }, self.scroll);
        self.draw_rows(painter, context);
        self.draw_head(painter, theme);

        let title = format!("Line {}: {}", map.name, map.verdict);
        let height = HEAD_HEIGHT + map.rows.len() as i32 * self.layout.row_height;
        let legend = [("Writes", true), ("Only reads", false)];
        let item = |(text, writes)| LegendItem::plain(text, color(writes, theme));
        Drawn {
            description: self.description(&title, context),
            title,
            note: format!("The stronger the shade, the more contended. {}", self.note()),
            legend: legend.map(item).into(),
            plot: self.layout.plot,
            content_height: (height > bounds.bottom).then_some(height as u32),
            ..Drawn::default()
        }
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        let (map, layout) = (&self.map, &self.layout);
        let row = layout.visible_rows(map).find(|&row| point.1 < layout.rect(row, 0).bottom)?;
        let cell = layout.cells(map, row..row + 1).into_iter().find(|cell| cell.rect.contains(point));
        let cell = cell.filter(|_| layout.plot.contains(point))?;
        let summary = Summary::of(&map.uses[cell.uses.clone()]);
        let function = context.label(Subject::Frame(summary.sites.first()?.0)).function;
        let rect = Rect { top: cell.rect.top.max(layout.plot.top), ..cell.rect };
        let label = Label { function, ..Label::plain(&self.cell_title(&cell)) };
        Some(Hit::new(rect, label, summary.tip(map, context), ""))
    }
}
