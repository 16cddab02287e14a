//! A block's bytes in rows, as a hex dump has them.

use std::ops::Range;

use crate::{Point, Rect};

const NARROWEST_ROW: usize = 32;
/// Larger blocks get longer rows.
const MOST_ROWS: usize = 64;
const ROW_HEIGHT: i32 = 20;
const WIDEST_BYTE: i32 = 24;

#[derive(Default)]
pub struct Grid {
    pub row_length: usize,
    /// The offsets that each line stands for. Equal rows that follow each other share a line.
    pub lines: Vec<Range<usize>>,
    pub area: Rect,
}

impl Grid {
    pub fn new(counts: &[Option<i64>]) -> Self {
        let row_length = counts.len().div_ceil(MOST_ROWS).next_power_of_two().max(NARROWEST_ROW);
        let mut lines = Vec::<Range<usize>>::new();
        for (index, row) in counts.chunks(row_length).enumerate() {
            let start = index * row_length;
            match lines.last_mut() {
                Some(line) if counts[start - row_length..start] == *row => line.end += row_length,
                _ => lines.push(start..start + row.len()),
            }
        }
        Self { row_length, lines, area: Rect::default() }
    }

    pub fn height(&self) -> i32 {
        self.lines.len() as i32 * ROW_HEIGHT
    }

    pub fn place(&mut self, (left, top): Point, room: i32) {
        let width = room.clamp(1, NARROWEST_ROW as i32 * WIDEST_BYTE);
        // Whole pixels for each byte, where there are enough.
        let width =
            if width >= 4 * self.row_length as i32 { width - width % self.row_length as i32 } else { width };
        self.area = Rect::new(left, top, left + width, top + self.height());
    }

    pub fn x(&self, column: usize) -> i32 {
        self.area.left + self.area.width() * column as i32 / self.row_length as i32
    }

    pub fn cells(&self, line: usize, columns: &Range<usize>) -> Rect {
        let (left, top) = (self.x(columns.start), self.area.top + line as i32 * ROW_HEIGHT);
        Rect::new(left, top, (self.x(columns.end) - 1).max(left + 1), top + ROW_HEIGHT - 2)
    }

    /// The columns of a line's runs of equal counts, each with the count.
    pub fn runs<'a>(
        &self,
        line: usize,
        counts: &'a [Option<i64>],
    ) -> impl Iterator<Item = (Range<usize>, Option<i64>)> + use<'a> {
        let offsets = &self.lines[line];
        let row = &counts[offsets.start..offsets.end.min(offsets.start + self.row_length)];
        let mut end = 0;
        row.chunk_by(|a, b| a == b).map(move |run| {
            end += run.len();
            (end - run.len()..end, run[0])
        })
    }

    /// The line and column.
    pub fn at(&self, (x, y): Point) -> Option<(usize, usize)> {
        self.area.contains((x, y)).then(|| {
            let column = (x - self.area.left) as usize * self.row_length / self.area.width() as usize;
            (((y - self.area.top) / ROW_HEIGHT) as usize, column)
        })
    }
}
