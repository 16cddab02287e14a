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

    pub fn at(line: u64, message: impl AsRef<str>) -> Self {
        Self { line: Some(line), ..Self::new(format!("Line {line}: {}", message.as_ref())) }
    }
}
