//! Asks the formats what a text is.

use model::{Error, Result};

use super::{FORMATS, Format, Match};

/// Formats in which a script may print anything, indented or not, and whose parsers read the command
/// from a shell prompt.
const FREE_FORM: [&str; 2] = ["dtrace", "bpftrace"];

/// Chooses among all formats, or only the one that the user named.
#[derive(Clone, Copy, Default)]
pub(crate) struct Detector {
    pub forced: Option<&'static Format>,
}

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub certainty: Match,
    pub format: Option<&'static Format>,
}

impl Detector {
    pub fn forcing(name: &str) -> Result<Self> {
        let Some(format) = FORMATS.iter().find(|format| format.name == name) else {
            let names: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
            return Err(Error::new(format!(
                "There is no format \"{name}\". Choose one of: {}.",
                names.join(", ")
            )));
        };
        Ok(Self { forced: Some(format) })
    }

    pub fn judge(self, head: &[u8]) -> Verdict {
        let mut best = Verdict { certainty: Match::No, format: None };
        for format in self.forced.map_or(FORMATS, std::slice::from_ref) {
            let certainty = (format.detect)(head);
            if certainty > best.certainty {
                best = Verdict { certainty, format: Some(format) };
            }
            if certainty == Match::Certain {
                break;
            }
        }
        best
    }
}

impl Verdict {
    pub fn is_same_format(self, other: Self) -> bool {
        self.format.map(|format| format.name) == other.format.map(|format| format.name)
    }

    /// Folded stacks are told by their shape alone.
    pub fn has_mark(self) -> bool {
        self.certainty == Match::Certain && self.format.is_some_and(|format| format.name != "folded")
    }

    /// A report's options are told only by the command above it.
    pub fn reads_command(self) -> bool {
        self.format.is_some_and(|format| format.name == "annotate")
    }

    /// DTrace indents its output, and perf aligns the names of threads to the right.
    pub fn indents_itself(self) -> bool {
        self.is_free_form()
            || self.format.is_some_and(|format| matches!(format.name, "perf-script" | "perf-mem"))
    }

    pub fn is_free_form(self) -> bool {
        self.format.is_some_and(|format| FREE_FORM.contains(&format.name))
    }
}
