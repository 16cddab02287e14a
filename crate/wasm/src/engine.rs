use formats::{FORMATS, Loader};
use report::{api, findings};
use serde::Serialize;
use serde::de::DeserializeOwned;
use views::{DrawRequest, Session};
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

pub(crate) fn read<T: DeserializeOwned>(value: JsValue) -> Reply<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let cause = js_sys::Error::from(JsValue::from(error)).message();
        refusal(model::Error::new(format!("Bad option: {}", String::from(cause))))
    })
}

pub(crate) fn write(value: &impl Serialize) -> Reply {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))?)
}

/// Takes the bytes of a profile.
#[wasm_bindgen]
pub struct Intake(Loader);

#[wasm_bindgen]
impl Intake {
    #[wasm_bindgen(constructor)]
    pub fn new(format: Option<String>) -> Reply<Self> {
        format.map_or(Ok(Loader::default()), |name| Loader::with_format(&name)).map(Self).map_err(refusal)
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
        Ok(Engine(Session::new(self.0.finish().map_err(refusal)?)))
    }
}

/// Every format's name and title.
#[wasm_bindgen]
pub fn formats() -> Reply {
    write(&FORMATS.iter().map(|format| (format.name, format.title)).collect::<Vec<_>>())
}

/// Answers questions about one profile. `www/engine/host.ts` gives each method its types.
#[wasm_bindgen]
pub struct Engine(pub(crate) Session);

#[wasm_bindgen]
impl Engine {
    pub fn info(&self) -> Reply {
        write(&api::info(self.0.document()))
    }

    pub fn top(&self, request: JsValue) -> Reply {
        write(&self.0.top(&read(request)?).map_err(refusal)?)
    }

    pub fn timeline(&self, scope: JsValue) -> Reply {
        write(&api::timeline(self.0.document(), &read(scope)?).map_err(refusal)?)
    }

    pub fn histograms(&self, scope: JsValue) -> Reply {
        write(&api::histograms(self.0.document(), &read(scope)?).map_err(refusal)?)
    }

    pub fn overview(&self) -> Reply {
        write(&report::overview(self.0.document()))
    }

    pub fn section(&self, scope: JsValue) -> Reply {
        write(&report::section_overview(self.0.document(), &read(scope)?).map_err(refusal)?)
    }

    pub fn page(&self, request: JsValue) -> Reply {
        write(&self.0.page(&read(request)?).map_err(refusal)?)
    }

    /// Resizes the canvas to the chart.
    pub fn draw(&mut self, request: JsValue, canvas: &OffscreenCanvas, pixel_ratio: f64) -> Reply {
        let request: DrawRequest = read(request)?;
        let chart = self.0.prepare(&request).map_err(refusal)?;
        let mut surface = CanvasSurface::new(canvas, chart.size(), pixel_ratio, &request.theme)?;
        write(&self.0.draw(chart, &mut surface))
    }

    pub fn svg(&mut self, request: JsValue) -> Reply<String> {
        self.0.svg(read(request)?).map_err(refusal)
    }

    pub fn export(&self, request: JsValue) -> Reply<String> {
        self.0.export(&read(request)?).map_err(refusal)
    }

    pub fn folded(&self, scope: JsValue) -> Reply<String> {
        self.0.folded(&read(scope)?).map_err(refusal)
    }

    pub fn findings(&self, scope: JsValue) -> Reply {
        write(&findings::findings(self.0.document(), &read(scope)?).map_err(refusal)?)
    }

    pub fn selection(&self, spec: JsValue) -> Reply {
        write(&self.0.selection(&read(spec)?).map_err(refusal)?)
    }

    pub fn location(&self, spec: JsValue) -> Reply {
        write(&self.0.location(&read(spec)?).map_err(refusal)?)
    }

    #[wasm_bindgen(js_name = addSource)]
    pub fn add_source(&mut self, file: String, text: String) {
        self.0.add_source(file, text);
    }

    pub fn hit(&self, slot: u32, x: i32, y: i32) -> Reply {
        write(&self.0.hit(slot, (x, y)))
    }

    pub fn step(&self, slot: u32, from: JsValue, direction: JsValue) -> Reply {
        write(&self.0.step(slot, read(from)?, read(direction)?))
    }

    pub fn release(&mut self, slot: u32) {
        self.0.release(slot);
    }
}
