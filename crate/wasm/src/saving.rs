//! The boundary's calls for the index that the site keeps of a large profile.

use model::transfer;
use wasm_bindgen::prelude::*;

use crate::engine::{Engine, Reply, refusal};

// A chunk is a view of the wasm's memory, and valid only during the call.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ put(chunk: Uint8Array<ArrayBuffer>): boolean }")]
    pub type ChunkSink;
    #[wasm_bindgen(method, catch)]
    fn put(this: &ChunkSink, chunk: &[u8]) -> Reply<bool>;

    #[wasm_bindgen(typescript_type = "{ fill(chunk: Uint8Array): void }")]
    pub type ChunkSource;
    #[wasm_bindgen(method, catch)]
    fn fill(this: &ChunkSource, chunk: &mut [u8]) -> Reply<()>;
}

#[wasm_bindgen]
impl Engine {
    /// Gives false if the sink did not take every chunk.
    #[wasm_bindgen(js_name = saveTo)]
    pub fn save_to(&self, sink: &ChunkSink) -> bool {
        transfer::save_to(&self.session.document, &mut |chunk| sink.put(chunk).unwrap_or(false))
    }

    #[wasm_bindgen(js_name = restoreFrom)]
    pub fn restore_from(size: usize, source: &ChunkSource) -> Reply<Engine> {
        let document = transfer::restore_from(size, &mut |chunk| source.fill(chunk).is_ok());
        Ok(Self::new(document.map_err(refusal)?))
    }
}
