//! Deciding things about a whole infinite family.
//!
//! A family is *automatic* if one automaton, reading a parameter and a string side by side, accepts
//! exactly when the string is in that parameter's language (Jain, Luo and Stephan 2012). Then
//! statements about all its languages at once come down to products, complements and projections.
//!
//! A *code* is a parameter's value, written so that it lines up with the place where it is used.

mod angluin;
mod closure;
mod shape;
mod tracks;
mod two_track;

use std::sync::Arc;

use super::Family;
use super::kind::Named;
use super::template::Entry;
use crate::automaton::{Automaton, Conjunction};
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::{Budget, Weigh};
use shape::{Coding, Shape};
use tracks::{HowMany, Side, Tracks};
use two_track::TwoTrack;

/// Which sub-languages a tell-tale must rule out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// All proper ones. This decides identification.
    Angluin,
    /// Those that miss infinitely many strings. This decides exhaustive generation.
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

/// A family as one two-track automaton for each entry.
pub(crate) struct Automatic {
    tracks: Tracks,
    /// The languages that stand alone, and those of entries that were written out.
    pub plain: Vec<Named>,
    pub entries: Vec<CodedEntry>,
}

pub(crate) struct CodedEntry {
    entry: Arc<Entry>,
    coding: Coding,
    codes: Language,
    pairs: TwoTrack,
}

impl Automatic {
    /// The error is [`ErrorKind::Unsupported`], with the reason, if the family is not automatic.
    pub fn new(family: &Family, budget: &Budget) -> Result<Self> {
        let entries = family.kinds()?.iter().map(|kind| Ok(&kind.as_template()?.entry));
        let plain = family
            .shared
            .plain
            .iter()
            .flatten()
            .map(|member| (member.name.to_string(), member.language.clone()));
        Self::of_entries(plain.collect(), entries.collect::<Result<Vec<_>>>()?, budget)
    }

    pub(super) fn of_entries<'a>(
        mut plain: Vec<Named>,
        entries: impl IntoIterator<Item = &'a Arc<Entry>>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut shapes = Vec::new();
        for entry in entries {
            match Shape::of(entry, budget) {
                Ok(shape) => shapes.push((entry, shape)),
                Err(why) if why.kind() == ErrorKind::Unsupported => {
                    plain.extend(entry.written_out(budget)?.ok_or_else(|| why.about(&entry.origin))?);
                }
                Err(error) => return Err(error),
            }
        }
        // Without an entry to compare them with, the plain languages are never put on the tracks.
        let on_tracks = plain.iter().map(|(_, language)| language).filter(|_| !shapes.is_empty());
        let tracks = Tracks::new(shapes.iter().map(|(_, shape)| shape), on_tracks, budget)?;
        let (mut entries, mut alive) = (Vec::new(), budget.reservation());
        for (entry, shape) in shapes {
            let pairs = TwoTrack::of_entry(&entry.set, &shape, &tracks, budget)?;
            alive.add(pairs.inside.bytes() + pairs.outside.bytes())?;
            entries.push(CodedEntry {
                entry: entry.clone(),
                coding: shape.coding,
                codes: shape.codes,
                pairs,
            });
        }
        Ok(Self { tracks, plain, entries })
    }

    /// Those of `codes` whose languages hold all of `strings`.
    pub fn holding(
        &self,
        entry: &CodedEntry,
        codes: &Language,
        strings: &Language,
        budget: &Budget,
    ) -> Result<Language> {
        let missing_one =
            self.partners(&entry.pairs.outside, Side::String, strings, HowMany::Some, budget)?;
        (codes - &missing_one).minimal(budget)
    }

    /// The codes of the sub-languages of `language` that `condition` speaks of.
    pub fn below(
        &self,
        entry: &CodedEntry,
        language: &Language,
        condition: Condition,
        budget: &Budget,
    ) -> Result<Language> {
        let have_more =
            self.partners(&entry.pairs.inside, Side::String, &!language, HowMany::Some, budget)?;
        let miss_enough =
            self.partners(&entry.pairs.outside, Side::String, language, condition.missing(), budget)?;
        (&miss_enough - &have_more).minimal(budget)
    }

    /// The union of the languages of `codes`.
    pub fn union(&self, entry: &CodedEntry, codes: &Language, budget: &Budget) -> Result<Language> {
        self.partners(&entry.pairs.inside, Side::Code, codes, HowMany::Some, budget)
    }

    /// The strings of the other side that `pairs` pairs with `how_many` strings of `given` on `side`.
    fn partners(
        &self,
        pairs: &Automaton,
        side: Side,
        given: &Language,
        how_many: HowMany,
        budget: &Budget,
    ) -> Result<Language> {
        let lifted = self.tracks.lift(&*given.dfa(budget)?, side, budget)?;
        let both = Conjunction::new(&[pairs, &lifted], &[]).minimal(budget)?;
        self.tracks.project(&both, side, how_many, budget)
    }

    /// The number of the entry and the code of a family's language, if it has a code.
    pub fn code_of(&self, family: &Family, index: usize) -> Result<Option<(usize, String)>> {
        let Some((kind, rank)) = family.source_of(index)? else { return Ok(None) };
        let template = kind.as_template()?;
        let number = self.entries.iter().position(|coded| Arc::ptr_eq(&coded.entry, &template.entry));
        Ok(number.map(|number| (number, self.entries[number].coding.code(&template.values(rank)[0]))))
    }
}

impl CodedEntry {
    /// The name and the language that a code stands for.
    pub fn language(&self, code: &str, budget: &Budget) -> Result<Named> {
        self.entry.build(&[self.coding.value(code)], budget)
    }
}

#[cfg(test)]
mod tests;
