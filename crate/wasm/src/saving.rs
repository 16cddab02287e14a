//! The boundary's calls for the index that the site keeps of a large profile.

use model::transfer;
use wasm_bindgen::prelude::*;

use crate::engine::{Engine, Reply, refusal};

// A block is a view of the wasm's memory, and valid only during the call.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ put(block: Uint8Array<ArrayBuffer>): boolean }")]
    pub type BlockSink;
    #[wasm_bindgen(method, catch)]
    fn put(this: &BlockSink, block: &[u8]) -> Reply<bool>;

    #[wasm_bindgen(typescript_type = "{ fill(block: Uint8Array): void }")]
    pub type BlockSource;
    #[wasm_bindgen(method, catch)]
    fn fill(this: &BlockSource, block: &mut [u8]) -> Reply<()>;
}

#[wasm_bindgen]
impl Engine {
    /// Gives false if the sink did not take every block.
    #[wasm_bindgen(js_name = saveTo)]
    pub fn save_to(&self, sink: &BlockSink) -> bool {
        transfer::save_to(&self.session.document, &mut |block| sink.put(block).unwrap_or(false))
    }

    #[wasm_bindgen(js_name = restoreFrom)]
    pub fn restore_from(size: usize, source: &BlockSource) -> Reply<Engine> {
        let document = transfer::restore_from(size, &mut |block| source.fill(block).is_ok());
        Ok(Self::new(document.map_err(refusal)?))
    }
}
