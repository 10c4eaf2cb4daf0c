//! The default: the non-uniform generator, with "has an unused string" in place of "is infinite".
//!
//! While all the languages that fit share an unused string, the output is one of those, and so is
//! certain. The bound stands, since an intersection that is used up is finite.

use num_bigint::BigUint;

use super::greedy::{Decision, Greedy, Passes};
use super::{Algorithm, Generator, Manner, Move, Round, Stakes};
use crate::error::Result;
use crate::limits::Budget;
use crate::limits::allowance::{
    CAUTIOUS_ALL_AT_ONCE, CAUTIOUS_LANGUAGE, CAUTIOUS_ROUND, CLOSURE, UNUSED_IN_CLOSURE,
    UNUSED_IN_CLOSURE_BRIEFLY,
};
use crate::oracle::{Closure, Oracle, Selection};

#[derive(Default)]
pub(super) struct Cautious {
    greedy: Greedy,
    /// The closures in which an unused string could not be looked for, since the last new example.
    too_costly: Vec<Selection>,
    examples: usize,
    /// The steps of all searches that found none.
    fruitless_steps: u64,
}

impl Generator for Cautious {
    fn name(&self) -> &str {
        Algorithm::Cautious.name()
    }

    fn manner(&self) -> Manner {
        Manner { with_finite: true, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        if let Some(closure) = self.closure_with_unused_string(round, oracle)? {
            return Ok(Move::draw(closure));
        }
        // Nearly always every language that is worth a test passes it, and one question shows that.
        self.greedy.decide(round.fitting, Passes::Last, |_| Ok(Decision::Kept))?;
        let mut kept = Selection::of(self.greedy.kept());
        let all_pass =
            || Ok(kept.languages.is_empty() || oracle.unused(&kept, round.seen, round.budget)?.is_some());
        if round.budget.try_within(CAUTIOUS_ALL_AT_ONCE, all_pass)? != Some(true) {
            test_one_by_one(&mut self.greedy, round, oracle)?;
            kept = Selection::of(self.greedy.kept());
        }
        Ok(Move { abandoned: self.greedy.too_costly(), ..Move::from_all(kept.languages) })
    }

    fn bound(&self, stakes: &Stakes, budget: &Budget) -> Result<Option<BigUint>> {
        stakes.beyond_complexity(true, budget)
    }
}

impl Cautious {
    /// The closure over the whole family, or else the first of its loosened forms that has one.
    fn closure_with_unused_string(
        &mut self,
        round: &Round,
        oracle: &mut dyn Oracle,
    ) -> Result<Option<Selection>> {
        if round.noise > 0 {
            return Ok(None);
        }
        let (seen, budget) = (round.seen, round.budget);
        let closure = oracle.closure(&seen.examples, true, budget);
        let Some(Closure::Strings(strings)) = budget.unless_limit(CLOSURE.purpose, closure)? else {
            return Ok(None);
        };
        if std::mem::replace(&mut self.examples, seen.examples.len()) != seen.examples.len() {
            self.too_costly.clear();
        }
        let loosened = oracle.loosened_closures().to_vec();
        let last = loosened.len();
        for (number, strings) in [strings].into_iter().chain(loosened).enumerate() {
            let closure = Selection::within(strings);
            if self.too_costly.contains(&closure) {
                continue;
            }
            // In a stream each example brings a new closure, and showing it used up again is quadratic.
            let has_wasted_enough =
                self.fruitless_steps > UNUSED_IN_CLOSURE.steps.of(budget.limits().steps, 0);
            let allowance = if has_wasted_enough && number < last {
                UNUSED_IN_CLOSURE_BRIEFLY
            } else {
                UNUSED_IN_CLOSURE
            };
            let before = budget.steps();
            match budget.within(allowance, || oracle.unused(&closure, seen, budget))? {
                Some(Some(_)) => return Ok(Some(closure)),
                Some(None) => {}
                None => self.too_costly.push(closure),
            }
            self.fruitless_steps += budget.steps() - before;
        }
        Ok(None)
    }
}

/// An unused string of the languages kept so far is a *witness*, and often settles the next by itself.
fn test_one_by_one(greedy: &mut Greedy, round: &Round, oracle: &mut dyn Oracle) -> Result<()> {
    let budget = round.budget;
    // Without a first language there is no output, so that one may take the whole budget.
    let Some((first, mut witness)) = first_with_unused_string(round, oracle)? else {
        return greedy.decide(round.fitting, Passes::Expire, |_| Ok(Decision::Dropped));
    };
    let test = |languages: &[usize]| {
        let candidate = languages[languages.len() - 1];
        if candidate <= first {
            return Ok(Decision::keep_if(candidate == first));
        }
        let passes = budget.within(CAUTIOUS_LANGUAGE, || {
            if !oracle.contains(candidate, &witness, budget)? {
                let Some(other) = oracle.unused(&Selection::of(languages), round.seen, budget)? else {
                    return Ok(false);
                };
                witness = other;
            }
            Ok(true)
        })?;
        Ok(passes.map_or(Decision::TooCostly, Decision::keep_if))
    };
    budget.child_scope(CAUTIOUS_ROUND.steps, || greedy.decide(round.fitting, Passes::Expire, test))
}

fn first_with_unused_string(round: &Round, oracle: &mut dyn Oracle) -> Result<Option<(usize, String)>> {
    for &language in round.fitting {
        if let Some(string) = oracle.unused(&Selection::of([language]), round.seen, round.budget)? {
            return Ok(Some((language, string)));
        }
    }
    Ok(None)
}
