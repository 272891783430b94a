//! The one error type: what is wrong, where, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Input that Trundle cannot use, or a file that it cannot read or write.
///
/// Its text names the file, the place in it, the cause and, where there is one, the remedy. The wording may change
/// between releases, so a program should go by the [kind](Self::kind) and the [place](Self::place).
///
/// ```
/// use trundle::{ErrorKind, PlaceStep, Shot};
///
/// let error = Shot::from_json(r#"{"version": 2, "fps": 0, "frames": [0, 24]}"#).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert_eq!(error.place(), [PlaceStep::Field("fps".to_owned())]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value, a name or an option is wrong.
    #[default]
    Invalid,
    /// A file is damaged, or is not in the format that it should be.
    Malformed,
    /// A file could not be read or written. The error's source is the system's own.
    Io,
    /// The input is past one of the limits on size or work.
    Limit,
    /// The values make sense, but no motion meets them: a throw cannot reach, or a ball cannot be potted.
    Unsolvable,
    /// Something else that it needs has failed, and has an error of its own.
    Dependency,
    /// The machine lacks something, such as a display, a graphics driver or ffmpeg.
    Unavailable,
    /// The caller stopped it, with a [`Cancel`](crate::Cancel).
    Cancelled,
}

/// An option of the call that failed, which the caller could change. A program names it as its own users know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// Where keys go.
    Keys,
    /// How far keys may stray from the true motion.
    Tolerance,
    /// The one object to export.
    Object,
    /// The node to roll or check.
    Node,
    /// The clips to play.
    Animation,
    /// The ball's radius.
    Radius,
    /// What the ball rolls on.
    Ground,
    /// The frame rate of a glTF file.
    Fps,
    /// Whether to take every ball and wheel.
    All,
    /// The nodes that are not ground.
    NotGround,
    /// How far a ball may hover.
    Gap,
    /// The ball's centre.
    Centre,
    /// A wheel's axle.
    Axle,
    /// Whether an export counts time from frame 0.
    KeepStart,
    /// The name of a USD file's root.
    Root,
    /// The file that lists the impacts of an export.
    Impacts,
    /// The last frame to freeze.
    Until,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    line: Option<usize>,
    owner: Option<String>,
    place: Vec<PlaceStep>,
    cause: String,
    remedy: Option<String>,
    settings: Vec<Setting>,
    source: Option<Underlying>,
    is_overrun: bool,
}

/// The error that an [`Error`] came from. Errors are equal whatever theirs are, since the cause repeats its text.
#[derive(Clone, Debug)]
struct Underlying(Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for Underlying {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

// It is only ever read, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for Underlying {}
impl std::panic::RefUnwindSafe for Underlying {}

/// One level of a place in a shot or another JSON document. `objects[2].path` is a field, an index and a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaceStep {
    /// A field, by its name in the file.
    Field(String),
    /// An entry of a list, from 0.
    Index(usize),
}

impl From<&str> for PlaceStep {
    fn from(field: &str) -> Self {
        Self::Field(field.to_owned())
    }
}

impl From<usize> for PlaceStep {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    pub(crate) fn malformed(cause: impl Into<String>) -> Self {
        Self::new(cause).with_kind(ErrorKind::Malformed)
    }

    pub(crate) fn limit(cause: impl Into<String>) -> Self {
        Self::new(cause).with_kind(ErrorKind::Limit)
    }

    pub(crate) fn unsolvable(cause: impl Into<String>) -> Self {
        Self::new(cause).with_kind(ErrorKind::Unsolvable)
    }

    /// For work that went on until it reached a limit, unlike a size that is refused at once.
    pub(crate) fn overrun(cause: impl Into<String>) -> Self {
        let mut error = Self::limit(cause);
        error.0.is_overrun = true;
        error
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Underlying(Arc::new(source)));
        self
    }

    /// Adds an option that could fix it.
    pub(crate) fn about(mut self, setting: Setting) -> Self {
        self.0.settings.push(setting);
        self
    }

    pub(crate) fn is_overrun(&self) -> bool {
        self.0.is_overrun
    }

    pub(crate) fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Places the error inside a field or list item. The innermost level comes first.
    pub(crate) fn at(mut self, step: impl Into<PlaceStep>) -> Self {
        self.0.place.insert(0, step.into());
        self
    }

    /// Names the object that the error belongs to.
    pub(crate) fn of(mut self, owner: &str) -> Self {
        self.0.owner.get_or_insert_with(|| owner.to_owned());
        self
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the file that the error is in, unless it names one already.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Makes its file, line and place part of its cause, so that it can be placed in what named that file.
    pub(crate) fn nested(mut self) -> Self {
        self.0.cause = self.located_cause();
        Self(Box::new(Details { file: None, line: None, owner: None, place: Vec::new(), ..*self.0 }))
    }

    /// Its file, line, place and cause, without the remedy or a full stop.
    pub(crate) fn located_cause(&self) -> String {
        fmt::from_fn(|f| self.write_located_cause(f)).to_string()
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where in the shot or the file the fault is, from the outermost level. It is empty if that is not known.
    pub fn place(&self) -> &[PlaceStep] {
        &self.0.place
    }

    /// The name of the object, the set or the table that the fault is in.
    pub fn object(&self) -> Option<&str> {
        self.0.owner.as_deref()
    }

    /// The options of the call that could fix it.
    pub fn settings(&self) -> &[Setting] {
        &self.0.settings
    }

    /// The file that the fault is in, if it is in one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line that the fault is on, from 1, if that is known.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// What is wrong, without the file, the place or the remedy.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it, if anything is known.
    pub fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }

    fn write_located_cause(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, line, owner, place, cause, .. } = &*self.0;
        match (file, line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        for (depth, step) in place.iter().enumerate() {
            match step {
                PlaceStep::Field(field) if depth == 0 => write!(f, "{field}")?,
                PlaceStep::Field(field) => write!(f, ".{field}")?,
                PlaceStep::Index(index) => write!(f, "[{index}]")?,
            }
        }
        match (owner, place.is_empty()) {
            (Some(owner), true) => write!(f, "\"{owner}\": ")?,
            (Some(owner), false) => write!(f, " (in \"{owner}\"): ")?,
            (None, false) => write!(f, ": ")?,
            (None, true) => {}
        }
        f.write_str(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_located_cause(f)?;
        match self.remedy() {
            Some(remedy) if remedy.ends_with('?') => write!(f, ". {remedy}"),
            Some(remedy) => write!(f, ". {remedy}."),
            None => f.write_str("."),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| &*source.0 as _)
    }
}

/// Adds a level to the place of a failed result.
pub(crate) trait Locate {
    fn at(self, step: impl Into<PlaceStep>) -> Self;
}

impl<T> Locate for Result<T> {
    fn at(self, step: impl Into<PlaceStep>) -> Self {
        self.map_err(|error| error.at(step))
    }
}
