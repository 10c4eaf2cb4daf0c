//! Emptiness, finiteness, inclusion and their witnesses. None of them needs a whole DFA.

use super::automata::factors_of;
use super::search::{self, ask};
use super::{Language, Shortlex};
use crate::automaton::{Extent, Finiteness, Question};
use crate::error::Result;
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

impl Language {
    /// Whether it has no string.
    ///
    /// # Errors
    /// A limit.
    pub fn is_empty(&self, budget: &Budget) -> Result<bool> {
        Ok(ask(&self.factors(budget)?, Question::Emptiness, budget)? == Extent::Empty)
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
        Ok(ask(&factors_of(all, budget)?, Question::Finiteness, budget)?.finiteness())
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
        ask(&self.factors(budget)?, Question::Extent, budget)
    }

    /// Some string of the language. It can be far cheaper to find than the [`least`](Self::least).
    ///
    /// # Errors
    /// A limit.
    pub fn witness(&self, budget: &Budget) -> Result<Option<&str>> {
        let search = || Ok(ask(&self.factors(budget)?, Question::Witness, budget)?.into_string());
        Ok(self.cache().witness.get(budget, search)?.as_deref())
    }

    /// Its first string in shortlex order: by length, then by code point.
    ///
    /// # Errors
    /// A limit.
    pub fn least(&self, budget: &Budget) -> Result<Option<&str>> {
        let search = || {
            let least = |language: &Self| search::least(&language.factors(budget)?, budget);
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
        if self.prefilter().is_some() && other.prefilter().is_some() {
            return search::least(&factors_of([self, other], budget)?, budget);
        }
        Ok((self & other).least(budget)?.map(str::to_owned))
    }

    /// Whether every string of this language is in `other`.
    ///
    /// # Errors
    /// A limit.
    pub fn is_subset(&self, other: &Self, budget: &Budget) -> Result<bool> {
        // The prefilter, or else one string, refutes nearly every inclusion that does not hold.
        if let (Some(inner), Some(outer)) = (self.own_automaton(), other.prefilter())
            && !inner.may_lie_inside(outer)
        {
            budget.spend(1)?;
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
        Ok(ask(&difference, Question::Emptiness, budget)? == Extent::Empty)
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
