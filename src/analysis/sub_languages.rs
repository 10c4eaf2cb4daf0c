//! The sub-languages of one language in a whole infinite family, and a sample that rules them all out.

use super::tell_tale::{TellTale, is_below, rule_out};
use crate::error::Result;
use crate::family::automatic::{Automatic, Condition};
use crate::family::{Family, Named, Parts};
use crate::language::{Language, Shortlex, shortlex_order};
use crate::limits::Budget;
use crate::limits::allowance::SMALLEST_TELL_TALE;

/// How many languages are tried for one that lies inside, which shows that a tell-tale needs a string.
const TRIED_FOR_ONE_BELOW: usize = 200;

pub(super) struct SubLanguages<'a> {
    parts: &'a Parts,
    /// Stands in for the parts' automatic entries, if the language needs finer letters than they have.
    widened: Option<Automatic>,
    upper: &'a Language,
    condition: Condition,
    /// For each automatic entry, the codes of the sub-languages.
    codes: Vec<Language>,
    plain: Vec<&'a Named>,
}

pub(super) enum Holder {
    Found(Named),
    None,
    /// The sample is too small to tell.
    Unknown,
}

/// A language's first two strings, which leave finitely many languages or chains of a thin entry.
pub(super) fn first_two(language: &Language, budget: &Budget) -> Result<Vec<String>> {
    let mut walk = Shortlex::new(language, budget)?;
    (0..2).filter_map(|_| walk.next_wanted(|_| true, budget).transpose()).collect()
}

impl<'a> SubLanguages<'a> {
    pub fn new(parts: &'a Parts, upper: &'a Language, condition: Condition, budget: &Budget) -> Result<Self> {
        let widened = parts.automatic.widened_for(upper, budget)?;
        let mut found = Self { parts, widened, upper, condition, codes: Vec::new(), plain: Vec::new() };
        found.codes = found
            .automatic()
            .entries
            .iter()
            .map(|entry| entry.below(upper, condition, budget))
            .collect::<Result<_>>()?;
        for named in &parts.plain {
            if is_below(&named.1, upper, condition, budget)? {
                found.plain.push(named);
            }
        }
        Ok(found)
    }

    fn automatic(&self) -> &Automatic {
        self.widened.as_ref().unwrap_or(&self.parts.automatic)
    }

    /// One that holds the sample.
    pub fn holder(&self, sample: &[String], budget: &Budget) -> Result<Holder> {
        let sample: Vec<&str> = sample.iter().map(String::as_str).collect();
        let as_language = Language::of_strings(sample.iter().copied(), budget)?;
        for (entry, codes) in self.automatic().entries.iter().zip(&self.codes) {
            if let Some(code) = entry.holding(codes, &as_language, budget)?.least(budget)? {
                return entry.language(code, budget).map(Holder::Found);
            }
        }
        let mut otherwise = Holder::None;
        for entry in &self.parts.thin {
            let Some(tightest) = entry.tightest(&sample, self.condition == Condition::Angluin, budget)?
            else {
                otherwise = Holder::Unknown;
                continue;
            };
            for named in tightest {
                if is_below(&named.1, self.upper, self.condition, budget)? {
                    return Ok(Holder::Found(named));
                }
            }
        }
        for &named in &self.plain {
            if named.1.contains_all(&sample, budget)? {
                return Ok(Holder::Found(named.clone()));
            }
        }
        Ok(otherwise)
    }

    /// The language must have a tell-tale, or this runs until the budget ends.
    pub fn tell_tale(&self, family: &Family, budget: &Budget) -> Result<TellTale> {
        if self.condition == Condition::Weak && !self.upper.is_infinite(budget)? {
            return Ok(TellTale { strings: Vec::new(), smallest: true });
        }
        let mut strings =
            if self.parts.thin.is_empty() { Vec::new() } else { first_two(self.upper, budget)? };
        self.rule_out_automatic(&mut strings, budget)?;
        while let Holder::Found((_, lower)) = self.holder(&strings, budget)? {
            rule_out(&lower, self.upper, &mut strings, budget)?;
        }
        // Drop the strings that the others make needless.
        for spare in (0..strings.len()).rev() {
            let string = strings.remove(spare);
            if !matches!(self.holder(&strings, budget)?, Holder::None) {
                strings.push(string);
            }
        }
        strings.sort_by(|a, b| shortlex_order(a, b));
        let needs_one = || budget.try_within(SMALLEST_TELL_TALE.steps, || self.is_any_known(family, budget));
        let smallest = strings.is_empty() || (strings.len() == 1 && needs_one()? == Some(true));
        Ok(TellTale { smallest, strings })
    }

    /// The `holders` are the sub-languages that hold all strings so far. One string outside them all is
    /// best. Failing that, they are ruled out one at a time.
    fn rule_out_automatic(&self, strings: &mut Vec<String>, budget: &Budget) -> Result<()> {
        for (entry, codes) in self.automatic().entries.iter().zip(&self.codes) {
            loop {
                let sample = Language::of_strings(strings.iter().map(String::as_str), budget)?;
                let holders = entry.holding(codes, &sample, budget)?;
                let Some(code) = holders.least(budget)? else { break };
                match (self.upper - &entry.union(&holders, budget)?).least(budget)? {
                    Some(outside_all) => strings.push(outside_all.to_owned()),
                    None => rule_out(&entry.language(code, budget)?.1, self.upper, strings, budget)?,
                }
            }
        }
        Ok(())
    }

    fn is_any_known(&self, family: &Family, budget: &Budget) -> Result<bool> {
        if let Holder::Found(_) = self.holder(&[], budget)? {
            return Ok(true);
        }
        for member in family.build_each(family.plain_count() + TRIED_FOR_ONE_BELOW, budget) {
            if is_below(&member?.language, self.upper, self.condition, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
