use model::{Frame, FunctionId, StringId, Symbols};
use query::is_placed_address;
use query::ownership::{Reason, home_file};
use query::{FunctionKey, Subject, base_name, demangled, printable};
use serde::Serialize;

use super::{host_name, scope_length, short_name};

/// How a row or a box is named on screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    pub name: String,
    pub short: String,
    /// The UTF-16 length of the namespaces and classes that `short` starts with. They give way first.
    pub scope_length: u32,
    /// Source location and module, with their folders.
    pub place: String,
    pub short_place: String,
    /// Set if it can be selected.
    pub function: Option<FunctionKey>,
    /// The file and number of a source line.
    pub line: Option<(String, u32)>,
    /// Whose code it is, and why. Only tooltips and the rows on screen have it.
    pub reason: Option<Reason>,
}

impl Label {
    pub fn plain(text: &str) -> Self {
        let name = printable(text).into_owned();
        Self { short: name.clone(), name, ..Self::default() }
    }

    pub fn of(subject: Subject, symbols: &Symbols) -> Self {
        let name = subject.name(symbols);
        let Some(id) = subject.function(symbols) else {
            let label = Self::plain(&name);
            if matches!(subject, Subject::Thread(_)) {
                return label;
            }
            let short = base_name(&label.name).to_owned();
            let folder = label.name[..label.name.len() - short.len()].to_owned();
            return Self { short, short_place: folder, ..label };
        };
        let function = symbols.function(id);
        let source = match subject {
            Subject::Frame(frame) => (symbols.frame(frame).file, symbols.frame(frame).line),
            _ => (home_file(id, symbols), 0),
        };
        let places = [source, (function.module, 0)].into_iter();
        let places: Vec<_> = places
            .filter(|&(text, _)| text != StringId::EMPTY && symbols.text(text) != "???")
            .map(|(text, line)| printable(&Subject::Line(text, line).name(symbols)).into_owned())
            .collect();
        let short = short_name(&name);
        Self {
            scope_length: scope_length(&short),
            short,
            name: printable(&demangled(&name)).into_owned(),
            short_place: places
                .first()
                .filter(|_| !is_placed_address(&name))
                .map_or("", |place| telling_end(place, id, symbols))
                .to_owned(),
            place: places.join(" in "),
            line: (source.1 != 0).then(|| (symbols.text(source.0).to_owned(), source.1)),
            function: (!id.is_placeholder()).then(|| FunctionKey::of(id, symbols)),
            reason: None,
        }
    }

    /// The user's code in a library's function, named by its place.
    pub fn inlined(at: Frame, symbols: &Symbols) -> Self {
        let line = Self::of(Subject::Line(at.file, at.line), symbols);
        Self {
            short: format!("code at {}", line.short),
            scope_length: 0,
            short_place: format!("inlined into {}", printable(&host_name(symbols.name(at.function)))),
            place: line.name,
            line: Some((symbols.text(at.file).to_owned(), at.line)),
            ..Self::of(Subject::Function(at.function), symbols)
        }
    }
}

/// A place's file name, with as many folders as tell the function from others of its name.
fn telling_end<'a>(place: &'a str, function: FunctionId, symbols: &Symbols) -> &'a str {
    const MOST_NAMESAKES: usize = 32;
    let Some(mut start) = place.rfind(['/', '\\']).map(|slash| slash + 1).filter(|&at| at < place.len())
    else {
        return place;
    };
    for other in symbols.namesakes(function).take(MOST_NAMESAKES) {
        let other = symbols.text(home_file(other, symbols));
        while start > 0 && other != place && other.ends_with(&place[start - 1..]) {
            start = place[..start - 1].rfind(['/', '\\']).map_or(0, |slash| slash + 1);
        }
    }
    &place[start..]
}
