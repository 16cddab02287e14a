//! Charts. Each draws through plotters on a [`Surface`], and remembers its layout for hit testing.
//! All coordinates are CSS pixels unless their name says otherwise.

pub mod accesses;
mod axis;
mod backend;
mod bar;
mod changes;
mod chart;
mod flame;
mod frame;
mod graph;
mod heap;
mod histogram;
pub mod line_map;
mod owner_colors;
mod painter;
mod palette;
mod plot;
mod ranking;
mod scaling;
mod surface;
mod svg;
mod table;
mod theme;
mod timeline;
mod top;
mod trend;

pub use chart::{Chart, Context, Drawn, EmptyChart, Hit, LegendItem, TipLine};
pub use flame::{FlameChart, Matches, Source as FlameSource};
pub use frame::Frame;
pub use graph::GraphChart;
pub use heap::{HeapChart, HeapOptions, HeapOverlay};
pub use histogram::{HistogramChart, HistogramOverlay};
pub use owner_colors::OwnerColors;
pub use painter::Painter;
pub use palette::Palette;
pub use plotters_backend::text_anchor::HPos as Align;
pub use ranking::RowBars;
pub use scaling::ScalingChart;
pub use surface::{Font, Paint, Point, Rect, Surface};
pub use svg::SvgSurface;
pub use table::TableChart;
pub use theme::{Rgb, Theme};
pub use timeline::{ActivityStrip, TimelineChart, TimelineOptions};
pub use top::TopChart;
pub use trend::TrendChart;
