//! Writes `FOLDER/protocol.ts`, the types of all that crosses the boundary, and `FOLDER/definitions.ts`, what the page
//! and the command must know of the state before they have an engine.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new();
        if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
            let docs = T::docs().unwrap_or_default();
            self.0.insert(T::ident(&config), format!("{docs}export {}\n", T::decl(&config)));
            T::visit_dependencies(self);
        }
    }
}

fn main() -> std::io::Result<()> {
    let mut found = Declarations::default();
    found.visit::<views::request::Requests>();
    found.visit::<views::command::RunsRequest>();
    found.visit::<views::Picture>();
    found.visit::<model::Code>();
    let folder = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_default());
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("protocol.ts"), found.0.into_values().collect::<Vec<_>>().join("\n"))?;
    std::fs::write(folder.join("definitions.ts"), definitions())
}

fn camel_case(name: &str) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_')
        .enumerate()
        .map(|(index, word)| if index > 0 { capital(word) } else { word.into() })
        .collect()
}

fn definitions() -> String {
    let field = |field: &views::Field| {
        let causes: Vec<_> =
            field.cleared_by.iter().map(|cause| format!("{cause:?}").to_lowercase()).collect();
        format!("  {}: {{ check: {:?}, clearedBy: {causes:?} }},\n", camel_case(field.name), field.check)
    };
    let filters = |is_listed: fn(bool) -> bool| -> Vec<_> {
        views::filters().filter(|it| is_listed(it.is_undoable)).map(|it| camel_case(it.field)).collect()
    };
    let flags = views::command::flags().map(|(views::Flag { name, value, repeats, help, .. }, kind)| {
        let value = value.map(|value| format!("value: {value:?}, ")).unwrap_or_default();
        format!("  {name:?}: {{ {value}repeats: {repeats}, help: {help:?}, kind: {kind:?} }},\n")
    });
    let definitions = [
        ("FIELDS", format!("{{\n{}}}", views::FIELDS.iter().map(field).collect::<String>())),
        ("FILTERS", format!("{:?}", filters(|_| true))),
        ("UNDOABLE_FILTERS", format!("{:?}", filters(|is_undoable| is_undoable))),
        ("FLAGS", format!("{{\n{}}}", flags.collect::<String>())),
    ];
    definitions.map(|(name, value)| format!("export const {name} = {value} as const;\n")).join("\n")
}
