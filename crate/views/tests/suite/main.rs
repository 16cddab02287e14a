mod charts;
mod compare;
mod one_answer;
mod ownership;
mod screens;
mod trees;
mod workspace;

use chart::SvgSurface;
use views::{DrawRequest, Drawings, Picture, PreparedChart, Session, ViewState};

fn open(profile: &str) -> Session {
    Session::new(formats::load(profile.as_bytes()).unwrap())
}

fn in_view(view: &str) -> ViewState {
    ViewState { view: Some(view.into()), ..ViewState::default() }
}

/// Draws a state's first chart into slot 1, and looks at its middle.
fn draw(session: &Session, state: ViewState, (width, height): (u32, u32)) -> (SvgSurface, Picture, Drawings) {
    let panels = views::screen(session, &state).unwrap().panels;
    let panel = panels.into_iter().find(|panel| panel.chart.is_some()).unwrap().id;
    let request = DrawRequest { slot: Some(1), state, panel, width, height, ..DrawRequest::default() };
    let prepared = PreparedChart::new(session, &request).unwrap();
    let mut surface = SvgSurface::new(prepared.size.0, prepared.size.1, &request.theme);
    let mut drawings = Drawings::default();
    let picture = drawings.draw(session, prepared, &mut surface);
    drawings.hit(session, 1, (width as i32 / 2, height as i32 / 2));
    (surface, picture, drawings)
}
