//! Runs in a worker of its own, which ends with its one answer and so frees the binaries' memory.

use binary::{Binary, add_binaries};
use model::transfer;
use wasm_bindgen::prelude::*;

/// Takes the first bytes of a file.
#[wasm_bindgen(js_name = buildId)]
pub fn build_id(head: &[u8]) -> Option<String> {
    binary::build_id_in(head)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Binaries(Vec<(String, Vec<u8>)>);

#[wasm_bindgen]
impl Binaries {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The bytes of each file follow its name. With its size, it takes no more memory than that.
    #[wasm_bindgen(js_name = nameFile)]
    pub fn name_file(&mut self, name: String, size: usize) {
        self.0.push((name, Vec::with_capacity(size)));
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.0.last_mut().into_iter().for_each(|(_, file)| file.extend_from_slice(bytes));
    }

    /// Takes and gives a saved profile. A refusal is thrown as its text.
    #[wasm_bindgen(js_name = addTo)]
    pub fn add_to(&self, saved: Vec<u8>) -> Result<Vec<u8>, String> {
        let add = || {
            let binaries: model::Result<Vec<_>> =
                self.0.iter().map(|(name, bytes)| Binary::open(name, bytes)).collect();
            let mut document = transfer::restore(&saved)?;
            drop(saved);
            add_binaries(&mut document, &binaries?);
            model::Result::Ok(transfer::save(&document))
        };
        add().map_err(|error| error.message)
    }
}
