//! After Raman and Raman 2025, for an unknown amount of noise. For i from t down to 1, take the languages
//! among the first i that miss at most i examples. Draw from the first such set that is not empty
//! and has an infinite intersection. With a horizon h, "the first i" are the first h + i.

use num_bigint::BigUint;

use super::{Algorithm, Generator, Move, Round, Stakes};
use crate::analysis::{Fit, Fitting, members_for_bounds, noisy_dimension};
use crate::automaton::Extent;
use crate::error::Result;
use crate::family::{Family, Member};
use crate::limits::Budget;
use crate::oracle::Oracle;

pub(super) struct Noisy {
    /// Every infinite language in scope, with the number of examples that it misses.
    all: Fitting,
}

impl Noisy {
    pub fn new(family: &Family) -> Result<Self> {
        Ok(Self { all: Fitting::new(family, usize::MAX)? })
    }
}

impl Generator for Noisy {
    fn name(&self) -> &str {
        Algorithm::Noisy.name()
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        let budget = round.budget;
        let is_infinite = |member: &Member| member.language.is_infinite(budget);
        self.all.take_examples(&round.seen.examples, oracle, budget)?;
        self.all.widen(round.scope, is_infinite, &round.seen.examples, oracle, budget)?;
        // A language's level is the least i whose set holds it. Only at those levels does the set change.
        let with_level =
            |fit: &Fit| (fit.index, fit.misses.max(fit.index.saturating_sub(round.horizon)).max(1));
        let mut left: Vec<_> =
            self.all.fits().iter().map(with_level).filter(|&(_, level)| level <= round.number).collect();
        while let Some(highest) = left.iter().map(|&(_, level)| level).max() {
            let languages: Vec<usize> = left.iter().map(|&(language, _)| language).collect();
            if let Extent::Infinite(_) = oracle.extent(&languages, budget)? {
                return Ok(Move::from_all(languages));
            }
            left.retain(|&(_, level)| level < highest);
        }
        Ok(Move::nothing())
    }

    fn bound(&self, stakes: &Stakes, budget: &Budget) -> Result<Option<BigUint>> {
        let level = stakes.target.saturating_sub(stakes.horizon).max(stakes.noise).max(1);
        let members = members_for_bounds(stakes.family, stakes.horizon.saturating_add(level), false, budget)?;
        Ok(noisy_dimension(&members, level, budget)?
            .if_exact()
            .map(|dimension| (dimension + 1u32).max(level.into())))
    }
}
