use model::{Function, FunctionId, Symbols};
use serde::{Deserialize, Serialize};

/// Names a function in links and stored views, where an index would not survive another version.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(default)]
pub struct FunctionKey {
    pub name: String,
    pub module: String,
    pub file: String,
}

impl FunctionKey {
    pub fn of(function: FunctionId, symbols: &Symbols) -> Self {
        let Function { name, module, file } = symbols.function(function);
        let [name, module, file] = [name, module, file].map(|text| symbols.text(text).to_owned());
        Self { name, module, file }
    }

    /// The function of that name that agrees best in module and file.
    pub fn find(&self, symbols: &Symbols) -> Option<FunctionId> {
        let name = symbols.find_string(&self.name)?;
        let named = symbols.functions().iter().enumerate().filter(|(_, function)| function.name == name);
        let differences = |function: &Function| {
            (symbols.text(function.file) != self.file, symbols.text(function.module) != self.module)
        };
        named.min_by_key(|(_, function)| differences(function)).map(|(index, _)| FunctionId(index as u32))
    }
}
