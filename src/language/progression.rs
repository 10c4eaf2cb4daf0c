//! Progressions as languages, and unused strings of one whose automaton would be too large.

use std::sync::Arc;

use num_traits::One;
use rand::RngExt;

use super::alphabet::below;
use super::{Language, LazyIntersection, Random, Seen};
use crate::automaton::CharSet;
use crate::error::Result;
use crate::expr::{Expr, Progression, integers, progression};
use crate::limits::{Budget, allowance};

/// So many random members in a row are all used or rejected only if few are left near the examples.
const RANDOM_TRIES: usize = 100;

impl Language {
    pub(crate) fn of_progression(progression: Progression, budget: &Budget) -> Result<Self> {
        if !progression.step().is_one() {
            return Ok(Self::of_expr(Expr::Progression(Arc::new(progression)), CharSet::EMPTY));
        }
        let bounds = progression.bound_automata(budget)?.into_iter().map(Self::of_automaton);
        Ok(Self::all([Self::canonical_integers()].into_iter().chain(bounds)))
    }

    /// A progression with a large step that it is, or is an intersection with.
    pub(crate) fn wide_progression(&self) -> Option<&Progression> {
        let factors =
            if let Expr::All(operands) = self.expr() { operands } else { std::slice::from_ref(self) };
        factors.iter().find_map(|factor| match factor.expr() {
            Expr::Progression(progression) if progression.is_wide() => Some(&**progression),
            _ => None,
        })
    }
}

/// Goes through a wide progression that holds an intersection, and tests each member against the rest.
pub(super) struct Stride {
    progression: Progression,
    walk: progression::InOrder,
    /// The least member that may still be unused.
    current: Option<String>,
}

impl Stride {
    pub fn through(languages: &[Language]) -> Option<Box<Self>> {
        let progression = languages.iter().find_map(Language::wide_progression)?.clone();
        Some(Box::new(Self { walk: progression.in_order(), progression, current: None }))
    }

    fn least(
        &mut self,
        whole: &mut LazyIntersection,
        seen: &Seen,
        budget: &Budget,
    ) -> Result<Option<String>> {
        loop {
            if let Some(member) = &self.current
                && !seen.is_used(member)
                && whole.contains(member, budget)?
            {
                return Ok(Some(member.clone()));
            }
            self.current = self.walk.next(budget)?;
            if self.current.is_none() {
                return Ok(None);
            }
        }
    }

    /// A member some steps away from a random example.
    fn near_example(&self, seen: &Seen, random: &mut Random, budget: &Budget) -> Result<Option<String>> {
        let example = &seen.examples[below(seen.examples.len(), random)];
        let reach = 10 + 2 * (seen.examples.len() + seen.outputs.len()) as i64;
        let steps = self.progression.step() * random.random_range(-reach..=reach);
        budget.spend(40 + example.len())?;
        Ok(integers::canonical(example, budget)?.map(|example| (example + steps).to_string()))
    }
}

impl LazyIntersection {
    /// The least unused string, or with `random` one near the examples. The outer `None` leaves the
    /// question to the automata: there is no wide progression, or the rest rejects nearly all of it.
    pub(super) fn unused_by_arithmetic(
        &mut self,
        seen: &Seen,
        mut random: Option<&mut Random>,
        budget: &Budget,
    ) -> Result<Option<Option<String>>> {
        let Some(mut stride) = self.stride.take() else { return Ok(None) };
        let found =
            budget.try_within(allowance::members_tested(seen.examples.len() + seen.outputs.len()), || {
                for _ in 0..RANDOM_TRIES {
                    let Some(random) = random.as_mut().filter(|_| !seen.examples.is_empty()) else { break };
                    if let Some(member) = stride.near_example(seen, random, budget)?
                        && !seen.is_used(&member)
                        && self.contains(&member, budget)?
                    {
                        return Ok(Some(member));
                    }
                }
                stride.least(self, seen, budget)
            })?;
        self.stride = found.is_some().then_some(stride);
        Ok(found)
    }
}
