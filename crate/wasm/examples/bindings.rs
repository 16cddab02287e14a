//! Writes the TypeScript types of everything that crosses the boundary into `FOLDER/protocol.ts`.

use std::collections::BTreeMap;

use chart::Hit;
use report::{api, compare};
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
    found.visit::<report::Overview>();
    found.visit::<report::SectionOverview>();
    found.visit::<report::Page>();
    found.visit::<views::TopRequest>();
    found.visit::<views::PageRequest>();
    found.visit::<views::DrawRequest>();
    found.visit::<views::Picture>();
    found.visit::<Hit>();
    found.visit::<report::Selection>();
    found.visit::<report::Location>();
    found.visit::<report::findings::Finding>();
    found.visit::<views::CompareRequest>();
    found.visit::<views::BudgetRequest>();
    found.visit::<compare::ComparisonOverview>();
    found.visit::<compare::Compared>();
    found.visit::<compare::Budget>();
    let folder = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_default());
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("protocol.ts"), found.0.into_values().collect::<Vec<_>>().join("\n"))
}
