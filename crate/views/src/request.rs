//! Every question that the page and the command ask of an open profile. TypeScript's side is generated from this.

use std::rc::Rc;

use chart::{Hit, Point};
use model::Result;
use query::{Rule, Scope, WantedFiles};
use report::findings::Finding;
use report::series::TrendResult;
use report::{Selection, api};
use serde::{Deserialize, Serialize};

use crate::command::{Applied, FlagRequest, PrintRequest, Printed, apply_flags, print};
use crate::drawing::{DrawRequest, Drawings, prepare};
use crate::overview::{Overview, overview};
use crate::parts::SectionOverview;
use crate::screen::{Act, Acted, Screen, act, screen, section};
use crate::session::{RowsRequest, SelectionRequest, Session, SourceText};
use crate::state::ViewState;
use crate::tables::{PageRequest, Rows, export, page};

/// Each request has its argument, its reply, and how that is found.
macro_rules! requests {
    (|$session:ident, $drawings:ident| $($(#[$doc:meta])* $name:ident($argument:tt: $type:ty) -> $reply:ty = $answer:expr;)*) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub enum Request {
            $($(#[$doc])* $name(Box<$type>),)*
        }

        #[derive(Serialize)]
        #[serde(untagged)]
        pub enum Reply {
            $($name(Box<$reply>),)*
        }

        /// The argument and the reply of each request.
        #[derive(ts_rs::TS)]
        #[ts(rename_all = "camelCase")]
        #[allow(non_snake_case, reason = "the fields are named as the variants are")]
        pub struct Requests {
            $($(#[$doc])* pub $name: ($type, $reply),)*
        }

        impl Request {
            pub fn answer(self, $session: &mut Session, $drawings: &mut Drawings) -> Result<Reply> {
                Ok(match self {
                    $(Self::$name(argument) => {
                        let $argument = *argument;
                        Reply::$name(Box::new($answer))
                    })*
                })
            }
        }
    };
}

requests! { |session, drawings|
    Info((): ()) -> api::Info = api::info(&session.document);
    Top(request: RowsRequest) -> api::Top = session.top(&request)?;
    Timeline(scope: Scope) -> api::Timeline = api::timeline(&session.document, &scope)?;
    Histograms(scope: Scope) -> Vec<api::HistogramInfo> = api::histograms(&session.document, &scope)?;
    Findings(scope: Scope) -> Rc<Vec<Finding>> = session.findings(&scope)?;
    Folded(scope: Scope) -> String = report::writer::folded(&*session.analysis(&scope)?, &session.document.symbols)?;
    Compare(request: RowsRequest) -> api::Compared = session.compare(&request)?;
    Trend(request: RowsRequest) -> TrendResult = session.trend(&request)?;
    Print(request: PrintRequest) -> Printed = print(session, &request)?;
    ApplyFlags(request: FlagRequest) -> Applied = apply_flags(session, &request)?;
    Overview((): ()) -> Overview = overview(session);
    Section(state: ViewState) -> Rc<SectionOverview> = section(session, &state)?;
    Screen(state: ViewState) -> Screen = screen(session, &state)?;
    /// Works out what the state's panels will ask for, while the page lays them out.
    Prepare(state: ViewState) -> () = prepare(session, state);
    Act(request: Act) -> Acted = act(session, request)?;
    Selection(request: SelectionRequest) -> Option<Selection> = session.selection(&request)?;
    /// Completes the text of a new rule.
    Suggest((scope, rule): (Scope, Rule)) -> Vec<String> = session.suggestions(&scope, &rule)?;
    SetSource(source: SourceText) -> () = session.set_source(source);
    WantedFiles((): ()) -> WantedFiles = query::wanted_files(&session.document);
    Page(request: PageRequest) -> Rows = page(session, &request)?;
    Export(request: PageRequest) -> String = export(session, &request)?;
    Svg(request: DrawRequest) -> String = drawings.svg(session, request)?;
    /// A drawing's slot, and a point in it.
    Hit((slot, point): (u32, Point)) -> Option<Hit> = drawings.hit(session, slot, point);
    /// From a point, the next in a direction that hits something else. Without one, the first that hits anything.
    NextHit((slot, from, direction): (u32, Option<Point>, Point)) -> Option<Point> = drawings.next_hit(session, slot, from, direction);
    Release(slot: u32) -> () = drawings.release(slot);
}

impl Reply {
    /// Parts of it go back into a state or a request, which leave out what is absent. Others have `null` for that.
    pub fn is_sparse(&self) -> bool {
        matches!(self, Self::ApplyFlags(_) | Self::Section(_) | Self::Screen(_) | Self::Act(_))
    }
}
