//! Deciding things about all the languages of some entries at once.
//!
//! An entry is *automatic* if one automaton, reading its parameters and a string side by side, accepts
//! exactly when the string is in those parameters' language (Jain, Luo and Stephan 2012). Then
//! statements about all its languages come down to products, complements and projections.
//!
//! A *code* is the values of the parameters, written so that each lines up with the place where it is used.

mod angluin;
mod closure;
mod coding;
mod lacking;
mod shape;
mod tallies;
mod tracks;
mod two_track;

use std::sync::Arc;

use super::entry::Entry;
use super::kind::Named;
use crate::automaton::CharSet;
use crate::error::{Error, ErrorKind, Result};
use crate::language::{Language, Size};
use crate::limits::{Budget, Weigh};
use coding::Coding;
pub(super) use shape::Shape;
use tracks::{HowMany, Track};
use two_track::TwoTrack;

/// Which sub-languages a tell-tale must rule out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// All proper ones. This decides identification.
    Angluin,
    /// The infinite ones that miss infinitely many strings. This decides exhaustive generation.
    Weak,
}

pub(crate) const CONDITIONS: [Condition; 2] = [Condition::Angluin, Condition::Weak];

impl Condition {
    fn missing(self) -> HowMany {
        if self == Self::Weak { HowMany::InfinitelyMany } else { HowMany::Some }
    }
}

fn not_automatic(why: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, why)
}

/// How many combinations of values an entry's parameters have, if their sets are automatic.
pub(super) fn count_values(entry: &Entry, budget: &Budget) -> Result<Size> {
    let bare = Entry { set: Language::all([]), ..entry.clone() };
    let shape = Shape::of(&bare, budget)?;
    let letters = tracks::letters(&[&shape], std::iter::empty(), budget)?;
    TwoTrack::of_entry(&bare, &shape, &letters, budget)?.codes.size(budget)
}

/// Entries, each as one automaton, over the same letters.
pub(crate) struct Automatic {
    letters: Vec<CharSet>,
    pub entries: Vec<CodedEntry>,
}

pub(crate) struct CodedEntry {
    entry: Arc<Entry>,
    codings: Vec<Coding>,
    pairs: TwoTrack,
    /// The codes of its infinite languages.
    infinite: Language,
    pub has_finite: bool,
    pub has_infinite: bool,
}

impl Automatic {
    /// Only the entries' own languages, and those `beside` them, can be asked about.
    pub(super) fn new<'a>(
        shapes: Vec<(Arc<Entry>, Shape)>,
        beside: impl IntoIterator<Item = &'a Language>,
        budget: &Budget,
    ) -> Result<Self> {
        // Without an entry to compare them with, those are never put on the tracks.
        let on_tracks = beside.into_iter().filter(|_| !shapes.is_empty());
        let letters =
            tracks::letters(&Vec::from_iter(shapes.iter().map(|(_, shape)| shape)), on_tracks, budget)?;
        let (mut entries, mut alive) = (Vec::new(), budget.reservation());
        for (entry, shape) in shapes {
            let pairs = TwoTrack::of_entry(&entry, &shape, &letters, budget)?;
            alive.add(pairs.inside.bytes() + pairs.outside.bytes())?;
            let infinite =
                pairs.tracks.project(&pairs.inside, Track::Code, HowMany::InfinitelyMany, budget)?;
            entries.push(CodedEntry {
                entry,
                codings: shape.codings,
                has_finite: !pairs.codes.is_subset(&infinite, budget)?,
                has_infinite: !infinite.is_empty(budget)?,
                infinite: infinite.minimal(budget)?,
                pairs,
            });
        }
        Ok(Self { letters, entries })
    }

    /// The entries alone, for questions about one language. They must be automatic.
    pub fn beside(entries: Vec<Entry>, language: &Language, budget: &Budget) -> Result<Self> {
        let with_shape = |entry| Shape::of(&entry, budget).map(|shape| (Arc::new(entry), shape));
        Self::new(entries.into_iter().map(with_shape).collect::<Result<_>>()?, [language], budget)
    }

    /// The same entries, for questions about a language that may tell more characters apart.
    pub fn widened_for(&self, language: &Language, budget: &Budget) -> Result<Option<Self>> {
        if self.entries.is_empty() {
            return Ok(None);
        }
        let splits = |label: &CharSet| {
            self.letters.iter().any(|letter| letter.meets(label) && !letter.is_subset(label))
        };
        if !language.dfa(budget)?.labels().iter().any(splits) {
            return Ok(None);
        }
        Self::beside(self.entries.iter().map(|coded| (*coded.entry).clone()).collect(), language, budget)
            .map(Some)
    }
}

impl CodedEntry {
    fn values(&self, code: &str) -> Vec<String> {
        let value =
            |(parameter, coding): (usize, &Coding)| coding.read(&self.pairs.tracks.split(code, parameter));
        self.codings.iter().enumerate().map(value).collect()
    }

    /// The name and the language that a code stands for.
    pub fn language(&self, code: &str, budget: &Budget) -> Result<Named> {
        self.entry.build(&self.values(code), budget)
    }

    fn codes(&self, with_finite: bool) -> &Language {
        if with_finite { &self.pairs.codes } else { &self.infinite }
    }

    /// Those of `codes` whose languages hold all of `strings`.
    pub fn holding(&self, codes: &Language, strings: &Language, budget: &Budget) -> Result<Language> {
        let missing_one =
            self.pairs.partners(&self.pairs.outside, (Track::String, strings), HowMany::Some, budget)?;
        (codes - &missing_one).minimal(budget)
    }

    /// The codes of the sub-languages of `language` that `condition` speaks of.
    pub fn below(&self, language: &Language, condition: Condition, budget: &Budget) -> Result<Language> {
        let pairs = &self.pairs;
        let have_more = pairs.partners(&pairs.inside, (Track::String, &!language), HowMany::Some, budget)?;
        let miss_enough =
            pairs.partners(&pairs.outside, (Track::String, language), condition.missing(), budget)?;
        (&(self.codes(condition == Condition::Angluin) & &miss_enough) - &have_more).minimal(budget)
    }

    /// The union of the languages of `codes`.
    pub fn union(&self, codes: &Language, budget: &Budget) -> Result<Language> {
        self.pairs.partners(&self.pairs.inside, (Track::Code, codes), HowMany::Some, budget)
    }
}

#[cfg(test)]
mod tests;
