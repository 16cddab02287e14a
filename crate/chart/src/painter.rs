//! The plotters calls that all charts share, in pixels.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};

use crate::backend::Backend;
use crate::{Align, Font, Point, Rect, Rgb, Surface};

const LEAST_NAMED_WIDTH: i32 = 28;

/// The backend cannot fail, so the results of plotters' calls are dropped.
pub struct Painter<'a> {
    pub(crate) area: DrawingArea<Backend<'a>, Shift>,
}

pub(crate) fn text_style(font: Font, color: Rgb) -> TextStyle<'static> {
    let weight = if font.is_bold { FontStyle::Bold } else { FontStyle::Normal };
    FontDesc::new(FontFamily::SansSerif, font.size.into(), weight).color(&color)
}

/// Anchored at the vertical middle of the text.
pub(crate) fn aligned_style(align: Align, font: Font, color: Rgb) -> TextStyle<'static> {
    text_style(font, color).pos(Pos::new(align, VPos::Center))
}

impl<'a> Painter<'a> {
    pub fn new(surface: &'a mut dyn Surface, width: u32, height: u32) -> Self {
        Self { area: Backend { surface, size: (width, height) }.into_drawing_area() }
    }

    /// Its coordinates start at the corner of `rect`.
    pub fn within(&self, rect: Rect) -> Self {
        Self { area: self.area.clone().shrink((rect.left, rect.top), (rect.width(), rect.height())) }
    }

    pub fn bounds(&self) -> Rect {
        let (width, height) = self.area.dim_in_pixel();
        Rect::new(0, 0, width as i32, height as i32)
    }

    pub fn fill(&self, rect: Rect, color: Rgb) {
        if rect.width() > 0 && rect.height() > 0 {
            let corners = [(rect.left, rect.top), (rect.right, rect.bottom)];
            let _ = self.area.draw(&Rectangle::new(corners, color.filled()));
        }
    }

    pub fn line(&self, points: &[Point], color: Rgb, width: u32) {
        let _ = self.area.draw(&PathElement::new(points, color.stroke_width(width)));
    }

    pub fn polygon(&self, points: &[Point], color: Rgb) {
        let _ = self.area.draw(&Polygon::new(points, color.filled()));
    }

    pub fn dot(&self, center: Point, radius: i32, color: Rgb) {
        let _ = self.area.draw(&Circle::new(center, radius, color.filled()));
    }

    /// `at` is the vertical middle of the text.
    pub fn text(&self, text: &str, at: Point, align: Align, font: Font, color: Rgb) {
        let _ = self.area.draw_text(text, &aligned_style(align, font, color), at);
    }

    /// Starts at `at`, and is [shortened](Self::fit) to `room`.
    pub fn fitted_text(&self, text: &str, at: Point, room: i32, font: Font, color: Rgb) {
        self.text(&self.fit(text, font, room), at, Align::Left, font, color);
    }

    /// The name in a box of a flame graph or a timeline. It is asked for only if there is room.
    pub fn box_name(&self, rect: Rect, color: Rgb, name: impl FnOnce() -> String) {
        if rect.width() >= LEAST_NAMED_WIDTH {
            self.fitted_text(&name(), (rect.left + 4, rect.middle().1), rect.width() - 7, Font::SMALL, color);
        }
    }

    /// Breaks a text into lines between its words.
    pub fn wrap(&self, text: &str, font: Font, room: i32) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), font) <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    pub fn width(&self, text: &str, font: Font) -> i32 {
        let size = self.area.estimate_text_size(text, &text_style(font, Rgb::hex(0)));
        size.map_or(0, |(width, _)| width as i32)
    }

    /// Shortens a name to a width, down to what identifies it.
    pub fn fit(&self, name: &str, font: Font, room: i32) -> String {
        if self.width(name, font) <= room {
            return name.to_owned();
        }
        let forms = report::text::shortenings(name);
        let fitting = forms.iter().find(|form| self.width(form, font) <= room);
        self.cut(fitting.or(forms.last()).map_or(name, String::as_str), font, room)
    }

    /// Drops the end of a text that is too wide.
    pub fn cut(&self, text: &str, font: Font, room: i32) -> String {
        if self.width(text, font) <= room {
            return text.to_owned();
        }
        let cuts: Vec<_> = text.char_indices().map(|(at, _)| at).skip(1).collect();
        let cut_at = |at: usize| format!("{}…", &text[..at]);
        let fitting = cuts.partition_point(|&at| self.width(&cut_at(at), font) <= room);
        fitting.checked_sub(1).map(|last| cut_at(cuts[last])).unwrap_or_default()
    }
}
