//! The default: the non-uniform generator, with "has an unused string" in place of "is infinite".
//!
//! While all the languages that fit share an unused string, the output is one of those, and so is
//! certain. The bound stands, since an intersection that is used up is finite.

use num_bigint::BigUint;

use super::closure_first::ClosureFirst;
use super::greedy::{Decision, Greedy, Passes};
use super::{Algorithm, Generator, Manner, Move, Round, Stakes};
use crate::error::Result;
use crate::limits::Budget;
use crate::limits::allowance::{CAUTIOUS_ALL_AT_ONCE, CAUTIOUS_LANGUAGE, CAUTIOUS_ROUND};
use crate::oracle::{Oracle, Selection};

#[derive(Default)]
pub(super) struct Cautious {
    greedy: Greedy,
    closure: ClosureFirst,
}

impl Generator for Cautious {
    fn name(&self) -> &str {
        Algorithm::Cautious.name()
    }

    fn manner(&self) -> Manner {
        Manner { with_finite: true, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        if let Some(certain) = self.closure.next_move(round, oracle)? {
            return Ok(certain);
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
