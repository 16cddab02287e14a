//! The largest rows of one column of a table: rank, name, bar, value and share. Changes diverge.

use std::rc::Rc;

use model::{order, sum};
use query::Subject;
use report::text::signed;
use report::{Amounts, Cells, Label, Table, text};

use crate::changes::{change_color, legend};
use crate::{Align, Chart, Context, Drawn, Font, Hit, Painter, Point, Rect, TipLine};

const ROW_HEIGHTS: (i32, i32) = (20, 28);
const GAP: i32 = 10;
/// A canvas cannot be much taller, at three device pixels to one.
const MOST_ROWS: usize = 200;

pub struct TopChart {
    table: Rc<Table>,
    column: usize,
    /// As many as fit, if absent.
    count: Option<usize>,
    selected: Option<Subject>,
    bars: Vec<Bar>,
}

struct Bar {
    /// `None` for the sum of the rest.
    row: Option<usize>,
    label: Label,
    value: i64,
    rect: Rect,
}

impl TopChart {
    /// Falls back on the first column if `column` names none with amounts.
    pub fn new(table: Rc<Table>, column: &str, count: Option<usize>, selected: Option<Subject>) -> Self {
        let found =
            table.columns.iter().position(|it| it.id == column && matches!(it.cells, Cells::Amounts(_)));
        let count = count.map(|count| count.clamp(1, MOST_ROWS));
        Self { column: found.unwrap_or(0), table, count, selected, bars: Vec::new() }
    }

    fn amounts(&self) -> Option<&Amounts> {
        match &self.table.columns.get(self.column)?.cells {
            Cells::Amounts(amounts) => Some(amounts),
            _ => None,
        }
    }

    /// A share of the whole, or for a change its size relative to the value before.
    fn share(&self, bar: &Bar, amounts: &Amounts) -> String {
        match (self.table.column("relative").map(|column| &column.cells), bar.row) {
            (Some(Cells::Relatives(values)), Some(row)) => text::relative_text(values[row]),
            _ => text::percent(bar.value, amounts.whole.unwrap_or(0)).unwrap_or_default(),
        }
    }

    /// The rows that get a bar, and the rest.
    fn split(&self, amounts: &Amounts, count: usize) -> (Vec<usize>, usize) {
        let size = |row: usize| amounts.values[row].unwrap_or(0);
        // One pass, since a table can have a million rows.
        let mut largest: Vec<usize> = Vec::new();
        let mut filled = 0;
        for row in (0..amounts.values.len()).filter(|&row| size(row) != 0) {
            filled += 1;
            let place = largest.partition_point(|&other| order::by_magnitude(size(other), size(row)).is_le());
            if place < count {
                largest.insert(place, row);
                largest.truncate(count);
            }
        }
        let rest = filled - largest.len();
        (largest, rest)
    }

    fn choose_bars(&self, amounts: &Amounts, height: i32, context: &Context) -> Vec<Bar> {
        let fitting = (height / ROW_HEIGHTS.0 - 1).clamp(1, 20) as usize;
        let (rows, rest) = self.split(amounts, self.count.unwrap_or(fitting));
        let bar = |row: usize| Bar {
            row: Some(row),
            label: self.table.rows[row].label(&context.document.symbols),
            value: amounts.values[row].unwrap_or(0),
            rect: Rect::default(),
        };
        let mut bars: Vec<_> = rows.into_iter().map(bar).collect();
        if amounts.is_additive && rest > 0 {
            let value = sum(amounts.values.iter().flatten().copied())
                .saturating_sub(sum(bars.iter().map(|bar| bar.value)));
            let label = Label::plain(&format!(
                "{} other{}",
                text::grouped(rest as i64),
                if rest == 1 { "" } else { "s" }
            ));
            bars.push(Bar { row: None, label, value, rect: Rect::default() });
        }
        let row_height = (height / (bars.len() as i32).max(1)).clamp(ROW_HEIGHTS.0, ROW_HEIGHTS.1);
        for (bar, top) in bars.iter_mut().zip((0..).step_by(row_height as usize)) {
            bar.rect = Rect::new(0, top, 0, top + row_height);
        }
        bars
    }

    fn draw_bars(&self, bars: &[Bar], amounts: &Amounts, painter: &Painter, context: &Context) {
        let theme = context.theme;
        let value = |bar: &Bar| {
            let mark = if bar.row.is_some_and(|row| amounts.is_approximate(row)) { "≈ " } else { "" };
            let write = if amounts.is_signed { signed } else { text::readable };
            format!("{mark}{}", write(bar.value, amounts.measure))
        };
        let share = |bar: &Bar| self.share(bar, amounts);
        let name = |bar: &Bar| {
            let is_shared = bars.iter().filter(|other| other.label.short == bar.label.short).count() > 1;
            let Label { short, short_place, .. } = &bar.label;
            if is_shared && !short_place.is_empty() {
                format!("{short} · {short_place}")
            } else {
                short.clone()
            }
        };
        let widest = |text: &dyn Fn(&Bar) -> String| {
            bars.iter().map(|bar| painter.width(&text(bar), Font::NORMAL)).max().unwrap_or(0)
        };
        let rank_right = painter.width(&bars.len().to_string(), Font::SMALL) + 4;
        let share_right = painter.bounds().right - 4;
        let value_right =
            share_right - Some(widest(&share)).filter(|&width| width > 0).map_or(0, |width| width + GAP);
        let bars_right = value_right - widest(&value) - GAP;
        let name_left = rank_right + GAP;
        let name_room = widest(&name).min((bars_right - name_left) * 3 / 5);
        let bars_left = name_left + name_room + GAP;

        let lowest = bars.iter().map(|bar| bar.value).min().unwrap_or(0).min(0) as f64;
        let highest = bars.iter().map(|bar| bar.value).max().unwrap_or(0).max(0) as f64;
        let x = |value: f64| {
            bars_left
                + (f64::from((bars_right - bars_left).max(1)) * (value - lowest) / (highest - lowest)).round()
                    as i32
        };
        for (index, bar) in bars.iter().enumerate() {
            let middle = (bar.rect.top + bar.rect.bottom) / 2;
            let subject = bar.row.and_then(|row| self.table.rows[row].subject());
            if subject.is_some() && subject == self.selected {
                painter.fill(bar.rect, theme.background.mix(theme.accent, 0.14));
            }
            let ink = if bar.row.is_some() { theme.text } else { theme.muted };
            if bar.row.is_some() {
                painter.text(
                    &(index + 1).to_string(),
                    (rank_right, middle),
                    Align::Right,
                    Font::SMALL,
                    theme.muted,
                );
            }
            let fitted = painter.fit(&name(bar), Font::NORMAL, name_room);
            painter.text(&fitted, (name_left, middle), Align::Left, Font::NORMAL, ink);
            let (left, right) = (x(bar.value.min(0) as f64), x(bar.value.max(0) as f64));
            let half = bar.rect.height() * 3 / 10;
            let color = match subject {
                None => theme.grey(0.35),
                Some(_) if amounts.is_signed => change_color(bar.value, theme),
                Some(subject) => context.color(subject),
            };
            painter.fill(Rect::new(left, middle - half, right.max(left + 1), middle + half), color);
            painter.text(&value(bar), (value_right, middle), Align::Right, Font::NORMAL, ink);
            painter.text(&share(bar), (share_right, middle), Align::Right, Font::NORMAL, theme.muted);
        }
        if let (true, Some(last)) = (lowest < 0.0 || amounts.is_signed, bars.last()) {
            painter.line(&[(x(0.0), 0), (x(0.0), last.rect.bottom)], theme.grey(0.6), 1);
        }
    }
}

impl Chart for TopChart {
    fn height(&self, offered: u32) -> u32 {
        let bars = self.count.map_or(0, |count| (count + 1).min(self.table.rows.len()));
        offered.max(bars as u32 * ROW_HEIGHTS.0 as u32)
    }

    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let Some(amounts) = self.amounts() else { return Drawn::default() };
        let bounds = painter.bounds();
        let mut bars = self.choose_bars(amounts, bounds.height(), context);
        bars.iter_mut().for_each(|bar| bar.rect.right = bounds.right);
        self.draw_bars(&bars, amounts, painter, context);
        if bars.is_empty() {
            let at = (bounds.right / 2, bounds.bottom.min(120) / 2);
            painter.text(
                if amounts.is_signed {
                    "Nothing changed here."
                } else {
                    "Nothing to rank: no cost was recorded here."
                },
                at,
                Align::Center,
                Font::NORMAL,
                context.theme.muted,
            );
        }
        let ranked = bars.iter().filter(|bar| bar.row.is_some()).count();
        let title = format!(
            "{}: top {ranked} by {}",
            self.table.topic,
            self.table.columns[self.column].title.to_lowercase()
        );
        let entries = bars
            .iter()
            .take(5)
            .map(|bar| format!("{}: {}", bar.label.short, text::with_unit(bar.value, amounts.measure)));
        let drawn = Drawn {
            description: format!("{title}. {}.", entries.collect::<Vec<_>>().join("; ")),
            note: if amounts.whole.is_some() || amounts.is_signed {
                self.table.caption.clone()
            } else {
                String::new()
            },
            title,
            legend: match amounts.is_signed {
                true => legend(&[
                    ("less", change_color(-1, context.theme)),
                    ("more", change_color(1, context.theme)),
                ]),
                false => Vec::new(),
            },
            plot: bounds,
            ..Drawn::default()
        };
        self.bars = bars;
        drawn
    }

    fn hit(&self, point: Point, _: &Context) -> Option<Hit> {
        let bar = self.bars.iter().find(|bar| bar.rect.contains(point))?;
        let lines = self.table.columns.iter().enumerate().filter_map(|(index, column)| {
            let Cells::Amounts(amounts) = &column.cells else { return None };
            let value =
                bar.row.map_or((index == self.column).then_some(bar.value), |row| amounts.values[row])?;
            let mark = if bar.row.is_some_and(|row| amounts.is_approximate(row)) { "≈ " } else { "" };
            let share = text::percent(value, amounts.whole.unwrap_or(0));
            let share = share.map(|share| format!(" ({share} of the total)")).unwrap_or_default();
            Some(TipLine::new(&column.title, format!("{mark}{}{share}", text::exact(value, amounts.measure))))
        });
        Some(Hit { rect: bar.rect, label: bar.label.clone(), lines: lines.collect(), ..Hit::default() })
    }
}
