//! The first language that fits and whose tell-tale has been shown.
//!
//! With Angluin's tell-tales (1980) that identifies the target. With weak ones it is Proposition 6.3
//! of Charikar and Pabbaraju 2024, which writes that language out in order and so generates
//! exhaustively. Neither asks the oracle anything beyond which languages fit.

use super::{Algorithm, Generator, Manner, Move, Round};
use crate::analysis::TellTales;
use crate::error::Result;
use crate::family::Family;
use crate::family::automatic::Condition;
use crate::oracle::Oracle;

pub(super) struct Identify {
    tell_tales: TellTales,
    condition: Condition,
}

impl Identify {
    pub fn new(family: &Family, condition: Condition) -> Result<Self> {
        Ok(Self { tell_tales: TellTales::new(family, condition)?, condition })
    }
}

impl Generator for Identify {
    fn name(&self) -> &str {
        match self.condition {
            Condition::Weak => Algorithm::ExhaustiveMembership.name(),
            Condition::Angluin => Algorithm::Identify.name(),
        }
    }

    fn manner(&self) -> Manner {
        let identifies = self.condition == Condition::Angluin;
        Manner { identifies, with_finite: identifies, exhaustive: !identifies, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, _: &mut dyn Oracle) -> Result<Move> {
        let mut provisional = false;
        for &language in round.fitting {
            let (tell_tale, unsure) = self.tell_tales.of(language, round.scope, round.budget)?;
            provisional |= unsure;
            if tell_tale.iter().all(|string| round.seen.examples.contains(string)) {
                return Ok(Move { provisional, ..Move::guessing(Some(language)) });
            }
        }
        Ok(Move { provisional, ..Move::nothing() })
    }
}
