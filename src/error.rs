//! The one error type: what is wrong, where, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Input that Trundle cannot use, or a file that it cannot read or write.
///
/// Its text names the file, the place in it, the cause and, where there is one, the remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    file: Option<PathBuf>,
    line: Option<usize>,
    owner: Option<String>,
    place: Vec<Step>,
    cause: String,
    remedy: Option<String>,
    is_overrun: bool,
}

/// One level of a place in a JSON document.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Field(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(field: &str) -> Self {
        Self::Field(field.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    /// For work that went on until it reached a limit.
    pub(crate) fn overrun(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), is_overrun: true, ..Details::default() }))
    }

    pub(crate) fn is_overrun(&self) -> bool {
        self.0.is_overrun
    }

    pub(crate) fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Places the error inside a field or list item. The innermost level comes first.
    pub(crate) fn at(mut self, step: impl Into<Step>) -> Self {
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
        let remedy = self.0.remedy.take();
        let text = self.to_string();
        Self(Box::new(Details { cause: text[..text.len() - 1].to_owned(), remedy, ..Details::default() }))
    }

    pub(crate) fn place(&self) -> &[Step] {
        &self.0.place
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
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, line, owner, place, cause, remedy, .. } = &*self.0;
        match (file, line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        for (depth, step) in place.iter().enumerate() {
            match step {
                Step::Field(field) if depth == 0 => write!(f, "{field}")?,
                Step::Field(field) => write!(f, ".{field}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        match (owner, place.is_empty()) {
            (Some(owner), true) => write!(f, "\"{owner}\": ")?,
            (Some(owner), false) => write!(f, " (in \"{owner}\"): ")?,
            (None, false) => write!(f, ": ")?,
            (None, true) => {}
        }
        write!(f, "{cause}.")?;
        match remedy {
            Some(remedy) if remedy.ends_with('?') => write!(f, " {remedy}"),
            Some(remedy) => write!(f, " {remedy}."),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// Adds a level to the place of a failed result.
pub(crate) trait Locate {
    fn at(self, step: impl Into<Step>) -> Self;
}

impl<T> Locate for Result<T> {
    fn at(self, step: impl Into<Step>) -> Self {
        self.map_err(|error| error.at(step))
    }
}

/// A remedy for a name that is not among `known`: the nearest one, or else the list.
pub(crate) fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 20;
    const LONGEST_COMPARED: usize = 200;
    let known: Vec<&str> = known.into_iter().collect();
    let folded = |name: &str| name.chars().take(LONGEST_COMPARED).collect::<String>().to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&folded(wrong), &folded(name));
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "There are none to choose from".to_owned(),
        Some(nearest) if likeness(nearest) >= 0.5 => format!("Did you mean \"{nearest}\"?"),
        Some(_) => {
            let listed: Vec<_> = known.iter().take(MOST_LISTED).map(|name| format!("\"{name}\"")).collect();
            let more = if known.len() > MOST_LISTED { ", and more" } else { "" };
            format!("Choose from {}{more}", listed.join(", "))
        }
    }
}

/// Names in quotation marks, with no more than a reader can take in.
pub(crate) fn listed(names: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(MOST).map(|name| format!("\"{name}\"")).collect();
    shown.join(", ") + if names.next().is_some() { ", and more" } else { "" }
}
