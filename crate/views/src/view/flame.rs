use chart::{Chart, FlameChart, FlameSource, Matches};
use model::Result;
use query::compare::{Against, ChangeTree};
use query::{Scope, Search, TreeShape};
use report::FunctionKey;

use super::top::{self, Costs};
use super::tree;
use crate::parts::{ChartPanel, Context, Control, Layout, Panel, View, Viewport, Zoom, ZoomField};
use crate::session::Session;

pub const VIEW: View =
    View::new("flame", "Flame graph", |_, section| query::has_calls(section), layout).comparing();

#[derive(Hash)]
struct Flame {
    scope: Scope,
    against: Option<Against>,
    shape: TreeShape,
    span: Zoom,
    search: String,
    selected: Option<FunctionKey>,
    has_start_up: bool,
}

fn layout(context: &Context) -> Layout {
    let (state, (scope, shape)) = (context.state, tree::scope_and_shape(context));
    let (search, selected) = (state.search.clone().unwrap_or_default(), state.selected.clone());
    let has_start_up = state.start_up == Some(true);
    let start_up =
        context.checkbox("Start-up frames", has_start_up, |state, on| state.start_up = on.then_some(true));
    let flame = Flame {
        scope,
        against: context.against(),
        shape,
        span: Zoom(state.span),
        search,
        selected,
        has_start_up,
    };
    let chart = Panel::chart("flame", flame, draw)
        .with_options(ChartPanel {
            has_legend: true,
            shows_owners: true,
            ..ChartPanel::zooming(ZoomField::Span)
        })
        .on_hit(context, |state, hit| (state.selected, state.line) = (hit.function, None))
        .with([state.span.map(|_| context.button("Reset zoom", |state| state.span = None))])
        .with([(!shape.is_inverted).then_some(start_up)])
        .with(tree::controls(context))
        .with([Some(Control::Search)]);
    let table = match context.against() {
        Some(_) => Costs::new(context, top::grouping(context)).panel(""),
        None => tree::call_tree(context),
    };
    [chart, table.hidden()].into()
}

fn draw(session: &Session, flame: &Flame, viewport: Viewport) -> Result<Box<dyn Chart>> {
    let Flame { scope, against, shape, span: Zoom(span), search, selected, has_start_up } = flame;
    let matches = |symbols, costs: &dyn Fn(&[bool]) -> [i64; 2]| {
        let Some(finder) = Search::new(search) else { return Ok(None) };
        let find = || {
            let is_match = finder.marks(symbols);
            let [cost_before, cost] = costs(&is_match);
            Ok(Matches { cost, cost_before, is_match })
        };
        session.pair_cache.get("matches", &(scope, against, search), find).map(Some)
    };
    let comparison = against.map(|against| session.comparison(scope, against)).transpose()?;
    let mut chart;
    if let Some(comparison) = &comparison {
        let (symbols, grow) = (comparison.symbols(), || Ok(ChangeTree::new(comparison.clone(), *shape)));
        let tree = session.pair_cache.get("change tree", &(scope, against, shape), grow)?;
        chart = FlameChart::new(FlameSource::Changes(tree.clone()), tree.merged.clone(), *span);
        chart.selected = selected.as_ref().and_then(|key| comparison.pair.find(key));
        chart.matches = matches(symbols, &|marks| {
            comparison.sides.each_ref().map(|side| query::marked_cost(side, symbols, marks))
        })?;
    } else {
        let (symbols, analysis) = (&session.document.symbols, session.analysis(scope)?);
        chart = FlameChart::new(FlameSource::Single(analysis.clone()), session.tree(scope, *shape)?, *span);
        chart.selected = session.function(selected);
        chart.matches = matches(symbols, &|marks| [0, query::marked_cost(&analysis, symbols, marks)])?;
    }
    (chart.scroll, chart.skips_start_up) = (viewport.scroll, !has_start_up);
    Ok(Box::new(chart))
}
