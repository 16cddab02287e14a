//! Counts the lines around a pasted profile.

use model::Builder;

/// The text that a profile was pasted into. Nothing is lost with it, so it is a detail and no warning.
#[derive(Default)]
pub struct OtherText {
    lines: u64,
    first_line: u64,
}

impl OtherText {
    pub fn add(&mut self, line: u64) {
        if self.lines == 0 {
            self.first_line = line;
        }
        self.lines += 1;
    }

    pub fn report(&self, out: &mut Builder) {
        if self.lines > 0 {
            let text = format!("{}, the first at line {}", self.lines, self.first_line);
            out.add_detail("Lines of other text skipped", text.as_bytes());
        }
    }
}
