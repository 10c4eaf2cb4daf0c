//! After n rounds, the share of the target's first n strings that a player wrote before they were shown.

use crate::error::Result;
use crate::language::{Language, Shortlex, StringSet};
use crate::limits::Budget;

pub(super) struct Density {
    walk: Shortlex,
    first_strings: StringSet,
    /// The strings that the player wrote before they were shown, and how many of them are first strings.
    won: StringSet,
    won_of_first: usize,
}

impl Density {
    pub fn new(target: &Language, budget: &Budget) -> Result<Self> {
        let walk = Shortlex::new(target, budget)?;
        Ok(Self { walk, first_strings: StringSet::default(), won: StringSet::default(), won_of_first: 0 })
    }

    /// Takes one round, with the output if that has not been shown.
    pub fn after_round(&mut self, unshown_output: Option<&str>, budget: &Budget) -> Result<f64> {
        if let Some(output) = unshown_output
            && self.won.insert(output)
        {
            self.won_of_first += usize::from(self.first_strings.contains(output));
        }
        if let Some(string) = self.walk.next(budget)? {
            self.first_strings.insert(string);
            self.won_of_first += usize::from(self.won.contains(string));
        }
        Ok(self.won_of_first as f64 / self.first_strings.len() as f64)
    }
}
