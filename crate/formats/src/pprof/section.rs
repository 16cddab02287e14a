//! Makes a section of a decoded profile.

use std::cell::Cell;

use model::{Builder, Loss, Pruning, Result, Samples, Section, Shape, Unit};

use super::decode::Profile;
use super::metrics::{MOST_METRICS, default_metric, metrics};
use super::names::Names;
use super::samples::add_samples;

/// The overview lists no more than these.
const MOST_COMMENTS: usize = 40;

/// A profile with the sample types of the one before it is added to that, as pprof does.
pub fn add(profile: &Profile, out: &mut Builder) -> Result<()> {
    let names = Names { profile, is_incomplete: Cell::new(profile.sample_types.len() > MOST_METRICS) };
    let (mut metrics, factors) = metrics(&names);
    let is_alike = |last: &mut Section| {
        last.metrics
            .iter()
            .map(|it| (&it.name, it.measure))
            .eq(metrics.iter().map(|it| (&it.name, it.measure)))
    };
    let (mut samples, pruning, mut base_labels) = match out.sections.pop_if(is_alike) {
        Some(Section { shape: Shape::Samples(samples), pruning, base_labels, .. }) => {
            (samples, pruning, base_labels)
        }
        _ => (Samples::new(metrics.len()), None, Vec::new()),
    };
    let mut pruning = pruning.or_else(|| {
        let drop = Some(names.text(profile.drop_frames)).filter(|pattern| !pattern.is_empty())?;
        Some(Pruning::new(drop, names.text(profile.keep_frames)))
    });
    let mut finished_names = Vec::new();
    let frames_of = names.locations(&mut out.symbols, &mut finished_names)?;
    if let Some(pruning) = &mut pruning {
        pruning.finished_names.append(&mut finished_names);
    }
    base_labels.extend(add_samples(&names, &frames_of, &factors, &mut samples, out)?);
    for (metric, column) in metrics.iter_mut().zip(&samples.values) {
        metric.total = out.total(column);
    }
    add_details(&names, out);

    let default_metric = default_metric(&metrics, &samples.values, &names.text(profile.default_sample_type));
    if names.is_incomplete.get() {
        out.warn(Loss::Data, None, "The file lacks names, places or values that it refers to.");
    }
    let title = out
        .file_prefix
        .strip_suffix(": ")
        .filter(|_| !out.sections.is_empty())
        .unwrap_or(&metrics[default_metric].title)
        .to_owned();
    let is_allocation = metrics.iter().any(|metric| metric.name.ends_with("space"));
    out.sections.push(Section {
        default_metric,
        is_allocation,
        pruning,
        base_labels,
        ..Section::new(title, metrics, Shape::Samples(samples))
    });
    Ok(())
}

fn add_details(names: &Names, out: &mut Builder) {
    let Profile { duration_nanos, period, mappings, comments, .. } = names.profile;
    if *duration_nanos > 0 {
        out.add_amount("Duration", *duration_nanos, Unit::Nanoseconds.into());
    }
    if *period > 0 {
        out.add_setting(&format!("a sampling period of {period}"), &["samples"]);
    }
    let program = mappings.rows.first().map(|mapping| names.text(mapping.file));
    out.command = out.command.take().or(program.filter(|program| !program.is_empty()));
    comments.iter().take(MOST_COMMENTS).for_each(|&comment| out.add_detail("Comment", names.bytes(comment)));
}
