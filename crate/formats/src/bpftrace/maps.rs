//! Gathers consecutive entries of one map into a section.

use model::{
    Bucket, Builder, FrameId, Histogram, Metric, Samples, Section, Shape, StackId, TextInterner, Unit,
};

use crate::common::sections::{Titles, histogram_key, value_metric};
use crate::common::text::append;

pub struct Entry<'a> {
    pub map: &'a [u8],
    /// The keys that are not stacks, as printed; `None` if the map has no key.
    pub keys: Option<&'a [u8]>,
    /// Leaf first.
    pub frames: &'a [FrameId],
    /// One number, or the three of `stats()`.
    pub values: &'a [i64],
    pub buckets: Vec<Bucket>,
}

#[derive(Default)]
pub struct Maps {
    open: Option<Map>,
    titles: Titles,
    /// What the script printed above this interval's maps.
    pub time: String,
}

struct Map {
    name: Vec<u8>,
    /// The keys are labels until the end shows whether any entry has a stack: an empty one prints nothing.
    samples: Samples,
    keys: TextInterner,
    histograms: Vec<Histogram>,
}

impl Map {
    fn has_stacks(&self) -> bool {
        self.samples.stacks.count() > 1
    }

    fn continues_with(&self, entry: &Entry) -> bool {
        let is_new = |keys| self.has_stacks() || !entry.frames.is_empty() || self.keys.find(keys).is_none();
        self.name == entry.map
            && self.samples.values.len() == entry.values.len()
            && self.histograms.is_empty() == entry.buckets.is_empty()
            && entry.keys.is_some_and(is_new)
    }
}

impl Maps {
    pub fn push(&mut self, entry: Entry, out: &mut Builder) {
        if self.open.as_ref().is_some_and(|map| !map.continues_with(&entry)) {
            self.close(out);
        }
        let map = self.open.get_or_insert_with(|| Map {
            name: entry.map.to_vec(),
            samples: Samples::new(entry.values.len()),
            keys: TextInterner::default(),
            histograms: Vec::new(),
        });
        let keys = entry.keys.unwrap_or_default();
        map.keys.intern(keys);
        let label = joined(keys);
        let name: &[u8] = match (entry.keys, entry.buckets.is_empty()) {
            (Some(_), _) => &label,
            (None, true) => entry.map,
            (None, false) => b"(all values)",
        };
        let stack = map.samples.stacks.add(entry.frames.iter().rev().copied());
        map.samples.push(stack, out.symbols.add_string(name), entry.values);
        if !entry.buckets.is_empty() {
            let key = histogram_key(&label, entry.frames, &out.symbols);
            map.histograms.push(Histogram { key, buckets: entry.buckets });
        }
        if entry.keys.is_none() {
            self.close(out);
        }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn close(&mut self, out: &mut Builder) {
        let Some(map) = self.open.take() else { return };
        let totals: Vec<_> = map.samples.values.iter().map(|column| out.total(column)).collect();
        let metric = |name, title, total| Metric::new(name, title, Unit::Count, total);
        let metrics = match totals[..] {
            [count, average, total] => vec![
                metric("count", "Count", count),
                metric("average", "Average (its sums mean nothing)", average),
                metric("total", "Total", total),
            ],
            _ if map.histograms.is_empty() => vec![value_metric(totals[0])],
            _ => vec![metric("count", "Count", totals[0])],
        };
        let shape =
            if map.has_stacks() { Shape::Samples(map.samples) } else { keyed_by_label(map.samples, out) };
        let mut title = String::from_utf8_lossy(&map.name).into_owned();
        if !self.time.is_empty() {
            title += &format!(" at {}", self.time);
        }
        let mut section = Section::new(title, metrics, shape);
        (section.default_metric, section.histograms) = (totals.len() - 1, map.histograms);
        self.titles.add(section, "Map", out);
    }
}

fn keyed_by_label(mut samples: Samples, out: &mut Builder) -> Shape {
    for (stack, label) in samples.stack.iter_mut().zip(&mut samples.label) {
        let key = out.symbols.bytes(std::mem::take(label)).to_vec();
        let frame = out.symbols.add_named_frame(if key.is_empty() { b"(empty key)" } else { &key }, b"");
        *stack = samples.stacks.child(StackId::EMPTY, frame);
    }
    Shape::Table(samples)
}

/// `a, , b` becomes `a b`. The commas of `f(int, int)` and `map<K, V>` separate no keys.
fn joined(keys: &[u8]) -> Vec<u8> {
    let (mut label, mut start) = (Vec::new(), 0);
    let mut open = Vec::new();
    let mut commas = Vec::new();
    for (at, pair) in keys.windows(2).enumerate() {
        if pair == b", " {
            commas.push(at);
        }
        match pair {
            [before, b'(' | b'<'] if !b" (".contains(before) || !open.is_empty() => open.push(commas.len()),
            [_, b')' | b'>'] => commas.truncate(open.pop().unwrap_or(usize::MAX)),
            _ => {}
        }
    }
    for end in commas.into_iter().chain([keys.len()]) {
        let key = keys[start..end].trim_ascii();
        if !key.is_empty() {
            append(&mut label, b" ", key);
        }
        start = end + 2;
    }
    label
}
