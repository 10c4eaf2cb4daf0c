//! What a search walks: an automaton that is built, or a machine whose states are made on demand.

use std::sync::Arc;

use smallvec::SmallVec;

use super::simulation::Simulation;
use super::unfolding::Unfolding;
use super::{Automaton, CharSet, Edge, LONG_STRING, Machine, Reach, START, State};
use crate::error::Result;
use crate::limits::{Budget, allowance};

/// Comparing every pair of states costs more than it saves in a larger set, unless it is a table look-up.
const MOST_COMPARED: usize = 64;

/// So few states are kept distinct by looking through them.
const FEW: usize = 8;

/// How reading a string ended.
#[derive(PartialEq)]
pub enum Run {
    Accepted,
    /// The string is only the beginning of accepted ones.
    EndedEarly,
    /// No path can take the character at this position, from 0.
    StuckAt(usize),
}

pub enum Operand<'a> {
    Built(&'a Automaton, Option<Arc<Simulation>>),
    /// Its states may be dead, and their reaches are only bounds.
    Unfolding(Box<Unfolding<'a>>),
}

impl<'a> Operand<'a> {
    #[inline]
    pub fn built(automaton: &'a Automaton) -> Self {
        Self::Built(automaton, None)
    }

    pub(super) fn unfolding(machine: &'a Machine, budget: &Budget) -> Result<Self> {
        Ok(Self::Unfolding(Box::new(Unfolding::new(machine, budget)?)))
    }

    /// Must come before the state's [`edges`](Self::edges) are read.
    #[inline]
    pub(super) fn expand(&mut self, state: State, budget: &Budget) -> Result<()> {
        match self {
            Self::Built(..) => Ok(()),
            Self::Unfolding(unfolding) => unfolding.expand(state, budget),
        }
    }

    #[inline]
    pub(super) fn edges(&self, state: State) -> &[Edge] {
        match self {
            Self::Built(automaton, _) => automaton.edges(state),
            Self::Unfolding(unfolding) => unfolding.edges(state),
        }
    }

    #[inline]
    pub(super) fn labels(&self) -> &[CharSet] {
        match self {
            Self::Built(automaton, _) => automaton.labels(),
            Self::Unfolding(unfolding) => unfolding.labels(),
        }
    }

    #[inline]
    pub(super) fn reach(&self, state: State) -> Reach {
        match self {
            Self::Built(automaton, _) => automaton.reach(state),
            Self::Unfolding(unfolding) => unfolding.reach(state),
        }
    }

    #[inline]
    pub(super) fn accepts_at(&self, state: State) -> bool {
        self.reach(state).shortest == 0
    }

    /// A quick proof that the state accepts every string.
    #[inline]
    pub(super) fn accepts_all(&mut self, state: State, budget: &Budget) -> Result<bool> {
        if self.reach(state) != Reach::ALL {
            return Ok(false);
        }
        self.expand(state, budget)?;
        let stays = |edge: &Edge| edge.target == state && self.labels()[edge.label as usize] == CharSet::ANY;
        Ok(self.edges(state).iter().any(stays))
    }

    pub(super) fn is_deterministic(&self) -> bool {
        matches!(self, Self::Built(automaton, _) if automaton.is_deterministic())
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Built(..) => 0,
            Self::Unfolding(unfolding) => unfolding.bytes(),
        }
    }

    /// Whether [`covers`](Self::covers) is worth asking of the pairs among so many states.
    #[inline]
    pub(super) fn may_cover(&self, states: usize) -> bool {
        match self {
            Self::Built(_, simulation) => simulation.is_some(),
            Self::Unfolding(unfolding) => states <= MOST_COMPARED && unfolding.may_cover(),
        }
    }

    /// A quick proof that `wide` accepts every string that `narrow` does.
    #[inline]
    pub(super) fn covers(&self, wide: State, narrow: State) -> bool {
        match self {
            Self::Built(_, Some(simulation)) => simulation.holds(narrow, wide),
            Self::Built(_, None) => wide == narrow,
            Self::Unfolding(unfolding) => unfolding.covers(wide, narrow),
        }
    }

    /// Sorts a set of states, and drops each that another covers. Of equivalent states the first stays.
    /// Returns how many are left, which come first, and the steps taken.
    #[inline]
    pub(super) fn prune(&self, states: &mut [State]) -> (usize, usize) {
        states.sort_unstable();
        let (compares, mut kept) = (self.may_cover(states.len()), 0);
        for next in 0..states.len() {
            let state = states[next];
            if !compares {
                if states[..kept].last() == Some(&state) {
                    continue;
                }
            } else if states[..kept].iter().any(|&other| self.covers(other, state)) {
                continue;
            } else {
                for earlier in 0..std::mem::take(&mut kept) {
                    if !self.covers(state, states[earlier]) {
                        states[kept] = states[earlier];
                        kept += 1;
                    }
                }
            }
            states[kept] = state;
            kept += 1;
        }
        (kept, if compares { states.len() * kept / 4 } else { 0 })
    }

    #[inline]
    pub(super) fn accepts(&mut self, string: &str, budget: &Budget) -> Result<bool> {
        if string.len() >= LONG_STRING
            && let Some(Some(verdict)) = budget
                .try_within(allowance::SUBSETS_OF_LONG_STRING, || self.accepts_by_subsets(string, budget))?
        {
            return Ok(verdict);
        }
        Ok(self.run(string, budget)? == Run::Accepted)
    }

    /// Follows every path at once.
    #[inline]
    pub fn run(&mut self, string: &str, budget: &Budget) -> Result<Run> {
        let mut buffers: [SmallVec<State, 16>; 2] = Default::default();
        let [mut current, mut next] = buffers.each_mut();
        current.push(START);
        for (position, c) in string.chars().enumerate() {
            next.clear();
            let mut steps = 4;
            for &state in current.iter() {
                self.expand(state, budget)?;
                let (edges, labels) = (self.edges(state), self.labels());
                steps += edges.len();
                for edge in edges.iter().filter(|edge| labels[edge.label as usize].contains(c)) {
                    if next.len() > FEW || !next.contains(&edge.target) {
                        next.push(edge.target);
                    }
                }
            }
            budget.spend(steps / 4 + next.len())?;
            if next.is_empty() {
                return Ok(Run::StuckAt(position));
            }
            if next.len() > FEW || self.may_cover(next.len()) {
                let (kept, steps) = self.prune(next);
                next.truncate(kept);
                budget.spend(steps)?;
            }
            std::mem::swap(&mut current, &mut next);
        }
        let accepted = current.iter().any(|&state| self.accepts_at(state));
        Ok(if accepted { Run::Accepted } else { Run::EndedEarly })
    }
}
