//! The natural baseline: trust the first language that fits. A superset of the target that comes
//! before it is never refuted, so this can be wrong for ever.

use super::{Algorithm, MembershipGenerator, Move, Round};
use crate::error::Result;
use crate::oracle::Membership;

pub(super) struct FirstConsistent;

impl MembershipGenerator for FirstConsistent {
    fn name(&self) -> &str {
        Algorithm::FirstConsistent.name()
    }

    fn play(&mut self, round: &Round, _: &mut dyn Membership) -> Result<Move> {
        Ok(Move::guessing(round.fitting.first().copied()))
    }
}
