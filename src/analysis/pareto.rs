//! The Pareto-optimal ordering (Charikar and Pabbaraju 2025), built by insertion. A language's *score*
//! is its m among the languages before it in this order.

use num_bigint::BigUint;

use super::complexity::{Core, CoreSearch};
use crate::error::Result;
use crate::family::Member;
use crate::language::Language;
use crate::limits::{Budget, allowance};

pub(crate) struct ParetoOrder {
    /// What all languages so far share, for as long as that is infinite and cheap. Until then every
    /// score is 0, and a thousand languages need no search.
    common: Option<Language>,
    order: Vec<Member>,
    /// m* of each language, in the same order.
    scores: Vec<BigUint>,
}

impl Default for ParetoOrder {
    fn default() -> Self {
        Self { common: Some(Language::all([])), order: Vec::new(), scores: Vec::new() }
    }
}

impl ParetoOrder {
    /// Inserts the next infinite language and returns its m*.
    pub fn insert(&mut self, member: Member, budget: &Budget) -> Result<BigUint> {
        if let Some(common) = self.common.take() {
            let narrower = budget
                .try_within(allowance::COMMON_STRINGS, || (&common & &member.language).minimal(budget))?;
            if let Some(narrower) = narrower
                && narrower.is_infinite(budget)?
            {
                self.common = Some(narrower);
            }
        }
        let mut search = CoreSearch::new(&member.language);
        let m = search.exactly_among(if self.common.is_some() { &[] } else { &self.order }, budget)?;
        self.insert_scored(member, m, search, budget)
    }

    /// The same, given its score in last place and the search that found that.
    pub(super) fn insert_scored(
        &mut self,
        member: Member,
        mut score: Core,
        mut search: CoreSearch,
        budget: &Budget,
    ) -> Result<BigUint> {
        budget.spend(self.order.len())?;
        let mut place = self.order.len();
        // Moving ahead of a language that the largest core takes makes the score only an upper bound.
        // That is good enough to keep moving, so the search is repeated only where it would stop.
        let mut is_upper_bound = false;
        loop {
            if place > 0 && score.size.value <= self.scores[place - 1] {
                place -= 1;
                is_upper_bound |= score.others.contains(&self.order[place].index);
            } else if is_upper_bound {
                score = search.exactly_among(&self.order[..place], budget)?;
                is_upper_bound = false;
            } else {
                break;
            }
        }
        self.order.insert(place, member);
        self.scores.insert(place, score.size.value.clone());
        Ok(score.size.value)
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> + '_ {
        self.order.iter().map(|member| member.index)
    }
}
