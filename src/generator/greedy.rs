//! The loop that the non-uniform generator and its variants share: go through the languages in order,
//! and keep each one that passes a test together with those kept so far.

use crate::automaton::Extent;
use crate::error::Result;
use crate::limits::Budget;
use crate::oracle::Intersection;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decision {
    Kept,
    Dropped,
    TooCostly,
}

impl Decision {
    pub fn keep_if(passes: bool) -> Self {
        if passes { Self::Kept } else { Self::Dropped }
    }
}

/// Whether languages that passed the test together in the last round would pass it again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passes {
    Last,
    Expire,
}

/// The decisions of one round.
#[derive(Default)]
pub(super) struct Greedy {
    decided: Vec<(usize, Decision)>,
    kept: Vec<usize>,
}

impl Greedy {
    /// Makes this round's decisions. `test` gets the languages kept so far, with the candidate last.
    ///
    /// More languages can only make the test harder. So a language stays out while all that were kept
    /// before it still are, and one that was kept stays in while no other has joined before it.
    pub fn decide(
        &mut self,
        order: &[usize],
        passes: Passes,
        mut test: impl FnMut(&[usize]) -> Result<Decision>,
    ) -> Result<()> {
        if passes == Passes::Last && self.decided.iter().map(|(language, _)| language).eq(order) {
            return Ok(());
        }
        let (mut decided, mut kept) = (Vec::with_capacity(order.len()), Vec::with_capacity(order.len()));
        let (mut some_left, mut some_joined) = (false, false);
        let mut last_round = self.decided.as_slice();
        for &language in order {
            let mut before = None;
            if let Some(position) = last_round.iter().position(|&(known, _)| known == language) {
                some_left |= last_round[..position].iter().any(|&(_, gone)| gone == Decision::Kept);
                before = Some(last_round[position].1);
                last_round = &last_round[position + 1..];
            }
            kept.push(language);
            let decision = match before {
                Some(Decision::Kept) if passes == Passes::Last && !some_joined => Decision::Kept,
                Some(out) if out != Decision::Kept && !some_left => out,
                _ => test(&kept)?,
            };
            let was_kept = before == Some(Decision::Kept);
            if decision == Decision::Kept {
                some_joined |= !was_kept;
            } else {
                some_left |= was_kept;
                kept.pop();
            }
            decided.push((language, decision));
        }
        *self = Self { decided, kept };
        Ok(())
    }

    /// Keeps each language that leaves the intersection infinite, and returns those.
    pub fn keep_infinite(
        &mut self,
        order: &[usize],
        oracle: &mut dyn Intersection,
        budget: &Budget,
    ) -> Result<Vec<usize>> {
        self.decide(order, Passes::Last, |languages| {
            Ok(Decision::keep_if(matches!(oracle.extent(languages, budget)?, Extent::Infinite(_))))
        })?;
        Ok(self.kept.clone())
    }

    pub fn kept(&self) -> &[usize] {
        &self.kept
    }

    pub fn too_costly(&self) -> Vec<usize> {
        self.decided
            .iter()
            .filter(|(_, decision)| *decision == Decision::TooCostly)
            .map(|&(language, _)| language)
            .collect()
    }
}
