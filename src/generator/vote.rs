//! Kleinberg, Peale and Reingold 2026. Each language has a weight, and the output is an unused string that
//! the greatest weight holds. At the next new input, a language that lacks it drops out, and one that
//! holds it but lacked the output doubles. The total never grows, and each mistake doubles the target's
//! weight, so there are few mistakes.

use std::cmp::Reverse;

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::closure_first::ClosureFirst;
use super::majority::{Voter, majority};
use super::{Algorithm, Generator, Manner, Move, Output, Round, Stakes};
use crate::error::Result;
use crate::family::Family;
use crate::oracle::Oracle;

/// The weight of the first language. Language i of an infinite family has 1/i² of it, rounded down.
const FIRST_WEIGHT: u128 = 1 << 80;
/// The weights of an infinite family add up to less than this many thousandths of the first: π²/6.
const TOTAL_THOUSANDTHS: u32 = 1645;

pub(super) struct Vote {
    /// The family's length, if it is a list. Then all weights start equal.
    length: Option<usize>,
    weights: HashMap<usize, u128>,
    closure: ClosureFirst,
    /// The last move, and the number of examples that it was made on.
    last: Option<(Move, usize)>,
}

impl Vote {
    pub fn new(family: &Family) -> Result<Self> {
        Ok(Self {
            length: family.len()?,
            weights: HashMap::new(),
            closure: ClosureFirst::default(),
            last: None,
        })
    }

    /// No heavier set of languages shared an unused string, so those not drawn from lacked the output.
    fn reward(&mut self, last: &Move) {
        let drawn_from = if let Output::Draw(set) = &last.output { set.languages.as_slice() } else { &[] };
        for (language, weight) in &mut self.weights {
            if !last.is_closure && drawn_from.binary_search(language).is_err() {
                *weight = weight.saturating_mul(2).min(u128::MAX >> 20);
            }
        }
    }

    /// The languages that fit, the heaviest first.
    fn voters(&mut self, fitting: &[usize]) -> Vec<Voter> {
        let on_entry =
            |index: usize| FIRST_WEIGHT / if self.length.is_some() { 1 } else { (index as u128).pow(2) };
        let voter = |&language: &usize| Voter {
            language,
            weight: self.weights.get(&language).copied().unwrap_or(on_entry(language)),
        };
        let mut voters: Vec<Voter> = fitting.iter().map(voter).collect();
        voters.sort_by_key(|voter| Reverse(voter.weight));
        self.weights = voters.iter().map(|voter| (voter.language, voter.weight)).collect();
        voters
    }
}

impl Generator for Vote {
    fn name(&self) -> &str {
        Algorithm::Vote.name()
    }

    fn manner(&self) -> Manner {
        Manner { with_finite: true, whole_list: true, doubles_scope: true, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        let examples = round.seen.examples.len();
        if let Some((last, examples_then)) = self.last.take() {
            // The move stands until the next new input, which is what it is judged by.
            if examples_then < examples {
                self.reward(&last);
            } else if let Output::Draw(set) = &last.output
                && oracle.unused(set, round.seen, round.budget)?.is_some()
            {
                return Ok(self.last.insert((last, examples)).0.clone());
            }
        }
        round.budget.spend(4 * round.fitting.len())?;
        let voters = self.voters(round.fitting);
        // While the closure has an unused string, every language votes for it.
        let decision = match self.closure.next_move(round, oracle)? {
            Some(unanimous) => unanimous,
            None => {
                let (winners, is_proved) = majority(&voters, round, oracle)?;
                let losers = round.fitting.iter().filter(|language| winners.binary_search(language).is_err());
                let abandoned = if is_proved { Vec::new() } else { losers.copied().collect() };
                Move { abandoned, ..Move::from_all(winners) }
            }
        };
        Ok(self.last.insert((decision, examples)).0.clone())
    }

    fn mistake_bound(&self, stakes: &Stakes) -> Option<usize> {
        // Without repeats, the next input may be a string that could not be voted for.
        if stakes.noise > 0 || !stakes.repeats {
            return None;
        }
        if let Some(length) = self.length {
            return Some(length.ilog2() as usize);
        }
        let past_horizon = stakes.target.saturating_sub(stakes.horizon);
        let rounds_unseen = past_horizon.max(2).next_power_of_two().ilog2() as usize - 1;
        let total_over_own = BigUint::from(stakes.target).pow(2) * TOTAL_THOUSANDTHS / 1000u32;
        (past_horizon <= Manner::WIDEST_DOUBLED).then_some(rounds_unseen + total_over_own.bits() as usize - 1)
    }
}
