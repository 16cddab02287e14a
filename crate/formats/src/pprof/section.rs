//! Makes a section of a decoded profile.

use std::cell::Cell;

use model::{Builder, FrameId, Loss, Metric, Placeholder, Samples, Section, Shape, StringId, Symbols, Unit};
use regex_lite::Regex;
use rustc_hash::FxHashMap;

use super::proto::{Label, Profile};

struct Names<'a> {
    profile: &'a Profile,
    /// Something was named that the file lacks.
    is_incomplete: Cell<bool>,
}

impl<'a> Names<'a> {
    fn noting<T>(&self, found: Option<T>) -> Option<T> {
        self.is_incomplete.set(self.is_incomplete.get() || found.is_none());
        found
    }

    fn bytes(&self, index: i64) -> &'a [u8] {
        self.noting(usize::try_from(index).ok().and_then(|index| self.profile.strings.get(index)))
            .map_or(&[], Vec::as_slice)
    }

    fn text(&self, index: i64) -> String {
        String::from_utf8_lossy(self.bytes(index)).into_owned()
    }

    fn label(&self, &Label { key, text, number }: &Label) -> String {
        format!("{}={}", self.text(key), if text == 0 { number.to_string() } else { self.text(text) })
    }

    fn metrics(&self) -> Vec<Metric> {
        let mut metrics: Vec<Metric> = Vec::new();
        for (at, kind) in self.profile.sample_types.iter().enumerate().take(MOST_METRICS) {
            let (mut name, unit) = (self.text(kind.name), self.text(kind.unit));
            if name.is_empty() || metrics.iter().any(|metric| metric.name == name) {
                name = format!("{}_{}", if name.is_empty() { "value" } else { &name }, at + 1);
            }
            let known = match (unit.trim_end_matches('s'), name.as_str()) {
                ("nanosecond" | "n", _) => Some(Unit::Nanoseconds),
                ("microsecond" | "u", _) => Some(Unit::Microseconds),
                ("millisecond" | "m", _) => Some(Unit::Milliseconds),
                ("second", _) => Some(Unit::Seconds),
                ("byte", _) => Some(Unit::Bytes),
                ("count" | "sample" | "", "samples") => Some(Unit::Samples),
                ("count" | "", _) => Some(Unit::Count),
                _ => None,
            };
            let title = match (TITLES.iter().find(|title| title.0 == name), known) {
                (_, None) => format!("{name} in {unit}"),
                (Some(title), _) => title.1.to_owned(),
                (None, _) => name.clone(),
            };
            metrics.push(Metric::new(name, title, known.unwrap_or_default(), 0));
        }
        metrics
    }

    /// The frames of each location, outermost first.
    fn locations(&self, symbols: &mut Symbols) -> FxHashMap<u64, Vec<FrameId>> {
        let Profile { mappings, functions, locations, .. } = self.profile;
        let places = |ids: &mut dyn Iterator<Item = u64>| ids.zip(0..).collect::<FxHashMap<u64, usize>>();
        let (mapping_at, function_at) =
            (places(&mut mappings.iter().map(|it| it.id)), places(&mut functions.iter().map(|it| it.id)));
        for mapping in mappings {
            let module = symbols.add_string(self.bytes(mapping.file));
            symbols.add_mapping(module, self.bytes(mapping.build_id));
        }
        let mut frames_of = FxHashMap::default();
        for location in locations {
            let mapping = mapping_at.get(&location.mapping).map(|&at| &mappings[at]);
            let module = symbols.add_string(mapping.map_or(&[], |mapping| self.bytes(mapping.file)));
            // A place in the file is the same in every run, and a binary can be checked against it.
            let address = mapping.map_or(location.address, |it| {
                location.address.wrapping_sub(it.start).wrapping_add(it.offset)
            });
            let mut frames = Vec::new();
            for line in location.lines.iter().rev() {
                let Some(function) = self.noting(function_at.get(&line.function)).map(|&at| &functions[at])
                else {
                    continue;
                };
                let name = symbols.add_string(self.bytes(if function.name == 0 {
                    function.system_name
                } else {
                    function.name
                }));
                let file = symbols.add_string(self.bytes(function.file));
                frames.push(symbols.add_code(
                    name,
                    module,
                    (file, line.line.try_into().unwrap_or(0)),
                    address,
                ));
            }
            if frames.is_empty() {
                frames.push(symbols.add_code(StringId::EMPTY, module, Default::default(), address));
            }
            frames_of.insert(location.id, frames);
        }
        frames_of
    }

    /// For each function, whether the file asks to drop it with all that it calls, as it may an allocator's.
    fn dropped(&self, symbols: &Symbols) -> Vec<bool> {
        let pattern = |index| Regex::new(&format!("^({})$", self.text(index))).ok().filter(|_| index != 0);
        let (Some(drops), keeps) = (pattern(self.profile.drop_frames), pattern(self.profile.keep_frames))
        else {
            return Vec::new();
        };
        let is_dropped = |name: &str| {
            let is_list = |&(at, _): &(usize, _)| {
                !name[at..].starts_with("(anonymous") && !name[..at].ends_with("operator")
            };
            let name = name[..name.match_indices('(').find(is_list).map_or(name.len(), |found| found.0)]
                .trim_start_matches('.');
            drops.is_match(name) && !keeps.as_ref().is_some_and(|keeps| keeps.is_match(name))
        };
        symbols.functions().iter().map(|function| is_dropped(symbols.text(function.name))).collect()
    }
}

/// Each takes a column as long as the samples.
const MOST_METRICS: usize = 64;

const TITLES: [(&str, &str); 8] = [
    ("samples", "Samples"),
    ("cpu", "CPU time"),
    ("alloc_objects", "Objects allocated"),
    ("alloc_space", "Bytes allocated"),
    ("inuse_objects", "Objects in use"),
    ("inuse_space", "Bytes in use"),
    ("contentions", "Contentions"),
    ("delay", "Delay"),
];

/// A profile with the sample types of the one before it is added to that, as pprof does.
pub fn add(profile: &Profile, out: &mut Builder) {
    let names = Names { profile, is_incomplete: Cell::new(profile.sample_types.len() > MOST_METRICS) };
    let mut metrics = names.metrics();
    let is_alike = |last: &mut Section| {
        last.metrics
            .iter()
            .map(|it| (&it.name, it.measure))
            .eq(metrics.iter().map(|it| (&it.name, it.measure)))
    };
    let mut samples = match out.sections.pop_if(is_alike) {
        Some(Section { shape: Shape::Samples(samples), .. }) => samples,
        _ => Samples::new(metrics.len()),
    };
    add_samples(&names, &mut samples, &mut out.symbols);
    for (metric, column) in metrics.iter_mut().zip(&samples.values) {
        metric.total = out.total(column);
    }
    if profile.duration_nanos > 0 {
        out.add_amount("Duration", profile.duration_nanos, Unit::Nanoseconds.into());
    }
    let program = profile.mappings.first().map(|mapping| names.text(mapping.file));
    out.command = out.command.take().or(program.filter(|program| !program.is_empty()));
    profile.comments.iter().for_each(|&comment| out.add_detail("Comment", names.bytes(comment)));

    let wanted = names.text(profile.default_sample_type);
    let default_metric = metrics.iter().position(|metric| metric.name == wanted).unwrap_or(metrics.len() - 1);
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
        ..Section::new(title, metrics, Shape::Samples(samples))
    });
}

fn add_samples(names: &Names, samples: &mut Samples, symbols: &mut Symbols) {
    let frames_of = names.locations(symbols);
    let (dropped, unknown) = (names.dropped(symbols), [symbols.add_named_frame(b"???", b"")]);
    for sample in &names.profile.samples {
        let frames_at = |id| names.noting(frames_of.get(id)).map_or(&unknown[..], Vec::as_slice);
        let mut frames: Vec<_> = sample.locations.iter().rev().flat_map(frames_at).copied().collect();
        // Such frames stay at the root, or nothing would.
        let is_dropped = |frame: &FrameId| dropped.get(symbols.frame(*frame).function.index()) == Some(&true);
        let root = frames.iter().take_while(|frame| is_dropped(frame)).count();
        frames.truncate(frames[root..].iter().position(is_dropped).map_or(frames.len(), |at| root + at));
        frames.extend(frames.is_empty().then_some(Placeholder::NoStack.frame()));
        let mut labels: Vec<_> = sample.labels.iter().map(|label| names.label(label)).collect();
        model::order::sort_by(&mut labels, Ord::cmp);
        names.noting((sample.values.len() == samples.values.len()).then_some(()));
        let stack = samples.stacks.add(frames);
        samples.push(stack, symbols.add_string(labels.join(" ").as_bytes()), &sample.values);
    }
}
