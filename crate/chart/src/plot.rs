//! A plotters chart with two axes. Its coordinates outlive the drawing, for hit testing.

use std::ops::Range;

use model::Measure;
use plotters::prelude::*;

use crate::axis::{Axis, LABEL_HEIGHT};
use crate::backend::Backend;
use crate::painter::text_style;
use crate::{Font, Painter, Rect, Theme};

pub type SeriesChart<'a> = ChartContext<'a, Backend<'a>, Cartesian2d<Axis, Axis>>;

pub struct Plot {
    pub rect: Rect,
    pub x: Axis,
    pub y: Axis,
}

pub struct Spacing {
    pub top: i32,
    pub right: i32,
    /// Under the labels, for the axis' title.
    pub bottom: i32,
    /// The least distance between two lines of the grid.
    pub grid: i32,
}

impl Plot {
    /// Leaves room for the labels of `values`. `x` makes the horizontal axis for what remains.
    pub fn new(
        painter: &Painter,
        spacing: Spacing,
        values: Range<f64>,
        measure: Measure,
        x: &dyn Fn(Rect) -> Axis,
    ) -> Self {
        Self::with_axes(painter, spacing, &|ticks| Axis::new(values.clone(), measure, ticks), x)
    }

    /// `y` makes the vertical axis, with at most so many ticks.
    pub fn with_axes(
        painter: &Painter,
        spacing: Spacing,
        y: &dyn Fn(i32) -> Axis,
        x: &dyn Fn(Rect) -> Axis,
    ) -> Self {
        let (bounds, top) = (painter.bounds(), spacing.top);
        let bottom = (bounds.bottom - LABEL_HEIGHT - spacing.bottom).max(top + 1);
        let y = y(((bottom - top) / spacing.grid).max(2));
        let left = y.widest_label(painter) + 14;
        let rect = Rect::new(left, top, (bounds.right - spacing.right).max(left + 1), bottom);
        Self { rect, x: x(rect), y }
    }

    pub fn x(&self, value: f64) -> i32 {
        self.x.x(value, self.rect)
    }

    pub fn y(&self, value: f64) -> i32 {
        self.y.map(&value, (self.rect.bottom - 1, self.rect.top))
    }

    pub fn chart<'a>(&self, painter: &Painter<'a>) -> SeriesChart<'a> {
        let (bounds, rect) = (painter.bounds(), self.rect);
        // plotters puts an axis' title at the very bottom of the labels' area.
        let under_title = (bounds.bottom - rect.bottom - LABEL_HEIGHT).clamp(0, 5);
        ChartBuilder::on(&painter.area)
            .margin_top(rect.top)
            .margin_right(bounds.right - rect.right)
            .margin_bottom(under_title)
            .y_label_area_size(rect.left)
            .x_label_area_size(bounds.bottom - rect.bottom - under_title)
            .build_cartesian_2d(self.x.clone(), self.y.clone())
            .expect("the backend cannot fail")
    }

    /// A chart with its horizontal grid and its labels drawn. `title` is that of the horizontal axis.
    pub fn chart_with_axes<'a>(&self, title: &str, painter: &Painter<'a>, theme: &Theme) -> SeriesChart<'a> {
        let (mut chart, labels) = (self.chart(painter), text_style(Font::SMALL, theme.muted));
        // A mesh has one style for both axes, and only the horizontal one has a line and ticks.
        let _ = chart
            .configure_mesh()
            .disable_x_mesh()
            .disable_x_axis()
            .bold_line_style(theme.grid())
            .axis_style(TRANSPARENT)
            .set_all_tick_mark_size(3)
            .label_style(labels.clone())
            .draw();
        let _ = chart
            .configure_mesh()
            .disable_mesh()
            .disable_y_axis()
            .axis_style(theme.grey(0.5))
            .set_all_tick_mark_size(3)
            .label_style(labels)
            .x_desc(title)
            .draw();
        chart
    }
}
