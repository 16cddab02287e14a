//! Names the addresses of a trace. A listing does not say which program it is of, so it is given to the
//! one whose addresses it fits.

use model::{Builder, FrameId, Interner, Loss, StringId, order};

use super::listing::Listing;

const PAGE: u64 = 4096;
/// Bounds on the search for a base address that the trace does not give.
const MOST_SEARCHES: usize = 256;
const MOST_CANDIDATES: usize = 1024;
const TESTED_ADDRESSES: usize = 32;
/// Fewer addresses than this could fit a listing by chance.
const FEWEST_PROOFS: usize = 3;

/// A program or library in the memory of a process.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub pid: StringId,
    pub start: u64,
    pub size: u64,
    pub path: StringId,
    pub is_relocated: bool,
}

/// Stands for a program in all processes: its path, or else the part of memory that it lies in.
type Program = (StringId, u64);

/// The functions of one program in one process.
struct Group {
    program: Program,
    /// What was added to the listing's addresses, if the trace says.
    base: Option<u64>,
    /// Each with its number.
    addresses: Vec<(u64, usize)>,
    fit: Option<Fit>,
}

#[derive(Clone, Copy)]
struct Fit {
    listing: usize,
    base: u64,
    hits: usize,
}

/// The frame of each function, which is a pid and an address.
pub fn frames(
    functions: &[(StringId, u64)],
    mappings: Vec<Mapping>,
    listings: &mut [Listing],
    out: &mut Builder,
) -> Vec<FrameId> {
    let mut groups = group(functions, mappings);
    let mut searches = MOST_SEARCHES;
    for (number, listing) in listings.iter_mut().enumerate() {
        listing.sort();
        if !assign(number, listing, &mut groups, &mut searches) {
            let message = "An nm listing fits no code in the trace. Is it of the very build that ran?";
            out.warn(Loss::None, None, message);
        }
    }
    let (mut frames, mut unnamed) = (vec![FrameId::default(); functions.len()], 0);
    for group in groups {
        if group.base.is_none() && group.fit.is_some_and(|fit| fit.base != 0) {
            out.warn(Loss::None, None, INFERRED);
        }
        let module = out.symbols.bytes(group.program.0).to_vec();
        for (address, number) in group.addresses {
            let named = group.fit.and_then(|Fit { listing, base, .. }| {
                let listing = &listings[listing];
                Some(listing.frame(listing.find(address.wrapping_sub(base))?, &module, &mut out.symbols))
            });
            frames[number] = named.unwrap_or_else(|| {
                unnamed += 1;
                let name = format!("{:#x}", address - group.base.unwrap_or(0));
                out.symbols.add_named_frame(name.as_bytes(), &module)
            });
        }
    }
    if listings.is_empty() {
        out.warn(Loss::None, None, NO_LISTING);
    } else if unnamed > 0 {
        let all = functions.len();
        let message =
            format!("No nm listing names {unnamed} of {all} functions. They are shown as addresses.");
        out.warn(Loss::None, None, &message);
    }
    frames
}

const NO_LISTING: &str = "Functions are shown as addresses. For names, run `nm PROGRAM > names.txt` and open \
                          that file together with the trace.";
const INFERRED: &str = "The trace does not say where the program was loaded, so that was inferred from the nm \
                        listing. To be sure of the names, also record lttng_ust_statedump:bin_info.";

fn group(functions: &[(StringId, u64)], mut mappings: Vec<Mapping>) -> Vec<Group> {
    order::sort_by(&mut mappings, |a, b| (a.pid, a.start).cmp(&(b.pid, b.start)));
    let (mut keys, mut groups) = (Interner::default(), Vec::new());
    for (number, &(pid, address)) in functions.iter().enumerate() {
        let below =
            &mappings[..mappings.partition_point(|mapping| (mapping.pid, mapping.start) <= (pid, address))];
        let (program, base) = match below.last() {
            Some(mapping) if mapping.pid == pid && address - mapping.start < mapping.size => {
                ((mapping.path, 0), Some(if mapping.is_relocated { mapping.start } else { 0 }))
            }
            // Linux loads a program and its libraries this far apart.
            _ => ((StringId::EMPTY, address >> 45), None),
        };
        let group = keys.intern((pid, program, base)) as usize;
        if group == groups.len() {
            groups.push(Group { program, base, addresses: Vec::new(), fit: None });
        }
        groups[group].addresses.push((address, number));
    }
    groups
}

/// Gives a listing to the program that it fits best, and says whether there is one.
fn assign(number: usize, listing: &Listing, groups: &mut [Group], searches: &mut usize) -> bool {
    let mut fit = |group: &Group| {
        let fit_at = |base| {
            let hits = hits(listing, &group.addresses, base);
            // A few addresses are the same in any two builds.
            (hits * 2 > group.addresses.len()).then_some(Fit { listing: number, base, hits })
        };
        fit_at(group.base.unwrap_or(0)).or_else(|| {
            *searches = searches.checked_sub(1).filter(|_| group.base.is_none())?;
            fit_at(find_base(listing, &group.addresses)?)
        })
    };
    let fits: Vec<_> = groups.iter().map(&mut fit).collect();
    let hits = |fit: Option<Fit>| fit.map_or(0, |fit| fit.hits);
    let best = groups.iter().zip(&fits).filter(|(_, fit)| fit.is_some()).max_by_key(|(_, fit)| hits(**fit));
    let Some(program) = best.map(|(group, _)| group.program) else { return false };
    for (group, fit) in groups.iter_mut().zip(fits) {
        let may_be_same = group.program == program || group.base.is_none() && hits(fit) >= FEWEST_PROOFS;
        if may_be_same && hits(fit) > hits(group.fit) {
            group.fit = fit;
        }
    }
    true
}

fn hits(listing: &Listing, addresses: &[(u64, usize)], base: u64) -> usize {
    addresses.iter().filter(|(address, _)| listing.find(address.wrapping_sub(base)).is_some()).count()
}

/// Code is moved by whole pages. The base is the only such distance that turns every address into a symbol.
fn find_base(listing: &Listing, addresses: &[(u64, usize)]) -> Option<u64> {
    let tested = addresses.get(..addresses.len().clamp(FEWEST_PROOFS, TESTED_ADDRESSES))?;
    let distances = listing.symbols.iter().filter_map(|symbol| tested[0].0.checked_sub(symbol.address));
    let candidates = distances.filter(|distance| distance % PAGE == 0).take(MOST_CANDIDATES);
    let mut bases = candidates.filter(|&base| hits(listing, tested, base) == tested.len());
    let first = bases.next()?;
    bases.all(|base| base == first).then_some(first)
}
