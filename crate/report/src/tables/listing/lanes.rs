//! Draws jumps as arrows beside a listing, in characters, so that a terminal can show them too.

use model::order;

/// The longest jumps get no arrow if more than this many overlap.
const MOST_LANES: usize = 10;
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const UP: u8 = 4;
const DOWN: u8 = 8;
/// By the sum of the sides that each touches.
const PIECES: [char; 16] = [' ', '╴', '╶', '─', '╵', '╯', '╰', '┴', '╷', '╮', '╭', '┬', '│', '┤', '├', '┼'];

/// Each arrow is the row that it leaves and the row that it points at. Gives a text for each row.
pub fn lanes(mut arrows: Vec<(usize, usize)>, rows: usize) -> Vec<String> {
    order::sort_by(&mut arrows, |a, b| a.0.abs_diff(a.1).cmp(&b.0.abs_diff(b.1)));
    // Lane 0 lies next to the code. Arrows to one row share a lane, which remembers that row.
    let mut grid = vec![[(0, 0); MOST_LANES]; rows];
    let (mut tips, mut width) = (vec![' '; rows], 0);
    for (from, to) in arrows {
        let span = from.min(to)..=from.max(to);
        let is_free = |&lane: &usize| {
            grid[span.clone()].iter().all(|row| row[lane].0 & (UP | DOWN) == 0 || row[lane].1 == to)
        };
        let Some(lane) = (0..MOST_LANES).find(is_free) else { continue };
        for row in span.clone() {
            let sides = UP * u8::from(row > *span.start()) + DOWN * u8::from(row < *span.end());
            grid[row][lane] = (grid[row][lane].0 | sides, to);
        }
        for row in [from, to] {
            grid[row][lane].0 |= RIGHT;
            grid[row][..lane].iter_mut().for_each(|cell| cell.0 |= LEFT | RIGHT);
        }
        tips[from] = if tips[from] == ' ' { '─' } else { tips[from] };
        (tips[to], width) = ('►', width.max(lane + 1));
    }
    let text = |(row, tip): (&[(u8, usize); MOST_LANES], char)| {
        row[..width]
            .iter()
            .rev()
            .map(|cell| PIECES[usize::from(cell.0)])
            .chain((width > 0).then_some(tip))
            .collect()
    };
    grid.iter().zip(tips).map(text).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_loop_encloses_the_jumps_inside_it() {
        assert_eq!(super::lanes(vec![(4, 0), (1, 3), (2, 3)], 6), ["╭─►", "│╭─", "│├─", "│╰►", "╰──", "   "]);
    }
}
