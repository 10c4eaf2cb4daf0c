//! Emptiness, finiteness, inclusion and their witnesses. None of them needs a whole DFA.

use super::automata::{Factor, Factors, ask_product};
use super::checked::search_product;
use super::{Language, LazyIntersection, Shortlex};
use crate::automaton::{Conjunction, Extent, Finiteness};
use crate::error::Result;
use crate::expr::{Expr, SHORT_STRING};
use crate::limits::Budget;
use crate::limits::allowance::CHECKED_AUTOMATON;

/// How two languages lie to each other: the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// They have the same strings.
    Equal,
    /// The first lies inside the second.
    Subset,
    /// The second lies inside the first.
    Superset,
    /// They share no string.
    Disjoint,
    /// They share some strings, and each has others.
    Overlap,
}

/// The result of [`Language::compare`]. Each witness is the least in shortlex order.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Compared {
    /// What the three witnesses add up to.
    pub relation: Relation,
    /// A string of both.
    pub both: Option<String>,
    /// A string of the first alone.
    pub only_first: Option<String>,
    /// A string of the second alone.
    pub only_second: Option<String>,
}

/// Asks the product of one or two factors directly, and hands more to the strategy for many.
#[inline]
fn ask<T>(
    factors: &[Factor],
    budget: &Budget,
    of_few: impl FnOnce(&Conjunction) -> Result<T>,
    of_many: impl FnOnce(&mut LazyIntersection) -> Result<T>,
) -> Result<T> {
    if factors.len() <= 2 {
        return search_product(factors, budget, of_few);
    }
    budget.spend(4 * factors.len())?;
    of_many(&mut LazyIntersection::new(factors.iter().map(Factor::as_language).collect()))
}

fn is_empty(factors: &[Factor], budget: &Budget) -> Result<bool> {
    ask(factors, budget, |few| few.is_empty(budget), |many| Ok(many.witness(budget)?.is_none()))
}

impl Language {
    /// Whether it has no string.
    ///
    /// # Errors
    /// A limit.
    pub fn is_empty(&self, budget: &Budget) -> Result<bool> {
        is_empty(&self.factors(budget)?, budget)
    }

    /// Whether it is empty, finite or infinite. The search stops at the first cycle that can reach
    /// acceptance.
    ///
    /// # Errors
    /// A limit.
    pub fn finiteness(&self, budget: &Budget) -> Result<Finiteness> {
        Self::finiteness_of([self], budget)
    }

    pub(crate) fn is_infinite(&self, budget: &Budget) -> Result<bool> {
        Ok(self.finiteness(budget)? == Finiteness::Infinite)
    }

    /// The [`finiteness`](Self::finiteness) of an intersection, without making a language of it.
    ///
    /// # Errors
    /// A limit.
    pub fn finiteness_of<'a>(all: impl IntoIterator<Item = &'a Self>, budget: &Budget) -> Result<Finiteness> {
        let mut factors = Factors::new();
        for language in all {
            language.add_factors(false, &mut factors, budget)?;
        }
        ask(&factors, budget, |few| few.finiteness(budget), |many| many.finiteness(budget))
    }

    /// [`finiteness`](Self::finiteness) with its evidence.
    ///
    /// ```
    /// use limitgen::{Budget, Extent, Language};
    ///
    /// let both = &Language::new("(aa)+")? & &Language::new("(aaa)+")?;
    /// let Extent::Infinite(pump) = both.extent(&Budget::default())? else { panic!() };
    /// assert_eq!(pump.v, "aaaaaa");
    /// # Ok::<(), limitgen::Error>(())
    /// ```
    ///
    /// # Errors
    /// A limit.
    pub fn extent(&self, budget: &Budget) -> Result<Extent> {
        ask(&self.factors(budget)?, budget, |few| few.extent(budget), |many| many.extent(budget))
    }

    /// Some string of the language. It can be far cheaper to find than the [`least`](Self::least).
    ///
    /// # Errors
    /// A limit.
    pub fn witness(&self, budget: &Budget) -> Result<Option<&str>> {
        let search =
            || ask(&self.factors(budget)?, budget, |few| few.witness(budget), |many| many.witness(budget));
        Ok(self.cache().witness.get(budget, search)?.as_deref())
    }

    /// Its first string in shortlex order: by length, then by code point.
    ///
    /// # Errors
    /// A limit.
    pub fn least(&self, budget: &Budget) -> Result<Option<&str>> {
        let search = || {
            let least = |language: &Self| language.ask_product(budget, |all| all.least(budget));
            let wider = match self.exact_or_unchecked(budget, least)? {
                (least, None) => return Ok(least),
                (_, Some(wider)) => wider,
            };
            let by_testing = || Ok(Shortlex::new(&wider, budget)?.next_in(self, budget)?.map(str::to_owned));
            budget.try_within(CHECKED_AUTOMATON, by_testing)?.map_or_else(|| least(self), Ok)
        };
        Ok(self.cache().least.get(budget, search)?.as_deref())
    }

    /// The [`least`](Self::least) string of both.
    pub(crate) fn least_shared(&self, other: &Self, budget: &Budget) -> Result<Option<String>> {
        if let (Expr::Automaton(_), Expr::Automaton(_)) = (self.expr(), other.expr()) {
            let factors = [self, other].map(|language| Factor { language, negated: false });
            return ask_product(&factors, budget, |both| both.least(budget));
        }
        Ok((self & other).least(budget)?.map(str::to_owned))
    }

    /// Whether every string of this language is in `other`.
    ///
    /// # Errors
    /// A limit.
    pub fn is_subset(&self, other: &Self, budget: &Budget) -> Result<bool> {
        // The prefilter, or else one string, refutes nearly every inclusion that does not hold.
        if let (Expr::Automaton(inner), Expr::Automaton(outer)) = (self.expr(), other.expr())
            && !inner.may_lie_inside(outer)
        {
            budget.spend(1)?;
            return Ok(false);
        }
        if self.has_short_string_outside(other, budget)? {
            return Ok(false);
        }
        if self.searches_for_less_than(other, budget)? {
            return Ok(true);
        }
        let Some(witness) = self.witness(budget)? else { return Ok(true) };
        if !other.contains(witness, budget)? {
            return Ok(false);
        }
        let mut difference = self.factors(budget)?;
        other.add_factors(true, &mut difference, budget)?;
        is_empty(&difference, budget)
    }

    /// A quick way to refute an inclusion without writing long repeats out. `false` proves nothing.
    #[inline]
    pub(crate) fn has_short_string_outside(&self, other: &Self, budget: &Budget) -> Result<bool> {
        let (inner, outer) = match (self.expr(), other.expr()) {
            (Expr::LongRepeats(inner), Expr::LongRepeats(outer)) => (&inner.loose, &outer.loose),
            (Expr::LongRepeats(inner), Expr::Automaton(outer)) => (&inner.loose, &**outer),
            (Expr::Automaton(inner), Expr::LongRepeats(outer)) => (&**inner, &outer.loose),
            _ => return Ok(false),
        };
        let witness = Conjunction::new(&[inner], &[outer]).witness(budget)?;
        Ok(witness.is_some_and(|witness| witness.len() <= SHORT_STRING))
    }

    /// Whether both have the same strings.
    ///
    /// # Errors
    /// A limit.
    pub fn equals(&self, other: &Self, budget: &Budget) -> Result<bool> {
        Ok(self.is_subset(other, budget)? && other.is_subset(self, budget)?)
    }

    /// The relation between two languages, with least witnesses.
    ///
    /// # Errors
    /// A limit.
    pub fn compare(&self, other: &Self, budget: &Budget) -> Result<Compared> {
        let least = |language: Self| language.least(budget).map(|least| least.map(str::to_owned));
        let both = self.least_shared(other, budget)?;
        let only_first = least(self - other)?;
        let only_second = least(other - self)?;
        let relation = match (&both, &only_first, &only_second) {
            (_, None, None) => Relation::Equal,
            (_, None, _) => Relation::Subset,
            (_, _, None) => Relation::Superset,
            (None, _, _) => Relation::Disjoint,
            _ => Relation::Overlap,
        };
        Ok(Compared { relation, both, only_first, only_second })
    }
}
