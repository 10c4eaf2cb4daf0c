//! The languages that automatic entries leave without a tell-tale.

use super::angluin::lacking_codes;
use super::tallies::{in_decimal, in_tallies};
use super::two_track::TwoTrack;
use super::{Automatic, CodedEntry};
use crate::error::{ErrorKind, Result};
use crate::family::kind::Named;
use crate::language::Language;
use crate::limits::Budget;

/// The values of a language without a tell-tale, and of one without a weak one.
type Lacking = [Option<Vec<String>>; 2];

impl Automatic {
    /// A language of the entries that has no tell-tale among them, and one that has no weak one.
    pub fn first_lacking(&self, budget: &Budget) -> Result<[Option<Named>; 2]> {
        let mut found = [None, None];
        for upper in &self.entries {
            for lower in self.endless() {
                for (first, values) in found.iter_mut().zip(upper.lacking_by(lower, budget)?) {
                    if let (None, Some(values)) = (&first, values) {
                        *first = Some(upper.entry.build(&values, budget)?);
                    }
                }
                if found.iter().all(Option::is_some) {
                    return Ok(found);
                }
            }
        }
        Ok(found)
    }

    /// Whether one language has no tell-tale among the entries, and whether it has no weak one.
    pub fn lacks(&self, language: &Language, budget: &Budget) -> Result<[bool; 2]> {
        let mut lacks = [false; 2];
        if self.endless().next().is_none() {
            return Ok(lacks);
        }
        let upper = TwoTrack::of_language(language, &self.letters, budget)?;
        for lower in self.endless() {
            for (lacks, codes) in
                lacks.iter_mut().zip(lacking_codes(&upper, &lower.pairs, lower.has_finite, budget)?)
            {
                *lacks |= !codes.is_empty(budget)?;
            }
        }
        Ok(lacks)
    }

    /// Finitely many sub-languages can always be ruled out, so only these entries matter.
    fn endless(&self) -> impl Iterator<Item = &CodedEntry> {
        self.entries.iter().filter(|coded| !coded.entry.is_finite())
    }
}

impl CodedEntry {
    fn lacking_by(&self, lower: &Self, budget: &Budget) -> Result<Lacking> {
        if self.codings.len() + lower.codings.len() > 2 {
            match self.lacking_in_tallies(lower, budget) {
                Err(why) if why.kind() == ErrorKind::Unsupported => {}
                found => return found,
            }
        }
        self.first_values(lacking_codes(&self.pairs, &lower.pairs, lower.has_finite, budget)?, budget)
    }

    fn first_values(&self, [strict, weak]: [Language; 2], budget: &Budget) -> Result<Lacking> {
        Ok([strict.least(budget)?, weak.least(budget)?].map(|code| code.map(|code| self.values(code))))
    }

    fn lacking_in_tallies(&self, lower: &Self, budget: &Budget) -> Result<Lacking> {
        let entries = vec![in_tallies(&self.entry, budget)?, in_tallies(&lower.entry, budget)?];
        // All languages of such an entry have the same strings that are no integers.
        let words =
            |entry: &Self| Ok(&entry.union(&entry.pairs.codes, budget)? - &Language::canonical_integers());
        let lower_words: Language = words(lower)?;
        if !words(self).and_then(|own| own.equals(&lower_words, budget))? {
            return Ok([None, None]);
        }
        let in_tallies = Automatic::beside(entries, &Language::any([]), budget)?.entries;
        let has_finite = in_tallies[1].has_finite && !lower_words.is_infinite(budget)?;
        let codes = lacking_codes(&in_tallies[0].pairs, &in_tallies[1].pairs, has_finite, budget)?;
        let found = in_tallies[0].first_values(codes, budget)?;
        Ok(found.map(|values| values.map(|values| values.iter().map(|tally| in_decimal(tally)).collect())))
    }
}
