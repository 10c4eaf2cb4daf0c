//! Charikar and Pabbaraju 2024, Theorem 5: each round, ask the query that the solved game says is
//! best, then draw from what all the languages left have in common.

use num_bigint::BigUint;

use super::{Algorithm, Generator, Manner, Move, Round, Stakes};
use crate::analysis::{FeedbackGame, feedback_dimension, members_for_bounds};
use crate::error::Result;
use crate::family::Family;
use crate::limits::Budget;
use crate::oracle::Oracle;

pub(super) struct Feedback {
    family: Family,
    length: usize,
    /// Solved for the languages that fit the first input, since the others never come back.
    game: Option<FeedbackGame>,
}

impl Feedback {
    pub fn new(family: &Family) -> Result<Self> {
        Ok(Self { family: family.clone(), length: family.list_length_for("`feedback`")?, game: None })
    }
}

impl Generator for Feedback {
    fn name(&self) -> &str {
        Algorithm::Feedback.name()
    }

    fn manner(&self) -> Manner {
        Manner { whole_list: true, ..Manner::default() }
    }

    fn query(&mut self, round: &Round, _: &mut dyn Oracle) -> Result<Option<String>> {
        let game = match &mut self.game {
            Some(game) => game,
            unsolved => {
                let members = round
                    .fitting
                    .iter()
                    .map(|&index| self.family.member(index))
                    .collect::<Result<Vec<_>>>()?;
                unsolved.insert(FeedbackGame::new(&members, round.budget)?)
            }
        };
        game.query(round.fitting, round.seen.examples.len(), round.budget)
    }

    fn play(&mut self, round: &Round, _: &mut dyn Oracle) -> Result<Move> {
        Ok(Move::from_all(round.fitting))
    }

    fn bound(&self, stakes: &Stakes, budget: &Budget) -> Result<Option<BigUint>> {
        if stakes.noise > 0 || !stakes.repeats {
            return Ok(None);
        }
        let members = members_for_bounds(stakes.family, self.length, false, budget)?;
        Ok(feedback_dimension(&members, budget)?.if_exact().map(|dimension| stakes.beyond(dimension)))
    }
}
