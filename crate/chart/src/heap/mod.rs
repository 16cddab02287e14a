//! The heap over time. Solid columns are detailed snapshots; the pale area between them is an estimate.

mod drawing;
mod layers;
mod layout;
mod overlay;
mod tooltip;

use std::rc::Rc;

use layers::{Layer, Layers};
use layout::Layout;
use model::{Shape, Snapshots, Unit};
use query::{Site, Subject};
use report::text;

use crate::{Chart, Context, Drawn, Hit, LegendItem, Painter, Point, Rgb};

pub use overlay::HeapOverlay;

pub struct HeapChart {
    section: usize,
    sites: Rc<Vec<Site>>,
    /// The chosen snapshot, and the one that it is compared with.
    selected: [Option<usize>; 2],
    /// A range of stored times.
    zoom: Option<(f64, f64)>,
    layout: Option<Layout>,
}

impl HeapChart {
    pub fn new(
        section: usize,
        sites: Rc<Vec<Site>>,
        selected: [Option<usize>; 2],
        zoom: Option<(f64, f64)>,
    ) -> Self {
        Self { section, sites, selected, zoom, layout: None }
    }

    fn heap<'a>(&self, context: &Context<'a>) -> Option<&'a Snapshots> {
        match &context.document.sections.get(self.section)?.shape {
            Shape::Snapshots(heap) => Some(heap),
            _ => None,
        }
    }
}

impl Chart for HeapChart {
    fn draw(&mut self, painter: &Painter, context: &Context) -> Drawn {
        let Some(heap) = self.heap(context) else { return Drawn::default() };
        let layers = Layers::new(heap, &self.sites);
        let layout = Layout::new(heap, self.zoom, painter);
        let (plot, time_title) = (&layout.plot, time_title(heap));
        let mut chart = plot.chart_with_axes(time_title, painter, context.theme);
        let looks: Vec<_> = layers.kinds().into_iter().map(|layer| appearance(layer, context)).collect();
        let is_drawn = layout.draw_layers(&mut chart, context, &layers, &looks);
        layout.draw_marks(&mut chart, painter, context, heap, self.selected);
        let legend: Vec<_> =
            looks.into_iter().zip(is_drawn).filter(|pair| pair.1).map(|pair| pair.0).collect();
        let bands: Vec<_> = legend.iter().map(|item| item.label.short.as_str()).collect();
        let largest = text::size(heap.snapshots[heap.largest()].total());
        let drawn = Drawn {
            title: "Heap over time".to_owned(),
            note: "Dots are snapshots; solid columns are detailed ones. Faded areas were not measured: they keep \
                   the lower of the values on either side."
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
        tooltip::hit(self.layout.as_ref()?, &Layers::new(self.heap(context)?, &self.sites), point, context)
    }
}

fn time_title(heap: &Snapshots) -> &'static str {
    match heap.time.unit {
        Unit::Instructions => "instructions executed",
        Unit::Bytes => "bytes allocated and freed",
        _ => "time",
    }
}

fn appearance(layer: Layer, context: &Context) -> LegendItem {
    let theme = context.theme;
    match layer {
        Layer::Site(function) => {
            let subject = Subject::Function(function);
            LegendItem { label: context.label(subject), color: context.color(subject) }
        }
        Layer::OtherSites => LegendItem::plain("other sites", theme.other()),
        Layer::Unattributed => LegendItem::plain("heap, site not recorded", theme.grey(0.17)),
        Layer::Overhead => LegendItem::plain("allocator overhead", theme.grey(0.95)),
        Layer::Stacks => LegendItem::plain("stacks", Rgb::hex(0xa08a6a)),
    }
}
