use formats::FORMATS;
use model::{Document, transfer};
use report::{api, findings};
use serde::Serialize;
use serde::de::DeserializeOwned;
use views::{DrawRequest, Drawings, PreparedChart, Session, TrendBuilder};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

use crate::canvas::CanvasSurface;

pub(crate) type Reply<T = JsValue> = Result<T, JsValue>;

/// An error named "ProfileError". Anything else that is thrown means that the instance has crashed.
pub(crate) fn refusal(error: model::Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.message);
    thrown.set_name("ProfileError");
    if let Some(line) = error.line {
        let _ = js_sys::Reflect::set(&thrown, &"line".into(), &(line as f64).into());
    }
    thrown.into()
}

/// A failed allocation traps without a panic. Throwing on a panic lets the worker tell the two apart.
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

fn read<T: DeserializeOwned>(value: JsValue) -> Reply<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let cause = js_sys::Error::from(JsValue::from(error)).message();
        refusal(model::Error::new(format!("Bad option: {}", String::from(cause))))
    })
}

/// What goes back into a state or a request must not hold `null`.
fn write_sparse(value: &impl Serialize) -> Reply {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

fn write(value: &impl Serialize) -> Reply {
    Ok(value.serialize(
        &serde_wasm_bindgen::Serializer::new()
            .serialize_missing_as_null(true)
            .serialize_maps_as_objects(true),
    )?)
}

/// Takes the bytes of a profile.
#[wasm_bindgen]
pub struct Loader(formats::Loader);

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(format: Option<String>) -> Reply<Self> {
        format
            .map_or(Ok(Default::default()), |name| formats::Loader::with_format(&name))
            .map(Self)
            .map_err(refusal)
    }

    #[wasm_bindgen(js_name = nameFile)]
    pub fn name_file(&mut self, name: &str) {
        self.0.name_file(name);
    }

    pub fn push(&mut self, bytes: &[u8]) -> Reply<()> {
        self.0.push(bytes).map_err(refusal)
    }

    #[wasm_bindgen(js_name = endFile)]
    pub fn end_file(&mut self) -> Reply<()> {
        self.0.end_file().map_err(refusal)
    }

    pub fn finish(self) -> Reply<Engine> {
        Ok(Engine::new(self.0.finish().map_err(refusal)?))
    }
}

/// Every format's name and title.
#[wasm_bindgen]
pub fn formats() -> Reply {
    write(&FORMATS.iter().map(|format| (format.name, format.title)).collect::<Vec<_>>())
}

/// "addition", "oneRun", "processes" or "trend". The heads lie end to end.
#[wasm_bindgen]
pub fn relation(names: Vec<String>, mut heads: &[u8], lengths: &[u32]) -> String {
    let heads = lengths.iter().map(|&length| heads.split_off(..length as usize).unwrap_or_default());
    match formats::relation(&names.iter().map(String::as_str).zip(heads).collect::<Vec<_>>()) {
        formats::Relation::Addition => "addition",
        formats::Relation::OneRun => "oneRun",
        formats::Relation::Processes => "processes",
        formats::Relation::Runs => "trend",
    }
    .to_owned()
}

/// Takes the runs of a trend.
#[wasm_bindgen]
pub struct Runs(TrendBuilder);

#[wasm_bindgen]
impl Runs {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Reply<Self> {
        Ok(Self(TrendBuilder::new(read(options)?)))
    }

    pub fn add(&mut self, name: &str, run: Engine) {
        self.0.add(name, run.session);
    }

    pub fn skip(&mut self, name: &str, problem: &str) {
        self.0.skip(name, problem);
    }

    pub fn finish(self) -> Reply<Engine> {
        Ok(Engine { session: self.0.finish().map_err(refusal)?, drawings: Drawings::default() })
    }
}

#[wasm_bindgen(js_name = isProgram)]
pub fn is_program(head: &[u8]) -> bool {
    formats::is_program(head)
}

#[wasm_bindgen(js_name = isProfile)]
pub fn is_profile(head: &[u8]) -> bool {
    formats::is_profile(head)
}

#[wasm_bindgen(js_name = isCutShort)]
pub fn is_cut_short(bytes: &[u8]) -> bool {
    formats::input::Decompressor::is_cut_short(bytes)
}

#[wasm_bindgen(js_name = sourceRefusal)]
pub fn source_refusal(path: &str) -> Option<String> {
    views::source_refusal(path).map(str::to_owned)
}

/// Text that stays text in Markdown.
#[wasm_bindgen]
pub fn markdown(text: &str) -> String {
    report::markdown_text(text)
}

/// Answers questions about one profile. `www/engine/queries.ts` gives each method its types.
#[wasm_bindgen]
pub struct Engine {
    pub(crate) session: Session,
    drawings: Drawings,
}

impl Engine {
    pub(crate) fn new(document: Document) -> Self {
        Self { session: Session::new(document), drawings: Drawings::default() }
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn info(&self) -> Reply {
        write(&api::info(&self.session.document))
    }

    pub fn top(&self, request: JsValue) -> Reply {
        write(&self.session.top(&read(request)?).map_err(refusal)?)
    }

    pub fn timeline(&self, scope: JsValue) -> Reply {
        write(&api::timeline(&self.session.document, &read(scope)?).map_err(refusal)?)
    }

    pub fn histograms(&self, scope: JsValue) -> Reply {
        write(&api::histograms(&self.session.document, &read(scope)?).map_err(refusal)?)
    }

    pub fn findings(&self, scope: JsValue) -> Reply {
        write(&findings::findings(&self.session.document, &read(scope)?).map_err(refusal)?)
    }

    pub fn folded(&self, scope: JsValue) -> Reply<String> {
        self.session.folded(&read(scope)?).map_err(refusal)
    }

    pub fn compare(&self, request: JsValue) -> Reply {
        write(&self.session.compare(&read(request)?).map_err(refusal)?)
    }

    pub fn trend(&self, request: JsValue) -> Reply {
        write(&self.session.trend_result(&read(request)?).map_err(refusal)?)
    }

    #[wasm_bindgen(js_name = trendState)]
    pub fn trend_state(&self) -> Reply {
        write_sparse(&self.session.trend_state())
    }

    #[wasm_bindgen(js_name = trendBudget)]
    pub fn trend_budget(&self, request: JsValue) -> Reply {
        write(&self.session.trend_budget(&read(request)?).map_err(refusal)?)
    }

    pub fn budget(&self, request: JsValue) -> Reply {
        write(&self.session.budget(&read(request)?).map_err(refusal)?)
    }

    /// This profile as a buffer for another engine's `setBaseline`.
    pub fn save(&self) -> Vec<u8> {
        transfer::save(&self.session.document)
    }

    #[wasm_bindgen(js_name = setBaseline)]
    pub fn set_baseline(&mut self, saved: Option<Vec<u8>>) -> Reply<()> {
        self.session.set_baseline(saved.map(|saved| transfer::restore(&saved)).transpose().map_err(refusal)?);
        self.drawings.release_comparisons();
        Ok(())
    }

    pub fn overview(&self) -> Reply {
        write(&views::overview(&self.session.document))
    }

    pub fn section(&self, state: JsValue) -> Reply {
        write_sparse(&*views::section(&self.session, &read(state)?).map_err(refusal)?)
    }

    pub fn screen(&self, state: JsValue) -> Reply {
        write_sparse(&views::screen(&self.session, &read(state)?).map_err(refusal)?)
    }

    pub fn act(&self, act: JsValue) -> Reply {
        write_sparse(&views::act(&self.session, read(act)?).map_err(refusal)?)
    }

    #[wasm_bindgen(js_name = applyFlags)]
    pub fn apply_flags(&self, state: JsValue, flags: JsValue) -> Reply {
        write_sparse(
            &views::apply_flags(&self.session, &read(state)?, &read::<Vec<_>>(flags)?).map_err(refusal)?,
        )
    }

    pub fn selection(&self, request: JsValue) -> Reply {
        write(&self.session.selection(&read(request)?).map_err(refusal)?)
    }

    #[wasm_bindgen(js_name = setSource)]
    pub fn set_source(&mut self, file: String, text: Option<String>) {
        self.session.set_source(file, text);
    }

    #[wasm_bindgen(js_name = wantedFiles)]
    pub fn wanted_files(&self) -> Reply {
        write(&self.session.wanted_files())
    }

    pub fn page(&self, request: JsValue) -> Reply {
        write(&views::page(&self.session, &read(request)?).map_err(refusal)?)
    }

    pub fn export(&self, request: JsValue) -> Reply<String> {
        views::export(&self.session, &read(request)?).map_err(refusal)
    }

    /// Resizes the canvas to the chart.
    pub fn draw(&mut self, request: JsValue, canvas: &OffscreenCanvas, pixel_ratio: f64) -> Reply {
        let request: DrawRequest = read(request)?;
        let chart = PreparedChart::new(&self.session, &request).map_err(refusal)?;
        let mut surface = CanvasSurface::new(canvas, chart.size(), pixel_ratio, &request.theme)?;
        write(&self.drawings.draw(&self.session, chart, &mut surface))
    }

    pub fn svg(&mut self, request: JsValue) -> Reply<String> {
        self.drawings.svg(&self.session, read(request)?).map_err(refusal)
    }

    pub fn hit(&self, slot: u32, x: i32, y: i32) -> Reply {
        write(&self.drawings.hit(&self.session, slot, (x, y)))
    }

    pub fn step(&self, slot: u32, from: JsValue, direction: JsValue) -> Reply {
        write(&self.drawings.step(&self.session, slot, read(from)?, read(direction)?))
    }

    pub fn release(&mut self, slot: u32) {
        self.drawings.release(slot);
    }
}
