//! While the closure over the whole family has an unused string, nothing else need be asked.

use super::{Move, Round};
use crate::error::Result;
use crate::limits::allowance::{CLOSURE, UNUSED_IN_CLOSURE, UNUSED_IN_CLOSURE_BRIEFLY};
use crate::oracle::{Closure, Oracle, Selection};

#[derive(Default)]
pub(super) struct ClosureFirst {
    /// The closures in which an unused string could not be looked for, since the last new example.
    too_costly: Vec<Selection>,
    examples: usize,
    /// The steps of all searches that found none.
    fruitless_steps: u64,
}

impl ClosureFirst {
    /// Draws from the closure if it has an unused string, or else from the first of its loosened forms that has one.
    pub fn next_move(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Option<Move>> {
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
                Some(Some(_)) => return Ok(Some(Move::from_closure(closure))),
                Some(None) => {}
                None => self.too_costly.push(closure),
            }
            self.fruitless_steps += budget.steps() - before;
        }
        Ok(None)
    }
}
