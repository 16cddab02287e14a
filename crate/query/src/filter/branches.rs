//! Finds the sites of a program without names. Its allocations all pass through the same few wrappers, which no
//! name gives away, so a site is where the paths out of them first part.

use model::{FrameId, Section, Shape, StackId, Stacks};

use crate::Paged;

/// A second caller with this part of the bytes makes the paths part.
const PARTING: f64 = 0.1;

/// For each frame, whether it is such a site.
pub fn branches(section: &Section, frames: usize, is_unnamed: &dyn Fn(FrameId) -> bool) -> Paged<bool> {
    let mut outwards = Stacks::default();
    let (paths, ends, bytes) = match &section.shape {
        Shape::Snapshots(heap) => (&heap.paths, heap.entry_path.clone(), &heap.entry_bytes),
        Shape::Samples(samples) => {
            let ends = samples.stack.iter().map(|&stack| outwards.add(samples.stacks.walk_back(stack)));
            let ends = ends.collect();
            (&outwards, ends, &samples.values[section.default_metric])
        }
        _ => return Paged::new(frames),
    };
    let mut weights = vec![0.0; paths.count()];
    for (path, &bytes) in ends.iter().zip(bytes) {
        weights[path.index()] = f64::max(weights[path.index()], bytes as f64);
    }
    // For each path: its heaviest caller, the weight of the next, and whether the paths part there or further on.
    let mut forks = vec![(StackId::EMPTY, 0.0, false); paths.count()];
    for (path, parent, frame) in paths.iter().rev() {
        let (weight, (first, second, _)) = (weights[path.index()], forks[path.index()]);
        forks[path.index()].2 = is_unnamed(frame)
            && (second > weight * PARTING || first != StackId::EMPTY && forks[first.index()].2);
        weights[parent.index()] += weight;
        let (first, second, _) = &mut forks[parent.index()];
        if !is_unnamed(frame) {
            continue;
        } else if *first == StackId::EMPTY || weight > weights[first.index()] {
            *second = if *first == StackId::EMPTY { 0.0 } else { weights[first.index()] };
            *first = path;
        } else {
            *second = weight.max(*second);
        }
    }
    let (mut is_site, mut wrappers) = (Paged::new(frames), Vec::new());
    // Whether a path has not reached its site yet.
    let mut is_open = vec![true; paths.count()];
    for (path, parent, frame) in paths.iter() {
        is_open[path.index()] = is_open[parent.index()];
        if is_open[path.index()] && is_unnamed(frame) {
            let (first, second, is_in_wrapper) = forks[parent.index()];
            let has_parted = is_in_wrapper && (first != path || second > weights[parent.index()] * PARTING);
            is_open[path.index()] = forks[path.index()].2 && !has_parted;
            match is_open[path.index()] {
                true => wrappers.push(frame),
                false => is_site[frame.index()] = true,
            }
        }
    }
    wrappers.into_iter().for_each(|frame| is_site[frame.index()] = false);
    is_site
}
