//! The automata of a language, from the cheapest to the minimal DFA.
//!
//! Which automaton a question gets never depends on what was asked before. That keeps its cost,
//! and so any refusal, the same with a warm cache and a cold one.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Language;
use super::checked::{ask_checked_product, has_checksum};
use super::intersection::deterministic_product;
use crate::automaton::{Automaton, Compiled, Conjunction, Draft, Machine};
use crate::error::Result;
use crate::expr::Expr;
use crate::limits::{Budget, Limits, Weigh, allowance};

/// An automaton that its language owns, or one from the shared store that is kept alive for now.
pub(crate) type Held<'a> = Cow<'a, Arc<Automaton>>;

/// One language of an intersection.
#[derive(Clone, Copy)]
pub(super) struct Factor<'a> {
    pub language: &'a Language,
    pub negated: bool,
}

impl Factor<'_> {
    pub fn as_language(&self) -> Language {
        if self.negated { !self.language } else { self.language.clone() }
    }
}

pub(super) type Factors<'a> = SmallVec<Factor<'a>, 4>;

impl Language {
    /// The same language, held as its minimal DFA. That speeds up later questions.
    ///
    /// # Errors
    /// A limit.
    pub fn minimal(&self, budget: &Budget) -> Result<Self> {
        Ok(self.held_as(self.dfa(budget)?))
    }

    /// The number of states of the minimal DFA, without the dead one.
    ///
    /// # Errors
    /// A limit.
    pub fn dfa_states(&self, budget: &Budget) -> Result<usize> {
        Ok(self.dfa(budget)?.useful_states())
    }

    /// The same language, owning its [`automaton`](Self::automaton). Building that is then charged
    /// once, not at every question. The caller must account for the memory.
    pub(crate) fn pinned(&self, budget: &Budget) -> Result<Self> {
        Ok(match self.automaton(budget)? {
            Cow::Borrowed(_) if matches!(self.expr(), Expr::Automaton(_)) => self.clone(),
            automaton => self.held_as(automaton.into_owned()),
        })
    }

    /// [`pinned`](Self::pinned) if it is one pattern and that is affordable, and otherwise itself.
    pub(crate) fn prepared_for_reuse(&self, budget: &Budget) -> Result<Self> {
        if !self.is_pattern() {
            return Ok(self.clone());
        }
        Ok(budget.try_within(allowance::WRITTEN_OUT, || self.pinned(budget))?.unwrap_or_else(|| self.clone()))
    }

    /// Its machine, if it is a pattern whose automaton is not written out.
    #[inline]
    pub(super) fn machine(&self) -> Option<&Machine> {
        if let Expr::Regex(regex) = self.expr()
            && let Compiled::Machine(machine) = regex.compiled()
        {
            Some(machine)
        } else {
            None
        }
    }

    /// The automaton that it owns, if it has one.
    #[inline]
    pub(super) fn own_automaton(&self) -> Option<&Arc<Automaton>> {
        match self.expr() {
            Expr::Automaton(automaton) => Some(automaton),
            Expr::Regex(regex) if let Compiled::Automaton(automaton) = regex.compiled() => Some(automaton),
            _ => None,
        }
    }

    pub(super) fn held_as(&self, automaton: Arc<Automaton>) -> Self {
        Self::of_expr(Expr::Automaton(automaton), self.named().clone())
    }

    /// Some automaton of the language. That of a pattern is deterministic where that is cheap.
    #[inline]
    pub(crate) fn automaton(&self, budget: &Budget) -> Result<Held<'_>> {
        let nfa = self.nfa(budget)?;
        // A product of DFAs is deterministic too, but far from minimal.
        let may_gain = if self.depth() == 0 { !nfa.is_deterministic() } else { self.is_pattern() };
        if !may_gain {
            return Ok(nfa);
        }
        Ok(self
            .cache()
            .cheap_dfa
            .get_free(budget, || cheap_dfa(&nfa, self.machine()))
            .map_or(nfa, Cow::Owned))
    }

    /// The automaton that it compiles to, without any determinising.
    #[inline]
    pub(crate) fn nfa(&self, budget: &Budget) -> Result<Held<'_>> {
        self.checked_expr(budget)?;
        match self.own_automaton() {
            Some(automaton) => Ok(Cow::Borrowed(automaton)),
            None => self.cache().nfa.get(budget, || self.build_nfa(budget)).map(Cow::Owned),
        }
    }

    fn build_nfa(&self, budget: &Budget) -> Result<Automaton> {
        match self.expr() {
            Expr::All(_) | Expr::Not(_) | Expr::Checksum(_) => {
                self.ask_product(budget, |all| Ok(all.product(budget)?.finish()))
            }
            Expr::Deferred(set) => set.automaton(budget),
            Expr::Any(_) => with_automata(self.operands(), budget, |automata| {
                let parts: Vec<&Automaton> = automata.iter().map(|automaton| &***automaton).collect();
                Automaton::union(&parts, budget)
            }),
            Expr::Progression(members) => members.automaton(budget),
            _ => self.machine().expect("a template is filled in before it is asked").unfold(budget),
        }
    }

    pub(crate) fn dfa(&self, budget: &Budget) -> Result<Arc<Automaton>> {
        self.cache().dfa.get(budget, || match self.checked_expr(budget)? {
            Expr::All(_) | Expr::Not(_) => self.deterministic_draft(budget)?.minimize(budget),
            _ if self.machine().is_some() => self.automaton(budget)?.determinize(budget),
            _ => self.nfa(budget)?.determinize(budget),
        })
    }

    /// A DFA that need not be minimal.
    pub(super) fn deterministic_draft(&self, budget: &Budget) -> Result<Draft> {
        self.ask_product(budget, |all| deterministic_product(all, budget))
    }

    /// Asks a question on the one product of all its factors.
    pub(crate) fn ask_product<T>(
        &self,
        budget: &Budget,
        ask: impl FnOnce(&Conjunction) -> Result<T>,
    ) -> Result<T> {
        ask_product(&self.factors(budget)?, budget, ask)
    }

    /// The language as an intersection.
    pub(super) fn factors(&self, budget: &Budget) -> Result<Factors<'_>> {
        factors_of([self], budget)
    }

    #[inline]
    pub(super) fn add_factors<'a>(
        &'a self,
        negated: bool,
        factors: &mut Factors<'a>,
        budget: &Budget,
    ) -> Result<()> {
        match (self.checked_expr(budget)?, negated) {
            (Expr::All(_), false) | (Expr::Any(_), true) => self.add_operands(negated, factors, budget),
            (Expr::Not(_), _) => self.add_operands(!negated, factors, budget),
            _ => {
                factors.push(Factor { language: self, negated });
                Ok(())
            }
        }
    }

    #[inline(never)]
    fn add_operands<'a>(&'a self, negated: bool, factors: &mut Factors<'a>, budget: &Budget) -> Result<()> {
        self.operands().try_for_each(|operand| operand.add_factors(negated, factors, budget))
    }
}

/// The factors of an intersection.
#[inline]
pub(super) fn factors_of<'a>(
    languages: impl IntoIterator<Item = &'a Language>,
    budget: &Budget,
) -> Result<Factors<'a>> {
    let mut factors = Factors::new();
    for language in languages {
        language.add_factors(false, &mut factors, budget)?;
    }
    Ok(factors)
}

#[inline]
fn ask_product<T>(
    factors: &[Factor],
    budget: &Budget,
    ask: impl FnOnce(&Conjunction) -> Result<T>,
) -> Result<T> {
    if has_checksum(factors) {
        return ask_checked_product(factors, budget, ask);
    }
    with_automata(factors.iter().map(|factor| factor.language), budget, |automata| {
        let mut conjunction = Conjunction::default();
        for (automaton, factor) in automata.iter().zip(factors) {
            conjunction.add(automaton, factor.negated);
        }
        ask(&conjunction)
    })
}

/// Runs `work` on the languages' automata. The store cannot free those meanwhile, so they are reserved.
#[inline]
fn with_automata<'a, T>(
    languages: impl Iterator<Item = &'a Language>,
    budget: &Budget,
    work: impl FnOnce(&[Held]) -> Result<T>,
) -> Result<T> {
    let mut automata = SmallVec::<Held, 4>::new();
    let mut alive = budget.reservation();
    for language in languages {
        let automaton = language.automaton(budget)?;
        if let Cow::Owned(stored) = &automaton {
            alive.add(stored.bytes())?;
        }
        automata.push(automaton);
    }
    work(&automata)
}

/// The result is cached for every caller, so it must not depend on the limits of this one.
fn cheap_dfa(nfa: &Automaton, machine: Option<&Machine>) -> Option<Automaton> {
    let limits = Limits {
        steps: allowance::cheap_dfa(nfa.size()),
        memory: allowance::CHEAP_DFA_BYTES,
        ..Limits::default()
    };
    let by_counters = machine.and_then(|machine| machine.determinize(&limits.budget()).ok());
    by_counters.or_else(|| nfa.determinize(&limits.budget()).ok())
}
