//! How much each allocation site holds over time.

use model::{Document, FunctionId, Result, add_to, order};

use crate::{Rewriter, Scope, Subject};

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub function: FunctionId,
    /// Snapshot index and bytes, in order, for the detailed snapshots that name the site.
    pub points: Vec<(u32, i64)>,
    pub largest: i64,
}

impl Site {
    pub fn bytes_at(&self, snapshot: usize) -> i64 {
        let found = self.points.binary_search_by_key(&snapshot, |&(index, _)| index as usize);
        found.map_or(0, |point| self.points[point].1)
    }
}

/// Ordered by the most that each ever holds. Placeholders are sites too, so that sums agree.
#[inline(never)]
pub fn sites(document: &Document, scope: &Scope) -> Result<Vec<Site>> {
    let (heap, symbols) = (scope.heap(document)?, &document.symbols);
    let function_of_path = Rewriter::new(document, scope)?.sites(&heap.paths);
    let mut sites: Vec<Site> = Vec::new();
    let mut site_of_function = crate::Paged::<Option<_>>::new(symbols.functions().len());
    for (index, snapshot) in heap.snapshots.iter().enumerate() {
        for (path, bytes) in heap.entries(snapshot) {
            let Some(function) = function_of_path[path.index()] else { continue };
            let site = *site_of_function[function.index()].get_or_insert_with(|| {
                sites.push(Site { function, points: Vec::new(), largest: 0 });
                sites.len() - 1
            });
            match sites[site].points.last_mut() {
                Some((last, sum)) if *last == index as u32 => add_to(sum, bytes),
                _ => sites[site].points.push((index as u32, bytes)),
            }
        }
    }
    for site in &mut sites {
        site.largest = site.points.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0);
    }
    order::sort_by(&mut sites, |a, b| {
        let by_name = || Subject::Function(a.function).compare(Subject::Function(b.function), symbols);
        b.largest.cmp(&a.largest).then_with(by_name)
    });
    Ok(sites)
}
