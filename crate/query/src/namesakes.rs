//! Source files of one name. A profile without folders puts the lines of all of them under that name.

use model::{Frame, Symbols};

use crate::{Name, PlaceCost};

/// Leaves out the lines of `file` that belong to one of the `others`. A line lies in its function, so it belongs to the
/// text that names that function closest above it. A line that no text settles stays.
pub fn without_namesakes(
    places: &[PlaceCost],
    symbols: &Symbols,
    file: &str,
    text: &str,
    others: &[String],
) -> Vec<PlaceCost> {
    let last_mention = |text: &str, frame: Frame| {
        let lines: Vec<_> = text.lines().take(frame.line as usize).collect();
        let name = Name::new(symbols.name(frame.function));
        let words = |line: &&str| {
            line.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == name.last())
        };
        (lines.len() == frame.line as usize).then(|| lines.iter().rposition(words))
    };
    let is_elsewhere = |frame: Frame| {
        let own = || last_mention(text, frame);
        symbols.text(frame.file) == file && others.iter().any(|other| last_mention(other, frame) > own())
    };
    places.iter().filter(|found| !is_elsewhere(found.place.frame)).copied().collect()
}
