//! What can go wrong: bad input, with its place, or a limit, with the setting that raises it.

mod excerpt;
mod setting;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
pub use setting::{Resource, Setting, Spelling};

use crate::text::quoted;
use excerpt::Excerpt;

/// The result of anything that reads input or runs under [`Limits`](crate::Limits).
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question has no answer. Running out of budget is never reported as a "no".
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// A pattern, a file or an argument is at fault.
    Input(Box<Diagnostic>),
    /// The input is sound, but the answer costs more than the limits allow.
    Limit(Box<LimitReached>),
    /// Some languages of a family cannot be used, each for one of these reasons.
    InvalidLanguages(Vec<Error>),
    /// [`Limits::cancel`](crate::Limits::cancel) asked for a stop.
    Cancelled,
    /// The caller's own generator, adversary or family function failed.
    Caller(Arc<dyn std::error::Error + Send + Sync>),
}

/// The kind of an [`Error`], for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A pattern is malformed, or is not regular.
    Pattern,
    /// A family file or a list file is malformed.
    Family,
    /// A file cannot be read or written.
    Io,
    /// A file is not text in a known encoding.
    Encoding,
    /// There is no file, language or choice of that name.
    NotFound,
    /// The algorithm or the analysis is not defined for this family.
    Unsupported,
    /// Some other argument is out of range.
    Argument,
    /// A limit on this resource was reached.
    Limit(Resource),
    /// See [`Error::Cancelled`].
    Cancelled,
    /// See [`Error::Caller`].
    Caller,
}

impl Error {
    /// Bad input of some kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::Input(Box::new(Diagnostic {
            kind,
            message: message.into(),
            advice: None,
            origin: None,
            excerpt: None,
            respelling: None,
        }))
    }

    /// A bad argument.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    /// A fault at the bytes `span` of a pattern.
    pub(crate) fn in_pattern(pattern: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Pattern, message).underline(pattern, span)
    }

    /// A limit of `max` on `resource` was passed.
    pub fn limit(resource: Resource, max: u64) -> Self {
        Self::Limit(Box::new(LimitReached { subject: None, resource, max, had_a_share: false }))
    }

    /// Says where the input came from, such as `rules.txt:7`, unless that is known already.
    #[must_use]
    pub fn about(mut self, origin: impl fmt::Display) -> Self {
        let slot = match &mut self {
            Self::Input(diagnostic) => &mut diagnostic.origin,
            Self::Limit(limit) => &mut limit.subject,
            _ => return self,
        };
        slot.get_or_insert_with(|| origin.to_string());
        self
    }

    /// Shows `text` in the message with a caret under `span`, unless the input's origin is known already.
    #[must_use]
    pub fn underline(mut self, text: &str, span: Range<usize>) -> Self {
        if let Self::Input(diagnostic) = &mut self
            && diagnostic.origin.is_none()
        {
            diagnostic.excerpt = Some(Excerpt::new(text, span));
        }
        self
    }

    /// Ends the message with a setting and its `effect`, such as "cuts a family to a list".
    pub(crate) fn advise(mut self, setting: Setting, effect: &'static str) -> Self {
        if let Self::Input(diagnostic) = &mut self {
            diagnostic.advice = Some((setting, effect));
        }
        self
    }

    /// Offers the whole pattern in a spelling that is not refused.
    pub(crate) fn respelt(mut self, pattern: String) -> Self {
        if let Self::Input(diagnostic) = &mut self {
            diagnostic.respelling = Some(pattern);
        }
        self
    }

    /// Its kind. Among several invalid languages, bad input comes before a limit.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Input(diagnostic) => diagnostic.kind,
            Self::Limit(limit) => ErrorKind::Limit(limit.resource),
            Self::InvalidLanguages(errors) => {
                errors.iter().min_by_key(|error| error.is_limit()).map_or(ErrorKind::Family, Self::kind)
            }
            Self::Cancelled => ErrorKind::Cancelled,
            Self::Caller(_) => ErrorKind::Caller,
        }
    }

    /// Whether a larger limit could give an answer.
    pub fn is_limit(&self) -> bool {
        matches!(self.kind(), ErrorKind::Limit(_))
    }

    /// The message, with settings named as a front end names them.
    pub fn describe(&self, spell: Spelling) -> String {
        match self {
            Self::Input(diagnostic) => diagnostic.describe(spell),
            Self::Limit(limit) => limit.describe(spell),
            Self::InvalidLanguages(errors) => {
                // All the languages that use one invalid rule have the same reason.
                let reasons = errors.iter().map(|error| error.describe(spell) + "\n");
                let reasons =
                    String::from_iter(IndexSet::<_, hashbrown::DefaultHashBuilder>::from_iter(reasons));
                let (count, skip) = (errors.len(), spell(Setting::SkipInvalid));
                let (noun, pronoun) = if count == 1 { ("language", "it") } else { ("languages", "them") };
                format!("{reasons}{count} {noun} cannot be used; {skip} goes on without {pronoun}")
            }
            Self::Cancelled => "cancelled".into(),
            Self::Caller(error) => error.to_string(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Setting::in_rust))
    }
}

impl std::error::Error for Error {}

/// Looks a name up among the `choices` for `what`.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    if let Some(&(_, choice)) = choices.iter().find(|(known, _)| *known == name) {
        return Ok(choice);
    }
    let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
    let message = format!("there is no {what} {}; choose from {}", quoted(name), names.join(", "));
    Err(Error::new(ErrorKind::NotFound, message))
}

/// A fault in the input. It displays with its origin and a caret under the place.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    kind: ErrorKind,
    message: String,
    advice: Option<(Setting, &'static str)>,
    origin: Option<String>,
    excerpt: Option<Excerpt>,
    respelling: Option<String>,
}

impl Diagnostic {
    /// The reason alone, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The faulty bytes of the pattern or the file.
    pub fn span(&self) -> Option<Range<usize>> {
        self.excerpt.as_ref().map(|excerpt| excerpt.span.clone())
    }

    /// If a pattern was refused because engines read it differently: the whole pattern, spelt so that
    /// it is accepted and means what Rust's `regex` makes of those places.
    pub fn respelling(&self) -> Option<&str> {
        self.respelling.as_deref()
    }

    fn describe(&self, spell: Spelling) -> String {
        let mut text = self.origin.as_ref().map_or_else(String::new, |origin| format!("{origin}: "));
        text += &self.message;
        if let Some((setting, effect)) = self.advice {
            text += &format!("; {} {effect}", spell(setting));
        }
        if let Some(excerpt) = &self.excerpt {
            text += &format!("\n{excerpt}");
        }
        if let Some(pattern) = &self.respelling {
            text += &format!("\n  to keep Rust's reading, write the whole pattern as:\n    {pattern}");
        }
        text
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Setting::in_rust))
    }
}

/// Which limit was passed, and by what. Results that are incomplete list these as `limits_reached`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct LimitReached {
    /// The pattern, file, language or part of an answer that needed more.
    pub subject: Option<String>,
    /// What ran out.
    pub resource: Resource,
    /// How much of it the limits allow.
    pub max: u64,
    /// Whether the subject had only a part of `max`.
    #[serde(skip)]
    had_a_share: bool,
}

impl LimitReached {
    pub(crate) fn as_shortfall_of(&self, purpose: &str) -> Self {
        Self { subject: Some(purpose.into()), had_a_share: self.resource <= Resource::Memory, ..*self }
    }

    /// The message, with the limit named as a front end names it.
    pub fn describe(&self, spell: Spelling) -> String {
        let subject = self.subject.as_ref().map_or_else(String::new, |subject| format!("{subject}: "));
        let share = if self.had_a_share { "its share of " } else { "" };
        let (unit, setting) = (self.resource.unit(), spell(Setting::Limit(self.resource)));
        format!("{subject}past {share}the limit of {} {unit}; {setting} raises it", self.max)
    }

    /// The sentence that closes an answer which this limit cut short.
    pub fn as_note(&self, spell: Spelling) -> String {
        format!("Cut short, {}.", self.describe(spell))
    }
}

impl From<LimitReached> for Error {
    fn from(limit: LimitReached) -> Self {
        Self::Limit(Box::new(limit))
    }
}

/// Adds shortfalls to a sorted list of distinct ones.
pub(crate) fn merge_shortfalls(list: &mut Vec<LimitReached>, more: impl IntoIterator<Item = LimitReached>) {
    for shortfall in more {
        if let Err(place) = list.binary_search(&shortfall) {
            list.insert(place, shortfall);
        }
    }
}
