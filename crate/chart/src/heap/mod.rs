//! The heap over time: one outline through all snapshots, with a band for each site under it.

mod drawing;
mod layers;
mod layout;
mod overlay;
mod tooltip;

use std::rc::Rc;

use layers::{Layer, Layers};
use layout::Layout;
use model::{FunctionId, Shape, Snapshots, Unit};
use query::Subject;
use query::history::{Histories, bands};
use report::text;

use crate::{Chart, Context, Drawn, Hit, LegendItem, Painter, Point, Rgb};

pub use overlay::HeapOverlay;

/// How far the other layers fade towards the background while a band is selected.
const FADING: f32 = 0.45;

pub struct HeapOptions {
    /// The chosen snapshot, and the one that it is compared with.
    pub marked: [Option<usize>; 2],
    pub selected: Option<FunctionId>,
    /// A range of stored times.
    pub zoom: Option<(f64, f64)>,
}

pub struct HeapChart {
    section: usize,
    histories: Rc<Histories>,
    bands: Vec<usize>,
    options: HeapOptions,
    layout: Option<Layout>,
}

impl HeapChart {
    pub const MOST_BANDS: usize = 8;

    pub fn new(section: usize, heap: &Snapshots, histories: Rc<Histories>, options: HeapOptions) -> Self {
        let bands = bands(&histories, heap, options.selected, Self::MOST_BANDS);
        Self { section, histories, bands, options, layout: None }
    }

    fn layers<'a>(&'a self, context: &Context<'a>) -> Option<Layers<'a>> {
        match &context.document.sections.get(self.section)?.shape {
            Shape::Snapshots(heap) => Some(Layers { heap, histories: &self.histories, bands: &self.bands }),
            _ => None,
        }
    }
}

impl Chart for HeapChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let Some(layers) = self.layers(context) else { return Drawn::default() };
        let (heap, kinds, theme) = (layers.heap, layers.kinds(), context.theme);
        let layout = Layout::new(&layers, self.options.zoom, painter);
        let (plot, time_title) = (&layout.plot, time_title(heap));
        let mut chart = plot.chart_with_axes(time_title, painter, theme);
        let looks: Vec<_> = kinds.iter().map(|&layer| appearance(layer, heap, context)).collect();
        let selected = self.options.selected.map(Layer::Site).filter(|layer| kinds.contains(layer));
        let fading = |layer: &Layer| if selected.is_none_or(|it| it == *layer) { 0.0 } else { FADING };
        let colors: Vec<_> =
            looks.iter().zip(&kinds).map(|(look, it)| look.color.mix(theme.background, fading(it))).collect();
        layout.draw_layers(&mut chart, &colors, theme.text);
        layout.draw_marks(painter, theme, &layers, self.options.marked);
        let is_listed = |at: usize| matches!(kinds[at], Layer::Site(_)) || layout.shows(at);
        let legend: Vec<_> =
            looks.into_iter().enumerate().filter_map(|(at, look)| is_listed(at).then_some(look)).collect();
        let bands: Vec<_> = legend.iter().map(|item| item.label.short.as_str()).collect();
        let largest = text::size(layers.total(layers.peak()).round() as i64);
        let drawn = Drawn {
            title: "Heap over time".to_owned(),
            note: "Ticks mark the snapshots that name sites. Between them, the bands are estimates."
                .to_owned(),
            description: format!("Heap over {time_title}, reaching {largest}. Bands: {}.", bands.join("; ")),
            legend,
            plot: plot.rect,
            span: Some((plot.x.range.start, plot.x.range.end)),
            whole: Some(layout.whole),
            ..Drawn::default()
        };
        self.layout = Some(layout);
        drawn
    }

    fn hit(&self, point: Point, context: &Context) -> Option<Hit> {
        tooltip::hit(self.layout.as_ref()?, &self.layers(context)?, point, context)
    }
}

fn time_title(heap: &Snapshots) -> &'static str {
    match heap.time.unit {
        Unit::Instructions => "instructions executed",
        Unit::Bytes => "bytes allocated and freed",
        Unit::Calls => "allocations and frees",
        _ => "time",
    }
}

fn appearance(layer: Layer, heap: &Snapshots, context: &Context) -> LegendItem {
    let theme = context.theme;
    match layer {
        Layer::Site(function) => {
            let subject = Subject::Function(function);
            let color = if function.is_chore() { Rgb::hex(0x8a6f4d) } else { context.color(subject) };
            LegendItem { label: context.label(subject), color }
        }
        Layer::OtherSites => LegendItem::plain("other sites", theme.other()),
        Layer::Unattributed => {
            LegendItem::plain("site not recorded", Rgb::hex(0xc9a86a).mix(theme.background, 0.5))
        }
        Layer::Overhead => {
            let has_stacks = heap.snapshots.iter().any(|snapshot| snapshot.stacks > 0);
            LegendItem::plain(
                if has_stacks { "overhead and stacks" } else { "overhead" },
                theme.accent.mix(theme.background, 0.85),
            )
        }
    }
}
