use educe::Educe;
use plotters::style::Color;
use plotters_backend::BackendColor;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Rgb(pub u8, pub u8, pub u8);

impl Rgb {
    pub const fn hex(value: u32) -> Self {
        Self((value >> 16) as u8, (value >> 8) as u8, value as u8)
    }

    /// Goes `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let blend = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * share).round() as u8;
        Self(blend(self.0, other.0), blend(self.1, other.1), blend(self.2, other.2))
    }

    pub fn is_dark(self) -> bool {
        299 * u32::from(self.0) + 587 * u32::from(self.1) + 114 * u32::from(self.2) < 128_000
    }

    pub fn css(self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

impl Color for Rgb {
    fn to_backend_color(&self) -> BackendColor {
        BackendColor { alpha: 1.0, rgb: (self.0, self.1, self.2) }
    }
}

/// The page's colours and font, so that a chart looks like what surrounds it.
#[derive(Clone, Debug, PartialEq, Educe, Deserialize, ts_rs::TS)]
#[educe(Default)]
pub struct Theme {
    #[educe(Default = Rgb::hex(0xffffff))]
    pub background: Rgb,
    #[educe(Default = Rgb::hex(0x1b1f27))]
    pub text: Rgb,
    #[educe(Default = Rgb::hex(0x5b6472))]
    pub muted: Rgb,
    #[educe(Default = Rgb::hex(0x1f62d0))]
    pub accent: Rgb,
    /// A CSS font family list.
    #[educe(Default = "system-ui, sans-serif")]
    pub font: String,
}

impl Theme {
    /// From the background at 0 to the muted text at 1.
    pub fn grey(&self, strength: f32) -> Rgb {
        self.background.mix(self.muted, strength)
    }

    pub fn grid(&self) -> Rgb {
        self.grey(0.14)
    }

    /// For cost that belongs to no one function.
    pub fn other(&self) -> Rgb {
        self.grey(0.55)
    }
}
