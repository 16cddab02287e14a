use std::fmt::Write;

use report::text::printable;

use crate::{Align, Font, Paint, Point, Rect, Rgb, Surface, Theme};

/// Collects a standalone SVG document. For the same charts, plotters-svg 0.3.7 takes 36 to 100% more
/// instructions and writes 17 to 106% more bytes.
pub struct SvgSurface {
    svg: String,
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn attributes(paint: Paint) -> String {
    match paint {
        Paint::Fill(color) => format!(r#"fill="{}""#, color.css()),
        Paint::Stroke(color, width) => {
            let color = color.css();
            format!(r#"fill="none" stroke="{color}" stroke-width="{width}" transform="translate(.5 .5)""#)
        }
    }
}

impl SvgSurface {
    pub fn new(width: u32, height: u32, theme: &Theme) -> Self {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{}" stroke="none" role="img">"#,
            escape(&theme.font)
        );
        Self { svg: svg + "\n" }
    }

    /// `title` is what a screen reader says for the picture.
    pub fn finish(mut self, title: &str) -> String {
        let body = self.svg.find('\n').map_or(0, |end| end + 1);
        self.svg.insert_str(body, &format!("<title>{}</title>\n", escape(title)));
        self.svg + "</svg>\n"
    }
}

impl Surface for SvgSurface {
    fn rect(&mut self, rect: Rect, paint: Paint) {
        let (x, y, width, height) = (rect.left, rect.top, rect.width(), rect.height());
        let paint = attributes(paint);
        let _ = writeln!(self.svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {paint}/>"#);
    }

    fn path(&mut self, points: &[Point], paint: Paint) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let _ = writeln!(self.svg, r#"<polyline points="{}" {}/>"#, points.join(" "), attributes(paint));
    }

    fn circle(&mut self, (x, y): Point, radius: u32, paint: Paint) {
        let _ = writeln!(self.svg, r#"<circle cx="{x}" cy="{y}" r="{radius}" {}/>"#, attributes(paint));
    }

    fn text(&mut self, text: &str, (x, middle): Point, align: Align, font: Font, color: Rgb) {
        let anchor = match align {
            Align::Left => "",
            Align::Center => r#" text-anchor="middle""#,
            Align::Right => r#" text-anchor="end""#,
        };
        let weight = if font.is_bold { r#" font-weight="600""# } else { "" };
        let (y, size, color, text) = (middle + font.baseline_drop(), font.size, color.css(), escape(text));
        let _ = writeln!(
            self.svg,
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{color}"{anchor}{weight}>{text}</text>"#
        );
    }

    /// The reader's font is unknown, so this errs on the wide side.
    fn text_width(&self, text: &str, font: Font) -> u32 {
        let hundredths = |character| match character {
            'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' => 32,
            'f' | 't' | 'r' | '(' | ')' | '[' | ']' | '-' | '/' => 41,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '\u{2e80}'.. => 98,
            'A'..='Z' | '<' | '>' | '&' | '=' | '+' | '#' => 74,
            _ => 62,
        };
        let boldness = if font.is_bold { 110 } else { 100 };
        let hundredths: u64 = text.chars().map(hundredths).sum();
        (hundredths * u64::from(font.size) * boldness).div_ceil(10_000).min(i32::MAX as u64) as u32
    }
}
