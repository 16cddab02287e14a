//! Adds a profile's samples to a section's.

use model::{Builder, FrameId, Placeholder, Result, Samples, StackId, StringId, order};
use rustc_hash::FxHashMap;

use super::limits;
use super::names::Names;
use super::proto::Label;

/// `pprof -diff_base` marks the samples that it subtracts.
const BASE_LABEL: &str = "pprof::base=true";

/// `frames_of` follows the profile's locations, and `factors` the metrics. Gives the labels of a base's samples.
pub fn add_samples(
    names: &Names,
    frames_of: &[Vec<FrameId>],
    factors: &[i64],
    samples: &mut Samples,
    out: &mut Builder,
) -> Result<Vec<StringId>> {
    let unknown = [out.symbols.add_named_frame(b"???", b"")];
    let (mut labels, paths_before) = (Labels::default(), samples.stacks.count());
    let (mut all_frames, mut all_values) = (0, 0);
    for sample in names.profile.samples() {
        limits::VALUES.add(&mut all_values, factors.len())?;
        let Some(mut sample) = names.noting(sample) else { continue };
        let (mut stack, mut depth) = (StackId::EMPTY, 0);
        for &id in sample.locations.iter().rev() {
            let frames =
                names.noting(names.profile.locations.row_of(id)).map_or(&unknown[..], |at| &frames_of[at]);
            limits::DEPTH.add(&mut depth, frames.len())?;
            stack = frames.iter().fold(stack, |parent, &frame| samples.stacks.child(parent, frame));
        }
        if depth == 0 {
            stack = samples.stacks.child(stack, Placeholder::NoStack.frame());
        }
        limits::FRAMES.add(&mut all_frames, depth + sample.labels.len())?;
        limits::PATHS.check(samples.stacks.count() - paths_before)?;
        names.noting((sample.values.len() == factors.len()).then_some(()));
        for (value, &factor) in sample.values.iter_mut().zip(factors) {
            if value.checked_mul(factor).is_none() {
                out.warn_overflow(None);
            }
            *value = value.saturating_mul(factor);
        }
        samples.push(stack, labels.key(sample.labels, names, out)?, &sample.values);
    }
    Ok(labels.of_base)
}

#[derive(Default)]
struct Labels {
    keys: FxHashMap<Vec<Label>, StringId>,
    of_base: Vec<StringId>,
    bytes: usize,
}

impl Labels {
    /// The labels of a sample as one text: `route=/cart user=ann`.
    fn key(&mut self, labels: Vec<Label>, names: &Names, out: &mut Builder) -> Result<StringId> {
        if let Some(&key) = self.keys.get(&labels) {
            return Ok(key);
        }
        let (mut texts, mut bytes) = (Vec::new(), 0);
        for text in labels.iter().map(|label| names.label(label)) {
            limits::SAMPLE_LABELS.add(&mut bytes, size_of::<Label>() + text.len())?;
            texts.push(text);
        }
        limits::LABELS.add(&mut self.bytes, bytes)?;
        order::sort_by(&mut texts, Ord::cmp);
        let key = out.symbols.add_string(texts.join(" ").as_bytes());
        self.of_base.extend(texts.iter().any(|text| text == BASE_LABEL).then_some(key));
        self.keys.insert(labels, key);
        Ok(key)
    }
}
