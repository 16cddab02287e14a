//! Takes the details of panics out of a released module, where the code that passes them is 2% of the download.
//! Stable Rust has no option for it. Every check stays, and a `--dev` build tells where one failed.

use std::collections::HashSet;

use wasm_encoder::{CodeSection, Function, Module, RawSection};
use wasmparser::{KnownCustom, Name, Parser, Payload};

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
        } else if let Some((id, range)) = payload.as_section() {
            written.section(&RawSection { id, data: &module[range.start as usize..range.end as usize] });
        }
    }
    Ok(written.finish())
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
