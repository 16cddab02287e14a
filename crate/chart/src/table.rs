//! The first rows of a table, as the picture of a view that has no chart.

use report::Page;
use report::writer::grid;

use crate::{Align, Chart, Context, Drawn, Font, Painter};

const ROW_HEIGHT: i32 = 22;
const GAP: i32 = 14;

pub struct TableChart(pub Page);

impl Chart for TableChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let (page, bounds, theme) = (&self.0, painter.bounds(), context.theme);
        let mut lines = grid(page);
        lines.truncate((bounds.height() / ROW_HEIGHT).max(1) as usize);
        let widest =
            |at: usize| lines.iter().map(|line| painter.width(&line[at], Font::NORMAL)).max().unwrap_or(0);
        let mut widths: Vec<_> = (0..lines[0].len() - 1).map(|at| widest(at) + GAP).collect();
        // The last columns make room for the names.
        while widths.len() > 1 && widths.iter().sum::<i32>() > bounds.width() * 2 / 3 {
            widths.pop();
        }
        let name_room = bounds.width() - widths.iter().sum::<i32>();
        for (index, line) in (0..).zip(&lines) {
            let (y, ink) =
                (index * ROW_HEIGHT + ROW_HEIGHT / 2, if index == 0 { theme.muted } else { theme.text });
            // SVG would drop the spaces that indent a tree or a line of code.
            let name = line[line.len() - 1].replace(' ', "\u{a0}");
            painter.text(
                &painter.cut(&name, Font::NORMAL, name_room),
                (0, y),
                Align::Left,
                Font::NORMAL,
                ink,
            );
            let mut right = name_room;
            for (text, width) in line.iter().zip(&widths) {
                right += width;
                painter.text(text, (right, y), Align::Right, Font::NORMAL, ink);
            }
        }
        let note = match lines.len() - 1 {
            shown if shown < page.count as usize => format!("The first {shown} of {}.", page.count_text),
            _ => format!("{}.", page.count_text),
        };
        Drawn { title: page.title.clone(), description: page.title.clone(), note, ..Drawn::default() }
    }
}
