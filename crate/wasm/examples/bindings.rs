//! Writes `FOLDER/protocol.ts`, the types of all that crosses the boundary, and `FOLDER/definitions.ts`, what the page
//! and the command must know of the state before they have an engine.

use std::collections::BTreeMap;

use report::{api, budget};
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
    found.visit::<api::Info>();
    found.visit::<api::Top>();
    found.visit::<api::Timeline>();
    found.visit::<api::HistogramInfo>();
    found.visit::<api::Compared>();
    found.visit::<budget::Budget>();
    found.visit::<budget::BudgetRequest>();
    found.visit::<chart::Hit>();
    found.visit::<report::Selection>();
    found.visit::<views::Act>();
    found.visit::<views::Acted>();
    found.visit::<views::CompareRequest>();
    found.visit::<views::DrawRequest>();
    found.visit::<views::Overview>();
    found.visit::<views::PageRequest>();
    found.visit::<views::Picture>();
    found.visit::<views::Rows>();
    found.visit::<views::Screen>();
    found.visit::<views::SectionOverview>();
    found.visit::<views::SelectionRequest>();
    found.visit::<views::TopRequest>();
    found.visit::<report::trend::TrendResult>();
    found.visit::<views::TrendOptions>();
    found.visit::<views::TrendRequest>();
    found.visit::<views::WantedFiles>();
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
    let fields = views::FIELDS.iter().map(|(name, check)| format!("  {}: {check:?},\n", camel_case(name)));
    let filters = views::filters().filter(|filter| filter.is_undoable).map(|filter| camel_case(filter.field));
    let flags = views::flags().map(|(views::Flag { name, value, repeats, help, .. }, compares, is_of_view)| {
        let value = value.map(|value| format!("value: {value:?}, ")).unwrap_or_default();
        format!("  {name:?}: {{ {value}repeats: {repeats}, help: {help:?}, compares: {compares}, isOfView: {is_of_view} }},\n")
    });
    format!(
        "export const FIELDS = {{\n{}}} as const;\n\nexport const FILTERS = {:?} as const;\n\nexport const FLAGS = {{\n{}}} as const;\n",
        fields.collect::<String>(),
        filters.collect::<Vec<_>>(),
        flags.collect::<String>(),
    )
}
