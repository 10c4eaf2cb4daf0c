//! Charikar and Pabbaraju 2024, Proposition 6.2. Take the last critical language, and add what each
//! critical one has beyond it wherever that is finite: the result is the earliest such one. Write
//! it out in order. It covers the target with finitely many errors, if every language has a weak
//! tell-tale.

use super::critical::Critical;
use super::{Algorithm, Generator, Manner, Move, Round};
use crate::automaton::Finiteness;
use crate::error::Result;
use crate::oracle::Oracle;

#[derive(Default)]
pub(super) struct Exhaustive {
    critical: Critical,
}

impl Generator for Exhaustive {
    fn name(&self) -> &str {
        Algorithm::Exhaustive.name()
    }

    fn manner(&self) -> Manner {
        Manner { exhaustive: true, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        let Some((&last, wider)) = self.critical.chain(round, oracle)?.split_last() else {
            return Ok(Move::nothing());
        };
        for &language in wider {
            if oracle.difference(language, last, round.budget)? != Finiteness::Infinite {
                return Ok(Move::guessing(Some(language)));
            }
        }
        Ok(Move::guessing(Some(last)))
    }
}
