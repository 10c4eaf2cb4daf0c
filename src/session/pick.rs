//! Choosing one string from the set that a generator allows. Every question goes to the oracle.

use rand::SeedableRng;

use super::similar::Similar;
use crate::error::Result;
use crate::generator::Pick;
use crate::language::Random;
use crate::limits::Budget;
use crate::limits::allowance::ONE_PICK;
use crate::oracle::{Oracle, Order, Seen, Selection};

pub(super) struct Picker {
    pick: Pick,
    pub random: Random,
    similar: Similar,
    /// The last set that proved too costly to sample.
    unsampled: Option<Selection>,
    /// The last question to [`affordable`](Self::affordable), and its answer.
    shortened: Option<(Selection, usize)>,
}

impl Picker {
    pub fn new(pick: Pick, seed: u64) -> Self {
        Self {
            pick,
            random: Random::seed_from_u64(seed),
            similar: Similar::new(),
            unsampled: None,
            shortened: None,
        }
    }

    /// How many of the set's first languages this pick can afford to intersect.
    pub fn affordable(
        &mut self,
        set: &Selection,
        seen: &Seen,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<usize> {
        let mut first = set.clone();
        if let Some((_, known)) = self.shortened.as_ref().filter(|(whole, _)| whole == set) {
            // A walk or a sampler goes on cheaply, but the next search may cost more than the last.
            if self.pick != Pick::Similar {
                return Ok(*known);
            }
            first.languages.truncate(*known);
        }
        while first.languages.len() > 1 {
            // Where all else fails, `similar` takes any unused string.
            let least_work = || match self.pick {
                Pick::Similar => oracle.unused(&first, seen, budget),
                _ => self.pick(&first, seen, oracle, budget),
            };
            if budget.try_within(ONE_PICK, least_work)?.is_some() {
                break;
            }
            first.languages.truncate(first.languages.len() / 2);
        }
        self.shortened = Some((set.clone(), first.languages.len()));
        Ok(first.languages.len())
    }

    /// `None` if the set has no unused string.
    pub fn pick(
        &mut self,
        set: &Selection,
        seen: &Seen,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let string = match self.pick {
            Pick::Shortest => oracle.pick(set, Order::Least, seen, budget),
            Pick::Random => oracle.pick(set, Order::Random(&mut self.random), seen, budget),
            Pick::Similar => self.most_similar(set, seen, oracle, budget),
        };
        string.map_err(|error| error.about("choosing a string from the languages kept"))
    }

    /// A variation of an example if one is found, or else a random string, or else any.
    fn most_similar(
        &mut self,
        set: &Selection,
        seen: &Seen,
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Option<String>> {
        // No edit would hit a multiple of a large number, and its random members lie near the examples anyway.
        if set.within.as_ref().is_some_and(|within| within.wide_progression().is_some()) {
            return oracle.pick(set, Order::Random(&mut self.random), seen, budget);
        }
        self.similar.catch_up(seen, &mut self.random, budget)?;
        let edited =
            budget.try_within(ONE_PICK, || self.similar.find(set, seen, oracle, &mut self.random, budget))?;
        if let Some(string) = edited.flatten() {
            return Ok(Some(string));
        }
        if self.unsampled.as_ref() != Some(set) {
            match budget
                .try_within(ONE_PICK, || oracle.pick(set, Order::Random(&mut self.random), seen, budget))?
            {
                Some(answer) => return Ok(answer),
                None => self.unsampled = Some(set.clone()),
            }
        }
        oracle.unused(set, seen, budget)
    }
}
