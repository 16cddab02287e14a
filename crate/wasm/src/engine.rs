use formats::FORMATS;
use model::{Code, Document, transfer};
use serde::Serialize;
use serde::de::DeserializeOwned;
use views::command::RunReader;
use views::request::Request;
use views::{DrawRequest, Drawings, PreparedChart, Session};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

use crate::canvas::CanvasSurface;

pub(crate) type Reply<T = JsValue> = Result<T, JsValue>;

/// An error named "ProfileError". Anything else that is thrown means that the instance has crashed.
pub(crate) fn refusal(error: model::Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.message);
    thrown.set_name("ProfileError");
    let _ = js_sys::Reflect::set(&thrown, &"code".into(), &write(&error.code).unwrap_or_default());
    if let Some(line) = error.line {
        let _ = js_sys::Reflect::set(&thrown, &"line".into(), &(line as f64).into());
    }
    thrown.into()
}

fn unreadable(error: model::Error) -> JsValue {
    refusal(error.coded(Code::Unreadable))
}

/// A panic would otherwise trap, and lose its message and its place in the source.
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

fn read<T: DeserializeOwned>(value: JsValue) -> Reply<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let cause = js_sys::Error::from(JsValue::from(error)).message();
        refusal(model::Error::new(format!("Bad option: {}", String::from(cause))).coded(Code::BadOption))
    })
}

fn write(value: &impl Serialize) -> Reply {
    write_as(value, false)
}

fn write_as(value: &impl Serialize, is_sparse: bool) -> Reply {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    Ok(value.serialize(&serializer.serialize_missing_as_null(!is_sparse))?)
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
            .map_err(|error| refusal(error.coded(Code::BadOption)))
    }

    #[wasm_bindgen(js_name = nameFile)]
    pub fn name_file(&mut self, name: &str) {
        self.0.name_file(name);
    }

    pub fn push(&mut self, bytes: &[u8]) -> Reply<()> {
        self.0.push(bytes).map_err(unreadable)
    }

    #[wasm_bindgen(js_name = endFile)]
    pub fn end_file(&mut self) -> Reply<()> {
        self.0.end_file().map_err(unreadable)
    }

    pub fn finish(self) -> Reply<Engine> {
        Ok(Engine::new(self.0.finish().map_err(unreadable)?))
    }
}

/// Every format's name and title.
#[wasm_bindgen(unchecked_return_type = "[string, string][]")]
pub fn formats() -> Reply {
    write(&FORMATS.iter().map(|format| (format.name, format.title)).collect::<Vec<_>>())
}

/// "addition", "oneRun", "processes" or "trend", with a question mark if that is a guess. The heads lie end to end.
#[wasm_bindgen]
pub fn relation(names: Vec<String>, mut heads: &[u8], lengths: &[u32]) -> String {
    let heads = lengths.iter().map(|&length| heads.split_off(..length as usize).unwrap_or_default());
    match formats::relation(&names.iter().map(String::as_str).zip(heads).collect::<Vec<_>>()) {
        formats::Relation::Addition => "addition",
        formats::Relation::OneRun => "oneRun",
        formats::Relation::Processes => "processes",
        formats::Relation::Runs => "trend",
        formats::Relation::Unsure { are_near: true } => "processes?",
        formats::Relation::Unsure { are_near: false } => "trend?",
    }
    .to_owned()
}

/// Takes the runs of a trend.
#[wasm_bindgen]
pub struct Runs(RunReader);

#[wasm_bindgen]
impl Runs {
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "object")] options: JsValue) -> Reply<Self> {
        Ok(Self(RunReader::new(read(options)?)))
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

#[wasm_bindgen(js_name = isSurelyProfile)]
pub fn is_surely_profile(head: &[u8]) -> bool {
    formats::is_surely_profile(head)
}

#[wasm_bindgen(js_name = checkSizes)]
pub fn check_sizes(sizes: &str, runs: usize) -> Reply<()> {
    views::parse_sizes(sizes, runs).map(drop).map_err(refusal)
}

#[wasm_bindgen(js_name = isCutShort)]
pub fn is_cut_short(bytes: &[u8]) -> bool {
    formats::input::Decompressor::is_cut_short(bytes)
}

/// For each path below a folder that the user chose: why its file is not taken as source, if it is not.
#[wasm_bindgen(js_name = sourceRefusals, unchecked_return_type = "(string | undefined)[]")]
pub fn source_refusals(paths: Vec<String>) -> Reply {
    write_as(&paths.iter().map(|path| views::source_refusal(path)).collect::<Vec<_>>(), true)
}

/// Answers questions about one profile.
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
    /// Takes one of `views::request`, as `{ name: argument }`.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn ask(&mut self, #[wasm_bindgen(unchecked_param_type = "object")] request: JsValue) -> Reply {
        let reply =
            read::<Request>(request)?.answer(&mut self.session, &mut self.drawings).map_err(refusal)?;
        write_as(&reply, reply.is_sparse())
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

    /// Resizes the canvas to the chart.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn draw(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "object")] request: JsValue,
        canvas: &OffscreenCanvas,
        pixel_ratio: f64,
    ) -> Reply {
        let request: DrawRequest = read(request)?;
        let chart = PreparedChart::new(&self.session, &request).map_err(refusal)?;
        let mut surface = CanvasSurface::new(canvas, chart.size, pixel_ratio, &request.theme)?;
        write(&self.drawings.draw(&self.session, chart, &mut surface))
    }
}
