use serde::Serialize;

use crate::{Align, Rgb};

pub type Point = (i32, i32);

/// `right` and `bottom` lie just outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn middle(self) -> Point {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    pub fn inset(self, by: i32) -> Self {
        Self::new(self.left + by, self.top + by, self.right - by, self.bottom - by)
    }

    pub fn contains(self, (x, y): Point) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    Fill(Rgb),
    /// With a width.
    Stroke(Rgb, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: u32,
    pub is_bold: bool,
}

impl Font {
    pub const SMALL: Self = Self { size: 11, is_bold: false };
    pub const NORMAL: Self = Self { size: 12, is_bold: false };
    pub const BOLD: Self = Self { size: 12, is_bold: true };

    /// How far the baseline lies below the middle. Renderers disagree on "middle", but not on the baseline.
    pub fn baseline_drop(self) -> i32 {
        (self.size as i32 * 36 + 50) / 100
    }
}

/// A canvas or an SVG. plotters is generic over its backend; going through this trait compiles it once.
pub trait Surface {
    fn rect(&mut self, rect: Rect, paint: Paint);
    /// Filled, it is a polygon; stroked, an open line through the middle of the pixels it names.
    fn path(&mut self, points: &[Point], paint: Paint);
    fn circle(&mut self, center: Point, radius: u32, paint: Paint);
    /// `at` is the vertical middle of the text.
    fn text(&mut self, text: &str, at: Point, align: Align, font: Font, color: Rgb);
    fn text_width(&self, text: &str, font: Font) -> u32;
}
