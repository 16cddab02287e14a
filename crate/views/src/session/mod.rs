//! One open profile, and the results that several views share.

mod comparing;
mod series;

use std::cell::RefCell;
use std::rc::Rc;

use model::{Cache, Document, Error, FunctionId, Result};
use query::compare::{Against, Pair};
use query::history::Histories;
use query::{Analysis, Filter, Grouping, Row, Scope, Tree, TreeShape};
use report::findings::{Finding, findings};
use report::{FunctionKey, Selection, api};
use serde::Deserialize;
pub use series::FileRuns;

pub struct Session {
    pub document: Document,
    others: Others,
    /// Counts the changes of the baseline.
    pub(crate) revision: u32,
    pub(crate) sources: Vec<SourceText>,
    pub(crate) sources_revision: u32,
    /// For what may depend on the baseline. The document keeps the rest.
    pub(crate) pair_cache: Cache,
}

#[derive(Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
pub struct SourceText {
    /// As the profile names it.
    pub file: String,
    pub text: Option<String>,
    /// As it was for the baseline.
    pub earlier: Option<String>,
    /// The user's other files of this name, if the profile cannot tell them apart.
    pub namesakes: Option<Vec<String>>,
}

/// What was read besides the document.
enum Others {
    None,
    Baseline(Box<Document>),
    /// The document is the last of these runs. It gives the sections, metrics and names to choose from.
    Files(Box<FileRuns>),
}

/// The API's question about one profile, a pair or a series.
#[derive(Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
#[serde(default)]
pub struct RowsRequest {
    pub scope: Scope,
    #[ts(as = "Option<Against>", optional)]
    pub against: Against,
    pub by: Option<Grouping>,
    pub limit: Option<u32>,
    /// Those of a series' runs.
    pub sizes: Option<String>,
    /// The rows at these places of the ranking, in this order, in place of the first.
    #[serde(skip)]
    pub places: Option<Vec<u32>>,
}

impl RowsRequest {
    fn chosen<'a, T>(&self, ranked: &'a [T]) -> Vec<&'a T> {
        match &self.places {
            Some(places) => places.iter().map(|&place| &ranked[place as usize]).collect(),
            None => ranked.iter().take(self.limit.unwrap_or(u32::MAX) as usize).collect(),
        }
    }
}

#[derive(Debug, Default, Deserialize, ts_rs::TS)]
#[ts(optional_fields)]
pub struct SelectionRequest {
    pub scope: Scope,
    pub against: Option<Against>,
    pub selected: FunctionKey,
}

impl Session {
    pub fn new(document: Document) -> Self {
        let (pair_cache, sources) = Default::default();
        Self { document, others: Others::None, revision: 0, sources, sources_revision: 0, pair_cache }
    }

    /// The one whose symbols a panel speaks in.
    pub(crate) fn document_of<'a>(&'a self, pair: &'a Option<Rc<Pair>>) -> &'a Document {
        pair.as_ref().map_or(&self.document, |pair| &pair.document)
    }

    pub fn top(&self, request: &RowsRequest) -> Result<api::Top> {
        let rows = self.rows(&request.scope, request.by.unwrap_or_default())?;
        Ok(api::top_of(&self.document, &*self.analysis(&request.scope)?, &request.chosen(&rows)))
    }

    /// The costliest functions or modules that have the rule's text in their names, as a table shows them.
    pub fn suggestions(&self, scope: &Scope, rule: &query::Rule) -> Result<Vec<String>> {
        const MOST: usize = 20;
        let by = if rule.target == query::Target::Module { Grouping::Module } else { Grouping::Function };
        let (symbols, search, mut names) =
            (&self.document.symbols, query::Search::new(&rule.text), Vec::new());
        for row in self.rows(scope, by)?.iter().filter(|row| {
            !row.subject.is_other() && row.subject != query::Subject::Module(model::StringId::EMPTY)
        }) {
            let is_sought = |text: &str| search.as_ref().is_none_or(|it| it.matches_text(text));
            if names.len() < MOST && is_sought(&query::demangled(&row.subject.name(symbols))) {
                let name = report::Label::of(row.subject, symbols).short;
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        Ok(names)
    }

    pub fn selection(&self, request: &SelectionRequest) -> Result<Option<Selection>> {
        let SelectionRequest { scope, against, selected } = request;
        if let Some(against) = *against {
            let (comparison, rows) = self.changes(scope, against, Grouping::Function)?;
            let function = comparison.pair.find(selected);
            return Ok(function.map(|function| report::compared_selection(&comparison, &rows, function)));
        }
        let (analysis, rows) = (self.analysis(scope)?, self.rows(scope, Grouping::Function)?);
        let function = selected.find(&self.document.symbols);
        Ok(function.map(|function| report::selection(&self.document, &analysis, &rows, function)))
    }

    /// Replaces what was known of that file.
    pub fn set_source(&mut self, source: SourceText) {
        self.sources.retain(|known| known.file != source.file);
        self.sources.push(source);
        self.sources_revision += 1;
    }

    pub(crate) fn source(&self, file: &str) -> Option<&str> {
        self.sources.iter().find(|known| known.file == file)?.text.as_deref()
    }

    pub(crate) fn namesakes(&self, file: &str) -> &[String] {
        let known = self.sources.iter().find(|known| known.file == file);
        known.and_then(|known| known.namesakes.as_deref()).unwrap_or_default()
    }

    pub(crate) fn earlier_source(&self, file: &str) -> Option<&str> {
        self.baseline().and(self.sources.iter().find(|known| known.file == file))?.earlier.as_deref()
    }

    pub(crate) fn function(&self, key: &Option<FunctionKey>) -> Option<FunctionId> {
        key.as_ref()?.find(&self.document.symbols)
    }

    /// Whether a heap's snapshot has the function on any stack. True if no function is selected, or this is no heap.
    pub(crate) fn has_function(&self, scope: &Scope, key: &Option<FunctionKey>, index: usize) -> bool {
        let (Ok(heap), Some(function)) = (scope.heap(&self.document), self.function(key)) else {
            return true;
        };
        let is_it = |frame| self.document.symbols.frame(frame).function == function;
        let has_it = |(path, _)| heap.paths.walk_back(path).any(is_it);
        heap.snapshots.get(index).is_some_and(|snapshot| heap.entries(snapshot).any(has_it))
    }

    /// The selected function's node in the scope's graph; without one, that of the largest self cost.
    pub(crate) fn centre(&self, scope: &Scope, selected: &Option<FunctionKey>) -> Result<usize> {
        let (analysis, symbols) = (self.analysis(scope)?, &self.document.symbols);
        let graph = analysis.graph(symbols);
        if let Some(node) = self.function(selected).and_then(|function| graph.node_of(function)) {
            return Ok(node);
        }
        let rows = self.rows(scope, Grouping::Function)?;
        let mut named = rows.iter().filter(|row| !row.subject.is_other());
        let largest = named.find_map(|row| graph.node_of(row.subject.function(symbols)?));
        largest.ok_or_else(|| Error::new("No function has a cost here."))
    }

    /// Spells out the default metric, so that equal scopes share their results.
    fn normal(&self, scope: &Scope) -> Result<Scope> {
        let section = scope.section(&self.document)?;
        Ok(Scope { metric: Some(scope.formula(section)?.metric.name), ..scope.clone() })
    }

    pub(crate) fn analysis(&self, scope: &Scope) -> Result<Rc<Analysis>> {
        let scope = self.normal(scope)?;
        self.document.cache.get("analysis", &scope, || Analysis::new(&self.document, &scope))
    }

    pub(crate) fn rows(&self, scope: &Scope, by: Grouping) -> Result<Rc<Vec<Row>>> {
        by.check(scope.section(&self.document)?)?;
        let compute = || Ok(query::rows(&self.document, &*self.analysis(scope)?, by));
        self.document.cache.get("rows", &(self.normal(scope)?, by), compute)
    }

    pub(crate) fn tree(&self, scope: &Scope, shape: TreeShape) -> Result<Rc<RefCell<Tree>>> {
        self.document
            .cache
            .get("tree", &(scope, shape), || Ok(RefCell::new(Tree::new(&*self.analysis(scope)?, shape))))
    }

    pub(crate) fn findings(&self, scope: &Scope) -> Result<Rc<Vec<Finding>>> {
        self.document.cache.get("findings", &self.normal(scope)?, || findings(&self.document, scope))
    }

    /// The route of the finding about this function, or else of the first that has one. Filters play no part.
    pub(crate) fn route(&self, scope: &Scope, about: &Option<FunctionKey>) -> Result<Vec<FunctionId>> {
        let Filter { wrappers, mine, not_mine, .. } = scope.filter.clone();
        let filter = Filter { wrappers, mine, not_mine, ..Filter::default() };
        let Scope { section, metric, part, .. } = scope.clone();
        let findings = self.findings(&Scope { section, metric, part, filter, ..Scope::default() })?;
        let is_sought =
            |it: &&Finding| !it.route.is_empty() && (about.is_none() || it.link.selected == *about);
        let frames = findings.iter().find(is_sought).into_iter().flat_map(|finding| &finding.route);
        Ok(frames.filter_map(|frame| self.function(&frame.link.selected)).collect())
    }

    /// Gives each frame the text of its line, where the source is at hand.
    pub(crate) fn with_sources(&self, findings: &[Finding]) -> Vec<Finding> {
        const LONGEST_LINE: usize = 100;
        let mut findings = findings.to_vec();
        for frame in findings.iter_mut().flat_map(|finding| &mut finding.route) {
            let text = |(file, line): &(String, u32)| self.source(file)?.lines().nth(*line as usize - 1);
            let text = frame.link.line.as_ref().filter(|it| self.namesakes(&it.0).is_empty()).and_then(text);
            frame.source = text.map(|text| query::cut(text.trim(), LONGEST_LINE).to_string());
        }
        findings
    }

    pub(crate) fn histories(&self, scope: &Scope) -> Result<Rc<Histories>> {
        let mut scope = Scope { snapshot: None, ..self.normal(scope)? };
        scope.filter.minimum = 0.0;
        self.document.cache.get("histories", &scope, || Histories::new(&self.document, &scope))
    }
}
