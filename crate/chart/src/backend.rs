//! plotters' backend over a [`Surface`]. Its own canvas backend knows neither workers nor pixel ratios,
//! and measures text through the DOM.

use std::convert::Infallible;

use plotters_backend::text_anchor::VPos;
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
};

use crate::{Font, Paint, Point, Rect, Rgb, Surface};

pub struct Backend<'a> {
    pub surface: &'a mut dyn Surface,
    pub size: (u32, u32),
}

type Outcome<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

/// Charts mix their own opaque colours, so alpha only tells whether to draw.
fn visible(color: BackendColor) -> Option<Rgb> {
    (color.alpha > 0.0).then_some(Rgb(color.rgb.0, color.rgb.1, color.rgb.2))
}

fn font(style: &impl BackendTextStyle) -> Font {
    Font { size: style.size() as u32, is_bold: matches!(style.style(), FontStyle::Bold) }
}

impl Backend<'_> {
    fn paint(
        &mut self,
        style: &impl BackendStyle,
        fill: bool,
        draw: impl FnOnce(&mut dyn Surface, Paint),
    ) -> Outcome {
        if let Some(color) = visible(style.color()) {
            let paint = if fill { Paint::Fill(color) } else { Paint::Stroke(color, style.stroke_width()) };
            draw(self.surface, paint);
        }
        Ok(())
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Outcome {
        Ok(())
    }

    fn present(&mut self) -> Outcome {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): Point, color: BackendColor) -> Outcome {
        self.draw_rect((x, y), (x + 1, y + 1), &color, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Point, to: Point, style: &S) -> Outcome {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: Point, to: Point, style: &S, fill: bool) -> Outcome {
        self.paint(style, fill, |surface, paint| surface.rect(Rect::new(from.0, from.1, to.0, to.1), paint))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Point>>(&mut self, path: I, style: &S) -> Outcome {
        self.paint(style, false, |surface, paint| surface.path(&Vec::from_iter(path), paint))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = Point>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Outcome {
        self.paint(style, true, |surface, paint| surface.path(&Vec::from_iter(path), paint))
    }

    fn draw_circle<S: BackendStyle>(&mut self, center: Point, radius: u32, style: &S, fill: bool) -> Outcome {
        self.paint(style, fill, |surface, paint| surface.circle(center, radius, paint))
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): Point) -> Outcome {
        let font = font(style);
        let middle = match style.anchor().v_pos {
            VPos::Top => y + font.size as i32 / 2,
            VPos::Center => y,
            VPos::Bottom => y - font.size as i32 / 2,
        };
        if let Some(color) = visible(style.color()).filter(|_| !text.is_empty()) {
            self.surface.text(text, (x, middle), style.anchor().h_pos, font, color);
        }
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Outcome<(u32, u32)> {
        let font = font(style);
        Ok((self.surface.text_width(text, font), font.size))
    }
}
