//! Resolves a profile's references to strings, functions and mappings.

use std::cell::Cell;

use model::{FrameId, Mapping, Result, StringId, Symbols};

use super::decode::Profile;
use super::limits;
use super::proto::{self, Label};

pub struct Names<'a> {
    pub profile: &'a Profile<'a>,
    /// Something was named that the file lacks.
    pub is_incomplete: Cell<bool>,
}

impl<'a> Names<'a> {
    pub fn noting<T>(&self, found: Option<T>) -> Option<T> {
        self.is_incomplete.set(self.is_incomplete.get() || found.is_none());
        found
    }

    pub fn bytes(&self, index: i64) -> &'a [u8] {
        let found = usize::try_from(index).ok().and_then(|index| self.profile.strings.get(index));
        self.noting(found).map_or(&[], |bytes| bytes)
    }

    pub fn text(&self, index: i64) -> String {
        String::from_utf8_lossy(self.bytes(index)).into_owned()
    }

    pub fn label(&self, &Label { key, text, number }: &Label) -> String {
        format!("{}={}", self.text(key), if text == 0 { number.to_string() } else { self.text(text) })
    }

    /// The frames of each location, outermost first. A name that differs from its symbol is added to `finished`.
    pub fn locations(
        &self,
        symbols: &mut Symbols,
        finished: &mut Vec<StringId>,
    ) -> Result<Vec<Vec<FrameId>>> {
        let Profile { mappings, functions, locations, .. } = self.profile;
        let mut named_bytes = 0;
        let mut add_string = |index, symbols: &mut Symbols| {
            let bytes = self.bytes(index);
            limits::NAMES.add(&mut named_bytes, bytes.len()).map(|()| symbols.add_string(bytes))
        };
        for mapping in &mappings.rows {
            let (module, build_id) =
                (add_string(mapping.file, symbols)?, add_string(mapping.build_id, symbols)?);
            symbols.add_mapping(Mapping {
                module,
                build_id,
                has_virtual_addresses: spans_everything(mapping),
            });
        }
        let (mut all, mut function_bytes, mut long_bytes) = (Vec::new(), 0, 0);
        for location in &locations.rows {
            let mapping = mappings.get(location.mapping);
            let module = mapping.map_or(0, |mapping| mapping.file);
            // A place in the file is the same in every run, and a binary can be checked against it.
            let address = mapping.map_or(location.address, |it| {
                location.address.wrapping_sub(it.start).wrapping_add(it.offset)
            });
            let (mut frames, known) = (Vec::new(), symbols.functions().len());
            for line in location.lines.iter().rev() {
                let Some(function) = self.noting(functions.get(line.function)) else { continue };
                let name = if function.name == 0 { function.system_name } else { function.name };
                let is_finished = self.bytes(name) != self.bytes(function.system_name);
                let (name, file) = (add_string(name, symbols)?, add_string(function.file, symbols)?);
                finished.extend(is_finished.then_some(name));
                let module = add_string(module, symbols)?;
                frames.push(symbols.add_code(
                    name,
                    module,
                    (file, line.line.try_into().unwrap_or(0)),
                    address,
                ));
            }
            if frames.is_empty() {
                let module = add_string(module, symbols)?;
                frames.push(symbols.add_code(StringId::EMPTY, module, Default::default(), address));
            }
            for length in symbols.functions()[known..].iter().map(|new| symbols.bytes(new.name).len()) {
                limits::FUNCTION_NAMES.add(&mut function_bytes, length)?;
                limits::LONG_NAMES
                    .add(&mut long_bytes, if length > limits::LONG_NAME { length } else { 0 })?;
            }
            all.push(frames);
        }
        Ok(all)
    }
}

/// A profiler that has subtracted the load address itself, as jemalloc's does, writes a mapping over all addresses.
fn spans_everything(mapping: &proto::Mapping) -> bool {
    matches!(mapping, proto::Mapping { start: 0, offset: 0, limit: 0 | u64::MAX, .. })
}
