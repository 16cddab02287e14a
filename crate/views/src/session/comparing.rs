//! The baseline, and the results that compare with it.

use std::rc::Rc;

use model::{Code, Document, Error, Result};
use query::compare::{Against, ChangeRow, Comparison, Pair};
use query::{Grouping, Scope};
use report::api::{Compared, compared};
use report::budget::{self, Budget, BudgetRequest};
use report::findings::{self, Finding};

use super::{Others, RowsRequest, Session};

impl Session {
    pub fn set_baseline(&mut self, baseline: Option<Document>) {
        self.others = baseline.map_or(Others::None, |baseline| Others::Baseline(Box::new(baseline)));
        self.pair_cache = Default::default();
        self.revision += 1;
    }

    pub(crate) fn baseline(&self) -> Option<&Document> {
        if let Others::Baseline(baseline) = &self.others { Some(baseline) } else { None }
    }

    pub fn compare(&self, request: &RowsRequest) -> Result<Compared> {
        let (scope, against) = (&request.scope, request.against);
        let (comparison, rows) = self.changes(scope, against, request.by.unwrap_or_default())?;
        Ok(compared(&comparison, &request.chosen(&rows), self.causes(scope, against)?.to_vec()))
    }

    /// What accounts for the change.
    pub(crate) fn causes(&self, scope: &Scope, against: Against) -> Result<Rc<Vec<Finding>>> {
        self.pair_cache.get("causes", &(scope, against), || {
            let comparison = self.comparison(scope, against)?;
            let flaw = |document: &Document| findings::fatal_flaw(document, document.sections.first()?);
            let flaw = flaw(&self.document).or_else(|| flaw(self.baseline()?));
            flaw.map_or_else(|| findings::compare::findings(&comparison), |flaw| Ok(vec![flaw]))
        })
    }

    /// With a baseline the limit is the greatest increase ("5%", "10MiB"); without, the greatest total.
    pub fn budget(&self, request: &BudgetRequest) -> Result<Budget> {
        match self.baseline() {
            Some(baseline) => budget::greatest_increase([baseline, &self.document], request),
            None => budget::greatest_total(&self.document, request),
        }
    }

    /// The section that `section` is compared with. A baseline's default is the one of the same title, or else
    /// at the same place.
    pub(crate) fn counterpart(&self, section: u32, chosen: Option<u32>) -> Option<u32> {
        let theirs = &self.baseline().unwrap_or(&self.document).sections;
        let is_there = |index: &u32| (*index as usize) < theirs.len();
        chosen.filter(is_there).or_else(|| {
            self.baseline()?;
            let title = &self.document.sections.get(section as usize)?.title;
            let mut candidates = Some(section).filter(is_there).into_iter().chain(0..theirs.len() as u32);
            let namesake = candidates.find(|&index| theirs[index as usize].title == *title);
            namesake.or(Some(section).filter(is_there)).or(Some(0))
        })
    }

    /// Matching the same runs again gives each function the same id, so a cached table stays valid when the cache drops its pair.
    pub(crate) fn pair(&self, scope: &Scope, against: Against, by: Grouping) -> Result<Rc<Pair>> {
        if matches!(by, Grouping::Thread | Grouping::CacheLine) {
            let cause = "Threads and cache lines differ from run to run, so they cannot be compared.";
            return Err(Error::new(cause).coded(Code::Incomparable));
        }
        let (baseline, by_place) = (self.baseline(), by != Grouping::Function);
        let sides = [(&self.document, scope.section), (baseline.unwrap_or(&self.document), against.section)];
        self.pair_cache
            .get("pair", &(scope.section, against.section, by_place), || Pair::new(sides, by_place))
    }

    /// With functions matched.
    pub(crate) fn comparison(&self, scope: &Scope, against: Against) -> Result<Rc<Comparison>> {
        self.comparison_by(scope, against, Grouping::Function)
    }

    pub(crate) fn comparison_by(
        &self,
        scope: &Scope,
        against: Against,
        by: Grouping,
    ) -> Result<Rc<Comparison>> {
        let compute = || Comparison::new(self.pair(scope, against, by)?, scope, against);
        self.pair_cache.get("comparison", &(scope, against, by), compute)
    }

    pub(crate) fn changes(
        &self,
        scope: &Scope,
        against: Against,
        by: Grouping,
    ) -> Result<(Rc<Comparison>, Rc<Vec<ChangeRow>>)> {
        let comparison = self.comparison_by(scope, against, by)?;
        let rows = self.pair_cache.get("changes", &(scope, against, by), || Ok(comparison.rows(by)))?;
        Ok((comparison, rows))
    }
}
