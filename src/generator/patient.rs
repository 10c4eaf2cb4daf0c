//! Cai, Li, Shen, Wang and Zhang 2026. Write out one language, the *focus*, in order, and move on to a
//! smaller one only after a wait that doubles with each change. Rare detours leave time to write half of
//! the target before the adversary shows it, which is the most that a deterministic generator can be sure of.
//!
//! Here a language is *critical* if it fits and lies inside every earlier critical one.

use super::{Algorithm, Generator, Manner, Move, Round};
use crate::error::Result;
use crate::oracle::Oracle;

pub(super) struct Patient {
    /// It looks at the languages up to this index.
    reach: usize,
    focus: usize,
    /// For how many rounds it has had this focus, and how many it must wait for.
    age: u64,
    wait: u64,
    rounds: usize,
    /// The critical languages within reach, as of the last round.
    critical: Vec<usize>,
    /// The number of languages within reach that fitted then.
    fitted: usize,
}

impl Default for Patient {
    fn default() -> Self {
        Self { reach: 1, focus: 1, age: 0, wait: 2, rounds: 0, critical: Vec::new(), fitted: 0 }
    }
}

fn up_to(languages: &[usize], last: usize) -> &[usize] {
    &languages[..languages.partition_point(|&index| index <= last)]
}

impl Patient {
    /// Brings `critical` up to date for a reach that was `reach_before`.
    fn find_critical(&mut self, reach_before: usize, round: &Round, oracle: &mut dyn Oracle) -> Result<()> {
        let within_reach = up_to(round.fitting, self.reach);
        let none_dropped_out =
            self.reach >= reach_before && up_to(round.fitting, reach_before).len() == self.fitted;
        if !none_dropped_out {
            (self.critical, self.fitted) = (Vec::new(), 0);
        }
        for &language in &within_reach[self.fitted..] {
            let last = self.critical.last();
            if last.map_or(Ok(true), |&last| oracle.is_subset(language, last, round.budget))? {
                self.critical.push(language);
            }
            self.fitted += 1;
        }
        Ok(())
    }

    fn take_input(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<()> {
        let Some(&first_that_fits) = round.fitting.first() else { return Ok(()) };
        let (reach, focus, critical_before) = (self.reach, self.focus, self.critical.clone());
        round.budget.spend(1 + critical_before.len() / 16)?;
        if round.fitting.binary_search(&focus).is_err() {
            self.find_critical(reach, round, oracle)?;
            let still_critical =
                self.critical.iter().rfind(|index| critical_before.binary_search(index).is_ok());
            self.focus = still_critical.copied().unwrap_or(first_that_fits);
            self.reach = self.focus;
            self.find_critical(reach, round, oracle)?;
        } else {
            let moves_on = self.age >= self.wait;
            self.reach += usize::from(moves_on);
            self.find_critical(reach, round, oracle)?;
            self.focus = self.critical.last().copied().filter(|_| moves_on).unwrap_or(focus);
        }
        if self.focus == focus {
            self.age += 1;
        } else {
            (self.age, self.wait) = (1, self.wait.saturating_mul(2));
        }
        Ok(())
    }
}

impl Generator for Patient {
    fn name(&self) -> &str {
        Algorithm::Patient.name()
    }

    fn manner(&self) -> Manner {
        Manner { in_order: true, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        // Outside a game, many inputs may have come since the last move.
        while self.rounds < round.number.max(1) {
            self.take_input(round, oracle)?;
            self.rounds += 1;
        }
        Ok(Move::guessing(Some(self.focus).filter(|focus| round.fitting.binary_search(focus).is_ok())))
    }
}
