//! Intersections in which some factors are check digits.
//!
//! Such a factor gets an automaton only for the strings that the others leave. Where even that is too
//! large, strings of the others are tested by arithmetic.

use rand::SeedableRng;

use super::automata::Factor;
use super::{Language, Random, Sampler};
use crate::automaton::{Automaton, CharSet, Conjunction, Finiteness};
use crate::error::Result;
use crate::expr::{COUNTED, Checksum, Expr, SEPARATORS};
use crate::limits::allowance::CHECKED_AUTOMATON;
use crate::limits::{Budget, Weigh};

/// About one string in 97 passes the rarest check, so this many all fail only if hardly any passes.
const MOST_TESTED: usize = 2000;

impl Factor<'_> {
    pub(super) fn checksum(&self) -> Option<&'static Checksum> {
        if let Expr::Checksum(checksum) = self.language.expr() { Some(checksum) } else { None }
    }
}

#[inline]
pub(super) fn has_checksum(factors: &[Factor]) -> bool {
    factors.iter().any(|factor| factor.checksum().is_some())
}

impl Language {
    pub(crate) fn of_checksum(checksum: &'static Checksum) -> Self {
        Self::of_expr(Expr::Checksum(checksum), CharSet::EMPTY)
    }

    pub(crate) fn has_checksum(&self, budget: &Budget) -> Result<bool> {
        Ok(has_checksum(&self.factors(budget)?))
    }

    /// A wider language that leaves its check digits open, if it has any.
    pub(super) fn unchecked(&self, budget: &Budget) -> Result<Option<Self>> {
        let factors = self.factors(budget)?;
        has_checksum(&factors).then(|| unchecked(&factors, budget)).transpose()
    }

    /// The characters that occur in its strings, and with check digits perhaps a few more.
    pub(crate) fn alphabet(&self, budget: &Budget) -> Result<CharSet> {
        let Some(wider) = self.unchecked(budget)? else { return Ok(self.nfa(budget)?.alphabet()) };
        let is_checked =
            self.factors(budget)?.iter().any(|factor| factor.checksum().is_some() && !factor.negated);
        let alphabet = wider.nfa(budget)?.alphabet();
        Ok(if is_checked { alphabet.and(&COUNTED.or(&SEPARATORS)) } else { alphabet })
    }

    /// Runs `build` on the language. If check digits make that too costly, it runs on the
    /// [`unchecked`](Self::unchecked) one, which is returned too. Each of its strings must then be tested.
    pub(super) fn exact_or_unchecked<T>(
        &self,
        budget: &Budget,
        build: impl Fn(&Self) -> Result<T>,
    ) -> Result<(T, Option<Self>)> {
        let Some(wider) = self.unchecked(budget)? else { return Ok((build(self)?, None)) };
        match budget.try_within(CHECKED_AUTOMATON, || build(self))? {
            Some(exact) => Ok((exact, None)),
            None => Ok((build(&wider)?, Some(wider))),
        }
    }
}

fn unchecked(factors: &[Factor], budget: &Budget) -> Result<Language> {
    let mut parts = Vec::new();
    for factor in factors {
        match factor.checksum() {
            None => parts.push(factor.as_language()),
            Some(checksum) if !factor.negated => parts.extend(outline(checksum, factor.language, budget)?),
            Some(_) => {}
        }
    }
    Ok(Language::all(parts))
}

fn outline(checksum: &Checksum, language: &Language, budget: &Budget) -> Result<Option<Language>> {
    let Some(regex) = checksum.outline() else { return Ok(None) };
    let build = || regex().compile(&[], budget)?.determinize(budget);
    Ok(Some(language.held_as(language.cache().outline.get(budget, build)?)))
}

/// Whether one checksum must both pass and fail, as when a language is compared with itself.
fn is_contradiction(factors: &[Factor]) -> bool {
    let names = |negated: bool| {
        factors
            .iter()
            .filter(move |factor| factor.negated == negated)
            .filter_map(|factor| Some(factor.checksum()?.name))
    };
    names(false).any(|name| names(true).any(|other| other == name))
}

/// Asks a question on the exact product.
#[cold]
pub(super) fn ask_checked_product<T>(
    factors: &[Factor],
    budget: &Budget,
    ask: impl FnOnce(&Conjunction) -> Result<T>,
) -> Result<T> {
    if is_contradiction(factors) {
        return ask(&Conjunction::new(&[&Automaton::of_strings([], budget)?], &[]));
    }
    let mut inside = unchecked(factors, budget)?.nfa(budget)?.into_owned();
    let (mut outside, mut alive) = (Vec::new(), budget.reservation());
    for factor in factors {
        let Some(checksum) = factor.checksum() else { continue };
        let passing = match outline(checksum, factor.language, budget)?.filter(|_| factor.negated) {
            Some(outline) => {
                let guide = &outline & &factor.language.held_as(inside.clone());
                checksum.automaton_within(guide.nfa(budget)?.as_ref(), budget)?
            }
            None => checksum.automaton_within(&inside, budget)?,
        };
        alive.add(passing.bytes())?;
        if factor.negated { outside.push(passing) } else { inside = passing.into() }
    }
    let mut conjunction = Conjunction::new(&[&inside], &[]);
    outside.iter().for_each(|automaton| conjunction.add(automaton, true));
    ask(&conjunction)
}

/// Asks whether there are no strings, some, or infinitely many, or asks for one of them. Of a finite
/// language any one string gives the same answer as all, and of an infinite one any infinite part.
#[cold]
pub(super) fn search_checked_product<T>(
    factors: &[Factor],
    budget: &Budget,
    ask: impl FnOnce(&Conjunction) -> Result<T>,
) -> Result<T> {
    if !is_contradiction(factors) {
        if let Some(string) = string_of_finite(factors, budget)? {
            return ask(&Conjunction::new(&[&Automaton::of_strings([string.as_str()], budget)?], &[]));
        }
        if let Some(part) = infinite_part(factors, budget)? {
            return part.ask_product(budget, ask);
        }
    }
    ask_checked_product(factors, budget, ask)
}

/// What is left without all the layouts of the checksums that are excluded, if that is infinite.
#[cold]
fn infinite_part(factors: &[Factor], budget: &Budget) -> Result<Option<Language>> {
    let mut parts = Vec::new();
    for factor in factors {
        let Some(checksum) = factor.checksum() else {
            parts.push(factor.as_language());
            continue;
        };
        match outline(checksum, factor.language, budget)? {
            Some(layouts) if factor.negated => parts.push(!&layouts),
            _ => return Ok(None),
        }
    }
    let part = Language::all(parts);
    Ok(part.is_infinite(budget)?.then_some(part))
}

/// A string of the intersection, if that is plainly finite and random strings soon hit it.
#[cold]
fn string_of_finite(factors: &[Factor], budget: &Budget) -> Result<Option<String>> {
    let wider = unchecked(factors, budget)?;
    if wider.finiteness(budget)? != Finiteness::Finite {
        return Ok(None);
    }
    let whole = Language::all(factors.iter().map(Factor::as_language));
    let (mut sampler, mut random) = (Sampler::new(&wider, None, false), Random::seed_from_u64(0));
    for _ in 0..MOST_TESTED {
        match sampler.next(&mut random, budget)? {
            Some(string) if whole.contains(string, budget)? => return Ok(Some(string.to_owned())),
            Some(_) => {}
            None => break,
        }
    }
    Ok(None)
}
