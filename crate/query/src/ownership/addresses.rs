//! What the address of a frame says. Massif names no module for a frame that has a file, but the program
//! and its libraries lie far apart.

use model::{FrameId, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use super::c;
use super::evidence::Evidence;

/// Valgrind loads a program at 1 or 4 MiB, and libraries from 64 MiB on.
const FIRST_LIBRARY: u64 = 64 << 20;
/// The C library's code is smaller than this.
const LARGEST_SPAN: u64 = 2 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Region {
    #[default]
    Unknown,
    /// The executable, with the C library elsewhere.
    Program,
    CLibrary,
}

#[derive(Default)]
pub struct Addresses {
    regions: Vec<Region>,
    /// For each inlined frame, the evidence of the function that it was inlined into, as an index.
    hosts: FxHashMap<FrameId, usize>,
}

impl Addresses {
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

        let is_static = seen().any(|(_, place, at)| at < FIRST_LIBRARY && c::is_reserved(&places[place]));
        let mut regions = vec![Region::Unknown; place_of.len()];
        if is_static || !symbols.mappings().is_empty() || seen().all(|(.., at)| at >= FIRST_LIBRARY) {
            return Self { regions, hosts };
        }
        // A known function such as `fopen` marks its source file as the C library's. Any address between two
        // addresses in such files is in the C library too.
        let shared =
            || seen().filter(|&(_, place, at)| at >= FIRST_LIBRARY && places[place].module.is_empty());
        let is_known = |place: &Evidence| c::is_reserved(place) || c::is_common(place);
        let known = shared().map(|it| &places[it.1]).filter(|place| is_known(place));
        let files: FxHashSet<_> = known.map(|place| place.file).filter(|file| !file.is_empty()).collect();
        let is_in_libc = |place: &Evidence| files.contains(place.file) && !c::chores(place).is_loader;
        let landmarks = || shared().filter(|it| is_in_libc(&places[it.1]) && !c::is_preloaded(&places[it.1]));
        let [low, high] = [landmarks().map(|it| it.2).min(), landmarks().map(|it| it.2).max()];
        let span = low.zip(high).filter(|(low, high)| high - low < LARGEST_SPAN);
        for (frame, place, at) in seen() {
            if at < FIRST_LIBRARY {
                regions[frame.index()] = Region::Program;
            } else if files.contains(places[place].file) || span.is_some_and(|it| (it.0..=it.1).contains(&at))
            {
                regions[frame.index()] = Region::CLibrary;
            }
        }
        Self { regions, hosts }
    }

    pub fn region(&self, place: &Evidence) -> Region {
        place.frame.and_then(|frame| self.regions.get(frame.index()).copied()).unwrap_or_default()
    }

    pub fn host(&self, place: &Evidence) -> Option<usize> {
        self.hosts.get(&place.frame?).copied()
    }
}
