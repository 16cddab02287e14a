//! Rust calls every inlined closure `{closure#0}`, which would make all of them one function.

use model::{Builder, FrameId, Function, Shape, StackId, Stacks, Symbols};

/// Between a closure and its function lie the frames of an iterator, which are never this many.
const FARTHEST: usize = 64;

/// Names each closure by the function that it is in: its nearest caller in the same file.
pub fn name_closures(Builder { symbols, sections, .. }: &mut Builder) {
    let is_closure = |function: &Function| symbols.bytes(function.name).starts_with(b"{closure#");
    let closures: Vec<_> = symbols.functions().iter().map(is_closure).collect();
    if !closures.contains(&true) {
        return;
    }
    let mut hosts = vec![None; symbols.frames().len()];
    let is_closure = |frame: FrameId| closures[symbols.frame(frame).function.index()];
    let mut offer = |closure: FrameId, caller: FrameId, distance: usize| {
        let host: &mut Option<(usize, FrameId)> = &mut hosts[closure.index()];
        if is_closure(closure)
            && !is_closure(caller)
            && symbols.frame(closure).file == symbols.frame(caller).file
            && host.is_none_or(|(nearest, _)| distance < nearest)
        {
            *host = Some((distance, caller));
        }
    };
    for section in sections {
        match &section.shape {
            Shape::Samples(samples) => visit_pairs(&samples.stacks, &mut offer),
            // A heap's paths run outwards.
            Shape::Snapshots(heap) => {
                visit_pairs(&heap.paths, &mut |outer, inner, at| offer(inner, outer, at))
            }
            _ => {}
        }
    }
    for (closure, host) in (0..).map(FrameId).zip(hosts) {
        host.into_iter().for_each(|(_, host)| rename(closure, host, symbols));
    }
}

/// Each row's frame with each of those before it, and how far apart they are.
fn visit_pairs(stacks: &Stacks, visit: &mut dyn FnMut(FrameId, FrameId, usize)) {
    for (_, parent, frame) in stacks.iter().filter(|&(_, parent, _)| parent != StackId::EMPTY) {
        stacks.walk_back(parent).take(FARTHEST).enumerate().for_each(|(at, before)| visit(frame, before, at));
    }
}

fn rename(closure: FrameId, host: FrameId, symbols: &mut Symbols) {
    let [closure_function, host] = [closure, host].map(|frame| symbols.frame(frame).function);
    let name = format!("{}::{}", symbols.name(host), symbols.name(closure_function));
    let name = symbols.add_string(name.as_bytes());
    let function = symbols.add_function(Function { name, ..symbols.function(closure_function) });
    symbols.move_frame(closure, function);
}
