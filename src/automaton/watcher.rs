//! An assertion as a DFA that runs along with a machine.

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

    /// A bound on how many more characters it needs, which is 0 exactly if it accepts.
    pub fn shortest(&self, state: State) -> u32 {
        match self {
            Self::Dfa(dfa) => dfa.reach(state).shortest,
            Self::OnDemand { marked, subsets, negated: true } => subsets.accepts_at(marked, state).into(),
            Self::OnDemand { marked, subsets, negated: false } => subsets.shortest(marked, state),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Dfa(_) => 0,
            Self::OnDemand { marked, subsets, .. } => marked.bytes() + subsets.bytes(),
        }
    }
}
