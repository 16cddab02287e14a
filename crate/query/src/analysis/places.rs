//! Self costs and calls summed by the place where they arise.

use model::{Document, Frame, FunctionId, add_to};

use super::visit_places;
use crate::numbers::{Keyed, add_count};
use crate::{Analysis, AtLine, Wanted};

/// A line's self cost, or its calls to one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub frame: Frame,
    /// 0 unless addresses were asked for.
    pub address: u64,
    pub callee: Option<FunctionId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaceCost {
    pub place: Place,
    /// Of calls, only the outermost count, so that recursion adds no cost twice.
    pub cost: i64,
    pub calls: Option<i64>,
    pub is_estimated: bool,
}

/// Every line that has a number; or with `addresses_of`, every address of that function. In no particular order.
pub fn places(document: &Document, analysis: &Analysis, addresses_of: Option<FunctionId>) -> Vec<PlaceCost> {
    let mut sums = Keyed::<Place, PlaceCost>::new();
    let mut last = 0;
    let wanted = addresses_of.map_or(Wanted::Lines, Wanted::AddressesOf);
    visit_places(document, analysis, wanted, &mut |found, is_estimated| {
        let at = found.place();
        let (callee, calls, cost) = match found {
            AtLine::SelfCost(_) => (None, None, at.cost),
            AtLine::Call(call) => {
                (Some(call.callee), call.calls, if call.is_recursive { 0 } else { at.cost })
            }
        };
        if addresses_of.map_or(at.line == 0, |function| function != at.function) {
            return;
        }
        let place = Place { frame: at.frame(), address: addresses_of.and(at.address).unwrap_or(0), callee };
        // A line's instructions follow each other.
        if sums.values.get(last).is_none_or(|sum| sum.place != place) {
            last = sums.index(place, || PlaceCost { place, cost: 0, calls: None, is_estimated });
        }
        add_to(&mut sums.values[last].cost, cost);
        sums.values[last].is_estimated |= is_estimated;
        add_count(&mut sums.values[last].calls, calls);
    });
    // A filter's estimates can exceed what it keeps, most of all in a cycle.
    let limits =
        analysis.changes.is_some() && sums.values.iter().all(|sum| sum.cost >= 0) && analysis.total >= 0;
    for sum in
        sums.values.iter_mut().filter(|sum| limits && sum.place.callee.is_some() && sum.cost > analysis.total)
    {
        (sum.cost, sum.is_estimated) = (analysis.total, true);
    }
    sums.values
}

/// Each line once, with the cost of its calls as its own.
pub fn with_calls(places: &[PlaceCost]) -> Vec<PlaceCost> {
    let mut sums = Keyed::<Place, PlaceCost>::new();
    for found in places {
        let place = Place { callee: None, ..found.place };
        let sum = sums.entry(place, || PlaceCost { place, cost: 0, calls: None, is_estimated: false });
        add_to(&mut sum.cost, found.cost);
        sum.is_estimated |= found.is_estimated;
    }
    sums.values
}
