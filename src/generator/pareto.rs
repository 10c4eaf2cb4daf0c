//! Charikar and Pabbaraju 2025: the non-uniform generator, in an order in which no language can
//! get by with fewer examples unless another needs more.

use num_bigint::BigUint;

use super::greedy::Greedy;
use super::{Algorithm, Generator, Manner, Move, Round, Stakes};
use crate::analysis::{ParetoOrder, members_for_bounds};
use crate::error::Result;
use crate::family::Family;
use crate::limits::Budget;
use crate::oracle::Oracle;
use crate::text::quoted;

pub(super) struct Pareto {
    family: Family,
    order: ParetoOrder,
    /// The languages up to this index have their place.
    ordered: usize,
    greedy: Greedy,
}

impl Pareto {
    pub fn new(family: &Family) -> Self {
        Self { family: family.clone(), order: ParetoOrder::default(), ordered: 0, greedy: Greedy::default() }
    }
}

impl Generator for Pareto {
    fn name(&self) -> &str {
        Algorithm::Pareto.name()
    }

    fn manner(&self) -> Manner {
        Manner { whole_list: true, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        let budget = round.budget;
        while self.ordered < round.scope {
            if let Some(member) = self.family.build(self.ordered + 1, budget)?
                && member.language.is_infinite(budget)?
            {
                let subject = format!("placing {} in the Pareto-optimal order", quoted(&member.name));
                self.order.insert(member, budget).map_err(|error| error.about(subject))?;
            }
            self.ordered += 1;
        }
        let order: Vec<usize> =
            self.order.indices().filter(|index| round.fitting.binary_search(index).is_ok()).collect();
        self.greedy.keep_infinite(&order, oracle, budget).map(Move::from_all)
    }

    fn bound(&self, stakes: &Stakes, budget: &Budget) -> Result<Option<BigUint>> {
        if stakes.noise > 0 {
            return Ok(None);
        }
        // The target is inserted last, so the last score is its own.
        let (mut order, mut score) = (ParetoOrder::default(), BigUint::ZERO);
        for member in members_for_bounds(stakes.family, stakes.target, false, budget)? {
            score = order.insert(member, budget)?;
        }
        Ok(Some(stakes.beyond(score)))
    }
}
