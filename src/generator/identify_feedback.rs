//! Identification with feedback, after Bai, Panigrahi and Zhang 2025. With automata the query can
//! be aimed: ask about the least string that separates the first two different languages left, and
//! guess the first. Each round then removes a language before the target, or the target is first.

use num_bigint::BigUint;

use super::{Algorithm, Generator, Manner, Move, Round, Stakes};
use crate::error::Result;
use crate::limits::Budget;
use crate::oracle::Oracle;

pub(super) struct IdentifyFeedback;

impl Generator for IdentifyFeedback {
    fn name(&self) -> &str {
        Algorithm::IdentifyFeedback.name()
    }

    fn manner(&self) -> Manner {
        Manner { identifies: true, with_finite: true, lookahead: 1, ..Manner::default() }
    }

    fn query(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Option<String>> {
        let Some((&first, later)) = round.fitting.split_first() else { return Ok(None) };
        for &other in later {
            if let Some(separator) = oracle.separator(first, other, round.budget)? {
                return Ok(Some(separator));
            }
        }
        Ok(None)
    }

    fn play(&mut self, round: &Round, _: &mut dyn Oracle) -> Result<Move> {
        Ok(Move::guessing(round.fitting.first().copied()))
    }

    fn bound(&self, stakes: &Stakes, _: &Budget) -> Result<Option<BigUint>> {
        Ok(Some((stakes.target - 1).max(1).into()))
    }
}
