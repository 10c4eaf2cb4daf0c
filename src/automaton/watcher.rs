//! An assertion as it runs along with a machine. Up to its marker it is deterministic. After that, one
//! that is made on demand and is not negated guesses a path, so it needs no subsets.

use smallvec::SmallVec;

use super::machine::Assertion;
use super::{Automaton, CharSet, Operand, State, Subsets};
use crate::error::Result;
use crate::limits::Budget;

/// The state from which it accepts nothing, and the one from which it accepts everything.
pub const FAILED: State = State::MAX;
pub const MET: State = State::MAX - 1;

pub type Moves = SmallVec<(CharSet, State), 4>;

pub enum Watcher<'a> {
    Dfa(&'a Automaton),
    OnDemand { marked: Operand<'a>, subsets: Box<Subsets>, negated: bool },
}

impl<'a> Watcher<'a> {
    pub fn new(assertion: &'a Assertion, budget: &Budget) -> Result<Self> {
        Ok(match assertion {
            Assertion::Dfa(dfa) => Self::Dfa(dfa),
            Assertion::OnDemand { marked, negated } => Self::OnDemand {
                marked: marked.operand(budget)?,
                subsets: Box::new(Subsets::new(true)),
                negated: *negated,
            },
        })
    }

    /// The obligations that a run can become. Any one of them will do.
    pub fn mark(&mut self, run: State, budget: &Budget) -> Result<SmallVec<State, 2>> {
        let marked = self.moves(run, &CharSet::MARKER, budget)?.pop().map(|(_, state)| state);
        Ok(match (marked.filter(|&state| state != FAILED), &self) {
            (Some(subset), Self::OnDemand { subsets, negated: false, .. }) if subset != MET => {
                subsets.members(subset).into()
            }
            (marked, _) => marked.into_iter().collect(),
        })
    }

    /// Like [`moves`](Self::moves), but the parts may overlap.
    pub fn obligation_moves(&mut self, state: State, label: &CharSet, budget: &Budget) -> Result<Moves> {
        let Self::OnDemand { marked, negated: false, .. } = self else {
            return self.moves(state, label, budget);
        };
        marked.expand(state, budget)?;
        let shared = marked
            .edges(state)
            .iter()
            .map(|edge| (marked.labels()[edge.label as usize].and(label), edge.target));
        let mut moves: Moves = shared.filter(|(part, _)| !part.is_empty()).collect();
        for (_, target) in &mut moves {
            *target = if marked.accepts_all(*target, budget)? { MET } else { *target };
        }
        Ok(moves)
    }

    /// Splits `label` by where its characters lead. What leads to [`FAILED`] may be left out.
    pub fn moves(&mut self, state: State, label: &CharSet, budget: &Budget) -> Result<Moves> {
        let mut moves = Moves::new();
        match self {
            Self::Dfa(dfa) => {
                for (set, target) in dfa.transitions(state).filter(|(set, _)| set.meets(label)) {
                    let is_met = Operand::built(dfa).accepts_all(target, budget)?;
                    moves.push((label.and(set), if is_met { MET } else { target }));
                }
            }
            Self::OnDemand { marked, subsets, negated } => {
                subsets.expand(marked, state, budget)?;
                let (if_all, if_none) = if *negated { (FAILED, MET) } else { (MET, FAILED) };
                for edge in subsets.edges(state) {
                    let shared = subsets.labels()[edge.label as usize].and(label);
                    let target = match subsets.members(edge.target) {
                        _ if shared.is_empty() => continue,
                        [] => if_none,
                        _ if subsets.accepts_all(marked, edge.target, budget)? => if_all,
                        _ => edge.target,
                    };
                    moves.push((shared, target));
                }
            }
        }
        Ok(moves)
    }

    /// A bound on how many more characters an obligation needs, which is 0 exactly if it accepts.
    pub fn shortest(&self, state: State) -> u32 {
        match self {
            Self::Dfa(dfa) => dfa.reach(state).shortest,
            Self::OnDemand { marked, subsets, negated: true } => subsets.accepts_at(marked, state).into(),
            Self::OnDemand { marked, negated: false, .. } => marked.reach(state).shortest,
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Dfa(_) => 0,
            Self::OnDemand { marked, subsets, .. } => marked.bytes() + subsets.bytes(),
        }
    }
}
