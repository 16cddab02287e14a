//! A plotters element for bars. `Rectangle` has no least size, and its margins cannot widen it.

use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use plotters_backend::DrawingErrorKind;

use crate::{Point, Rgb};

pub struct Bar {
    /// In data coordinates. The first is on the baseline.
    pub corners: [(f64, f64); 2],
    pub color: Rgb,
    /// Pixels that are added at the left and right, and at the top and bottom.
    pub padding: Point,
    /// The least width and height in pixels.
    pub least: Point,
}

impl<'a> PointCollection<'a, (f64, f64)> for &'a Bar {
    type Point = &'a (f64, f64);
    type IntoIter = &'a [(f64, f64)];

    fn point_iter(self) -> Self::IntoIter {
        &self.corners
    }
}

impl<DB: DrawingBackend> Drawable<DB> for Bar {
    fn draw<I: Iterator<Item = Point>>(
        &self,
        mut corners: I,
        backend: &mut DB,
        _: (u32, u32),
    ) -> Result<(), DrawingErrorKind<DB::ErrorType>> {
        let (Some(base), Some(end)) = (corners.next(), corners.next()) else { return Ok(()) };
        let (left, right) = (base.0.min(end.0) - self.padding.0, base.0.max(end.0) + self.padding.0);
        let (top, bottom) = match self.corners[1].1 >= self.corners[0].1 {
            true => (end.1.min(base.1 - self.least.1), base.1),
            false => (base.1, end.1.max(base.1 + self.least.1)),
        };
        let (right, top, bottom) =
            (right.max(left + self.least.0), top - self.padding.1, bottom + self.padding.1);
        if left >= right || top >= bottom {
            return Ok(());
        }
        backend.draw_rect((left, top), (right, bottom), &self.color.filled(), true)
    }
}
