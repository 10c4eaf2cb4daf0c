//! Tell-tales in an automatic family: which languages have none, and what those of the others are.

use super::Defeat;
use super::tell_tale::{TellTale, is_below, rule_out};
use crate::error::Result;
use crate::family::Family;
use crate::family::automatic::{Automatic, Condition};
use crate::language::{Language, Shortlex, shortlex_order};
use crate::limits::Budget;

const SAMPLE_SIZES: [usize; 3] = [4, 16, 64];
const LARGEST_SAMPLE: usize = 100_000;

/// The arrays of two are indexed by [`Condition`].
pub(super) struct WholeFamily {
    automatic: Automatic,
    /// For each plain language, whether it has no tell-tale.
    plain: Vec<[bool; 2]>,
    /// For each entry, the codes of the languages that have none.
    codes: Vec<[Language; 2]>,
}

impl WholeFamily {
    /// The error is [`Unsupported`](crate::ErrorKind::Unsupported) if the family is not automatic.
    pub fn new(family: &Family, budget: &Budget) -> Result<Self> {
        let automatic = Automatic::new(family, budget)?;
        let plain = automatic
            .plain
            .iter()
            .map(|(_, language)| automatic.lacks(language, budget))
            .collect::<Result<_>>()?;
        let codes = (0..automatic.entries.len())
            .map(|entry| automatic.entry_lacking(entry, budget))
            .collect::<Result<_>>()?;
        Ok(Self { automatic, plain, codes })
    }

    /// The first language without a tell-tale, if there is one.
    pub fn first_lacking(&self, condition: Condition, budget: &Budget) -> Result<Option<(String, Language)>> {
        if let Some(first) = self.plain.iter().position(|lacks| lacks[condition as usize]) {
            return Ok(Some(self.automatic.plain[first].clone()));
        }
        for (entry, codes) in self.automatic.entries.iter().zip(&self.codes) {
            if let Some(code) = codes[condition as usize].least(budget)? {
                return entry.language(code, budget).map(Some);
            }
        }
        Ok(None)
    }

    /// Sub-languages that hold ever larger samples of a language without a tell-tale.
    pub fn defeats(&self, language: &Language, condition: Condition, budget: &Budget) -> Result<Vec<Defeat>> {
        let below = self.below(language, condition, budget)?;
        let (mut strings, mut sample) = (Shortlex::new(language, budget)?, Vec::new());
        let (mut defeats, mut least_size) = (Vec::new(), 0);
        for size in SAMPLE_SIZES {
            let size = size.max(least_size);
            while sample.len() < size
                && let Some(string) = strings.next_wanted(|_| true, budget)?
            {
                sample.push(string);
            }
            let Some((by, lower)) = self.holder(&below, &sample, budget)? else { break };
            let misses = (language - &lower).least(budget)?.unwrap_or_default().to_owned();
            // The next sample must take in what this one missed, or the same language would do again.
            least_size = language
                .rank(&misses, budget)?
                .and_then(|rank| usize::try_from(rank + 1u32).ok())
                .unwrap_or(usize::MAX);
            defeats.push(Defeat { sample: size, by, misses });
            if least_size > LARGEST_SAMPLE {
                break;
            }
        }
        Ok(defeats)
    }

    /// A true tell-tale of the family's language at `index`, or `None` if it has none.
    pub fn tell_tale(
        &self,
        family: &Family,
        index: usize,
        condition: Condition,
        budget: &Budget,
    ) -> Result<Option<TellTale>> {
        let language = family.language(index)?.minimal(budget)?;
        let lacks = match self.automatic.code_of(family, index)? {
            Some((entry, code)) => self.codes[entry][condition as usize].contains(&code, budget)?,
            None => self.automatic.lacks(&language, budget)?[condition as usize],
        };
        if lacks {
            return Ok(None);
        }
        let below = self.below(&language, condition, budget)?;
        let mut strings = Vec::new();
        // The `holders` are the sub-languages that hold all strings so far. One string outside them all
        // is best. Failing that, they are ruled out one at a time, which always ends.
        for (entry, codes) in self.automatic.entries.iter().zip(&below) {
            loop {
                let holders = self.automatic.holding(entry, codes, &of_strings(&strings, budget)?, budget)?;
                let Some(code) = holders.least(budget)? else { break };
                match (&language - &self.automatic.union(entry, &holders, budget)?).least(budget)? {
                    Some(outside_all) => strings.push(outside_all.to_owned()),
                    None => rule_out(&entry.language(code, budget)?.1, &language, &mut strings, budget)?,
                }
            }
        }
        let mut plain = Vec::new();
        for (_, lower) in &self.automatic.plain {
            if is_below(lower, &language, condition, budget)? {
                rule_out(lower, &language, &mut strings, budget)?;
                plain.push(lower);
            }
        }
        // Drop the strings that the others make needless.
        for spare in (0..strings.len()).rev() {
            let string = strings.remove(spare);
            let mut is_needed = false;
            for lower in &plain {
                is_needed = is_needed || lower.contains_all(&strings, budget)?;
            }
            if is_needed || self.holder(&below, &strings, budget)?.is_some() {
                strings.push(string);
            }
        }
        strings.sort_by(|a, b| shortlex_order(a, b));
        Ok(Some(TellTale { smallest: strings.len() <= 1, strings }))
    }

    /// For each entry, the codes of the sub-languages of `language`.
    fn below(&self, language: &Language, condition: Condition, budget: &Budget) -> Result<Vec<Language>> {
        self.automatic
            .entries
            .iter()
            .map(|entry| self.automatic.below(entry, language, condition, budget))
            .collect()
    }

    /// The first language of `below` that holds the sample.
    fn holder(
        &self,
        below: &[Language],
        sample: &[String],
        budget: &Budget,
    ) -> Result<Option<(String, Language)>> {
        let sample = of_strings(sample, budget)?;
        for (entry, codes) in self.automatic.entries.iter().zip(below) {
            if let Some(code) = self.automatic.holding(entry, codes, &sample, budget)?.least(budget)? {
                return entry.language(code, budget).map(Some);
            }
        }
        Ok(None)
    }
}

fn of_strings(strings: &[String], budget: &Budget) -> Result<Language> {
    Language::of_strings(strings.iter().map(String::as_str), budget)
}
