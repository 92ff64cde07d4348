use crate::{Diagnostic, Path, ValueError};
use std::{fmt, iter::successors};
use tfwasm_wit::Expression;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What the user is told when something fails. `?` makes one from a standard error, a boxed one or a string.
pub struct Error(Box<Contents>);

type BoxedError = Box<dyn std::error::Error + Send + Sync>;

struct Contents {
    diagnostic: Diagnostic,
    source: Option<BoxedError>,
}

impl Error {
    pub fn new(summary: impl fmt::Display) -> Self {
        Self(Box::new(Contents {
            diagnostic: Diagnostic::error(summary.to_string(), ""),
            source: None,
        }))
    }

    /// The explanation below the summary.
    pub fn detail(mut self, detail: impl fmt::Display) -> Self {
        self.0.diagnostic.detail = detail.to_string();
        self
    }

    /// Points at an attribute, such as `"rules[0].port"`, or at a function's parameter.
    /// In a hook the path starts at the hook's own value.
    pub fn at(mut self, path: impl IntoPath) -> Self {
        self.0.diagnostic.path = path.into_path();
        self
    }

    /// Gives a new summary, and moves the old one into the detail.
    pub fn context(mut self, summary: impl fmt::Display) -> Self {
        let diagnostic = &mut self.0.diagnostic;
        let cause = std::mem::replace(&mut diagnostic.summary, summary.to_string());
        diagnostic.detail = if diagnostic.detail.is_empty() {
            cause
        } else {
            format!("{cause}: {}", diagnostic.detail)
        };
        self
    }

    /// The error that `?` converted, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.source.as_ref()?.downcast_ref()
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        self.0.diagnostic
    }

    fn caused_by(source: BoxedError) -> Self {
        let diagnostic = match source.downcast_ref::<ValueError>() {
            Some(error) => {
                Diagnostic::error("Unsuitable value", error.to_string()).at(error.path.clone())
            }
            None => {
                let causes: Vec<_> = successors(source.source(), |cause| cause.source())
                    .map(<_>::to_string)
                    .collect();
                Diagnostic::error(source.to_string(), causes.join(": "))
            }
        };
        Self(Box::new(Contents {
            diagnostic,
            source: Some(source),
        }))
    }
}

// A box is no `std::error::Error` itself, and coherence allows no second impl for it. This bound covers both.
impl<E: Into<BoxedError>> From<E> for Error {
    fn from(source: E) -> Self {
        Self::caused_by(source.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.diagnostic.fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Explains a failed `Result` or an empty `Option`.
pub trait OrError<T> {
    /// See [`Error::context`].
    fn context(self, summary: impl fmt::Display) -> Result<T>;

    /// See [`Error::at`].
    fn at(self, path: impl IntoPath) -> Result<T>;
}

impl<T, E: Into<Error>> OrError<T> for Result<T, E> {
    fn context(self, summary: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.into().context(summary))
    }

    fn at(self, path: impl IntoPath) -> Result<T> {
        self.map_err(|error| error.into().at(path))
    }
}

impl<T> OrError<T> for Option<T> {
    fn context(self, summary: impl fmt::Display) -> Result<T> {
        self.ok_or_else(|| Error::new(summary))
    }

    fn at(self, path: impl IntoPath) -> Result<T> {
        self.context("A value is needed here").at(path)
    }
}

/// A [`Path`], or one in writing: `rules[0].tags["env"]`.
pub trait IntoPath {
    fn into_path(self) -> Path;
}

impl IntoPath for Path {
    fn into_path(self) -> Path {
        self
    }
}

impl IntoPath for &str {
    fn into_path(self) -> Path {
        self.parse::<Expression>()
            .ok()
            .and_then(|expression| expression.to_path())
            .unwrap_or_else(|| self.into())
    }
}

impl IntoPath for String {
    fn into_path(self) -> Path {
        self.as_str().into_path()
    }
}

/// Returns an [`Error`] with a formatted summary.
#[macro_export]
macro_rules! bail {
    ($($summary:tt)+) => {
        return ::core::result::Result::Err($crate::Error::new(::core::format_args!($($summary)+)))
    };
}

/// Returns an [`Error`] with a formatted summary unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($summary:tt)+) => {
        if !$condition {
            $crate::bail!($($summary)+);
        }
    };
}
