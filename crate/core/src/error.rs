/// Why a profile cannot be opened or a question cannot be answered, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Names the cause, the line if there is one, and what to do.
    pub message: String,
    pub line: Option<u64>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: None }
    }

    /// The lean engine's answer to what it left out. The viewer knows these words, and loads the full one.
    pub fn needs_full() -> Self {
        Self::new("This needs the full engine.")
    }

    pub fn at(line: u64, message: impl AsRef<str>) -> Self {
        Self { message: format!("Line {line}: {}", message.as_ref()), line: Some(line) }
    }
}
