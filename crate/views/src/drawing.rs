//! Sizes a chart, draws it, and keeps it for hit testing.

use std::rc::Rc;

use chart::{
    Chart, Context, Drawn, Frame, HeapChart, Hit, OwnerColors, Painter, Palette, Point, Rect, Surface,
    SvgSurface, TableChart, Theme,
};
use model::{Document, Result, Shape};
use query::compare::Pair;
use query::history::bands;
use query::ownership::Owners;
use query::{Filter, Grouping, Scope};
use report::FunctionKey;
use serde::{Deserialize, Serialize};

use crate::opened::Opened;
use crate::parts::Viewport;
use crate::screen::lay_out;
use crate::session::Session;
use crate::state::ViewState;
use crate::tables::{PageRequest, page};

#[derive(Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default, rename_all = "camelCase")]
pub struct DrawRequest {
    /// Keeps the drawing for hit testing, in place of the slot's last one.
    pub slot: Option<u32>,
    pub state: ViewState,
    /// The id of one of that state's panels.
    pub panel: String,
    /// How far a chart with a content height is scrolled.
    pub scroll: Option<u32>,
    /// For the bars of a table: the first of its rows, and how many.
    pub rows: Option<(u32, u32)>,
    pub width: u32,
    /// What is free. The chart may take more.
    pub height: u32,
    pub theme: Theme,
    /// Draws all of it, with its title, legend and note. An SVG is framed unless this is false.
    pub framed: Option<bool>,
    /// With its frame it is no higher than `height`, and shows what the page would at first.
    pub is_cropped: Option<bool>,
    /// The name of the profile's files, and of the baseline's, for the frame.
    pub names: Option<Vec<String>>,
}

#[derive(Debug, Serialize, ts_rs::TS)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub drawn: Drawn,
}

pub struct PreparedChart {
    slot: Option<u32>,
    chart: Box<dyn Chart>,
    pub size: (u32, u32),
    theme: Theme,
    palette: Palette,
    owners: Option<Rc<OwnerColors>>,
    frame: Option<Frame>,
    /// Whose symbols a comparison speaks in.
    pair: Option<Rc<Pair>>,
}

/// Keeps a canvas within what browsers allow.
const LONGEST_SIDE: u32 = 8000;
const MOST_DRAWN_ROWS: u32 = 100;

impl PreparedChart {
    /// The first of two steps, since a surface needs the chart's size.
    pub fn new(session: &Session, request: &DrawRequest) -> Result<Self> {
        let (screen, laid_out) = lay_out(session, &request.state)?;
        let (panel, scope) = (screen.panel(&request.panel)?, &screen.scope);
        let (options, pair) = (panel.chart.as_ref(), laid_out.pair(panel.by)?);
        let chart = |width| -> Result<Box<dyn Chart>> {
            let Some(make) = options.and_then(|chart| chart.request.as_ref()) else {
                let heading = panel.table.as_ref().map(|table| table.heading);
                let (state, panel) = (request.state.clone(), request.panel.clone());
                let rows =
                    PageRequest { state, panel, limit: Some(MOST_DRAWN_ROWS), ..PageRequest::default() };
                let mut page = page(session, &rows)?.page;
                page.title.extend(heading.filter(|_| page.title.is_empty()));
                return Ok(Box::new(TableChart(page)));
            };
            let (scroll, rows) = (request.scroll.unwrap_or(0), request.rows.unwrap_or_default());
            (make.answer)(session, Viewport { width, scroll, rows })
        };
        let shows_owners = options.is_some_and(|chart| chart.shows_owners);
        let owners = shows_owners.then(|| owner_colors(session, scope, &pair)).transpose()?;
        let palette = match pair.is_some() || owners.is_some() {
            true => Palette::default(),
            false => palette(session, scope, &request.state.selected)?,
        };
        let (width, theme) = (request.width.clamp(1, LONGEST_SIDE), request.theme.clone());
        if request.framed != Some(true) {
            let chart = chart(width)?;
            let size = (width, chart.height(request.height).clamp(1, LONGEST_SIDE));
            return Ok(Self { slot: request.slot, chart, size, theme, palette, owners, frame: None, pair });
        }
        // Only a drawing tells what its legend and note are, so a first one is thrown away.
        let document = session.document_of(&pair);
        let context = Context { document, theme: &theme, palette: &palette, owners: owners.as_deref() };
        let inner = Frame::chart_width(width);
        let mut chart = chart(inner)?;
        let height = chart.whole_height(inner, request.height, &context).clamp(1, LONGEST_SIDE);
        let mut draft = SvgSurface::new(inner, height, &theme);
        let painter = Painter::new(&mut draft, inner, height);
        let (subject, mut drawn) =
            (subject(session, request, scope, screen.opened), chart.draw(&painter, &context));
        let mut frame = Frame::new(&drawn, &subject, (inner, height), &painter);
        if request.is_cropped == Some(true) && frame.height > request.height {
            let height = height.saturating_sub(frame.height - request.height).max(1);
            drawn = chart
                .draw(&Painter::new(&mut SvgSurface::new(inner, height, &theme), inner, height), &context);
            frame = Frame::new(&drawn, &subject, (inner, height), &painter);
        }
        let size = (width, frame.height);
        Ok(Self { slot: None, chart, size, theme, palette, owners, frame: Some(frame), pair })
    }
}

/// Fills the caches that the state's panels will ask. Each panel reports its own failure when it does.
pub fn prepare(session: &Session, state: ViewState) {
    let Ok((screen, _)) = lay_out(session, &state) else { return };
    for panel in screen.panels.iter().filter(|panel| !panel.is_hidden) {
        let (state, id) = (state.clone(), panel.id.clone());
        if panel.table.is_some() {
            let _ =
                page(session, &PageRequest { state, panel: id, limit: Some(1), ..PageRequest::default() });
        } else {
            let _ = PreparedChart::new(session, &DrawRequest { state, panel: id, ..DrawRequest::default() });
        }
    }
}

/// The program, or both runs.
fn subject(session: &Session, request: &DrawRequest, scope: &Scope, opened: Opened) -> String {
    let names = request.names.as_deref().unwrap_or_default();
    let run = |document: &Document, name: Option<&String>, section: u32, part: Option<u32>| {
        let chosen = &document.sections[section as usize];
        let within = match (&chosen.shape, part) {
            (Shape::CallGraph(graph), Some(part)) => Some(graph.label(part as usize)),
            _ => (document.sections.len() > 1 && opened != Opened::Series).then(|| chosen.title.clone()),
        };
        name.cloned().into_iter().chain(within).collect::<Vec<_>>().join(", ")
    };
    let (document, ours) =
        (&session.document, run(&session.document, names.first(), scope.section, scope.part));
    let runs = opened.against().map_or(ours.clone(), |against| {
        let name = if session.baseline().is_some() { names.get(1) } else { None };
        let theirs = run(session.baseline().unwrap_or(document), name, against.section, against.part);
        if against.swapped == Some(true) {
            format!("{ours} → {theirs}")
        } else {
            format!("{theirs} → {ours}")
        }
    });
    let command = crate::overview::command(document, scope).map(|command| report::short_command(command, 60));
    let words: Vec<_> = command.into_iter().chain((!runs.is_empty()).then_some(runs)).collect();
    report::text::printable(&words.join(" · ")).into_owned()
}

/// The charts on screen, kept for hit testing.
#[derive(Default)]
pub struct Drawings(Vec<PreparedChart>);

impl Drawings {
    pub fn draw(
        &mut self,
        session: &Session,
        mut prepared: PreparedChart,
        surface: &mut dyn Surface,
    ) -> Picture {
        let ((width, height), theme) = (prepared.size, &prepared.theme);
        let (palette, owners) = (&prepared.palette, prepared.owners.as_deref());
        let context = Context { document: session.document_of(&prepared.pair), theme, palette, owners };
        let whole = Painter::new(surface, width, height);
        let inside = whole.within(prepared.frame.as_ref().map_or(whole.bounds(), |frame| frame.chart));
        if !prepared.chart.is_transparent() {
            inside.fill(inside.bounds(), theme.background);
        }
        let drawn = prepared.chart.draw(&inside, &context);
        prepared.frame.iter().for_each(|frame| frame.draw(&whole, theme));
        if let Some(slot) = prepared.slot {
            self.release(slot);
            self.0.push(prepared);
        }
        Picture { width, height, drawn }
    }

    pub fn svg(&mut self, session: &Session, request: DrawRequest) -> Result<String> {
        let prepared =
            PreparedChart::new(session, &DrawRequest { framed: request.framed.or(Some(true)), ..request })?;
        let mut surface = SvgSurface::new(prepared.size.0, prepared.size.1, &prepared.theme);
        let picture = self.draw(session, prepared, &mut surface);
        Ok(surface.finish(&picture.drawn.description))
    }

    pub fn hit(&self, session: &Session, slot: u32, point: Point) -> Option<Hit> {
        let PreparedChart { chart, theme, palette, owners, pair, .. } =
            self.0.iter().find(|kept| kept.slot == Some(slot))?;
        chart.hit(
            point,
            &Context { document: session.document_of(pair), theme, palette, owners: owners.as_deref() },
        )
    }

    /// For the keyboard: the nearest point in a direction at which something else is hit. It probes, so
    /// that every chart can be walked without knowing of it.
    pub fn next_hit(
        &self,
        session: &Session,
        slot: u32,
        from: Option<Point>,
        (dx, dy): Point,
    ) -> Option<Point> {
        let (width, height) = self.0.iter().find(|kept| kept.slot == Some(slot))?.size;
        let (width, height) = (width as i32, height as i32);
        let rect_at = |point| self.hit(session, slot, point).map(|hit| hit.rect);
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
        self.0.retain(|kept| kept.slot != Some(slot));
    }

    /// Lets go of the baseline that they were drawn from.
    pub fn release_comparisons(&mut self) {
        self.0.retain(|kept| kept.pair.is_none());
    }
}

/// Modules are ranked without the filters, so that they keep their colours.
fn owner_colors(session: &Session, scope: &Scope, pair: &Option<Rc<Pair>>) -> Result<Rc<OwnerColors>> {
    let Filter { wrappers, mine, not_mine, fold_libraries, .. } = scope.filter.clone();
    let marks = Filter { wrappers, mine, not_mine, fold_libraries, ..Filter::default() };
    let key = (&marks, scope.section, scope.filter.fold_allocators, pair.as_ref().map(Rc::as_ptr));
    let colors = session.pair_cache.get("owner colors", &key, || {
        let (document, mut whole) =
            (session.document_of(pair), Scope { section: scope.section, ..Scope::default() });
        whole.filter.fold_allocators = scope.filter.fold_allocators;
        let rows = if pair.is_some() { Rc::default() } else { session.rows(&whole, Grouping::Function)? };
        let ranked: Vec<_> = rows.iter().filter_map(|row| row.subject.function(&document.symbols)).collect();
        // Holding the pair keeps another from taking its address.
        Ok((
            Rc::new(OwnerColors::new(
                Owners::new(document, &marks),
                marks.fold_libraries,
                &ranked,
                &document.symbols,
            )),
            pair.clone(),
        ))
    })?;
    Ok(colors.0.clone())
}

/// Colours are ranked once, by the first view, so that they stay with their functions whatever is
/// picked later. Only bands, which must differ from each other, can take a new one.
fn palette(session: &Session, scope: &Scope, selected: &Option<FunctionKey>) -> Result<Palette> {
    let first_view = || {
        let (mut palette, mut scope) = (Palette::default(), Scope::default());
        scope.filter.fold_allocators = true;
        if let Ok(histories) = session.histories(&scope) {
            palette.reserve(histories.sites.iter().map(|site| site.function));
        } else if let Ok(rows) = session.rows(&scope, Grouping::Function) {
            palette.reserve(rows.iter().filter_map(|row| row.subject.function(&session.document.symbols)));
        }
        Ok(palette)
    };
    let mut palette = Palette::clone(&*session.document.cache.get("palette", &(), first_view)?);
    if let Ok(heap) = scope.heap(&session.document) {
        let histories = session.histories(scope)?;
        let mut bands = bands(&histories, heap, session.function(selected), HeapChart::MOST_BANDS);
        model::order::sort_by(&mut bands, Ord::cmp);
        palette.reserve(bands.into_iter().map(|site| histories.sites[site].function));
    }
    Ok(palette)
}
