//! Kleinberg and Mullainathan 2024, with inclusion tests. A language that fits is *critical* if it
//! lies inside every earlier one that fits; draw from the last. The target is critical once the
//! earlier languages that miss part of it are refuted, which an adversary can put off at will.

use super::{Algorithm, Generator, Move, Round};
use crate::error::Result;
use crate::oracle::{Inclusion, Oracle};

#[derive(Default)]
pub(super) struct Critical {
    /// The languages that fitted in the last round.
    fitting: Vec<usize>,
    /// The critical ones among them.
    chain: Vec<usize>,
}

impl Critical {
    /// The critical languages. Each lies inside the one before.
    pub fn chain(&mut self, round: &Round, oracle: &mut dyn Inclusion) -> Result<&[usize]> {
        // What was found before the first change in the list still holds.
        let same = self.fitting.iter().zip(round.fitting).take_while(|(old, new)| old == new).count();
        self.fitting.truncate(same);
        self.chain.truncate(self.chain.partition_point(|critical| Some(critical) <= self.fitting.last()));
        for &language in &round.fitting[same..] {
            // The last critical language stands for all that come before it.
            let since =
                self.chain.last().map_or(0, |last| self.fitting.partition_point(|earlier| earlier < last));
            let mut critical = true;
            for &earlier in &self.fitting[since..] {
                critical = critical && oracle.is_subset(language, earlier, round.budget)?;
            }
            if critical {
                self.chain.push(language);
            }
            self.fitting.push(language);
        }
        Ok(&self.chain)
    }
}

impl Generator for Critical {
    fn name(&self) -> &str {
        Algorithm::Critical.name()
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        Ok(Move::guessing(self.chain(round, oracle)?.last().copied()))
    }
}
