//! What the address of a frame says. Massif names no module for a frame that has a file, but the program
//! and its libraries lie far apart.

use model::{FrameId, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::signs::Kind;

/// Valgrind loads a program at 1 or 4 MiB, and libraries from 64 MiB on.
const FIRST_LIBRARY: u64 = 64 << 20;
/// The C library's code is smaller than this.
const LARGEST_SPAN: u64 = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    /// The executable, with the C library elsewhere.
    Program,
    CLibrary,
    /// Another library that is known by its names. One that is not may be the user's.
    Library,
}

#[derive(Default)]
pub struct Addresses {
    pub regions: FxHashMap<FrameId, Region>,
    /// For each inlined frame, the evidence of the function that it was inlined into, as an index.
    pub hosts: FxHashMap<FrameId, usize>,
}

impl Addresses {
    #[inline(never)]
    pub fn new(symbols: &Symbols, places: &[Evidence]) -> Self {
        let mut place_of = vec![None; symbols.frames().len()];
        for (index, place) in places.iter().enumerate() {
            place.frame.into_iter().for_each(|frame| place_of[frame.index()] = Some(index));
        }
        let seen = || {
            symbols.addresses().iter().filter_map(|&(frame, at)| Some((frame, place_of[frame.index()]?, at)))
        };
        let is_qualified = |place: usize| !places[place].name.is_short();
        let functions: FxHashMap<_, _> =
            seen().filter(|it| is_qualified(it.1)).map(|(_, it, at)| (at, it)).collect();
        let inlined = seen().filter(|it| !is_qualified(it.1));
        let hosts = inlined.filter_map(|(frame, _, at)| Some((frame, *functions.get(&at)?))).collect();

        let is = |place: usize, kind| places[place].matches.is(kind);
        let is_static = seen().any(|(_, place, at)| at < FIRST_LIBRARY && is(place, Kind::Reserved));
        if is_static || !symbols.mappings().is_empty() || seen().all(|(.., at)| at >= FIRST_LIBRARY) {
            return Self { hosts, ..Self::default() };
        }
        // A known function such as `fopen` marks its source file as the C library's. Any address between two
        // addresses in such files is in the C library too.
        let shared =
            || seen().filter(|&(_, place, at)| at >= FIRST_LIBRARY && places[place].module.is_empty());
        let files_of = |kinds: &[Kind]| -> FxHashSet<_> {
            let known = shared().filter(|it| kinds.iter().any(|&kind| is(it.1, kind)));
            known.map(|it| places[it.1].path).filter(|path| !path.is_empty()).collect()
        };
        let (of_libc, of_others) = (files_of(&[Kind::Reserved, Kind::Common]), files_of(&[Kind::Prefixed]));
        let is_mapped_apart = |place| is(place, Kind::Loader) || places[place].path.contains("vg_replace_");
        let landmarks =
            || shared().filter(|it| of_libc.contains(places[it.1].path) && !is_mapped_apart(it.1));
        let [low, high] = [landmarks().map(|it| it.2).min(), landmarks().map(|it| it.2).max()];
        let span = low.zip(high).filter(|(low, high)| high - low < LARGEST_SPAN);
        let region = |(frame, place, at): (_, usize, _)| match places[place].path {
            _ if at < FIRST_LIBRARY => Some((frame, Region::Program)),
            path if of_others.contains(path) => Some((frame, Region::Library)),
            path => (of_libc.contains(path) || span.is_some_and(|it| (it.0..=it.1).contains(&at)))
                .then_some((frame, Region::CLibrary)),
        };
        Self { regions: seen().filter_map(region).collect(), hosts }
    }
}
