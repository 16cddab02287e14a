//! The boundary's calls for two profiles.

use model::transfer;
use wasm_bindgen::prelude::*;

use crate::engine::{Engine, Reply, read, refusal, write};

#[wasm_bindgen]
impl Engine {
    /// This profile as a buffer for another engine's `setBaseline`.
    pub fn save(&self) -> Reply<Vec<u8>> {
        Ok(transfer::save(self.0.document()))
    }

    #[wasm_bindgen(js_name = setBaseline)]
    pub fn set_baseline(&mut self, bytes: &[u8]) -> Reply<()> {
        self.0.set_baseline(Some(transfer::restore(bytes).map_err(refusal)?));
        Ok(())
    }

    #[wasm_bindgen(js_name = clearBaseline)]
    pub fn clear_baseline(&mut self) {
        self.0.set_baseline(None);
    }

    pub fn comparison(&self, request: JsValue) -> Reply {
        write(&self.0.comparison_overview(&read(request)?).map_err(refusal)?)
    }

    pub fn compare(&self, request: JsValue) -> Reply {
        write(&self.0.compare(&read(request)?).map_err(refusal)?)
    }

    pub fn budget(&self, request: JsValue) -> Reply {
        write(&self.0.budget(&read(request)?).map_err(refusal)?)
    }
}
