//! Entries of which an example or two leave finitely many languages, such as suffixes and multiples.
//!
//! That is Angluin's *finite thickness* (1980). The languages that fit can be read off the examples,
//! however far out in the family they lie.

mod arithmetic;
mod evidence;
mod text;

use std::sync::Arc;

use super::entry::Entry;
use super::kind::{Named, Narrowing};
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::Budget;
use arithmetic::Arithmetic;
use text::Text;

pub(crate) enum Thin {
    /// Each parameter shows in each string.
    Text(Text),
    /// An `integers` table with a parameter as `multiple_of` or `remainder`.
    Arithmetic(Box<Arithmetic>),
}

impl Thin {
    pub(super) fn of(entry: &Arc<Entry>) -> Option<Self> {
        let arithmetic = Arithmetic::of(entry).map(|entry| Self::Arithmetic(Box::new(entry)));
        arithmetic.or_else(|| Text::of(entry).map(Self::Text))
    }

    /// Some languages that hold the examples, such that every other that does contains one of them.
    /// `None` if the examples say too little, which two distinct ones never do.
    pub fn tightest(
        &self,
        examples: &[&str],
        with_finite: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Named>>> {
        match self {
            Self::Text(entry) => entry.tightest(examples, with_finite, budget),
            Self::Arithmetic(entry) => entry.tightest_named(examples, with_finite, budget),
        }
    }

    /// Whether it has a free bound. Then endless chains of its languages can hold the same examples.
    pub fn has_chains(&self) -> bool {
        matches!(self, Self::Arithmetic(entry) if entry.has_free_bound())
    }

    /// Those chains for two or more distinct examples, each as an automatic entry.
    pub fn chains(&self, examples: &[&str], budget: &Budget) -> Result<Vec<Entry>> {
        match self {
            Self::Arithmetic(entry) if entry.has_free_bound() => entry.chains(examples, budget),
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn into_closure(self, with_finite: bool) -> Box<dyn Narrowing> {
        Box::new(ThinClosure { entry: self, with_finite, examples: Vec::new() })
    }
}

struct ThinClosure {
    entry: Thin,
    with_finite: bool,
    examples: Vec<String>,
}

impl Narrowing for ThinClosure {
    fn narrow(&mut self, examples: &[&str], budget: &Budget) -> Result<Option<Language>> {
        self.examples.extend(examples.iter().map(|&example| example.to_owned()));
        let examples: Vec<&str> = self.examples.iter().map(String::as_str).collect();
        let too_little = || Error::new(ErrorKind::Unsupported, "the examples say too little for a closure");
        match &self.entry {
            _ if examples.is_empty() => Err(too_little()),
            Thin::Arithmetic(entry) => entry.closure(&examples, self.with_finite, budget),
            Thin::Text(entry) => {
                let tightest = entry.tightest(&examples, self.with_finite, budget)?.ok_or_else(too_little)?;
                Ok((!tightest.is_empty())
                    .then(|| Language::all(tightest.into_iter().map(|(_, language)| language))))
            }
        }
    }
}
