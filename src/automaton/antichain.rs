//! Antichains (De Wulf, Doyen, Henzinger and Raskin 2006): a search for a string outside an NFA
//! need not visit a tuple whose subsets accept more than those of a tuple visited before.

use super::product::{Excluded, Product};
use super::{Lists, State};
use crate::error::Result;
use crate::limits::Budget;

#[derive(Default)]
pub(super) struct Antichain {
    /// Numbers the distinct combinations of states of the automata that must accept.
    fronts: Option<Lists>,
    /// For each such combination, the visited tuples whose subsets are minimal.
    minimal: Vec<Vec<State>>,
}

impl Antichain {
    /// Records a visit. Returns false if every string from here is also one from an earlier visit.
    #[inline]
    pub fn admit(&mut self, product: &Product, state: State, budget: &Budget) -> Result<bool> {
        if product.outside.iter().all(|part| part.operand.is_deterministic()) {
            return Ok(true);
        }
        self.admit_if_minimal(product, state, budget)
    }

    fn admit_if_minimal(&mut self, product: &Product, state: State, budget: &Budget) -> Result<bool> {
        let split = |state: State| product.tuples[state].split_at(product.inside.len());
        let front = self.fronts.get_or_insert_default().number(split(state).0) as usize;
        if front == self.minimal.len() {
            self.minimal.push(Vec::new());
        }
        let mut steps = 4;
        let mut below = |low: State, high: State| {
            let subsets = split(low).1.iter().zip(split(high).1);
            product.outside.iter().zip(subsets).all(|(part, (&low, &high))| {
                steps += 2 + part.subsets.members(low).len() / 2;
                part.accepts_less(low, high)
            })
        };
        let minimal = &mut self.minimal[front];
        let admitted = !minimal.iter().any(|&known| below(known, state));
        if admitted {
            minimal.retain(|&known| !below(state, known));
            minimal.push(state);
        }
        budget.spend(steps)?;
        Ok(admitted)
    }
}

impl Excluded<'_> {
    /// A quick proof that `high` accepts every string that `low` does.
    fn accepts_less(&self, low: State, high: State) -> bool {
        let higher = self.subsets.members(high);
        let may_cover = self.operand.may_cover(higher.len());
        low == high
            || self.subsets.members(low).iter().all(|&narrow| {
                higher.binary_search(&narrow).is_ok()
                    || (may_cover && higher.iter().any(|&wide| self.operand.covers(wide, narrow)))
            })
    }
}
