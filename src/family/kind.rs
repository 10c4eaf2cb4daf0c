//! What it takes to be a kind of family.

use super::template::Template;
use crate::automaton::CharSet;
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::Budget;

/// A language with its name.
pub(crate) type Named = (String, Language);

/// An entry that stands for a sequence of languages, whose *ranks* count from 0.
pub(super) trait Kind: Send + Sync {
    fn is_finite(&self) -> bool;

    /// Whether its languages have ranks at all. If not, only its closure can be asked for.
    fn is_numbered(&self) -> bool {
        true
    }

    /// Finds the language of the next rank, without building it. Returns the bytes that it takes to
    /// remember that, or `None` if there are no more languages.
    fn advance(&self, budget: &Budget) -> Result<Option<usize>>;

    /// The name at a rank that has been reached, if it is known without building the language.
    fn name(&self, rank: usize) -> Option<String>;

    /// The language at a rank that has been reached, which is at `index` in the family.
    fn build(&self, rank: usize, index: usize, budget: &Budget) -> Result<Named>;

    /// Starts to follow what all its languages that fit have in common. Finite languages count only
    /// `with_finite`. The error is [`Unsupported`](crate::ErrorKind::Unsupported) if there is no way to.
    fn closure(&self, with_finite: bool, budget: &Budget) -> Result<Box<dyn Narrowing>>;

    /// The bytes of the parts that all its languages share.
    fn bytes(&self) -> usize {
        0
    }

    /// What the verdicts on a whole family are decided from, or else why they cannot be.
    fn form(&self) -> Result<Form<'_>>;
}

pub(super) enum Form<'a> {
    Template(&'a Template),
    /// All regular languages over an alphabet.
    EveryRegular(&'a CharSet),
}

impl<'a> Form<'a> {
    pub fn into_template(self) -> Result<&'a Template> {
        match self {
            Self::Template(template) => Ok(template),
            Self::EveryRegular(_) => Err(Error::new(ErrorKind::Unsupported, "`every` has no parameters")),
        }
    }
}

/// A set of languages that examples rule out one after another.
pub(super) trait Narrowing: Send {
    /// Drops the languages that miss one of the examples. Returns what the others share, or `None` if
    /// there are no others. The error is [`Unsupported`](ErrorKind::Unsupported) if it takes more examples to tell.
    fn narrow(&mut self, examples: &[&str], budget: &Budget) -> Result<Option<Language>>;

    /// What ever fewer of its languages share, for a kind that has no numbered ones to fall back on.
    fn loosened(&self) -> Vec<Language> {
        Vec::new()
    }
}

/// Languages that are few enough to list.
pub(super) struct Listed(Vec<Language>);

impl Listed {
    pub fn new(
        languages: impl IntoIterator<Item = Language>,
        with_finite: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut kept = Vec::new();
        for language in languages {
            if with_finite || language.is_infinite(budget)? {
                kept.push(language);
            }
        }
        Ok(Self(kept))
    }
}

impl Narrowing for Listed {
    fn narrow(&mut self, examples: &[&str], budget: &Budget) -> Result<Option<Language>> {
        let mut fitting = Vec::new();
        for language in &self.0 {
            if language.contains_all(examples, budget)? {
                fitting.push(language.clone());
            }
        }
        self.0 = fitting;
        Ok((!self.0.is_empty()).then(|| Language::all(self.0.clone())))
    }
}
