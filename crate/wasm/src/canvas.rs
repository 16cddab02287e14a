//! Draws on an `OffscreenCanvas`. Edges are rounded to device pixels, so that they are sharp and
//! neighbouring boxes leave no seam at any pixel ratio.

use std::cell::{Cell, RefCell};

use chart::{Align, Font, Paint, Point, Rect, Rgb, Surface, Theme};
use wasm_bindgen::prelude::*;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::widths::Widths;

thread_local! {
    /// Outlives a drawing, as the fonts do.
    static WIDTHS: RefCell<Widths> = RefCell::default();
}

pub struct CanvasSurface {
    context: OffscreenCanvasRenderingContext2d,
    pixel_ratio: f64,
    family: String,
    /// Setting these makes the browser parse text, which costs more than most drawing.
    fill: Option<Rgb>,
    align: Option<&'static str>,
    font: Cell<Option<Font>>,
    /// Colours as JavaScript strings, by a hash. Making one costs more than filling a box.
    colors: [(Option<Rgb>, JsValue); 64],
}

#[wasm_bindgen]
extern "C" {
    /// web-sys takes only a Rust string for it.
    type FillStyle;

    #[wasm_bindgen(method, setter = fillStyle)]
    fn set(this: &FillStyle, color: &JsValue);
}

impl CanvasSurface {
    pub fn new(
        canvas: &OffscreenCanvas,
        size: (u32, u32),
        pixel_ratio: f64,
        theme: &Theme,
    ) -> Result<Self, JsValue> {
        let [width, height] =
            [size.0, size.1].map(|css| (f64::from(css) * pixel_ratio).round().max(1.0) as u32);
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        WIDTHS.with_borrow_mut(|widths| widths.set_style(&theme.font, pixel_ratio));
        let context =
            canvas.get_context("2d")?.ok_or("The browser gave no canvas to draw on.")?.unchecked_into();
        let (family, colors) = (theme.font.clone(), std::array::from_fn(|_| (None, JsValue::UNDEFINED)));
        Ok(Self { context, pixel_ratio, family, fill: None, align: None, font: Cell::new(None), colors })
    }

    fn device(&self, css: i32) -> f64 {
        (f64::from(css) * self.pixel_ratio).round()
    }

    fn set_fill(&mut self, color: Rgb) {
        if self.fill.replace(color) != Some(color) {
            let key = u32::from_be_bytes([0, color.0, color.1, color.2]);
            let known = &mut self.colors[(key.wrapping_mul(0x9e37_79b1) >> 26) as usize];
            if known.0 != Some(color) {
                *known = (Some(color), color.css().into());
            }
            self.context.unchecked_ref::<FillStyle>().set(&known.1);
        }
    }

    fn set_font(&self, font: Font) {
        if self.font.replace(Some(font)) != Some(font) {
            let hundredths = (f64::from(font.size) * self.pixel_ratio * 100.0) as u32;
            let weight = if font.is_bold { 600 } else { 400 };
            let size = format!("{}.{:02}px", hundredths / 100, hundredths % 100);
            self.context.set_font(&format!("{weight} {size} {}", self.family));
        }
    }

    fn line_width(&self, css: u32) -> f64 {
        (f64::from(css) * self.pixel_ratio).floor().max(1.0)
    }

    fn finish_path(&mut self, paint: Paint) {
        match paint {
            Paint::Fill(color) => {
                self.set_fill(color);
                self.context.fill();
            }
            Paint::Stroke(color, width) => {
                self.context.set_stroke_style_str(&color.css());
                self.context.set_line_width(self.line_width(width));
                self.context.stroke();
            }
        }
    }
}

impl Surface for CanvasSurface {
    fn rect(&mut self, Rect { left, top, right, bottom }: Rect, paint: Paint) {
        let Paint::Fill(color) = paint else {
            return self
                .path(&[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], paint);
        };
        self.set_fill(color);
        let (x, y) = (self.device(left), self.device(top));
        self.context.fill_rect(x, y, self.device(right) - x, self.device(bottom) - y);
    }

    fn path(&mut self, points: &[Point], paint: Paint) {
        let shift = match paint {
            Paint::Stroke(_, width) => self.line_width(width) % 2.0 / 2.0,
            Paint::Fill(_) => 0.0,
        };
        self.context.begin_path();
        for &(x, y) in points {
            self.context.line_to(self.device(x) + shift, self.device(y) + shift);
        }
        self.finish_path(paint);
    }

    fn circle(&mut self, (x, y): Point, radius: u32, paint: Paint) {
        self.context.begin_path();
        let radius = f64::from(radius) * self.pixel_ratio;
        let _ = self.context.arc(self.device(x), self.device(y), radius, 0.0, std::f64::consts::TAU);
        self.finish_path(paint);
    }

    fn text(&mut self, text: &str, (x, middle): Point, align: Align, font: Font, color: Rgb) {
        self.set_font(font);
        self.set_fill(color);
        let align = match align {
            Align::Left => "left",
            Align::Center => "center",
            Align::Right => "right",
        };
        if self.align.replace(align) != Some(align) {
            self.context.set_text_align(align);
        }
        let _ = self.context.fill_text(text, self.device(x), self.device(middle + font.baseline_drop()));
    }

    fn text_width(&self, text: &str, font: Font) -> u32 {
        let measure = |text: &str| {
            self.set_font(font);
            self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
        };
        (WIDTHS.with_borrow_mut(|widths| widths.of(text, font, &measure)) / self.pixel_ratio).ceil() as u32
    }
}
