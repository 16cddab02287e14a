//! The bars of a ranking, one for each row of a table.

use std::ops::Range;
use std::rc::Rc;

use report::{Amounts, Cells, Column, Table, text};

use crate::axis::{Axis, extent};
use crate::bar::Bar;
use crate::changes::change_color;
use crate::plot::{Plot, SeriesChart};
use crate::{Chart, Context, Drawn, LegendItem, Painter, Rect};

pub struct Ranking<'a> {
    table: &'a Table,
    pub column: &'a Column,
    pub amounts: &'a Amounts,
}

impl<'t> Ranking<'t> {
    /// By the column of this id, or else the first, if it has amounts.
    pub fn new(table: &'t Table, id: &str) -> Option<Self> {
        let by = |column: &'t Column| match &column.cells {
            Cells::Amounts(amounts) => Some(Self { table, column, amounts }),
            _ => None,
        };
        table.column(id).and_then(by).or_else(|| by(table.columns.first()?))
    }

    /// From zero to the largest of these rows. A sum of many small ones would make slivers of the others.
    pub fn range(&self, rows: impl Iterator<Item = usize> + Clone) -> Range<f64> {
        let value = |row: usize| self.amounts.values[row].unwrap_or(0);
        let is_named = |&row: &usize| !self.table.rows[row].subject().is_some_and(|it| it.is_other());
        let named = extent(rows.clone().filter(is_named).map(value));
        if named.is_empty() { extent(rows.map(value)) } else { named }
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
        let _ = chart.configure_mesh().disable_axes().bold_line_style(theme.grey(0.6)).draw();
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
        let Some(ranking) = Ranking::new(&self.table, &self.column) else { return Drawn::default() };
        let ranked = || self.shown.rows.iter().take(self.count).map(|&row| row as usize);
        let row_at =
            |place| self.shown.rows.get(place).filter(|_| place < self.count).map(|&row| row as usize);
        let rows: Vec<_> = self.window.clone().map(row_at).collect();
        if !rows.is_empty() {
            ranking.draw(&rows, ranking.range(ranked()), painter.bounds(), painter, context);
        }
        let told = |row: usize| {
            let value = text::with_unit(ranking.amounts.values[row].unwrap_or(0), ranking.amounts.measure);
            format!("{}: {value}", self.table.rows[row].label(&context.document.symbols).short)
        };
        let first: Vec<_> = ranked().take(5).map(told).collect();
        let (topic, column) = (&self.table.topic, ranking.column.title.to_ascii_lowercase());
        Drawn {
            description: format!("{topic}: top {} by {column}. {}.", ranked().count(), first.join("; ")),
            title: format!("{topic}: bars by {column}"),
            legend: ranking
                .legend(&mut ranked().take(LEGEND_ROWS).chain(rows.into_iter().flatten()), context),
            ..Drawn::default()
        }
    }
}

/// The legend covers these too, so that it seldom changes while the table scrolls.
const LEGEND_ROWS: usize = 200;
