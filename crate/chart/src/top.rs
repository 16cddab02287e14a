//! The largest rows of one column of a table: rank, name, bar, value and share. Changes diverge.

use std::rc::Rc;

use model::sum;
use plotters::prelude::{EmptyElement, Text};
use query::Subject;
use report::text::signed;
use report::{Amounts, Arranged, Cells, Label, Table, text};

use crate::painter::aligned_style;
use crate::ranking::Ranking;
use crate::{Align, Chart, Context, Drawn, EmptyChart, Font, Hit, Painter, Point, Rect, TipLine};

const ROW_HEIGHTS: (i32, i32) = (20, 28);
const GAP: i32 = 10;
/// A canvas cannot be much taller, at three device pixels to one.
const MOST_ROWS: usize = 200;
const MOST_FITTED_ROWS: usize = 20;

pub struct TopChart {
    table: Rc<Table>,
    /// The table's rows as they are sorted and searched.
    shown: Rc<Arranged>,
    /// The bars are those of this column, or of the first if it has no amounts.
    column: String,
    /// As many as fit, if absent.
    count: Option<usize>,
    selected: Option<Subject>,
    entries: Vec<Entry>,
}

struct Entry {
    /// `None` for the sum of the rest.
    row: Option<usize>,
    label: Label,
    value: i64,
    rect: Rect,
}

impl TopChart {
    pub fn new(
        table: Rc<Table>,
        shown: Rc<Arranged>,
        column: String,
        count: Option<usize>,
        selected: Option<Subject>,
    ) -> Self {
        let count = count.map(|count| count.clamp(1, MOST_ROWS));
        Self { column, table, shown, count, selected, entries: Vec::new() }
    }

    /// A share of the whole, or for a change its size relative to the value before.
    fn share(&self, entry: &Entry, amounts: &Amounts) -> String {
        match (self.table.column("relative").map(|column| &column.cells), entry.row) {
            (Some(Cells::Relatives(values)), Some(row)) => text::relative_text(values[row]),
            _ => text::percent(entry.value, amounts.whole.unwrap_or(0)).unwrap_or_default(),
        }
    }

    /// The rows that have something to draw, in order.
    fn filled(&self) -> impl Iterator<Item = (usize, i64)> {
        let ranking = Ranking::new(&self.table, &self.column);
        let value = move |&row: &u32| Some((row as usize, ranking.as_ref()?.amounts.values[row as usize]?));
        self.shown.rows.iter().filter_map(value).filter(|it| it.1 != 0)
    }

    fn choose_entries(&self, amounts: &Amounts, bounds: Rect, context: &Context) -> Vec<Entry> {
        let fitting = (bounds.height() / ROW_HEIGHTS.0 - 1).clamp(1, MOST_FITTED_ROWS as i32) as usize;
        let entry = |(row, value): (usize, i64)| Entry {
            row: Some(row),
            label: self.table.rows[row].label(&context.document.symbols),
            value,
            rect: Rect::default(),
        };
        let mut entries: Vec<_> = self.filled().take(self.count.unwrap_or(fitting)).map(entry).collect();
        let rest = self.filled().count() - entries.len();
        if amounts.is_additive && rest > 0 {
            let value = sum(self.filled().skip(entries.len()).map(|it| it.1));
            let label = Label::plain(&text::counted(rest, "other"));
            entries.push(Entry { row: None, label, value, rect: Rect::default() });
        }
        let row_height =
            (bounds.height() / (entries.len() as i32).max(1)).clamp(ROW_HEIGHTS.0, ROW_HEIGHTS.1);
        for (entry, top) in entries.iter_mut().zip((0..).step_by(row_height as usize)) {
            entry.rect = Rect { top, bottom: top + row_height, ..bounds };
        }
        entries
    }

    fn draw_bars(&self, entries: &[Entry], ranking: &Ranking, painter: &Painter, context: &Context) {
        let (theme, amounts, Some(last)) = (context.theme, ranking.amounts, entries.last()) else { return };
        let value = |entry: &Entry| {
            let mark = text::mark(entry.row.is_some_and(|row| amounts.is_approximate(row)));
            let write = if amounts.is_signed { signed } else { text::readable };
            format!("{mark}{}", write(entry.value, amounts.measure))
        };
        let share = |entry: &Entry| self.share(entry, amounts);
        let name = |entry: &Entry| {
            let is_shared = entries.iter().filter(|other| other.label.short == entry.label.short).count() > 1;
            let Label { short, short_place, .. } = &entry.label;
            if is_shared && !short_place.is_empty() {
                format!("{short} · {short_place}")
            } else {
                short.clone()
            }
        };
        let widest = |text: &dyn Fn(&Entry) -> String| {
            entries.iter().map(|entry| painter.width(&text(entry), Font::NORMAL)).max().unwrap_or(0)
        };
        let rank_right = painter.width(&entries.len().to_string(), Font::SMALL) + 4;
        let share_right = painter.bounds().right - 4;
        let value_right =
            share_right - Some(widest(&share)).filter(|&width| width > 0).map_or(0, |width| width + GAP);
        let bars_right = value_right - widest(&value) - GAP;
        let name_left = rank_right + GAP;
        let name_room = widest(&name).min((bars_right - name_left) * 3 / 5);
        let bars_left = name_left + name_room + GAP;

        let subject = |entry: &Entry| entry.row.and_then(|row| self.table.rows[row].subject());
        for entry in entries.iter().filter(|entry| self.selected.is_some() && subject(entry) == self.selected)
        {
            painter.fill(entry.rect, theme.background.mix(theme.accent, 0.14));
        }
        let rect = Rect::new(bars_left, 0, bars_right.max(bars_left + 1), last.rect.bottom);
        let rows: Vec<_> = entries.iter().map(|entry| entry.row).collect();
        let range = ranking.range(rows.iter().flatten().copied());
        let lowest = range.start;
        let mut chart = ranking.draw(&rows, range, rect, painter, context);
        let middles = || entries.iter().enumerate().map(|(index, entry)| (index as f64 + 0.5, entry));
        let _ = chart.draw_series(middles().map(|(middle, entry)| {
            let cell = |text: String, x: i32, align, font, color| {
                Text::new(text, (x - bars_left, 0), aligned_style(align, font, color))
            };
            let ink = if entry.row.is_some() { theme.text } else { theme.muted };
            let rank = entry.row.map(|_| (middle as usize + 1).to_string()).unwrap_or_default();
            let name = painter.fit(&name(entry), Font::NORMAL, name_room);
            EmptyElement::at((lowest, middle))
                + cell(rank, rank_right, Align::Right, Font::SMALL, theme.muted)
                + cell(name, name_left, Align::Left, Font::NORMAL, ink)
                + cell(value(entry), value_right, Align::Right, Font::NORMAL, ink)
                + cell(share(entry), share_right, Align::Right, Font::NORMAL, theme.muted)
        }));
    }
}

impl Chart for TopChart {
    fn height(&self, offered: u32) -> u32 {
        let entries = self.count.map_or(0, |count| (count + 1).min(self.table.rows.len()));
        offered.max(entries as u32 * ROW_HEIGHTS.0 as u32)
    }

    fn whole_height(&self, _: u32, offered: u32, _: &Context) -> u32 {
        let entries = self.filled().count().min(self.count.unwrap_or(MOST_FITTED_ROWS) + 1) + 1;
        self.height(offered).min(entries as u32 * ROW_HEIGHTS.1 as u32)
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let Some(ranking) = Ranking::new(&self.table, &self.column) else { return Drawn::default() };
        let (bounds, amounts) = (painter.bounds(), ranking.amounts);
        let entries = self.choose_entries(amounts, bounds, context);
        self.draw_bars(&entries, &ranking, painter, context);
        if entries.is_empty() {
            let (unchanged, no_cost) =
                ("Nothing changed here.", "Nothing to rank: no cost was recorded here.");
            EmptyChart(if amounts.is_signed { unchanged } else { no_cost }.to_owned()).draw(painter, context);
        }
        let ranked = entries.iter().filter(|entry| entry.row.is_some()).count();
        let report::Arrangement { sort, ascending, search } = &self.shown.arrangement;
        let column =
            self.table.column(sort).map_or("name".to_owned(), |column| column.title.to_ascii_lowercase());
        let matching = if search.is_empty() {
            String::new()
        } else {
            format!(" that match \"{}\"", text::printable(search))
        };
        let title = format!(
            "{}: {} {ranked}{matching} by {column}",
            self.table.topic,
            if *ascending { "first" } else { "top" }
        );
        let told = |it: &Entry| format!("{}: {}", it.label.short, text::with_unit(it.value, amounts.measure));
        let first: Vec<_> = entries.iter().take(5).map(told).collect();
        let has_note = amounts.whole.is_some() || amounts.is_signed;
        let drawn = Drawn {
            description: format!("{title}. {}.", first.join("; ")),
            note: if has_note { self.table.caption.clone() } else { String::new() },
            title,
            legend: ranking.legend(&mut entries.iter().filter_map(|entry| entry.row), context),
            plot: bounds,
            ..Drawn::default()
        };
        self.entries = entries;
        drawn
    }

    fn hit(&self, point: Point, _: &Context) -> Option<Hit> {
        let entry = self.entries.iter().find(|entry| entry.rect.contains(point))?;
        let ranked = Ranking::new(&self.table, &self.column)?.column;
        let lines = self.table.columns.iter().filter_map(|column| {
            let Cells::Amounts(amounts) = &column.cells else { return None };
            let value = entry
                .row
                .map_or((column.id == ranked.id).then_some(entry.value), |row| amounts.values[row])?;
            let mark = text::mark(entry.row.is_some_and(|row| amounts.is_approximate(row)));
            let share = text::of_whole(value, amounts.whole.unwrap_or(0), amounts.basis);
            Some(TipLine::new(&column.title, format!("{mark}{}{share}", text::exact(value, amounts.measure))))
        });
        Some(Hit::new(entry.rect, entry.label.clone(), lines.collect(), ""))
    }
}
