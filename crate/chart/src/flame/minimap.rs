use super::layout::Box;
use crate::{Context, Painter, Rect};

/// The outline of the whole graph, with the part in view marked.
pub fn draw(whole: &[Box], span: (f64, f64), area: Rect, painter: &Painter, context: &Context) {
    let theme = context.theme;
    let mut depths = vec![0; area.width().max(0) as usize];
    // A box comes after those above it.
    for found in whole {
        depths[found.left as usize..found.right as usize].fill(found.depth as i32 + 1);
    }
    let deepest = depths.iter().copied().max().unwrap_or(0).max(1);
    let x = |share: f64| (share * f64::from(area.width())).round() as i32;
    let left = x(span.0).min(area.right - 3);
    let window = Rect { left, right: x(span.1).max(left + 3), ..area };
    let is_zoomed = span != (0.0, 1.0);
    painter.fill(area, theme.grey(0.06));
    painter.fill(window, if is_zoomed { theme.background.mix(theme.accent, 0.18) } else { theme.grey(0.06) });
    let mut left = 0;
    for run in depths.chunk_by(|a, b| a == b) {
        let height = (i64::from(area.height()) * i64::from(run[0]) / i64::from(deepest)) as i32;
        painter.fill(Rect::new(left, 0, left + run.len() as i32, height), theme.grey(0.35));
        left += run.len() as i32;
    }
    if is_zoomed {
        let Rect { left, right, bottom, .. } = window;
        let outline = [(left, 0), (right - 1, 0), (right - 1, bottom - 1), (left, bottom - 1), (left, 0)];
        painter.line(&outline, theme.accent, 1);
    }
}
