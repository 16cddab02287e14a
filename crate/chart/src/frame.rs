//! The title, legend and note around an exported chart. On the page these are HTML.

use report::text::counted;

use crate::{Align, Drawn, Font, Painter, Point, Rect, Rgb, Theme};

const MARGIN: i32 = 16;
const TITLE_HEIGHT: i32 = 54;
const LINE_HEIGHT: i32 = 19;

/// A text, where its middle is below the chart, and the colour of its swatch if it is in the legend.
type Item = (String, Point, Option<Rgb>);

pub struct Frame {
    title: String,
    subject: String,
    items: Vec<Item>,
    /// Where the chart goes.
    pub chart: Rect,
    pub height: u32,
}

impl Frame {
    pub fn chart_width(width: u32) -> u32 {
        width.saturating_sub(2 * MARGIN as u32).max(1)
    }

    /// `subject` names the program or the runs. `painter` only measures text.
    pub fn new(drawn: &Drawn, subject: &str, (width, height): (u32, u32), painter: &Painter) -> Self {
        let chart = Rect::new(MARGIN, TITLE_HEIGHT, MARGIN + width as i32, TITLE_HEIGHT + height as i32);
        let mut items: Vec<Item> = Vec::new();
        let (mut x, mut y) = (chart.right, chart.bottom - LINE_HEIGHT / 4);
        for item in &drawn.legend {
            let text = painter.fit(&item.label.short, Font::NORMAL, 300.min(chart.width() - 16));
            let width = painter.width(&text, Font::NORMAL) + 16;
            if x + width > chart.right {
                (x, y) = (MARGIN, y + LINE_HEIGHT);
            }
            items.push((text, (x, y), Some(item.color)));
            x += width + 12;
        }
        let note = match drawn.cut_levels {
            0 => drawn.note.clone(),
            levels => format!("{} Left out: {}.", drawn.note, counted(levels, "more level")),
        };
        for line in painter.wrap(&note, Font::SMALL, chart.width()) {
            y += LINE_HEIGHT;
            items.push((line, (MARGIN, y), None));
        }
        let title = painter.cut(&drawn.title, Font::BOLD, chart.width());
        let subject = painter.cut(subject, Font::SMALL, chart.width());
        Self { title, subject, items, chart, height: (y + LINE_HEIGHT) as u32 }
    }

    /// Draws after the chart, and covers what that drew past its edges.
    pub fn draw(&self, painter: &Painter, theme: &Theme) {
        let (bounds, chart) = (painter.bounds(), self.chart);
        for side in [
            Rect { bottom: chart.top, ..bounds },
            Rect { top: chart.bottom, ..bounds },
            Rect { right: chart.left, ..bounds },
            Rect { left: chart.right, ..bounds },
        ] {
            painter.fill(side, theme.background);
        }
        painter.text(&self.title, (MARGIN, 20), Align::Left, Font::BOLD, theme.text);
        painter.text(&self.subject, (MARGIN, 37), Align::Left, Font::SMALL, theme.muted);
        for (text, (x, y), swatch) in &self.items {
            if let Some(color) = swatch {
                painter.fill(Rect::new(*x, y - 5, x + 10, y + 5), *color);
                painter.text(text, (x + 16, *y), Align::Left, Font::NORMAL, theme.text);
            } else {
                painter.text(text, (*x, *y), Align::Left, Font::SMALL, theme.muted);
            }
        }
    }
}
