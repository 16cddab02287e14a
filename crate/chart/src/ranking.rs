//! The bars of a ranking, one for each row of a table.

use std::ops::Range;
use std::rc::Rc;

use plotters::prelude::RGBColor;
use report::{Amounts, Cells, Table, text};

use crate::axis::Axis;
use crate::bar::Bar;
use crate::changes::change_color;
use crate::plot::{Plot, SeriesChart};
use crate::{Chart, Context, Drawn, LegendItem, Painter, Rect};

/// The column of this id, or else the first, if it has amounts.
pub fn amounts_of<'a>(table: &'a Table, id: &str) -> Option<(usize, &'a Amounts)> {
    let amounts = |index: usize| match &table.columns.get(index)?.cells {
        Cells::Amounts(amounts) => Some((index, amounts)),
        _ => None,
    };
    table.columns.iter().position(|column| column.id == id).and_then(amounts).or_else(|| amounts(0))
}

pub struct Ranking<'a> {
    pub table: &'a Table,
    pub amounts: &'a Amounts,
}

impl Ranking<'_> {
    /// From zero to the largest of these rows. A sum of many small ones would make slivers of the others.
    pub fn range(&self, rows: &mut dyn Iterator<Item = usize>) -> Range<f64> {
        let (mut named, mut all) = ((0, 0), (0, 0));
        for row in rows {
            let value = self.amounts.values[row].unwrap_or(0);
            all = (value.min(all.0), value.max(all.1));
            if !self.table.rows[row].subject().is_some_and(|subject| subject.is_other()) {
                named = (value.min(named.0), value.max(named.1));
            }
        }
        let (lowest, highest) = if named == (0, 0) { all } else { named };
        lowest as f64..highest as f64
    }

    /// Row `i` lies from `i` to `i + 1`, downwards. A row that is `None`, or out of range, has no bar.
    pub fn draw<'a>(
        &self,
        rows: &[Option<usize>],
        range: Range<f64>,
        rect: Rect,
        painter: &Painter<'a>,
        context: &Context,
    ) -> SeriesChart<'a> {
        let (theme, is_signed) = (context.theme, self.amounts.is_signed);
        let zero = (range.start < 0.0 || is_signed).then(|| (0.0, String::new()));
        let x = Axis { range: range.clone(), ticks: zero.into_iter().collect() };
        let y = Axis { range: rows.len() as f64..0.0, ticks: Vec::new() };
        let mut chart = Plot { rect, x, y }.chart(painter);
        let bar = |(place, &row): (usize, &Option<usize>)| {
            let (value, middle) = (self.amounts.values[row?].filter(|&it| it != 0)?, place as f64 + 0.5);
            let color = match self.table.rows[row?].subject() {
                None => theme.grey(0.35),
                Some(_) if is_signed => change_color(value, theme),
                Some(subject) => context.color(subject),
            };
            let padding = (0, rect.height() / rows.len() as i32 * 3 / 10);
            let corners = [(0.0, middle), (value as f64, middle)];
            (range.start..=range.end).contains(&corners[1].0).then_some(Bar {
                corners,
                color,
                padding,
                least: (1, 0),
            })
        };
        let _ = chart.draw_series(rows.iter().enumerate().filter_map(bar));
        let _ = chart.configure_mesh().disable_axes().bold_line_style(RGBColor::from(theme.grey(0.6))).draw();
        chart
    }

    pub fn legend(&self, rows: &mut dyn Iterator<Item = usize>, context: &Context) -> Vec<LegendItem> {
        let item = |name, delta| LegendItem::plain(name, change_color(delta, context.theme));
        if self.amounts.is_signed {
            return vec![item("less", -1), item("more", 1)];
        }
        context.legend(&mut rows.filter_map(|row| self.table.rows[row].subject()), 0.0)
    }
}

/// The bars inside a table on the page, which has the names and the figures.
pub struct RowBars {
    pub table: Rc<Table>,
    /// The table's rows as they are sorted and searched.
    pub shown: Rc<report::Arranged>,
    pub column: String,
    /// The places in `shown` to draw.
    pub window: Range<usize>,
    /// The rows after so many have no bar.
    pub count: usize,
}

impl Chart for RowBars {
    fn is_transparent(&self) -> bool {
        true
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let Some((column, amounts)) = amounts_of(&self.table, &self.column) else { return Drawn::default() };
        let ranking = Ranking { table: &self.table, amounts };
        let ranked = || self.shown.rows.iter().take(self.count).map(|&row| row as usize);
        let row_at =
            |place| self.shown.rows.get(place).filter(|_| place < self.count).map(|&row| row as usize);
        let rows: Vec<_> = self.window.clone().map(row_at).collect();
        if !rows.is_empty() {
            ranking.draw(&rows, ranking.range(&mut ranked()), painter.bounds(), painter, context);
        }
        let told = |row: usize| {
            let value = text::with_unit(amounts.values[row].unwrap_or(0), amounts.measure);
            format!("{}: {value}", self.table.rows[row].label(&context.document.symbols).short)
        };
        let first: Vec<_> = ranked().take(5).map(told).collect();
        let column = self.table.columns[column].title.to_ascii_lowercase();
        Drawn {
            description: format!(
                "{}: top {} by {}. {}.",
                self.table.topic,
                ranked().count(),
                column,
                first.join("; ")
            ),
            title: format!("{}: bars by {column}", self.table.topic),
            legend: ranking
                .legend(&mut ranked().take(LEGEND_ROWS).chain(rows.into_iter().flatten()), context),
            ..Drawn::default()
        }
    }
}

/// The legend covers these too, so that it seldom changes while the table scrolls.
const LEGEND_ROWS: usize = 200;
