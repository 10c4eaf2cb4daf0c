//! Questions about the strings that some automata all accept and others all reject. Each is answered
//! on their one lazy product.

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::cycle::{CycleSearch, Goal};
use super::prefilter::{Prefiltered, prefilter};
use super::product::Product;
use super::{Automaton, Draft, Extent, Finiteness};
use crate::error::Result;
use crate::limits::{Budget, Weigh};

#[derive(Clone, Default)]
pub struct Conjunction<'a> {
    pub inside: SmallVec<&'a Automaton, 4>,
    pub outside: SmallVec<&'a Automaton, 2>,
}

impl<'a> Conjunction<'a> {
    pub fn new(inside: &[&'a Automaton], outside: &[&'a Automaton]) -> Self {
        Self { inside: inside.into(), outside: outside.into() }
    }

    /// Keeps only the strings that `automaton` rejects.
    #[inline]
    pub fn exclude(&mut self, automaton: &'a Automaton) {
        match automaton.complement() {
            Some(complement) => self.inside.push(complement),
            None => self.outside.push(automaton),
        }
    }

    /// `inside`, or all strings if that is empty.
    fn required(&self) -> &[&'a Automaton] {
        static ALL: LazyLock<[&Automaton; 1]> = LazyLock::new(|| [Automaton::universal()]);
        if self.inside.is_empty() { &*ALL } else { &self.inside }
    }

    #[inline]
    pub fn finiteness(&self, budget: &Budget) -> Result<Finiteness> {
        match (self.required(), self.outside.is_empty()) {
            ([only], true) if !only.is_finite() => Ok(Finiteness::Infinite),
            ([only], true) if !only.is_empty() => Ok(Finiteness::Finite),
            _ => self.search(Goal::LiveCycle, budget, Finiteness::Empty, |search| Ok(search.finiteness())),
        }
    }

    pub fn extent(&self, budget: &Budget) -> Result<Extent> {
        self.search(Goal::LiveCycle, budget, Extent::Empty, |search| search.evidence())
    }

    pub fn is_empty(&self, budget: &Budget) -> Result<bool> {
        self.search(Goal::AnyString, budget, true, |search| Ok(search.finiteness() == Finiteness::Empty))
    }

    /// Some string, found depth-first. That is often far cheaper than the least one.
    pub fn witness(&self, budget: &Budget) -> Result<Option<String>> {
        Ok(match self.search(Goal::AnyString, budget, Extent::Empty, |search| search.evidence())? {
            Extent::Empty => None,
            Extent::Finite(string) => Some(string),
            Extent::Infinite(pump) => Some(pump.string(0)),
        })
    }

    pub fn least(&self, budget: &Budget) -> Result<Option<String>> {
        if prefilter(self.required()) == Prefiltered::Empty
            || (self.excludes_nfa() && self.is_empty(budget)?)
        {
            return Ok(None);
        }
        super::least::least(Product::new(self.required(), &self.outside, budget)?, budget)
    }

    /// The whole product. It is deterministic if every automaton of `inside` is.
    pub fn product(&self, budget: &Budget) -> Result<Draft> {
        Product::new(self.required(), &self.outside, budget)?.explore_all()
    }

    pub fn deterministic_product(&self, budget: &Budget) -> Result<Draft> {
        if let ([only], []) = (self.inside.as_slice(), self.outside.as_slice()) {
            return only.deterministic_draft(budget);
        }
        let product = self.product(budget)?;
        if self.inside.iter().all(|automaton| automaton.is_deterministic()) {
            Ok(product)
        } else {
            let nfa = product.finish();
            let mut alive = budget.reservation();
            alive.add(nfa.bytes())?;
            nfa.deterministic_draft(budget)
        }
    }

    pub fn minimal(&self, budget: &Budget) -> Result<Automaton> {
        self.deterministic_product(budget)?.minimize(budget)
    }

    /// Runs a search and passes it to `read`. Returns `if_empty` where no search is needed to see that.
    #[inline]
    fn search<T>(
        &self,
        goal: Goal,
        budget: &Budget,
        if_empty: T,
        read: impl FnOnce(CycleSearch) -> Result<T>,
    ) -> Result<T> {
        let goal = match prefilter(self.required()) {
            Prefiltered::Empty => return Ok(if_empty),
            Prefiltered::AtMostFinite => Goal::AnyString,
            Prefiltered::Undecided => goal,
        };
        if goal == Goal::LiveCycle && self.excludes_nfa() && self.is_empty(budget)? {
            return Ok(if_empty);
        }
        read(CycleSearch::run(Product::new(self.required(), &self.outside, budget)?, goal, budget)?)
    }

    /// If so, emptiness is tested first: that search can use antichains, and the others cannot as well.
    fn excludes_nfa(&self) -> bool {
        self.outside.iter().any(|automaton| !automaton.is_deterministic())
    }
}
