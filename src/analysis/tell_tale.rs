//! Tell-tales (Angluin 1980): finite samples of a language that none of its sub-languages holds.

use bit_set::BitSet;
use hashbrown::HashMap;

use super::atoms::{Atom, atoms};
use super::whole_family::WholeFamily;
use crate::error::{ErrorKind, Result};
use crate::family::Family;
use crate::family::automatic::Condition;
use crate::language::{Language, shortlex_order};
use crate::limits::Budget;
use crate::limits::allowance::{SMALLEST_TELL_TALE, TELL_TALE, WHOLE_FAMILY};

#[derive(Clone, Debug, Default)]
pub(crate) struct TellTale {
    /// In shortlex order.
    pub strings: Vec<String>,
    /// Whether no smaller one exists, as far as is proved.
    pub smallest: bool,
}

/// Whether a tell-tale of `upper` must rule out `lower`.
pub(crate) fn is_below(
    lower: &Language,
    upper: &Language,
    condition: Condition,
    budget: &Budget,
) -> Result<bool> {
    Ok(lower.is_subset(upper, budget)?
        && match condition {
            Condition::Angluin => !upper.is_subset(lower, budget)?,
            Condition::Weak => lower.is_infinite(budget)? && (upper - lower).is_infinite(budget)?,
        })
}

/// Adds the least string that rules out `lower`, unless one of `strings` does.
pub(super) fn rule_out(
    lower: &Language,
    upper: &Language,
    strings: &mut Vec<String>,
    budget: &Budget,
) -> Result<()> {
    if lower.contains_all(strings, budget)? {
        strings.extend((upper - lower).least(budget)?.map(str::to_owned));
    }
    Ok(())
}

/// A smallest sample that rules out all of `below`. If that search runs out of budget, a larger one.
pub(super) fn smallest(upper: &Language, below: &[&Language], budget: &Budget) -> Result<TellTale> {
    let mut strings = Vec::new();
    below.iter().try_for_each(|lower| rule_out(lower, upper, &mut strings, budget))?;
    let mut found = TellTale { smallest: strings.is_empty(), strings };
    if !found.smallest {
        found.smallest =
            budget.within(SMALLEST_TELL_TALE, || shrink(upper, below, &mut found.strings, budget))?.is_some();
    }
    found.strings.sort_by(|a, b| shortlex_order(a, b));
    Ok(found)
}

/// The languages that lie inside no other.
fn maximal<'a>(languages: &[&'a Language], budget: &Budget) -> Result<Vec<&'a Language>> {
    let mut maximal: Vec<&Language> = Vec::new();
    'next: for &language in languages {
        for known in &maximal {
            if language.is_subset(known, budget)? {
                continue 'next;
            }
        }
        let mut still_maximal = Vec::new();
        for known in maximal {
            if !known.is_subset(language, budget)? {
                still_maximal.push(known);
            }
        }
        still_maximal.push(language);
        maximal = still_maximal;
    }
    Ok(maximal)
}

/// Replaces `best` by a smallest sample. This is set cover: an atom of `upper` covers the sub-languages
/// that it lies outside.
fn shrink(upper: &Language, below: &[&Language], best: &mut Vec<String>, budget: &Budget) -> Result<()> {
    let maximal = maximal(below, budget)?;
    let outside_all = upper - &Language::any(maximal.iter().map(|&lower| lower.clone()));
    if let Some(one) = outside_all.least(budget)? {
        *best = vec![one.to_owned()];
        return Ok(());
    }
    let atoms = atoms(upper, maximal.iter().copied(), budget)?;
    cover(&atoms, &(0..maximal.len()).collect(), &mut Vec::new(), best, budget)
}

/// Branch and bound over the atoms that rule out the hardest of the languages `left`.
fn cover<'a>(
    atoms: &'a [Atom],
    left: &BitSet,
    chosen: &mut Vec<&'a str>,
    best: &mut Vec<String>,
    budget: &Budget,
) -> Result<()> {
    budget.spend(10 + atoms.len() * (1 + left.count() / 2))?;
    budget.check_nesting(chosen.len() as u32)?;
    let options = |lower: usize| atoms.iter().filter(move |atom| !atom.signature.contains(lower));
    let Some(hardest) = left.iter().min_by_key(|&lower| options(lower).count()) else {
        *best = chosen.iter().map(|&string| string.to_owned()).collect();
        return Ok(());
    };
    for atom in options(hardest) {
        if chosen.len() + 1 >= best.len() {
            break;
        }
        chosen.push(&atom.least);
        cover(atoms, &left.intersection(&atom.signature).collect(), chosen, best, budget)?;
        chosen.pop();
    }
    Ok(())
}

/// The tell-tales that an algorithm is given: true ones where they can be found, and otherwise
/// provisional ones, which rule out the sub-languages in scope.
pub(crate) struct TellTales {
    family: Family,
    condition: Condition,
    length: Option<usize>,
    whole: Option<WholeFamily>,
    known: HashMap<usize, Known>,
}

#[derive(Default)]
struct Known {
    strings: Vec<String>,
    /// If they are provisional: the index up to which they rule out the sub-languages.
    checked_up_to: Option<usize>,
}

impl TellTales {
    pub fn new(family: &Family, condition: Condition) -> Result<Self> {
        Ok(Self {
            family: family.clone(),
            condition,
            length: family.len()?,
            whole: None,
            known: HashMap::new(),
        })
    }

    /// The strings, and whether they are provisional.
    pub fn of(&mut self, index: usize, scope: usize, budget: &Budget) -> Result<(&[String], bool)> {
        let language = self.family.language(index)?;
        if !self.known.contains_key(&index) {
            let known = match self.true_one(index, &language, budget)? {
                Some(found) => Known { strings: found.strings, checked_up_to: None },
                None => Known { strings: Vec::new(), checked_up_to: Some(0) },
            };
            self.known.insert(index, known);
        }
        let Known { strings, checked_up_to } = self.known.entry(index).or_default();
        while let Some(last) = checked_up_to.as_mut().filter(|last| **last < scope) {
            budget.spend(6)?;
            if let Some(lower) = self.family.get(*last + 1)?
                && lower.language.contains_all(strings, budget)?
                && is_below(&lower.language, &language, self.condition, budget)?
            {
                rule_out(&lower.language, &language, strings, budget)?;
            }
            *last += 1;
        }
        Ok((strings, checked_up_to.is_some()))
    }

    fn true_one(&mut self, index: usize, language: &Language, budget: &Budget) -> Result<Option<TellTale>> {
        if let Some(length) = self.length {
            let mut below = Vec::new();
            for member in self.family.build_each(length, budget) {
                let lower = member?.language;
                if is_below(&lower, language, self.condition, budget)? {
                    below.push(lower);
                }
            }
            return smallest(language, &below.iter().collect::<Vec<_>>(), budget).map(Some);
        }
        // The whole family is decided once, for the first tell-tale.
        if self.known.is_empty() {
            self.whole = match budget.within(WHOLE_FAMILY, || WholeFamily::new(&self.family, budget)) {
                Err(error) if error.kind() == ErrorKind::Unsupported => None,
                whole => whole?,
            };
        }
        let Some(whole) = &self.whole else { return Ok(None) };
        Ok(budget
            .within(TELL_TALE, || whole.tell_tale(&self.family, index, self.condition, budget))?
            .flatten())
    }
}
