//! Where the cells of a line's map lie. Only offsets that are used get a column.

use std::ops::Range;

use report::LineMap;

use crate::Rect;

/// The line's bytes, the ribbons that lead from them, and the names of the columns.
pub const HEAD_HEIGHT: i32 = 58;
pub const TALL_ROW: i32 = 50;
pub const LOW_ROW: i32 = 22;
/// Joining offsets would make false sharing look true, so cells drop their figures before columns are joined.
const NARROWEST_COLUMN: i32 = 12;
const WIDEST_COLUMN: i32 = 230;

#[derive(Default)]
pub struct Layout {
    /// Where the cells show; the rows scroll within it.
    pub plot: Rect,
    /// Each column's first and last used offset.
    pub columns: Vec<(u32, u32)>,
    /// How many bytes a column may join.
    pub step: u32,
    pub row_height: i32,
    column_width: i32,
    scroll: i32,
}

/// One row's accesses in one column.
pub struct Cell {
    pub rect: Rect,
    pub row: usize,
    /// Into the map's uses.
    pub uses: Range<usize>,
}

impl Layout {
    pub fn new(map: &LineMap, plot: Rect, scroll: u32) -> Self {
        let used = map.uses.iter().fold(0_u128, |used, found| used | 1 << found.offset);
        let offsets: Vec<u32> = (0..map.size).filter(|offset| used >> offset & 1 != 0).collect();
        let columns = |step: u32| -> Vec<_> {
            offsets.chunk_by(|a, b| a / step == b / step).map(|run| (run[0], run[run.len() - 1])).collect()
        };
        let fits = |&step: &u32| columns(step).len() as i32 * NARROWEST_COLUMN <= plot.width();
        let step = [1, 2, 4, 8, 16, 32].into_iter().find(fits).unwrap_or(64);
        let (columns, rows) = (columns(step), map.rows.len() as i32);
        let column_width = (plot.width() / columns.len().max(1) as i32).clamp(1, WIDEST_COLUMN);
        let row_height = (plot.height() / rows.max(1)).clamp(LOW_ROW, TALL_ROW);
        let scroll = (scroll as i32).clamp(0, (rows * row_height - plot.height()).max(0));
        Self { plot, columns, step, row_height, column_width, scroll }
    }

    /// With a pixel's gap to its neighbours.
    pub fn rect(&self, row: usize, column: usize) -> Rect {
        let left = self.plot.left + column as i32 * self.column_width;
        let top = self.plot.top + row as i32 * self.row_height - self.scroll;
        Rect::new(left + 1, top + 1, left + self.column_width - 1, top + self.row_height - 1)
    }

    pub fn visible_rows(&self, map: &LineMap) -> Range<usize> {
        let row_at = |y: i32| ((y + self.scroll).max(0) / self.row_height.max(1)) as usize;
        row_at(0)..map.rows.len().min(row_at(self.plot.height()) + 1)
    }

    /// Those of these rows that hold any access.
    pub fn cells(&self, map: &LineMap, rows: Range<usize>) -> Vec<Cell> {
        let [mut start, end] =
            [rows.start, rows.end].map(|row| map.uses.partition_point(|it| (it.row as usize) < row));
        let place = |row: u32, offset| (row as usize, self.columns.partition_point(|it| it.1 < offset));
        let runs =
            map.uses[start..end.max(start)].chunk_by(|a, b| place(a.row, a.offset) == place(b.row, b.offset));
        let cells = runs.map(|run| {
            let (row, column) = place(run[0].row, run[0].offset);
            start += run.len();
            Cell { rect: self.rect(row, column), row, uses: start - run.len()..start }
        });
        cells.collect()
    }
}
