use model::Document;
use query::{Analysis, Subject};
use report::{Label, RowName};
use serde::Serialize;

use crate::{Align, Font, OwnerColors, Painter, Palette, Point, Rect, Rgb, Theme};

pub struct Context<'a> {
    pub document: &'a Document,
    pub theme: &'a Theme,
    pub palette: &'a Palette,
    /// Set where code is coloured by its owner, and not each function for itself.
    pub owners: Option<&'a OwnerColors>,
}

impl Context<'_> {
    pub fn color(&self, subject: Subject) -> Rgb {
        let symbols = &self.document.symbols;
        match self.owners {
            Some(owners) => owners.color(subject, symbols, self.theme),
            None => self.palette.color(subject, symbols, self.theme),
        }
    }

    /// Explains the colours of these subjects, which are drawn `paleness` of the way to the background.
    pub fn legend(&self, subjects: &mut dyn Iterator<Item = Subject>, paleness: f32) -> Vec<LegendItem> {
        let tint = |color: Rgb| color.mix(self.theme.background, paleness);
        let legend =
            |owners: &OwnerColors| owners.legend(subjects, &self.document.symbols, self.theme, &tint);
        self.owners.map(legend).unwrap_or_default()
    }

    pub fn label(&self, subject: Subject) -> Label {
        let symbols = &self.document.symbols;
        let reason = self
            .owners
            .zip(subject.function(symbols))
            .and_then(|(it, function)| it.owners.reason(function, it.is_folded));
        Label { reason: reason.cloned(), ..Label::of(subject, symbols) }
    }

    /// Names the user's inlined code by its place.
    pub fn label_in(&self, analysis: &Analysis, subject: Subject) -> Label {
        Label {
            reason: self.label(subject).reason,
            ..RowName::of(subject, analysis, &self.document.symbols).label(&self.document.symbols)
        }
    }
}

pub trait Chart {
    /// The height that it wants when `offered` is free. More than that makes its panel scroll.
    fn height(&self, offered: u32) -> u32 {
        offered
    }

    /// Its height in an export, where nothing scrolls.
    fn whole_height(&self, _width: u32, offered: u32, _: &Context) -> u32 {
        self.height(offered)
    }

    /// It lies over something on the page, and gets no background.
    fn is_transparent(&self) -> bool {
        false
    }

    /// Draws over the background.
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn;

    /// What lies at a point of the last drawing.
    fn hit(&self, _point: Point, _: &Context) -> Option<Hit> {
        None
    }
}

/// What the page shows around a drawing.
#[derive(Debug, Default, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Drawn {
    pub title: String,
    /// How to read it: what shares are of, and what is estimated.
    pub note: String,
    /// How many levels lie beyond its height. An export says so, where the page scrolls.
    #[serde(skip)]
    pub cut_levels: usize,
    /// The picture in words, for screen readers.
    pub description: String,
    pub legend: Vec<LegendItem>,
    /// The area of the data, inside the axes.
    pub plot: Rect,
    /// The data values at the plot's left and right edge, if the chart can be zoomed.
    pub span: Option<(f64, f64)>,
    /// The span when it is zoomed out.
    pub whole: Option<(f64, f64)>,
    /// Set if the chart scrolls by being drawn again, because it can be taller than any canvas.
    pub content_height: Option<u32>,
    /// An overview of the whole, in which the pointer moves the span.
    pub minimap: Option<Rect>,
    /// What to scroll into view.
    pub focus: Option<Rect>,
}

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct LegendItem {
    pub label: Label,
    pub color: Rgb,
}

impl LegendItem {
    pub fn plain(name: &str, color: Rgb) -> Self {
        Self { label: Label::plain(name), color }
    }
}

/// A tooltip, and what a click there picks.
#[derive(Debug, Default, Serialize, ts_rs::TS)]
pub struct Hit {
    /// What to highlight.
    pub rect: Rect,
    pub label: Label,
    pub lines: Vec<TipLine>,
    pub hint: String,
    pub snapshot: Option<u32>,
    pub thread: Option<u32>,
    /// What a double click zooms to.
    pub span: Option<(f64, f64)>,
}

impl Hit {
    pub fn new(rect: Rect, label: Label, lines: Vec<TipLine>, hint: &str) -> Self {
        Self { rect, label, lines, hint: hint.to_owned(), ..Self::default() }
    }
}

#[derive(Debug, Default, Serialize, ts_rs::TS)]
pub struct TipLine {
    pub name: String,
    pub value: String,
    pub color: Option<Rgb>,
    pub strong: bool,
}

impl TipLine {
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), ..Self::default() }
    }
}

/// Says why there is nothing to draw.
pub struct EmptyChart(pub String);

impl Chart for EmptyChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let at = (painter.bounds().right / 2, painter.bounds().bottom.min(120) / 2);
        painter.text(&self.0, at, Align::Center, Font::NORMAL, context.theme.muted);
        Drawn { description: self.0.clone(), ..Drawn::default() }
    }
}
