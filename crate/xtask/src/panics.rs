//! Takes the details of panics out of a released module, where they are 3% of the download.
//! Stable Rust has no option for it. Every check stays, and a `--dev` build tells where one failed.

use std::collections::HashSet;

use wasm_encoder::{CodeSection, Function, Module, RawSection, SectionId};
use wasmparser::{DataKind, KnownCustom, Name, Operator, Parser, Payload};

use crate::Result;
use crate::function_order::imported_functions;

/// The export that throws in their place. A module without it keeps its panics.
const THROW: &str = "throwBug";
/// The functions of `core` that only panic.
const PANICS: [&str; 8] = [
    "::panicking::panic",
    "::panicking::assert_failed",
    "::slice_index_fail",
    "::slice_error_fail",
    "::unwrap_failed",
    "::expect_failed",
    "::panic_already_",
    "::len_mismatch_fail",
];

/// Makes them ignore their arguments, which wasm-opt then removes from every call.
pub fn without_details(module: &[u8]) -> Result<Vec<u8>> {
    let payloads: Vec<_> = Parser::new(0).parse_all(module).collect::<std::result::Result<_, _>>()?;
    let Some(throw) = export(&payloads, THROW) else { return Ok(module.to_vec()) };
    let panics = panicking_functions(&payloads)?;
    let mut stub = Function::new([]);
    stub.instructions().call(throw).unreachable().end();

    let mut code = CodeSection::new();
    let bodies = payloads.iter().filter_map(|payload| match payload {
        Payload::CodeSectionEntry(body) => Some(body.as_bytes()),
        _ => None,
    });
    for (index, body) in (imported_functions(module)?..).zip(bodies) {
        if panics.contains(&index) {
            code.function(&stub)
        } else {
            code.raw(body)
        };
    }

    let mut written = Module::new();
    for payload in &payloads {
        if let Payload::CodeSectionStart { .. } = payload {
            written.section(&code);
        } else if let Payload::DataSection(segments) = payload {
            let range = segments.range();
            let mut bytes = module[range.start as usize..range.end as usize].to_vec();
            for segment in segments.clone() {
                let segment = segment?;
                let DataKind::Active { offset_expr, .. } = segment.kind else { continue };
                let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
                    continue;
                };
                let end = (segment.range.end - range.start) as usize;
                erase_locations(&mut bytes[end - segment.data.len()..end], value as usize);
            }
            written.section(&RawSection { id: SectionId::Data as u8, data: &bytes });
        } else if let Some((id, range)) = payload.as_section() {
            written.section(&RawSection { id, data: &module[range.start as usize..range.end as usize] });
        }
    }
    Ok(written.finish())
}

/// Zeroes each `core::panic::Location` in constants that start at `base`: the address and length of a path that
/// ends in `.rs` and a NUL, then a line and a column. Nothing reads them any more.
fn erase_locations(constants: &mut [u8], base: usize) {
    let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| constants[at + byte])) as usize;
    let mut unused = Vec::new();
    for at in (base.next_multiple_of(4) - base..constants.len().saturating_sub(15)).step_by(4) {
        let Some(start) = word(at).checked_sub(base) else { continue };
        let path = start..start + word(at + 4);
        let is_path = constants.get(path.start..=path.end).is_some_and(|text| {
            text.ends_with(b".rs\0")
                && text.contains(&b'/')
                && text[..path.len()].iter().all(u8::is_ascii_graphic)
        });
        if is_path {
            unused.extend([at..at + 16, path]);
        }
    }
    unused.into_iter().for_each(|range| constants[range].fill(0));
}

fn export(payloads: &[Payload], name: &str) -> Option<u32> {
    payloads.iter().find_map(|payload| {
        let Payload::ExportSection(exports) = payload else { return None };
        exports.clone().into_iter().flatten().find(|it| it.name == name).map(|it| it.index)
    })
}

fn panicking_functions(payloads: &[Payload]) -> Result<HashSet<u32>> {
    let mut found = HashSet::new();
    for payload in payloads {
        let Payload::CustomSection(section) = payload else { continue };
        let KnownCustom::Name(names) = section.as_known() else { continue };
        for names in names {
            let Name::Function(functions) = names? else { continue };
            let panics = |name: &str| {
                // A panic's name may also stand among the generic arguments of another function.
                let path = name.split('<').next().unwrap_or(name);
                path.starts_with("core") && PANICS.iter().any(|it| path.contains(it))
            };
            found.extend(functions.into_iter().flatten().filter(|it| panics(it.name)).map(|it| it.index));
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::erase_locations;

    #[test]
    fn erases_a_location_and_keeps_other_texts() {
        let words = |words: [u32; 4]| words.map(u32::to_le_bytes).concat();
        let (texts, kept) = (b"src/a.rs\0b/vec.rs...", words([1009, 8, 1, 2]));
        let mut constants = [&texts[..], &words([1000, 8, 12, 5]), &kept].concat();
        erase_locations(&mut constants, 1000);
        assert_eq!(constants, [&[0; 9][..], b"b/vec.rs...", &[0; 16], &kept].concat());
    }
}
