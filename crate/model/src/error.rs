/// Why a profile cannot be opened or a question cannot be answered, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Names the cause, the line if there is one, and what to do.
    pub message: String,
    pub line: Option<u64>,
    pub code: Code,
}

/// What kind of refusal it is. The serialized names are public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, ts_rs::TS)]
#[ts(rename = "RefusalCode")]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Unreadable,
    BadOption,
    /// The profile does not hold what the question is about.
    Unanswerable,
    Incomparable,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: None, code: Code::Unanswerable }
    }

    pub fn at(line: u64, message: impl AsRef<str>) -> Self {
        Self {
            line: Some(line),
            code: Code::Unreadable,
            ..Self::new(format!("Line {line}: {}", message.as_ref()))
        }
    }

    #[must_use]
    pub fn coded(self, code: Code) -> Self {
        Self { code, ..self }
    }
}
