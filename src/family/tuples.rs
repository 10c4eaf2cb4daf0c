//! The values of an entry's parameters, by the sum of their ranks and then by the first rank.

use crate::error::Result;
use crate::language::{Language, Shortlex, StringSet};
use crate::limits::{Budget, Weigh};

pub(super) struct Tuples {
    parameters: Vec<Values>,
    /// The ranks of the latest tuple.
    ranks: Vec<usize>,
    /// The ranks of all tuples so far, one after another.
    history: Vec<u32>,
}

/// One parameter's values so far, and the walk that gives more.
struct Values {
    range: Language,
    known: StringSet,
    walk: Option<Shortlex>,
}

impl Values {
    fn extend_to(&mut self, count: usize, budget: &Budget) -> Result<()> {
        // A walk that fails is not put back. The next one starts over, and meets the known values again.
        let mut walk = self.walk.take().map_or_else(|| Shortlex::new(&self.range, budget), Ok)?;
        while self.known.len() < count {
            let Some(value) = walk.next(budget)? else { break };
            budget.spend(5 + value.len() / 8)?;
            self.known.insert(value);
        }
        self.walk = Some(walk);
        Ok(())
    }
}

impl Tuples {
    pub fn new(ranges: impl IntoIterator<Item = Language>) -> Self {
        let parameters =
            ranges.into_iter().map(|range| Values { range, known: StringSet::default(), walk: None });
        Self { parameters: parameters.collect(), ranks: Vec::new(), history: Vec::new() }
    }

    /// The tuple with this number, which [`advance`](Self::advance) has reached.
    pub fn get(&self, number: usize) -> Vec<String> {
        let ranks = &self.history[number * self.parameters.len()..];
        self.parameters
            .iter()
            .zip(ranks)
            .map(|(values, &rank)| values.known[rank as usize].to_owned())
            .collect()
    }

    /// Finds the next tuple, and says whether there is one.
    pub fn advance(&mut self, budget: &Budget) -> Result<bool> {
        budget.spend(self.parameters.len())?;
        if !self.next_of_same_sum() {
            let sum = if self.ranks.is_empty() { 0 } else { self.ranks.iter().sum::<usize>() + 1 };
            for values in &mut self.parameters {
                values.extend_to(sum + 1, budget)?;
            }
            if self.parameters.iter().any(|values| values.known.is_empty()) || !self.spread(0, sum) {
                return Ok(false);
            }
        }
        self.history.extend(self.ranks.iter().map(|&rank| rank as u32));
        Ok(true)
    }

    /// Raises the last rank that can be raised at the expense of those after it.
    fn next_of_same_sum(&mut self) -> bool {
        let mut later = 0;
        for parameter in (0..self.ranks.len()).rev() {
            if later > 0 && self.ranks[parameter] + 1 < self.parameters[parameter].known.len() {
                self.ranks[parameter] += 1;
                return self.spread(parameter + 1, later - 1);
            }
            later += self.ranks[parameter];
        }
        false
    }

    /// Spreads `sum` over the ranks from `first` on, filling the last ones first. Says whether it fits.
    fn spread(&mut self, first: usize, mut sum: usize) -> bool {
        self.ranks.resize(self.parameters.len(), 0);
        for (rank, values) in self.ranks.iter_mut().zip(&self.parameters).skip(first).rev() {
            *rank = sum.min(values.known.len() - 1);
            sum -= *rank;
        }
        sum == 0
    }
}

impl Weigh for Tuples {
    fn bytes(&self) -> usize {
        let values = self
            .parameters
            .iter()
            .map(|values| values.known.bytes() + values.walk.as_ref().map_or(0, Weigh::bytes));
        values.sum::<usize>() + 4 * self.history.len()
    }
}
