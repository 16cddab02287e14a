//! Sizes a chart, draws it, and keeps it for hit testing.

use std::rc::Rc;

use chart::{
    Chart, Context, Drawn, Frame, Hit, Painter, Palette, Point, Rect, Shifted, Surface, SvgSurface, Theme,
};
use model::Result;
use query::{Grouping, Scope};
use report::compare::Pair;
use serde::{Deserialize, Serialize};

use super::{ChartSpec, Session};

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct DrawRequest {
    /// Keeps the drawing for hit testing, in place of the slot's last one.
    pub slot: Option<u32>,
    pub chart: ChartSpec,
    pub width: u32,
    /// What is free. The chart may take more.
    pub height: u32,
    pub theme: Theme,
    /// Draws all of it, with its title, legend and note. An SVG is framed unless this is false.
    pub framed: Option<bool>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub drawn: Drawn,
}

pub struct PreparedChart {
    slot: Option<u32>,
    chart: Box<dyn Chart>,
    size: (u32, u32),
    theme: Theme,
    palette: Palette,
    frame: Option<Frame>,
    /// Whose symbols a comparison speaks in.
    pair: Option<Rc<Pair>>,
}

impl PreparedChart {
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    pub(super) fn is_comparison(&self) -> bool {
        self.pair.is_some()
    }
}

/// Keeps a canvas within what browsers allow.
const LONGEST_SIDE: u32 = 8000;

impl Session {
    /// The first of two steps, since a surface needs the chart's size.
    pub fn prepare(&self, request: &DrawRequest) -> Result<PreparedChart> {
        let (spec, theme) = (&request.chart, request.theme.clone());
        let pair = self.pair_for(&spec.scope, spec.against, spec.grouping())?;
        let palette = if pair.is_some() { Palette::default() } else { self.palette_for(&spec.scope)? };
        let width = request.width.clamp(1, LONGEST_SIDE);
        if request.framed != Some(true) {
            let chart = self.chart(&request.chart, width)?;
            let size = (width, chart.height(request.height).clamp(1, LONGEST_SIDE));
            return Ok(PreparedChart { slot: request.slot, chart, size, theme, palette, frame: None, pair });
        }
        // Only a drawing tells what its legend and note are, so a first one is thrown away.
        let context = Context { document: self.document_of(&pair), theme: &theme, palette: &palette };
        let inner = Frame::chart_width(width);
        let mut chart = self.chart(&request.chart, inner)?;
        let height = chart.whole_height(inner, request.height, &context).clamp(1, LONGEST_SIDE);
        let mut draft = SvgSurface::new(inner, height, &theme);
        let painter = Painter::new(&mut draft, inner, height);
        let frame = Frame::new(&chart.draw(&painter, &context), (inner, height), &painter);
        Ok(PreparedChart {
            slot: None,
            chart,
            size: (width, frame.height),
            theme,
            palette,
            frame: Some(frame),
            pair,
        })
    }

    pub fn draw(&mut self, mut prepared: PreparedChart, surface: &mut dyn Surface) -> Picture {
        let ((width, height), theme) = (prepared.size, &prepared.theme);
        let context =
            Context { document: self.document_of(&prepared.pair), theme, palette: &prepared.palette };
        let mut draw = |surface: &mut dyn Surface, width, height| {
            let painter = Painter::new(surface, width, height);
            painter.fill(painter.bounds(), theme.background);
            prepared.chart.draw(&painter, &context)
        };
        let drawn = match &prepared.frame {
            Some(frame) => {
                let area = frame.chart;
                let drawn = draw(
                    &mut Shifted(surface, (area.left, area.top)),
                    area.width() as u32,
                    area.height() as u32,
                );
                frame.draw(&Painter::new(surface, width, height), theme);
                drawn
            }
            None => draw(surface, width, height),
        };
        if let Some(slot) = prepared.slot {
            self.release(slot);
            self.charts.push(prepared);
        }
        Picture { width, height, drawn }
    }

    pub fn svg(&mut self, request: DrawRequest) -> Result<String> {
        let prepared = self.prepare(&DrawRequest { framed: request.framed.or(Some(true)), ..request })?;
        let mut surface = SvgSurface::new(prepared.size.0, prepared.size.1, &prepared.theme);
        let picture = self.draw(prepared, &mut surface);
        Ok(surface.finish(&picture.drawn.description))
    }

    pub fn hit(&self, slot: u32, point: Point) -> Option<Hit> {
        let PreparedChart { chart, theme, palette, pair, .. } =
            self.charts.iter().find(|kept| kept.slot == Some(slot))?;
        chart.hit(point, &Context { document: self.document_of(pair), theme, palette })
    }

    /// For the keyboard: the nearest point in a direction at which something else is hit. It probes, so
    /// that every chart can be walked without knowing of it.
    pub fn step(&self, slot: u32, from: Option<Point>, (dx, dy): Point) -> Option<Point> {
        let (width, height) = self.charts.iter().find(|kept| kept.slot == Some(slot))?.size;
        let (width, height) = (width as i32, height as i32);
        let rect_at = |point| self.hit(slot, point).map(|hit| hit.rect);
        let Some((x, y)) = from else {
            let mut points =
                (0..height).step_by(8).flat_map(|y| (0..width).step_by(40).map(move |x| (x + 2, y + 2)));
            return points.find(|&point| rect_at(point).is_some());
        };
        let here = rect_at((x, y));
        // Upwards and downwards, what is next may lie to one side.
        let sideways = (0..if dx == 0 { width / 30 } else { 1 }).flat_map(|step| [step * 30, -step * 30]);
        let ahead = (1..).map(|step| (x + dx * step * 2, y + dy * step * 8));
        let ahead = ahead
            .take_while(|&(x, y)| (0..width).contains(&x) && (0..height).contains(&y) && (dx, dy) != (0, 0));
        let is_next =
            |rect: Rect| here.is_none_or(|here| if dx == 0 { rect.top != here.top } else { rect != here });
        let mut points = ahead.flat_map(|(x, y)| sideways.clone().map(move |side| (x + side, y)));
        points.find(|&point| rect_at(point).is_some_and(is_next))
    }

    pub fn release(&mut self, slot: u32) {
        self.charts.retain(|kept| kept.slot != Some(slot));
    }

    /// Colours are ranked once, by the first view, so that they stay with their functions whatever is
    /// picked later. Only bands, which must differ from each other, can take a new one.
    fn palette_for(&self, scope: &Scope) -> Result<Palette> {
        let first_view = || {
            let mut palette = Palette::default();
            let mut scope = Scope::default();
            scope.filter.fold_allocators = true;
            if let Ok(sites) = self.sites(&scope) {
                palette.reserve(sites.iter().map(|site| site.function));
            } else if let Ok(rows) = self.rows(&scope, Grouping::Function) {
                palette.reserve(rows.iter().filter_map(|row| row.subject.function(&self.document.symbols)));
            }
            palette
        };
        let mut palette = self.palette.get_or_init(first_view).clone();
        if scope.heap(&self.document).is_ok() {
            palette.reserve(self.sites(scope)?.iter().map(|site| site.function));
        }
        Ok(palette)
    }
}
