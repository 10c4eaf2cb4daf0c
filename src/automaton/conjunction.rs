//! Questions about the strings that some automata all accept and others all reject. Each is answered
//! on their one lazy product.

use smallvec::SmallVec;

use super::cycle::{CycleSearch, Goal};
use super::product::Product;
use super::{Automaton, Draft, Extent, Machine, Operand, least};
use crate::error::Result;
use crate::limits::{Budget, Weigh, allowance};

/// What a search is to find out. One that asks for no evidence gets an [`Extent`] with blank strings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Whether there is a string. Any answer but "empty" means that there is.
    Emptiness,
    /// The same, with a string.
    Witness,
    Finiteness,
    /// The same, with its evidence.
    Extent,
}

impl Question {
    #[inline]
    pub fn wants_cycle(self) -> bool {
        matches!(self, Self::Finiteness | Self::Extent)
    }

    #[inline]
    pub fn wants_evidence(self) -> bool {
        matches!(self, Self::Witness | Self::Extent)
    }

    /// The question that is enough if the strings are known to be finitely many.
    #[inline]
    pub fn of_finite(self) -> Self {
        if self.wants_evidence() { Self::Witness } else { Self::Emptiness }
    }
}

#[derive(Clone, Default)]
pub struct Conjunction<'a> {
    pub inside: SmallVec<&'a Automaton, 4>,
    pub outside: SmallVec<&'a Automaton, 2>,
    /// Each with whether it must reject.
    machines: Vec<(&'a Machine, bool)>,
    /// Leaves out all that pays off only in a long search: simulations, and searching backwards.
    pub is_hasty: bool,
}

impl<'a> Conjunction<'a> {
    pub fn new(inside: &[&'a Automaton], outside: &[&'a Automaton]) -> Self {
        Self { inside: inside.into(), outside: outside.into(), ..Self::default() }
    }

    /// Keeps only the strings that `automaton` accepts or, if it is `negated`, those that it rejects.
    #[inline]
    pub fn add(&mut self, automaton: &'a Automaton, negated: bool) {
        if !negated {
            self.inside.push(automaton);
        } else if let Some(complement) = automaton.complement() {
            self.inside.push(complement);
        } else {
            self.outside.push(automaton);
        }
    }

    pub fn add_machine(&mut self, machine: &'a Machine, negated: bool) {
        self.machines.push((machine, negated));
    }

    #[inline]
    pub fn ask(&self, mut question: Question, budget: &Budget) -> Result<Extent> {
        if let ([only], [], []) = (&self.inside[..], &self.outside[..], &self.machines[..])
            && !question.wants_evidence()
        {
            return Ok(Extent::blank(only.finiteness()));
        }
        // Search for one string first: that can use antichains, and the search for a cycle cannot.
        if self.excludes_nfa() {
            let found = self.string_outside(question.of_finite(), budget)?;
            if found == Extent::Empty || !question.wants_cycle() {
                return Ok(found);
            }
        }
        let product = self.lazy_product(budget)?;
        if product.is_plainly_finite() {
            question = question.of_finite();
        }
        search(product, question, budget)
    }

    pub fn least(&self, budget: &Budget) -> Result<Option<String>> {
        let breadth_first = || least::breadth_first(self.lazy_product(budget)?, budget);
        if !self.excludes_nfa() {
            return breadth_first();
        }
        if self.string_outside(Question::Emptiness, budget)? == Extent::Empty {
            return Ok(None);
        }
        match budget.try_within(allowance::LEAST_BREADTH_FIRST, breadth_first)? {
            Some(least) => Ok(least),
            None => least::by_extension(self.lazy_product(budget)?, budget),
        }
    }

    /// The whole product. It is deterministic if every automaton of `inside` is.
    pub fn product(&self, budget: &Budget) -> Result<Draft> {
        self.lazy_product(budget)?.explore_all()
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

    #[inline]
    fn lazy_product<'p>(&'p self, budget: &'p Budget) -> Result<Product<'p>> {
        let mut inside: SmallVec<Operand, 4> =
            self.inside.iter().map(|automaton| Operand::built(automaton)).collect();
        let mut outside = Vec::new();
        for &automaton in &self.outside {
            outside.push(Operand::Built(
                automaton,
                if self.is_hasty { None } else { automaton.simulation(budget)? },
            ));
        }
        for &(machine, negated) in &self.machines {
            let operand = Operand::unfolding(machine, budget)?;
            if negated { outside.push(operand) } else { inside.push(operand) }
        }
        if inside.is_empty() {
            inside.push(Operand::built(Automaton::universal()));
        }
        Product::new(inside, outside, budget)
    }

    #[inline]
    fn excludes_nfa(&self) -> bool {
        self.outside.iter().any(|automaton| !automaton.is_deterministic())
            || self.machines.iter().any(|&(_, negated)| negated)
    }

    /// An NFA can have exponentially fewer subsets in one direction than in the other, so the two take turns.
    fn string_outside(&self, question: Question, budget: &Budget) -> Result<Extent> {
        let forwards = || search(self.lazy_product(budget)?, question, budget);
        if !self.is_hasty && self.machines.is_empty() {
            for (ahead, behind) in allowance::BOTH_DIRECTIONS {
                if let Some(found) = budget.try_within(ahead, forwards)? {
                    return Ok(found);
                }
                if let Some(found) = budget.try_within(behind, || self.backwards(question, budget))? {
                    return Ok(found);
                }
            }
        }
        forwards()
    }

    fn backwards(&self, question: Question, budget: &Budget) -> Result<Extent> {
        let (mut reversed, mut alive) = (Vec::new(), budget.reservation());
        for automaton in self.inside.iter().chain(&self.outside) {
            let automaton = automaton.reversed(budget)?;
            alive.add(automaton.bytes())?;
            reversed.push(automaton);
        }
        let mut mirror = Conjunction::default();
        for (place, automaton) in reversed.iter().enumerate() {
            mirror.add(automaton, place >= self.inside.len());
        }
        let found = search(mirror.lazy_product(budget)?, question, budget)?;
        Ok(found.into_string().map_or(Extent::Empty, |string| Extent::Finite(string.chars().rev().collect())))
    }
}

#[inline]
fn search(product: Product, question: Question, budget: &Budget) -> Result<Extent> {
    let goal = if question.wants_cycle() { Goal::LiveCycle } else { Goal::AnyString };
    let search = CycleSearch::run(product, goal, budget)?;
    if question.wants_evidence() { search.evidence() } else { Ok(Extent::blank(search.finiteness())) }
}
