//! The widths of characters, each measured once. Fitting a name to a box tries several lengths, and asking
//! the browser for each would be most of a flame graph's time.

use chart::Font;

/// Device pixels for each character that was measured, or else NaN. The last is the ellipsis.
type Advances = [f32; 129];

#[derive(Default)]
pub struct Widths {
    /// The font family and pixel ratio that the widths are of.
    style: (String, f64),
    fonts: Vec<(Font, Advances)>,
}

impl Widths {
    pub fn set_style(&mut self, family: &str, pixel_ratio: f64) {
        if (self.style.0.as_str(), self.style.1) != (family, pixel_ratio) {
            *self = Self { style: (family.to_owned(), pixel_ratio), fonts: Vec::new() };
        }
    }

    /// A sum ignores kerning, which is a pixel or so. Other scripts join their letters, and are measured whole.
    pub fn of(&mut self, text: &str, font: Font, measure: &dyn Fn(&str) -> f64) -> f64 {
        let known = self.fonts.iter().position(|known| known.0 == font).unwrap_or_else(|| {
            self.fonts.push((font, [f32::NAN; _]));
            self.fonts.len() - 1
        });
        let (advances, mut sum) = (&mut self.fonts[known].1, 0.0);
        for character in text.chars() {
            let advance = match character {
                '…' => &mut advances[128],
                _ if character.is_ascii() => &mut advances[character as usize],
                _ => return measure(text),
            };
            if advance.is_nan() {
                *advance = measure(character.encode_utf8(&mut [0; 4])) as f32;
            }
            sum += f64::from(*advance);
        }
        sum
    }
}
