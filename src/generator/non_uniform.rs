//! Charikar and Pabbaraju 2024, Theorem 6. Start from all strings; intersect, in order, each
//! language that fits and leaves the intersection infinite; draw from the result.
//!
//! If the target is skipped, the examples lie in a finite intersection of it with earlier
//! languages. The largest such intersection has m strings, so with more examples the target is kept.

use num_bigint::BigUint;

use super::greedy::Greedy;
use super::{Algorithm, Generator, Move, Round, Stakes};
use crate::error::Result;
use crate::limits::Budget;
use crate::oracle::Oracle;

#[derive(Default)]
pub(super) struct NonUniform {
    greedy: Greedy,
}

impl Generator for NonUniform {
    fn name(&self) -> &str {
        Algorithm::NonUniform.name()
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        self.greedy.keep_infinite(round.fitting, oracle, round.budget).map(Move::from_all)
    }

    fn bound(&self, stakes: &Stakes, budget: &Budget) -> Result<Option<BigUint>> {
        stakes.beyond_complexity(false, budget)
    }
}
